"""Operations on Arrow tables that several stages need."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from namesakes._util.ragged import Ints, offsets_of, ranks

Lookup = Callable[[pa.Table], pa.Table]
"""The rows of a table too large to hold that share its key column with the rows given."""

MIX = np.uint64(0x9E3779B97F4A7C15)


def hashes(column: pa.ChunkedArray) -> NDArray[np.uint64]:
    """Integers or strings, spread evenly over 64 bits."""
    if pa.types.is_integer(column.type):
        return np.asarray(column).astype(np.uint64) * MIX
    encoded = column.combine_chunks().dictionary_encode()
    distinct = map(xxh3_64_intdigest, encoded.dictionary.cast(pa.large_binary()).to_pylist())
    return np.fromiter(distinct, np.uint64).take(np.asarray(encoded.indices, np.int64))


def flatten(column: pa.ChunkedArray) -> tuple[Ints, pa.Array]:
    """The offsets and the items of a column of lists."""
    lists = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    return offsets_of(pc.list_value_length(lists).fill_null(0).to_numpy()), lists.flatten()


def encode(values: pa.Array) -> tuple[Ints, list[Any]]:
    """Each value as an index into the distinct values, and those values."""
    encoded = values.dictionary_encode(null_encoding="encode")
    return np.asarray(encoded.indices, np.int64), encoded.dictionary.to_pylist()


def matching(table: pa.Table, other: pa.Table, key: str) -> pa.Table:
    """For each row of `table`, the first of `other` with its key, or nulls."""
    return other.take(pc.index_in(table[key], other[key].combine_chunks()))


def among(table: pa.Table, key: str, values: pa.ChunkedArray | pa.Array) -> pa.Table:
    return table.filter(pc.is_in(table[key], values.unique()))


def without(table: pa.Table, key: str, values: pa.ChunkedArray | pa.Array) -> pa.Table:
    if not len(values):
        return table
    return table.filter(pc.invert(pc.is_in(table[key], values.unique())))


def with_columns(table: pa.Table, **columns: object) -> pa.Table:
    """Adds or replaces columns."""
    return pa.table({name: table[name] for name in table.column_names} | columns)


def sort_order(table: pa.Table, *columns: str) -> Ints:
    return np.array(pc.sort_indices(table, [(column, "ascending") for column in columns]), np.int64)


def sorted_by(table: pa.Table, *columns: str) -> pa.Table:
    return table.take(sort_order(table, *columns))


def places(table: pa.Table, *columns: str) -> tuple[Ints, Ints]:
    """In a table sorted by these columns: each row's place among its equals, and their number."""
    starts = np.zeros(len(table) + 1, bool)
    starts[[0, -1]] = True
    for column in table.select(columns).columns if len(table) else ():
        starts[1:-1] |= np.asarray(pc.not_equal(column[1:], column[:-1]))
    edges = np.flatnonzero(starts)
    sizes = np.diff(edges)
    return ranks(edges), np.repeat(sizes, sizes)


def distinct(table: pa.Table, *columns: str) -> pa.Table:
    """The first row for each value of these columns, in their order."""
    order = sort_order(table, *columns)
    return table.take(order[places(table.select(columns).take(order), *columns)[0] == 0])
