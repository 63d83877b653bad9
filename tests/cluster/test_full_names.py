"""No entity holds two incompatible full names, unless a text, an address or an entry joins them."""

from collections import defaultdict
from itertools import combinations
from random import Random

import pytest

import namesakes
from namesakes.cluster import Settings, assign
from namesakes.kb.entry import Entry
from namesakes.kb.writer import entry_content, write
from namesakes.names.matcher import is_full
from namesakes.names.parse import parse_name
from namesakes.records import Document
from namesakes.runs import run

ORCHARD = "pruned the pear trees in the orchard at Hollinmere before the frost"
GIVEN = ["Edith", "Edmund", "Edith Mary", "Edith Jane", "Mark", "Mary", "Martin J.", "Martin K."]
DEEDS = [ORCHARD, "sold the cider press at Hollinmere", "paid the orchard's rent to Lady Varley"]


def family(random, count, first=0):
    """Notes that are all alike, on people whose names nearly are. A few names are common."""
    forms = []
    for surname in ("Tarrowby", "Quennell"):
        for given in GIVEN:
            initials = " ".join(f"{word[0]}." for word in given.split())
            forms += [f"{given} {surname}", f"{initials} {surname}", f"{given[0]}. {surname}"]
        forms.append(surname)
    habits = [random.random() ** 6 for _ in forms]
    return [
        Document(f"n{at}", f"{name} {random.choice(DEEDS)}. Note {at}.", "en", ((0, len(name)),))
        for at, name in enumerate(random.choices(forms, habits, k=count), first)
    ]


def incompatible_pairs(mentions):
    names = defaultdict(set)
    for mention in mentions:
        if is_full(parse_name(mention.text, "en"), "person"):
            names[mention.entity].add(mention.text)
    assert any(len(its) > 1 for its in names.values())
    pairs = (pair for its in names.values() for pair in combinations(its, 2))
    return [pair for pair in pairs if namesakes.compare_names(*pair, "person") < 0.5]


@pytest.fixture(scope="module")
def register(tmp_path_factory):
    """A list whose names fit several of the family."""
    path = tmp_path_factory.mktemp("list") / "register.csv"
    rows = [f"{n},{n} Tarrowby,grower of pears at Hollinmere,person" for n in ("Edith", "Martin")]
    path.write_text("\n".join(["id,name,description,types", *rows]))
    return path


@pytest.mark.parametrize("seed", range(4))
def test_full_names_stay_compatible_in_runs_and_additions(seed, register, tmp_path, monkeypatch):
    monkeypatch.setattr(run, "FEW_MENTIONS", 0)
    monkeypatch.setattr(run, "MOST_DRIFT", 100)
    random, kb = Random(seed), register if seed % 2 else "none"
    for first, count in ((0, 150), (150, 15), (165, 15)):
        result = namesakes.run(family(random, count, first), project=tmp_path, kb=kb, workers=1)
        assert incompatible_pairs(result.mentions) == []
    assert len(result.mentions) == 180


def test_an_addition_sees_a_name_that_few_of_an_entitys_chains_have(tmp_path, monkeypatch):
    monkeypatch.setattr(run, "FEW_MENTIONS", 0)

    def add(*names):
        notes = [
            Document(f"{name} {at}", f"{name} {ORCHARD} in {1700 + at}.", "en", ((0, len(name)),))
            for at, name in enumerate(names)
        ]
        result = namesakes.run(notes, project=tmp_path, kb="none", workers=1)
        return {mention.text: mention.entity for mention in result.mentions}

    add(*["E. Tarrowby"] * 150, "Edith Tarrowby")
    entity = add("Edmund Tarrowby")
    assert entity["E. Tarrowby"] == entity["Edith Tarrowby"] != entity["Edmund Tarrowby"]


@pytest.mark.parametrize(("ediths", "joined"), [(1, False), (12, True)])
def test_an_initial_joins_one_of_two_only_if_that_one_is_far_likelier(notes, ediths, joined):
    names = ["E. Tarrowby", "Edmund Tarrowby", *["Edith Tarrowby"] * ediths]
    initial, edmund, edith, *_ = notes.pattern(*(notes.chain(name, ORCHARD) for name in names))
    assert edmund not in (initial, edith)
    assert (initial == edith) == joined


