"""The linker's learned parts: four forests for Chinese, and four for all other languages."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from namesakes._util.ragged import Floats
from namesakes.errors import NamesakesError
from namesakes.link.candidates import CandidateSet, table_of
from namesakes.link.queries import Queries
from namesakes.ml.trees import Forest
from namesakes.ml.weights import WEIGHTS, Arrays, advise_retraining, load_weights, save_weights

SHIPPED = WEIGHTS / "linker.npz"
GENERAL, CHINESE = "general", "chinese"
STEPS = ("screen", "first_pass", "ranker", "nil_detector")
# Raise it when a feature comes, goes or changes its meaning. A model's own columns cannot tell,
# since it keeps only the features that varied in its training.
FEATURE_SET = 3


@dataclass(frozen=True)
class Scorer:
    """A forest, and the features that it reads."""

    forest: Forest
    columns: list[str]

    def log_odds(self, candidates: CandidateSet) -> Floats:
        """Each candidate's score. A feature that is no longer computed is missing: NaN."""
        missing = dict.fromkeys(self.columns, np.full(len(candidates), np.nan))
        return self.forest.log_odds(table_of(missing | candidates.features, self.columns))


Linker = Mapping[str, Scorer]  # by step


@dataclass(frozen=True)
class Model:
    linkers: dict[str, Linker]  # GENERAL, CHINESE or both

    def log_odds(self, step: str, queries: Queries, candidates: CandidateSet) -> Floats:
        """Each candidate's score, by the linker of its chain's language."""
        chinese, odds = queries.chinese[candidates.query], np.empty(len(candidates))
        for language, own in ((GENERAL, ~chinese), (CHINESE, chinese)):
            if own.any():
                odds[own] = self.linkers[language][step].log_odds(
                    candidates if own.all() else candidates.take(own)
                )
        return odds

    def save(self, path: Path) -> None:
        arrays: Arrays = {"feature_set": np.array(FEATURE_SET)}
        for language, linker in self.linkers.items():
            for step, scorer in linker.items():
                arrays |= scorer.forest.to_arrays(f"{language}_{step}")
                arrays[f"{language}_{step}_columns"] = np.array(scorer.columns)
        save_weights(path, arrays)

    @staticmethod
    def load(path: Path | None) -> "Model":
        """The shipped model, with a file's linkers in place of its own. A file is read once."""
        changed = path.stat().st_mtime_ns if path and path.exists() else None
        own = _linkers(path, changed) if path else {}
        return Model(own if len(own) == 2 else _linkers(SHIPPED, None) | own)


def check_model(path: Path) -> None:
    """Refuses a file that is no linker, and logs a note if its features are not today's."""
    Model.load(path)
    if load_weights(path).get("feature_set", 1) != FEATURE_SET:
        advise_retraining(path, "linker")


@lru_cache(maxsize=4)
def _linkers(path: Path, changed: int | None) -> dict[str, Linker]:
    arrays = load_weights(path)

    def scorer(name: str) -> Scorer:
        return Scorer(Forest.from_arrays(arrays, name), arrays[f"{name}_columns"].tolist())

    found: dict[str, Linker] = {
        language: {step: scorer(f"{language}_{step}") for step in STEPS}
        for language in (GENERAL, CHINESE)
        if all(f"{language}_{step}_columns" in arrays for step in STEPS)
    }
    if not found:
        raise NamesakesError(f"{path} was not made by this version's `namesakes train linker`")
    return found
