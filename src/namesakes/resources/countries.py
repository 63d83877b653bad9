"""What each language calls the countries and regions.

No spelling rule leads from Niemcy to Германия.
"""

import re
from functools import cache, lru_cache

from namesakes.names.parse import ParsedName, inflects, parse_name, plain_key
from namesakes.resources.cldr import territory_names
from namesakes.resources.wordlists import table, words

_OPENING = 5
_STATE = re.compile(  # the end of a country's official name
    "(?<=..)(?:联邦|民主|人民|社会主义|伊斯兰|阿拉伯|联合)*(?:共和国|合众国|王国|大?公国|联邦)$"
)


@cache
def territories(lang: str) -> dict[str, ParsedName]:
    """Their names, by code."""
    return {code: parse_name(name, lang) for code, name in sorted(territory_names(lang).items())}


def _key(name: ParsedName) -> str:
    """The lookup key of a name: exact for one uninflected word, so that Kannada is not Canada."""
    exact = len(name.words) == 1 and not (name.han or name.numbers or inflects(name.lang))
    return name.letters if exact else plain_key(name)


@cache
def _listed(lang: str) -> list[tuple[str, ParsedName]]:
    short = table("territory_abbreviations", lang).items()
    return [*territories(lang).items(), *[(code, parse_name(text, lang)) for text, code in short]]


@cache
def _codes(lang: str) -> dict[str, str]:
    return {_key(name): code for code, name in _listed(lang)}


@cache
def _acronyms(lang: str) -> dict[str, str]:
    long = {code: name for code, name in territories(lang).items() if len(name.words) == 3}
    return {initials: code for code, name in long.items() for initials in name.initials}


@lru_cache(maxsize=1 << 18)
def territory(name: ParsedName) -> str | None:
    """The code of the country or region that has this name in its own language."""
    code = _codes(name.lang).get(_key(name))
    if code or not name.acronym or name.lang == "en":
        return code
    english = parse_name(name.written, "en")  # abbreviations such as USA travel
    return _acronyms(name.lang).get(name.letters) or territory(english)


@cache
def _openings(lang: str) -> dict[str, str | None]:
    """The first letters of each one-word name; None where several share them."""
    found: dict[str, str | None] = {}
    for key, code in {plain_key(name): code for code, name in _listed(lang)}.items():
        if " " not in key:
            found[key[:_OPENING]] = None if key[:_OPENING] in found else code
    return found


def nationality(name: ParsedName) -> str | None:
    """The territory that a name or its adjective stands for: Kenya, 肯尼亚共和国, Kenyan."""
    if name.han:
        return territory(name) or territory(parse_name(_STATE.sub("", name.text), "zh"))
    if name.folded in (irregular := table("nationalities", name.lang)):
        return irregular[name.folded] or None
    key, openings = plain_key(name), _openings(name.lang)
    if " " in key or not key.endswith(tuple(words("adjective_endings", name.lang))):
        return territory(name)
    return territory(name) or openings.get(key[:_OPENING], openings.get(key[:4]))
