"""Tables as memory-mapped Arrow files, and tables kept in order of a key's hash."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from namesakes._util.arrow import hashes
from namesakes._util.batches import batches
from namesakes._util.digests import digest
from namesakes._util.files import atomic
from namesakes._util.ragged import spread
from namesakes.errors import NamesakesError

Shards = list[Path]

BATCH_BYTES = 1 << 26
_HASH = "hash of key"
_LAST = (1 << 64) - 1
_SAMPLING = 64


def read_shard(path: Path) -> pa.Table:
    """A work file's table, memory-mapped."""
    try:
        with pa.memory_map(str(path)) as file:
            return pa.ipc.open_file(file).read_all()
    except (OSError, pa.ArrowInvalid) as error:
        raise NamesakesError(
            f"The work file {path} cannot be read ({error}). "
            f"Delete the folder {path.parent} and run again."
        ) from error


def read_shards(shards: Iterable[Path]) -> pa.Table:
    return pa.concat_tables(map(read_shard, shards))


def count_rows(shards: Iterable[Path]) -> int:
    return sum(len(read_shard(path)) for path in shards)


def write_shard(path: Path, schema: pa.Schema, tables: Iterable[pa.Table]) -> None:
    """Each table becomes one record batch. A writer leaves its file open, which Windows minds."""
    with (
        atomic(path) as scratch,
        pa.OSFile(str(scratch), "wb") as file,
        pa.ipc.new_file(file, schema) as writer,
    ):
        for table in tables:
            writer.write_table(table.combine_chunks())


def batched(shards: Shards) -> list[Shards]:
    """The shards in groups of about BATCH_BYTES, each one task's input."""
    return list(batches(shards, BATCH_BYTES, lambda path: path.stat().st_size))


def in_order(table: pa.Table, key: str) -> pa.Table:
    """The table sorted by its key's hash, which it gains as a column: a run of a `Sorted`."""
    found = hashes(table[key])
    return table.append_column(_HASH, pa.array(found)).take(found.argsort(kind="stable"))


@dataclass(frozen=True)
class Sorted:
    """A table whose every record batch is in order of a key's hash.

    A task takes a range of keys from it, or looks some up, without reading the rest.
    """

    shards: Sequence[Path]
    key: str

    @property
    def name(self) -> str:
        return digest([path.name for path in self.shards])

    def __call__(self, wanted: pa.Table) -> pa.Table:
        """The rows that have one of the keys in `wanted`."""
        keys = np.unique(hashes(wanted[self.key]))
        pieces = []
        for run, order in self.runs():
            starts, ends = order.searchsorted(keys, "left"), order.searchsorted(keys, "right")
            pieces.append(run.take(spread(starts, ends - starts)[1]))
        return self.joined(pieces)

    def runs(self) -> Iterator[tuple[pa.RecordBatch, NDArray[np.uint64]]]:
        for path in self.shards:
            for run in read_shard(path).to_batches():
                yield run, run[_HASH].to_numpy()

    def joined(self, pieces: Sequence[pa.RecordBatch]) -> pa.Table:
        schema = read_shard(self.shards[0]).schema
        return pa.Table.from_batches(pieces, schema).drop_columns(_HASH).combine_chunks()

    def parts(self, rows: int, apart: Sequence[int] = ()) -> list["Part"]:
        """The table in key ranges of about this many rows. Rows with one key are in one range."""
        count = max(1, ceil(count_rows(self.shards) / rows))
        count += count % 2 * (count > 1)  # or one of two workers would do the last alone
        edges = [(_LAST + 1) * part // count for part in range(count + 1)]
        return [Part(self, low, high - 1, tuple(apart)) for low, high in pairwise(edges)]

    def bounded_parts(self, rows: int, most: int, deal_by: str) -> list["Part"]:
        """As `parts`, but a key with over `most` rows is split by the hash of another column."""
        samples = [order[::_SAMPLING].copy() for _, order in self.runs()]
        keys, seen = np.unique(
            np.concatenate([*samples, np.zeros(0, np.uint64)]), return_counts=True
        )
        keys = keys[seen * _SAMPLING > most / 4]
        sizes = np.zeros(len(keys), np.int64)
        for _, order in self.runs():
            sizes += order.searchsorted(keys, "right") - order.searchsorted(keys, "left")
        common = dict(zip(keys[sizes > most].tolist(), sizes[sizes > most].tolist(), strict=True))
        pieces = [
            Part(self, key, key, piece=(deal_by, piece, ceil(size / most)))
            for key, size in common.items()
            for piece in range(ceil(size / most))
        ]
        return pieces + self.parts(rows, apart=list(common))


@dataclass(frozen=True)
class Part:
    """The rows of a sorted table whose keys' hashes lie from `first` to `last`."""

    table: Sorted
    first: int
    last: int
    apart: tuple[int, ...] = ()  # hashes left out
    piece: tuple[str, int, int] | None = None  # a column, and which of how many shares of its hash

    @property
    def name(self) -> str:
        return digest(self.table.name, self.first, self.last, self.apart, self.piece)

    def read(self) -> pa.Table:
        pieces = []
        for run, order in self.table.runs():
            start = order.searchsorted(np.uint64(self.first), "left")
            rows = np.arange(start, order.searchsorted(np.uint64(self.last), "right"))
            rows = rows[~np.isin(order[rows], np.array(self.apart, np.uint64))]
            if self.piece:
                column, piece, pieces_in_all = self.piece
                rows = rows[hashes(run[column].take(rows)) % pieces_in_all == piece]
            pieces.append(run.take(rows))
        return self.table.joined(pieces)
