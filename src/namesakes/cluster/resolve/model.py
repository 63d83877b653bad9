"""The rankers of short forms: boosted trees for single chains, and others for leftovers."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from namesakes._util.ragged import Floats, Mask, owners, runs
from namesakes.cluster.model import PRECISION_MARGIN, log_odds, probability
from namesakes.cluster.resolve.features import Comparisons, Features, features_of
from namesakes.ml.trees import Forest
from namesakes.ml.weights import WEIGHTS, Arrays, load_weights, save_weights
from namesakes.options import Settings

SHIPPED = WEIGHTS / "short_forms.npz"
_RANKERS = ("chains", "leftovers")
_SURE_MATCH = 1.4  # the matcher's log-odds from which on it has no doubt
_STRANGERS = 2.0  # log-odds, where the documents of an open collection share no name or term


def _doubt(features: Features) -> Floats:
    """The log-odds against look-alikes and strangers, of whom invented piles have too few."""
    shared = features["neighbours_amount"] + features["document_amount"] + features["same_link"]
    strangers = (shared == 0) & (features["fame"] < 0)
    unlike = np.maximum(_SURE_MATCH - log_odds(features["match"]), 0)
    return np.asarray(unlike + _STRANGERS * strangers * (1 - features["familiarity"]))


@dataclass(frozen=True)
class Ranker:
    forest: Forest
    features: list[str]
    threshold: float  # the least probability at which a short form joins a candidate

    def probabilities(self, features: Features) -> Floats:
        odds = self.forest.log_odds(np.stack([features[x] for x in self.features], 1))
        return probability(odds - _doubt(features))

    def rank(self, pairs: Comparisons, exclusive: Mask, settings: Settings) -> Floats:
        """The probability of each candidate. What the `exclusive` ones leave is that of NIL.

        A rival counts by its size against the largest's, since small ones are often pieces of it.
        """
        chances = self.probabilities(features_of(pairs, settings))
        starts, sizes = runs(pairs.query), pairs.profiles.size[pairs.other] * exclusive
        firsts, whose = starts[:-1], owners(starts)
        weights = np.sqrt(sizes / np.maximum.reduceat(sizes, firsts).clip(1)[whose])
        totals = np.add.reduceat(chances * weights, firsts)[whose] + chances * (1 - weights)
        return np.where(exclusive, chances / np.maximum(totals, 1), chances).astype(np.float32)

    def stricter(self, margin: float) -> Self:
        threshold = probability(log_odds(np.array(self.threshold)) + margin)
        return replace(self, threshold=float(threshold))


@dataclass(frozen=True)
class Rankers:
    chains: Ranker
    leftovers: Ranker

    def save(self, path: Path) -> None:
        arrays: Arrays = {}
        for name in _RANKERS:
            ranker: Ranker = getattr(self, name)
            arrays |= ranker.forest.to_arrays(name)
            arrays[f"{name}_features"] = np.array(ranker.features)
            arrays[f"{name}_threshold"] = np.array(ranker.threshold)
        save_weights(path, arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        arrays = load_weights(path)

        def ranker(name: str) -> Ranker:
            features, threshold = (
                arrays[f"{name}_{x}"].tolist() for x in ("features", "threshold")
            )
            return Ranker(Forest.from_arrays(arrays, name), features, threshold)

        return cls(*map(ranker, _RANKERS))


@cache
def _shipped() -> Rankers:
    return Rankers.load(SHIPPED)


def rankers_for(settings: Settings) -> Rankers:
    shipped = _shipped()
    if not settings.favour_precision:
        return shipped
    return Rankers(*(getattr(shipped, name).stricter(PRECISION_MARGIN) for name in _RANKERS))
