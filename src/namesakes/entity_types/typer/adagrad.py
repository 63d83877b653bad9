"""AdaGrad's steps. `squares` sums each weight's squared gradients, starting from one."""

import numpy as np

from namesakes.entity_types.typer.features import HINTS
from namesakes.entity_types.typer.rows import Floats, Rows, compiled, row
from namesakes.entity_types.typer.scorer import Batch, leading_run


@compiled
def _move(weights: Floats, squares: Floats, place: int, gradient: float, rate: float) -> None:
    squares[place] += gradient * gradient
    weights[place] -= np.float32(rate) * gradient / np.sqrt(squares[place])


@compiled
def step(weights: Floats, squares: Floats, gradient: Floats, rate: float) -> None:
    weights, squares, gradient = weights.ravel(), squares.ravel(), gradient.ravel()
    for place in range(len(weights)):
        _move(weights, squares, place, gradient[place], rate)


@compiled
def step_conjunctions(
    indicators: Rows,
    batch: Batch,
    conjoined: Rows,
    weights: Floats,
    squares: Floats,
    errors: Floats,
    rate: float,
) -> None:
    """`errors` is the gradient of the batch's scores."""
    for index, mention in enumerate(batch):
        its_errors = errors[index]
        wrong = np.flatnonzero(its_errors)
        if not len(wrong):
            continue
        for indicator in row(indicators, mention):
            types, start = row(conjoined, indicator), conjoined.starts[indicator]
            run = leading_run(types)
            for type in wrong:
                place = type if type < run else run + np.searchsorted(types[run:], type)
                if type < run or (place < len(types) and types[place] == type):
                    _move(weights, squares, start + place, its_errors[type], rate)


@compiled
def hint_gradient(hints: Rows, strengths: Floats, batch: Batch, errors: Floats) -> Floats:
    gradient = np.zeros(HINTS, np.float32)
    for index, mention in enumerate(batch):
        for place in range(hints.starts[mention], hints.starts[mention + 1]):
            type, hint = divmod(hints.items[place], HINTS)
            gradient[hint] += errors[index, type] * strengths[place]
    return gradient
