import numpy as np
import pytest

from namesakes.kb.entry import Entry
from namesakes.link.candidates import CandidateSet

ENTRIES = [
    Entry("list:1", "Ramón Quiñones"),
    Entry("list:2", "Tessaly Freight Corporation"),
    Entry("list:3", "Department of Fisheries"),
    Entry("list:4", "William Ashgrove"),
    Entry("list:5", "Bureau of Coastal Safety"),
    Entry("list:6", "Yevgeny Khromtsov"),
    Entry("list:7", "Varnholt Airport"),
    Entry("list:8", "Lin Haoran"),
    Entry("list:9", "Dunmarrow", labels={"zh": "邓马罗市"}),
    Entry("list:10", "Edith Marlowe Vantongeren"),
]


@pytest.mark.parametrize(
    ("name", "id"),
    [
        ("RAMON QUINONES", "list:1"),
        ("Tessaly Freight Inc.", "list:2"),
        ("Tessaly", "list:2"),
        ("Fisheries Department", "list:3"),
        ("Bill Ashgrove", "list:4"),
        ("Ashgrove", "list:4"),
        ("BCS", "list:5"),
        ("Evgeni Khromtsov", "list:6"),
        ("Norway's Varnholt Airport", "list:7"),
        ("林浩然", "list:8"),
        ("鄧馬羅", "list:9"),
        ("Edith Vantongeren", "list:10"),
    ],
)
def test_each_form_of_a_name_reaches_its_entry(link, make_kb, name, id):
    assert link(f"We wrote to {name} in March.", name, make_kb(*ENTRIES))["candidates"][:1] == [id]


def test_a_longer_name_in_the_document_chooses_the_candidates(link, make_kb):
    kb = make_kb(Entry("list:1", "Agnes Thornquist"), Entry("list:2", "Peter Thornquist"))
    text = "Thornquist won the vote. Peter Thornquist had led the polls."
    assert link(text, "Thornquist", kb)["candidates"] == ["list:2"]


@pytest.mark.parametrize("name", ["Oriel Baptiste", "???", "The"])
def test_a_name_that_nothing_resembles_is_nil(link, make_kb, name):
    found = link(f"We wrote to {name} in March.", name, make_kb(*ENTRIES))
    assert (found["kb"], found["candidates"], found["nil"]) == (None, [], 1)


@pytest.mark.parametrize("name", ["Dunmarrow and Kelderby", "Dunmarrow's Lantern Works"])
def test_a_partner_or_an_owner_is_not_the_entity(link, make_kb, name):
    assert link(f"We wrote to {name} in March.", name, make_kb(*ENTRIES))["candidates"] == []


def test_a_lead_is_over_the_best_rival_whose_value_is_known():
    values = np.array([3, 1, np.nan, 2, 2, 5])
    candidates = CandidateSet(np.array([0, 0, 0, 1, 1, 4]), np.arange(6), {"x": values})
    leads = candidates.with_margins(["x"]).features["x lead"]
    np.testing.assert_array_equal(leads, [2, -2, np.nan, 0, 0, np.nan])
