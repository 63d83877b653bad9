"""How well an entry fits what a text says, by the finder's pretrained word vectors.

A context and an entry are each some sums of word vectors. `training.meaning` learns projections
of both into one space, where their cosine is the fit.
"""

from functools import cache, lru_cache
from math import nan

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from namesakes._util.arrow import encode, flatten
from namesakes._util.ragged import Floats, Ints, Mask, offsets_of, ranks
from namesakes.link.candidates import CandidateSet, Features
from namesakes.link.entry_cache import EntryTable
from namesakes.link.queries import REMEMBERED, Queries, strings_of
from namesakes.mentions.tagger import shipped_tagger
from namesakes.ml.weights import WEIGHTS, Arrays, load_weights
from namesakes.records import KINDS
from namesakes.text.normalize import name_key
from namesakes.text.terms import Terms, background, dots, unit

FITS = ("sentence_fit", "passage_fit")
COLUMNS = ["doc", "before", "after", "near_terms", "doc_terms"]
# How much of its weight each further term of a list keeps.
_CLOSEST, _NEAR, _DOCUMENT = 0.7, 0.96, 0.98


@lru_cache(REMEMBERED)
def word_row(word: str) -> int:
    """A word's row of the vectors; 0, which is all zeros, if it has none."""
    return shipped_tagger("en").words.get(name_key(word))


def _sums(offsets: Ints, rows: Ints, *weightings: Floats) -> list[Floats]:
    """For each weighting, the sum of each list's vectors at unit length."""
    used, columns = np.unique(rows, return_inverse=True)
    vectors = shipped_tagger("en").vectors[used].astype(np.float32)
    shape = len(offsets) - 1, len(used)
    lists = (csr_array((it.astype(np.float32), columns, offsets), shape) for it in weightings)
    return [unit(weights @ vectors) for weights in lists]


def _of_words(lists: pa.ChunkedArray) -> list[Floats]:
    owners, numbers, distinct = strings_of(lists)
    rows = np.fromiter(map(word_row, distinct), np.int64, len(distinct))[numbers]
    return _sums(offsets_of(np.bincount(owners, minlength=len(lists))), rows, np.ones(len(rows)))


def _of_terms(term_rows: Ints, offsets: Ints, terms: Terms, *fadings: float) -> list[Floats]:
    known, places = background().rows(terms), ranks(offsets)
    weights = background().idf[known]
    return _sums(offsets, term_rows[known], *(weights * fading**places for fading in fadings))


def context_vectors(chains: pa.Table, term_rows: Ints) -> dict[str, Floats]:
    """What each of FITS reads of the chains. `term_rows` has each background term's vector."""
    closest, near = _of_terms(term_rows, *flatten(chains["near_terms"]), _CLOSEST, _NEAR)
    numbers = encode(chains["doc"].combine_chunks())[0]
    _, firsts, numbers = np.unique(numbers, return_index=True, return_inverse=True)
    (documents,) = _of_terms(term_rows, *flatten(chains["doc_terms"].take(firsts)), _DOCUMENT)
    sentence = [*_of_words(chains["before"]), *_of_words(chains["after"]), closest]
    return dict(zip(FITS, map(np.hstack, (sentence, [near, documents[numbers]])), strict=True))


def entry_vectors(entries: EntryTable, at: Ints, term_rows: Ints) -> dict[str, Floats]:
    """What each of FITS reads of these entries: what they are, and all that is said of them."""
    sets = (it.take(at) for it in (entries.full_title, entries.definition, entries.text))
    title, definition, text = (_of_terms(term_rows, it.offsets, it.items, 1)[0] for it in sets)
    kinds = entries.facts["kind"][at, None] == np.arange(len(KINDS))
    read = [title, definition, kinds], [title, text]
    return dict(zip(FITS, map(np.hstack, read), strict=True))


@cache
def _table() -> Arrays:
    return load_weights(WEIGHTS / "meaning.npz")


def _projected(name: str, vectors: Floats) -> Floats:
    return unit((vectors.astype(np.float64) - _table()[f"{name}_mean"]) @ _table()[f"{name}_axes"])


def fits(found: CandidateSet, wanted: Mask, queries: Queries, entries: EntryTable) -> Features:
    """The FITS of the `wanted` candidates. Those of the others are missing."""
    asked, query = np.unique(found.query[wanted], return_inverse=True)
    offered, entry = np.unique(entries.places(found.row[wanted]), return_inverse=True)
    features = {fit: np.full(len(found), nan) for fit in FITS}
    if wanted.any():
        said = context_vectors(queries.chains.select(COLUMNS).take(asked), _table()["term_rows"])
        known = entry_vectors(entries, offered, _table()["term_rows"])
        for fit in FITS:
            ours = _projected(f"{fit}_context", said[fit])
            theirs = _projected(f"{fit}_entry", known[fit])
            # The last digits of a matrix product depend on the batch.
            features[fit][wanted] = dots(ours[query], theirs[entry]).round(4)
    return features
