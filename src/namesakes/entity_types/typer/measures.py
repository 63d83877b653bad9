"""How well predicted sets of types match the true ones."""

from collections.abc import Collection, Hashable, Sequence
from typing import NamedTuple

import numpy as np


class SetScore(NamedTuple):
    """Means over the sets, as in the paper."""

    precision: float
    recall: float
    f1: float

    @property
    def harmonic(self) -> float:
        """UFET's measure: the harmonic mean of mean precision and mean recall."""
        return 2 * self.precision * self.recall / ((self.precision + self.recall) or 1)


def set_score(
    predicted: Sequence[Collection[Hashable]], gold: Sequence[Collection[Hashable]]
) -> SetScore:
    counts = [
        (len({*found} & {*true}), len(found), len(true))
        for found, true in zip(predicted, gold, strict=True)
    ]
    hits, found, true = np.transpose(counts)
    shares = hits / np.maximum([found, true, (found + true) / 2], 0.5)
    return SetScore(*shares.mean(1).tolist())
