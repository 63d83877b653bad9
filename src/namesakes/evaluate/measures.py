"""The measures, as plain functions on two aligned sequences with one label for each mention.

A cluster label is anything hashable. None means that this side lacks the mention: the system
missed it, or the gold does not have it. A link label is an id, or None for NIL.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from collections.abc import Set as AbstractSet
from itertools import compress
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

Labels = Sequence[Hashable]
_Integers = NDArray[np.int64]

_MAIN_MENTIONS = 5
_WHOLE_SHARE = 0.9


class Score(NamedTuple):
    """Precision, recall and their harmonic mean, each from 0 to 1."""

    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, precision: float, recall: float) -> Self:
        return cls(precision, recall, _ratio(2 * precision * recall, precision + recall))

    @classmethod
    def of_counts(cls, right: float, system: float, gold: float) -> Self:
        return cls.of(_ratio(right, system), _ratio(right, gold))


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0


class _Overlaps(NamedTuple):
    """The pairs of a gold and a system cluster that share mentions."""

    gold: _Integers
    system: _Integers
    shared: _Integers
    gold_sizes: _Integers  # by cluster, not by pair
    system_sizes: _Integers


def _numbered(labels: Labels) -> _Integers:
    """Clusters numbered from 0, and -1 for None."""
    numbers: dict[Hashable, int] = {None: -1}
    return np.array([numbers.setdefault(label, len(numbers) - 1) for label in labels], np.int64)


def _numbered_sides(gold: Labels, system: Labels) -> tuple[_Integers, _Integers]:
    if len(gold) != len(system):
        raise ValueError(f"{len(gold)} gold labels, but {len(system)} system labels")
    return _numbered(gold), _numbered(system)


def _overlaps(gold: Labels, system: Labels) -> _Overlaps:
    rows, columns = _numbered_sides(gold, system)
    both = (rows >= 0) & (columns >= 0)
    width = max(len(system), 1)
    pairs, shared = np.unique(rows[both] * width + columns[both], return_counts=True)
    gold_sizes, system_sizes = np.bincount(rows[rows >= 0]), np.bincount(columns[columns >= 0])
    return _Overlaps(pairs // width, pairs % width, shared, gold_sizes, system_sizes)


def _sizes(clusters: _Integers) -> _Integers:
    """The size of each mention's cluster."""
    _, inverse, counts = np.unique(clusters, return_inverse=True, return_counts=True)
    return counts[inverse]


class MentionScores(NamedTuple):
    """Each mention's B³ precision and recall. NaN where the system, or the gold, lacks it."""

    precision: NDArray[np.float64]
    recall: NDArray[np.float64]

    def mean(self, scored: Sequence[bool] | None = None) -> Score:
        """B³ of all the mentions, or of the `scored` ones in their clusters at full size."""
        chosen = (side if scored is None else side[np.asarray(scored, bool)] for side in self)
        return Score.of(*(_ratio(np.nansum(side), np.sum(~np.isnan(side))) for side in chosen))


def b_cubed_by_mention(
    gold: Labels, system: Labels, credited: Sequence[bool] | None = None
) -> MentionScores:
    """A mention that is not `credited` adds to the size of its clusters, not to their overlap."""
    rows, columns = _numbered_sides(gold, system)
    both = (rows >= 0) & (columns >= 0)
    if credited is not None:
        both &= np.asarray(credited, bool)
    shared = both * _sizes(np.where(both, rows * len(rows) + columns, -1))
    return MentionScores(
        *(np.where(side >= 0, shared / _sizes(side), np.nan) for side in (columns, rows))
    )


def b_cubed(gold: Labels, system: Labels) -> Score:
    """B³: the mean, over mentions, of the share of its cluster that the other side agrees on."""
    return b_cubed_by_mention(gold, system).mean()


def b_cubed_plus(gold: Labels, system: Labels, gold_links: Labels, system_links: Labels) -> Score:
    """B³+ of TAC KBP: B³ in which a mention with a wrong link earns nothing."""
    return b_cubed_by_mention(gold, system, _agreements(gold_links, system_links)).mean()


def wholeness(gold: Labels, system: Labels) -> dict[Hashable, bool]:
    """Whether each gold cluster of five mentions or more is whole.

    It is if one system cluster holds nine tenths of its mentions, and is nine tenths its own.
    """
    precision, recall = b_cubed_by_mention(gold, system)
    whole = set(compress(gold, (precision >= _WHOLE_SHARE) & (recall >= _WHOLE_SHARE)))
    sizes = Counter(label for label in gold if label is not None)
    return {label: label in whole for label, size in sizes.items() if size >= _MAIN_MENTIONS}


def muc(gold: Labels, system: Labels) -> Score:
    """MUC: the share of the fewest joins that build each cluster which the other side makes."""
    pairs = _overlaps(gold, system)
    system_joins, gold_joins = np.sum(pairs.system_sizes - 1), np.sum(pairs.gold_sizes - 1)
    return Score.of_counts(int(np.sum(pairs.shared - 1)), int(system_joins), int(gold_joins))


def _best_alignment(pairs: _Overlaps, similarity: NDArray[np.float64]) -> float:
    """The greatest total similarity of a one-to-one alignment of the clusters."""
    if not len(similarity):
        return 0.0
    # The solver aligns every row and ignores zeros. So each gold cluster gets a spare column
    # that stands for "unaligned", and every weight is raised by 1.
    shape = len(pairs.gold_sizes), len(pairs.system_sizes)
    real = sparse.csr_array((similarity + 1, (pairs.gold, pairs.system)), shape)
    weights = sparse.hstack([real, sparse.eye_array(shape[0])], "csr")
    rows, columns = min_weight_full_bipartite_matching(weights, maximize=True)
    return float(np.sum(weights[rows, columns] - 1))


def ceaf_mentions(gold: Labels, system: Labels) -> Score:
    """CEAF-m: the share of mentions that fall in aligned clusters."""
    pairs = _overlaps(gold, system)
    aligned = _best_alignment(pairs, pairs.shared.astype(np.float64))
    return Score.of_counts(aligned, pairs.system_sizes.sum(), pairs.gold_sizes.sum())


def ceaf_entities(gold: Labels, system: Labels) -> Score:
    """CEAF-e: the mean Dice overlap of aligned clusters, so that every entity counts alike."""
    pairs = _overlaps(gold, system)
    dice = 2 * pairs.shared / (pairs.gold_sizes[pairs.gold] + pairs.system_sizes[pairs.system])
    aligned = _best_alignment(pairs, dice)
    return Score.of_counts(aligned, len(pairs.system_sizes), len(pairs.gold_sizes))


def _agreements(gold_links: Labels, system_links: Labels) -> list[bool]:
    return [gold == system for gold, system in zip(gold_links, system_links, strict=True)]


def accuracy(gold_links: Labels, system_links: Labels) -> float:
    """The share of mentions with the right link, or with NIL where the gold has NIL."""
    return _ratio(sum(_agreements(gold_links, system_links)), len(gold_links))


def nil_detection(gold_links: Labels, system_links: Labels) -> Score:
    """How well the mentions of entities outside the knowledge base are told from the rest."""
    gold, system = (
        {index for index, link in enumerate(links) if link is None}
        for links in (gold_links, system_links)
    )
    return set_match(gold, system)


def set_match(gold: AbstractSet[Hashable], system: AbstractSet[Hashable]) -> Score:
    """Exact matches between two sets, such as those of (document, start, end)."""
    return Score.of_counts(len(gold & system), len(system), len(gold))
