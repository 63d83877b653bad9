"""Word lists by language: `rules/<language>/<topic>.txt`, an entry a line, `#` for comments."""

from functools import cache
from pathlib import Path

_RULES = Path(__file__).parents[1] / "language" / "rules"


def _lines(topic: str, lang: str) -> list[str]:
    files = sorted(_RULES.glob(f"{lang}/{topic}.txt"))
    lines = (line.strip() for file in files for line in file.read_text("utf-8").splitlines())
    return [line for line in lines if line and not line.startswith("#")]


@cache
def words(topic: str, lang: str = "*") -> frozenset[str]:
    """The entries of a list, in one language or in all. Commas part those of one line."""
    return frozenset(word.strip() for line in _lines(topic, lang) for word in line.split(","))


@cache
def table(topic: str, lang: str = "*") -> dict[str, str]:
    """A list whose lines read `value: word, word, ...`, as a map from each word to its value."""
    rows = (line.split(":", 1) for line in _lines(topic, lang))
    return {word.strip(): value.strip() for value, listed in rows for word in listed.split(",")}


@cache
def choices(topic: str, lang: str = "*") -> dict[str, list[str]]:
    """A list of entries that read `word: choice, choice`. Semicolons part those of one line."""
    rows = (entry.split(":") for line in _lines(topic, lang) for entry in line.split(";"))
    return {word.strip(): list(map(str.strip, listed.split(","))) for word, listed in rows}
