"""The exact decoder that the typer's greedy one is compared with."""

import numpy as np

from namesakes._util.ragged import Floats
from namesakes.entity_types.typer.loops import Ints
from namesakes.entity_types.typer.set_features import Structure, add_pair_scores, growth_score


def exhaustive(scores: Floats, structure: Structure, types: Ints) -> list[int]:
    """The very best set of some few `types`, for one mention: a check on the greedy decoder."""
    sets = (np.arange(1, 1 << len(types))[:, None] >> np.arange(len(types))) & 1
    sets = sets[sets.sum(1) <= structure.largest]
    pairs = np.zeros((len(types), len(scores)), np.float32)
    for type, gains in zip(types, pairs, strict=True):
        add_pair_scores(structure, type, gains)
    growth = np.cumsum([growth_score(structure, size) for size in range(structure.largest)])
    totals = (sets * (scores[types] + sets @ pairs[:, types] / 2)).sum(1) + growth[sets.sum(1) - 1]
    return sorted(types[sets[totals.argmax()] > 0].tolist())
