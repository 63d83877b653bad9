"""The rankers of short forms: boosted trees for single chains, and others for leftovers."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from namesakes._util.ragged import Floats, Ints, Mask, owners, runs
from namesakes.cluster.evidence import distinct_rows
from namesakes.cluster.model import PRECISION_MARGIN, log_odds, probability
from namesakes.cluster.profiles import name_of
from namesakes.cluster.resolve.features import Comparisons, Features, features_of
from namesakes.cluster.stage2_polysemy import all_pairs
from namesakes.ml.trees import Forest
from namesakes.ml.weights import WEIGHTS, Arrays, load_weights, save_weights
from namesakes.names.matcher import compatible
from namesakes.options import Settings

SHIPPED = WEIGHTS / "short_forms.npz"
_RANKERS = ("chains", "leftovers")
_SERIOUS = 0.3  # the least probability of a rival whose name is compared with the others'
_PIECE = 0.75  # the chance that two with compatible names are one, in a close-knit collection
_STRANGERS = 2.0  # log-odds


def _doubt(features: Features) -> Floats:
    """The log-odds against strangers with one name, of whom the training piles have too few.

    They are of two countries, or their documents share no name or term in an open collection.
    """
    shared = features["neighbours_amount"] + features["document_amount"] + features["same_link"]
    unrelated = ((shared == 0) & (features["fame"] < 0)) * (1 - features["familiarity"])
    return np.asarray(_STRANGERS * np.maximum(unrelated, features["peers_same_nationality"] == 0))


def _pieces(pairs: Comparisons, rivals: Ints) -> tuple[Ints, Ints]:
    """Each two of these candidates that have one query and compatible names, in both orders."""
    one, other = (rivals[side] for side in all_pairs(runs(pairs.query[rivals])))
    forms = (pairs.candidates["other"].take(side) for side in (one, other))
    rows, distinct = distinct_rows(*forms)
    fit = np.array([compatible(name_of(a), name_of(b), "person") for a, b in distinct], bool)[rows]
    return np.append(one[fit], other[fit]), np.append(other[fit], one[fit])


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

        A rival counts for less if it is small, or has a compatible name: it may be a piece of one.
        """
        chances = self.probabilities(features_of(pairs, settings))
        starts, sizes = runs(pairs.query), pairs.profiles.size[pairs.other] * exclusive
        firsts, whose = starts[:-1], owners(starts)
        weights = np.sqrt(sizes / np.maximum.reduceat(sizes, firsts).clip(1)[whose])
        totals = np.add.reduceat(chances * weights, firsts)[whose] + chances * (1 - weights)
        people = pairs.profiles.personal[pairs.other] >= 0.5
        one, other = _pieces(pairs, np.flatnonzero(exclusive & people & (chances > _SERIOUS)))
        familiarity = pairs.profiles.familiarity[pairs.other]
        piece = _PIECE * np.minimum(familiarity[one], familiarity[other])
        np.subtract.at(totals, one, piece * (chances * weights)[other])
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
