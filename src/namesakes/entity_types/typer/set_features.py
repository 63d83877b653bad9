"""The features of a set of types that do not depend on the mention: pairs, patterns and size."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from namesakes._util.ragged import Floats, Ragged
from namesakes.entity_types.typer.loops import Ints, compiled, row

# The first weights. Those of the sizes follow, and then those of particular pairs.
ANY_PAIR, PARENT_AND_CHILD, SIBLINGS, ANCESTOR, SIZES = range(5)
COMMON_TYPES = 128  # these have weights even with what they never occur with
LARGEST_FAMILY = 300  # siblings in a larger one have little in common


class Structure(NamedTuple):
    """The set features and their weights. A type and each of its `partners` has a slot there."""

    partners: Ragged
    slots: Ints
    weights: Floats
    largest: int  # the size of the largest set that is predicted
    sized: bool  # whether the set's size is a feature


def _co_occurrence(gold: Ragged, types: int) -> Any:
    """Which types share a set, as a SciPy matrix."""
    sets = gold.matrix(types)
    return sets.T @ sets


def _parents(edges: Sequence[tuple[int, int]], types: int) -> Any:
    """A SciPy matrix with a row for each child."""
    pairs = np.array(sorted(set(edges)), np.int32).reshape(-1, 2)
    return Ragged.of_pairs(pairs[:, 0], pairs[:, 1], types).matrix(types)


def _pairs(matrix: Any) -> Ints:
    """The distinct pairs that a matrix relates, either way round, the lesser type first."""
    pairs = np.transpose((matrix + matrix.T).nonzero())
    return np.asarray(pairs[pairs[:, 0] < pairs[:, 1]], np.int32)


def constraint_graph(
    name: str, gold: Ragged, types: int, edges: Sequence[tuple[int, int]]
) -> Ragged:
    """Each type's neighbours, for the connected decoder. The complete graph has no rows."""
    if name == "complete":
        return Ragged.of([])
    matrix = _co_occurrence(gold, types) if name == "co-occurrence" else _parents(edges, types)
    return Ragged.of_matrix((matrix + matrix.T).tocsr())


def make_structure(
    gold: Ragged, types: int, edges: Sequence[tuple[int, int]], sized: bool
) -> Structure:
    """Set features with zero weights. Types go by falling frequency; edges are (child, parent)."""
    common = range(min(types, COMMON_TYPES))
    own = _pairs(_co_occurrence(gold, types) + _co_occurrence(Ragged.of([common]), types))
    above = _parents(edges, types)
    families = above.multiply(above.sum(0) <= LARGEST_FAMILY).tocsr()
    patterns = {
        PARENT_AND_CHILD: _pairs(above),
        SIBLINGS: _pairs(families @ families.T),
        ANCESTOR: _pairs(above @ above),
    }
    largest = int(gold.sizes.max())
    first_own = SIZES + largest + 1
    pairs = np.concatenate([own, *patterns.values()])
    shared = [np.full(len(found), slot) for slot, found in patterns.items()]
    slots = np.tile(np.concatenate([first_own + np.arange(len(own)), *shared]), 2)
    pairs = np.concatenate([pairs, pairs[:, ::-1]])
    order = pairs[:, 0].argsort(kind="stable")
    partners = Ragged.of_pairs(pairs[order, 0], pairs[order, 1], types)
    weights = np.zeros(first_own + len(own), np.float32)
    return Structure(partners, slots[order].astype(np.int32), weights, largest, sized)


@compiled
def add_pair_scores(structure: Structure, type: int, gains: Floats) -> None:
    """Add what each other type would earn beside `type`, apart from the weight of any pair."""
    partners = structure.partners
    for place in range(partners.offsets[type], partners.offsets[type + 1]):
        gains[partners.items[place]] += structure.weights[structure.slots[place]]


@compiled
def growth_score(structure: Structure, size: int) -> float:
    """The score that a set of this size gains by one more type, whichever that is."""
    weights = structure.weights
    return float(size * weights[ANY_PAIR] + weights[SIZES + size + 1])


@compiled
def count_features(structure: Structure, sets: Ragged, sign: float, counts: Floats) -> None:
    """Add the features of some sets, times `sign`, to `counts`."""
    partners = structure.partners
    inside = np.zeros(len(partners.offsets) - 1, np.bool_)
    for index in range(len(sets.offsets) - 1):
        types = row(sets, index)
        for size, type in enumerate(types):
            counts[ANY_PAIR] += sign * size
            counts[SIZES + size + 1] += sign * structure.sized  # "has more than `size` types"
            for place in range(partners.offsets[type], partners.offsets[type + 1]):
                if inside[partners.items[place]]:
                    counts[structure.slots[place]] += sign
            inside[type] = True
        inside[types] = False


@compiled
def pair_support(structure: Structure, sets: Ragged) -> Floats:
    """For each type in each set, the score of its pair features with the others."""
    support = np.empty(len(sets.items), np.float32)
    for index in range(len(sets.offsets) - 1):
        types = row(sets, index)
        gains = np.zeros(len(structure.partners.offsets) - 1, np.float32)
        for type in types:
            add_pair_scores(structure, type, gains)
        growth = growth_score(structure, len(types) - 1)
        for place, type in enumerate(types):
            support[sets.offsets[index] + place] = gains[type] + growth
    return support
