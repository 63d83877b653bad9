from collections import defaultdict
from itertools import product

import numpy as np
import pytest

from namesakes.ml.crf import BEGIN, END, INSIDE, OUTSIDE, likely_spans, loss_gradient, odds_of

LENGTH, TAGS = 4, 9  # two labels


def spans_of(tags):
    """A sequence's spans with their labels, or None if it is not well formed."""
    spans, opened = [], None
    for at, tag in enumerate(tags):
        label, place = ((tag - 1) // 4, (tag - 1) % 4 + 1) if tag else (None, OUTSIDE)
        continues = place in (INSIDE, END)
        if continues != bool(opened) or (opened and opened[1] != label):
            return None
        if place == BEGIN:
            opened = at, label
        elif place not in (INSIDE, OUTSIDE):
            spans.append((opened[0] if opened else at, at, label))
            opened = None
    return None if opened else spans


PATHS = [tags for tags in product(range(TAGS), repeat=LENGTH) if spans_of(tags) is not None]


def path_weights(odds):
    return odds[np.arange(LENGTH), PATHS].prod(axis=1)


@pytest.mark.parametrize("seed", range(5))
def test_a_spans_probability_is_that_of_the_paths_with_it(seed):
    odds = odds_of(2 * np.random.default_rng(seed).standard_normal((LENGTH, TAGS), np.float32))
    weights, expected = path_weights(odds), defaultdict(lambda: np.zeros(2))
    for tags, weight in zip(PATHS, weights / weights.sum(), strict=True):
        for first, last, label in spans_of(tags):
            expected[first, last][label] += weight
    likely = sorted(span for span, shares in expected.items() if shares.sum() > 0.05)
    spans, probabilities = likely_spans(odds, 0.05)
    assert list(map(tuple, spans.tolist())) == likely
    assert probabilities == pytest.approx(np.array([expected[span] for span in likely]))


@pytest.mark.parametrize("seed", range(5))
def test_the_gradient_is_the_slope_of_the_loss_on_partial_labels(seed):
    random = np.random.default_rng(seed)
    scores, direction = random.standard_normal((2, LENGTH, TAGS))
    evidence = random.choice([0, 0.3, 1], (LENGTH, TAGS))
    evidence[:, OUTSIDE] = 1

    def loss(step):
        odds = np.exp(scores + step * direction)
        return -np.log(path_weights(odds * evidence).sum() / path_weights(odds).sum())

    slope = (loss_gradient(scores.astype(np.float32), evidence) * direction).sum()
    assert slope == pytest.approx((loss(1e-4) - loss(-1e-4)) / 2e-4, abs=1e-3)
