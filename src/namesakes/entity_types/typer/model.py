"""A trained typer: what it predicts, and its file."""

import json
import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import accumulate, chain, islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from namesakes._util.batches import batches
from namesakes._util.files import atomic
from namesakes._util.ragged import Floats, Ragged
from namesakes.entity_types.typer import decoder
from namesakes.entity_types.typer.examples import TypedMention
from namesakes.entity_types.typer.features import HINTS, Features, Featurizer
from namesakes.entity_types.typer.scorer import QUANTUM, Scorer, Weights, numbered
from namesakes.entity_types.typer.set_features import SIZES, Structure, pair_support
from namesakes.entity_types.typer.settings import SOURCES, Settings
from namesakes.errors import NamesakesError
from namesakes.ml.weights import WEIGHTS, Arrays, load_weights, save_weights

SHIPPED = WEIGHTS / "typer.npz"
VERSION = 1  # of the arrays below
AT_ONCE = 4096  # mentions
EVIDENCE = 6  # the columns of `Typer.evidence`, which `calibration` weighs

Types = dict[str, float]  # with their probabilities, the likeliest first

log = logging.getLogger(__name__)


@dataclass
class Typer:
    types: list[str]  # by falling frequency in training
    lang: str
    settings: Settings
    scorer: Scorer
    structure: Structure
    constraint: Ragged
    threshold: float = 0.0  # what each type in a set costs; chosen on the development set
    calibration: Floats = field(default_factory=lambda: np.zeros(EVIDENCE, np.float32))
    lost_sources: tuple[str, ...] = ()  # changed or gone since training

    @cached_property
    def featurizer(self) -> Featurizer:
        return Featurizer(self.types, self.settings.sources, self.lang, self.settings.encoder)

    @cached_property
    def _filled(self) -> Scorer:
        return self.scorer.filled()

    def predict(self, mentions: Sequence[TypedMention]) -> list[Types]:
        """The types of each mention, from its sentence alone."""
        return self.predict_entities([[mention] for mention in mentions])

    def predict_entities(self, entities: Sequence[Sequence[TypedMention]]) -> list[Types]:
        """The types of each entity, from the mean of its mentions' scores; none without any."""
        found: list[Types] = []
        for batch in batches(filter(None, entities), AT_ONCE, len):
            scores = self.scores(self.featurizer(list(chain.from_iterable(batch))))
            found += self.named(pooled(scores, list(map(len, batch))))
        answers = iter(found)
        return [next(answers) if mentions else {} for mentions in entities]

    def scores(self, features: Features) -> Floats:
        """Each mention's score for each single type."""
        same_width = features.vectors.shape[1] == len(self.scorer.centre)
        if not (same_width or {"vectors", "finder"} & {*self.lost_sources}):
            raise NamesakesError("The model's encoder or word vectors have changed; train it again")
        return self._filled.all_scores(numbered(features, self.scorer.hashes))

    def decode(self, scores: Floats) -> Ragged:
        if self.settings.structure == "unstructured":
            return decoder.above(scores, self.threshold)
        scores = scores - np.float32(self.threshold)
        return decoder.decode(scores, self.structure, self.constraint, self.settings.patience)

    def evidence(self, scores: Floats, sets: Ragged) -> Floats:
        """The calibration features of each type in each set."""
        owners, sizes = sets.owners, sets.sizes
        own = scores[owners, sets.items]
        gain = own + pair_support(self.structure, sets)
        mean = (np.bincount(owners, own) / sizes)[owners]
        columns = [own, gain, mean, np.log(sizes)[owners], np.log1p(sets.items), np.ones_like(own)]
        return np.stack(columns, 1, dtype=np.float32)

    def named(self, scores: Floats) -> list[Types]:
        sets = self.decode(scores)
        chances = (1 + np.tanh(self.evidence(scores, sets) @ self.calibration / 2)) / 2
        order = np.lexsort((-chances, sets.owners))
        names = [self.types[type] for type in sets.items[order].tolist()]
        ranked = zip(names, chances[order].tolist(), strict=True)
        return [dict(islice(ranked, size)) for size in sets.sizes.tolist()]

    def save(self, path: Path) -> None:
        scorer, structure = self.scorer, self.structure
        about = {"version": VERSION, "types": self.types, "lang": self.lang}
        about |= {"settings": asdict(self.settings), "threshold": self.threshold}
        about |= {"largest": structure.largest, "source_versions": SOURCES}
        arrays: Arrays = {
            "typer": np.frombuffer(json.dumps(about).encode(), np.uint8),
            "hashes": np.diff(scorer.hashes, prepend=np.int32(0)),
            "centre": scorer.centre,
            "scale": scorer.scale,
            **scorer.weights._asdict(),
            "conjunctions": (scorer.weights.conjunctions / QUANTUM).round().astype(np.int8),
            **_packed("conjoined", scorer.conjoined),
            **_packed("partners", structure.partners),
            **_packed("constraint", self.constraint),
            "slots": structure.slots,
            "structure": structure.weights,
            "calibration": self.calibration,
        }
        with atomic(path) as scratch:
            save_weights(scratch, arrays)

    @classmethod
    def load(cls, path: Path = SHIPPED) -> "Typer":
        arrays = load_weights(path)
        if "typer" not in arrays:
            raise NamesakesError(f"{path} is not a model that `namesakes train typer` made")
        try:
            about = json.loads(arrays["typer"].tobytes())
            if about["version"] != VERSION:
                raise NamesakesError(f"{path} is not a typer of version {VERSION}; train it again")
            return _unpacked_typer(about, arrays, _lost_sources(about, path))
        except (KeyError, TypeError, ValueError) as error:
            raise NamesakesError(f"The model {path} is damaged: {error}") from error


