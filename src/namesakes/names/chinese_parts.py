"""A Chinese name taken apart into words that have a meaning and stretches that have a sound."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from namesakes.names.transliterate import looks_foreign, transliteration_odds
from namesakes.resources.cedict import glosses, glosses_table
from namesakes.resources.wordlists import choices, words
from namesakes.text.normalize import HAN, has_han, latin, tokens

LONGEST_PART = 12
_RUN = re.compile(rf"[{HAN}]+|\d+|[^\d{HAN}]+")


class Part(NamedTuple):
    text: str
    known: bool  # to the dictionary


def runs_of(name_tokens: Iterable[str]) -> list[str]:
    """The tokens, cut again where the script changes."""
    return [run for token in name_tokens for run in _RUN.findall(token)]


def bare_surname(word: str, name: str) -> str | None:
    """The surname alone, if the dictionary glosses a word by its famous bearer's full name."""
    *given, last = map(latin, tokens(name) or [name])
    odds = transliteration_odds(word, last) if given else 0
    is_surname = odds > 0 and odds > transliteration_odds(word, "".join([*given, last]))
    return name.split()[-1] if is_surname else None


@lru_cache(maxsize=1 << 17)
def dictionary_names(word: str) -> list[str]:
    """The English names of a word. A bare surname comes before its famous bearer."""
    names = [gloss for gloss in glosses(word) if not gloss.islower()]
    return list(dict.fromkeys(x for name in names for x in (bare_surname(word, name), name) if x))


def is_known(word: str) -> bool:
    return word in glosses_table() or word in choices("name_words", "zh")


@lru_cache(maxsize=1 << 16)
def meanings(word: str) -> list[str]:
    """What a word may become as a part of an English name, with a place's adjective."""
    own = [
        bare_surname(word, gloss) or gloss if gloss[0].isupper() else gloss
        for gloss in glosses(word)
    ]
    if len(word) > 1 and own and own[0][0].isupper():
        peoples = (glosses(word + ending)[:1] for ending in sorted(words("demonym_endings", "zh")))
        own[1:1] = [people[0] for people in peoples if people and people[0][0].isupper()]
    return list(dict.fromkeys([*choices("name_words", "zh").get(word, []), *own]))


def _may_end(run: str) -> bool:
    """Whether its last character is a word of its own: the 湖 of 沃尔特湖, the 熊 of 帕丁顿熊."""
    unlike_the_rest = (
        len(run) > 3 and not looks_foreign(run[-1]) and looks_foreign(run[:-1], strictly=True)
    )
    return run[-1] in choices("name_words", "zh") or (unlike_the_rest and bool(meanings(run[-1])))


def _cut(run: str, alone: bool) -> list[Part]:
    """By longest match from the end, where the head is. Only a head may be one character."""
    parts: list[Part] = []
    end = len(run)
    while end:
        starts = range(max(end - LONGEST_PART, 0), end - 1)
        start = next((start for start in starts if is_known(run[start:end])), end - 1)
        is_head = end == len(run) > 2 * alone and _may_end(run)
        part = Part(run[start:end], start < end - 1 or is_head)
        if parts and not part.known and not parts[-1].known:
            part = Part(part.text + parts.pop().text, known=False)
        parts.append(part)
        end = start
    return parts[::-1]


def parts_of(runs: list[str]) -> list[Part]:
    cut = (_cut(run, len(runs) == 1) if has_han(run) else [Part(run, False)] for run in runs)
    return [part for parts in cut for part in parts]
