"""Structured max-margin training with the set-F1 loss, by AdaGrad on the primal."""

from dataclasses import replace

import numpy as np

from namesakes._util.ragged import Floats, Ragged
from namesakes.entity_types.typer.decoder import COMPLETE, loss_augmented
from namesakes.entity_types.typer.features import HINTS, Features
from namesakes.entity_types.typer.loops import Ints
from namesakes.entity_types.typer.scorer import (
    Batch,
    Scorer,
    Weights,
    conjunction_gradient,
    hint_gradient,
)
from namesakes.entity_types.typer.set_features import COMMON_TYPES, Structure, count_features
from namesakes.entity_types.typer.settings import Settings
from namesakes.ml.linear import step_dense, step_sparse
from namesakes.ml.weights import training_seed

MARGIN = 10.0  # that the true set should have over one that shares no type with it
BATCH = 64
HIDDEN = 256
CONJUNCTION_RATE, HINT_RATE, BIAS_RATE, STRUCTURE_RATE = 0.1, 0.3, 0.1, 0.1
HIDDEN_RATE, OUTPUT_RATE = 0.01, 0.03
WIDE = 2100  # inputs; with more, as from an encoder, the hidden layer takes smaller steps
DROPOUT = 0.3
COMMON_WEIGHTS = 40_000_000  # at most, for conjunctions with common types, seen or not


def blank_scorer(features: Features, hashes: Ints, gold: Ragged, types: int) -> Scorer:
    """An untrained scorer for the indicators in `hashes`, by which `features` are numbered."""
    conjoined = _conjoined(features.indicators, len(hashes), gold, types)
    sample = features.vectors[:: 1 + len(features.vectors) // 10_000].astype(np.float32)
    inputs, hidden = sample.shape[1] + 1, HIDDEN if sample.size else 0
    shares = (np.bincount(gold.items, minlength=types) + 0.5) / len(gold.offsets)
    random = np.random.default_rng(training_seed())
    weights = Weights(
        conjunctions=np.zeros(len(conjoined.items), np.float32),
        hints=np.zeros(HINTS, np.float32),
        bias=np.log(shares / (1 - shares), dtype=np.float32),
        hidden=random.normal(0, 0.5 / np.sqrt(inputs), (inputs, hidden)).astype(np.float32),
        output=np.zeros((hidden, types), np.float32),
    )
    # A language's own vectors are zero for the other languages, which must not magnify them.
    spread = sample.std(0) / np.sqrt((sample != 0).mean(0, np.float32) + 1e-6)
    return Scorer(hashes, conjoined, sample.mean(0), (spread > 0) / (spread + 1e-3), weights)


def _conjoined(indicators: Ragged, count: int, gold: Ragged, types: int) -> Ragged:
    """For each indicator, as many common types as fit, and the others that it occurs with."""
    from scipy.sparse import hstack

    common = min(types, COMMON_TYPES, COMMON_WEIGHTS // max(count, 1))
    full = Ragged(np.arange(count + 1) * common, np.tile(np.arange(common, dtype=np.int32), count))
    if common == types:
        return full
    rare = indicators.matrix(count).T @ gold.matrix(types)[:, common:]
    return Ragged.of_matrix(hstack([full.matrix(common), rare.tocsr().sorted_indices()], "csr"))


class Learner:
    """Changes the weights of `scorer` and `structure` in place. `features` are numbered."""

    def __init__(
        self,
        scorer: Scorer,
        structure: Structure,
        features: Features,
        gold: Ragged,
        settings: Settings,
    ) -> None:
        self.scorer, self.structure, self.features, self.gold = scorer, structure, features, gold
        self.settings = settings
        self._squares = Weights(*map(np.ones_like, scorer.weights))
        self._structure_squares = np.ones_like(structure.weights)
        self._random = np.random.default_rng(training_seed())
        self._means: list[Floats] = []

    def epoch(self) -> tuple[Scorer, Structure]:
        """Pass over the mentions once, and give the running mean of the weights."""
        indicators = self.features.indicators
        kept = self._random.random(len(indicators.items), np.float32) >= DROPOUT
        features = self.features._replace(indicators=indicators.where(kept))
        mentions = self._random.permutation(np.flatnonzero(self.gold.sizes))
        for start in range(0, len(mentions), BATCH):
            self._learn(features, mentions[start : start + BATCH])
        weights = self.scorer.weights
        now = [weights.conjunctions * np.float32(1 - DROPOUT), *weights[1:], self.structure.weights]
        pairs = zip(self._means or now, now, strict=True)
        self._means = [np.add(mean, part) / 2 for mean, part in pairs]
        scorer = replace(self.scorer, weights=Weights(*self._means[:-1]))
        return scorer, self.structure._replace(weights=self._means[-1])

    def _learn(self, features: Features, batch: Batch) -> None:
        scorer, weights, squares = self.scorer, self.scorer.weights, self._squares
        inputs = scorer.inputs(features, batch)
        hidden = scorer.hidden(inputs)
        kept = (self._random.random(hidden.shape, np.float32) >= DROPOUT) / np.float32(1 - DROPOUT)
        hidden *= kept
        errors = self._errors(scorer.scores(features, batch, hidden), self.gold.take(batch))
        places, values = conjunction_gradient(features.indicators, batch, scorer.conjoined, errors)
        step_sparse(weights.conjunctions, squares.conjunctions, places, values, CONJUNCTION_RATE)
        hints = hint_gradient(features.hints, features.strengths, batch, errors)
        step_dense(weights.hints, squares.hints, hints, HINT_RATE)
        step_dense(weights.bias, squares.bias, errors.sum(0), BIAS_RATE)
        if hidden.size:
            hidden_errors = errors @ weights.output.T
            hidden_errors *= kept * (hidden > 0)
            rate = HIDDEN_RATE * min(1, WIDE / inputs.shape[1])
            step_dense(weights.output, squares.output, hidden.T @ errors, OUTPUT_RATE)
            step_dense(weights.hidden, squares.hidden, inputs.T @ hidden_errors, rate)

    def _errors(self, scores: Floats, gold: Ragged) -> Floats:
        """The hinge's gradient: the most violating set less the true one. Pairs learn here."""
        structure = self.structure
        rival = loss_augmented(scores, structure, COMPLETE, self.settings.patience, gold, MARGIN)
        errors = np.zeros_like(scores)
        errors[rival.owners, rival.items] += 1
        errors[gold.owners, gold.items] -= 1
        if self.settings.structure != "unstructured":
            counts = np.zeros_like(structure.weights)
            count_features(structure, rival, 1.0, counts)
            count_features(structure, gold, -1.0, counts)
            step_dense(structure.weights, self._structure_squares, counts, STRUCTURE_RATE)
        return errors
