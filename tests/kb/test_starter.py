from hashlib import sha256

import pytest

from namesakes.kb.entry import Source
from namesakes.kb.starter import open_starter
from namesakes.kb.starter.places import places
from namesakes.text.normalize import name_key


@pytest.fixture(scope="module")
def named():
    """The entries that have a name as their own, the most prominent first."""
    starter = open_starter()

    def entries(name, sources=Source.TITLE | Source.ALIAS | Source.UNQUALIFIED):
        rows = [hit.row for hit in starter.lookup([name_key(name)])[0] if hit.sources & sources]
        return sorted(starter.entries(rows).values(), key=lambda entry: -entry.prominence)

    return entries


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("location", ["United States", "U.S.", "USA", "美国", "美國", "Estados Unidos"]),
        ("location", ["United Kingdom", "UK", "Britain", "英国"]),
        ("location", ["Mumbai", "Bombay", "孟买"]),
        ("location", ["Sichuan", "Szechwan", "四川省"]),
        ("location", ["Singapore", "新加坡"]),
        ("organization", ["World Health Organization", "WHO", "世界卫生组织"]),
        ("person", ["Isaac Newton", "Sir Isaac Newton"]),
        ("event", ["World War II", "第二次世界大战"]),
    ],
)
def test_one_thing_is_one_entity(named, kind, names):
    [entry] = named(names[0], Source.TITLE)
    assert entry.kind == kind
    assert {named(name)[0].id for name in names} == {entry.id}


def test_namesakes_are_told_apart_by_their_regions(named):
    descriptions = {entry.description for entry in named("Portland") + named("Córdoba")}
    assert {"city in Oregon, United States", "city in Maine, United States"} <= descriptions
    assert named("Portland, Ore.") == named("Portland, Oregon")
    assert named("London, Ontario")[0].description == "city in Ontario, Canada"


def test_titles_are_given_only_where_certain(named):
    titles = [entry.wikipedia for entry in named("Georgia")]
    assert titles == ["Georgia (country)", "Georgia (U.S. state)"]
    assert named("Lyon")[0].wikipedia is None


def test_prominence_compares_across_sources(named):
    ranked = ["France", "Paris", "Bavaria", "Isaac Newton", "Paris, Texas"]
    shares = [named(name)[0].prominence for name in ranked]
    assert shares == sorted(shares, reverse=True)


@pytest.mark.parametrize("name", ["Darwin", "Lincoln", "Shakespeare", "Albert", "卡特", "威廉"])
def test_no_person_goes_by_a_bare_surname_or_given_name(named, name):
    assert "person" not in [entry.kind for entry in named(name)]


@pytest.mark.parametrize(
    "name", ["LAX", "MUC", "IL", "French", "Chinese", "Energy", "Labour Party", "汉语", "共和党"]
)
def test_codes_adjectives_and_generic_names_lead_nowhere(named, name):
    assert named(name) == []


def test_a_small_town_has_no_chinese_name_as_short_as_a_surname(named):
    assert named("Ichikawa") and not named("市川")


def test_no_places_description_starts_mid_sentence():
    places = (entry for entry in open_starter() if entry.kind == "location")
    assert [place.name for place in places if (place.description or "").startswith("in ")] == []


def test_a_town_named_like_a_word_has_only_a_qualified_title(named):
    assert named("Reading") and not named("Reading", Source.TITLE | Source.ALIAS)


def test_the_ids_of_places_are_those_that_projects_refer_to():
    ids = " ".join(sorted(place.id for place in places()))
    assert sha256(ids.encode()).hexdigest().startswith("efac8f4ba140f75c")
