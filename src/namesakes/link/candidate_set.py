"""A contest is one chain's candidates. The linker describes and narrows many contests at once."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from namesakes._util.ragged import Ints, Mask, owners, runs
from namesakes.link.vectors import Floats

Features = dict[str, NDArray[Any]]  # a value for each candidate; NaN is evidence that is missing


def table_of(features: Mapping[str, NDArray[Any]], columns: Sequence[str]) -> NDArray[np.float32]:
    return np.array([features[column] for column in columns], np.float32).T


@dataclass(frozen=True)
class CandidateSet:
    """Candidates, with those of one query together."""

    query: Ints
    row: Ints  # in the knowledge base
    features: Features

    def __len__(self) -> int:
        return len(self.row)

    @cached_property
    def starts(self) -> Ints:
        """Where each contest starts."""
        return runs(self.query)[:-1]

    @cached_property
    def contest(self) -> Ints:
        """The number of each candidate's contest."""
        return owners(np.append(self.starts, len(self)))

    @property
    def rank(self) -> Ints:
        """Each candidate's position in its contest."""
        return np.arange(len(self)) - self.starts[self.contest]

    def take(self, at: Ints | Mask) -> "CandidateSet":
        at = np.flatnonzero(at) if at.dtype == bool else at
        features = {name: values[at] for name, values in self.features.items()}
        return CandidateSet(self.query[at], self.row[at], features)

    def having(self, features: Features) -> "CandidateSet":
        return CandidateSet(self.query, self.row, self.features | features)

    def ranked(self, name: str, scores: Floats, most: int | Ints) -> "CandidateSet":
        """Each contest's best candidates in order, with their scores as the feature `name`."""
        order = np.lexsort((-scores, self.query))
        return self.having({name: scores}).take(order[self.rank < most])

    def with_margins(self, names: Iterable[str]) -> "CandidateSet":
        """The same, with each candidate's lead over its best rival in these features."""
        names = list(names)
        values = table_of(self.features, names)
        best = np.fmax.reduceat(values, self.starts)[self.contest]
        is_best = values == best
        alone = np.add.reduceat(is_best, self.starts, dtype=np.int32)[self.contest] == 1
        second = np.fmax.reduceat(np.where(is_best, np.nan, values), self.starts)[self.contest]
        leads = values - np.where(is_best & alone, second, best)
        return self.having({f"{name} lead": leads[:, at] for at, name in enumerate(names)})
