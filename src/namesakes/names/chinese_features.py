"""What the matcher knows of two names of which one or both are in Chinese characters."""

from functools import lru_cache
from math import nan
from statistics import fmean
from typing import NamedTuple

from namesakes.names.chinese import dictionary_names, match_within_chinese
from namesakes.names.chinese_endings import ending_kind, short_form
from namesakes.names.cross_script import match_across_scripts
from namesakes.names.matches import Match, Variation
from namesakes.names.parse import ParsedName, parse_name
from namesakes.names.romanize import is_native, surname_and_given
from namesakes.names.sinoxenic import match_sinoxenic
from namesakes.names.transliterate import spelling_odds
from namesakes.resources.countries import territory
from namesakes.resources.lexicon import character_grades
from namesakes.text.normalize import latin, tokens

_FLAGS = [flag.value for flag in Variation]


class _Form(NamedTuple):
    """What a name's characters say of its bearer's origin."""

    characters: int
    parts: int
    native: bool
    foreign_grade: float  # the mean of its characters
    least_foreign_grade: int
    surname_grade: int
    given_name_grade: float
    has_ending: bool
    in_dictionary: bool


class ChineseFeatures(NamedTuple):
    kind: int
    both_chinese: bool
    shared: float
    omitted: float
    distance: float
    other_words: int
    other_length: int
    other_is_native: bool
    numbers_differ: bool
    countries: int  # how many of the names are a country's
    dictionary_agrees: float
    surname_odds: float  # for each character, of the last parts as a transliteration


CHINESE_COLUMNS = (*ChineseFeatures._fields, *_Form._fields, *Variation.__members__)


@lru_cache(maxsize=1 << 16)
def _form(name: ParsedName) -> _Form:
    text = name.text
    foreign, surname, given, _ = zip(*map(character_grades, short_form(text)), strict=True)
    return _Form(
        characters=len(text),
        parts=len(name.words),
        native=len(name.words) == 1 and is_native(text),
        foreign_grade=fmean(foreign),
        least_foreign_grade=min(foreign),
        surname_grade=surname[0],
        given_name_grade=fmean(given[1:] or given),
        has_ending=ending_kind(text) is not None,
        in_dictionary=bool(dictionary_names(text)),
    )


def _by_surname(a: ParsedName, b: ParsedName) -> Match | None:
    """How a part of a native name stands for it: 老魏, 魏总 and 建军 for 魏建军."""
    if len(a.words) > 1 or (b.han and len(b.words) > 1):
        return None
    ours, theirs = surname_and_given(a.text), surname_and_given(b.text) if b.han else None
    if not b.han:
        if ours and len(ours[1]) > 1 and b.letters == latin(ours[1]):
            return Match(Variation.ROMANISED | Variation.NO_LAST, b.rarity)
        is_titled = ours and not ours[1] and ours[0] != a.text
        return match_across_scripts(parse_name(ours[0], "zh"), b) if ours and is_titled else None
    if ours and theirs and ours[0] == theirs[0] and not (ours[1] and theirs[1]):
        return Match(Variation.NO_FIRST, parse_name(ours[0], "zh").rarity)
    is_given_name = theirs and len(a.text) > 1 and a.text == theirs[1]
    return Match(Variation.NO_LAST, a.rarity) if is_given_name else None


def align_chinese(a: ParsedName, b: ParsedName, personal: bool) -> Match | None:
    """How two names align. `a` is in characters, and the shorter if both are."""
    if b.han:
        found = match_within_chinese(a, b)
    else:
        found = match_across_scripts(a, b, personal)
        is_sure = found and not (found.omitted or found.variations & Variation.TRANSLITERATED)
        if personal and not is_sure:
            found = match_sinoxenic(a, b) or found
    return found or (_by_surname(a, b) if personal else None)


def _dictionary_agrees(a: ParsedName, b: ParsedName) -> float:
    known = dictionary_names(a.words[-1].text)
    if not known:
        return nan
    if b.han:
        return not set(known).isdisjoint(dictionary_names(b.words[-1].text))
    return any(latin(tokens(name)[-1]) in b.letters for name in known if tokens(name))


def chinese_features(a: ParsedName, b: ParsedName, found: Match, kind: int) -> tuple[float, ...]:
    """ChineseFeatures, the form of `a`, and whether each Variation is present."""
    last = short_form(a.words[-1].text)
    by_sound = not b.han and found.variations & Variation.TRANSLITERATED.value
    odds = max(spelling_odds(last, it) for it in b.surnames) / len(last) if by_sound else nan
    features = ChineseFeatures(
        kind=kind,
        both_chinese=b.han,
        shared=found.shared,
        omitted=found.omitted,
        distance=found.distance,
        other_words=len(b.words),
        other_length=len(b.text),
        other_is_native=b.han and _form(b).native,
        numbers_differ=a.ordinals != b.ordinals,
        countries=bool(territory(a)) + bool(territory(b)),
        dictionary_agrees=_dictionary_agrees(a, b),
        surname_odds=odds,
    )
    variations = int(found.variations)
    return *features, *_form(a), *[variations & x > 0 for x in _FLAGS]
