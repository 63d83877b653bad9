"""How two names can be forms of one."""

from itertools import product, starmap

from rapidfuzz.distance import OSA

from namesakes.names.chinese import match_within_chinese
from namesakes.names.chinese_endings import short_form
from namesakes.names.cross_script import match_across_scripts
from namesakes.names.matches import FARTHEST, Match, Variation, left_out
from namesakes.names.parse import (
    ACRONYM_RARITY,
    ParsedName,
    Word,
    full_names,
    in_syllables,
    inflects,
)
from namesakes.names.romanize import leads_with_surname
from namesakes.resources.countries import territory
from namesakes.resources.rarity import UNSEEN
from namesakes.resources.wordlists import table, words
from namesakes.resources.wordnet import is_common_word

_KNOWN_NAME = UNSEEN - 2  # the greatest rarity of a given name that several people have
_BODY_RARITY = 4.0
_SHORTEST_WORD, _SHORTEST_SLIP = 4, 5  # letters, for another spelling and for another consonant
_LOOSE = (Variation.RESPELLED | Variation.MISREAD).value
# A man's name's ending, and a woman's.
_COUNTERPARTS = (
    ("o", "a"),
    ("er", "ra"),
    *(("", hers) for hers in ["a", "e", "le", "ne", "te", "ine", "ina", "ette"]),
)
_WordMatch = tuple[float, int]  # a distance and variations; the least is the best
_INITIAL, _NICKNAME = (0.0, Variation.INITIAL.value), (0.0, Variation.NICKNAME.value)
_RESPELLED, _INFLECTED = (0.0, Variation.RESPELLED.value), (0.0, Variation.INFLECTED.value)
_SAME, _MISREAD = (0.0, 0), (0.0, Variation.MISREAD.value)


def _is_short_for(short: Word, full: Word) -> bool:
    """Whether `short` is a known nickname of `full`, or its first sounds."""
    if full.letters in full_names(short.letters):
        return True
    if len(short.letters) < 3 or not full.sounds[0].startswith(short.sounds[0]):
        return False
    one_script = short.text.isascii() == full.text.isascii()
    return len(full.sounds[0]) - len(short.sounds[0]) > 2 * one_script


def _are_counterparts(a: Word, b: Word) -> bool:
    """Whether the words are a man's and a woman's name: Paul and Paula, but not Ann and Anne."""
    man, woman = sorted((a.letters, b.letters), key=lambda name: (len(name), name.endswith("a")))
    if woman.endswith("e") and (man.endswith("nn") or max(a.rarity, b.rarity) > _KNOWN_NAME):
        return False  # an unknown name with a letter more is likelier a misspelling
    return any(
        man.endswith(his) and woman == man.removesuffix(his) + hers for his, hers in _COUNTERPARTS
    )


def _match_words(a: Word, b: Word, given: bool) -> _WordMatch | None:
    """The distance and variation of two words, or None. `given` names may have nicknames."""
    if a.letters == b.letters:
        return _SAME
    if len(a.letters) == 1 or len(b.letters) == 1:
        return _INITIAL if a.letters[0] == b.letters[0] else None
    if a.letters in words("compass_words") and b.letters in words("compass_words"):
        return None
    ours, theirs = a.sounds[0], b.sounds[0]
    if ours == theirs:
        return _RESPELLED
    inflected = len(a.sounds) + len(b.sounds) > 2
    if inflected and not set(a.sounds).isdisjoint(b.sounds):
        return _INFLECTED
    if given and (_is_short_for(a, b) or _is_short_for(b, a)):
        return None if not inflected and _are_counterparts(a, b) else _NICKNAME
    if a.scanned == b.scanned:
        return _MISREAD
    if inflected:
        stems = product((ours, a.sounds[-1]), (theirs, b.sounds[-1]))
        distance = min(starmap(OSA.normalized_distance, stems))
    else:
        distance = OSA.normalized_distance(ours, theirs)
    if ours[0] != theirs[0]:
        distance *= 1.5  # a name's first sound changes least, and its vowels most
    elif a.consonants == b.consonants and len(a.consonants) > 2:
        distance *= 0.7
    if distance > FARTHEST or min(len(a.letters), len(b.letters)) < _SHORTEST_WORD:
        return None
    if given and not inflected and _are_counterparts(a, b):
        return None
    return distance, Variation.MISSPELLED.value


def _may_be_slip(a: Word, b: Word, lone: bool) -> bool:
    """Whether one language may spell a word in both ways: with its consonants, or one wrong letter.

    Nothing else bears out a `lone` word, so neither spelling may be a word in its own right.
    """
    one_letter = OSA.distance(a.sounds[0], b.sounds[0]) == 1
    if not lone:
        return one_letter or a.consonants == b.consonants
    short, long = sorted((a.text, b.text), key=len)
    if is_common_word(short) or is_common_word(long):
        return long == short + "s"
    if a.consonants == b.consonants:
        return not _are_counterparts(a, b)
    return one_letter and len(short) >= _SHORTEST_SLIP and max(a.rarity, b.rarity) >= UNSEEN


