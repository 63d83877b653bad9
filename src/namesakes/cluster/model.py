"""The learned part of clustering: two logistic regressions and their thresholds."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from namesakes.cluster.bags import Floats
from namesakes.cluster.settings import Settings
from namesakes.errors import NamesakesError
from namesakes.ml.weights import WEIGHTS, Arrays, load_weights, save_weights

SHIPPED = WEIGHTS / "pairs.npz"
PRECISION_MARGIN = 1.0  # log-odds added to each threshold by `favour_precision`

Features = dict[str, Floats]


def probability(log_odds: NDArray[np.floating]) -> Floats:
    return (0.5 + 0.5 * np.tanh(0.5 * log_odds)).astype(np.float32)


def log_odds(chance: NDArray[np.floating]) -> Floats:
    kept = chance.clip(1e-6, 1 - 1e-6)
    return np.asarray(np.log(kept / (1 - kept)), np.float32)


@dataclass(frozen=True)
class Classifier:
    """Weights and a threshold for other things, and for people."""

    weights: dict[str, Floats]  # by feature
    thresholds: Floats  # the least probability at which to merge

    def contributions(self, features: Features, personal: NDArray[np.bool_]) -> Features:
        """Each feature's part in the log-odds."""
        return {
            name: values * self.weights[name][personal.astype(np.intp)]
            for name, values in features.items()
        }

    def probabilities(self, features: Features, personal: NDArray[np.bool_]) -> Floats:
        """That each pair is one entity. No matrix product: its rounding would vary by batch."""
        sums = np.zeros((2, len(personal)), np.float32)
        for name, values in features.items():
            sums += self.weights[name][:, None] * values
        return probability(np.where(personal, sums[1], sums[0]))

    def stricter(self, margin: float) -> Self:
        return replace(self, thresholds=probability(log_odds(self.thresholds) + margin))


@dataclass(frozen=True)
class Model:
    """The paper's tau is 1 less the threshold of `pairs`; lambda is that of `merges`."""

    pairs: Classifier  # stage 2, over chains
    merges: Classifier  # stage 3, over profiles
    membership: Floats  # slope and bias from a member's mean log-odds to those of its belonging

    def save(self, path: Path) -> None:
        arrays: Arrays = {"membership": self.membership}
        for stage, classifier in (("pairs", self.pairs), ("merges", self.merges)):
            arrays[f"{stage}_features"] = np.array(list(classifier.weights))
            arrays[f"{stage}_weights"] = np.array(list(classifier.weights.values()))
            arrays[f"{stage}_thresholds"] = classifier.thresholds
        save_weights(path, arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        arrays = load_weights(path)

        def classifier(stage: str) -> Classifier:
            names, weights = arrays[f"{stage}_features"].tolist(), arrays[f"{stage}_weights"]
            return Classifier(dict(zip(names, weights, strict=True)), arrays[f"{stage}_thresholds"])

        try:
            return cls(classifier("pairs"), classifier("merges"), arrays["membership"])
        except KeyError as error:
            raise NamesakesError(f"{path} was not made by `namesakes train pairs`") from error


@cache
def _shipped() -> Model:
    return Model.load(SHIPPED)


def model_for(settings: Settings) -> Model:
    model = Model.load(settings.pairs) if settings.pairs else _shipped()
    if model.merges.weights.keys() != _shipped().merges.weights.keys():
        raise NamesakesError(f"{settings.pairs} was made by another version; train it again")
    if not settings.favour_precision:
        return model
    pairs, merges = model.pairs.stricter(PRECISION_MARGIN), model.merges.stricter(PRECISION_MARGIN)
    return replace(model, pairs=pairs, merges=merges)
