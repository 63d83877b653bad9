"""The countries that a list gives, and those that a passage names."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from namesakes.names.matcher import bare_name
from namesakes.resources.cldr import territory_names
from namesakes.resources.countries import nationality
from namesakes.text.normalize import has_han, name_key, simplified

_CAPITALISED = re.compile(r"\b[A-Z][\w.]+(?: [A-Z]\w+){0,2}")


@cache
def _names(lang: str) -> dict[str, str]:
    return {code: name for code, name in territory_names(lang).items() if code.isalpha()}


@cache
def english_names() -> dict[str, str]:
    """Each country's code, by the key of its name."""
    return {name_key(name): code for code, name in _names("en").items()}


def country_name(code: str) -> str:
    return _names("en").get(code, code)


@lru_cache(maxsize=1 << 16)
def _named(text: str) -> str | None:
    code = nationality(bare_name(text))
    return code if code in _names("en") else None


def listed_countries(cell: str) -> set[str]:
    """The codes of those in a cell, which has codes, names or adjectives."""
    found = set()
    for item in filter(None, map(str.strip, re.split("[,/、]", cell))):
        code = name_key(item.partition("-")[0]).upper()  # FollowTheMoney has regions too: "gb-sct"
        found.add(code if code in _names("en") else _named(item))
    return set(filter(None, found))


def named_countries(passage: str) -> Iterator[str]:
    for run in _CAPITALISED.findall(passage):
        parts = run.split()
        some = (" ".join(parts[at : at + size]) for size in (1, 2, 3) for at in range(len(parts)))
        yield from filter(None, map(_named, some))
    if has_han(passage):
        plain = simplified(passage)
        yield from (code for code, name in _names("zh").items() if name in plain)
