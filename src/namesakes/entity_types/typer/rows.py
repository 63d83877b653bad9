"""Lists of numbers stored end to end, as the compiled loops take them."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from namesakes._util.compiled import Function
from namesakes._util.compiled import compiled as compile_with
from namesakes._util.ragged import spread

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]


def compiled(function: Function) -> Function:
    arithmetic = {"reassoc", "contract", "arcp", "afn", "nsz"}  # infinity keeps its meaning
    return compile_with(function, fastmath=arithmetic, error_model="numpy", forceinline=True)


class Rows(NamedTuple):
    """Row `i` is `items[starts[i] : starts[i + 1]]`."""

    starts: NDArray[np.int64]
    items: Ints

    @classmethod
    def of(cls, lists: Sequence[Sequence[int]]) -> "Rows":
        return cls.of_sizes(
            list(map(len, lists)), np.fromiter(chain.from_iterable(lists), np.int32)
        )

    @classmethod
    def of_sizes(cls, sizes: Sequence[int] | NDArray[Any], items: NDArray[Any]) -> "Rows":
        starts = np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])
        return cls(starts, items.astype(np.int32, copy=False))

    @classmethod
    def of_pairs(cls, rows: NDArray[Any], items: NDArray[Any], count: int) -> "Rows":
        """`rows` is sorted."""
        return cls.of_sizes(np.bincount(rows, minlength=count), items)

    @classmethod
    def of_matrix(cls, matrix: Any) -> "Rows":
        """The columns that each row of a SciPy CSR matrix has."""
        return cls.of_sizes(np.diff(matrix.indptr), matrix.indices)

    @property
    def sizes(self) -> NDArray[np.int64]:
        return np.diff(self.starts)

    @property
    def owners(self) -> NDArray[np.int64]:
        """The row of each item."""
        return np.repeat(np.arange(len(self.starts) - 1), self.sizes)

    def where(self, kept: NDArray[np.bool_]) -> "Rows":
        return Rows(np.concatenate([[0], kept.cumsum()])[self.starts], self.items[kept])

    def take(self, rows: NDArray[np.int64]) -> "Rows":
        sizes = self.starts[rows + 1] - self.starts[rows]
        return Rows.of_sizes(sizes, self.items[spread(self.starts[rows], sizes)[1]])

    def lists(self) -> list[list[int]]:
        items, starts = self.items.tolist(), self.starts.tolist()
        return [items[start:end] for start, end in pairwise(starts)]

    def matrix(self, columns: int) -> Any:
        """A SciPy matrix with a one for each item."""
        from scipy.sparse import csr_array

        ones = np.ones(len(self.items), np.float32)
        return csr_array((ones, self.items, self.starts), (len(self.starts) - 1, columns))


@compiled
def row(rows: Rows, index: int) -> Ints:
    return rows.items[rows.starts[index] : rows.starts[index + 1]]
