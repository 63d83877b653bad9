"""A Chinese name's likely English forms, which reach entries that have no Chinese name like it."""

from functools import lru_cache
from math import nan
from typing import NamedTuple

from rapidfuzz import fuzz

from namesakes.kb.keys import name_key
from namesakes.language.forms import has_han
from namesakes.language.translation import english_names, translation_odds
from namesakes.link.names import REMEMBERED, Name

_MOST_LOOSENED, _LOOSER = 3, 0.6  # how many translations by parts, and how much less likely
_MOST_COMPARED = 3  # of an entry's names


class English(NamedTuple):
    text: str
    key: str
    likelihood: float
    listed: bool  # in the dictionary


def is_dotted(name: Name) -> bool:
    """Whether it is written as a foreign person's: 马丁·亨德森."""
    return len(name.words) > 1 and name.kind in ("person", None) and all(map(has_han, name.words))


@lru_cache(REMEMBERED)
def renderings(name: Name) -> list[English]:
    """The translator's, then looser forms of its best."""
    found = english_names(name.written, "person" if is_dotted(name) else name.kind)
    listed = [English(text, name_key(text), score, by == "dictionary") for text, score, by in found]
    by_parts = [each for each, (*_, by) in zip(listed, found, strict=True) if by == "parts"]
    for each in by_parts[:_MOST_LOOSENED]:
        likelihood = each.likelihood * _LOOSER
        listed += [English(text, name_key(text), likelihood, False) for text in _looser(each.text)]
    return listed


def _looser(text: str) -> list[str]:
    """Chinese marks no plural, and spells out words that English leaves out."""
    words = text.split()
    shorter = [words[:at] + words[at + 1 :] for at in range(len(words) - 1) if len(words) > 3]
    return [f"{text}s", *map(" ".join, shorter)]


def rendering_fit(name: Name, names: list[str]) -> tuple[float, float]:
    """The odds that an entry's English name translates this one, and how near a rendering is."""
    english = [other for other in names if not has_han(other)][:_MOST_COMPARED]
    if not english:
        return nan, nan
    keys = [each.key for each in renderings(name)]
    similarity, closest = max(
        (max([fuzz.ratio(key, other_key) for key in keys], default=0), -at)
        for at, other_key in enumerate(map(name_key, english))
    )
    return translation_odds(name.written, english[-closest]), similarity
