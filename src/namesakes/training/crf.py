"""Fits the tagger's chain as a conditional random field, on labels that may be partial."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from namesakes._util.compiled import compiled
from namesakes.mentions.tagger.crf import (
    BEGIN,
    END,
    INSIDE,
    KIND_SCORES,
    LABELS,
    NAME_PLACES,
    SCORES,
    SINGLE,
    SLOT_BITS,
    add_weights,
    feature_slots,
)

ANY_TAG = (1 << 4 * LABELS) - 1  # a set of tags has bit 4 * label + place for each
RATE, DROPOUT = 0.1, 0.15
_NEGLIGIBLE = 0.004  # a token's squared error below which nothing is learned


def fit(
    rows: NDArray[np.int32],
    allowed: NDArray[np.int64],
    lines: NDArray[np.int64],
    templates: NDArray[np.int64],
) -> NDArray[np.float32]:
    """AdaGrad with a falling rate. `lines` are the ranges of tokens to learn from, in order."""
    weights = np.zeros((1 << SLOT_BITS, SCORES), np.float32)
    weights[:, -1] = 0.3  # the spare column holds each feature's sum of squared errors
    _descend(rows, allowed, lines, templates, weights)
    weights[:, -1] = 0
    return weights


@partial(compiled, fastmath=True)
def _descend(
    rows: NDArray[np.int32],
    allowed: NDArray[np.int64],
    lines: NDArray[np.int64],
    templates: NDArray[np.int64],
    weights: NDArray[np.float32],
) -> None:
    np.random.seed(0)
    for step, (first, last) in enumerate(lines):
        kept = np.flatnonzero(np.random.random(templates.shape[1]) > DROPOUT)
        slots = np.ascontiguousarray(feature_slots(rows, templates, first, last)[:, kept])
        odds = np.exp(np.minimum(np.maximum(add_weights(slots, weights), -25.0), 25.0))
        errors = _expected(odds, np.full(last - first, ANY_TAG)) - _expected(
            odds, allowed[first:last]
        )
        pace = RATE * min(1.0, 2 * (1 - step / len(lines)))
        for at in range(len(errors)):
            size = 0.0
            for part in range(SCORES - 1):
                size += errors[at, part] ** 2
            if size > _NEGLIGIBLE:
                for slot in slots[at]:
                    weights[slot, -1] += size
                    scale = pace / np.sqrt(weights[slot, -1])
                    for part in range(SCORES - 1):
                        weights[slot, part] -= scale * errors[at, part]


@partial(compiled, fastmath=True)
def _expected(odds: NDArray[np.float64], allowed: NDArray[np.int64]) -> NDArray[np.float64]:
    """How likely each score is to count, over the paths of allowed tags: forward and backward."""
    length = len(odds)
    tags = np.zeros((length, LABELS, 4))
    closed, opened = np.ones(length + 1), np.zeros((length + 1, LABELS))
    for at in range(length):
        total = ending = 0.0
        for label in range(LABELS):
            kind = odds[at, KIND_SCORES + label - 1] if label else 1.0
            for place in range(4):
                if allowed[at] >> 4 * label + place & 1:
                    tags[at, label, place] = kind * odds[at, place + NAME_PLACES * (label > 0)]
            ending += (
                closed[at] * tags[at, label, SINGLE] + opened[at, label] * tags[at, label, END]
            )
            opened[at + 1, label] = (
                closed[at] * tags[at, label, BEGIN] + opened[at, label] * tags[at, label, INSIDE]
            )
            total += opened[at + 1, label]
        total += ending + 1e-300
        closed[at + 1] = ending / total
        for label in range(LABELS):
            opened[at + 1, label] /= total
            for place in range(4):
                tags[at, label, place] /= total
    expected = np.zeros((length, SCORES))
    after_closed, after_opened = 1 / (closed[length] + 1e-300), np.zeros(LABELS)
    for at in range(length - 1, -1, -1):
        before_closed = 0.0
        for label in range(LABELS):
            before_opened = 0.0
            for place in range(4):
                rest = after_closed if place >= END else after_opened[label]
                rest *= tags[at, label, place]
                if place in (BEGIN, SINGLE):
                    before_closed += rest
                    share = rest * closed[at]
                else:
                    before_opened += rest
                    share = rest * opened[at, label]
                expected[at, place + NAME_PLACES * (label > 0)] += share
                if label:
                    expected[at, KIND_SCORES + label - 1] += share
            after_opened[label] = before_opened
        after_closed = before_closed
    return expected
