"""What the matcher knows of two aligned names in letters: of people, and of anything else."""

from collections.abc import Iterable
from functools import lru_cache
from math import nan, prod
from typing import NamedTuple

from namesakes.names.align import Alignment, is_initial
from namesakes.names.parse import Word, leading_surnames, parse_name
from namesakes.names.parts import NameParts, is_patronymic
from namesakes.names.romanize import is_pinyin
from namesakes.names.word_features import RAREST, Setting, is_nickname
from namesakes.resources.countries import nationality
from namesakes.resources.lexicon import name_prior
from namesakes.resources.personal_names import word_use
from namesakes.resources.wordlists import table, words
from namesakes.resources.wordnet import is_common_word

_FREQUENT = 9.5  # the greatest rarity of a word whose omission has a weight of its own


class SharedFeatures(NamedTuple):
    foreign: bool
    inflected: bool
    words: int  # of the shorter name
    letters: int
    weakest: float  # the probability of the least likely pair of words
    joint: float
    respelled: int
    weakest_length: float
    same_rarity: float  # of the words that both have, however spelled, but for the weakest
    initials: int  # that stand for a word
    whole_words: int
    omitted_first: int
    omitted_inner: int
    omitted_last: int
    disorder: int
    only_short_has_number: bool
    only_long_has_number: bool


class PersonFeatures(NamedTuple):
    syllabic: bool
    other_pinyin: bool
    surname_probability: float
    surname_is_nickname: bool
    omits_first_word: bool  # and not only an initial
    omits_last_word: bool
    last_is_initial: bool  # in the shorter name
    initial_for_last: bool  # the longer name has an initial for the shorter one's last word
    first_initial_for_last: bool
    first_givenness: float  # of the shorter name's words
    last_givenness: float
    omitted_last_givenness: float
    turned_givenness: float  # the least of the words at the ends, if the order differs
    skips_middle_name: bool  # and then has a later one
    second_surname: float  # the mean of the longer name's words
    omitted_second_surname: float
    first_is_patronymic: bool
    last_is_patronymic: bool
    particles: int  # how many of the names have any, if the order or the end differs
    gender_gap: float  # that a title shows


class BodyFeatures(NamedTuple):
    kind: int
    forms_differ: bool
    short_has_form: bool
    long_has_form: bool
    abbreviated: int
    respelled_acronym: bool
    has_of: int  # how many of the names
    kept_rarity: float  # the greatest
    kept_common: float  # shares of the words
    kept_heads: int
    kept_places: float
    omitted_rarity: float
    omitted_common: float
    omitted_heads: int
    omitted_telling: int  # neither of a trade nor of a kind of place
    omitted_places: float
    omitted_countries: float
    omitted_compass: int
    omitted_in_brackets: bool


def _pairs(found: Alignment) -> list[tuple[Word, Word]]:
    return [(word, found.long[at]) for word, at in zip(found.short, found.places, strict=True)]


def shared_features(found: Alignment, setting: Setting) -> SharedFeatures:
    pairs, probabilities, places = _pairs(found), found.probabilities, found.places
    weakest = min(probabilities)
    worst = probabilities.index(weakest) if weakest < 1 else -1
    whole = [at for at, (a, b) in enumerate(pairs) if len(a.text) > 1 and len(b.text) > 1]
    first, last = min(places), max(places)
    ours, theirs = found.short_parts.numbers, found.long_parts.numbers
    return SharedFeatures(
        foreign=setting.foreign,
        inflected=setting.inflected,
        words=len(pairs),
        letters=sum([len(word.letters) for word in found.short]),
        weakest=weakest,
        joint=prod(probabilities),
        respelled=len(pairs) - probabilities.count(1),
        weakest_length=len(pairs[worst][0].letters) if worst >= 0 else nan,
        same_rarity=sum([min(pairs[at][0].rarity, RAREST) for at in whole if at != worst]),
        initials=sum([(len(a.text) == 1) != (len(b.text) == 1) for a, b in pairs]),
        whole_words=len(whole),
        omitted_first=first,
        omitted_inner=last - first + 1 - len(pairs),
        omitted_last=len(found.long) - 1 - last,
        disorder=found.disorder,
        only_short_has_number=bool(ours) and not theirs,
        only_long_has_number=bool(theirs) and not ours,
    )


def _known(*values: float) -> list[float]:
    return [value for value in values if value == value] or [nan]


def second_surname(name_words: Iterable[str]) -> float:
    """The share of those who bear these words that have a second surname, as Spaniards do."""
    shares = _known(*[word_use(word).second_surname for word in name_words])
    return sum(shares) / len(shares)


def _female(parts: NameParts) -> float:
    """What a name's title says of its bearer's gender."""
    genders = filter(None, map(table("genders").get, parts.titles))
    return next((float(gender == "female") for gender in genders), nan)


def _gender_gap(found: Alignment) -> float:
    sides = found.short_parts, found.long_parts
    if not (sides[0].titles or sides[1].titles):
        return nan
    shares = []
    for parts in sides:
        first, *rest = parts.words
        by_name = word_use(first.letters).female if rest and not is_initial(first) else nan
        shares.append(_known(_female(parts), by_name)[0])
    return abs(shares[0] - shares[1])


