"""Text as terms: hashed word stems, in one space for all languages, with idf and topic vectors.

A Chinese word gives its own term and those of its English senses, so contexts compare across the
two languages. The background table ships with the package, so a term weighs the same in three
documents as in a million.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from namesakes._util.ragged import Floats, Ints, Ragged
from namesakes.ml.weights import WEIGHTS, load_weights
from namesakes.resources.cedict import chinese_words, senses
from namesakes.resources.wordlists import words
from namesakes.text.normalize import HAN_RUN, has_han, latin, tokens

_ENDING = re.compile(r"(?<=...)(?:ies|ied|ing|ed|es|(?<!s)s|e|y)$")
_STEM_LENGTH = 7

Terms = Sequence[int] | NDArray[np.uint32]


def _stem(letters: str) -> str:
    if len(letters) > _STEM_LENGTH + 2 or not letters.endswith(("s", "d", "g", "e", "y")):
        return letters[:_STEM_LENGTH]
    return _ENDING.sub("", letters)[:_STEM_LENGTH]


@lru_cache(maxsize=1 << 18)
def _word_terms(word: str) -> tuple[int, ...]:
    stop_words = words("stop_words")
    if word.isascii() and word.isalpha():  # most words, which need no folding
        word = word.lower()
        return (crc32(_stem(word).encode()),) if len(word) > 1 and word not in stop_words else ()
    kept = [latin(token) for token in tokens(word) if len(token) > 1 and token not in stop_words]
    return tuple([crc32(_stem(token).encode()) for token in kept])


@lru_cache(maxsize=1 << 16)
def _chinese_terms(word: str) -> tuple[int, ...]:
    translated = dict.fromkeys(terms(HAN_RUN.sub(" ", senses()[word])))
    return (crc32(word.encode()), *list(translated)[:4])


def terms(text: str) -> list[int]:
    """The terms of a text, with repeats."""
    found: list[int] = []
    if has_han(text):
        found = [term for word in chinese_words(text) for term in _chinese_terms(word)]
        text = HAN_RUN.sub(" ", text)
    found += chain.from_iterable(map(_word_terms, text.split()))
    return found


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


def totals(owners: Ints, values: NDArray[Any], count: int) -> Floats:
    """The sum of each owner's values."""
    return np.bincount(owners, values, count).astype(np.float64, copy=False)


def unit(vectors: Floats) -> Floats:
    lengths: Floats = np.maximum(np.sqrt(dots(vectors, vectors)), 1e-9)
    return vectors / lengths[:, None]


def dots(vectors: Floats, others: Floats) -> Floats:
    products: Floats = np.einsum("ij,ij->i", vectors, others)
    return products


def total_idf(sets: Ragged) -> Floats:
    return totals(sets.owners, background().weights(sets.items), len(sets.sizes))


def highest_idf(sets: Ragged) -> Floats:
    most = np.zeros(len(sets.sizes), np.float32)
    np.maximum.at(most, sets.owners, background().weights(sets.items))
    return most


def topics(sets: Ragged) -> tuple[Floats, Floats]:
    """Each set's total idf, and the idf-weighted sum of its terms' vectors, at unit length."""
    table, count = background(), len(sets.sizes)
    rows = table.rows(sets.items)
    weights = table.idf[rows]
    sums = csr_array((weights, rows, sets.offsets), (count, len(table.vectors))) @ table.vectors
    return totals(sets.owners, weights, count), unit(sums)
