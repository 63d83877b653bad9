"""Weighted sets of keys, one set a row, and the two loops that clustering spends its time in."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from namesakes._util.compiled import compiled
from namesakes._util.ragged import Ints, offsets_of, owners

Floats = NDArray[np.float32]
Keys = NDArray[np.uint32]

LARGEST = 1 << 9  # keys in a row that is compared
_SLOTS = LARGEST << 4


def frozen(values: Any, dtype: type) -> NDArray[Any]:
    """A read-only view, as Arrow gives, so that each loop is compiled for one signature."""
    view: NDArray[Any] = np.ascontiguousarray(values, dtype).view()
    view.flags.writeable = False
    return view


@compiled
def _overlap(a: Any, b: Any, left: Ints, right: Ints) -> tuple[Floats, Floats]:
    (a_offsets, a_keys, a_weights), (b_offsets, b_keys, b_weights) = a, b
    dots, shared = np.zeros(len(left), np.float32), np.zeros(len(left), np.float32)
    table = np.full(_SLOTS, -1, np.int32)  # the left row's keys, by open addressing
    used = np.zeros(LARGEST, np.int64)
    row, start, size = -1, 0, 0
    for pair in range(len(left)):
        if left[pair] != row:
            for at in range(size):
                table[used[at]] = -1
            row = left[pair]
            start, size = a_offsets[row], min(a_offsets[row + 1] - a_offsets[row], LARGEST)
            for at in range(size):
                slot = a_keys[start + at] & (_SLOTS - 1)
                while table[slot] >= 0:
                    slot = (slot + 1) & (_SLOTS - 1)
                table[slot], used[at] = at, slot
        if size == 0:
            continue
        for at in range(np.uint64(b_offsets[right[pair]]), np.uint64(b_offsets[right[pair] + 1])):
            slot = b_keys[at] & (_SLOTS - 1)
            while table[slot] >= 0:
                if a_keys[start + table[slot]] == b_keys[at]:
                    weight = a_weights[start + table[slot]]
                    dots[pair] += weight * b_weights[at]
                    shared[pair] += min(weight, b_weights[at])
                    break
                slot = (slot + 1) & (_SLOTS - 1)
    return dots, shared


@compiled
def _pool(bag: Any, rows: Ints, shares: Floats, starts: Ints, limit: int) -> Any:
    offsets, keys, weights = bag
    room, widest = 0, 1
    for pool in range(len(starts) - 1):
        size = 0
        for at in range(starts[pool], starts[pool + 1]):
            size += offsets[rows[at] + 1] - offsets[rows[at]]
        room, widest = room + min(size, limit), max(widest, size)
    slots = 16
    while slots < 4 * widest:
        slots *= 2
    table, used = np.full(slots, -1, np.int64), np.zeros(widest, np.int64)
    found, sums = np.zeros(widest, np.uint32), np.zeros(widest, np.float32)
    ends = np.zeros(len(starts), np.int64)
    kept_keys, kept_weights = np.zeros(room, np.uint32), np.zeros(room, np.float32)
    for pool in range(len(starts) - 1):
        size = 0
        for member in range(starts[pool], starts[pool + 1]):
            for at in range(offsets[rows[member]], offsets[rows[member] + 1]):
                slot = keys[at] & (slots - 1)
                while table[slot] >= 0 and found[table[slot]] != keys[at]:
                    slot = (slot + 1) & (slots - 1)
                if table[slot] < 0:
                    table[slot], used[size], found[size], sums[size] = size, slot, keys[at], 0
                    size += 1
                sums[table[slot]] += weights[at] * shares[member]
        least, ties = -np.inf, size  # keep all above the least weight, and the first that equal it
        if size > limit:
            least = _nth_largest(sums[:size].copy(), limit)
            ties = limit
            for at in range(size):
                ties -= sums[at] > least
        end = ends[pool]
        for at in range(size):
            table[used[at]] = -1
            if sums[at] > least or (sums[at] == least and ties > 0):
                ties -= sums[at] == least
                kept_keys[end], kept_weights[end] = found[at], sums[at]
                end += 1
        ends[pool + 1] = end
    return ends, kept_keys[: ends[-1]], kept_weights[: ends[-1]]


@compiled
def _nth_largest(values: Floats, n: int) -> Any:
    """Quickselect, which compiles in a fraction of the time of `np.partition`."""
    low, high = 0, len(values) - 1
    while low < high:
        pivot, i, j = values[n - 1], low, high
        while i <= j:
            while values[i] > pivot:
                i += 1
            while values[j] < pivot:
                j -= 1
            if i <= j:
                values[i], values[j] = values[j], values[i]
                i, j = i + 1, j - 1
        low, high = (i if j < n - 1 else low), (j if n - 1 < i else high)
    return values[n - 1]


@dataclass(frozen=True)
class Bags:
    """Rows of distinct keys with weights. If there are `labels`, a key is an index into them."""

    offsets: Ints
    keys: Keys
    weights: Floats
    labels: list[str] | None = None

    @classmethod
    def of(cls, rows: Iterable[Mapping[int, float]]) -> Self:
        listed = list(rows)
        keys = np.fromiter(chain.from_iterable(listed), np.uint32)
        weights = np.fromiter(chain.from_iterable(row.values() for row in listed), np.float32)
        return cls(offsets_of(map(len, listed)), keys, weights)

    @cached_property
    def _arrays(self) -> tuple[Ints, Keys, Floats]:
        offsets, keys = frozen(self.offsets, np.int64), frozen(self.keys, np.uint32)
        return offsets, keys, frozen(self.weights, np.float32)

    @cached_property
    def totals(self) -> Floats:
        sums = np.zeros(len(self.offsets) - 1, np.float32)
        filled = np.flatnonzero(np.diff(self.offsets))
        sums[filled] = np.add.reduceat(self.weights, self.offsets[filled])
        return sums

    def row(self, at: int) -> dict[int, float]:
        start, end = self.offsets[at : at + 2]
        keys, weights = self.keys[start:end].tolist(), self.weights[start:end].tolist()
        return dict(zip(keys, weights, strict=True))

    def overlap(self, left: Ints, right: Ints, other: Self | None = None) -> tuple[Floats, Floats]:
        """For pairs of rows: their dot product, and the weight that they have in common.

        `right` counts the rows of `other`, if given. Fastest when equal left rows are adjacent.
        """
        rows = frozen(left, np.int64), frozen(right, np.int64)
        found: tuple[Floats, Floats] = _overlap(self._arrays, (other or self)._arrays, *rows)
        return found

    def weight_of(self, rows: Ints, keys: Ints) -> Floats:
        """The weight of one key in each of some rows."""
        each = np.arange(len(rows) + 1)
        wanted = type(self)(each, keys.astype(np.uint32), np.ones(len(rows), np.float32))
        return self.overlap(rows, each[:-1], wanted)[0]

    def pool(self, rows: NDArray[Any], shares: NDArray[Any], starts: Ints, limit: int) -> Self:
        """A row for each run of `rows`: their sum by `shares`, cut to the heaviest keys."""
        arguments = frozen(rows, np.int64), frozen(shares, np.float32), frozen(starts, np.int64)
        offsets, keys, weights = _pool(self._arrays, *arguments, limit)
        return type(self)(offsets, keys, weights, self.labels)

    def heaviest(self, limit: int) -> Self:
        """Each row cut to its heaviest keys."""
        rows = np.arange(len(self.offsets))
        return self.pool(rows[:-1], np.ones(len(rows) - 1), rows, limit)

    @cached_property
    def first(self) -> tuple[Ints, Floats]:
        """Each row's heaviest key and its weight; -1 and 0 for an empty row."""
        top = self.heaviest(1)
        keys = np.full(len(self.offsets) - 1, -1)
        keys[owners(top.offsets)] = top.keys
        return keys, top.totals
