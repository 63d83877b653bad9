"""Runs of items that lie end to end in one NumPy array."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def spread(
    starts: NDArray[np.int64], sizes: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For each position in these ranges: the number of its range, and the position."""
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) + (starts + sizes - np.cumsum(sizes))[owners]


def ranks_within(groups: NDArray[Any]) -> NDArray[np.int64]:
    """Each value's position in its run of equal values."""
    positions = np.arange(len(groups))
    starts = np.where(groups != np.roll(groups, 1), positions, 0)
    return positions - np.maximum.accumulate(starts)
