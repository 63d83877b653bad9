"""The candidates of many queries as columns, which the linker describes and narrows at once."""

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
        """Where each query's candidates start."""
        return runs(self.query)[:-1]

    @cached_property
    def group(self) -> Ints:
        """Each candidate's query, numbered among those that have candidates."""
        return owners(np.append(self.starts, len(self)))

    @property
    def rank(self) -> Ints:
        """Each candidate's position among those of its query."""
        return np.arange(len(self)) - self.starts[self.group]

    def take(self, at: Ints | Mask) -> "CandidateSet":
        at = np.flatnonzero(at) if at.dtype == bool else at
        features = {name: values[at] for name, values in self.features.items()}
        return CandidateSet(self.query[at], self.row[at], features)

    def having(self, features: Features) -> "CandidateSet":
        return CandidateSet(self.query, self.row, self.features | features)

    def ranked(self, name: str, scores: Floats, most: int | Ints) -> "CandidateSet":
        """Each query's best candidates in order, with their scores as the feature `name`."""
        order = np.lexsort((-scores, self.query))
        return self.having({name: scores}).take(order[self.rank < most])

    def with_margins(self, names: Iterable[str]) -> "CandidateSet":
        """The same, with each candidate's margin over its best rival in these features."""
        names = list(names)
        values = table_of(self.features, names)
        best = np.fmax.reduceat(values, self.starts)[self.group]
        is_best = values == best
        alone = np.add.reduceat(is_best, self.starts, dtype=np.int32)[self.group] == 1
        second = np.fmax.reduceat(np.where(is_best, np.nan, values), self.starts)[self.group]
        leads = values - np.where(is_best & alone, second, best)
        return self.having({f"{name} lead": leads[:, at] for at, name in enumerate(names)})
