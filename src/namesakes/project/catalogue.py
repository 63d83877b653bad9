"""All documents' ids, titles and dates as arrays, read once after each run.

A document's number is its place in natural order: 1, 2, 10, whatever the case.
"""

from collections import OrderedDict
from collections.abc import Callable, Iterable
from functools import reduce, wraps
from math import ceil
from threading import Lock
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from namesakes.entities.names import one_line
from namesakes.project.results import TEXT_ORDER, Results, Row
from namesakes.read.sources import table_of
from namesakes.records import StoredEntity
from namesakes.store.full_text import day_at

Numbers = NDArray[np.int64]
_Asked, _Answer = ParamSpec("_Asked"), TypeVar("_Answer")

_DIGITS = 20  # to which each number is padded


def until_next_run(
    most: int,
) -> Callable[
    [Callable[Concatenate[Results, _Asked], _Answer]],
    Callable[Concatenate[Results, _Asked], _Answer],
]:
    """As `lru_cache`, for what corrections do not change. Threads wait for one answer."""

    def decorate(
        read: Callable[Concatenate[Results, _Asked], _Answer],
    ) -> Callable[Concatenate[Results, _Asked], _Answer]:
        kept, lock = OrderedDict[object, _Answer](), Lock()

        @wraps(read)
        def cached(results: Results, /, *asked: _Asked.args, **named: _Asked.kwargs) -> _Answer:
            head = results.store.head
            key = results.folder, head.get("runs"), repr((head.get("additions"), asked, named))
            with lock:
                kept[key] = kept.pop(key) if key in kept else read(results, *asked, **named)
                if len(kept) > most:
                    kept.popitem(last=False)
                return kept[key]

        return cached

    return decorate


class Catalogue:
    def __init__(self, ids: pa.Array) -> None:
        keys = pc.replace_substring_regex(pc.utf8_lower(ids), r"\d+", "0" * _DIGITS + r"\0")
        keys = pc.replace_substring_regex(keys, rf"0*(\d{{{_DIGITS}}})", r"\1")
        self._ids = ids.take(pc.sort_indices(keys))
        hashes = _hashes(self._ids.to_pylist())
        self._by_hash = np.argsort(hashes)
        self._hashes = hashes[self._by_hash]

    def __len__(self) -> int:
        return len(self._ids)

    def ids(self, numbers: Numbers) -> list[str]:
        return list(self._ids.take(numbers).to_pylist())

    def numbers(self, ids: Iterable[str]) -> Numbers:
        """In the order given."""
        hashes = _hashes(ids)
        order, numbers = np.argsort(hashes), np.empty_like(hashes)
        numbers[order] = self._by_hash[np.searchsorted(self._hashes, hashes[order])]  # far faster
        return numbers


def _hashes(ids: Iterable[str]) -> Numbers:
    return np.fromiter(map(hash, ids), np.int64)


@until_next_run(2)
def catalogue(results: Results) -> Catalogue:
    rows = results.store.find("documents", ["doc"], {"part": 0}, ["doc"])
    return Catalogue(pa.array((id for (id,) in rows), pa.large_string()))


class Chronology(NamedTuple):
    """The documents by date, and within a day by number. A place is a position in that order."""

    numbers: Numbers  # by place, as are the next three
    days: Numbers
    ranks: Numbers  # see `store.full_text`
    parts: Numbers
    places: Numbers  # by number
    sorted_ranks: Numbers
    places_by_rank: Numbers

    def places_at(self, ranks: Numbers) -> Numbers:
        """Of the documents with these rows of the index: each once, in order."""
        at = np.searchsorted(self.sorted_ranks, ranks, "right") - 1
        return distinct(self.places_by_rank[at])


def distinct(values: Numbers) -> Numbers:
    """As `np.unique`, in a tenth of its time."""
    ordered = np.sort(values)
    return ordered[np.diff(ordered, prepend=-1) > 0]


@until_next_run(2)
def chronology(results: Results) -> Chronology:
    rows = results.store.table("catalogue")
    numbers = catalogue(results).numbers(rows["doc"].to_pylist())
    order = np.lexsort((numbers, day_at(rows["rank"].to_numpy())))
    ranks, parts = (rows[column].to_numpy()[order] for column in ("rank", "parts"))
    numbers, by_rank = numbers[order], np.argsort(ranks)
    places = np.argsort(numbers)
    return Chronology(numbers, day_at(ranks), ranks, parts, places, ranks[by_rank], by_rank)


@until_next_run(2)
def labels(results: Results) -> pa.Array:
    """Each document's id, title and file, by number."""
    ids, found = [], []
    for id, title, source in results.store.find(
        "documents", ["doc", "title", "source"], {"part": 0}
    ):
        ids.append(id)
        found.append(f"{id} {title or ''} {table_of(id, source or '') or ''}".casefold())
    return pa.array(found, pa.large_string()).take(np.argsort(catalogue(results).numbers(ids)))


def page_of_ids(results: Results, text: str, limit: int, skip: int) -> list[str]:
    """In natural order, the documents whose id, title or file holds each word of `text`."""
    numbers = np.arange(len(catalogue(results)))
    for word in text.casefold().split():
        holds = pc.match_substring(labels(results), word).to_numpy(zero_copy_only=False)
        numbers = numbers[holds[numbers]]
    return catalogue(results).ids(numbers[skip : skip + limit])


def mentioning(results: Results, entity: StoredEntity) -> Numbers:
    """In order, the number of the document of each of an entity's mentions."""
    return _mentioning(results, entity.id, entity.version)


@until_next_run(1000)
def _mentioning(results: Results, entity: str, _version: str) -> Numbers:
    rows = results.store.find("mentions", ["doc"], {"entity": entity})
    return np.sort(catalogue(results).numbers(doc for (doc,) in rows))


def common(each: Iterable[Numbers]) -> Numbers:
    """The values of the first that all the others have."""
    return reduce(lambda one, other: one[np.isin(one, other, kind="table")], each)


def documents_of(results: Results, entities: Iterable[StoredEntity]) -> Numbers:
    """Those that mention them all."""
    return distinct(common(mentioning(results, entity) for entity in entities))


def sample_of_documents(results: Results, entities: Iterable[StoredEntity], most: int) -> list[str]:
    """The ids of `documents_of`, or of so many at even steps."""
    numbers = documents_of(results, entities)
    return catalogue(results).ids(numbers[:: ceil(len(numbers) / most) or 1])


def page_of_mentions(
    results: Results, entity: StoredEntity, limit: int, skip: int = 0, alias: str = ""
) -> list[Row]:
    """By document and position. With an `alias`, only those written so, which reads them all."""
    store, documents = results.store, catalogue(results)
    where: Row = {"entity": entity.id}
    if alias:
        rows = list(store.find("mentions", ["doc", "text"], where))
        where["text"] = [text for text in {text for _, text in rows} if one_line(text) == alias]
        numbers = np.sort(documents.numbers(doc for doc, text in rows if text in where["text"]))
    else:
        numbers = mentioning(results, entity)
    found: list[Row] = []
    shown, counts = np.unique(numbers[skip : skip + limit], return_counts=True)
    for doc, first, count in zip(
        documents.ids(shown), np.searchsorted(numbers, shown).tolist(), counts.tolist(), strict=True
    ):
        own = where | {"doc": doc}
        found += store.rows(
            "mentions", own, order=TEXT_ORDER, limit=count, skip=max(skip - first, 0)
        )
    return found
