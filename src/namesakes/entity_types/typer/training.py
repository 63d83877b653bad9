"""From typed mentions to a typer. The development set ends training, and sets its threshold."""

import logging
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from namesakes._util.ragged import Floats, Ragged
from namesakes.entity_types.typer.examples import TypedMention
from namesakes.entity_types.typer.features import Features, Featurizer
from namesakes.entity_types.typer.loops import Ints
from namesakes.entity_types.typer.max_margin import Learner, blank_scorer
from namesakes.entity_types.typer.model import Typer
from namesakes.entity_types.typer.scorer import numbered
from namesakes.entity_types.typer.set_features import constraint_graph, make_structure
from namesakes.entity_types.typer.settings import Settings
from namesakes.errors import NamesakesError
from namesakes.ml.linear import logistic_regression

Edges = Sequence[tuple[str, str]]  # of the type graph: (child, parent)

IDLE_EPOCHS = 2
LEAST_GAIN = 0.0005
MOST_INDICATORS = 1_000_000
MOST_DEV = 20_000

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Examples:
    """Extracted features, and the true sets."""

    features: Features
    gold: Sequence[Sequence[str]]


def inventory(mentions: Iterable[TypedMention], others: Iterable[str] = ()) -> list[str]:
    """The mentions' types by falling frequency, and then the others."""
    counts = Counter(dict.fromkeys(others, 0))
    counts.update(type for mention in mentions for type in mention.types)
    return sorted(counts, key=lambda type: (-counts[type], type))


def train_typer(
    train: Sequence[TypedMention],
    dev: Sequence[TypedMention],
    settings: Settings,
    edges: Edges = (),
    other_types: Iterable[str] = (),
) -> Typer:
    """A trained typer. `other_types`, which `train` lacks, can be predicted by hints alone."""
    train, dev = ([mention for mention in part if mention.types] for part in (train, dev))
    if not train or not dev:
        raise NamesakesError("Training needs mentions with types, to learn from and to tune on")
    if {*inventory(train)}.isdisjoint(inventory(dev)):
        raise NamesakesError("The development set has none of the training set's types")
    ((lang, _),) = Counter(mention.lang for mention in train).most_common(1)
    featurizer = Featurizer(inventory(train, other_types), settings.sources, lang, settings.encoder)
    dev = dev[:: 1 + (len(dev) - 1) // MOST_DEV]
    log.info("Extracting the features of %s mentions", f"{len(train) + len(dev):,}")

    def extracted(mentions: Sequence[TypedMention]) -> Examples:
        return Examples(featurizer(mentions), [mention.types for mention in mentions])

    return fit(extracted(train), extracted(dev), list(featurizer.types), lang, settings, edges)


def fit(
    train: Examples,
    dev: Examples,
    types: list[str],
    lang: str,
    settings: Settings,
    edges: Edges = (),
) -> Typer:
    """Train on extracted features. `types` is their `inventory`."""
    gold, links = in_numbers(train.gold, edges, types)
    hashes, counts = frequent(train.features.indicators)
    features, dev_features = numbered(train.features, hashes), numbered(dev.features, hashes)
    patterns = links if settings.structure == "graph" else []
    scorer = blank_scorer(features, hashes, gold, len(types))
    structure = make_structure(gold, len(types), patterns, settings.set_size)
    constraint = constraint_graph(settings.constraint, gold, len(types), links)
    typer = Typer(types, lang, settings, scorer, structure, constraint)

    learner, tuner = Learner(scorer, structure, features, gold, settings), Tuner(dev.gold, types)
    best, best_f1, best_epoch = typer, -1.0, 0
    for epoch in range(1, settings.epochs + 1):
        scorer, structure = learner.epoch()
        typer = replace(typer, scorer=scorer, structure=structure)
        typer, f1 = tuner.tuned(typer, scorer.all_scores(dev_features))
        log.info("Epoch %d: set F1 %.1f on the development set", epoch, 100 * f1)
        if f1 > best_f1 + LEAST_GAIN:
            best, best_f1, best_epoch = typer, f1, epoch
        elif epoch - best_epoch >= IDLE_EPOCHS:
            break
    typer = replace(best, scorer=best.scorer.pruned(settings.most_weights, counts))
    scores = typer.scores(dev.features)
    return tuner.calibrated(tuner.tuned(typer, scores)[0], scores)


def in_numbers(
    sets: Sequence[Sequence[str]], edges: Edges, types: Sequence[str]
) -> tuple[Ragged, list[tuple[int, int]]]:
    """Some sets, and the edges that join two of `types`, with each type as its number."""
    numbers = {type: number for number, type in enumerate(types)}
    gold = Ragged.of([[numbers[type] for type in dict.fromkeys(true)] for true in sets])
    return gold, [(numbers[a], numbers[b]) for a, b in edges if a in numbers and b in numbers]


def frequent(indicators: Ragged) -> tuple[Ints, NDArray[np.int64]]:
    """The hashes that get weights, and their counts. Only a small corpus keeps those seen once."""
    hashes, counts = np.unique(indicators.items, return_counts=True)
    least = 1 if len(hashes) < MOST_INDICATORS // 10 else 2
    while np.count_nonzero(counts >= least) > MOST_INDICATORS:
        least += 1
    return hashes[counts >= least], counts[counts >= least]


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
        sets = typer.decode(scores)
        evidence = typer.evidence(scores, sets).astype(np.float64)
        # One made-up case of each outcome lets the fit go on where all are right, or all wrong.
        evidence = np.vstack([evidence, evidence.mean(0), evidence.mean(0)])
        right = np.append(self._right(sets), [True, False])
        return replace(typer, calibration=logistic_regression(evidence, right).astype(np.float32))
