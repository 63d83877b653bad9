import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from namesakes.link.candidate_set import CandidateSet
from namesakes.link.sets import Sets, packed

SMALL_SETS = st.sets(st.integers(0, 12) | st.just(2**32 - 1))


def as_sets(listed):
    return Sets.unpacked([packed(items) for items in listed])


def plain(sets):
    owners, items = sets.flat()
    return [set(items[owners == at].tolist()) for at in range(len(sets))]


@given(st.lists(st.tuples(SMALL_SETS, SMALL_SETS), min_size=1))
def test_operators_do_what_python_sets_do(pairs):
    left, right = map(as_sets, zip(*pairs, strict=True))
    assert plain(left & right) == [a & b for a, b in pairs]
    assert plain(left - right) == [a - b for a, b in pairs]


@given(SMALL_SETS, SMALL_SETS, SMALL_SETS)
def test_a_group_has_its_union_and_its_repeats(a, b, c):
    sets, groups = as_sets([a, c, b]), np.array([0, 2, 0])
    assert plain(sets.united(groups, 3)) == [a | b, set(), c]
    assert plain(sets.united(groups, 3, repeats=True)) == [a & b, set(), set()]


def test_a_lead_is_over_the_best_rival_whose_value_is_known():
    values = np.array([3, 1, np.nan, 2, 2, 5])
    contests = CandidateSet(np.array([0, 0, 0, 1, 1, 4]), np.arange(6), {"x": values})
    leads = contests.with_margins(["x"]).features["x lead"]
    np.testing.assert_array_equal(leads, [2, -2, np.nan, 0, 0, np.nan])
