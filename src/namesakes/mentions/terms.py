"""The terms of a batch of documents: each one's top terms, and those near each chain."""

import re
from array import array
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from namesakes._util.ragged import ranks_within, spread
from namesakes.records import Span
from namesakes.text.document import DocumentText
from namesakes.text.pieces import BATCH, matches, pieces
from namesakes.text.terms import background, terms

DOC_TERMS, NEAR_TERMS = 150, 120
_UNIT = re.compile(r"([^\s，。；、]{1,40})")  # a word, or a clause of Chinese
_REACH, _CHINESE_REACH = 160, 55  # characters: about 25 words
_MOST_CHAINS = 1000  # whose terms are sorted at once

Numbers = NDArray[np.int64]
Surroundings = tuple[int, Sequence[Span], Sequence[str]]  # a chain's document, spans and forms


@lru_cache(maxsize=1 << 17)
def _packed_terms(text: str) -> bytes:
    return array("I", terms(text)).tobytes()


def _terms_of(texts: Sequence[str], owners: Numbers) -> tuple[NDArray[np.uint32], Numbers]:
    """The terms of some short texts, and for each term its text's number in `owners`."""
    packed = list(map(_packed_terms, texts))
    counts = np.fromiter(map(len, packed), np.int64, len(packed)) // 4
    return np.frombuffer(b"".join(packed), np.uint32), owners.repeat(counts)


class Terms:
    def __init__(self, docs: Sequence[DocumentText]) -> None:
        text = "\n".join([doc.text for doc in docs]) + "\n"
        self._offsets = np.array([0, *accumulate(len(doc.text) + 1 for doc in docs)])
        self._reach = np.array([_CHINESE_REACH if p.lang == "zh" else _REACH for p in docs])
        found = []
        for start, end in pieces(text, 0, len(text), BATCH):
            units, starts, _ = matches(_UNIT, text[start:end])
            found.append(_terms_of(units, starts + start))
        self._terms, self._places = map(np.concatenate, zip(*found, strict=True))

    def top(self) -> pa.Array:
        """Each document's top terms by tf-idf."""
        docs = self._offsets.searchsorted(self._places, "right") - 1
        pairs, counts = np.unique(docs << 32 | self._terms, return_counts=True)
        weights = (1 + np.log(counts)) * background().weights(pairs.astype(np.uint32))
        return _lists(pairs[np.lexsort((-weights, pairs >> 32))], len(self._reach), DOC_TERMS)

    def near(self, chains: Sequence[Surroundings]) -> pa.Array:
        """The terms near each chain, nearest first, without those of its own forms."""
        parts = range(0, len(chains), _MOST_CHAINS)
        return pa.concat_arrays([self._near(chains[at : at + _MOST_CHAINS]) for at in parts])

    def _near(self, chains: Sequence[Surroundings]) -> pa.Array:
        spans = [(n, doc, *span) for n, (doc, own, _) in enumerate(chains) for span in own]
        owners, docs, starts, ends = np.array(spans).T
        offsets, reach = self._offsets[docs], self._reach[docs]
        firsts = self._places.searchsorted(offsets + np.maximum(starts - reach, 0))
        limits = offsets + np.minimum(ends, starts + reach) + reach + 1
        sizes = self._places.searchsorted(np.minimum(limits, self._offsets[docs + 1])) - firsts
        near = spread(firsts, sizes)[1]
        owners = owners.repeat(sizes) << 32
        distances = np.abs(self._places[near] - (offsets + starts).repeat(sizes))
        pairs = (owners | self._terms[near])[np.argsort(owners | distances, kind="stable")]
        forms = [form for _, _, own in chains for form in own]
        bearers = np.arange(len(chains)).repeat([len(own) for _, _, own in chains])
        own_terms, bearers = _terms_of(forms, bearers)
        # A chain's own terms go first, so that they hide their repeats.
        seen = np.unique(np.concatenate([bearers << 32 | own_terms, pairs]), return_index=True)[1]
        kept = np.sort(seen[seen >= len(own_terms)]) - len(own_terms)
        return _lists(pairs[kept], len(chains), NEAR_TERMS)


def _lists(pairs: Numbers, count: int, longest: int) -> pa.Array:
    """The first terms of each owner, from pairs of an owner and a term, in the owners' order."""
    pairs = pairs[ranks_within(pairs >> 32) < longest]
    offsets = (pairs >> 32).searchsorted(np.arange(count + 1))
    return pa.ListArray.from_arrays(offsets.astype(np.int32), pairs.astype(np.uint32))
