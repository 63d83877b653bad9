"""Places from GeoNames, with their names in other languages from the Unicode CLDR."""

import gzip
import re
from collections.abc import Iterator
from functools import cache
from math import log10
from pathlib import Path
from typing import Any

import orjson

from namesakes.kb.starter.catalogue import Thing
from namesakes.resources.cldr import territory_names, zone_cities
from namesakes.resources.wordlists import table, words
from namesakes.text.normalize import HAN, name_key, simplified

TABLE = Path(__file__).parents[2] / "resources" / "data" / "places.json.gz"

_CHINESE = re.compile(f"[{HAN}·]{{2,}}")
_CYRILLIC = re.compile("[А-Я][\u0400-\u04ff -]{3,}")
_ANNOTATED = re.compile(r"[(,]| [-–] |\bSAR\b")  # "Congo - Kinshasa"
_CITY_STATE_KM2 = 1500
_LARGE_CITY = 500_000
_CONTINENT_CODES = {"AF": "002", "AS": "142", "EU": "150", "NA": "003", "SA": "005", "OC": "009"}


def places() -> Iterator[Thing]:
    """Continents, countries, the states and counties of the US, and cities of 15,000 or more."""
    source = _geonames()
    continents = {row["code"]: _continent(row) for row in source["continents"]}
    rows = {row["iso"]: row for row in source["countries"] if row["iso"] in _english()}
    countries = {
        code: _country(code, row, continents[row["continentcode"]])
        for code, row in rows.items()
        if code != "AQ"  # Antarctica is a continent
    }
    states = {
        row["code"]: _state(row, countries["US"])
        for row in source["states"]
        if row["code"] != "DC"  # the city of Washington
    }
    yield from (*continents.values(), *countries.values(), *states.values())
    for row in source["counties"]:
        if (state := states.get(row["state"])) and row["name"].endswith((" County", " Parish")):
            kind = row["name"].split()[-1].lower()
            areas = [state, countries["US"]]
            yield Thing(f"fips:{row['fips']}", [row["name"]], "location", [kind], 5, areas=areas)
    capitals = set()
    for row in sorted(source["cities"], key=lambda row: -row["population"]):
        code = row["countrycode"]
        if code not in countries or not row["name"][0].isalpha():
            continue
        country, city = countries[code], _city(row)
        if country.small and name_key(row["name"]) in map(name_key, country.names):
            continue
        state = states.get(row["admin1code"]) if code == "US" else None
        city.areas = [state, country] if state else [country]
        capital = name_key(rows[code]["capital"])
        if code not in capitals and capital in map(name_key, (row["name"], *_alternates(row))):
            capitals.add(code)
            city.types.append("capital")
            city.glosses.append(f"capital of {country.names[0]}")
            city.fame += 1.5 if rows[code]["population"] > _LARGE_CITY else 0
        yield city


def _geonames() -> dict[str, list[dict[str, Any]]]:
    """The shipped rows of each sort of place. The file holds them by column."""
    return {
        sort: [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        for sort, columns in orjson.loads(gzip.decompress(TABLE.read_bytes())).items()
    }


def _english() -> dict[str, str]:
    return territory_names("en")


@cache
def _languages() -> list[str]:
    return sorted(words("starter_languages"))


def _territory(id: int, code: str, name: str, type_name: str, fame: float) -> Thing:
    """A place that the CLDR names."""
    chinese: list[str] = []
    foreign: list[str] = []
    for lang in _languages():
        if translated := territory_names(lang).get(code):
            (chinese if lang.startswith("zh") else foreign).append(translated)
    usual = [alias for alias, owner in table("starter_country_names").items() if owner == code]
    english = _english().get(code, name)
    names = [*usual, name, *[english] * (not _ANNOTATED.search(english))]
    names = list(dict.fromkeys(names))
    return Thing(
        f"geonames:{id}",
        [name for name in names if not _CHINESE.match(name)],
        "location",
        [type_name],
        fame,
        chinese=[name for name in names + chinese if _CHINESE.fullmatch(name)],
        aliases=[name for name in foreign if not _ANNOTATED.search(name)],
    )


def _continent(row: dict[str, Any]) -> Thing:
    region = _CONTINENT_CODES.get(row["code"], "AQ")
    thing = _territory(row["geonameId"], region, row["toponymName"], "continent", 10.5)
    thing.wikipedia = thing.names[0]
    return thing


def _country(code: str, row: dict[str, Any], continent: Thing) -> Thing:
    fame = max(log10(row["population"] + 1) + 3.5, 8)
    thing = _territory(row["geonameid"], code, row["name"].strip(), "country", fame)
    thing.small = row["areakm2"] < _CITY_STATE_KM2
    thing.sovereign = code not in words("starter_territories")
    thing.within = [continent.names[0]]
    thing.glosses = [f"its capital is {row['capital']}"] * bool(row["capital"])
    thing.wikipedia = _title(thing.names[0], code)
    return thing


def _state(row: dict[str, Any], country: Thing) -> Thing:
    name = row["name"]
    thing = Thing(f"geonames:{row['geonameid']}", [name], "location", ["state"], 8.6)
    thing.areas = [country]
    shortened = [f"{short}." for short, long in table("expansions").items() if long == name]
    thing.names += [short for short in shortened[:1] if name_key(short) != row["code"].lower()]
    thing.abbreviations = [row["code"], *thing.names[1:]]
    thing.wikipedia = _title(name, f"US-{row['code']}")
    return thing


def _title(name: str, code: str) -> str | None:
    """The English Wikipedia's title: the name, unless the rules say otherwise."""
    title = table("starter_titles").get(code, name)
    return None if title == "unknown" else title


def _alternates(row: dict[str, Any]) -> list[str]:
    return [name for name in row["alternatenames"] if name]


def _city(row: dict[str, Any]) -> Thing:
    """A GeoNames city. Only Chinese and Cyrillic aliases are kept: Latin ones include codes."""
    alternates = _alternates(row)
    chinese = sorted(filter(_CHINESE.fullmatch, alternates), key=lambda n: simplified(n) != n)
    foreign = list(filter(_CYRILLIC.fullmatch, alternates)) * (row["population"] > _LARGE_CITY)
    zone = row["timezone"]
    if name_key(zone.rpartition("/")[2]) == name_key(row["name"]):
        for lang in _languages():
            if name := zone_cities(lang).get(zone):
                foreign.append(name)
    return Thing(
        f"geonames:{row['geonameid']}",
        [row["name"]],
        "location",
        ["city" if row["population"] >= 50_000 else "town"],
        log10(max(row["population"], 1000)) + log10(1 + len(alternates)),
        chinese=chinese,
        aliases=foreign,
        spellings=[name for name in alternates if name.isascii() and name.istitle()],
        division=f"{row['countrycode']}.{row['admin1code']}",
    )
