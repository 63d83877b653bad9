import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from namesakes._util.ragged import Ragged, packed

SMALL_SETS = st.sets(st.integers(0, 12) | st.just(2**32 - 1))


def as_sets(listed):
    return Ragged.unpacked([packed(items) for items in listed])


def plain(sets):
    return list(map(set, sets.lists()))


@given(st.lists(st.tuples(SMALL_SETS, SMALL_SETS), min_size=1))
def test_operators_do_what_python_sets_do(pairs):
    left, right = map(as_sets, zip(*pairs, strict=True))
    assert plain(left & right) == [a & b for a, b in pairs]
    assert plain(left - right) == [a - b for a, b in pairs]
    last = np.full(len(pairs), len(pairs) - 1)
    assert plain(left.intersection(right, last)) == [a & pairs[-1][1] for a, _ in pairs]
    assert plain(left.difference(right, last)) == [a - pairs[-1][1] for a, _ in pairs]


@given(st.lists(st.lists(st.integers(0, 9)), min_size=1), st.lists(st.integers(0, 99)))
def test_rows_are_taken_and_filtered_as_lists_are(lists, picks):
    made, rows = Ragged.of(lists), np.array(picks, np.int64) % len(lists)
    assert made.take(rows).lists() == [lists[row] for row in rows]
    assert made.where(made.items > 4).lists() == [[x for x in row if x > 4] for row in lists]
    assert Ragged.of_matrix(made.matrix(10)).lists() == lists


@given(SMALL_SETS, SMALL_SETS, SMALL_SETS)
def test_a_group_has_its_union_and_its_repeats(a, b, c):
    sets, groups = as_sets([a, c, b]), np.array([0, 2, 0])
    assert plain(sets.union_by(groups, 3)) == [a | b, set(), c]
    assert plain(sets.union_by(groups, 3, repeats=True)) == [a & b, set(), set()]


bags = st.lists(
    st.dictionaries(st.integers(0, 8).map(lambda key: key << 13), st.integers(1, 4)), min_size=1
)


@given(bags, st.integers(1, 9))
def test_bags_agree_with_dictionaries(listed, limit):
    made, everything = Ragged.of_bags(listed), np.arange(len(listed))
    dots = made.overlap(everything, everything[::-1])[0]
    pairs = zip(listed, listed[::-1], strict=True)
    assert dots.tolist() == [sum(a[key] * b.get(key, 0) for key in a) for a, b in pairs]
    pooled = made.pool(everything, np.ones(len(listed)), np.array([0, len(listed)]), limit).bag(0)
    sums = {key: sum(bag.get(key, 0) for bag in listed) for bag in listed for key in bag}
    assert sorted(pooled.values()) == sorted(sums.values())[-limit:]
    assert pooled.items() <= sums.items()
