"""A Chinese name's likely English forms, which reach entries that have no Chinese name like it."""

from functools import lru_cache
from math import nan
from typing import NamedTuple, cast

from rapidfuzz import fuzz, process

from namesakes.language.translation import english_names, translation_odds
from namesakes.link.names import REMEMBERED
from namesakes.names.chinese_parts import dictionary_names
from namesakes.names.parse import ParsedName
from namesakes.records import Kind
from namesakes.text.normalize import has_han, name_key

_FADING = 0.6  # from one choice to the next, and from a translation to its looser forms
_MOST_LOOSENED = 3  # translations by parts
_MOST_COMPARED = 4  # of an entry's names


class English(NamedTuple):
    text: str
    key: str
    likelihood: float
    source: str  # as in `language.translation`


def is_dotted(name: ParsedName) -> bool:
    """Whether it is written as a foreign person's: 马丁·亨德森."""
    return len(name.tokens) > 1 and name.kind in ("person", None) and all(map(has_han, name.tokens))


def listed_renderings(name: ParsedName) -> list[English]:
    """The dictionary's English forms of a name, which cost far less than guesses."""
    return [
        English(text, name_key(text), _FADING**place, "dictionary")
        for place, text in enumerate(dictionary_names(name.key))
    ]


@lru_cache(REMEMBERED)
def renderings(name: ParsedName) -> list[English]:
    """A name's English forms: the translator's, the likeliest first, then looser ones."""
    found = english_names(name.written, "person" if is_dotted(name) else cast(Kind, name.kind))
    by_parts = [each for each in found if each.source == "parts"][:_MOST_LOOSENED]
    looser = [(new, _FADING * score, by) for text, score, by in by_parts for new in _looser(text)]
    return [English(text, name_key(text), score, by) for text, score, by in (*found, *looser)]


def _looser(text: str) -> list[str]:
    """An English name in the plural, which Chinese does not mark, and with a word left out."""
    words = text.split()
    shorter = [words[:at] + words[at + 1 :] for at in range(len(words) - 1) if len(words) > 3]
    return [f"{text}s", *map(" ".join, shorter)]


@lru_cache(REMEMBERED)
def rendering_fit(name: ParsedName, names: tuple[str, ...]) -> tuple[float, float]:
    """How near an entry's names come to a rendering, and for one by sound, its odds."""
    english = [other for other in names if not has_han(other)][:_MOST_COMPARED]
    guesses = renderings(name)
    if not english or not guesses:
        return nan, nan
    keys = [guess.key for guess in guesses]
    nearest = [process.extractOne(name_key(other), keys, scorer=fuzz.ratio) for other in english]
    (_, similarity, at), other = max(zip(nearest, english, strict=True), key=lambda x: x[0][1])
    by_sound = guesses[at].source != "parts"
    return similarity, translation_odds(name.written, other) if by_sound else nan
