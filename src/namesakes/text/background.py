"""The fixed background table: the idf and the topic vector of each term.

It ships with the package, so a term weighs the same in three documents as in a million.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from namesakes.ml.weights import WEIGHTS, load_weights

Terms = Sequence[int] | NDArray[np.uint32]


@dataclass(frozen=True)
class Background:
    """Sorted terms with their weights and topic vectors. The last row stands for unknown terms."""

    terms: NDArray[np.uint32]
    idf: NDArray[np.float32]
    vectors: NDArray[np.float32]

    def rows(self, terms: Terms) -> NDArray[np.intp]:
        wanted = np.asarray(terms, dtype=np.uint32)
        rows = np.minimum(self.terms.searchsorted(wanted), len(self.terms) - 1)
        return np.where(self.terms[rows] == wanted, rows, len(self.terms))

    def weights(self, terms: Terms) -> NDArray[np.float32]:
        """Inverse document frequencies, from about 1 for "first" to about 12 for unknown terms."""
        return self.idf[self.rows(terms)]


@cache
def background() -> Background:
    arrays = load_weights(WEIGHTS / "background.npz")
    vectors = (arrays["vectors"] / np.float32(127)).astype(np.float32, copy=False)
    return Background(arrays["terms"], arrays["idf"].astype(np.float32), vectors)
