"""From typed mentions to a typer. The development set ends training, and sets its threshold."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from namesakes.entity_types.typer.decoder import COMPLETE
from namesakes.entity_types.typer.examples import TypedMention
from namesakes.entity_types.typer.features import Features, Featurizer
from namesakes.entity_types.typer.learner import Learner, blank_scorer, conjoin
from namesakes.entity_types.typer.model import Typer
from namesakes.entity_types.typer.rows import Floats, Rows
from namesakes.entity_types.typer.settings import Settings
from namesakes.entity_types.typer.structure import (
    co_occurrence,
    make_structure,
    neighbours,
    parents,
)
from namesakes.errors import NamesakesError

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
    """`other_types` are those of the inventory that `train` lacks. Only hints can reach them."""
    train, dev = ([mention for mention in part if mention.types] for part in (train, dev))
    if not train or not dev:
        raise NamesakesError("Training needs mentions with types, to learn from and to tune on")
    ((lang, _),) = Counter(mention.lang for mention in train).most_common(1)
    featurizer = Featurizer(inventory(train, other_types), settings.sources, lang, settings.encoder)
    dev = dev[:: 1 + (len(dev) - 1) // MOST_DEV]
    log.info("Extracting the features of %s mentions", f"{len(train) + len(dev):,}")
    parts = (Examples(featurizer(part), [each.types for each in part]) for part in (train, dev))
    return fit(*parts, list(featurizer.types), lang, settings, edges)


def fit(
    train: Examples,
    dev: Examples,
    types: list[str],
    lang: str,
    settings: Settings,
    edges: Edges = (),
) -> Typer:
    """Train on extracted features. `types` is their `inventory`."""
    numbers = {type: number for number, type in enumerate(types)}
    gold = Rows.of([[numbers[type] for type in dict.fromkeys(true)] for true in train.gold])
    links = [(numbers[a], numbers[b]) for a, b in edges if a in numbers and b in numbers]
    hashes, counts = _frequent(train.features.indicators)
    scorer = blank_scorer(train.features, hashes, gold, len(types))
    features, dev_features = scorer.numbered(train.features), scorer.numbered(dev.features)
    conjoin(scorer, features, gold)
    patterns = links if settings.structure == "graph" else []
    structure = make_structure(gold, len(types), patterns, settings.set_size)
    constraint = constraint_graph(settings.constraint, gold, len(types), links)
    uncalibrated = np.zeros(0, np.float32)
    typer = Typer(types, lang, settings, scorer, structure, constraint, 0.0, uncalibrated)

    learner = Learner(scorer, structure, features, gold, settings)
    judge = _Judge(
        Rows.of([[numbers[t] for t in {*true} if t in numbers] for true in dev.gold]),
        dev,
        len(types),
    )
    best, best_f1, best_epoch = typer, -1.0, 0
    for epoch in range(1, settings.epochs + 1):
        scorer, structure = learner.epoch()
        typer, f1 = judge.tuned(
            replace(typer, scorer=scorer, structure=structure), scorer.all_scores(dev_features)
        )
        log.info("Epoch %d: set F1 %.1f on the development set", epoch, 100 * f1)
        if f1 > best_f1 + LEAST_GAIN:
            best, best_f1, best_epoch = typer, f1, epoch
        elif epoch - best_epoch >= IDLE_EPOCHS:
            break
    typer = replace(best, scorer=best.scorer.pruned(settings.most_weights, counts))
    scores = typer.scores(dev.features)
    typer, _ = judge.tuned(typer, scores)
    return judge.calibrated(typer, scores)


def constraint_graph(name: str, gold: Rows, types: int, links: Sequence[tuple[int, int]]) -> Rows:
    if name == "complete":
        return COMPLETE
    return neighbours(
        co_occurrence(gold, types) if name == "co-occurrence" else parents(links, types)
    )


def _frequent(indicators: Rows) -> tuple[np.ndarray, np.ndarray]:
    """The hashes that get weights, and their counts. Only a small corpus keeps those seen once."""
    hashes, counts = np.unique(indicators.items, return_counts=True)
    least = 1 if len(hashes) < MOST_INDICATORS // 10 else 2
    while np.count_nonzero(counts >= least) > MOST_INDICATORS:
        least += 1
    return hashes[counts >= least], counts[counts >= least]


class _Judge:
    """The development set's true types."""

    def __init__(self, gold: Rows, dev: Examples, types: int) -> None:
        self._true = gold.matrix(types).astype(bool).toarray()
        self._sizes = np.array([len({*true}) for true in dev.gold])

    def _right(self, sets: Rows) -> np.ndarray:
        return np.asarray(self._true[sets.owners, sets.items])

    def _f1(self, typer: Typer, scores: Floats) -> float:
        sets = typer.decode(scores)
        return float(
            np.mean(2 * np.bincount(sets.owners, self._right(sets)) / (sets.sizes + self._sizes))
        )

    def tuned(self, typer: Typer, scores: Floats) -> tuple[Typer, float]:
        """Move the threshold while that gains; with the F1 that it then has."""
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
        evidence = typer.evidence(scores, sets)
        # One made-up case of each outcome lets the fit go on where all are right, or all wrong.
        evidence = np.vstack([evidence, *[evidence.mean(0)] * 2])
        right = np.append(self._right(sets), [True, False])
        fitted = LogisticRegression(fit_intercept=False, solver="newton-cholesky").fit(
            evidence, right
        )
        return replace(typer, calibration=fitted.coef_[0].astype(np.float32))