def _has_other_pinyin(found: Alignment) -> bool:
    """Whether a word that may be the given name is in pinyin in both names, and differs."""
    pairs, surnames = _pairs(found), leading_surnames()
    may_be_given = len(pairs) > 1 and all(word.letters in surnames for word in found.short)
    return any(
        a.letters != b.letters
        and is_pinyin(a.letters)
        and is_pinyin(b.letters)
        and (may_be_given or a.letters not in surnames)
        for a, b in pairs
    )


def person_features(found: Alignment, setting: Setting) -> PersonFeatures:
    short, long, places = found.short, found.long, found.places
    first, last = (long[places[at]] if is_initial(short[at]) else short[at] for at in (0, -1))
    ends = [word_use(word.letters) for word in (first, last)]
    is_lone, end = len(short) == 1, len(long) - 1
    surname = places.index(end) if end in places else len(short) - 1
    omitted = word_use(long[-1].letters) if end not in places else None
    doubled = found.long_parts.surnames > 1 or found.long_parts.lang in words("double_surnames")
    particles = bool(found.short_parts.particles) + bool(found.long_parts.particles)
    return PersonFeatures(
        syllabic=setting.syllabic,
        other_pinyin=setting.syllabic and _has_other_pinyin(found),
        surname_probability=found.probabilities[surname],
        surname_is_nickname=end > 0
        and (not is_lone or end in places)
        and is_nickname(short[surname], long[places[surname]]),
        omits_first_word=not all(map(is_initial, long[: min(places)])),
        omits_last_word=not all(map(is_initial, long[max(places) + 1 :])),
        last_is_initial=is_initial(short[-1]),
        initial_for_last=is_initial(long[places[-1]]) and not is_initial(short[-1]),
        first_initial_for_last=not is_lone
        and (
            (places[0] == end and is_initial(short[0]) and not is_initial(long[-1]))
            or (places[-1] == 0 and is_initial(long[0]) and not is_initial(short[-1]))
        ),
        first_givenness=ends[0].givenness,
        last_givenness=ends[1].givenness,
        omitted_last_givenness=omitted.givenness if omitted else nan,
        turned_givenness=min(use.givenness if use.given else -1 for use in ends)
        if found.disorder
        else nan,
        skips_middle_name=len(places) > 2 and places[1] > places[0] + 1,
        second_surname=1 if doubled else second_surname(x.letters for x in long),
        omitted_second_surname=omitted.second_surname if omitted else nan,
        first_is_patronymic=is_patronymic(first),
        last_is_patronymic=is_patronymic(last),
        particles=particles if found.disorder or omitted else 0,
        gender_gap=_gender_gap(found),
    )


class _WordFacts(NamedTuple):
    common: int
    head: int
    telling: int
    place: int
    country: int
    compass: int


@lru_cache(maxsize=1 << 16)
def _facts(word: Word) -> _WordFacts:
    text, famous = word.letters, name_prior(word.letters)
    generic = words("trade_words"), words("place_words"), words("legal_forms")
    return _WordFacts(
        common=is_common_word(text),
        head=text in table("title_heads", "en") or text in table("heads", "en"),
        telling=not any(text in listed for listed in generic),
        place=famous is not None and famous.kind == "location" and famous.level > 1,
        country=nationality(parse_name(text.title(), "en")) is not None,
        compass=text in words("compass_words"),
    )


def _totals(some: list[Word]) -> _WordFacts:
    """How many of the words each fact holds for."""
    return _WordFacts(*map(sum, zip(*map(_facts, some), (0,) * 6, strict=True)))


def body_features(found: Alignment, kind: int) -> BodyFeatures:
    ours, theirs = found.short_parts, found.long_parts
    kept_words = [found.long[at] for at in found.places]
    omitted_words = [found.long[at] for at in found.omitted]
    kept, omitted = _totals(kept_words), _totals(omitted_words)
    size = len(omitted_words) or nan
    acronyms = ours.acronyms + theirs.acronyms
    return BodyFeatures(
        kind=kind,
        forms_differ=bool(ours.legal_forms and theirs.legal_forms)
        and ours.legal_forms.isdisjoint(theirs.legal_forms),
        short_has_form=ours.has_legal_form,
        long_has_form=theirs.has_legal_form,
        abbreviated=found.abbreviated,
        respelled_acronym=bool(acronyms)
        and any(
            a.letters != b.letters and (a in acronyms or b in acronyms) for a, b in _pairs(found)
        ),
        has_of=("of" in ours.particles) + ("of" in theirs.particles),
        kept_rarity=min(max([word.rarity for word in kept_words]), RAREST),
        kept_common=kept.common / len(kept_words),
        kept_heads=kept.head,
        kept_places=kept.place / len(kept_words),
        omitted_rarity=min(max([word.rarity for word in omitted_words], default=0), RAREST),
        omitted_common=omitted.common / size,
        omitted_heads=omitted.head,
        omitted_telling=omitted.telling,
        omitted_places=omitted.place / size,
        omitted_countries=omitted.country / size,
        omitted_compass=omitted.compass,
        omitted_in_brackets=any(word.text in theirs.place for word in omitted_words),
    )


def omissions(found: Alignment, kind: int) -> list[str]:
    """Each frequent word that only the longer name has, and where it stands."""
    first, last = min(found.places), max(found.places)
    return [
        f"{kind} {(at > first) + (at > last)} {found.long[at].letters}"
        for at in found.omitted
        if found.long[at].rarity < _FREQUENT
    ]
