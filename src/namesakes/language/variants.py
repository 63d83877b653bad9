"""How two names can be forms of one, and the keys that bring such names together."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product, starmap

from rapidfuzz.distance import OSA

from namesakes.language.chinese_names import readings, short_form
from namesakes.language.exonyms import territory
from namesakes.language.long_forms import full_names
from namesakes.language.matches import Match, Variation
from namesakes.language.names import ACRONYM_RARITY, Name, Word, sound
from namesakes.language.transliteration import outlines, transliteration_odds

__all__ = ["Match", "Variation", "match", "meeting_keys"]

_LOOSE = Variation.RESPELLED | Variation.MISREAD
_FARTHEST = 0.3  # the share of a word's letters that may differ
_LEAST_ODDS = 5.0  # of a transliteration, in nats
_MISREADINGS = {"rn": "m", "cl": "d", "vv": "w", "1": "l", "i": "l", "0": "o", "5": "s", "8": "b"}
_MISREAD = re.compile("|".join(_MISREADINGS))
_COUNTERPARTS = (("", "a"), ("o", "a"), ("er", "ra"))  # a man's name's ending, and a woman's
_WordMatch = tuple[float, int]  # a distance and variations; the least is the best


@lru_cache(maxsize=1 << 18)
def _as_scanned(letters: str) -> str:
    """One spelling for the letters that OCR confuses."""
    return _MISREAD.sub(lambda found: _MISREADINGS[found[0]], letters)


def _is_short_for(short: Word, full: Word) -> bool:
    """A known nickname, or a name's first sounds. In one script, Paul is not short for Paula."""
    if full.letters in full_names(short.letters):
        return True
    cut = len(full.sounds[0]) - len(short.sounds[0])
    one_script = short.text.isascii() == full.text.isascii()
    return (
        len(short.letters) > 2
        and cut > 2 * one_script
        and full.sounds[0].startswith(short.sounds[0])
    )


def _is_feminine_of(word: Word, other: Word) -> bool:
    """Paula is another name than Paul, and no misspelling of it."""
    return any(
        other.letters.endswith(his) and word.letters == other.letters.removesuffix(his) + hers
        for his, hers in _COUNTERPARTS
    )


@lru_cache(maxsize=1 << 18)
def _match_words(a: Word, b: Word, given: bool) -> _WordMatch | None:
    """`given` says that the words may be given names, which have initials and nicknames."""
    if a.letters == b.letters:
        return 0.0, 0
    if min(len(a.letters), len(b.letters)) == 1:
        return (0.0, Variation.INITIAL.value) if a.letters[0] == b.letters[0] else None
    if a.sounds[0] == b.sounds[0]:
        return 0.0, Variation.RESPELLED.value
    if len(a.sounds) + len(b.sounds) > 2 and not set(a.sounds).isdisjoint(b.sounds):
        return 0.0, Variation.INFLECTED.value
    if given and (_is_short_for(a, b) or _is_short_for(b, a)):
        return 0.0, Variation.NICKNAME.value
    if _as_scanned(a.letters) == _as_scanned(b.letters):
        return 0.0, Variation.MISREAD.value
    if min(len(a.letters), len(b.letters)) < 4:
        return None
    distance = OSA.normalized_distance(a.sounds[0], b.sounds[0])
    if len(a.sounds) + len(b.sounds) > 2:
        stems = product((a.sounds[0], a.sounds[-1]), (b.sounds[0], b.sounds[-1]))
        distance = min(starmap(OSA.normalized_distance, stems))
    elif given and (_is_feminine_of(a, b) or _is_feminine_of(b, a)):
        return None
    if a.sounds[0][0] != b.sounds[0][0]:
        distance *= 1.5  # a name's first sound changes least, and its vowels most
    elif a.consonants == b.consonants and len(a.consonants) > 2:
        distance *= 0.7
    return (distance, Variation.MISSPELLED.value) if distance <= _FARTHEST else None


def _align(short: Sequence[Word], long: Sequence[Word]) -> Match | None:
    """Gives each word of the shorter name its own word of the longer."""
    variations, shared, distance = 0, 0.0, 0.0
    taken: list[int] = []
    for word in sorted(short, key=lambda word: len(word.letters) == 1):  # initials choose last
        options = [
            (found, at)
            for at, other in enumerate(long)
            if at not in taken and (found := _match_words(word, other, len(short) > 1 and at == 0))
        ]
        if not options:
            return None
        (apart, variation), at = min(options)
        variations |= variation
        distance = max(distance, apart)
        initial = min(len(word.letters), len(long[at].letters)) == 1
        shared += 0.0 if initial else min(word.rarity, long[at].rarity)
        taken.append(at)
    if not shared and variations:
        return None
    whole = taken[: sum(len(word.letters) > 1 for word in short)]
    left = set(range(len(long))).difference(taken)
    variations |= (
        Variation.REORDERED.value * (whole != sorted(whole))
        | Variation.NO_FIRST.value * (0 in left)
        | Variation.NO_LAST.value * (len(long) - 1 in left)
        | Variation.NO_MIDDLE.value * bool(left and 0 in taken and len(long) - 1 in taken)
    )
    omitted = sum([long[at].rarity for at in sorted(left) if len(long[at].letters) > 1])
    return Match(variations, shared, omitted, distance)


