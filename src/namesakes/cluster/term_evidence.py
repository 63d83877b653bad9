"""A chain's terms, weighted by TF-IDF, and their topic."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from namesakes._util.arrow import encode, flatten
from namesakes._util.compiled import compiled
from namesakes._util.ragged import Floats, Ints, Ragged, frozen
from namesakes._util.ragged_loops import LARGEST
from namesakes.cluster.profiles import (
    as_topics,
)
from namesakes.resources.wordlists import words
from namesakes.text.terms import background, terms

_COMMON, _RARE = 2.5, 10.0  # a term counts by how far its idf is above the first, up to the second
_OWN_TERMS = 4  # of a chain's name, which namesakes share and so prove nothing
_CACHED = 1 << 18

Keyed = Mapping[int, float]
Keys = NDArray[np.uint32]


@cache
def _row_weights() -> Floats:
    table = background()
    weights: Floats = table.idf.clip(_COMMON, _RARE) - np.float32(_COMMON)
    weights[table.rows(terms(" ".join(words("boilerplate"))))] = 0
    weights[-1] = _RARE - _COMMON
    return weights


@lru_cache(_CACHED)
def _own_terms(name: str) -> tuple[int, ...]:
    return (*terms(name), *[0] * _OWN_TERMS)[:_OWN_TERMS]


@compiled
def _tf_idf(
    offsets: Ints,
    keys: Keys,
    rows: Ints,
    own: Keys,
    fades: Floats,
    weights: Floats,
    vectors: Floats,
) -> tuple[Ints, Keys, Floats, Floats]:
    ends = np.zeros(len(offsets), np.int64)
    kept_keys, kept_weights = np.zeros(len(keys), np.uint32), np.zeros(len(keys), np.float32)
    sums = np.zeros((len(own), vectors.shape[1]), np.float32)
    for chain in range(len(own)):
        end, total = ends[chain], sums[chain]
        for at in range(offsets[chain], offsets[chain + 1]):
            telling = weights[rows[at]] > 0 and end - ends[chain] < len(fades)
            for term in own[chain]:
                telling &= term != keys[at]
            if telling:
                weight, vector = weights[rows[at]] * fades[end - ends[chain]], vectors[rows[at]]
                kept_keys[end], kept_weights[end] = keys[at], weight
                end += 1
                for dimension in range(len(vector)):
                    total[dimension] += weight * vector[dimension]
        ends[chain + 1] = end
    return ends, kept_keys[: ends[-1]], kept_weights[: ends[-1]], sums


def term_evidence(
    chains: pa.Table, column: str, limit: int, fading: float
) -> tuple[Ragged, NDArray[np.int8]]:
    """Each chain's TF-IDF bag and topic, from a column of terms in which later ones fade."""
    offsets, keys = flatten(chains[column])
    encoded, table = keys.dictionary_encode(), background()
    rows = table.rows(encoded.dictionary.to_numpy())[encoded.indices.to_numpy()]
    name_rows, names = encode(chains["name"].combine_chunks())
    own = np.array(list(map(_own_terms, names)), np.uint32)[name_rows]
    fades: NDArray[Any] = (1 + fading * np.arange(limit, dtype=np.float32)) ** -0.5
    found = frozen(keys.to_numpy(), np.uint32)
    weighted = _tf_idf(offsets, found, rows, own, fades, _row_weights(), table.vectors)
    return Ragged(*weighted[:3]), as_topics(weighted[3])


def topics_of(bags: Ragged) -> NDArray[np.int8]:
    """The topic of each row of terms."""
    table, own = background(), np.zeros((len(bags.offsets) - 1, 0), np.uint32)
    keys, fades = frozen(bags.items, np.uint32), np.ones(LARGEST, np.float32)
    found = _tf_idf(bags.offsets, keys, table.rows(keys), own, fades, _row_weights(), table.vectors)
    return as_topics(found[3])


@lru_cache(_CACHED)
def weighted_terms(text: str) -> Keyed:
    found = terms(text)
    return dict(zip(found, _row_weights()[background().rows(found)].tolist(), strict=True))