def _spell_alike(a: ParsedName, b: ParsedName) -> bool:
    """Whether both names are in one language that has an alphabet and does not inflect names."""
    return a.lang == b.lang and not (a.han or inflects(a.lang))


def _align(a: ParsedName, b: ParsedName) -> Match | None:
    """The match in which each word of `a` is aligned with a different word of `b`, if any."""
    short, long = a.words, b.words
    variations, shared, distance = 0, 0.0, 0.0
    taken: list[int] = []
    initials = [word for word in short if len(word.letters) == 1]  # they choose last
    for word in [x for x in short if x not in initials] + initials if initials else short:
        best, place = None, -1
        for at, other in enumerate(long):
            found = at not in taken and _match_words(word, other, not at and len(short) > 1)
            if found and (not best or found < best):
                best, place = found, at
        if not best:
            return None
        if best[0] and _spell_alike(a, b) and not _may_be_slip(word, long[place], len(short) == 1):
            return None
        variations |= best[1]
        distance = max(distance, best[0])
        if len(word.letters) > 1 and len(long[place].letters) > 1:
            shared += min(word.rarity, long[place].rarity)
        taken.append(place)
    if not shared and variations:
        return None
    if (whole := taken[: len(short) - len(initials)]) != sorted(whole):
        variations |= Variation.REORDERED.value
    left = [at for at in range(len(long)) if at not in taken]
    omitted = sum([long[at].rarity for at in left if len(long[at].letters) > 1])
    return Match(variations | left_out(left, len(long)), shared, omitted, distance)


def _match_alphabetic(a: ParsedName, b: ParsedName) -> Match | None:
    """How two names in letters match, if they do. `a` has no more words than `b`."""
    if len(a.words) < len(b.words):
        if a.letters == b.letters:
            return Match(Variation.RESPELLED, min(a.rarity, b.rarity))
        if a.acronym and a.letters in b.initials:
            return Match(Variation.ACRONYM, ACRONYM_RARITY * len(a.letters))
    found = _align(a, b)
    if not found or (found.variations & Variation.NO_MIDDLE.value and in_syllables(b.tokens)):
        return None
    if found.variations == Variation.NO_LAST and len(a.words) == 1 and leads_with_surname(b):
        return found._replace(variations=Variation.NO_FIRST)
    if not (found.distance or found.variations & _LOOSE):
        return found
    brief = any(name.acronym and len(name.letters) < 5 for name in (a, b))
    brief |= _spell_alike(a, b) and len(a.letters) < _SHORTEST_WORD
    return None if brief else found  # every letter of an acronym or a short word counts


def _is_body_of(name: ParsedName, country: ParsedName) -> bool:
    """Whether a Chinese name is a country's with an organisation's ending: 巴西队."""
    if not name.han or not territory(country):
        return False
    ending = name.text.removeprefix(short_form(name.text))
    return table("name_endings", "zh").get(ending) == "organization"


def _is_beside_a_country(a: ParsedName, b: ParsedName) -> bool:
    """Whether one of two short names is a country's, so the other is no typo: Indra, India."""
    return _spell_alike(a, b) and len(b.letters) < 7 and bool(territory(a) or territory(b))


def match(a: ParsedName, b: ParsedName) -> Match | None:
    """How two names match, or None if they cannot be forms of one. Order does not matter."""
    if a.ordinals and b.ordinals and a.ordinals != b.ordinals:
        return None
    longer = len(a.words) - len(b.words) or len(a.text) - len(b.text)
    if longer > 0 or (not longer and (a.text, a.lang, a.written) > (b.text, b.lang, b.written)):
        a, b = b, a
    if a.han:
        found = match_within_chinese(a, b) if b.han else match_across_scripts(a, b)
    else:
        found = match_across_scripts(b, a) if b.han else _match_alphabetic(a, b)
    if (not found or found.variations) and territory(a) and territory(b):
        same = territory(a) == territory(b)
        return Match(Variation.EXONYM, min(a.rarity, b.rarity)) if same else None
    if not found or (found.distance and _is_beside_a_country(a, b)):
        return None
    if not found.omitted and (_is_body_of(a, b) or _is_body_of(b, a)):
        return found._replace(variations=found.variations | Variation.NO_LAST, omitted=_BODY_RARITY)
    if a.numbers != b.numbers and a.ordinals != b.ordinals:
        return found._replace(variations=found.variations | Variation.NO_NUMBER)
    return found
