"""What speaks for and against two sets of chains being one entity."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from namesakes._util.arrow import with_columns
from namesakes.cluster.constraints import Summary
from namesakes.cluster.feature_table import FEATURES
from namesakes.cluster.features import are_personal, merge_features, pair_features
from namesakes.cluster.incremental import pooled_samples
from namesakes.cluster.model import model_for
from namesakes.cluster.pile import Pile
from namesakes.cluster.profiles import Pairs
from namesakes.options import Settings


class Weighing(NamedTuple):
    """A classifier's view of one pair."""

    names: tuple[str, str]
    probability: float
    threshold: float
    evidence: dict[str, float]  # each feature's part in the log-odds, by its label
    conflict: str | None  # what would rule out a merge in stage 3


def shared_address(sides: list[pa.Table]) -> str | None:
    ours, theirs = (set(pc.list_flatten(side["addresses"]).to_pylist()) for side in sides)
    return min(ours & theirs, default=None)


def score_sides(
    sides: list[pa.Table], settings: Settings, stage: int, stored: list[pa.Table]
) -> Weighing | None:
    """How stage 2 or 3 scores two sets of chains by their likeliest forms. None if unrelated.

    `stored` is a sample of the collection's chains, with PILE_COLUMNS.
    """
    chains = pa.concat_tables(
        with_columns(side, profile=pa.repeat(number, len(side)))
        for number, side in enumerate(sides)
    )
    profiles, model = pooled_samples(chains, settings, Pile.of(stored)), model_for(settings)
    if set(sides[0]["group"].to_pylist()) & set(sides[1]["group"].to_pylist()):
        profiles.part[:] = 0
    forms = np.meshgrid(*(list(profiles.bags["forms"].bag(row)) for row in (0, 1)))
    rows = np.zeros(forms[0].size, np.int64)
    pairs = Pairs(rows, rows + 1, forms[0].ravel(), forms[1].ravel())
    classifier = model.pairs if stage == 2 else model.merges
    features = (pair_features if stage == 2 else merge_features)(profiles, pairs, settings)
    if not features["names_match"].any():
        return None
    personal = are_personal(profiles, pairs)
    chances = classifier.probabilities(features, personal) * features["names_match"]
    best, labels = int(chances.argmax()), profiles.bags["forms"].labels or []
    left, right = (labels[side[best]].partition(" ")[2] for side in pairs[2:])
    parts = classifier.contributions(features, personal)
    prior = parts.pop("bias") + parts.pop("names_match")
    parts = {FEATURES[id].label: part for id, part in parts.items()}
    parts["before any evidence"] = prior
    ours, theirs = (Summary.of(profiles, row, settings) for row in (0, 1))
    return Weighing(
        (left, right),
        float(chances[best]),
        float(classifier.thresholds[int(personal[best])]),
        {name: float(values[best]) for name, values in parts.items()},
        ours.conflict(theirs, len(chains)),
    )
