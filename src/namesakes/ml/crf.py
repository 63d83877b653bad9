"""A linear-chain CRF that cuts a text into words and names: Viterbi and forward-backward.

A segment is a plain word or a name of some kind. A token's tag is its segment's label and its place
in that segment. Names of all kinds share the weights for places, and all places those for kinds.
"""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from namesakes._util.compiled import compiled
from namesakes.records import KINDS

BEGIN, INSIDE, END, SINGLE = range(4)
LABELS = 1 + len(KINDS)  # 0 is a plain word
ANY_TAG = (1 << 4 * LABELS) - 1  # a set of tags has bit 4 * label + place for each
NEVER = -1e9  # a score
NAME_PLACES, KIND_SCORES, SCORES = 4, 8, 16  # where each part of a token's scores starts, and ends


@partial(compiled, fastmath=True)
def add_weights(slots: NDArray[np.int32], weights: NDArray[np.generic]) -> NDArray[np.float32]:
    """Each token's scores: the sum of the rows of `weights` that its row of `slots` names."""
    scores, flat = np.empty((len(slots), SCORES), np.float32), weights.ravel()
    total = np.zeros(SCORES, np.float32)
    for at in range(len(slots)):
        total[:] = 0
        for index in range(slots.shape[1]):
            row = np.uint64(slots[at, index]) * np.uint64(SCORES)  # unsigned, so no check for sign
            for part in range(SCORES):
                total[part] += flat[row + np.uint64(part)]
        scores[at] = total
    return scores


@compiled
def best_segments(scores: NDArray[np.float32]) -> NDArray[np.int64]:
    """Viterbi's path, as each segment's first token, the token after its last, and its label."""
    closed = 0.0  # the score of the best path that ends a segment here
    open_scores, open_starts = np.full(LABELS, -np.inf), np.zeros(LABELS, np.int64)
    starts, labels = np.zeros((2, len(scores)), np.int64)
    for at in range(len(scores)):
        before, closed = closed, -np.inf
        for label in range(LABELS):
            places = NAME_PLACES if label else 0
            kind = scores[at, KIND_SCORES + label - 1] if label else 0.0
            fresh, going = before + kind, open_scores[label] + kind
            if fresh + scores[at, places + SINGLE] > closed:
                closed, starts[at], labels[at] = fresh + scores[at, places + SINGLE], at, label
            if going + scores[at, places + END] > closed:
                closed, starts[at] = going + scores[at, places + END], open_starts[label]
                labels[at] = label
            open_scores[label] = going + scores[at, places + INSIDE]
            if fresh + scores[at, places + BEGIN] > open_scores[label]:
                open_scores[label], open_starts[label] = fresh + scores[at, places + BEGIN], at
    segments = np.empty((len(scores), 3), np.int64)
    at = row = len(scores)
    while at:
        row -= 1
        segments[row, 0], segments[row, 1], segments[row, 2] = starts[at - 1], at, labels[at - 1]
        at = starts[at - 1]
    return segments[row:]


@partial(compiled, fastmath=True)
def _marginals(odds: NDArray[np.float64], allowed: NDArray[np.int64]) -> NDArray[np.float64]:
    """Each score's marginal probability over the paths of allowed tags, by forward-backward."""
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
            fresh, going = closed[at], opened[at, label]
            ending += fresh * tags[at, label, SINGLE] + going * tags[at, label, END]
            opened[at + 1, label] = fresh * tags[at, label, BEGIN] + going * tags[at, label, INSIDE]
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


@partial(compiled, fastmath=True)
def loss_gradient(scores: NDArray[np.float32], allowed: NDArray[np.int64]) -> NDArray[np.float64]:
    """The gradient of the negative log likelihood that each token has one of its allowed tags."""
    odds = np.exp(np.minimum(np.maximum(scores, -25.0), 25.0))
    return _marginals(odds, np.full(len(scores), ANY_TAG)) - _marginals(odds, allowed)
