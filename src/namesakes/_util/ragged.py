"""The ragged array: rows of different sizes, which lie end to end in one NumPy array."""

from array import array
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]


def offsets_of(sizes: Iterable[int] | NDArray[Any]) -> Ints:
    """Where each run starts, and where the last ends."""
    counts = sizes if isinstance(sizes, np.ndarray) else np.fromiter(sizes, np.int64)
    return np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])


def owners(offsets: Ints) -> Ints:
    """For each item of some runs, which run it is in."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def ranks(offsets: Ints) -> Ints:
    """For each item of some runs, its place in its run."""
    return np.arange(offsets[-1]) - np.repeat(offsets[:-1], np.diff(offsets))


def runs(*columns: NDArray[Any]) -> Ints:
    """The offsets of the runs of equal rows."""
    starts = np.ones(len(columns[0]) + 1, bool)
    starts[1:-1] = np.any([column[1:] != column[:-1] for column in columns], axis=0)
    return np.flatnonzero(starts)


def spread(starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """For each position in these ranges: the number of its range, and the position."""
    whose = np.repeat(np.arange(len(sizes)), sizes)
    return whose, np.arange(len(whose)) + (starts + sizes - np.cumsum(sizes))[whose]


def ranks_within(groups: NDArray[Any]) -> Ints:
    """Each value's position in its run of equal values."""
    return ranks(runs(groups))


def packed(items: Iterable[int]) -> bytes:
    """A set of integers, as `Ragged.unpacked` reads it."""
    return array("I", sorted(items)).tobytes()


def frozen(values: Any, dtype: type) -> NDArray[Any]:
    """A read-only view, as Arrow gives, so that each loop is compiled for one signature."""
    view: NDArray[Any] = np.ascontiguousarray(values, dtype).view()
    view.flags.writeable = False
    return view


def _loops() -> Any:
    """Imported late, since Numba is slow to load and reading a project does not need it."""
    from namesakes._util import ragged_loops

    return ragged_loops


class _Arrays(NamedTuple):
    offsets: Ints
    items: NDArray[Any]
    weights: Any = None  # Floats, one for each item
    labels: list[str] | None = None  # if there are any, an item is an index into them


