"""Trains the pair classifier, stage 3's indicators and their thresholds from labelled documents."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from namesakes._util.arrow import encode, with_columns
from namesakes._util.ragged import Ints, owners
from namesakes.cluster import Settings, assign, group, split
from namesakes.cluster.feature_table import FEATURES
from namesakes.cluster.features import are_personal, merge_features, pair_features
from namesakes.cluster.model import Classifier, Model, log_odds
from namesakes.cluster.name_features import Features, name_features
from namesakes.cluster.pile import Pile
from namesakes.cluster.profiles import Profiles
from namesakes.cluster.resolve.short_chains import are_short
from namesakes.cluster.stage2_polysemy import batches, pairs_within
from namesakes.cluster.stage3_synonymy import eligible, ordered
from namesakes.errors import NamesakesError
from namesakes.evaluate.gold import GoldDocument
from namesakes.evaluate.measures import b_cubed
from namesakes.kb.base import KnowledgeBase
from namesakes.link import link_chains
from namesakes.ml.weights import training_seed
from namesakes.records import CHAINS, LINKS
from namesakes.training.augment.close_knit import close_knit_views
from namesakes.training.augment.collections import views
from namesakes.training.labelled import labelled_shards
from namesakes.training.project_chinese import chinese_forms

Numbers = NDArray[np.floating]

_PULL = 1.0  # towards the starting weights
_PULL_TOGETHER = 1.0  # of the weights for people and for other things

THRESHOLDS = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
# Stage 2 starts cautious: stage 3 can undo a split with the evidence of whole clusters.
_FIRST_THRESHOLDS = {"pairs": (0.7, 0.8), "merges": (0.4, 0.6)}  # other things, people
# In B-cubed. Two trainings differ by about as much, so a smaller gain is chance.
_WORTH_A_MOVE = 0.01
_PART = 30  # small, so that frequent names give few pairs, and stage 3 learns to rejoin parts
_SETTINGS = Settings()
_UNCALIBRATED = np.array([1, 0], np.float32)


class Examples(NamedTuple):
    features: Features
    personal: NDArray[np.bool_]
    same: NDArray[np.bool_]
    weight: Numbers


def _loss(scores: Numbers, same: NDArray[np.bool_], weight: Numbers) -> tuple[float, Numbers]:
    """The log loss, and its slope at each score."""
    loss = weight @ np.logaddexp(0, np.where(same, -scores, scores))
    return float(loss), weight * (expit(scores) - same)


def calibration(scores: Numbers, same: NDArray[np.bool_], weight: Numbers) -> Numbers:
    """The slope and bias that turn scores into log-odds (Platt's method); 1 and 0 with no data."""
    unchanged = np.array([1.0, 0.0])

    def objective(line: Numbers) -> tuple[float, Numbers]:
        loss, slopes = _loss(line[0] * scores + line[1], same, weight)
        moved = line - unchanged
        gradient = np.array([slopes @ scores, slopes.sum()])
        return loss + _PULL * float(moved @ moved), gradient + 2 * _PULL * moved

    line: Numbers = minimize(objective, unchanged, jac=True, method="L-BFGS-B").x
    return line.astype(np.float32)


def _balanced(examples: Examples) -> Numbers:
    """Weights under which each answer counts the same, among people and among other things."""
    classes = 2 * examples.personal + examples.same
    totals = np.bincount(classes, examples.weight, 4) + 1
    balanced: Numbers = (
        examples.weight * (totals.reshape(2, 2).mean(axis=1).repeat(2) / totals)[classes]
    )
    return balanced


def fit(
    batches: Sequence[Examples], start: Classifier | None, thresholds: Sequence[float]
) -> Classifier:
    """Few examples move the weights of a `start` only a little. It also gives the thresholds."""
    names = list(batches[0].features)
    features = {name: np.concatenate([batch.features[name] for batch in batches]) for name in names}
    _, *columns = zip(*batches, strict=True)
    examples = Examples(features, *map(np.concatenate, columns))
    sides = [examples.personal == personal for personal in (False, True)]
    rows = [np.stack([values[side] for values in features.values()], axis=1) for side in sides]
    weight = _balanced(examples)
    origin = (
        np.array([start.weights[name] for name in names]) if start else np.zeros((len(names), 2))
    )

    def objective(flat: Numbers) -> tuple[float, Numbers]:
        moved = flat.reshape(-1, 2) - origin
        apart = moved - moved[:, ::-1]
        total = _PULL * np.square(moved).sum() + _PULL_TOGETHER * np.square(apart).sum() / 2
        gradient = 2 * _PULL * moved + 2 * _PULL_TOGETHER * apart
        for at, side in enumerate(sides):
            scores = rows[at] @ flat[at::2].astype(np.float32)
            loss, slopes = _loss(scores.astype(float), examples.same[side], weight[side])
            total += loss
            gradient[:, at] += slopes.astype(np.float32) @ rows[at]
        return total, gradient.ravel()

    bounds = [(FEATURES[name].least, FEATURES[name].most) for name in names for _ in sides]
    found = minimize(
        objective,
        origin.ravel(),
        jac=True,
        method="L-BFGS-B",
        bounds=bounds,
        options={"ftol": 1e-6, "maxcor": 30},
    )
    weights = found.x.reshape(-1, 2).astype(np.float32)
    for at, side in enumerate(sides):
        slope, bias = calibration(
            rows[at] @ weights[:, at], examples.same[side], examples.weight[side]
        )
        weights[:, at] *= slope
        weights[names.index("bias"), at] += bias
    least = start.thresholds if start else np.array(thresholds, np.float32)
    return Classifier(dict(zip(names, weights, strict=True)), least)


def labelled_chains(gold: Sequence[GoldDocument], kbs: Sequence[KnowledgeBase]) -> pa.Table:
    """The grouped chains of the labelled mentions. `entity` numbers each one's commonest label."""
    numbers: dict[str, int] = {}
    shards = []
    for chains, labels in labelled_shards(gold):
        table = group(chains.filter(chains["reported"]), link_chains(chains, kbs))
        entities = []
        for chain in table["chain"].to_pylist():
            if (entity := labels[chain].entity) is None:
                raise NamesakesError('To train on them, mentions need a "gold" or "kb" label')
            entities.append(numbers.setdefault(entity, len(numbers)))
        shards.append(table.append_column("entity", pa.array(entities, pa.int64())))
    if not numbers:
        raise NamesakesError("There are no labelled names to train on")
    return pa.concat_tables(shards)


def _column_of(table: pa.Table, column: str, chains: Ints | pa.ChunkedArray) -> Ints:
    found: Ints = (
        table[column].take(pc.index_in(chains, table["chain"].combine_chunks())).to_numpy()
    )
    return found


def _collections(labelled: pa.Table, kbs: Sequence[KnowledgeBase]) -> Iterator[pa.Table]:
    chains = [chain for chain in labelled.to_pylist() if chain["name"].strip()]
    names = (name for c in chains if c["lang"] == "en" for name in (c["name"], *c["neighbours"]))
    chinese = chinese_forms(names, kbs)
    for view in (view for made in (views, close_knit_views) for view in made(chains, chinese)):
        table = pa.Table.from_pylist(view, labelled.schema)
        yield group(table, table)


def _pair_examples(collection: pa.Table) -> Iterator[Examples]:
    """Every pair within a group, weighted so that each chain counts once, as in B-cubed."""
    for profiles, parts in batches(collection, _SETTINGS, _PART, Pile.of([collection], "doc")):
        pairs = pairs_within(profiles, parts)
        features = pair_features(profiles, pairs, _SETTINGS)
        entities = _column_of(collection, "entity", pa.array(profiles.profile))
        weight = 2 / np.diff(parts)[owners(parts)][pairs.left] * features["names_match"]
        same = entities[pairs.left] == entities[pairs.right]
        yield Examples(features, are_personal(profiles, pairs), same, weight)


def _in_rounds(profiles: Profiles, entity: Ints) -> Iterator[Examples]:
    """The candidates of stage 3's first round; then each entity in two, as in its last rounds."""
    random = np.random.default_rng([training_seed(), len(profiles)])
    _, firsts, halves = np.unique(2 * entity + random.integers(2, size=len(entity)), True, True)
    grown = profiles.pooled(halves)
    order = grown.profile.argsort()
    grown = grown.pooled(order.argsort())
    is_grown = (np.bincount(halves) > 1)[order]
    rounds = (
        (profiles, entity, np.ones(len(entity), bool)),
        (grown, entity[firsts][order], is_grown),
    )
    for clusters, who, is_new in rounds:
        pairs = eligible(clusters, _SETTINGS)
        pairs = pairs.take(is_new[pairs.left] | is_new[pairs.right])
        pairs = pairs.take(name_features(clusters, pairs)["names_match"] > 0)
        same = who[pairs.left] == who[pairs.right]
        features = merge_features(clusters, pairs, _SETTINGS)
        yield Examples(features, are_personal(clusters, pairs), same, np.ones(len(same)))


def _merge_examples(collection: pa.Table, model: Model) -> tuple[list[Examples], Examples]:
    """Candidate pairs of profiles; and each member's mean log-odds, with whether it belongs."""
    full, pile = collection.filter(~are_short(collection)), Pile.of([collection], "doc")
    members, table, _ = split(full if len(full) else collection, _SETTINGS, model, _PART, pile)
    entities = _column_of(collection, "entity", members["chain"])
    counts = Counter(zip(members["profile"].to_pylist(), entities.tolist(), strict=True))
    commonest = dict(key for key, _ in reversed(counts.most_common()))
    profiles = ordered(table)
    entity = np.array([commonest[profile] for profile in profiles.profile.tolist()])
    means = members["confidence"].to_numpy()
    belongs = entities == entity[profiles.profile.searchsorted(members["profile"].to_numpy())]
    membership = Examples({"mean": log_odds(means)}, means < 1, belongs, 1.0 * (means < 1))
    return list(_in_rounds(profiles, entity)), membership


def _people(chains: pa.Table) -> pa.Table:
    """The labelled ones of some `identified_chains`, as `labelled_chains` gives them."""
    grouped = group(chains.select(CHAINS.names), chains.select(LINKS.names))
    entities = encode(chains["identity"].combine_chunks())[0]
    return with_columns(grouped, entity=entities).filter(chains["identity"].is_valid())


def _fit(
    labelled: pa.Table, kbs: Sequence[KnowledgeBase], start: Model | None, real: Iterable[pa.Table]
) -> Model:
    collections = [labelled] * bool(start) + list(_collections(labelled, kbs))
    examples = [batch for collection in collections for batch in _pair_examples(collection)]
    if not any(batch.same.any() for batch in examples):
        raise NamesakesError("No entity has the same name in two documents: nothing to learn from")
    pairs = fit(examples, start.pairs if start else None, _FIRST_THRESHOLDS["pairs"])
    model = Model(pairs, pairs, _UNCALIBRATED)
    collections += map(_people, real)
    merges, members = zip(*(_merge_examples(table, model) for table in collections), strict=True)
    means = np.concatenate([batch.features["mean"] for batch in members])
    belongs = np.concatenate([batch.same for batch in members])
    membership = calibration(means, belongs, np.concatenate([batch.weight for batch in members]))
    examples = [batch for rounds in merges for batch in rounds]
    return Model(
        pairs,
        fit(examples, start.merges if start else None, _FIRST_THRESHOLDS["merges"]),
        membership,
    )


def score(collection: pa.Table, model: Model) -> float:
    """B-cubed F1 over the mentions of a table of labelled chains."""
    assigned = assign(collection, _SETTINGS, model)
    clusters = _column_of(assigned, "cluster", collection["chain"])
    counts = collection["mentions"].to_numpy()
    gold = collection["entity"].to_numpy().repeat(counts)
    return b_cubed(gold.tolist(), clusters.repeat(counts).tolist()).f1


def choose_thresholds(model: Model, dev: Sequence[pa.Table], say: Callable[[str], None]) -> Model:
    """Moves each of the four thresholds in turn until the mean B-cubed falls."""

    def with_threshold(stage: str, personal: int, value: float) -> Model:
        classifier: Classifier = getattr(model, stage)
        thresholds = classifier.thresholds.copy()
        thresholds[personal] = value
        moved = replace(classifier, thresholds=thresholds)
        return replace(model, pairs=moved) if stage == "pairs" else replace(model, merges=moved)

    best = fmean(score(collection, model) for collection in dev)
    for stage, personal in (("pairs", 1), ("pairs", 0), ("merges", 1), ("merges", 0)):
        now = float(getattr(model, stage).thresholds[personal])
        lower = [value for value in reversed(THRESHOLDS) if value < now - 0.01]
        for values in (lower, [value for value in THRESHOLDS if value > now + 0.01]):
            for value in values:
                trial = with_threshold(stage, personal, value)
                found = fmean(score(collection, trial) for collection in dev)
                if found < best:
                    break
                if found > best + _WORTH_A_MOVE:
                    model, best = trial, found
        chosen = getattr(model, stage).thresholds[personal]
        whom = "people" if personal else "other things"
        say(f"Threshold of {stage} for {whom}: {chosen:.2f} (B-cubed {100 * best:.1f})")
    return model


def train_pairs(
    labelled: pa.Table,
    dev: Sequence[pa.Table] | None,
    start: Model | None,
    say: Callable[[str], None],
    kbs: Sequence[KnowledgeBase] = (),
    real: Iterable[pa.Table] = (),
) -> Model:
    """A model from labelled chains. `dev` chooses the thresholds; if empty, `labelled` does.

    With None, the thresholds stay as they start.
    The language links of `kbs` project English chains into Chinese. Stage 3 also learns from the
    `real` collections.
    """
    model = _fit(labelled, kbs, start, real)
    return model if dev is None else choose_thresholds(model, dev or [labelled], say)
