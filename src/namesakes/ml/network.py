"""A residual network of dilated convolutions over a text's tokens (after Strubell et al., 2017).

Halfway up, each token also gets the mean state of its repeats, wherever in the text they stand.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namesakes._util.compiled import compiled

DILATIONS = (1, 2, 4, 8, 1, 2)
POOLED_LAYER = 4  # the repeats' mean is added before it

States = NDArray[np.float32]


class Network(NamedTuple):
    entry: States  # inputs by width
    kernels: States  # for each layer, width by the widths of the left, own and right taps
    biases: States
    pooling: States
    exit: States  # width by outputs

    def __call__(self, inputs: States, groups: NDArray[np.int64]) -> States:
        """The outputs for one text. A token's repeats are those with its number in `groups`."""
        states = inputs @ self.entry
        active = np.maximum(states, 0)
        for layer, dilation in enumerate(DILATIONS):
            if layer == POOLED_LAYER:
                states += _mean_of_others(active, groups) @ self.pooling
                active = np.maximum(states, 0)
            _add_taps(states, active @ self.kernels[layer], self.biases[layer], dilation, active)
        return np.asarray(active @ self.exit)


@compiled
def _add_taps(states: States, taps: States, bias: States, dilation: int, active: States) -> None:
    """Finish a convolution: add it to `states`, and write their positive parts to `active`."""
    length, width = states.shape
    nothing = np.zeros(width, np.float32)
    for at in range(length):
        left = taps[at - dilation, :width] if at >= dilation else nothing
        right = taps[at + dilation, 2 * width :] if at + dilation < length else nothing
        own, state, positive = taps[at, width : 2 * width], states[at], active[at]
        for unit in range(width):
            state[unit] += left[unit] + own[unit] + right[unit] + bias[unit]
        for unit in range(width):
            positive[unit] = max(state[unit], np.float32(0))


@compiled
def _mean_of_others(states: States, groups: NDArray[np.int64]) -> States:
    sizes, width = np.bincount(groups), states.shape[1]
    sums, means = np.zeros((len(sizes), width), np.float32), np.empty_like(states)
    for at, group in enumerate(groups):
        for unit in range(width):
            sums[group, unit] += states[at, unit]
    for at, group in enumerate(groups):
        share = np.float32(1 / max(1, sizes[group] - 1))
        for unit in range(width):
            means[at, unit] = (sums[group, unit] - states[at, unit]) * share
    return means
