"""The Unicode CLDR's names of territories, cities and languages, in a small table of our own."""

import zipfile
from functools import cache
from pathlib import Path

import orjson

TABLE = Path(__file__).parent / "data" / "cldr.zip"


def territory_names(lang: str) -> dict[str, str]:
    """What a language calls the countries and regions, by their codes. An unknown one has none."""
    locale = _part("locales").get(lang)
    return _part(f"territories/{locale}") if locale else {}


def zone_cities(lang: str) -> dict[str, str]:
    """What one of the starter's languages calls the city of each time zone."""
    return _part(f"cities/{lang}")


def language_names() -> dict[str, str]:
    """In English, by their codes."""
    return _part("languages")


def usual_code(lang: str) -> str:
    """A language's usual code: "de" for "deu" and "ger"."""
    return _part("aliases").get(lang, lang).partition("_")[0]


@cache
def _part(name: str) -> dict[str, str]:
    with zipfile.ZipFile(TABLE) as table:
        return dict(orjson.loads(table.read(name)))
