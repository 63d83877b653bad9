"""People, places, organisations and events from WordNet."""

from collections.abc import Iterator
from math import log10

from namesakes.kb.starter.catalogue import Thing
from namesakes.kb.starter.names import is_proper, without_surnames
from namesakes.records import Kind
from namesakes.resources.wordlists import table, words
from namesakes.resources.wordnet import is_role, sense_kind, wordnet
from namesakes.text.normalize import is_acronym


def instances() -> Iterator[Thing]:
    """WordNet's instances, and the organisations and events that it files as classes."""
    graph = wordnet()
    unwanted = set(map(graph.sense, words("starter_unwanted_senses")))
    homes = {graph.sense(label): home for label, home in table("starter_homes").items()}
    for sense in range(len(graph)):
        if not graph.is_instance(sense) and not graph.lemmas(sense)[0][0].isupper():
            continue
        kind, ancestors = sense_kind(sense), graph.ancestors(sense)
        named = graph.is_instance(sense) or kind in ("organization", "event")
        if not named or kind == "other" or unwanted.intersection(ancestors):
            continue
        if names := _names(sense, kind):
            classes = [graph.lemmas(above)[0] for above in graph.hypernyms(sense)]
            classes = [table("starter_type_names").get(name, name) for name in classes]
            uses = sum(graph.uses(name.lower()).get(sense, 0) for name in graph.lemmas(sense))
            yield Thing(
                f"wordnet:{graph.offset(sense):08}",
                names,
                kind,
                _types(sense),
                5.8 + log10(1 + uses),
                glosses=[", ".join(name for name in classes if name != "-")],
                within=_wholes(sense) + [homes[above] for above in ancestors if above in homes],
            )


def _names(sense: int, kind: Kind) -> list[str]:
    lemmas = wordnet().lemmas(sense)
    if kind == "event":  # "Battle of Jena", but not "Jena"
        names = [name[0].upper() + name[1:] for name in lemmas if not name.islower()]
        heads = table("title_heads")
        headed = [n for n in names if any(heads.get(w) == kind for w in n.lower().split())]
        return list(filter(is_proper, headed))
    names = list(filter(is_proper, lemmas))
    if kind == "person":
        titled = [n for n in names if len(parts := n.split()) == 2 and is_role(parts[0])]
        full = without_surnames(names)
        return [name for name in full if name not in titled] or full
    if kind == "organization":  # "Council of Vienne", but not "Vienne"
        longer = [name for name in names if " of " in name or name.endswith(" dynasty")]
        names = [n for n in names if " " in n or not any(n in other.split() for other in longer)]
    return sorted(names, key=is_acronym)


def _types(sense: int) -> list[str]:
    """The nearest classes that are common nouns: "city", and "country" for "Asian country"."""
    graph = wordnet()
    found = []
    for parent in graph.hypernyms(sense):
        names = (graph.lemmas(above)[0] for above in graph.ancestors(parent))
        plain = (name if name[0].islower() else name.partition(" ")[2] for name in names)
        found.append(next(name for name in plain if name.islower() and name in graph))
        if graph.lemmas(parent) == ["state", "province"]:
            found[-1] = "province"
    sovereign = "country" in map(table("starter_grades").get, found)
    if sovereign and any("kingdom" in _types(whole) for whole in graph.wholes(sense)):
        return ["constituent country"]
    renamed = table("starter_type_names")
    return [
        name for name in dict.fromkeys(renamed.get(name, name) for name in found) if name != "-"
    ]


def _wholes(sense: int) -> list[str]:
    """The places that a sense is part of, the nearest first, up to its country or continent."""
    graph = wordnet()
    found = graph.wholes(sense)
    for whole in found:
        grades = set(map(table("starter_grades").get, _types(whole)))
        if grades & {"region", "city", "county"}:
            found += [above for above in graph.wholes(whole) if above not in found]
    return [graph.lemmas(whole)[0] for whole in found]
