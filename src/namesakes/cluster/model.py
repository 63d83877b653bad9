"""The learned part of clustering: two logistic regressions and their thresholds."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from namesakes._util.ragged import Floats
from namesakes.cluster.name_features import Features
from namesakes.errors import NamesakesError
from namesakes.ml.weights import WEIGHTS, Arrays, advise_retraining, load_weights, save_weights
from namesakes.options import Settings

SHIPPED = WEIGHTS / "pairs.npz"
PRECISION_MARGIN = 1.0  # log-odds added to each threshold by `favour_precision`

FORMAT = 2
# Format 1 stored labels in place of these ids, always in this order. The last four are stage 3's.
_IDS_OF_FORMAT_1 = """
    bias near_share near_amount document_share document_amount neighbours_share neighbours_amount
    neighbour_words_share neighbour_words_amount other_language near_topic document_topic
    document_size neighbours_size same_roles echoed_roles other_roles same_qualifiers
    echoed_qualifiers other_qualifiers same_phrase same_word_before other_occupation other_country
    other_region other_kind other_gender same_document told_apart same_link same_confident_link
    other_link one_linked names_match name_rarity word_rarity one_word bare_acronym omitted_words
    edit_distance edit_in_one_language edited_country embedded_country reordered inflected respelled
    misread misspelled nickname initial no_middle no_first no_last no_number acronym romanised
    transliterated translated regional exonym linked_neighbours_amount linked_neighbours_size
    both_zh both_zh_document_share both_zh_neighbour_words_share both_zh_document_topic
    both_zh_name_rarity one_zh one_zh_document_share one_zh_neighbour_words_share
    one_zh_document_topic one_zh_name_rarity same_part by_alias smaller_size larger_size
"""


def probability(log_odds: NDArray[np.floating]) -> Floats:
    return (0.5 + 0.5 * np.tanh(0.5 * log_odds)).astype(np.float32)


def log_odds(chance: NDArray[np.floating]) -> Floats:
    kept = chance.clip(1e-6, 1 - 1e-6)
    return np.asarray(np.log(kept / (1 - kept)), np.float32)


@dataclass(frozen=True)
class Classifier:
    """Weights and a threshold for other things, and for people."""

    weights: dict[str, Floats]  # by feature id
    thresholds: Floats  # the least probability at which to merge

    def contributions(self, features: Features, personal: NDArray[np.bool_]) -> Features:
        """Each feature's part in the log-odds."""
        return {
            name: values * self.weights[name][personal.astype(np.intp)]
            for name, values in features.items()
        }

    def probabilities(self, features: Features, personal: NDArray[np.bool_]) -> Floats:
        """The probability that each pair is one entity. A matrix product would round by batch."""
        sums = np.zeros((2, len(personal)), np.float32)
        for name, values in features.items():
            sums += self.weights[name][:, None] * values
        return probability(np.where(personal, sums[1], sums[0]))

    def with_features_of(self, other: Self) -> Self:
        """The same over the other's features, with the other's weights for those that it lacks."""
        weights = {id: self.weights.get(id, theirs) for id, theirs in other.weights.items()}
        return replace(self, weights=weights)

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
        save_weights(path, arrays, FORMAT)

    @classmethod
    def load(cls, path: Path) -> Self:
        def classifier(stage: str) -> Classifier:
            ids, weights = arrays[f"{stage}_features"].tolist(), arrays[f"{stage}_weights"]
            return Classifier(dict(zip(ids, weights, strict=True)), arrays[f"{stage}_thresholds"])

        try:
            arrays = load_weights(path, [_with_ids])
            return cls(classifier("pairs"), classifier("merges"), arrays["membership"])
        except (KeyError, ValueError) as error:
            raise NamesakesError(f"{path} was not made by `namesakes train pairs`") from error


def _with_ids(arrays: Arrays) -> Arrays:
    """A model of format 1 in format 2."""
    ids = np.array(_IDS_OF_FORMAT_1.split())
    return arrays | {"pairs_features": ids[:-4], "merges_features": ids}


@cache
def _shipped() -> Model:
    return Model.load(SHIPPED)


def check_model(path: Path | None) -> None:
    """Refuses a file that is no pair model, and logs a note if its features are not today's."""
    if path and Model.load(path).merges.weights.keys() != _shipped().merges.weights.keys():
        advise_retraining(path, "pairs")


def model_for(settings: Settings) -> Model:
    """The user's model, or else the shipped one.

    A feature that the user's model lacks has its shipped weight, from which training starts.
    So a conflict such as another gender counts in every model.
    """
    model = _shipped()
    if settings.pairs:
        own = Model.load(settings.pairs)
        pairs = own.pairs.with_features_of(model.pairs)
        model = replace(own, pairs=pairs, merges=own.merges.with_features_of(model.merges))
    if not settings.favour_precision:
        return model
    pairs, merges = model.pairs.stricter(PRECISION_MARGIN), model.merges.stricter(PRECISION_MARGIN)
    return replace(model, pairs=pairs, merges=merges)
