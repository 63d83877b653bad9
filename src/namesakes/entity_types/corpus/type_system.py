"""The paper's type system: Wikipedia's categories, kept by WordNet and projected to their heads."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from namesakes.entity_types.gloss import english_noun
from namesakes.entity_types.graph import Edge, chief_sense, nouns_for, type_graph
from namesakes.resources.wordlists import words
from namesakes.resources.wordnet import is_common_noun, singular, wordnet
from namesakes.text.normalize import has_han, tokens
from namesakes.text.noun_phrases import conjuncts, without_asides

_DATED = re.compile(r"\d{3,4}s?(?:[–-]\d+)? in |\d+年代?(?:出生|逝世)")  # "1917 in Belgium"
_LEAST_DEPTH = 4  # above it WordNet has only "entity", "object", "group" and their like


def is_maintenance(category: str) -> bool:
    """Whether a category is for Wikipedia's upkeep or gives a date, and so names no type."""
    listed = words("maintenance_categories")
    return bool(_DATED.match(category)) or not listed.isdisjoint(tokens(category))


def _is_plural(word: str) -> bool:
    return singular(word) != word.lower() or word.lower() in words("plural_heads")


@lru_cache(maxsize=1 << 8)
def head_phrase(category: str) -> list[str]:
    """The words up to a category's syntactic head: "Rock bands from Ohio" gives rock, bands."""
    name = without_asides(category.replace("_", " "))
    name = english_noun(name) if has_han(name[-1:]) else name
    parts = conjuncts(name[:1].lower() + name[1:])
    return next((part for part in parts if _is_plural(part[-1])), parts[-1] if parts else [])


def names_class(category: str) -> bool:
    """Whether a category's head is plural: "Rivers of Peru", but not "Tourism in Peru"."""
    phrase = head_phrase(category)
    return bool(phrase) and (has_han(category[-1:]) or _is_plural(phrase[-1]))


@lru_cache(maxsize=1 << 20)
def project(category: str) -> str | None:
    """A category's head, if it is in WordNet: "Short story writers" gives writer."""
    phrase = [] if is_maintenance(category) else head_phrase(category)
    return singular(phrase[-1]) if phrase and is_common_noun(phrase[-1]) else None


@lru_cache(maxsize=1 << 16)
def _is_ancestor(parent: str, child: str) -> bool:
    """Whether some sense of one noun is, or is above, some sense of another."""
    graph = wordnet()
    above = {ancestor for sense in graph.senses(child) for ancestor in graph.ancestors(sense)}
    return not above.isdisjoint(graph.senses(parent))


class TypeSystem:
    """Assigns types by a category graph, given as edges from each category to its parents.

    With `stand_ins`, WordNet's own links between the heads of those categories are edges too,
    where they name classes.
    """

    def __init__(self, edges: Iterable[Edge], stand_ins: Iterable[str] = ()) -> None:
        self._parents: dict[str, list[str]] = {}
        for child, parent in edges:
            below, above = project(child), project(parent)
            if below and above and _is_ancestor(above, below):
                self._parents.setdefault(child, []).append(parent)
        classes = {
            name: head for name in stand_ins if (head := project(name)) and names_class(name)
        }
        heads = set(classes.values())
        over = {head: _heads_above(head, heads) for head in heads}
        self._linked = {name: over[head] for name, head in classes.items()}

    def types(self, categories: Iterable[str]) -> list[str]:
        """The heads of an entity's categories and of their ancestors."""
        reached, waiting = set(), list(categories)
        while waiting:
            if (category := waiting.pop()) not in reached:
                reached.add(category)
                waiting += self._parents.get(category, ())
        heads = set(filter(None, map(project, reached)))
        return sorted(heads.union(*(self._linked.get(category, ()) for category in reached)))

    def graph(self, types: Collection[str]) -> list[Edge]:
        """The projected edges between some types."""
        edges = set(type_graph(types) if self._linked else ())
        for child, parents in self._parents.items():
            projected = ((project(child) or "", project(parent) or "") for parent in parents)
            edges |= {(a, b) for a, b in projected if a != b and a in types and b in types}
        return sorted(edges)


def _heads_above(head: str, heads: set[str]) -> set[str]:
    """One head for each of a head's ancestors in WordNet that has any."""
    graph, sense = wordnet(), chief_sense(head)
    above = [] if sense is None else graph.ancestors(sense)[1:]
    telling = (sense for sense in above if len(graph.ancestors(sense)) > _LEAST_DEPTH)
    named = ([noun for noun in nouns_for(sense) if noun in heads] for sense in telling)
    return {nouns[0] for nouns in named if nouns} - words("general_nouns")
