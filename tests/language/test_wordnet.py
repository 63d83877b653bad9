import pytest

from namesakes.records import KINDS
from namesakes.resources import wordnet as wn
from namesakes.resources.wordlists import table
from namesakes.text.noun_phrases import described


def test_the_graph_holds_hypernyms_instances_and_wholes():
    graph = wn.wordnet()
    assert graph.sense("person.1") in graph.ancestors(graph.sense("surgeon.1"))
    lyon = graph.sense("lyon.1")
    assert graph.is_instance(lyon)
    assert "France" in [graph.lemmas(whole)[0] for whole in graph.wholes(lyon)]


@pytest.mark.parametrize(
    ("word", "expected"),
    [("Cities", "city"), ("spokeswomen", "spokeswoman"), ("series", "series"), ("Wales", "wales")],
)
def test_singular(word, expected):
    assert wn.singular(word) == expected


def test_names_are_not_common_nouns():
    assert wn.is_common_noun("Surgeons")
    assert not wn.is_common_noun("Texas")
    assert wn.is_common_word("Nice")


def test_nouns_have_kinds():
    assert wn.is_role("prime minister")
    assert not wn.is_role("table")
    nouns = ["airline", "river", "blizzard", "novel", "helicopter", "cheese", "Texas"]
    kinds = ["organization", "location", "event", "work", "product", "other", None]
    assert list(map(wn.noun_kind, nouns)) == kinds


@pytest.mark.parametrize("topic", ["noun_kinds", "kind_roots", "title_heads", "title_openers"])
def test_rules_name_only_known_kinds(topic):
    assert set(table(topic).values()) <= set(KINDS)


@pytest.mark.parametrize(
    ("phrase", "kind", "types"),
    [
        ("Kenyan poet, essayist and editor (1900–1980)", "person", ["poet", "essayist", "editor"]),
        ("a retired tennis player who lives in a city", "person", ["tennis player"]),
        ("one of the longest rivers in Chile", "location", ["river"]),
        ("a food and drinks firm based in Oslo", "organization", ["drinks firm"]),
        ("1999 film directed by a former actor", "work", ["film"]),
        ("a secular, non-political organization", "organization", ["organization"]),
        ("an academic and book publisher", "person", ["academic"]),
        ("UN secretary-general 1997-2006", "person", ["secretary general"]),
        ("", None, []),
    ],
)
def test_a_description_is_read_by_its_heads(phrase, kind, types):
    assert described(phrase) == (kind, types)
