"""The product's inventory of types, which read as a person would say them."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from namesakes.entity_types.graph import Edge, chief_sense, nouns_for
from namesakes.records import KINDS, Kind
from namesakes.resources.wordlists import table, words
from namesakes.resources.wordnet import noun_kind, sense_kind, singular, wordnet
from namesakes.text.noun_phrases import type_kind

_LONGEST_NAME = 3  # words


def inventory_graph() -> list[Edge]:
    """Each fine type with its parent. The roots are the coarse types."""
    return list(table("type_tree").items())


@cache
def _names() -> dict[str, str]:
    """The type that each known phrase, in lower case, stands for."""
    return {type.lower(): type for type in table("type_tree")} | table("type_synonyms")


@lru_cache(maxsize=1 << 14)
def lineage(type: str) -> tuple[str, ...]:
    """A type and those above it, up to its coarse type. One outside the inventory stands alone."""
    parent = table("type_tree").get(type)
    return (type, *lineage(parent)) if parent else (type,)


def is_listed(type: str) -> bool:
    """Whether it is one of the inventory's fine types."""
    return type in table("type_tree")


def with_broader(types: Iterable[str]) -> list[str]:
    """The types, then those above them, without the coarse ones."""
    given = list(types)
    found = dict.fromkeys([*given, *(above for type in given for above in lineage(type))])
    return [type for type in found if type not in KINDS]


@lru_cache(maxsize=1 << 14)
def kind_of(type: str) -> Kind | None:
    """The coarse type of a fine one, in the inventory or outside it."""
    root = lineage(type)[-1]
    return root if root in KINDS else type_kind(type)


@cache
def _overlaps(kind: Kind) -> frozenset[str]:
    return frozenset(type for type, other in table("type_overlaps").items() if other == kind)


def fits(type: str, kind: Kind | None) -> bool:
    """Whether a thing of some coarse type, or of an unknown one, can have a type."""
    return not kind or kind_of(type) == kind or not _overlaps(kind).isdisjoint(lineage(type))


def suited(type: str | None, kind: Kind | None) -> str | None:
    """A fine type as it reads for a thing of some coarse type; None if it cannot be one."""
    readings = (type, table("type_twins").get(type or ""))
    return next((it for it in readings if it and it not in KINDS and fits(it, kind)), None)


def singular_noun(word: str) -> str:
    """The singular of a noun in WordNet or in the inventory: "midfielders" gives midfielder."""
    noun = singular(word)
    return noun[:-1] if noun not in _names() and noun.removesuffix("s") in _names() else noun


def named_type(phrase: Sequence[str]) -> tuple[str | None, int]:
    """The type that a phrase's last words name, and how many words that takes."""
    names, head = _names(), singular_noun(phrase[-1])
    modifiers = [word.lower() for word in phrase[-_LONGEST_NAME:-1]]
    for start in range(len(modifiers) + 1):
        for noun in (head, names.get(head, head)):  # "software firm" is "software company"
            if found := names.get(" ".join([*modifiers[start:], noun])):
                return found, len(modifiers) - start + 1
    return None, 0


@lru_cache(maxsize=1 << 14)
def type_above(noun: str) -> str | None:
    """The nearest type that WordNet puts above a noun in all its senses: oboist gives musician."""
    graph, kind = wordnet(), noun_kind(noun)
    if kind in (None, "other") or noun in words("type_dead_ends"):
        return None
    senses = (sense for sense in graph.senses(noun) if sense_kind(sense) == kind)
    lineages = [lineage(_nearest_type(sense) or "") for sense in senses]
    shared = (type for type in next(iter(lineages), ()) if all(type in it for it in lineages))
    return next((type for type in shared if type and type not in KINDS), None)


def _nearest_type(sense: int) -> str | None:
    for above in wordnet().ancestors(sense):
        for noun in nouns_for(above):
            type = _names().get(noun)
            if type and chief_sense(noun) == above and kind_of(type) == sense_kind(sense):
                return type
    return None


def read_type(phrase: Sequence[str]) -> str | None:
    """The inventory's type for a noun phrase that ends with its head."""
    return named_type(phrase)[0] or type_above(singular_noun(phrase[-1]))
