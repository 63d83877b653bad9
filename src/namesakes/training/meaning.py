"""Learns which contexts go with which entries, by canonical correlation of their word vectors."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from namesakes._util.batches import batches
from namesakes._util.ragged import Floats, Ints
from namesakes.evaluate.gold import GoldDocument, GoldMention
from namesakes.kb.base import KnowledgeBase
from namesakes.link.entry_cache import EntryTable
from namesakes.link.meaning import COLUMNS, FITS, context_vectors, entry_vectors, word_row
from namesakes.mentions.terms import Terms
from namesakes.ml.weights import Arrays, save_weights
from namesakes.text.document import DocumentText
from namesakes.text.terms import background, terms
from namesakes.training.anchors import unseen_pages, words_beside
from namesakes.training.chance import chance

ANCHORS = 120_000
PER_ENTRY = 30  # anchors, so that a few countries do not make up most of them
DIMENSIONS = 64
RIDGE = 0.2  # of the mean variance
_SHARD = 1000  # pages

Linked = tuple[GoldDocument, list[GoldMention]]


def _sampled(pages: Iterable[GoldDocument]) -> Iterator[Linked]:
    """English pages with the anchors to learn from."""
    counts, total = Counter[str](), 0
    for page in sorted(pages, key=lambda page: chance("meaning", page.document.id)):
        text, kept = page.document.text, []
        for anchor in page.mentions if page.document.lang == "en" else ():
            if anchor.kb and text[anchor.start].isupper() and counts[anchor.kb] < PER_ENTRY:
                counts[anchor.kb] += 1
                kept.append(anchor)
        if kept and total < ANCHORS:
            total += len(kept)
            yield page, kept


def _term_rows(texts: Iterable[str]) -> Ints:
    """For each term of the background, the row of the commonest word that has it and a vector."""
    counts = Counter(word for text in texts for word in text.lower().split())
    known = [word for word, _ in counts.most_common() if word.isalpha() and word_row(word)]
    of_term = {term: word_row(word) for word in reversed(known) for term in terms(word)[:1]}
    return np.array([*(of_term.get(term, 0) for term in background().terms.tolist()), 0], np.int32)


def _chains(shard: Sequence[Linked]) -> pa.Table:
    """The COLUMNS of each anchor, as if it were a chain."""
    texts = [page.document.text for page, _ in shard]
    anchors = [(at, anchor) for at, (_, kept) in enumerate(shard) for anchor in kept]
    found = Terms([DocumentText(text, "en") for text in texts])
    near = found.near([(at, [(a.start, a.end)], [texts[at][a.start : a.end]]) for at, a in anchors])
    beside = zip(*(words_beside(texts[at], anchor) for at, anchor in anchors), strict=True)
    before, after = ([[word] for word in side] for side in beside)
    docs = [at for at, _ in anchors]
    return pa.table([list(map(str, docs)), before, after, near, found.top().take(docs)], COLUMNS)


def _canonical_axes(covariance: Floats, size: int) -> tuple[Floats, Floats]:
    """The axes of the first `size` variables and of the rest, scaled by their correlations."""

    def whitening(own: Floats) -> Floats:
        variances, axes = np.linalg.eigh(own)
        return np.asarray(axes / np.sqrt(variances + RIDGE * variances.mean() + 1e-9))

    first, second = whitening(covariance[:size, :size]), whitening(covariance[size:, size:])
    cross = first.T @ covariance[:size, size:] @ second
    left, correlations, right = np.linalg.svd(cross, full_matrices=False)
    ours, theirs = first @ left * correlations, second @ right.T * correlations
    return ours[:, :DIMENSIONS], theirs[:, :DIMENSIONS]


def train_meaning(pages: Sequence[GoldDocument], kb: KnowledgeBase, out: Path) -> None:
    """Learn from the anchor corpus, less the pages that the linker trains on."""
    sample = list(_sampled(unseen_pages(pages)))
    term_rows = _term_rows(page.document.text for page, _ in sample)
    products: dict[str, Floats] = {}  # of the context's vector, the entry's and a constant
    for shard in batches(sample, _SHARD):
        titles = [anchor.kb or "" for _, kept in shard for anchor in kept]
        rows = np.array(list(map(kb.rows(set(titles)).__getitem__, titles)))
        entries = EntryTable(kb, np.unique(rows))
        said = context_vectors(_chains(shard), term_rows)
        known = entry_vectors(entries, entries.places(rows), term_rows)
        for fit in FITS:
            both = np.hstack([said[fit], known[fit], np.ones((len(rows), 1), np.float32)])
            products[fit] = products.get(fit, 0) + (both.T @ both).astype(np.float64)
    arrays: Arrays = {"term_rows": term_rows}
    for fit in FITS:
        moments, size = products[fit][:-1] / products[fit][-1, -1], said[fit].shape[1]
        mean = moments[:, -1]
        axes = _canonical_axes(moments[:, :-1] - np.outer(mean, mean), size)
        for side, *parts in zip(("context", "entry"), np.split(mean, [size]), axes, strict=True):
            for name, values in zip(("mean", "axes"), parts, strict=True):
                arrays[f"{fit}_{side}_{name}"] = values.astype(np.float32)
    save_weights(out, arrays)