class Ragged(_Arrays):
    """Row `i` is `items[offsets[i] : offsets[i + 1]]`. It is a tuple, for compiled loops to take.

    The set operations need rows of sorted, distinct items. The weighted ones need distinct items.
    """

    @classmethod
    def of(cls, lists: Sequence[Collection[int]], dtype: type = np.int32) -> Self:
        return cls(offsets_of(map(len, lists)), np.fromiter(chain.from_iterable(lists), dtype))

    @classmethod
    def of_sizes(cls, sizes: Iterable[int] | NDArray[Any], items: NDArray[Any]) -> Self:
        return cls(offsets_of(sizes), items)

    @classmethod
    def of_pairs(cls, rows: NDArray[Any], items: NDArray[Any], count: int) -> Self:
        """`count` rows, from each item and its row. `rows` is sorted."""
        return cls.of_sizes(np.bincount(rows, minlength=count), items)

    @classmethod
    def of_matrix(cls, matrix: Any) -> Self:
        """The columns that each row of a SciPy CSR matrix has."""
        return cls(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False))

    @property
    def sizes(self) -> Ints:
        return np.diff(self.offsets)

    @property
    def owners(self) -> Ints:
        """The row of each item."""
        return owners(self.offsets)

    @cached_property
    def _views(self) -> tuple[memoryview, memoryview]:
        """The offsets and items as memory views, which Python indexes quicker than arrays."""
        return self.offsets.data, self.items.data

    def row(self, at: int) -> list[int]:
        offsets, items = self._views
        return items[offsets[at] : offsets[at + 1]].tolist()

    def lists(self) -> list[list[int]]:
        return list(map(self.row, range(len(self.offsets) - 1)))

    def matrix(self, columns: int) -> Any:
        """A SciPy CSR matrix with a one for each item."""
        from scipy.sparse import csr_array

        ones = np.ones(len(self.items), np.float32)
        return csr_array((ones, self.items, self.offsets), (len(self.offsets) - 1, columns))

    def take(self, rows: Ints) -> Self:
        """These rows, without weights."""
        offsets = offsets_of(self.offsets[rows + 1] - self.offsets[rows])
        return type(self)(offsets, _loops().take(self.offsets, self.items, rows, offsets))

    def where(self, kept: Mask) -> Self:
        """The same rows with only the items in the mask, without weights."""
        return type(self)(offsets_of(kept)[self.offsets], self.items[kept])

    # Rows as sets

    @classmethod
    def of_sets(cls, rows: Ints, items: NDArray[Any], count: int, repeats: bool = False) -> Self:
        """`count` sets, from items in any order. With `repeats`, only what a row is given twice."""
        keys = np.sort(rows << 32 | items)
        first = np.diff(keys, prepend=-1) > 0
        keys = keys[first & ~np.append(first[1:], True)] if repeats else keys[first]
        return cls.of_pairs(keys >> 32, keys.astype(np.uint32), count)

    @classmethod
    def unpacked(cls, sets: Sequence[bytes]) -> Self:
        items = np.frombuffer(bytearray().join(sets), np.uint32)
        return cls(offsets_of(map(len, sets)) // items.itemsize, items)

    def _sifted(self, other: Self, rows: Ints | None, shared: bool) -> Self:
        rows = np.arange(len(self.offsets) - 1) if rows is None else rows
        return type(self)(*_loops().sift(*self[:2], *other[:2], rows, shared))

    def intersection(self, other: Self, rows: Ints | None = None) -> Self:
        """Of row `i` and the other's row `i`, or `rows[i]`. Quickest if these are the smaller."""
        return self._sifted(other, rows, shared=True)

    def difference(self, other: Self, rows: Ints | None = None) -> Self:
        """Row `i` less the other's row `i`, or `rows[i]`."""
        return self._sifted(other, rows, shared=False)

    __and__, __sub__ = intersection, difference

    def union_by(self, groups: Ints, count: int, repeats: bool = False) -> Self:
        """The union of each group's rows. With `repeats`, only what several of them hold."""
        return self.of_sets(groups.repeat(self.sizes), self.items, count, repeats)

    # Rows as weighted bags

    @classmethod
    def of_bags(cls, bags: Sequence[Mapping[int, float]]) -> Self:
        weights = np.fromiter(chain.from_iterable(bag.values() for bag in bags), np.float32)
        return cls.of(bags, np.uint32)._replace(weights=weights)

    @cached_property
    def _frozen(self) -> tuple[NDArray[Any], ...]:
        return tuple(map(frozen, self[:3], (np.int64, np.uint32, np.float32)))

    @cached_property
    def totals(self) -> Floats:
        """The sum of each row's weights."""
        sums, filled = np.zeros(len(self.offsets) - 1, np.float32), np.flatnonzero(self.sizes)
        sums[filled] = np.add.reduceat(self.weights, self.offsets[filled])
        return sums

    def bag(self, at: int) -> dict[int, float]:
        """The weight of each item of one row."""
        offsets, items = self._views
        row = slice(offsets[at], offsets[at + 1])
        return dict(zip(items[row], self.weights[row].tolist(), strict=True))

    def overlap(self, left: Ints, right: Ints, other: Self | None = None) -> tuple[Floats, Floats]:
        """For pairs of rows: their dot product, and the weight that they have in common.

        `right` counts the rows of `other`, if given. Fastest when equal left rows are adjacent.
        """
        rows = frozen(left, np.int64), frozen(right, np.int64)
        found: tuple[Floats, Floats] = _loops().overlap(
            self._frozen, (other or self)._frozen, *rows
        )
        return found

    def weight_of(self, rows: Ints, items: Ints) -> Floats:
        """The weight of one item in each of some rows, or 0."""
        each = np.arange(len(rows) + 1)
        return self.overlap(rows, each[:-1], type(self)(each, items, np.ones(len(rows))))[0]

    def pool(self, rows: NDArray[Any], shares: NDArray[Any], starts: Ints, limit: int) -> Self:
        """A row for each run of `rows`: their sum by `shares`, cut to the heaviest items."""
        arguments = frozen(rows, np.int64), frozen(shares, np.float32), frozen(starts, np.int64)
        offsets, items, weights = _loops().pool(self._frozen, *arguments, limit)
        return type(self)(offsets, items, weights, self.labels)

    def unweighted(self) -> Self:
        return self._replace(weights=np.ones(len(self.items), np.float32))

    def heaviest(self, limit: int) -> Self:
        """Each row cut to its heaviest items."""
        rows = np.arange(len(self.offsets))
        return self.pool(rows[:-1], np.ones(len(rows) - 1), rows, limit)

    @cached_property
    def first(self) -> tuple[Ints, Floats]:
        """Each row's heaviest item and its weight; -1 and 0 for an empty row."""
        top, items = self.heaviest(1), np.full(len(self.offsets) - 1, -1)
        items[top.owners] = top.items
        return items, top.totals
