"""When two English names that match are those of two things: Leeds, and East Leeds.

A person keeps their identity under a longer name. A place, body or product seldom does, and the
documents on it and on what is named after it look alike, so context cannot tell them apart.
"""

from collections.abc import Collection, Container
from itertools import product
from typing import NamedTuple

from namesakes.names.align import match
from namesakes.names.matches import Variation
from namesakes.names.parse import ParsedName, parse_name
from namesakes.resources.countries import nationality
from namesakes.resources.lexicon import name_prior
from namesakes.resources.wordlists import table, words
from namesakes.resources.wordnet import is_common_word

_SHORTEST_ACRONYM = 3  # letters; fewer fit too many names, unless a document spells them out
_ENDS = Variation.NO_FIRST | Variation.NO_LAST


class Thing(NamedTuple):
    """A cluster that is no person."""

    names: Collection[ParsedName]  # in English: its main name, its acronym or both
    size: int  # in chains
    is_place: bool
    entry: int | None  # its link
    candidates: Container[int | None]


def are_two(a: Thing, b: Thing) -> bool:
    """Their spelled-out names decide if both have one, and else any of their names."""
    pairs = list(product(a.names, b.names))
    spelled_out = [pair for pair in pairs if not any(name.acronym for name in pair)]
    return bool(pairs) and not any(
        _may_be_one(x, y, a, b) if len(x.words) <= len(y.words) else _may_be_one(y, x, b, a)
        for x, y in spelled_out or pairs
    )


def _is_owner(text: str) -> bool:
    """Whether it is a country, its adjective, a known body or a word for one, such as Senate."""
    if table("title_heads", "en").get(text) == "organization":
        return True
    famous = name_prior(text.replace(" ", ""))
    is_body = famous is not None and famous.whole and famous.kind == "organization"
    return is_body or nationality(parse_name(text.title(), "en")) is not None


def _may_be_one(short: ParsedName, long: ParsedName, thing: Thing, other: Thing) -> bool:
    found = match(short, long)
    if not found:  # a linked cluster holds more names than its main one
        return thing.entry in other.candidates or other.entry in thing.candidates
    if short.ordinals != long.ordinals:
        return False
    if found.variations & Variation.ACRONYM:
        return len(short.letters) >= _SHORTEST_ACRONYM
    if not found.variations & (_ENDS | Variation.NO_MIDDLE):
        return True
    kept = [word.text for word in short.words]
    added = [word.text for word in long.words if word.text not in kept]
    if thing.is_place and found.variations & _ENDS:
        only_initials = not found.omitted  # Washington, D.C.
        return other.is_place and (only_initials or words("place_words").issuperset(added))
    generic = words("trade_words") | words("place_words")
    if not found.variations & Variation.NO_FIRST and generic.issuperset(added):
        return True
    is_known = thing.entry is not None and thing.entry not in other.candidates
    if is_known or not found.variations & _ENDS:
        return False
    is_plain = all(map(is_common_word, kept))
    is_new_head = long.tokens.count("of") > short.tokens.count("of")  # School of Music
    if not (found.variations & Variation.NO_LAST or is_new_head) and _is_owner(" ".join(added)):
        return len(kept) > 1 or not is_plain
    return not is_plain and thing.size <= other.size + 1  # a frequent name is no mere short form