def test_a_stated_name_joins_its_bearers_and_no_relative(notes):
    both = ["Edith Quennell", "Edith Tarrowby"]
    stating = notes.chain(both[0], ORCHARD, names=both, stated=both)
    others = (notes.chain(name, ORCHARD) for name in (*both, "Edmund Tarrowby"))
    assert notes.pattern(stating, *others) == "aaab"


def test_a_wife_is_not_her_husband_however_seldom_his_gender_is_given(notes):
    def tarrowby(**stated):
        return notes.chain("Edmund Tarrowby", ORCHARD, **stated)

    his = [tarrowby(gender="male" if at < 2 else None) for at in range(12)]
    assert notes.pattern(*his, tarrowby(gender="female", titles=["mrs"])) == "a" * 12 + "b"


@pytest.mark.parametrize(
    ("names", "links"),
    [
        (["Edith Quennell", "E. M. Larkfield"], ["x:1", "x:1"]),
        (["Edith A. Quennell", "Edith B. Quennell"], ["x:1", None]),
        (["Edith Quennell", "Edmund Quennell"], ["x:1", None]),
    ],
)
def test_a_link_joins_incompatible_names_only_by_the_entrys_aliases(notes, tmp_path, names, links):
    entry = Entry("x:1", "Edith Quennell", aliases=["Edith Larkfield", "Quennell", "Edith"])
    kb = write(tmp_path / "kb", entry_content([entry]), name="authors")
    chains = [
        notes.chain(name, ORCHARD, link=("x:1", 0.9 - at / 10)) for at, name in enumerate(names)
    ]
    assigned = assign(notes.grouped(chains), Settings(), kbs=[kb]).sort_by("chain")
    assert assigned["kb"].to_pylist() == links


@pytest.mark.parametrize(
    ("address", "names", "pattern"),
    [
        ("et@x.example", ["Edith Tarrowby", "et@x.example", "Edith Quennell", "Edie"], "aaaa"),
        ("etarrowby@x.example", ["Edith Tarrowby", "Mary Quennell", "E. Tarrowby"], "aba"),
        ("tarrowbys@x.example", ["Mark Tarrowby", "Martin Tarrowby"], "ab"),
        (
            "growers@x.example",
            ["Edith Tarrowby", "Mary Quennell", "Mark Varley", "Ida Pell"],
            "abcd",
        ),
    ],
    ids=["personal", "written on her behalf", "brothers", "a list"],
)
def test_an_address_joins_its_owners_names(notes, address, names, pattern):
    assert notes.pattern(*(notes.chain(name, addresses=[address]) for name in names)) == pattern


def test_a_couple_with_one_address_stay_two(notes):
    couple = ("Edith Tarrowby", "female"), ("Mark Tarrowby", "male")
    chains = (notes.chain(n, gender=g, addresses=["tarrowbys@x.example"]) for n, g in couple)
    assert notes.pattern(*chains) == "ab"


def test_two_addresses_in_one_chain_join_their_bearers(notes):
    held = ["js@x.example"], ["js@x.example", "j7@y.example"], ["j7@y.example"], []
    assert notes.pattern(*(notes.chain("John Smith", addresses=its) for its in held)) == "aaab"


def test_a_mother_and_a_daughter_with_one_name_stay_two(notes):
    chains = (notes.chain("Edith Tarrowby", ORCHARD, titles=[t]) for t in ("mrs", "miss", "mrs"))
    assert notes.pattern(*chains) == "aba"


def test_a_case_that_fits_a_man_and_a_woman_does_not_bridge_them(notes):
    names = ["Aleksander Wolski"] * 3 + ["Aleksandra Wolska"] * 3 + ["Aleksandra Wolskiego"]
    pattern = notes.pattern(*(notes.chain(name, ORCHARD, lang="pl") for name in names))
    assert pattern[0] != pattern[3]


def test_a_stray_copy_in_capitals_does_not_split_a_person(notes):
    names = [*["Th. Tarrowby", "Thomas Tarrowby"] * 3, "TH. Tarrowby"]
    assert len(set(notes.pattern(*(notes.chain(name, ORCHARD) for name in names))[:6])) == 1
