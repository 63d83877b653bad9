"""A name that fits several people is at most one of them: E. Darwin, between Emma and Erasmus."""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from namesakes._util.ragged import Floats, Ints, runs
from namesakes.cluster.full_names import Names, incompatible
from namesakes.cluster.middle_names import unseen_middles
from namesakes.cluster.model import log_odds
from namesakes.cluster.profiles import Profiles


def _rivalry(profiles: Profiles, row: int, partners: Ints, masses: Floats) -> list[float]:
    """For each partner of a profile, the mass of those that exclude it, over that of its name."""
    names, kind = list(map(profiles.full_names, partners.tolist())), profiles.kinds[row]
    totals: dict[Names, float] = defaultdict(float)
    for its, mass in zip(names, masses.tolist(), strict=True):
        totals[its] += mass
    own = profiles.full_names(row)
    possible = [its for its in totals if not incompatible(own, its, kind)]
    against = {
        its: sum(totals[it] for it in possible if incompatible(its, it, kind, own)) / totals[its]
        for its in possible
    }
    return [against.get(its, 0.0) for its in names]


def among_rivals(profiles: Profiles, left: Ints, right: Ints, chances: Floats) -> Floats:
    """The probabilities of some merges, given that those with incompatible partners exclude others.

    Each partner has a share in proportion to its odds and its size. But being named often with no
    middle initial makes nobody a likelier bearer of one.
    """
    rows, partners = np.append(left, right), np.append(right, left)
    odds = np.tile(np.exp(log_odds(chances).astype(float)), 2)
    sizes = profiles.size[partners] ** (1 - unseen_middles(profiles, rows, partners))
    masses, rivalry = odds * sizes, np.zeros(len(rows))
    order = np.lexsort([partners, rows])
    for start, end in pairwise(runs(rows[order]).tolist()):
        if end - start > 1:
            its = order[start:end]
            rivalry[its] = _rivalry(profiles, rows[its[0]], partners[its], masses[its])
    return np.asarray(chances / (1 + chances * rivalry.reshape(2, -1).max(axis=0)), np.float32)
