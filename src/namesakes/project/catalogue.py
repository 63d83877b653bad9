"""All documents' ids and titles as arrays, read once after each run.

A document's number is its place in natural order: 1, 2, 10, whatever the case.
"""

from collections.abc import Iterable
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from namesakes._util.ragged import runs
from namesakes.project.caching import until_next_run
from namesakes.project.results import Results
from namesakes.read.sources import table_of

Numbers = NDArray[np.int64]

_DIGITS = 20  # to which each number in an id is padded


def distinct(values: Numbers) -> Numbers:
    """As `np.unique`, in a tenth of its time."""
    ordered = np.sort(values)
    return ordered[runs(ordered)[:-1]]


def common(each: Iterable[Numbers]) -> Numbers:
    """The values of the first that all the others have."""
    return reduce(lambda one, other: one[np.isin(one, other, kind="table")], each)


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
        """In the order given. They are looked up in the order of their hashes, which is faster."""
        hashes = _hashes(ids)
        order, numbers = np.argsort(hashes), np.empty_like(hashes)
        numbers[order] = self._by_hash[np.searchsorted(self._hashes, hashes[order])]
        return numbers


def _hashes(ids: Iterable[str]) -> Numbers:
    return np.fromiter(map(hash, ids), np.int64)


@until_next_run(2)
def catalogue(results: Results) -> Catalogue:
    rows = results.store.find("documents", ["doc"], {"part": 0}, ["doc"])
    return Catalogue(pa.array((id for (id,) in rows), pa.large_string()))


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
