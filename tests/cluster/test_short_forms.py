"""Short forms across documents, with the shipped rankers."""

from collections import defaultdict
from random import Random

import pyarrow as pa
import pytest

from namesakes._util.arrow import among
from namesakes.cluster import Settings, resolve, split, vote
from namesakes.cluster.evidence import countries_of
from namesakes.cluster.pile import NO_PILE
from namesakes.cluster.profiles import Profiles
from namesakes.cluster.resolve.leftovers import EDGES
from namesakes.cluster.resolve.titles import Standing, standings
from namesakes.cluster.stage3_synonymy import MERGES
from namesakes.records import PLACEMENTS

CAST = ["Wenlow Hall", "Pellbrook", "Jasper Quill", "Odell", "Tibby", "Marrable"]
TOPICS = [
    "ball dance music gown supper carriage",
    "letter illness doctor fever night candle",
    "walk garden rain lane church sermon",
    "estate debt lawyer will money rent",
]
SETTING = "parlour vicarage orchard governess"
GENDERS = {"mr": "male", "mrs": "female", "miss": "female"}


@pytest.fixture
def chapters(notes):
    """Chains of one story, whose cast stays while its topics change."""

    def chapters(name, count, title=None, **fields):
        titled = {"titles": [title], "gender": GENDERS[title]} if title else {}
        fields = {"mentions": 5, "neighbours": CAST} | titled | fields
        return [notes.chain(name, f"{TOPICS[at % 4]} {SETTING}", **fields) for at in range(count)]

    return chapters


@pytest.mark.parametrize(
    ("name", "fields", "short"),
    [
        ("Hester", {}, True),
        ("Tarrow", {"titles": ["mrs"]}, True),
        ("韩", {"lang": "zh"}, True),
        ("RWB", {"kind": "organization"}, True),
        ("Hester Tarrow", {}, False),
        ("Hester", {"addresses": ["hester@wenlow.example"]}, False),
        ("RWB", {"kind": "organization", "names": ["River Works Board", "RWB"]}, False),
        ("U.S.", {"kind": "location"}, False),
        ("Pellbrook", {"kind": "location"}, False),
    ],
)
def test_which_chains_are_short(notes, name, fields, short):
    grouped = notes.grouped([notes.chain(name, **fields)])
    assert len(resolve.cut(grouped, Settings())[1]) == short


def test_a_heroine_is_whole_whatever_the_topic(notes, chapters):
    chains = [*chapters("Margaret", 12), *chapters("Maggie", 6), *chapters("Margaret", 2, "miss")]
    assert notes.pattern(*chains) == "a" * 20


def test_a_slip_in_the_kind_does_not_split_a_person(notes, chapters):
    assert notes.pattern(*chapters("Tarrow", 8), *chapters("Tarrow", 1, kind="location")) == "a" * 9


def test_titles_tell_a_family_apart(notes, chapters):
    chains = [chain for title in GENDERS for chain in chapters("Tarrow", 5, title)]
    assert notes.pattern(*chains) == "aaaaabbbbbccccc"


def test_a_bare_surname_goes_with_its_likeliest_title(notes, chapters):
    titled = *chapters("Tarrow", 12, "mr"), *chapters("Tarrow", 3, "miss")
    assert notes.pattern(*titled, *chapters("Tarrow", 4)) == "a" * 12 + "bbb" + "aaaa"


def test_a_full_name_gathers_its_given_name_and_its_titled_surname(notes, chapters):
    full = chapters("Hester Tarrow", 2, "mrs", names=["Hester Tarrow", "Hester", "Tarrow"])
    others = *chapters("Hester", 8), *chapters("Tarrow", 6, "mrs"), *chapters("Tarrow", 4, "mr")
    assert notes.pattern(*full, *others) == "a" * 16 + "bbbb"


def test_a_married_woman_is_miss_under_one_surname_and_mrs_under_another(notes, chapters):
    names = ["Hester Tarrow", "Hester Odell"]
    full = chapters(names[0], 1, "mrs", names=names, stated=names)
    single = chapters(names[0], 1, "mrs")
    found = [
        standings(Profiles.from_table(split(notes.grouped(it), Settings())[1]))[0]
        for it in (full, single)
    ]
    assert found == [Standing.FEMALE, Standing.FEMALE | Standing.MARRIED]


def test_clusters_with_one_link_are_one_candidate_unless_a_correction_holds_one():
    rows = pa.table({"profile": [1, 2, 3]})
    placed = pa.table([[1, 2, 3], [1, 2, 3], ["Q7"] * 3, [1.0] * 3], schema=PLACEMENTS)
    first, second, third = resolve.of_placed(rows, lambda _: placed, [3])["entity"].to_pylist()
    assert first == second != third


def test_a_common_surname_in_unrelated_news_stays_apart(notes):
    stories = {
        "striker goal penalty league coach stadium": ["Harwick United", "Dov Perrin"],
        "senate budget veto tariff committee vote": ["Ida Lomax", "Finance Committee"],
    }
    chains = [
        notes.chain("Wilson", text, neighbours=names)
        for text, names in stories.items()
        for _ in range(2)
    ]
    assert notes.pattern(*chains) == "aabb"


