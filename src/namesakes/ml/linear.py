"""Linear models: AdaGrad and softmax regression over hashed features, and logistic regression.

`squares` holds each weight's sum of squared gradients, and must start above zero. Numba's disk
cache misses a change in another file, so compile a loop that calls these with `cache=False`.
"""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from namesakes._util.compiled import compiled

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]

_inlined = partial(compiled, fastmath=True, error_model="numpy", forceinline=True)


@_inlined
def _step_size(squares: Floats, place: int, square: float, rate: float) -> Any:
    """AdaGrad's step size for a weight, once `square` has been added to its sum."""
    squares[place] += square
    return np.float32(rate) / np.sqrt(squares[place])


@_inlined
def step(weights: Floats, squares: Floats, place: int, gradient: float, rate: float) -> None:
    """Update one weight."""
    weights[place] -= _step_size(squares, place, gradient * gradient, rate) * gradient


@_inlined
def step_sparse(
    weights: Floats, squares: Floats, places: Ints, gradient: Floats, rate: float
) -> None:
    """Update the weights at `places`, in turn."""
    for index, place in enumerate(places):
        step(weights, squares, place, gradient[index], rate)


@_inlined
def step_dense(weights: Floats, squares: Floats, gradient: Floats, rate: float) -> None:
    """Update all weights of a contiguous array."""
    weights, squares, gradient = weights.ravel(), squares.ravel(), gradient.ravel()
    for place in range(len(weights)):
        step(weights, squares, place, gradient[place], rate)


@_inlined
def step_rows(table: Floats, rows: Ints, gradient: Floats, rate: float, least: float) -> None:
    """Update some rows by one gradient, if its squared norm is over `least`.

    A row's weights share one sum of squares, in its last column.
    """
    squares, square = table[:, -1], 0.0
    for part in gradient:
        square += part * part
    if square > least:
        for row in rows:
            size = _step_size(squares, row, square, rate)
            for column in range(len(gradient)):
                table[row, column] -= size * gradient[column]


@compiled
def softmax_regression(
    slots: Ints,
    starts: Ints,
    labels: Ints,
    importance: Floats,
    order: Ints,
    shape: tuple[int, int],
    rate: float,
) -> Floats:
    """A weight for each slot and label. Example `i` has `slots[starts[i] : starts[i + 1]]`."""
    table = np.zeros((shape[0], shape[1] + 1))
    table[:, -1] = 1
    for example in order:
        own = slots[starts[example] : starts[example + 1]]
        scores = table[own].sum(axis=0)[:-1]
        gradient = np.exp(scores - scores.max())
        gradient /= gradient.sum()
        gradient[labels[example]] -= 1
        gradient *= importance[example]
        step_rows(table, own, gradient, rate, 0.0)
    return table[:, :-1]


def logistic_regression(rows: Floats, labels: NDArray[np.bool_], tolerance: float = 1e-4) -> Floats:
    """The weights of a few dense features, by Newton's method, with a unit Gaussian prior."""

    def loss(weights: Floats) -> Any:
        return (
            np.logaddexp(0, np.where(labels, -1, 1) * (rows @ weights)).sum()
            + weights @ weights / 2
        )

    weights, gain = np.zeros(rows.shape[1]), np.inf
    while True:
        chances = np.exp(-np.logaddexp(0, -rows @ weights))
        gradient = rows.T @ (chances - labels) + weights
        if not max(np.abs(gradient).max(), gain) > tolerance * len(rows):
            return weights
        hessian = (rows.T * (chances * (1 - chances))) @ rows + np.eye(len(weights))
        change = np.linalg.solve(hessian, gradient)
        gain = gradient @ change / 2
        while loss(weights - change) > loss(weights):
            change /= 2
        weights = weights - change
