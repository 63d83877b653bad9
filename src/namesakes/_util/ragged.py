"""Runs of items that lie end to end in one NumPy array."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]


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
    positions = np.arange(len(groups))
    starts = np.where(groups != np.roll(groups, 1), positions, 0)
    return positions - np.maximum.accumulate(starts)
