"""Which types the words beside a name speak for: "in French" a language, "beat Brighton" a club."""

from collections.abc import Sequence
from functools import cache, lru_cache
from math import nan
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from namesakes._util.ragged import Floats, Ints, offsets_of
from namesakes.ml.weights import WEIGHTS, load_weights

SIDES = ("before", "after")
STEPS = 16  # the table holds associations in sixteenths of a nat


@lru_cache(1 << 16)
def word_key(side: str, word: str) -> int:
    return crc32(f"{side} {word}".encode(errors="replace"))


def type_key(types: Sequence[str]) -> int:
    """An entry is known by the head of its first type."""
    return crc32(types[0].split()[-1].encode()) if types else 0


@cache
def _table() -> tuple[dict[int, int], dict[int, int], Floats]:
    """Its last column, all NaN, stands for the types that it lacks."""
    arrays = load_weights(WEIGHTS / "usage.npz")
    rows, columns = (
        {key: at for at, key in enumerate(arrays[name].tolist())} for name in ("words", "types")
    )
    associations = (arrays["associations"] / STEPS).astype(np.float32)
    return rows, columns, np.pad(associations, [(0, 0), (0, 1)], constant_values=nan)


def type_column(types: Sequence[str]) -> int:
    return _table()[1].get(type_key(types), -1)


def expected_types(side: str, owners: Ints, numbers: Ints, seen: list[str], count: int) -> Floats:
    """For each chain and type: how much likelier than by chance it is beside the words, as a log.

    The chain `owners[n]` has the word `seen[numbers[n]]` on this side.
    """
    known, _, associations = _table()
    rows = np.array([known.get(word_key(side, word), -1) for word in seen], np.int64)[numbers]
    owners, rows = owners[rows >= 0], rows[rows >= 0]
    sizes = np.bincount(owners, minlength=count)
    shares = (1 / sizes[owners]).astype(np.float32), rows, offsets_of(sizes)
    means: Floats = csr_array(shares, (count, len(associations))) @ associations
    means[sizes == 0] = nan
    return means
