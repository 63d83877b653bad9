"""Random numbers that depend on the training's seed and on a key, and not on their order."""

from random import Random
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from namesakes.ml.weights import training_seed


def seeded(*key: object) -> Random:
    """The random generator of a key."""
    return Random(repr((training_seed(), key)))


def chance(*key: object) -> float:
    """A fixed number between 0 and 1 for each key."""
    return crc32(repr(key).encode(), training_seed()) * 2654435761 % 2**32 / 2**32


def chances(key: object, rows: NDArray[np.int64]) -> NDArray[np.float64]:
    """The same for each row."""
    mixed = rows.astype(np.uint64) + np.uint64(chance(key) * 2**62)
    for _ in range(2):
        mixed *= np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(29)
    return mixed / 2.0**64
