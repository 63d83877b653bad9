"""The priors that screening takes from the collection."""

from itertools import product

import pytest

from namesakes.kb.entry import Entry
from namesakes.lists.evidence import Context, Subject
from namesakes.lists.matcher import ListMatcher
from namesakes.lists.priors import Priors
from namesakes.names.matcher import bare_name
from namesakes.screening.answers import HIT

GIVEN = "Ilse", "Oskar", "Adaeze", "Fermin", "Casimir", "Ingrid", "Tobias", "Petra"
OTHERS = [*product(GIVEN, ("Varnhagen", "Okonkwo", "Wolanski", "Valdemarsen", "Zubrik"))]


def probability(rows, names):
    """That the first name is the first row's."""
    matcher = ListMatcher([Entry(name, name, kind="person") for name in rows])
    subjects = [Subject({bare_name(name): 1}, "person") for name in names]
    found = list(matcher.candidates(subjects))
    priors = Priors.of(len(rows), subjects, ([n for it in own for n in it.names] for own in found))
    return matcher.weigh(subjects[0], found[0], Context([]), priors)[0].probability


def test_a_missing_middle_name_costs_more_where_the_other_rows_lose_none():
    short, long = ([f"{given}{middle} {last}" for given, last in OTHERS] for middle in ("", " Ada"))
    rows = ["Kemal Ali Brezhan", *long]
    usual, odd = (probability(rows, ["Kemal Brezhan", *names]) for names in (short, long))
    assert usual > HIT > odd


@pytest.mark.parametrize("form", ["Brezhan Kemal", "Кемал Брежан"])
def test_another_order_or_script_is_not_unusual(form):
    names = [*map(" ".join, OTHERS)]
    alone, among = (probability(["Kemal Brezhan", *it], [form, *it]) for it in ([], names))
    assert among == pytest.approx(alone, abs=0.02)


def test_a_name_says_less_among_its_relatives():
    alone, among = (
        probability(["Kemal Brezhan"], ["Kemal Brezhan", *(f"{it} {last}" for it in GIVEN)])
        for last in ("Okonkwo", "Brezhan")
    )
    assert 1 - among > 2 * (1 - alone)
    assert among > 0.9


def test_those_who_share_a_common_surname_are_no_family():
    surnames = ["Smith"] * 100 + ["Okonkwo"] * 20 + ["Miller"] * 5000
    subjects = [Subject({bare_name(f"Ada {it}"): 1}, "person") for it in surnames]
    relatives = Priors.of(1, subjects, []).relatives
    assert relatives["smith"] < 10 < relatives["okonkwo"]
