"""The typing corpus, from Wikipedia: mention identification, type system, type assignment."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from namesakes._util.printable import counted
from namesakes.entity_types.corpus.mentions import Occurrence, occurrences
from namesakes.entity_types.corpus.sample import (
    SPLITS,
    Labels,
    downsample,
    most_frequent,
    split_of,
    write_split,
)
from namesakes.entity_types.corpus.subjects import subject_occurrences
from namesakes.entity_types.corpus.type_system import TypeSystem
from namesakes.entity_types.from_entry import type_entry
from namesakes.entity_types.graph import write_graph
from namesakes.entity_types.inventory import inventory_graph, kind_of, lineage
from namesakes.errors import NamesakesError
from namesakes.kb.entry import Entry
from namesakes.kb.entry_types import is_concept
from namesakes.kb.wikipedia.categories import Filing
from namesakes.kb.wikipedia.corpus import Article, Wikis, open_wikis
from namesakes.kb.wikipedia.files import language_of

GRAPH = "graph.tsv"
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Recipe:
    """What goes into a corpus. The first two are the paper's settings."""

    types: int = 100
    mentions: int = 750_000
    per_entity: int = 30
    lang: str | None = None  # of the sentences; by default English, or else the first wiki's
    wordnet_links: bool = True  # they stand in for the edges that a dump lacks
    plain: bool = False  # the product's inventory, and the subjects of leads for training


def build_corpus(
    sources: Sequence[str | Path], folder: Path, recipe: Recipe, workers: int | None = None
) -> dict[str, int]:
    """Write the three splits and the type graph into a folder. Returns each split's size."""
    labels: dict[str, Sequence[str]] = {}
    with open_wikis(sources, folder, workers) as wikis:
        wiki = _wiki_in(recipe.lang, wikis)
        filing = Filing(wikis.database, wikis.names[0])
        stand_ins = filing.categories() if recipe.wordnet_links else ()
        system = None if recipe.plain else TypeSystem(filing.edges(), stand_ins)
        assign = _plain_types if system is None else _filed_types(system)
        key = "gold" if wiki == wikis.names[0] else "kb"  # types cross by the language links
        subjects = _assign(filing.articles(), assign, labels, recipe.plain and wiki == "enwiki")
        anchors = _anchors(wikis.documents([wiki]), key, labels, recipe.per_entity)
        sample = downsample(chain(subjects, anchors), 2 * recipe.mentions)
    types = most_frequent(sample, labels, recipe.types)
    sample = [it for it in sample if not types.isdisjoint(labels[it.entity])][: recipe.mentions]
    if not sample:
        raise NamesakesError(
            "No anchor leads to an article with a type. Types come from English or Chinese "
            "categories: for another language, add the English dump and the language links."
        )
    folder.mkdir(exist_ok=True)
    edges = inventory_graph() if system is None else system.graph(types)
    write_graph(folder / GRAPH, (edge for edge in edges if types.issuperset(edge)))
    splits = {name: [it for it in sample if split_of(it.entity) == name] for name in SPLITS}
    for name, part in splits.items():
        clues = recipe.plain and name != "test"
        write_split(folder / f"{name}.jsonl.gz", part, labels, types, language_of(wiki), clues)
        entities = counted(len({it.entity for it in part}), "entity", "entities")
        log.info("%s: %s of %s", name, counted(len(part), "mention"), entities)
    return {name: len(part) for name, part in splits.items()}


def _wiki_in(lang: str | None, wikis: Wikis) -> str:
    for wiki in wikis.names:
        if lang in (None, language_of(wiki)):
            return wiki
    raise NamesakesError(f"No dump of pages is in {lang}: they are of {', '.join(wikis.names)}")


def _filed_types(system: TypeSystem) -> Callable[[Entry], list[str]]:
    return lambda entry: system.types(
        entry.categories if entry.categories and not is_concept(entry) else ()
    )


def _plain_types(entry: Entry) -> list[str]:
    """An article's types in the product's inventory, with the coarse one."""
    if not (entry.text or entry.description or entry.categories):
        return []
    kind, types = type_entry(entry)
    known = [type for type in types if len(lineage(type)) > 1]
    root = known and (kind or kind_of(known[0]))
    return [*known, root] if root and root != "other" else known


def _assign(
    articles: Iterable[Entry],
    assign: Callable[[Entry], list[str]],
    labels: dict[str, Sequence[str]],
    with_subjects: bool,
) -> Iterator[Occurrence]:
    """Fill in the labels, and give the training entities' own mentions if those are wanted."""
    shared: dict[tuple[str, ...], tuple[str, ...]] = {}
    for entry in articles:
        if types := tuple(assign(entry)):
            labels[entry.name] = shared.setdefault(types, types)
            if with_subjects and split_of(entry.name) == "train":
                yield from subject_occurrences(entry)


def _anchors(
    documents: Iterable[Article], key: str, labels: Labels, per_entity: int
) -> Iterator[Occurrence]:
    counts: Counter[str] = Counter()
    for document in documents:
        typed = [
            anchor | {"gold": anchor[key]}
            for anchor in document["mentions"]
            if anchor[key] in labels and counts[anchor[key]] < per_entity
        ]
        for occurrence in occurrences(document["text"], document["lang"], typed):
            counts[occurrence.entity] += 1
            if counts[occurrence.entity] <= per_entity:
                yield occurrence
