"""A linear-chain CRF over labelled spans: its gradient, and the probability of each span.

A token's tag is OUTSIDE, or a label with the token's place in its span (the BIOES scheme). Every
well-formed sequence of tags is allowed, and transitions have no weights.
"""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from namesakes._util.compiled import compiled

OUTSIDE = 0
BEGIN, INSIDE, END, SINGLE = range(1, 5)  # a tag is 4 * label + place
_LOWEST_SCORE = -30.0  # below a token's best, so that no path's probability rounds to zero

Floats = NDArray[np.float64]


def odds_of(scores: NDArray[np.float32]) -> Floats:
    """The odds of each token's tags, from their scores."""
    lowered = (scores - scores.max(axis=1, keepdims=True)).clip(_LOWEST_SCORE)
    return np.asarray(np.exp(lowered), np.float64)


def loss_gradient(scores: NDArray[np.float32], evidence: Floats) -> NDArray[np.float32]:
    """The gradient of the negative log likelihood of labels that may be partial.

    `evidence` has the likelihood of each token's labelling under each of its tags.
    """
    odds = odds_of(scores)
    return (_marginals(odds.copy()) - _marginals(odds * evidence)).astype(np.float32)


@partial(compiled, fastmath=True)
def _forward_backward(odds: Floats) -> tuple[Floats, Floats]:
    """The forward and backward weights at each gap between tokens. `odds` is rescaled in place.

    A gap's state is the label of the span that runs across it or, in the last column, none.
    """
    length, labels = len(odds), odds.shape[1] // 4
    forward, backward = np.zeros((length + 1, labels + 1)), np.zeros((length + 1, labels + 1))
    forward[0, labels] = 1
    for at in range(length):
        closed = forward[at, labels]
        ending, total = closed * odds[at, OUTSIDE], 0.0
        for label in range(labels):
            tag, going = 4 * label, forward[at, label]
            ending += closed * odds[at, tag + SINGLE] + going * odds[at, tag + END]
            forward[at + 1, label] = closed * odds[at, tag + BEGIN] + going * odds[at, tag + INSIDE]
            total += forward[at + 1, label]
        forward[at + 1, labels] = ending
        scale = 1 / (total + ending)
        for state in range(labels + 1):
            forward[at + 1, state] *= scale
        for tag in range(odds.shape[1]):
            odds[at, tag] *= scale
    backward[length, labels] = 1 / forward[length, labels]
    for at in range(length - 1, -1, -1):
        closed = backward[at + 1, labels]
        backward[at, labels] = closed * odds[at, OUTSIDE]
        for label in range(labels):
            tag, going = 4 * label, backward[at + 1, label]
            backward[at, labels] += closed * odds[at, tag + SINGLE] + going * odds[at, tag + BEGIN]
            backward[at, label] = closed * odds[at, tag + END] + going * odds[at, tag + INSIDE]
    return forward, backward


def _marginals(odds: Floats) -> Floats:
    """The probability of each token's tags, written over `odds`."""
    forward, backward = _forward_backward(odds)
    before, after = forward[:-1], backward[1:]
    odds[:, OUTSIDE] *= before[:, -1] * after[:, -1]
    odds[:, BEGIN::4] *= before[:, -1:] * after[:, :-1]
    odds[:, INSIDE::4] *= before[:, :-1] * after[:, :-1]
    odds[:, END::4] *= before[:, :-1] * after[:, -1:]
    odds[:, SINGLE::4] *= before[:, -1:] * after[:, -1:]
    return odds


@compiled
def likely_spans(odds: Floats, least: float) -> tuple[NDArray[np.int64], Floats]:
    """The spans whose probability is above `least`, in order. `odds` is rescaled in place.

    Each has a row with its first and last token, and one with its probability under each label.
    """
    forward, backward = _forward_backward(odds)
    labels, most = odds.shape[1] // 4, int(len(odds) / least) + 1
    spans, probabilities = np.empty((most, 2), np.int64), np.empty((most, labels))
    opened, found = np.empty(labels), 0
    for first in range(len(odds)):
        opened[:] = forward[first, labels]
        for last in range(first, len(odds)):
            closing, continuing = (SINGLE, BEGIN) if last == first else (END, INSIDE)
            ends = goes_on = 0.0
            for label in range(labels):
                share = opened[label] * odds[last, 4 * label + closing] * backward[last + 1, labels]
                probabilities[found, label] = share
                opened[label] *= odds[last, 4 * label + continuing]
                ends += share
                goes_on += opened[label] * backward[last + 1, label]
            if ends > least:
                spans[found, 0], spans[found, 1] = first, last
                found += 1
            if goes_on <= least:
                break
    return spans[:found], probabilities[:found]
