"""Downsampling, the most frequent types, and the split by entity."""

import gzip
import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any

import orjson
from xxhash import xxh3_64_intdigest

from namesakes._util.files import atomic
from namesakes.entity_types.corpus.mentions import Occurrence
from namesakes.entity_types.inventory import kind_clue
from namesakes.records import KINDS, Span

SPLITS = ("train", "dev", "test")

Labels = Mapping[str, Sequence[str]]
"""The types of each entity."""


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
    """A sentence a line. With `clues`, half of the mentions are told their coarse type."""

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