def test_a_name_in_two_lists_does_not_take_a_frequent_given_name(notes):
    office = {"neighbours": ["Ana Ferro", "Quillon"]}
    listed = notes.chain("Dave Orlick", "canteen parking badge", neighbours=["Pia Holt", "Quillon"])
    boss = notes.chain("Dave Sarrant", "tariff filing", names=["Dave Sarrant", "Dave"], **office)
    short = notes.chain("Dave", "tariff filing", **office)
    assert notes.pattern(*[listed] * 2, *[boss] * 10, *[short] * 30) == "aa" + "b" * 40


def test_a_sole_candidate_is_still_checked(notes):
    full = notes.chain("Peter Wilson", "violin concerto orchestra", neighbours=["Oda Brandt"])
    short = notes.chain("Wilson", "striker goal penalty league", neighbours=["Harwick United"])
    assert notes.pattern(full, short) == "ab"


def test_a_short_form_alone_keeps_its_link(notes):
    assert notes.assigned([notes.chain("Tarrow", link=("Q7", 0.9))])["kb"] == ["Q7"]


def test_a_wife_does_not_follow_a_link_to_her_husband(notes, chapters):
    husband = chapters("Edward Tarrow", 6, "mr", link=("Q7", 0.95))
    wife = chapters("Tarrow", 3, "mrs", link=("Q7", 0.6))
    assert notes.assigned([*husband, *wife])["kb"] == ["Q7"] * 6 + [None] * 3


def test_the_modes_in_which_links_are_final(notes, chapters):
    full = chapters("Hester Tarrow", 2, names=["Hester Tarrow", "Hester"], link=("Q7", 0.9))
    chains = *full, *chapters("Hester", 3)
    assert notes.pattern(*chains) == "aaaaa"
    assert notes.pattern(*chains, mode="deductive") == "aabbb"
    assert notes.pattern(*chains, mode="link") == "aabcd"


def family(chapters, seed):
    random, chains = Random(seed), []
    for given in ("Hester", "Margaret", "Edward", "Simon"):
        for surname in random.sample(["Tarrow", "Quill", "Odell"], 2):
            chains += chapters(f"{given} {surname}", random.randint(0, 3))
            chains += chapters(given, random.randint(0, 4))
            chains += chapters(surname, random.randint(0, 4), random.choice([None, *GENDERS]))
    return chains


@pytest.mark.parametrize("seed", range(4))
def test_no_short_form_bridges_two_full_names(notes, chapters, seed):
    chains, held = family(chapters, seed), defaultdict(set)
    for chain, cluster in zip(chains, notes.assigned(chains)["cluster"], strict=True):
        held[cluster].add(chain["name"] if " " in chain["name"] else None)
    assert all(len(names - {None}) <= 1 for names in held.values())


@pytest.mark.parametrize("seed", range(2))
def test_results_do_not_depend_on_order_or_on_how_the_groups_are_divided(notes, chapters, seed):
    settings = Settings()
    full, short = resolve.cut(notes.grouped(family(chapters, seed)), settings)
    _, profiles, index = split(full, settings)
    catalogue = resolve.Listed.of(profiles, index, vote(profiles, MERGES.empty_table())).catalogue()

    def members(*parts):
        found = (resolve.resolve_chains(part, catalogue, settings, NO_PILE)[0] for part in parts)
        return pa.concat_tables(found).sort_by("chain").to_pylist()

    backwards = short.take(list(range(len(short)))[::-1])
    groups = short["group"].unique()
    parts = [among(backwards, "group", groups[at : at + 1]) for at in range(len(groups))]
    assert members(*parts) == members(short)


def test_leaders_of_two_countries_who_share_a_name_stay_apart(notes):
    def leader(country, role, text):
        stated = {"roles": [role], "qualifiers": [country], "neighbours": [country, "Ida Lomax"]}
        return [notes.chain("Ibrahim", text, **stated)] * 3

    chains = leader("Malaysia", "king", "palace visit") + leader("Niger", "general", "army border")
    assert notes.pattern(*chains) == "aaabbb"


@pytest.mark.parametrize(
    ("qualifier", "country"),
    [
        ("伊朗外交部", "Iran"),
        ("阿联酋", "United Arab Emirates"),
        ("马里兰州", None),
        ("印度洋", None),
    ],
)
def test_a_chinese_qualifier_may_show_a_country(qualifier, country):
    def country_of(lang, *qualifiers):
        chains = pa.table(
            {"lang": [lang], "qualifiers": pa.array([qualifiers], pa.list_(pa.string()))}
        )
        return countries_of(chains).first[0].tolist()

    assert country_of("zh", qualifier) == country_of("en", *filter(None, [country]))


def test_a_third_does_not_join_two_that_the_ranker_rules_out():
    def joined(*edges):
        rows = [
            {"entity": a, "profile": a, "size": 10 - a, "traits": 0, "probability": chance}
            | {"other_entity": b, "other_profile": b, "other_size": 10 - b, "other_traits": 0}
            | {"passed": chance > 0.5, "rules_out": chance < 0.05}
            for a, b, chance in edges
        ]
        return len(resolve.join(pa.Table.from_pylist(rows, EDGES))[0]["root"].unique())

    assert joined((3, 1, 0.9), (3, 2, 0.8), (2, 1, 0.3)) == 1
    assert joined((3, 1, 0.9), (3, 2, 0.8), (2, 1, 0.01)) == 2
    assert joined((3, 1, 0.9), (4, 2, 0.9), (2, 1, 0.8), (4, 3, 0.01)) == 2
