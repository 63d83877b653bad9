import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesakes.kb.entry import Entry
from namesakes.kb.entry_types import classify
from namesakes.records import KINDS


@pytest.mark.parametrize(
    ("name", "facts", "kind", "types"),
    [
        ("Orlo", {"kind": "product", "description": "river"}, "product", []),
        ("Orlo (poet)", {"kind": "person", "types": ["human"]}, "person", ["poet"]),
        ("Piracy", {"wikipedia": "Piracy", "description": "act of robbery at sea"}, "other", []),
        ("Orlo", {"types": ["Airline"]}, "organization", ["Airline"]),
        ("Orlo", {"description": "Peruvian politician"}, "person", ["politician"]),
        ("Orlo", {"text": "Orlo (a river) is an airline in Peru."}, "organization", ["airline"]),
        ("Orlo", {"text": "Orlo (born 2 May 1970) won a race."}, "person", []),
        ("Orlo", {"categories": ["Tourism in Peru", "Rivers of Peru"]}, "location", ["river"]),
        ("Orlo", {"categories": ["1970 births"]}, "person", []),
        ("Orlo (1999 film)", {}, "work", ["film"]),
        ("Orlo, Nebraska", {}, "location", []),
        ("Orlo, Zuwa", {}, None, []),
        ("Orlo", {"description": "Peruvian radio station"}, "organization", ["radio station"]),
        ("Orlo", {"text": "Orlo is a bank and a member of a group."}, "organization", ["bank"]),
        ("Orlo, Inc.", {}, "organization", []),
        ("Battle of Orlo", {}, "event", ["battle"]),
        ("Henry Orlo", {}, "person", []),
        ("Orlo Benk", {"labels": {"zh": "奥洛·本克"}}, "person", []),
        ("奥洛", {"text": "奥洛是秘鲁的一家航空公司。"}, "organization", []),
        ("Politician", {"text": "A politician is a person active in politics."}, "other", []),
        ("Orlo", {}, None, []),
    ],
)
def test_classify(name, facts, kind, types):
    assert classify(Entry("x", name, **facts)) == (kind, types)


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("Orlo", "Orlo is a steel producer headquartered in Lima.", "organization"),
        ("Orlo", "Orlo Games, Inc. was a video game developer.", "organization"),
        ("Orlo", "Orlo is a game developer based in Lima.", "organization"),
        ("Orlo (company)", "Orlo is a game developer.", "organization"),
        ("Orlo", "Orlo is a record producer based in Lima. She has a label.", "person"),
        ("Henry Orlo", "Henry Orlo is a film producer based in Lima.", "person"),
        ("Orlo", "Orlo is a poet based in Lima.", "person"),
    ],
)
def test_a_trade_of_people_and_of_firms(name, text, kind):
    assert classify(Entry("x", name, text=text))[0] == kind


@given(st.text(), st.text(), st.text(), st.lists(st.text()), st.lists(st.text()))
def test_any_text_gets_a_kind_or_none(name, description, text, categories, types):
    entry = Entry("x", name, description=description, text=text, categories=categories, types=types)
    assert classify(entry)[0] in (*KINDS, None)
