"""What the development set decides: a model's threshold, and its probabilities."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from namesakes._util.ragged import Floats, Ragged
from namesakes.entity_types.typer.model import Typer


class Tuner:
    """Tunes a typer on development mentions, given their scores. `gold` holds their true sets."""

    def __init__(self, gold: Sequence[Collection[str]], types: Sequence[str]) -> None:
        numbers = {type: number for number, type in enumerate(types)}
        known = Ragged.of([[numbers[type] for type in true if type in numbers] for true in gold])
        self._true = np.zeros((len(gold), len(types)), np.bool_)
        self._true[known.owners, known.items] = True
        self._sizes = np.array([len({*true}) for true in gold])

    def _right(self, sets: Ragged) -> NDArray[np.bool_]:
        return np.asarray(self._true[sets.owners, sets.items])

    def _f1(self, typer: Typer, scores: Floats) -> float:
        sets = typer.decode(scores)
        hits = np.bincount(sets.owners, self._right(sets))
        return float(np.mean(2 * hits / (sets.sizes + self._sizes)))

    def tuned(self, typer: Typer, scores: Floats) -> tuple[Typer, float]:
        """The typer with its threshold moved for as long as that gains, and its set F1."""
        best = self._f1(typer, scores)
        for step in (-0.5, 0.5, -0.125, 0.125):
            while True:
                moved = replace(typer, threshold=typer.threshold + step)
                if (f1 := self._f1(moved, scores)) <= best:
                    break
                typer, best = moved, f1
        return typer, best

    def calibrated(self, typer: Typer, scores: Floats) -> Typer:
        from sklearn.linear_model import LogisticRegression

        sets = typer.decode(scores)
        evidence = typer.evidence(scores, sets).astype(np.float64)
        # One made-up case of each outcome lets the fit go on where all are right, or all wrong.
        evidence = np.vstack([evidence, evidence.mean(0), evidence.mean(0)])
        right = np.append(self._right(sets), [True, False])
        regression = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
        weights = regression.fit(evidence, right).coef_[0]
        return replace(typer, calibration=weights.astype(np.float32))
