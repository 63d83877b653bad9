"""Writes the name index: hits are spilled in sorted runs, then merged a range of keys at a time."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from namesakes._util.ragged import ranks_within
from namesakes.kb.base import HITS
from namesakes.kb.entry import Source
from namesakes.kb.keys import id_key, index_keys, key_hash

KEYED_HITS = np.dtype([("key", "<u8"), *HITS.descr])
NAME_COLUMNS = ["id", "name", "wikipedia", "labels", "aliases"]
MAX_DERIVED = 40  # entries that a key may lead to by derived names alone
MERGE_HITS = 1 << 22  # hits in memory while merging

_GIVEN = (Source.TITLE | Source.ALIAS | Source.ANCHOR | Source.DISAMBIGUATION | Source.ID).value

Hits = NDArray[np.void]


def make_hits(keys: Any, rows: Any, sources: Any, anchors: Any = 0) -> Hits:
    """Hits in key order, from a column or one value for each field."""
    hits = np.empty(len(keys), KEYED_HITS)
    hits["key"], hits["row"], hits["sources"], hits["anchors"] = keys, rows, sources, anchors
    return hits.take(np.argsort(hits["key"]))


def name_hits(task: tuple[int, pa.Table]) -> Hits:
    """The hits for the ids and names of some entries, given the first one's row."""
    first_row, table = task
    title, alias, by_id = Source.TITLE.value, Source.ALIAS.value, Source.ID.value
    keys, sources, ends = [], [], []
    columns = [table[column].to_pylist() for column in NAME_COLUMNS]
    for id, name, wikipedia, labels, aliases in zip(*columns, strict=True):
        found = [(id_key(id), by_id), *index_keys(name, title)]
        if wikipedia:
            found.append((id_key(wikipedia), by_id))
        for _, label in labels:
            if label != name:
                found += index_keys(label, title)
        for other in aliases:
            found += index_keys(other, alias)
        for key, source in found:
            keys.append(key_hash(key))
            sources.append(source)
        ends.append(len(keys))
    rows = np.repeat(np.arange(len(table)) + first_row, np.diff(ends, prepend=0))
    return make_hits(np.array(keys, np.uint64), rows, sources)


def _combine(hits: Hits) -> Hits:
    """One hit for each key and row, in that order."""
    hits = hits.take(np.argsort(hits["key"]))
    key_numbers = np.cumsum(np.append(0, hits["key"][1:] != hits["key"][:-1]))
    places = (key_numbers << 32) + hits["row"]
    order = np.argsort(places, kind="stable")  # nearly sorted already
    hits, starts = hits.take(order), np.flatnonzero(ranks_within(places[order]) == 0)
    combined = hits.take(starts)
    combined["sources"] = np.bitwise_or.reduceat(hits["sources"], starts)
    combined["anchors"] = np.add.reduceat(hits["anchors"], starts)
    return combined


def _best_first(hits: Hits, prominence: NDArray[np.float32]) -> Hits:
    """Order each key's hits: row -1, then by anchors, then by prominence (unknown is highest)."""
    repeated = ranks_within(hits["key"]) > 0
    at = np.flatnonzero(repeated | np.append(repeated[1:], False))
    rivals = hits.take(at)
    anchors = np.where(rivals["row"] < 0, 1 << 31, rivals["anchors"].astype(np.int64))
    weights = np.nan_to_num(prominence[rivals["row"]], nan=1)
    hits[at] = rivals.take(np.lexsort((-weights, (np.cumsum(~repeated[at]) << 32) - anchors)))
    return hits


def _thin(hits: Hits) -> Hits:
    """Keep each key's first derived hits. Unqualified titles have their own quota."""
    keep = np.ones(len(hits), bool)
    derived = hits["sources"] & _GIVEN == 0
    unqualified = hits["sources"] & Source.UNQUALIFIED.value != 0
    for quota in (derived & unqualified, derived & ~unqualified):
        keep[quota] = ranks_within(hits["key"][quota]) < MAX_DERIVED
    return hits.compress(keep)


def write_index(
    folder: Path, runs: Iterable[Hits], prominence: NDArray[np.float32], scratch: Path
) -> int:
    """Write `keys.npy` and `hits.npy`, and return the count of anchors that lead to entries."""
    size = anchors = 0
    with (folder / "keys.npy").open("wb") as keys, (folder / "hits.npy").open("wb") as values:
        _write_header(keys, KEYED_HITS["key"], 0)
        _write_header(values, HITS, 0)
        for hits in _key_ranges(runs, scratch):
            hits = _thin(_best_first(_combine(hits), prominence))
            keys.write(hits["key"].tobytes())
            values.write(hits[list(HITS.names or ())].astype(HITS).tobytes())
            size += len(hits)
            anchors += int(hits["anchors"][hits["row"] >= 0].sum())
        _write_header(keys, KEYED_HITS["key"], size)
        _write_header(values, HITS, size)
    return anchors


def _write_header(file: BinaryIO, dtype: np.dtype[Any], size: int) -> None:
    """Write or rewrite the header of an `.npy` file. NumPy pads it to one length for any size."""
    header = np.lib.format.header_data_from_array_1_0(np.empty(0, dtype))
    file.seek(0)
    np.lib.format.write_array_header_1_0(file, header | {"shape": (size,)})


def _key_ranges(runs: Iterable[Hits], scratch: Path) -> Iterator[Hits]:
    """The hits of sorted runs, in equal ranges of keys. Those are hashes, so all are as full."""
    sizes = {}
    for number, run in enumerate(filter(len, runs)):
        run.tofile(path := scratch / f"hits-{number}")
        sizes[path] = len(run)
    count = sum(sizes.values()) // MERGE_HITS + 1
    bounds = np.array([(step << 64) // count for step in range(count)], np.uint64)
    cuts = [
        pairwise([*np.fromfile(path, KEYED_HITS)["key"].searchsorted(bounds).tolist(), size])
        for path, size in sizes.items()
    ]
    for spans in zip(*cuts, strict=True):
        yield np.concatenate(
            [
                np.fromfile(path, KEYED_HITS, end - start, offset=start * KEYED_HITS.itemsize)
                for path, (start, end) in zip(sizes, spans, strict=True)
            ]
        )