def _match_alphabetic(a: Name, b: Name) -> Match | None:
    """`a` has no more words than `b`."""
    if len(a.words) < len(b.words):
        if a.letters == b.letters:
            return Match(Variation.RESPELLED, min(a.rarity, b.rarity))
        if a.acronym and a.letters in b.initials:
            return Match(Variation.ACRONYM, ACRONYM_RARITY * len(a.letters))
    found = _align(a.words, b.words)
    brief = any(name.acronym and len(name.letters) < 5 for name in (a, b))
    if found and brief and (found.distance or found.variations & _LOOSE):
        return None  # every letter of an acronym counts
    return found


def _match_chinese(a: Name, b: Name) -> Match | None:
    """`a` is no longer than `b`."""
    short, long = a.text, b.text
    if (stem := short_form(short)) == short_form(long):
        if short != long and len(short) == len(long) == len(stem) + 1:
            return None  # each says that it is another kind of thing: 纽约州, 纽约市
        return Match(0 if short == long else Variation.RESPELLED, a.rarity)
    if len(short) < 2:
        return None
    omitted = b.rarity - a.rarity
    if long.endswith(short):
        return Match(Variation.NO_FIRST, a.rarity, omitted)
    if long.startswith(short):
        return Match(Variation.NO_LAST, a.rarity, omitted)
    rest = iter(long)
    if short[0] == long[0] and len(long) > len(short) + 1 and all(part in rest for part in short):
        return Match(Variation.ACRONYM, a.rarity)  # 北大 of 北京大学
    if len(a.words) > 1 and len(b.words) > 1:  # foreign names have more than one spelling
        return _align(*sorted([a.words, b.words], key=len))
    return None


def _match_across_scripts(chinese: Name, other: Name) -> Match | None:
    if other.letters in readings(chinese):
        return Match(Variation.ROMANISED, min(chinese.rarity, other.rarity))
    ours = chinese.words
    theirs = other.words if len(other.words) == len(ours) else (other.words[0], other.words[-1])
    if other.acronym or len(ours) > len(other.words):
        return None
    variations = Variation.TRANSLITERATED
    if len(ours) == 1 < len(other.words):
        theirs, variations = theirs[-1:], variations | Variation.NO_FIRST
    if len(ours) != len(theirs):
        return None
    odds = [transliteration_odds(x.text, y.letters) for x, y in zip(ours, theirs, strict=True)]
    if min(odds) < 0 or sum(odds) < _LEAST_ODDS:
        return None
    shared = sum(min(evidence, word.rarity) for evidence, word in zip(odds, theirs, strict=True))
    return Match(variations, shared, other.rarity - sum(word.rarity for word in theirs))


def match(a: Name, b: Name) -> Match | None:
    """How two names meet, or None if they cannot be forms of one name. Order does not matter."""
    if a.ordinals and b.ordinals and a.ordinals != b.ordinals:
        return None
    if (len(a.words), len(a.text), a.text, a.lang) > (len(b.words), len(b.text), b.text, b.lang):
        a, b = b, a
    if a.han and b.han:
        found = _match_chinese(*((a, b) if len(a.text) <= len(b.text) else (b, a)))
    elif a.han or b.han:
        found = _match_across_scripts(*((a, b) if a.han else (b, a)))
    else:
        found = _match_alphabetic(a, b)
    if (not found or found.variations) and territory(a) and territory(b):
        same = territory(a) == territory(b)
        return Match(Variation.EXONYM, min(a.rarity, b.rarity)) if same else None
    if found and a.numbers != b.numbers:
        return found._replace(variations=found.variations | Variation.NO_NUMBER)
    return found


def meeting_keys(name: Name) -> Iterator[tuple[str, bool, bool]]:
    """Blocking keys, each with whether the name seeks others under it and whether it is sought.

    A surname seeks full names, but full names do not seek all that share their surname.
    """
    first, last = name.words[0], name.words[-1]
    if code := territory(name):
        yield f"territory {code}", True, True
    if name.han:
        for reading in readings(name):
            yield f"letters {_as_scanned(reading)}", True, True
        yield from ((f"outline {key}", True, False) for key in outlines(last.letters))
        yield f"head {name.text[:2]}", True, True
        yield f"tail {name.text[-2:]}", True, True
        yield f"abbreviation {name.text[0]}", len(name.text) < 4, len(name.text) > 3
        return
    yield f"letters {_as_scanned(name.letters)}", True, True
    yield from ((f"outline {key}", False, True) for key in outlines(last.letters))
    if len(name.words) == 1:
        yield f"word {first.consonants[:4]}", True, True
        yield f"start {first.sounds[-1][:4]}", True, True
        yield f"end {first.consonants[:4]}", True, False
        if name.acronym:
            yield f"initials {first.letters}", True, False
        return
    for initials in name.initials:
        yield f"initials {initials}", False, True
    for word, other in ((first, last), (last, first)):
        if len(word.letters) > 1:
            yield f"end {word.consonants[:4]}", False, True
            yield f"pair {word.consonants[:4]} {other.sounds[0][0]}", True, True
    for full in full_names(first.letters):
        yield f"pair {last.consonants[:4]} {sound(full)[0]}", True, False
    if len(name.words) > 2:  # Ford Motor Credit, García Márquez
        for word, other in ((first, name.words[1]), (last, name.words[-2])):
            yield f"pair {word.consonants[:4]} {other.sounds[0][0]}", False, True
