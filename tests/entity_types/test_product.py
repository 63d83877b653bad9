"""The types that the product shows."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesakes.entity_types import Subject, type_entities, type_entry
from namesakes.entity_types.assign import NAMED
from namesakes.entity_types.from_name import name_type
from namesakes.entity_types.from_role import role_types
from namesakes.entity_types.inventory import fits, kind_of, lineage
from namesakes.entity_types.typer import Typer
from namesakes.kb.entry import Entry
from namesakes.records import KINDS
from namesakes.resources.wordlists import table


def scores(name, kind, roles=(), sentence="{}.", lang="en"):
    return type_entities([Subject(kind, roles, [(name, sentence.format(name), lang)])])[0]


def test_every_type_has_a_root_and_every_listed_word_a_type():
    tree = table("type_tree")
    assert all(lineage(type)[-1] in KINDS for type in tree)
    for topic in ("type_synonyms", "type_name_words", "type_twins"):
        assert set(table(topic).values()) <= {*tree, *KINDS}
    assert table("type_overlaps").keys() <= tree.keys()
    assert not table("type_synonyms").keys() & tree.keys()


@pytest.mark.parametrize(
    ("kind", "roles", "types"),
    [
        ("person", ["tennis player"], ["tennis player", "athlete"]),
        ("person", ["spokesman"], ["spokesman", "spokesperson"]),
        ("person", ["chemistry professor", "poet"], ["professor", "poet", "academic", "writer"]),
        ("person", ["singer songwriter"], ["singer", "songwriter", "musician"]),
        ("person", ["doctor", "surgeon"], ["surgeon", "doctor", "physician"]),
        ("person", ["secretary general"], ["secretary general", "official"]),
        ("person", ["foreign affairs minister"], ["foreign minister", "minister", "politician"]),
        ("person", ["oboist"], ["oboist", "musician"]),
        ("person", ["glassblower"], ["glassblower"]),
        ("person", ["wife", "ceo"], ["chief executive", "executive", "businessperson"]),
        ("person", ["airline"], []),
        ("organization", ["non profit group"], ["non-profit group", "charity"]),
        ("organization", ["anti corruption group"], ["anti-corruption group"]),
        ("person", ["non executive director"], ["non-executive director", "director"]),
        ("person", ["deputy prime minister"], ["deputy prime minister", "politician"]),
        ("organization", ["software firm"], ["software company", "technology company", "company"]),
        ("organization", ["broadcaster"], ["broadcasting organization"]),
        (None, ["poet", "bank"], ["poet", "writer"]),
        ("person", ["网球运动员"], ["tennis player", "athlete"]),
        ("person", ["外科醫生", "surgeon"], ["surgeon", "physician"]),
        ("person", ["博士"], []),
    ],
)
def test_stated_roles_come_first(kind, roles, types):
    assert list(scores("Orlo", kind, roles).items()) == [(type, 1.0) for type in types]


@pytest.mark.parametrize(
    ("name", "kind", "first"),
    [
        ("Orlo Airways Ltd", "organization", "airline"),
        ("Orlo Theatre Corp ORL", "organization", "company"),
        ("Orlo Steel Inc", None, "steelmaker"),
        ("Orlo Oil and Gas Commission", "organization", "commission"),
        ("University of Orlo", "organization", "university"),
        ("Orlo Museum", "organization", "museum"),
        ("Lake Orlo", "location", "lake"),
        ("Ann Lake", "person", None),
        ("Ann Lake", None, None),
        ("奥洛航空公司", "organization", "airline"),
        ("奧洛縣", "location", "county"),
        ("Asociación de Orlo", "organization", "association"),
    ],
)
def test_the_head_of_a_name(name, kind, first):
    assert next(iter(scores(name, kind)), None) == first


@pytest.mark.parametrize(
    ("sentence", "first"),
    [
        ("Quarterback {} came.", "quarterback"),
        ("It upset the mayor of Zuwa, {}.", "mayor"),
        ("{} has been named vice president of sales.", "vice president"),
        ("It was Capt. {} who came.", "captain"),
        ("She replaces {} as chairman.", "chairman"),
        ("They saw {} as the mayor left.", None),
        ("They saw the mayor. {} left.", None),
        ("It upset the mayor, {} said.", None),
        ("She coaches {} now.", None),
    ],
)
def test_a_role_beside_the_name(sentence, first):
    found = scores("Ann Orlo", "person", [], sentence)
    assert next((type for type in found if found[type] == NAMED), None) == first


@pytest.mark.parametrize(
    ("kind", "name", "sentence", "lang", "type"),
    [
        (
            "person",
            "Ann Orlo",
            "{} scored two goals in the cup final this season.",
            "en",
            "athlete",
        ),
        ("person", "Ann Orlo", "The film stars {} in the lead role.", "en", "actor"),
        ("organization", "Orlo", "{} released their second album and went on tour.", "en", "band"),
        ("person", "奥洛", "{}在本赛季的联赛决赛中攻入两个进球。", "zh", "athlete"),
    ],
)
def test_the_model_guesses_from_the_context(kind, name, sentence, lang, type):
    assert 0.5 < scores(name, kind, [], sentence, lang)[type] < 1


@pytest.mark.parametrize("name", ["John Miller", "Hiroshi Tanaka", "Carlos Silva", "张伟"])
@pytest.mark.parametrize("sentence", ["{}", "{} said so.", "We thank {} for the lunch."])
def test_no_guess_without_evidence(name, sentence):
    assert scores(name, "person", [], sentence) == {}


def test_not_every_group_is_a_company():
    assert "company" not in scores("Group of Nine", "organization", [], "They met the {} in Oslo.")
    assert "company" in scores("Orlo Group", "organization")


def test_only_a_document_calls_somebody_a_criminal():
    sentence = "{} was convicted of murder and robbery, and sentenced to life in prison."
    assert "criminal" not in scores("Ann Orlo", "person", [], sentence)
    assert list(scores("Ann Orlo", "person", ["murderer"], sentence)) == ["murderer", "criminal"]


def test_the_model_accepts_any_type_of_the_inventory_as_a_stated_role():
    types = [type for type in table("type_tree") if role_types(type, kind_of(type)) == (type,)]
    subjects = [Subject(kind_of(type), [type], [("Orlo", "We saw Orlo.", "en")]) for type in types]
    firsts = [next(iter(found), None) for found in type_entities(subjects)]
    assert len(types) > 600 and firsts == types


def test_the_model_adds_what_the_head_of_a_name_misses():
    sentence = "The ruling {} won most seats, and the party's leader formed a government."
    assert name_type("Orlo National Congress", "organization") == "legislature"
    assert "political party" in scores("Orlo National Congress", "organization", [], sentence)


def test_a_role_is_read_in_full():
    found = scores("Ann Orlo", "person", ["minister"], "Then Prime Minister {} left.")
    assert found == {"prime minister": 1.0, "politician": 1.0}


def test_another_language_gets_stated_types_and_no_guess():
    assert list(scores("Ana Orlo", "person", ["mayor"], lang="es")) == ["mayor", "politician"]
    assert scores("Ana Orlo", "person", [], "{} scored two goals in the cup final.", "es") == {}


def test_guesses_follow_what_is_stated():
    sentence = "{} scored two goals for the football club in the cup final this season."
    found = scores("Ann Orlo", "person", ["writer"], sentence)
    assert next(iter(found)) == "writer" and [*found.values()].count(1) == 1
    assert list(scores("Ann Orlo", "person", ["player"], sentence)) == ["athlete", "footballer"]


def test_the_shipped_model_knows_every_type_of_the_inventory():
    assert {*Typer.load().types} >= table("type_tree").keys()


@given(
    st.sampled_from([*KINDS, None]),
    st.lists(st.text() | st.sampled_from(sorted(table("type_tree")))),
    st.lists(st.tuples(st.text(), st.text(), st.sampled_from(["en", "zh", "es", "xx"]))),
)
def test_no_type_contradicts_the_kind(kind, roles, mentions):
    [types] = type_entities([Subject(kind, roles, mentions)])
    assert list(types.values()) == sorted(types.values(), reverse=True)
    assert all(fits(type, kind) or kind_of(type) in (None, "other") for type in types)


@pytest.mark.parametrize(
    ("facts", "kind", "types"),
    [
        (
            {"description": "Peruvian singer-songwriter", "categories": ["Poets", "1970 births"]},
            "person",
            ["singer", "songwriter", "poet", "musician", "writer"],
        ),
        (
            {"text": "Orlo is a country in Asia.", "categories": ["States founded in 1990"]},
            "location",
            ["country"],
        ),
        ({"text": "奥洛是秘鲁的一家航空公司。"}, "organization", ["airline", "company"]),
        (
            {"types": ["Key supplier"], "kind": "organization"},
            "organization",
            ["Key supplier", "company"],
        ),
        (
            {"types": ["big city"], "kind": "location", "wikipedia": "Orlo"},
            "location",
            ["city", "settlement"],
        ),
        ({"description": "state and republic in Asia"}, "location", ["republic", "country"]),
        ({"description": "subsidiary and bank"}, "organization", ["bank", "subsidiary", "company"]),
        ({"description": "sort of arrangement in Peru"}, "other", []),
        ({}, None, []),
    ],
)
def test_a_linked_entity_is_typed_by_its_entry(facts, kind, types):
    assert type_entry(Entry("x", "Orlo", **facts)) == (kind, types)


@given(st.text(), st.text(), st.text(), st.lists(st.text()), st.lists(st.text()))
def test_any_entry_can_be_typed(name, description, text, categories, given_types):
    entry = Entry("x", name, name, {}, [], description, text, categories, types=given_types)
    assert all(isinstance(type, str) for type in type_entry(entry)[1])
