"""The shipped tagger of English words and Chinese characters: a CRF over hashed features.

`training.tagger` learns its weights.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from namesakes.mentions.tagger.features import TEMPLATES, observe
from namesakes.mentions.tagger.scores import token_scores
from namesakes.mentions.tagger.tokens import Tokens, tokenise
from namesakes.ml.crf import END, INSIDE, KIND_SCORES, NAME_PLACES, NEVER, best_segments
from namesakes.ml.weights import WEIGHTS, Arrays, load_weights
from namesakes.records import KINDS
from namesakes.resources.lexicon import Table, known_names

STEPS = 40  # of a stored weight in one nat
LEAD = 1.5  # in nats, by which a kind must beat the next to be a label
_LABELS = ("", *KINDS)
_COLUMN_GAP = 3  # spaces that no name holds


class LabelledSpan(NamedTuple):
    """A span with the tagger's label: one of KINDS, or empty where it cannot tell."""

    start: int
    end: int
    label: str


class Tagging(NamedTuple):
    spans: list[LabelledSpan]
    word_starts: list[int]  # only of Chinese, where spaces do not show them
    shipped: bool = True  # false: the spans are spaCy's, and need repairs


def read(texts: Sequence[str], dictionary: Table) -> tuple[Tokens, NDArray[np.int32], list[int]]:
    """The tokens of some texts, their rows of attributes, and the offset of each text."""
    tokens = tokenise(texts)
    offsets = [0, *accumulate(len(text) + 1 for text in texts)]
    rows = observe(tokens, tokens.starts.searchsorted(offsets[1:]), known_names(), dictionary)
    return tokens, rows, offsets


@dataclass(frozen=True)
class Tagger:
    weights: NDArray[np.int8]
    dictionary: Table  # the sort of each Chinese word

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(arrays["weights"], Table.from_arrays(arrays, "dictionary"))

    def __call__(self, texts: Sequence[str]) -> list[Tagging]:
        """The tagging of each text. Chinese must be simplified."""
        tokens, rows, offsets = read(texts, self.dictionary)
        return decode(texts, tokens, offsets, token_scores(rows, TEMPLATES, self.weights))


def decode(
    texts: Sequence[str], tokens: Tokens, offsets: list[int], scores: NDArray[np.float32]
) -> list[Tagging]:
    """The Viterbi tagging of each text, from its tokens' scores."""
    parted = np.flatnonzero(tokens.starts[1:] - tokens.ends[:-1] >= _COLUMN_GAP) + 1
    scores[parted, NAME_PLACES + INSIDE] = scores[parted, NAME_PLACES + END] = NEVER
    first, last, labels = best_segments(scores).T
    bounds = tokens.starts[first].searchsorted(offsets)
    shifts = np.repeat(offsets[:-1], np.diff(bounds))
    starts, ends = tokens.starts[first] - shifts, tokens.ends[last - 1] - shifts
    named = np.flatnonzero(labels)
    by_kind = np.add.reduceat(scores[:, KIND_SCORES : KIND_SCORES + len(KINDS)], first)[named]
    rival, best = np.sort(by_kind)[:, -2:].T
    sure = best - rival >= LEAD * STEPS
    kinds = [_LABELS[label] for label in (labels[named] * sure).tolist()]
    spans = list(map(LabelledSpan, starts[named].tolist(), ends[named].tolist(), kinds))
    names, words = (pairwise(cuts.tolist()) for cuts in (named.searchsorted(bounds), bounds))
    return [
        Tagging(spans[a:b], [] if text.isascii() else starts[c : d - 1].tolist())
        for text, (a, b), (c, d) in zip(texts, names, words, strict=True)
    ]


@cache
def shipped_tagger() -> Tagger:
    return Tagger.from_arrays(load_weights(WEIGHTS / "tagger.npz"))
