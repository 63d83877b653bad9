"""The linear chain: scores for each token, and the best way to cut a text into words and names.

A segment is a plain word or a name of some kind. A token's tag is its segment's label and its place
in that segment. Names of all kinds share the weights for places, and all places those for kinds.
"""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from namesakes._util.compiled import compiled
from namesakes.mentions.tagger.tokens import CHINESE, LINE_END, SHAPE
from namesakes.records import KINDS

SLOT_BITS = 20
BEGIN, INSIDE, END, SINGLE = range(4)
LABELS = 1 + len(KINDS)  # 0 is a plain word
NEVER = -1e9  # a score
NAME_PLACES, KIND_SCORES, SCORES = 4, 8, 16  # where each part of a token's scores starts, and ends


@compiled
def feature_slots(
    rows: NDArray[np.int32], templates: NDArray[np.int64], first: int, last: int
) -> NDArray[np.int32]:
    """The features of some tokens. None sees past the end of its line."""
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
                column, offset = (
                    templates[script, index, part, 0],
                    templates[script, index, part, 1],
                )
                value = (value << np.uint64(32) | value >> np.uint64(32)) + np.uint64(
                    rows[near[3 + offset], column]
                )
                value *= np.uint64(0x9E3779B97F4A7C15)
            slots[at - first, index] = value >> np.uint64(64 - SLOT_BITS)
    return slots


@partial(compiled, fastmath=True)
def add_weights(slots: NDArray[np.int32], weights: NDArray[np.generic]) -> NDArray[np.float32]:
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


def token_scores(
    rows: NDArray[np.int32], templates: NDArray[np.int64], weights: NDArray[np.generic]
) -> NDArray[np.float32]:
    scores: NDArray[np.float32] = add_weights(feature_slots(rows, templates, 0, len(rows)), weights)
    scores[rows[:, SHAPE] == LINE_END] = np.where(np.arange(SCORES) == SINGLE, 0, NEVER)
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
