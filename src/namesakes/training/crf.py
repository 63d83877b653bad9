"""Fits the tagger's chain as a conditional random field, on labels that may be partial."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from namesakes._util.compiled import compiled
from namesakes.mentions.tagger import SLOT_BITS, feature_slots
from namesakes.ml.crf import SCORES, add_weights, loss_gradient
from namesakes.ml.linear import step_rows
from namesakes.ml.weights import training_seed

RATE, DROPOUT = 0.1, 0.15
_NEGLIGIBLE = 0.004  # a token's squared error below which nothing is learned


def fit(
    rows: NDArray[np.int32],
    allowed: NDArray[np.int64],
    lines: NDArray[np.int64],
    templates: NDArray[np.int64],
) -> NDArray[np.float32]:
    """The weights, by AdaGrad with a falling rate. `lines` are ranges of tokens, in order."""
    weights = np.zeros((1 << SLOT_BITS, SCORES), np.float32)
    weights[:, -1] = 0.3  # the spare column holds each feature's sum of squared errors
    _descend(rows, allowed, lines, templates, weights, training_seed())
    weights[:, -1] = 0
    return weights


@partial(compiled, cache=False, fastmath=True)
def _descend(
    rows: NDArray[np.int32],
    allowed: NDArray[np.int64],
    lines: NDArray[np.int64],
    templates: NDArray[np.int64],
    weights: NDArray[np.float32],
    seed: int,
) -> None:
    np.random.seed(seed)
    for step, (first, last) in enumerate(lines):
        kept = np.flatnonzero(np.random.random(templates.shape[1]) > DROPOUT)
        slots = np.ascontiguousarray(feature_slots(rows, templates, first, last)[:, kept])
        gradient = loss_gradient(add_weights(slots, weights), allowed[first:last])
        rate = RATE * min(1.0, 2 * (1 - step / len(lines)))
        for at in range(len(slots)):
            step_rows(weights, slots[at], gradient[at, : SCORES - 1], rate, _NEGLIGIBLE)
