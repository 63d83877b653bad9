"""Each token's scores for the CRF, from the weights of its hashed features."""

import numpy as np
from numpy.typing import NDArray

from namesakes._util.compiled import compiled
from namesakes.mentions.tagger.tokens import CHINESE, LINE_END, SHAPE
from namesakes.ml.crf import NEVER, SCORES, SINGLE, add_weights

SLOT_BITS = 20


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


def token_scores(
    rows: NDArray[np.int32], templates: NDArray[np.int64], weights: NDArray[np.generic]
) -> NDArray[np.float32]:
    scores: NDArray[np.float32] = add_weights(feature_slots(rows, templates, 0, len(rows)), weights)
    scores[rows[:, SHAPE] == LINE_END] = np.where(np.arange(SCORES) == SINGLE, 0, NEVER)
    return scores
