from itertools import combinations
from pathlib import Path
from runpy import run_path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesakes._util.ragged import Ragged
from namesakes.entity_types.typer import set_features as features
from namesakes.entity_types.typer.decoder import COMPLETE, above, decode, loss_augmented
from namesakes.entity_types.typer.measures import set_score
from namesakes.entity_types.typer.set_features import (
    constraint_graph,
    count_features,
    make_structure,
)

BENCHMARKS = Path(__file__).parents[3] / "benchmarks"
TYPES = 6
EDGES = [(1, 0), (2, 0), (3, 1), (5, 4)]
SETS = [list(chosen) for size in range(1, 7) for chosen in combinations(range(TYPES), size)]
exhaustive = run_path(str(BENCHMARKS / "types_exhaustive.py"))["exhaustive"]
seeds = st.integers(0, 10**6)


def blank():
    return make_structure(Ragged.of([range(TYPES)]), TYPES, EDGES, sized=True)


def drawn(seed, spread):
    """Random scores of single types, and a structure with random weights."""
    random, structure = np.random.default_rng(seed), blank()
    structure.weights[:] = random.normal(0, spread, len(structure.weights))
    return random.normal(0, 1, (1, TYPES)).astype(np.float32), structure


def counts(structure, chosen):
    found = np.zeros_like(structure.weights)
    count_features(structure, Ragged.of([chosen]), 1.0, found)
    return found


def total(scores, structure, chosen):
    """The paper's equation 2, from the features that training counts."""
    return scores[0, chosen].sum() + counts(structure, chosen) @ structure.weights


def test_graph_patterns_are_counted_whatever_their_types():
    found = counts(blank(), [3, 0, 2, 1])
    assert found[features.ANY_PAIR] == 6
    assert found[features.PARENT_AND_CHILD] == 3
    assert found[features.SIBLINGS] == found[features.ANCESTOR] == 1


@given(seeds)
def test_exhaustive_search_finds_the_best_set(seed):
    scores, structure = drawn(seed, 0.5)
    best = max(SETS, key=lambda chosen: total(scores, structure, chosen))
    assert exhaustive(scores[0], structure, np.arange(TYPES)) == best


@given(seeds)
def test_without_pairs_greedy_search_is_exact(seed):
    scores, structure = drawn(seed, 0)
    (found,) = decode(scores, structure, COMPLETE, 0).lists()
    assert sorted(found) == exhaustive(scores[0], structure, np.arange(TYPES))
    assert [sorted(found)] == above(scores, 0).lists()


@given(seeds)
def test_the_papers_decoder_starts_with_the_best_type_and_stops_where_none_gains(seed):
    scores, structure = drawn(seed, 0.5)
    hasty, patient = (decode(scores, structure, COMPLETE, n).lists()[0] for n in (0, 3))
    score = total(scores, structure, hasty)
    assert hasty[0] == scores.argmax()
    for other in {*range(TYPES)} - {*hasty}:
        assert total(scores, structure, [*hasty, other]) <= score + 1e-5
    assert total(scores, structure, patient) >= score - 1e-5


def test_patience_finds_types_that_pay_only_together():
    structure, scores = blank(), np.array([[2, -5, -5, -5, -1, -1]], np.float32)
    structure.weights[features.PARENT_AND_CHILD] = 3
    assert decode(scores, structure, COMPLETE, 0).lists() == [[0]]
    assert decode(scores, structure, COMPLETE, 1).lists() == [[0, 4, 5]]


@pytest.mark.parametrize(
    ("graph", "expected"),
    [("complete", [0, 4, 3, 1]), ("type-graph", [0, 1, 3]), ("co-occurrence", [0, 4])],
)
def test_a_connected_set_stays_within_its_graph(graph, expected):
    constraint = constraint_graph(graph, Ragged.of([[0, 4], [1, 3]]), TYPES, EDGES)
    scores = np.array([[4, 1, -1, 2, 3, -1]], np.float32)
    assert decode(scores, blank(), constraint, 3).lists() == [expected]


@given(seeds, st.sampled_from(SETS))
def test_loss_augmented_decoding_adds_the_set_f1_loss(seed, gold):
    scores, structure = drawn(seed, 0.3)

    def augmented(chosen):
        return total(scores, structure, chosen) + 3 * (1 - set_score([chosen], [gold]).f1)

    (found,) = loss_augmented(scores, structure, COMPLETE, 0, Ragged.of([gold]), 3.0).lists()
    for other in {*range(TYPES)} - {*found}:
        assert augmented([*found, other]) <= augmented(found) + 1e-5
    assert all(augmented(found[:size]) <= augmented(found) + 1e-5 for size in range(1, len(found)))


def test_set_measures():
    score = set_score([["a", "b"], ["c"]], [["a"], ["c", "d", "e", "f"]])
    assert score == pytest.approx((0.75, 0.625, (2 / 3 + 2 / 5) / 2))
    assert score.harmonic == pytest.approx(2 * 0.75 * 0.625 / 1.375)
