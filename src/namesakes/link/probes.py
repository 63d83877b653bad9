"""The keys to look up for a name. Each probe is one way of making them."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import lru_cache
from struct import Struct

import numpy as np

from namesakes.kb.keys import key_hash, short_keys, spelling_key, unqualified
from namesakes.language.translation import Rendering, is_dotted, listed_renderings, renderings
from namesakes.link.queries import REMEMBERED
from namesakes.names.parse import ParsedName, expanded, full_names, in_syllables, nicknames
from namesakes.resources.wordlists import words
from namesakes.resources.wordnet import common_uses
from namesakes.text.normalize import core, latin, name_key, tokens


class Probe(IntEnum):
    NAME = 0  # the chain's fullest name
    OTHER_FORM = 1  # another of its names, if no part of the fullest: an acronym, a translation
    QUALIFIED = 2  # its name with local context: "Springfield, Illinois", "Will Smith (actor)"
    REWORDED = 3  # with or without an article, legal form, plural, nickname or abbreviation
    ENDING = 4  # its last words: "Heathrow Airport" of "London's Heathrow Airport"
    OPENING = 5  # its first words: "Tagus" of "Tagus river"
    DICTIONARY = 6  # what the dictionary calls a Chinese name
    TRANSLATED = 7  # its transliteration or pinyin, or a translation of its parts
    SPELLING = 8
    TRANSLATED_SPELLING = 9
    TRANSLATED_WORD = 10  # a first or last word; the rest of a title must be near the translation


class ExpansionLevel(IntEnum):
    """How many probes make keys for a name."""

    CONTEXT = 0  # it is not reported, and of use only where its name is plain
    SETTLED = 1  # it is a long name and an entry's title, so no looser match is tried
    USUAL = 2
    GUESSES = 3  # a Chinese name is also transliterated and translated


# A key's hash, its probe, and for a translation how likely that is.
KEYS = np.dtype([("hash", "<u8"), ("probe", "u1"), ("likelihood", "<f4")])
_pack = Struct("<QBf").pack

POSSESSIVE = re.compile(r"['’]s? ")
_SHORTEST_SPELLING = 5
_LONGEST_PART = 5  # words
_CHINESE_PARTS = range(8, 1, -1)  # characters
_TAKEN_APART = 3  # translations whose first and last words are tried
_RESPELLED = 6  # translations whose near spellings are tried


def _reworded_keys(name: ParsedName) -> Iterator[str]:
    plain = unqualified(name.written)
    short = core(name.tokens if plain == name.written else tokens(plain))
    key = "".join(short)
    yield key
    if name.han:
        yield from short_keys([key])
        yield latin(key)  # a Chinese name that is known only in pinyin
        return
    for article in words("articles", "en"):
        yield article + key
    if len(key) > 3:
        yield key.removesuffix("s") if key.endswith("s") else key + "s"
    if key.endswith("ies"):
        yield key.removesuffix("ies") + "y"
    if len(short) < 2:
        return
    first, *rest = short
    if name.kind in ("person", None):
        for other in sorted(full_names(first) | nicknames(first)):
            yield other + "".join(rest)
    if len(short) == 3 and not in_syllables(short):  # a middle name
        yield first + short[-1]
    opening, _, remainder = name.written.partition(" ")
    owner = name_key(expanded(opening))
    yield owner + name_key(remainder)
    if "of" not in short and name.kind != "person":  # "State Department", "U.S. Defense Department"
        head, middle = rest[-1], "".join(rest[:-1])
        yield from (f"{head}of{owner}{middle}", f"{head}ofthe{owner}{middle}")
        yield from (f"{owner}{head}of{middle}", f"{head}of{middle}{owner}")


def _parts(name: ParsedName) -> tuple[list[str], list[str]]:
    """The keys of a longer name's last words, and of its first."""
    parts, key = name.tokens, name.key
    if name.han and len(parts) == 1 and name.kind != "person":
        lengths = [size for size in _CHINESE_PARTS if len(key) <= 2 * size < 2 * len(key)]
        return [key[-size:] for size in lengths if size > 2], [key[:size] for size in lengths]
    shortest = 2 if name.kind == "person" else 1  # never a lone surname
    sizes = range(min(len(parts) - 1, _LONGEST_PART), shortest - 1, -1)
    if not sizes or (name.kind == "person" and in_syllables(parts)):
        return [], []
    # "X and Y" is neither X nor Y, and "X's Y" is not X.
    owned = POSSESSIVE.search(name.written)
    endings = ["".join(parts[-size:]) for size in sizes if parts[-size - 1] != "and"]
    openings = ["".join(parts[:size]) for size in sizes if parts[size] != "and" and not owned]
    return (
        [key for key in endings if key != parts[-1] or _may_name(key)],
        [key for key in openings if key not in words("articles")],
    )


