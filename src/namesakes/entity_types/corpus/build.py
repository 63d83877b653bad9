"""Builds the typing corpus from Wikipedia: assigns types, downsamples, and splits by entity."""

import gzip
import heapq
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, starmap
from operator import attrgetter
from pathlib import Path
from random import Random
from typing import Any

import orjson
from xxhash import xxh3_64_intdigest

from namesakes._util.files import atomic
from namesakes._util.printable import counted
from namesakes.entity_types.corpus.mentions import Occurrence, occurrences, subject_occurrences
from namesakes.entity_types.corpus.told import told
from namesakes.entity_types.corpus.type_system import TypeSystem
from namesakes.entity_types.from_entry import plain_types
from namesakes.entity_types.graph import write_graph
from namesakes.entity_types.inventory import inventory_graph
from namesakes.entity_types.typer.examples import TypedMention
from namesakes.errors import NamesakesError
from namesakes.kb.entry import Entry
from namesakes.kb.entry_types import is_concept
from namesakes.kb.wikipedia.categories import Filing
from namesakes.kb.wikipedia.corpus import Article, Wikis, open_wikis
from namesakes.kb.wikipedia.files import language_of

GRAPH = "graph.tsv"
SPLITS = ("train", "dev", "test")
REPEATS = 3  # of a labelled mention, since they are few beside Wikipedia's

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
    sources: Sequence[str | Path],
    folder: Path,
    recipe: Recipe,
    workers: int | None = None,
    labelled: Sequence[TypedMention] = (),
) -> dict[str, int]:
    """Write the three splits and the type graph into a folder. Returns each split's size.

    Mentions that are `labelled` already join the training and development splits.
    """
    labels: dict[str, Sequence[str]] = {}
    with open_wikis(sources, folder, workers) as wikis:
        wiki = _wiki_in(recipe.lang, wikis)
        filing = Filing(wikis.database, wikis.names[0])
        stand_ins = filing.categories() if recipe.wordnet_links else ()
        system = None if recipe.plain else TypeSystem(filing.edges(), stand_ins)
        assign = plain_types if system is None else _filed_types(system)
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
    if system is None:  # a role may give any type
        write_graph(folder / GRAPH, inventory_graph())
    else:
        write_graph(folder / GRAPH, filter(types.issuperset, system.graph(types)))
    sizes = {}
    for name in SPLITS:
        part = [it for it in sample if split_of(it.entity) == name]
        mentions = _as_mentions(
            part, labels, types, language_of(wiki), recipe.plain and name != "test"
        )
        more = [[it] for it in labelled if _split_of_labelled(it) == name] * REPEATS
        write_split(folder / f"{name}.jsonl.gz", chain(_by_sentence(mentions), more), labels)
        sizes[name] = len(part) + len(more)
        entities = counted(len({it.entity for it in part}), "entity", "entities")
        log.info("%s: %s of %s", name, counted(len(part), "mention"), entities)
    return sizes


def _wiki_in(lang: str | None, wikis: Wikis) -> str:
    for wiki in wikis.names:
        if lang in (None, language_of(wiki)):
            return wiki
    raise NamesakesError(f"No dump of pages is in {lang}: they are of {', '.join(wikis.names)}")


def _filed_types(system: TypeSystem) -> Callable[[Entry], list[str]]:
    return lambda entry: system.types(
        entry.categories if entry.categories and not is_concept(entry) else ()
    )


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


def _split_of_labelled(mention: TypedMention) -> str:
    return "train" if split_of(str(mention.entity)) == "train" else "dev"


def _draw(occurrence: Occurrence) -> int:
    return xxh3_64_intdigest(f"{occurrence.entity}\0{occurrence.sentence}".encode())


def downsample(occurrences: Iterable[Occurrence], size: int) -> list[Occurrence]:
    """A sample in a random order, which is the same in every run. Only it is held in memory."""
    return list(dict.fromkeys(heapq.nsmallest(size, occurrences, key=_draw)))


def most_frequent(sample: Iterable[Occurrence], labels: Labels, count: int) -> set[str]:
    counts = Counter(type for occurrence in sample for type in labels[occurrence.entity])
    return set(sorted(counts, key=lambda type: (-counts[type], type))[:count])


def _as_mentions(
    sample: Iterable[Occurrence], labels: Labels, types: set[str], lang: str, clues: bool
) -> Iterator[TypedMention]:
    random = Random(0)
    for entity, sentence, start, end in sample:
        kept = tuple(type for type in labels[entity] if type in types)
        mention = TypedMention(sentence, start, end, lang, kept, entity)
        yield told(mention, random) if clues else mention


def _by_sentence(mentions: Iterable[TypedMention]) -> Iterator[list[TypedMention]]:
    """The mentions of each sentence. Two namesakes' leads can be the same to the letter."""
    ordered = sorted(mentions, key=lambda it: (xxh3_64_intdigest(it.sentence.encode()), it.start))
    for _, group in groupby(ordered, attrgetter("sentence")):
        yield list({(it.start, it.end): it for it in group}.values())


def write_split(path: Path, sentences: Iterable[list[TypedMention]], labels: Labels) -> None:
    """Write the mentions of each sentence as a line."""

    def row(mention: TypedMention) -> dict[str, Any]:
        found = {"start": mention.start, "end": mention.end, "gold": mention.entity}
        listed = {"types": mention.types, "all_types": labels.get(str(mention.entity))}
        return found | {key: it for key, it in (listed | {"clues": mention.clues}).items() if it}

    def line(number: int, mentions: list[TypedMention]) -> bytes:
        id, first = f"{path.name.partition('.')[0]}-{number}", mentions[0]
        document = {"id": id, "lang": first.lang, "text": first.sentence}
        return orjson.dumps(document | {"mentions": list(map(row, mentions))}) + b"\n"

    lines = b"".join(starmap(line, enumerate(sentences)))
    with atomic(path) as draft:
        draft.write_bytes(gzip.compress(lines, 4, mtime=0))
