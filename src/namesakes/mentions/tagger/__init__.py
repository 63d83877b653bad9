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

from namesakes._util.compiled import compiled
from namesakes.mentions.span import LabelledSpan
from namesakes.mentions.tagger.features import TEMPLATES, observe
from namesakes.mentions.tagger.tokens import CHINESE, LINE_END, SHAPE, Tokens, tokenise
from namesakes.ml.crf import (
    END,
    INSIDE,
    KIND_SCORES,
    NAME_PLACES,
    NEVER,
    SCORES,
    SINGLE,
    add_weights,
    best_segments,
)
from namesakes.ml.weights import WEIGHTS, Arrays, load_weights
from namesakes.records import KINDS
from namesakes.resources.lexicon import Table, known_names

SLOT_BITS = 20
STEPS = 40  # of a stored weight in one nat
LEAD = 1.5  # in nats, by which a kind must beat the next to be a label
_LABELS = ("", *KINDS)
_COLUMN_GAP = 3  # spaces that no name holds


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


@compiled
def feature_slots(
    rows: NDArray[np.int32], templates: NDArray[np.int64], first: int, last: int
) -> NDArray[np.int32]:
    """The hashed features of some tokens, a row each. None sees past the end of its line."""
    slots = np.empty((last - first, templates.shape[1]), np.int32)
    near = np.zeros(7, np.int64)
    for at in range(first, last):
        near[3] = at
        for step in range(1, 4):
            for side in (-1, 1):
                inner = near[3 + side * (step - 1)]
                edge = rows[inner, SHAPE] == LINE_END
                near[3 + side * step] = inner if edge else inner + side
        script = int(rows[at, SHAPE] == CHINESE)
        for index in range(templates.shape[1]):
            value = np.uint64(2 * index + script + 1)
            for part in range(3):
                column = templates[script, index, part, 0]
                offset = templates[script, index, part, 1]
                value = value << np.uint64(32) | value >> np.uint64(32)
                value += np.uint64(rows[near[3 + offset], column])
                value *= np.uint64(0x9E3779B97F4A7C15)
            slots[at - first, index] = value >> np.uint64(64 - SLOT_BITS)
    return slots


def token_scores(
    rows: NDArray[np.int32], templates: NDArray[np.int64], weights: NDArray[np.generic]
) -> NDArray[np.float32]:
    scores: NDArray[np.float32] = add_weights(feature_slots(rows, templates, 0, len(rows)), weights)
    scores[rows[:, SHAPE] == LINE_END] = np.where(np.arange(SCORES) == SINGLE, 0, NEVER)
    return scores
