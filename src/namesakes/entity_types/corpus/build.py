"""Builds the typing corpus from Wikipedia: assigns types, downsamples, and splits by entity."""

import gzip
import heapq
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from operator import attrgetter
from pathlib import Path
from typing import Any

import orjson
from xxhash import xxh3_64_intdigest

from namesakes._util.files import atomic
from namesakes._util.printable import counted
from namesakes.entity_types.corpus.mentions import Occurrence, occurrences, subject_occurrences
from namesakes.entity_types.corpus.type_system import TypeSystem
from namesakes.entity_types.from_entry import type_entry
from namesakes.entity_types.graph import write_graph
from namesakes.entity_types.inventory import inventory_graph, kind_clue, kind_of, lineage
from namesakes.errors import NamesakesError
from namesakes.kb.entry import Entry
from namesakes.kb.entry_types import is_concept
from namesakes.kb.wikipedia.categories import Filing
from namesakes.kb.wikipedia.corpus import Article, Wikis, open_wikis
from namesakes.kb.wikipedia.files import language_of
from namesakes.records import KINDS, Span

GRAPH = "graph.tsv"
SPLITS = ("train", "dev", "test")

Labels = Mapping[str, Sequence[str]]
"""The types of each entity."""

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
    """Fill in `labels`. With `with_subjects`, yield the training articles' own mentions."""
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


def split_of(entity: str) -> str:
    """An entity's split, by its hash: "dev" for a tenth, "test" for a tenth, else "train"."""
    return {0: "test", 1: "dev"}.get(xxh3_64_intdigest(entity.encode()) % 10, "train")


def _draw(occurrence: Occurrence) -> int:
    return xxh3_64_intdigest(f"{occurrence.entity}\0{occurrence.sentence}".encode())


def downsample(occurrences: Iterable[Occurrence], size: int) -> list[Occurrence]:
    """A sample in a random order, which is the same in every run. Only it is held in memory."""
    return list(dict.fromkeys(heapq.nsmallest(size, occurrences, key=_draw)))


def most_frequent(sample: Iterable[Occurrence], labels: Labels, count: int) -> set[str]:
    counts = Counter(type for occurrence in sample for type in labels[occurrence.entity])
    return set(sorted(counts, key=lambda type: (-counts[type], type))[:count])


def write_split(
    path: Path,
    sample: Iterable[Occurrence],
    labels: Labels,
    types: set[str],
    lang: str,
    clues: bool,
) -> None:
    """Write a sentence a line. With `clues`, half of the mentions get their coarse type as one."""

    def mention(occurrence: Occurrence) -> dict[str, Any]:
        entity, _, start, end = occurrence
        kept = [type for type in labels[entity] if type in types]
        row = {"start": start, "end": end, "gold": entity, "types": kept}
        row["all_types"] = labels[entity]
        if clues and _draw(occurrence) % 2:
            row["clues"] = [kind_clue(type) for type in kept if type in KINDS]
        return row

    def documents() -> Iterator[dict[str, Any]]:
        ordered = sorted(sample, key=lambda it: (xxh3_64_intdigest(it.sentence.encode()), it.start))
        for number, (text, group) in enumerate(groupby(ordered, attrgetter("sentence"))):
            id = f"{path.name.partition('.')[0]}-{number}"
            spans: dict[Span, Occurrence] = {}
            for occurrence in group:  # two namesakes' leads can be the same to the letter
                spans.setdefault((occurrence.start, occurrence.end), occurrence)
            mentions = list(map(mention, spans.values()))
            yield {"id": id, "lang": lang, "text": text, "mentions": mentions}

    lines = b"".join(orjson.dumps(row) + b"\n" for row in documents())
    with atomic(path) as draft:
        draft.write_bytes(gzip.compress(lines, 4, mtime=0))
