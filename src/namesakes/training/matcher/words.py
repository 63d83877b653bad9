"""Pairs of words that are forms of one, and pairs that are only alike."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, pairwise
from random import Random

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA, Prefix

from namesakes.names.parse import leading_surnames, parse_word, sound
from namesakes.names.romanize import SYSTEMS, is_native, readings_of, spellings
from namesakes.names.word_features import RAREST, outline
from namesakes.resources.personal_names import familiar_names, formal_names, word_use
from namesakes.resources.rarity import rarity
from namesakes.resources.wordlists import choices
from namesakes.resources.wordnet import is_common_noun, is_common_word
from namesakes.text.normalize import has_han, latin, name_key, simplified, skeleton, tokens
from namesakes.training.chance import seeded
from namesakes.training.matcher import respelling
from namesakes.training.matcher.respelling import INFLECTING
from namesakes.training.matcher.sources import COPYING, WITHOUT_VOWELS, Bearer, Pair, some
from namesakes.training.personal_names import folded_words

SYLLABIC = "syllabic"  # stands for the kind of a pair of words in Chinese or Korean names
ABROAD = ("en", "xx")
_NEAR, _NEAR_ABROAD = 0.3, 0.45  # the share of sounds that may differ in words taken for one
_OPTIONAL = re.compile("(?<=^m)a(?=c[^aeiou])|(?<=[ou])e(?=[^aeiou].)")  # Macneil, Mueller
_HERS = (("ov", "ova"), ("ev", "eva"), ("in", "ina"), ("ski", "ska"), ("sky", "skaya"), ("o", "a"))
_CHANGED, _LOOK_ALIKES, _USUAL, _ROMANISED = 7000, 4000, 2500, 2500  # words of each sort
_MOST_NAMES = 80_000


def _distance(a: str, b: str) -> float:
    return OSA.normalized_distance(sound(a), sound(b))


def _are_counterparts(a: str, b: str) -> bool:
    """Whether they are a man's name and a woman's."""
    short, long = sorted((a, b), key=lambda word: (len(word), word[-1] == "a"))
    by_ending = any(long == short.removesuffix(his) + hers for his, hers in _HERS)
    return by_ending or long == f"{short}a" or abs(word_use(a).female - word_use(b).female) > 0.5


def is_unknown(word: str) -> bool:
    return rarity(word) >= RAREST and not is_common_word(word)


def varied(word: str, random: Random) -> str:
    """The word respelled, misread or mistyped. A slip that makes another name is undone."""
    luck = random.random()
    if luck < 0.55:
        changed = respelling.respelled(word, random)
        is_another = word_use(changed).given > 1 or is_common_word(changed)
        return changed if not is_another or sound(changed) == sound(word) else word
    return _slipped(word, respelling.misread if luck < 0.67 else respelling.mistyped, random)


def _slipped(word: str, slip: Callable[[str, Random], str], random: Random) -> str:
    changed = slip(word, random)
    return changed if is_unknown(changed) else word


def _real_variants(bearer: Bearer) -> Iterator[Pair]:
    """The words in which an entry's names differ a little, at home and in other languages."""
    own, personal = folded_words(bearer.name), bearer.kind == "person"
    for name in filter(None, [bearer.full_name, *bearer.others]):
        other = [] if has_han(name) else folded_words(name)
        ours, theirs = [x for x in own if x not in other], [x for x in other if x not in own]
        if len(ours) == 1 and theirs and (len(own) > 1 or len(other) == 1):
            nearest = min(theirs, key=lambda word: _distance(ours[0], word))
            if _distance(ours[0], nearest) <= _NEAR:
                yield Pair(ours[0], nearest, True, bearer.kind)
    for lang, title in bearer.abroad:
        if lang in WITHOUT_VOWELS:
            for a, b in zip(own, tokens(title), strict=False):
                is_near = OSA.distance(skeleton(a), skeleton(b)) < 1 + (len(skeleton(a)) > 3)
                if is_near or outline(a) == outline(latin(b)):
                    yield Pair(a, b, True, bearer.kind, ABROAD)
        elif len(other := folded_words(title)) == len(own):
            distances = list(map(_distance, own, other))
            for a, b, distance in zip(own, other, distances, strict=True):
                if max(distances) <= _NEAR_ABROAD:
                    yield Pair(a, b, True, bearer.kind, ABROAD)
                    if personal and lang in COPYING and distance <= _NEAR:
                        yield Pair(a, b, True, bearer.kind)


