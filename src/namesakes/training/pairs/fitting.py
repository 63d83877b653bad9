"""Logistic regression for pairs: balanced, then recalibrated."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from namesakes.cluster.features import FEATURES, Features
from namesakes.cluster.model import Classifier

Numbers = NDArray[np.floating]

_PULL = 1.0  # towards the starting weights
_PULL_TOGETHER = 1.0  # of the weights for people and for other things


class Examples(NamedTuple):
    features: Features
    personal: NDArray[np.bool_]
    same: NDArray[np.bool_]
    weight: Numbers


def _loss(scores: Numbers, same: NDArray[np.bool_], weight: Numbers) -> tuple[float, Numbers]:
    """The log loss, and its slope at each score."""
    loss = weight @ np.logaddexp(0, np.where(same, -scores, scores))
    return float(loss), weight * (expit(scores) - same)


def calibration(scores: Numbers, same: NDArray[np.bool_], weight: Numbers) -> Numbers:
    """The slope and bias that turn scores into log-odds (Platt's method); 1 and 0 with no data."""
    unchanged = np.array([1.0, 0.0])

    def objective(line: Numbers) -> tuple[float, Numbers]:
        loss, slopes = _loss(line[0] * scores + line[1], same, weight)
        moved = line - unchanged
        gradient = np.array([slopes @ scores, slopes.sum()])
        return loss + _PULL * float(moved @ moved), gradient + 2 * _PULL * moved

    line: Numbers = minimize(objective, unchanged, jac=True, method="L-BFGS-B").x
    return line.astype(np.float32)


def _balanced(examples: Examples) -> Numbers:
    """Weights under which each answer counts the same, among people and among other things."""
    classes = 2 * examples.personal + examples.same
    totals = np.bincount(classes, examples.weight, 4) + 1
    balanced: Numbers = (
        examples.weight * (totals.reshape(2, 2).mean(axis=1).repeat(2) / totals)[classes]
    )
    return balanced


def fit(
    batches: Sequence[Examples], start: Classifier | None, thresholds: Sequence[float]
) -> Classifier:
    """Few examples move the weights of a `start` only a little. It also gives the thresholds."""
    names = list(batches[0].features)
    features = {name: np.concatenate([batch.features[name] for batch in batches]) for name in names}
    _, *columns = zip(*batches, strict=True)
    examples = Examples(features, *map(np.concatenate, columns))
    sides = [examples.personal == personal for personal in (False, True)]
    rows = [np.stack([values[side] for values in features.values()], axis=1) for side in sides]
    weight = _balanced(examples)
    origin = (
        np.array([start.weights[name] for name in names]) if start else np.zeros((len(names), 2))
    )

    def objective(flat: Numbers) -> tuple[float, Numbers]:
        moved = flat.reshape(-1, 2) - origin
        apart = moved - moved[:, ::-1]
        total = _PULL * np.square(moved).sum() + _PULL_TOGETHER * np.square(apart).sum() / 2
        gradient = 2 * _PULL * moved + 2 * _PULL_TOGETHER * apart
        for at, side in enumerate(sides):
            scores = rows[at] @ flat[at::2].astype(np.float32)
            loss, slopes = _loss(scores.astype(float), examples.same[side], weight[side])
            total += loss
            gradient[:, at] += slopes.astype(np.float32) @ rows[at]
        return total, gradient.ravel()

    bounds = [(FEATURES[name].least, FEATURES[name].most) for name in names for _ in sides]
    found = minimize(
        objective,
        origin.ravel(),
        jac=True,
        method="L-BFGS-B",
        bounds=bounds,
        options={"ftol": 1e-6, "maxcor": 30},
    )
    weights = found.x.reshape(-1, 2).astype(np.float32)
    for at, side in enumerate(sides):
        slope, bias = calibration(
            rows[at] @ weights[:, at], examples.same[side], examples.weight[side]
        )
        weights[:, at] *= slope
        weights[names.index("bias"), at] += bias
    least = start.thresholds if start else np.array(thresholds, np.float32)
    return Classifier(dict(zip(names, weights, strict=True)), least)
