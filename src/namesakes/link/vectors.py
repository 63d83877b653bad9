"""Ragged of terms as weights and topic vectors, by the background table."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from namesakes._util.ragged import Ints, Ragged
from namesakes.text.background import background

Floats = NDArray[np.floating[Any]]


def totals(owners: Ints, values: NDArray[Any], count: int) -> Floats:
    """The sum of each owner's values."""
    return np.bincount(owners, values, count).astype(np.float64, copy=False)


def unit(vectors: Floats) -> Floats:
    lengths: Floats = np.maximum(np.sqrt(dots(vectors, vectors)), 1e-9)
    return vectors / lengths[:, None]


def dots(vectors: Floats, others: Floats) -> Floats:
    products: Floats = np.einsum("ij,ij->i", vectors, others)
    return products


def total_idf(terms: Ragged) -> Floats:
    return totals(terms.owners, background().weights(terms.items), len(terms.sizes))


def highest_idf(terms: Ragged) -> Floats:
    most = np.zeros(len(terms.sizes), np.float32)
    np.maximum.at(most, terms.owners, background().weights(terms.items))
    return most


def topics(terms: Ragged) -> tuple[Floats, Floats]:
    """Each set's total idf, and the idf-weighted sum of its terms' vectors, at unit length."""
    table, count = background(), len(terms.sizes)
    rows = table.rows(terms.items)
    weights = table.idf[rows]
    sums = csr_array((weights, rows, terms.offsets), (count, len(table.vectors))) @ table.vectors
    return totals(terms.owners, weights, count), unit(sums)