def _may_name(word: str) -> bool:
    return not common_uses(word) and word not in words("legal_forms")


def _spellings(keys: Iterable[str]) -> list[str]:
    return [key for key in map(spelling_key, keys) if len(key) >= _SHORTEST_SPELLING]


def _translated(name: ParsedName, english: list[Rendering]) -> dict[Probe, Iterable[str]]:
    guesses = [each for each in english if each.source != "dictionary"]
    by_sound = [each for each in guesses if each.source != "parts"]
    taken_apart = by_sound[:_TAKEN_APART] if is_dotted(name) else []
    return {
        Probe.DICTIONARY: [each.key for each in english if each.source == "dictionary"],
        Probe.TRANSLATED: [each.key for each in guesses],
        Probe.TRANSLATED_SPELLING: _spellings(
            each.key for each in guesses[:1] + by_sound[:_RESPELLED]
        ),
        Probe.TRANSLATED_WORD: [
            name_key(each.text.split()[at]) for each in taken_apart for at in (0, -1)
        ],
    }


@lru_cache(REMEMBERED)
def name_keys(name: ParsedName, level: int) -> bytes:
    """KEYS for a name, each under the most direct probe that makes it."""
    made: dict[Probe, Iterable[str]] = {Probe.NAME: [name.key]}
    likelihoods: dict[str, float] = {}
    if level > ExpansionLevel.CONTEXT:
        endings, openings = (
            _parts(name) if name.aliases or level > ExpansionLevel.SETTLED else ([], [])
        )
        others = map(name_key, name.aliases)
        made[Probe.OTHER_FORM] = [key for key in others if key not in endings + openings]
    if level > ExpansionLevel.SETTLED:
        if name.han:
            guessing = level == ExpansionLevel.GUESSES
            english = renderings(name) if guessing else listed_renderings(name)
            likelihoods = {each.key: each.score for each in reversed(english)}
            made |= _translated(name, english)
        made[Probe.REWORDED] = _reworded_keys(name)
        made[Probe.ENDING], made[Probe.OPENING] = endings, openings
        made[Probe.SPELLING] = _spellings([name.key])
    keys: dict[str, bytes] = {}
    for probe, listed in made.items():
        for key in listed:
            if key and key not in keys:
                keys[key] = _pack(key_hash(key), probe, likelihoods.get(key, 0))
    return b"".join(keys.values())


@lru_cache(REMEMBERED)
def _attached_key(name: str) -> str:
    return name_key(expanded(name))


def qualified_keys(name: ParsedName, attached: list[str], roles: list[str]) -> bytes:
    """KEYS for a name with the names and roles that may qualify it."""
    key, owners = name.key, list(filter(None, map(_attached_key, (*name.places, *attached))))
    keys = [key + other for other in (*owners, *filter(None, map(_attached_key, roles)))]
    if name.kind != "location":
        keys += [owner + key for owner in owners]
    if not name.han:
        keys += [f"{key}of{owner}" for owner in owners]
    qualified = Probe.QUALIFIED.value
    return b"".join([_pack(key_hash(made), qualified, 0) for made in keys]) if key else b""
