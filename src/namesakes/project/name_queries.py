"""What to ask the index for a name as people type it."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from namesakes.resources.wordlists import words
from namesakes.store import search

_POSSESSIVE = re.compile(r"(?<=\w)['’][sS]\b")
_UMLAUT = re.compile(r"(?:^|(?<=[aeioung]))([ln])(?:v|yu)")  # pinyin's ü, as keyboards have it


class NameQuery(NamedTuple):
    prefixes: list[str]
    terms: list[str]


def name_queries(text: str, facets: Iterable[str], whole: bool = False) -> list[NameQuery]:
    """The words as typed, then their other readings. An entity may fit any one."""
    facets, typed = list(facets), [] if whole else search.words(_POSSESSIVE.sub("", text))
    if not any(facet.startswith("status:") for facet in facets):
        facets.append("status:any")
    terms = list(map(search.exact, facets))
    if whole or (text.strip() and not typed):
        return [NameQuery([], [search.whole_name(text), *terms])]
    queries = [NameQuery(typed, terms)]
    respelled = [_UMLAUT.sub(r"\1u", word) if _is_pinyin(word) else word for word in typed]
    if respelled != typed:
        queries.append(NameQuery(respelled, terms))
    if (bare := _untitled(typed)) and bare != typed:
        queries.append(NameQuery(bare, [*terms, search.exact("type:person")]))
    return queries


def _is_pinyin(word: str) -> bool:
    """Whether its v may be ü. Alvin's and Silva's are not."""
    return not re.search("v[aiou]", word)


@cache
def _chinese_title() -> re.Pattern[str]:
    titles = words("roles", "zh") | words("surname_titles", "zh")
    longer = sorted((title for title in titles if len(title) > 1), key=len, reverse=True)
    either = "|".join(map(re.escape, longer))
    return re.compile(f"^(?:{either})+|(?:{either})+$")


def _untitled(typed: list[str]) -> list[str]:
    """Without the titles before a name, or in Chinese on either side."""
    titles, at = words("titles", "en"), 0
    while at < len(typed) - 1 and typed[at] in titles:
        at += 1
    bare = (word if word.isascii() else _chinese_title().sub("", word) for word in typed[at:])
    return list(filter(None, bare))