def pooled(scores: Floats, counts: Sequence[int]) -> Floats:
    """The mean of each run of rows."""
    if len(counts) == len(scores):
        return scores
    sums = np.add.reduceat(scores, [0, *accumulate(counts[:-1])])
    return np.asarray(sums / np.array(counts, np.float32)[:, None])


def _packed(name: str, rows: Ragged) -> Arrays:
    parts: Arrays = {name: rows.items, f"{name}_sizes": rows.sizes}
    return {
        key: part.astype(np.min_scalar_type(part.max(initial=0))) for key, part in parts.items()
    }


def _unpacked(name: str, arrays: Arrays, count: int, below: int) -> Ragged:
    """A stored ragged array, with its indices checked, since compiled loops check none."""
    rows = Ragged.of_sizes(arrays[f"{name}_sizes"], arrays[name].astype(np.int32))
    _check(len(rows.sizes) == count and rows.offsets[-1] == len(rows.items), name)
    _check(_within(rows.items, below) and _within(rows.sizes, 1 << 31), name)
    return rows


def _within(numbers: NDArray[Any], below: int) -> bool:
    return bool(numbers.min(initial=0) >= 0 and numbers.max(initial=0) < below)


def _check(sound: bool, name: str) -> None:
    if not sound:
        raise ValueError(f"its {name} do not fit the rest")


def _lost_sources(about: dict[str, Any], path: Path) -> tuple[str, ...]:
    """The model's sources that have changed or gone. Files of 0.1.0 name no versions."""
    sources, versions = about["settings"]["sources"], about.get("source_versions", {})
    lost = {source for source in sources if SOURCES.get(source) != versions.get(source, 1)}
    if lost & {"parse", "finder"}:  # only the first columns of the vectors can be missing
        lost |= {"vectors"} & {*sources}
    if lost == {*sources}:
        raise NamesakesError(f"All the features of {path} have changed; train it again")
    if lost:
        note = "%s runs without its changed features (%s). Retraining will do better."
        log.warning(note, path, ", ".join(sorted(lost)))
    return tuple(sorted(lost))


def _unpacked_typer(about: dict[str, Any], arrays: Arrays, lost: tuple[str, ...]) -> Typer:
    sources = tuple(source for source in about["settings"]["sources"] if source not in lost)
    settings = Settings(**about["settings"] | {"sources": sources})
    types, hashes = len(about["types"]), arrays["hashes"].cumsum(dtype=np.int32)
    weights = Weights(*(arrays[name].astype(np.float32) for name in Weights._fields))
    weights.conjunctions[:] *= QUANTUM
    conjoined = _unpacked("conjoined", arrays, len(hashes), types)
    partners = _unpacked("partners", arrays, types, types)
    constraint = _unpacked("constraint", arrays, types * (settings.constraint != "complete"), types)
    slots, pairs, largest = arrays["slots"], arrays["structure"], about["largest"]
    _check(weights.conjunctions.shape == conjoined.items.shape, "conjunctions")
    _check(weights.bias.shape == (types,) and weights.hints.shape == (HINTS,), "weights")
    _check(slots.shape == partners.items.shape and _within(slots, len(pairs)), "pairs")
    _check(0 < largest < len(pairs) - SIZES, "set sizes")
    inputs, hidden = weights.hidden.shape
    _check(arrays["centre"].shape == arrays["scale"].shape == (inputs - 1,), "vectors")
    _check(weights.output.shape == (hidden, types), "hidden weights")
    _check(arrays["calibration"].shape == (EVIDENCE,), "probabilities")
    return Typer(
        about["types"],
        about["lang"],
        settings,
        Scorer(hashes, conjoined, arrays["centre"], arrays["scale"], weights),
        Structure(partners, slots, pairs, largest, settings.set_size),
        constraint,
        about["threshold"],
        arrays["calibration"],
        lost,
    )
