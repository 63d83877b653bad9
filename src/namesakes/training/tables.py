"""Trains the tables of context: term weights, topic vectors, and the words beside each type."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from namesakes.errors import NamesakesError
from namesakes.evaluate.gold import GoldDocument
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry_types import classify
from namesakes.link.usage import SIDES, STEPS, type_key, word_key
from namesakes.ml.weights import save_weights, training_seed
from namesakes.text.terms import terms
from namesakes.training.anchors import unseen_pages, words_beside

PASSAGE = {"zh": 250}  # characters; other languages take the default
DEFAULT_PASSAGE = 700
RAREST = 6  # passages that a term must occur in
CONTEXTS = 15_000  # the most frequent terms, whose company defines a term's vector
DIMENSIONS = 96

WORDS, TYPES = 4000, 200
SMOOTHING = 2.0


def _incidence(texts: Iterable[str], size: int) -> tuple[NDArray[np.uint32], sparse.csc_array]:
    """The terms that are not too rare, and which passages hold which."""
    passages = [
        set(terms(text[start : start + size]))
        for text in texts
        for start in range(0, len(text), size)
    ]
    found, columns = np.unique(np.fromiter(chain(*passages), np.uint32), return_inverse=True)
    starts = np.cumsum([0, *map(len, passages)])
    matrix = sparse.csr_array((np.ones(len(columns), np.float32), columns, starts)).tocsc()
    kept = matrix.sum(axis=0) >= RAREST
    return found[kept], matrix[:, kept]


def _vectors(matrix: sparse.csc_array) -> NDArray[np.float32]:
    """Unit vectors from the positive pointwise mutual information of terms in one passage."""
    try:
        from sklearn.preprocessing import normalize
        from sklearn.utils.extmath import randomized_svd
    except ModuleNotFoundError as error:
        raise NamesakesError.for_extra("Training the term table", "train") from error

    contexts = np.argsort(-matrix.sum(axis=0), kind="stable")[:CONTEXTS]
    pairs = (matrix.T @ matrix[:, contexts]).tocoo()
    smoothed = pairs.sum(axis=0) ** 0.75
    expected = pairs.sum(axis=1)[pairs.row] * (smoothed / smoothed.sum())[pairs.col]
    pairs.data = np.where(pairs.data > 1, np.log(pairs.data / expected).clip(0), 0)
    pairs.eliminate_zeros()
    rank = min(DIMENSIONS + 1, *pairs.shape)
    left, strength, _ = randomized_svd(pairs.tocsr(), rank, n_iter=2, random_state=training_seed())
    vectors: NDArray[np.float32] = normalize((left * strength**0.5)[:, 1:])  # the first: frequency
    return vectors


def train_background(texts: Mapping[str, Iterable[str]], out: Path) -> None:
    """Learn from texts by language. English gives the vectors, as all terms translate into it."""
    counted = {lang: _incidence(texts[lang], PASSAGE.get(lang, DEFAULT_PASSAGE)) for lang in texts}
    known = np.unique(np.concatenate([found for found, _ in counted.values()]))
    english, passages = counted["en"]
    idf = np.full(len(known) + 1, np.log(passages.shape[0] / 2))
    for lang in sorted(counted, key=lambda lang: lang == "en"):  # English has the last word
        found, matrix = counted[lang]
        idf[known.searchsorted(found)] = np.log(matrix.shape[0] / matrix.sum(axis=0))
    learned = _vectors(passages)
    vectors = np.zeros((len(idf), learned.shape[1]), np.int8)
    vectors[known.searchsorted(english)] = np.rint(learned * 127)
    save_weights(out, {"terms": known, "idf": idf.astype(np.float16), "vectors": vectors})


def train_usage(pages: Sequence[GoldDocument], kb: KnowledgeBase, out: Path) -> None:
    """Learn from the anchor corpus, less the pages that the linker trains on."""
    pages = unseen_pages(pages)
    entries = kb.get({anchor.kb for page in pages for anchor in page.mentions if anchor.kb})
    types = {title: type_key(classify(entry)[1]) for title, entry in entries.items()}
    pairs: Counter[tuple[int, int]] = Counter()
    for page in pages:
        text = page.document.text
        for anchor in page.mentions:
            if (key := types.get(anchor.kb or "")) and text[anchor.start].isupper():
                for side, word in zip(SIDES, words_beside(text, anchor), strict=True):
                    pairs[word_key(side, word), key] += 1
    word_keys = [key for key, _ in Counter(word for word, _ in pairs.elements()).most_common(WORDS)]
    type_keys = [key for key, _ in Counter(key for _, key in pairs.elements()).most_common(TYPES)]
    counts = np.array([[pairs[word, key] for key in type_keys] for word in word_keys])
    by_chance = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    associations = np.log((counts + SMOOTHING) / (by_chance + SMOOTHING))
    arrays = {
        "words": np.array(word_keys, np.uint32),
        "types": np.array(type_keys, np.uint32),
        "associations": np.rint(associations * STEPS).astype(np.int8),
    }
    save_weights(out, arrays)
