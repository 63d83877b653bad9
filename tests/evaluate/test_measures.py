"""The measures against values worked by hand and the CoNLL reference scorer's cases."""

import re
from collections import defaultdict
from fractions import Fraction
from pathlib import Path

import pytest

from namesakes.evaluate import measures

CONLL = Path(__file__).parents[3] / "shared/data/scorer-cases/conll"
MEASURES = {
    "BCUB": measures.b_cubed,
    "MUC": measures.muc,
    "CEAFm": measures.ceaf_mentions,
    "CEAFe": measures.ceaf_entities,
}


def test_one_wrong_merge():
    gold, system = "aab", "xxx"
    assert measures.b_cubed(gold, system) == pytest.approx((5 / 9, 1, 5 / 7))
    assert measures.muc(gold, system) == pytest.approx((1 / 2, 1, 2 / 3))
    assert measures.ceaf_mentions(gold, system) == pytest.approx((2 / 3, 2 / 3, 2 / 3))
    assert measures.ceaf_entities(gold, system)[:2] == pytest.approx((4 / 5, 2 / 5))


def test_ceaf_finds_the_best_alignment_where_the_greedy_one_is_worse():
    assert measures.ceaf_mentions("aaaaabb", "xxxyyxx").f1 == pytest.approx(4 / 7)


def test_a_wrong_link_earns_nothing():
    links = ["A", "A", None], ["B", "B", None]
    assert measures.b_cubed_plus("aab", "xxy", *links).f1 == pytest.approx(1 / 3)


@pytest.mark.parametrize("measure", MEASURES.values())
def test_nothing_to_compare_scores_zero(measure):
    assert measure([], []) == measure(["a", None], [None, "x"]) == (0, 0, 0)


@pytest.mark.parametrize(
    ("gold", "system", "whole"),
    [
        ("a" * 10, "x" * 9 + "y", {"a": True}),
        ("a" * 10, ["x"] * 8 + ["y", None], {"a": False}),
        ("a" * 9 + "b", "x" * 10, {"a": True}),
        ("a" * 8 + "bc", "x" * 10, {"a": False}),
        ("a" * 5 + "b" * 4, [None] * 5 + ["x"] * 4, {"a": False}),
    ],
)
def test_a_whole_entity_has_nine_tenths_on_both_sides(gold, system, whole):
    assert measures.wholeness(gold, system) == whole


def test_sequences_must_be_aligned():
    with pytest.raises(ValueError, match="2 gold labels, but 1"):
        measures.b_cubed("ab", "x")


def read_conll(path):
    """Each span's cluster. As in the reference scorer, a repeated span keeps its first."""
    clusters, starts = {}, defaultdict(list)
    rows = [line.split() for line in path.read_text().splitlines() if not line.startswith("#")]
    for position, row in enumerate(filter(None, rows)):
        for opens, cluster, closes in re.findall(r"(\(?)(\d+)(\)?)", row[-1]):
            if opens:
                starts[cluster].append(position)
            if closes:
                span = starts[cluster].pop(), position
                clusters[span] = min(int(cluster), clusters.get(span, int(cluster)))
    return clusters


def expected_scores():
    """(case, measure, precision, recall), wherever the cases' README states both."""
    text = (CONLL / "TestCases.README").read_text() if CONLL.exists() else ""
    for case, body in re.findall(r"^(TC-\w-\d+)(.*?)(?=^TC-|\Z)", text, re.M | re.S):
        for name in MEASURES:
            number = r"=([\d.]+)(?:/(\d+))?"
            pattern = rf"Expected: +{name}\b.*\b(?:recall|r){number}.*\b(?:prec|p){number}"
            if stated := re.search(pattern, body, re.I):
                recall = Fraction(stated[1]) / Fraction(stated[2] or 1)
                yield case, name, Fraction(stated[3]) / Fraction(stated[4] or 1), recall


@pytest.mark.parametrize(("case", "name", "precision", "recall"), list(expected_scores()))
def test_conll_reference_cases(case, name, precision, recall):
    key = read_conll(CONLL / f"DataFiles/{case[:4]}.key")
    response = read_conll(CONLL / f"DataFiles/{case}.response")
    spans = list(key | response)
    score = MEASURES[name]([key.get(s) for s in spans], [response.get(s) for s in spans])
    rounding = 0.003 if name == "CEAFe" else 1e-9  # its similarities are stated to two places
    assert score[:2] == pytest.approx((float(precision), float(recall)), abs=rounding)
