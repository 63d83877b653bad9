"""Many sets of terms or of rows in one array, so that thousands are compared in one call."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from namesakes._util.compiled import compiled
from namesakes._util.ragged import spread
from namesakes.text.background import background

Ints = NDArray[np.int64]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]


def packed(items: Iterable[int]) -> bytes:
    """Distinct items, as `Sets.unpacked` reads them."""
    return array("I", sorted(items)).tobytes()


@compiled
def _sift(sets: Any, others: Any, shared: bool) -> Any:
    """The items of each set that its counterpart holds, or those that it lacks."""
    items, starts, sizes = sets
    other_items, other_starts, other_sizes = others
    kept, counts, total = np.empty(sizes.sum() + 1, np.uint32), np.empty_like(sizes), 0
    for at in range(len(sizes)):
        before = total
        for place in range(starts[at], starts[at] + sizes[at]):
            item, low, span = items[place], other_starts[at], other_sizes[at]
            while span > 1:  # a binary search without branches
                half = span >> 1
                low += half * (other_items[low + half] <= item)
                span -= half
            kept[total] = item
            total += (span > 0 and other_items[low] == item) == shared
        counts[at] = total - before
    return kept[:total], counts


@partial(compiled, fastmath=True)
def add_rows(sums: Any, owners: Ints, table: Any, rows: Ints, weights: Any) -> None:
    """Add each of a table's weighted rows to the sum of its owner."""
    for at in range(len(rows)):
        total, row, weight = sums[owners[at]], table[rows[at]], weights[at]
        for column in range(len(row)):
            total[column] += weight * row[column]


def totals(owners: Ints, values: NDArray[Any], count: int) -> Floats:
    """The sum of each owner's values."""
    return np.bincount(owners, values, count).astype(np.float64, copy=False)


def unit(vectors: Floats) -> Floats:
    lengths: Floats = np.maximum(np.sqrt(dots(vectors, vectors)), 1e-9)
    return vectors / lengths[:, None]


def dots(vectors: Floats, others: Floats) -> Floats:
    products: Floats = np.einsum("ij,ij->i", vectors, others)
    return products


@dataclass(frozen=True, slots=True)
class Sets:
    """A list of sets, each a sorted stretch of `items`. Operators pair them off in order."""

    items: NDArray[np.uint32]
    starts: Ints
    sizes: Ints

    @staticmethod
    def in_turn(items: NDArray[np.uint32], sizes: Ints) -> "Sets":
        return Sets(items, np.cumsum(sizes) - sizes, sizes)

    @staticmethod
    def unpacked(sets: Sequence[bytes]) -> "Sets":
        sizes = np.fromiter(map(len, sets), np.int64, len(sets)) // 4
        return Sets.in_turn(np.frombuffer(bytearray().join(sets), np.uint32), sizes)

    @staticmethod
    def of(owners: Ints, items: NDArray[Any], count: int, repeats: bool = False) -> "Sets":
        """`count` sets, from items in any order. With `repeats`, only what a set is given twice."""
        keys = np.sort(owners << 32 | items)
        first = np.diff(keys, prepend=-1) > 0
        keys = keys[first & ~np.append(first[1:], True)] if repeats else keys[first]
        return Sets.in_turn(keys.astype(np.uint32), np.bincount(keys >> 32, minlength=count))

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, at: Ints) -> "Sets":
        return Sets(self.items, self.starts[at], self.sizes[at])

    def __and__(self, other: "Sets") -> "Sets":
        """Quickest with the smaller sets on the left."""
        return Sets.in_turn(*_sift(self._arrays(), other._arrays(), True))

    def __sub__(self, other: "Sets") -> "Sets":
        return Sets.in_turn(*_sift(self._arrays(), other._arrays(), False))

    def _arrays(self) -> tuple[NDArray[np.uint32], Ints, Ints]:
        return self.items, self.starts, self.sizes

    def only(self, mask: Mask) -> "Sets":
        """The same, with the sets outside the mask emptied."""
        return Sets(self.items, self.starts, self.sizes * mask)

    def flat(self) -> tuple[Ints, NDArray[np.uint32]]:
        """Each item's set, and the item."""
        owners, places = spread(self.starts, self.sizes)
        return owners, self.items[places]

    def united(self, groups: Ints, count: int, repeats: bool = False) -> "Sets":
        """The union of each group's sets. With `repeats`, only what several of them hold."""
        owners, items = self.flat()
        return Sets.of(groups[owners], items, count, repeats)

    def weights(self) -> Floats:
        """The background weight of each set's terms together."""
        owners, terms = self.flat()
        return totals(owners, background().weights(terms), len(self))

    def heaviest(self) -> Floats:
        """The weight of each set's most telling term."""
        owners, terms = self.flat()
        most = np.zeros(len(self), np.float32)
        np.maximum.at(most, owners, background().weights(terms))
        return most

    def topics(self) -> tuple[Floats, Floats]:
        """Each set's weight, and a unit vector for what its terms are about."""
        table, (owners, terms) = background(), self.flat()
        rows = table.rows(terms)
        weights = table.idf[rows]
        sums = np.zeros((len(self), table.vectors.shape[1]), np.float32)
        add_rows(sums, owners, table.vectors, rows, weights)
        return totals(owners, weights, len(self)), unit(sums)
