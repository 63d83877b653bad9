"""The word lists and tables of `language/rules/<language>.toml`.

Each function gives those of one language, or of all for "*". A language may lack a list, but a
name that no language has raises KeyError.
"""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

RULES = Path(__file__).parents[1] / "language" / "rules"


@cache
def _rules() -> dict[str, dict[str, Any]]:
    """Every list and table, by its name and then its language."""
    rules: dict[str, dict[str, Any]] = {}
    for file in sorted(RULES.glob("*.toml")):
        for name, entries in tomllib.loads(file.read_text("utf-8")).items():
            rules.setdefault(name, {})[file.name.partition(".")[0]] = entries
    return rules


def _entries(name: str, lang: str) -> list[Any]:
    return [entries for code, entries in _rules()[name].items() if lang in (code, "*")]


@cache
def words(name: str, lang: str = "*") -> frozenset[str]:
    """The words of a list."""
    return frozenset().union(*_entries(name, lang))


@cache
def table(name: str, lang: str = "*") -> dict[str, str]:
    """A table as a map from each word to its key: `female = ["she"]` gives {"she": "female"}."""
    rows = (row for entries in _entries(name, lang) for row in entries.items())
    return {word: key for key, listed in rows for word in listed}


@cache
def choices(name: str, lang: str) -> dict[str, list[str]]:
    """A table as it is written: a map from each key to its words, in order."""
    return {key: listed for entries in _entries(name, lang) for key, listed in entries.items()}