def _homophones(spelled: Sequence[tuple[str, str]]) -> Iterator[Pair]:
    """Near words that Chinese writes alike: Yousaf, Yousuf."""
    originals = defaultdict(set)
    for word, chinese in spelled:
        originals[simplified(chinese)].add(latin(name_key(word)))
    for group in originals.values():
        for a, b in combinations(sorted(filter(str.isalpha, group))[:8], 2):
            same_frame = parse_word(a).consonants == parse_word(b).consonants
            if same_frame and a[0] == b[0] and _distance(a, b) <= _NEAR and min(len(a), len(b)) > 3:
                yield Pair(a, b, True, "person")


def _nicknames() -> Iterator[Pair]:
    for short, formal in formal_names().items():
        for name, share in formal.items():
            yield from [Pair(short, name, True, "person")] * (1 + 2 * (share > 0.08))
    for formal_name, familiar in familiar_names().items():
        usual = [short for short in sorted(familiar) if formal_names()[short][formal_name] > 0.08]
        yield from (Pair(a, b, True, "person") for a, b in combinations(usual, 2))


def _changed(word: str, kind: str, random: Random) -> Iterator[Pair]:
    """A word with its variants, and with the name of its bearer's sister."""
    yield Pair(word, varied(word, random), True, kind, random.choice([("en", "en")] * 3 + [ABROAD]))
    if not is_unknown(word):
        yield Pair(word, _slipped(word, respelling.mistyped, random), True, kind)
    langs = random.choice(INFLECTING), random.choice(INFLECTING)
    other = (
        respelling.respelled(word, random)
        if langs[0] != langs[1] and random.random() < 0.4
        else word
    )
    if random.random() < 0.5:
        langs, other = (langs[0], langs[0]), word
    forms = (respelling.inflected(*each, random) for each in zip((word, other), langs, strict=True))
    yield Pair(next(forms), next(forms), True, kind, langs)
    if respelling.FLEETING_VOWEL.search(word):
        for lang in INFLECTING:
            yield Pair(word, respelling.inflected(word, lang, random), True, kind, (lang, lang))
    if kind == "person":
        hers = [word.removesuffix(his) + hers for his, hers in _HERS if word.endswith(his)]
        if hers or random.random() < 0.1:
            yield Pair(word, (hers or [f"{word}a"])[0], False, kind)
    elif is_common_noun(word):
        yield Pair(word, f"{word}s", True, kind)
        if rarity(word) < 8.5 and not is_common_word(cut := respelling.abbreviated(word, random)):
            yield Pair(word, cut, True, kind)


def romanised(characters: str, system: str, random: Random) -> list[str]:
    """One of the spellings of each character; nothing if the system lacks one."""
    options = [spellings(character, system)[:3] for character in characters]
    return list(map(random.choice, options)) if all(options) else []


def _syllables(natives: Sequence[str], random: Random) -> Iterator[Pair]:
    """Spellings of one Chinese or Korean name, and of two that are near."""
    for spelled in choices("surname_spellings", "zh").values():
        for a, b in combinations(map(name_key, spelled), 2):
            yield Pair(a, b, True, SYLLABIC)
    met = set(leading_surnames())
    for name in random.choices(natives, k=_ROMANISED):
        system = random.choices(SYSTEMS, (4, 1, 1, 3))[0]
        characters = random.choice([name[1:], name[1], name[-1]])
        a, b = ("".join(romanised(characters, system, random)) for _ in range(2))
        met.update([a, latin(characters)])
        yield Pair(a, b, True, SYLLABIC)
        if a and not readings_of(slip := varied(a, random)):
            yield Pair(a, slip, True, SYLLABIC)
    known = sorted(filter(None, met))
    short = [word for word in known if len(word) < 5]
    near = [*pairwise(known), *pairwise(sorted(known, key=lambda word: word[::-1]))]
    near += [(random.choice(short), random.choice(short)) for _ in range(4 * _ROMANISED)]
    for a, b in near:
        if readings_of(a).isdisjoint(readings_of(b)):
            yield Pair(a, b, False, SYLLABIC)


def _look_alikes(met: Sequence[str], kind: str, random: Random) -> list[Pair]:
    """Words of different entries: common ones with all near them, and any with its neighbours."""
    counts = Counter(word for word in met if len(word) > 1 and word.isalpha())
    usual = [word for word, _ in counts.most_common(_USUAL)]
    distances = process.cdist(usual, usual, scorer=OSA.normalized_distance, score_cutoff=0.5)
    found = []
    for farthest, most in ((0.3, 2 * _LOOK_ALIKES), (0.5, _LOOK_ALIKES)):
        near = np.argwhere(np.triu(distances <= farthest, 1)).tolist()
        found += [(usual[a], usual[b]) for a, b in some(near, most, random)]
    for key in (str, lambda word: word[::-1], skeleton):
        found += some(list(pairwise(sorted(counts, key=key))), _LOOK_ALIKES, random)
    rare = [word for word in some(list(counts), _LOOK_ALIKES, random) if len(word) > 3]
    found += [(word, respelling.another(word, random)) for word in rare]
    found += [(word, f"{word}s") for word in usual if f"{word}s" in counts]
    return [Pair(a, b, False, kind) for a, b in found]


