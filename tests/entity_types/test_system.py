import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesakes.entity_types.corpus.type_system import TypeSystem, project
from namesakes.resources.wordnet import wordnet


@pytest.mark.parametrize(
    ("category", "type"),
    [
        ("Short_story_writers", "writer"),
        ("Amherst_alumni", "alumnus"),
        ("Illinois_State_faculty", "faculty"),
        ("People_from_New_York", "people"),
        ("Essayists", "essayist"),
    ],
)
def test_the_papers_table_2(category, type):
    assert project(category) == type


@pytest.mark.parametrize(
    ("category", "type"),
    [
        ("Battles involving Peru", "battle"),
        ("Films directed by Ann Orlo", "film"),
        ("Radio channels and stations established in 1990", "channel"),
        ("Orlo (band) albums", "album"),
        ("秘鲁男演员", "actor"),
        ("Orlovaceae", None),
        ("1970 births", None),
        ("1970 in Peru", None),
        ("Articles lacking sources", None),
        ("Peruvian poet stubs", None),
        ("Year of birth missing (living people)", None),
    ],
)
def test_heads_outside_wordnet_and_maintenance_are_dropped(category, type):
    assert project(category) == type


@given(st.text())
def test_any_name_projects_to_a_noun_or_to_nothing(category):
    assert (head := project(category)) is None or head in wordnet()


def test_an_edge_stays_only_below_a_wordnet_ancestor():
    system = TypeSystem(
        [
            ("Peruvian novelists", "Novelists"),
            ("Novelists", "Peruvian novelists"),
            ("Novelists", "Writers by genre"),
            ("Novelists", "Novels"),
            ("Novels", "Books"),
        ]
    )
    assert system.types(["Peruvian novelists"]) == ["novelist", "writer"]
    assert system.graph({"novelist", "writer", "novel"}) == [("novelist", "writer")]


def test_wordnet_stands_in_for_edges_between_classes():
    categories = [
        "Peruvian novelists",
        "Writers",
        "Persons",
        "Individuals",
        "History of the novelist",
    ]
    system = TypeSystem([], categories)
    assert system.types(["Peruvian novelists"]) == ["novelist", "person", "writer"]
    assert system.types(["History of the novelist"]) == ["history"]
    assert TypeSystem([]).types(["Peruvian novelists"]) == ["novelist"]
