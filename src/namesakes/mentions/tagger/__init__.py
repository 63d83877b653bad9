"""The shipped tagger: one small network for Chinese, and one for every other language.

`training.tagger` learns their weights.
"""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from namesakes._util.compiled import compiled
from namesakes.mentions.tagger.features import (
    BREAK,
    CHINESE,
    COLUMN_GAP,
    features,
    gaps,
    sorts,
    token_rows,
)
from namesakes.mentions.tagger.tokens import TAGS, tokenise
from namesakes.ml.crf import BEGIN, END, INSIDE, OUTSIDE, SINGLE, Floats, likely_spans, odds_of
from namesakes.ml.network import Network, States
from namesakes.ml.weights import WEIGHTS, Arrays, load_weights
from namesakes.resources.lexicon import Table
from namesakes.text.normalize import has_han

_CHINESE_LINE = 0.2  # the least share of Chinese characters among its tokens


class Tagging(NamedTuple):
    """A text's tokens, with the odds of each one's tags."""

    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    odds: Floats

    def candidates(self, least: float) -> tuple[NDArray[np.int64], Floats]:
        """The spans with a probability above `least`, and their probabilities by label."""
        spans, probabilities = likely_spans(self.odds, least)
        return np.column_stack([self.starts[spans[:, 0]], self.ends[spans[:, 1]]]), probabilities

    def label_scores(self, start: int, end: int) -> Floats:
        """The log odds of each label, given that this span is one name."""
        first = min(bisect_right(self.ends.data, start), len(self.ends) - 1)
        rows = self.odds[first : max(first + 1, bisect_left(self.starts.data, end)), OUTSIDE + 1 :]
        places = [SINGLE] if len(rows) == 1 else [BEGIN, *[INSIDE] * (len(rows) - 2), END]
        odds = rows.reshape(len(rows), -1, 4)[range(len(rows)), :, np.subtract(places, 1)]
        return np.asarray(np.log(odds + 1e-30).sum(axis=0))


@dataclass(frozen=True)
class Tagger:
    lang: str
    words: Table  # each word's row of `vectors`
    vectors: NDArray[np.int8]
    embeddings: NDArray[np.int8]  # of the hashed features
    network: Network

    @classmethod
    def from_arrays(cls, lang: str, arrays: Arrays) -> Self:
        network = Network(*(arrays[name].astype(np.float32) for name in Network._fields))
        words = Table.from_arrays(arrays, "words")
        return cls(lang, words, arrays["vectors"], arrays["embeddings"], network)

    def scores(self, rows: NDArray[np.int64], spaces: NDArray[np.int64]) -> States:
        """The scores of each token's tags."""
        seen = features(rows, spaces, self.words, self.lang)
        inputs = _inputs(seen.slots, seen.vectors, self.embeddings, self.vectors)
        return self.network(inputs, seen.groups)


@cache
def shipped_tagger(lang: str) -> Tagger:
    return Tagger.from_arrays(lang, load_weights(WEIGHTS / f"tagger_{lang}.npz"))


def tag(text: str, lang: str | None = None) -> Tagging:
    """Each line goes to the tagger of its script, or that of `lang`. Chinese must be simplified.

    No name runs across a line break or a gap between columns.
    """
    tokens = tokenise(text.rstrip() + "\n\n")
    rows, spaces = token_rows(tokens), gaps(tokens)
    breaks = np.flatnonzero(sorts(rows) == BREAK)
    line_ends = np.array([at for at in breaks.tolist() if tokens.texts[at][0] == "\n"])
    if not lang and has_han(text):
        sizes = np.diff(line_ends, prepend=-1)
        shares = np.add.reduceat(sorts(rows) == CHINESE, line_ends - sizes + 1, dtype=int) / sizes
        chinese = np.repeat(shares >= _CHINESE_LINE, sizes)
        scores = np.empty((len(rows), TAGS), np.float32)
        for tagger, its in (("zh", chinese), ("en", ~chinese)):
            if its.any():
                scores[its] = shipped_tagger(tagger).scores(rows[its], spaces[its])
    else:
        scores = shipped_tagger(lang or "en").scores(rows, spaces)
    odds, parted = odds_of(scores), spaces == COLUMN_GAP
    odds[line_ends, OUTSIDE + 1 :] = odds[parted, INSIDE::4] = odds[parted, END::4] = 0
    return Tagging(tokens.starts, tokens.ends, odds)


@compiled
def _inputs(
    slots: NDArray[np.int64],
    rows: NDArray[np.int64],
    embeddings: NDArray[np.int8],
    vectors: NDArray[np.int8],
) -> States:
    """For each token, the sum of its features' embeddings, and then its word vectors."""
    size, vector_size = embeddings.shape[1], vectors.shape[1]
    inputs = np.zeros((len(slots), size + rows.shape[1] * vector_size), np.float32)
    for at in range(len(slots)):
        own = inputs[at]
        for slot in slots[at]:
            embedding = embeddings[slot]
            for unit in range(size):
                own[unit] += embedding[unit]
        for column, row in enumerate(rows[at]):
            part, vector = own[size + column * vector_size :], vectors[row]
            for unit in range(vector_size):
                part[unit] = vector[unit]
    return inputs