def _are_two_names(pair: Pair) -> bool:
    """Whether an entry's variant is another name to anyone else: Mary, Maria; Paul, Paula."""
    a, b = sorted(pair[:2], key=len)
    if pair.kind != "person" or not a:
        return False
    both_usual = min(word_use(a).given, word_use(b).given) > 3 and sound(a) != sound(b)
    return _are_counterparts(a, b) or (pair.langs != ABROAD and (both_usual or b == f"{a}s"))


def _elsewhere(pair: Pair, random: Random) -> Pair:
    """Now and then, the words as other languages would write them."""
    luck, langs = random.random(), (random.choice(INFLECTING), random.choice(INFLECTING))
    if luck < (0.5 if pair.same else 0.15):
        langs = langs if pair.same else random.choice([langs, (langs[0], langs[0])])
        a, b = (respelling.inflected(*each, random) for each in zip(pair[:2], langs, strict=True))
        share_a_stem = set(parse_word(a, langs[0]).sounds) & set(parse_word(b, langs[1]).sounds)
        return pair if share_a_stem and not pair.same else Pair(a, b, pair.same, pair.kind, langs)
    return pair._replace(langs=ABROAD) if luck < 0.25 else pair


def word_pairs(bearers: Sequence[Bearer], spelled: Sequence[tuple[str, str]]) -> list[Pair]:
    """Look-alikes that are known as variants too, such as Steven and Stephen, count as variants."""
    random = seeded("words")
    people = [bearer for bearer in bearers if bearer.kind == "person"]
    things = [bearer for bearer in bearers if bearer.kind != "person"]
    named = [x for x in bearers if x.others or x.abroad or x.full_name not in (None, x.name)]
    real = [pair for bearer in named for pair in _real_variants(bearer)]
    real = [pair._replace(kind="other") if pair.kind != "person" else pair for pair in real]
    pairs = [x for x in dict.fromkeys([*real, *_homophones(spelled)]) if not _are_two_names(x)]
    abroad = [pair for pair in pairs if pair.langs == ABROAD and pair.b.isascii()]
    pairs += [pair for pair in pairs if pair.langs != ABROAD]
    pairs += [_elsewhere(pair, random) for pair in some(abroad, 4 * _CHANGED, random)]
    pairs += _nicknames()
    known = {frozenset(pair[:2]) for pair in pairs if pair.langs != ABROAD}
    names = [folded_words(person.name) for person in some(people, _MOST_NAMES, random)]
    given, surnames = [name[0] for name in names], [name[-1] for name in names]
    others = [word for x in some(things, _MOST_NAMES, random) for word in folded_words(x.name)]
    unlike = []
    for met, kind in ((given, "person"), (surnames, "person"), (others, "other")):
        for word in random.choices(met, k=_CHANGED):
            if len(word) > 2 and word.isalpha():
                pairs += _changed(word, kind, random)
        unlike += _look_alikes(met, kind, random)
    unlike = [x for x in unlike if frozenset(x[:2]) not in known and not _is_respelling(x)]
    unlike = [x for x in unlike if not _may_be_a_slip(x) or random.random() < 0.25]
    pairs += [_elsewhere(pair, random) for pair in unlike]
    foreign = sorted({pair for pair in real if not pair.b.isascii()})
    near = [(a, b) for a, b in pairwise(foreign) if outline(a.a) != outline(b.a)]
    pairs += [ours._replace(b=theirs.b, same=False) for ours, theirs in near]
    natives = [simplified(person.chinese or "") for person in people]
    pairs += _syllables([name for name in natives if name and is_native(name)] or ["王明"], random)
    return [pair for pair in pairs if pair.a != pair.b and pair.a and pair.b]


def _may_be_a_slip(pair: Pair) -> bool:
    """Whether two entries' words differ so little, and so late, that they are often confused."""
    a, b = pair[:2]
    is_late = Prefix.similarity(a, b) > 2 and max(len(a), len(b)) > 5
    is_plain = min(word_use(a).given, word_use(b).given) < 2 and not _are_counterparts(a, b)
    return is_late and is_plain and OSA.distance(sound(a), sound(b)) == 1 and b != f"{a}s"


def _is_respelling(pair: Pair) -> bool:
    """Whether two entries' words are one in all but spelling, which one bearer's may be too."""
    a, b = (_OPTIONAL.sub("", word) for word in pair[:2])
    if pair.kind != "person":
        return (sound(a) == sound(b) and len(a) > 4) or (b == f"{a}s" and is_common_noun(a))
    return sound(a) == sound(b) and a[0] == b[0] and not _are_counterparts(a, b)
