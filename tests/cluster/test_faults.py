"""Each kind of fault that users of similar tools report, on invented notes."""

import pytest

GLACIER = "measured the melting glacier ice on the Svalbard expedition with radar"
GLACIER_2 = "published radar maps of glacier ice after the Svalbard expedition"
OPERA = "sang the tenor aria at the Verona opera festival premiere"
OPERA_2 = "will open the opera season in Verona as lead tenor"
JOINED = pytest.mark.xfail(reason="the matcher accepts these names, and the contexts agree")


def test_namesakes_stay_apart(notes):
    first, second = {"roles": ["glaciologist"]}, {"roles": ["tenor"]}
    chains = [
        notes.chain("Paul Martin", GLACIER, **first),
        notes.chain("Paul Martin", OPERA, **second),
        notes.chain("Paul Martin", GLACIER_2, **first),
        notes.chain("Paul Martin", OPERA_2),
    ]
    assert notes.pattern(*chains) == "abab"


def test_a_rare_name_needs_less_evidence_than_a_common_one(notes):
    def pattern(name):
        texts = "missed the morning ferry", "signed the lease on Tuesday"
        return notes.pattern(*(notes.chain(name, text) for text in texts))

    assert (pattern("Ysolde Tarrowby"), pattern("John Smith")) == ("aa", "ab")


@pytest.mark.parametrize(
    "form",
    ["R. Thornquist", "Thornquist, Robert", "Thornquist", "Bob Thornquist", "Robert Thomquist"],
)
def test_forms_of_a_personal_name_join(notes, form):
    chains = notes.chain("Robert Thornquist", GLACIER), notes.chain(form, GLACIER_2)
    assert notes.pattern(*chains) == "aa"


def test_a_surname_does_not_chain_relatives(notes):
    names = "Robert Thornquist", "Thornquist", "Ingrid Thornquist"
    assert notes.pattern(*(notes.chain(name, GLACIER) for name in names)) in ("aab", "abb", "abc")


@pytest.mark.parametrize(
    "names", [("Aldric II", "Aldric", "Aldric V"), ("Mario Pell", "M. Pell", "Maria Pell")]
)
def test_a_numeral_or_a_feminine_ending_makes_another_person(notes, names):
    assert notes.pattern(*(notes.chain(name, GLACIER) for name in names)) in ("aab", "abb", "abc")


def test_a_name_without_its_middle_initial_does_not_chain_two_people(notes):
    names = "Robert A. Thornquist", "Robert Thornquist", "Robert M. Thornquist"
    assert notes.pattern(*(notes.chain(name, GLACIER) for name in names)) in ("aab", "abb", "abc")


def test_an_acronym_joins_only_its_own_long_form(notes):
    def body(name, text, *aliases):
        return notes.chain(name, text, "organization", names=[name, *aliases])

    chains = [
        body("Polar Survey Institute", GLACIER, "PSI"),
        body("Puccini Singers International", OPERA, "PSI"),
        body("PSI", GLACIER_2),
        body("PSI", OPERA_2),
    ]
    assert notes.pattern(*chains) == "abab"


@pytest.mark.parametrize(
    ("long", "short", "pattern"),
    [
        ("Nordic Polar Research Society", "Nordic Research Society", "ab"),
        ("Kvitfjord International Institute", "Kvitfjord Institute", "ab"),
        ("Kvitfjord Mining", "Kvitfjord", "aa"),
        ("Kvitfjord Brekke", "Kvitfjord", "aa"),
        ("Kenyan Polar Survey", "Polar Survey", "aa"),
        pytest.param("Senate Glacier Committee", "Glacier Committee", "ab", marks=JOINED),
        pytest.param("School of Glacier Science", "Glacier Science", "ab", marks=JOINED),
        ("Kvitfjord 2000", "Kvitfjord", "ab"),
        pytest.param("Polar Survey", "PS", "ab", marks=JOINED),
        ("Polar Survey Institute", "PSI", "aa"),
    ],
)
def test_which_added_words_make_another_body(notes, long, short, pattern):
    chains = (notes.chain(name, GLACIER, "organization") for name in (long, short))
    assert notes.pattern(*chains) == pattern


@pytest.mark.parametrize(
    ("long", "kind", "pattern"),
    [
        ("West Kvitfjord", "location", "ab"),
        ("Kvitfjord University", "organization", "ab"),
        ("Kvitfjord Island", "location", "aa"),
        ("Kvitfjord, N.T.", "location", "aa"),
    ],
)
def test_what_is_named_after_a_place_is_not_the_place(notes, long, kind, pattern):
    chains = notes.chain(long, GLACIER, kind), notes.chain("Kvitfjord", GLACIER, "location")
    assert notes.pattern(*chains) == pattern


def test_a_weak_link_keeps_a_bare_name_from_another_country(notes):
    bare = notes.chain("Polar Survey", GLACIER, "organization", link=("Q1", 0.4))
    assert notes.pattern(bare, notes.chain("Kenyan Polar Survey", GLACIER, "organization")) == "ab"


def test_a_frequent_name_swallows_no_longer_ones(notes):
    names = [*["Kvitfjord"] * 5, "Kvitfjord Sonar", "Kvitfjord Radar"]
    assert notes.pattern(*(notes.chain(name, GLACIER, "product") for name in names)) == "aaaaabc"


def test_bodies_of_different_countries_stay_apart(notes):
    chains = [
        notes.chain("Electoral Tribunal", "counted the ballots", "organization", qualifiers=[place])
        for place in ("Peru", "Ghana", "Peruvian")
    ]
    assert notes.pattern(*chains) == "aba"


def test_towns_in_different_regions_stay_apart(notes):
    chains = [
        notes.chain("Fairview", "opened a library", "location", qualifiers=[region])
        for region in ("Tennessee", "Utah", "Tenn.")
    ]
    assert notes.pattern(*chains) == "aba"


def test_another_gender_keeps_a_couple_apart(notes):
    chains = [notes.chain("A. Thornquist", "sold the farm", gender=g) for g in ("female", "male")]
    assert notes.pattern(*chains) == "ab"


def test_a_place_does_not_join_a_person(notes):
    chains = notes.chain("Ida Bergen", GLACIER), notes.chain("Bergen", GLACIER_2, "location")
    assert notes.pattern(*chains) == "ab"


def test_two_chains_of_one_document_stay_apart(notes):
    chains = [notes.chain("Fairview", GLACIER, "location", doc="one") for _ in range(2)]
    assert notes.pattern(*chains) == "ab"


def test_scripts_and_inflections_join(notes):
    near = {"neighbours": ["Svalbard", "Kvitfjord"]}
    chains = [
        notes.chain("Vadim Shelestov", GLACIER, **near),
        notes.chain("Вадима Шелестова", lang="ru", **near),
        notes.chain("Wadimem Szelestowem", lang="pl", **near),
    ]
    assert notes.pattern(*chains) == "aaa"


@pytest.mark.parametrize(
    ("chinese", "latin"), [("曾慧蘭", "Huilan Zeng"), ("彼得·卡尔森", "Peter Carlsen")]
)
def test_chinese_names_join_their_latin_forms(notes, chinese, latin):
    text = "在探险中用雷达测量了冰川的融化"
    assert notes.pattern(notes.chain(chinese, text, lang="zh"), notes.chain(latin, GLACIER)) == "aa"


def test_a_cluster_overrules_a_weak_link_only_in_inductive_mode(notes):
    links = ("Q1", 0.9), ("Q1", 0.9), ("Q2", 0.52), None
    chains = [notes.chain("Robert Thornquist", GLACIER, link=link) for link in links]
    assert notes.assigned(chains)["kb"] == ["Q1"] * 4
    assert notes.assigned(chains, mode="deductive")["kb"] == ["Q1", "Q1", "Q2", None]


def test_link_mode_clusters_nothing_but_equal_links(notes):
    chains = [notes.chain("Robert Thornquist", GLACIER) for _ in range(2)]
    chains += [notes.chain(name, OPERA, link=("Q1", 0.9)) for name in ("Ida Pell", "The Lark")]
    assert notes.pattern(*chains, mode="link") == "abcc"
    assert notes.pattern(*chains, mode="deductive") == "aabb"


def test_votes_are_plain_or_weighted(notes):
    links = ("Q1", 0.99), ("Q1", 0.99), *[("Q1", 0.45)] * 3
    chains = [notes.chain("Robert Thornquist", GLACIER, link=link) for link in links]
    assert set(notes.assigned(chains)["kb"]) == {"Q1"}
    assert set(notes.assigned(chains, weighted_votes=False)["kb"]) == {None}


def test_an_entity_is_linked_once_from_all_its_documents(notes):
    odds = [(("Q2", 0.52), ("Q1", 0.44)), (("Q3", 0.52), ("Q1", 0.44)), (("Q1", 0.45), None)]
    chains = [notes.chain("Ysolde Tarrowby", GLACIER, link=best, rival=next) for best, next in odds]
    assert notes.assigned(chains)["kb"] == ["Q1"] * 3
    assert "Q1" not in notes.assigned(chains, mode="deductive")["kb"]


def test_more_evidence_gives_more_confidence(notes):
    def confidence(text):
        chains = notes.chain("Ysolde Tarrowby", GLACIER), notes.chain("Ysolde Tarrowby", text)
        return min(notes.assigned(chains)["confidence"])

    assert 0.5 < confidence("missed the ferry") < confidence(GLACIER_2) <= 1


def test_two_confident_links_to_different_entries_stay_apart(notes):
    chains = [notes.chain("Robert Thornquist", GLACIER, link=(id, 0.95)) for id in ("Q1", "Q2")]
    assert notes.assigned(chains)["kb"] == ["Q1", "Q2"]


def test_a_confident_link_outvotes_a_form_that_found_no_entry(notes):
    linked = notes.chain("Robert Thornquist", GLACIER, link=("Q1", 0.85))
    assert notes.assigned([linked, notes.chain("R. Thornquist", GLACIER)])["kb"] == ["Q1", "Q1"]


def test_clusters_that_the_linker_told_apart_stay_apart(notes):
    def chains(rival):
        return [
            notes.chain(name, GLACIER, kind="location", link=(id, 0.6), rival=(other, rival))
            for name, id, other in (("Thornquist", "Q1", "Q2"), ("Thornqvist", "Q2", "Q1"))
        ]

    assert notes.pattern(*chains(0.3)) == "ab"
    assert notes.pattern(*chains(0.01)) == "aa"


@pytest.mark.parametrize(
    ("longer", "pattern"),
    [("Tarrowby Police Audit Committee", "ab"), ("Tarrowby Police Inc.", "aa")],
)
def test_a_body_is_not_its_branch(notes, longer, pattern):
    names = "Tarrowby Police", longer
    assert notes.pattern(*(notes.chain(x, GLACIER, kind="organization") for x in names)) == pattern


def test_a_linked_town_is_not_the_court_that_bears_its_name(notes):
    town = notes.chain("Carlsten", GLACIER, kind="location", link=("Q1", 0.9))
    court = notes.chain("卡尔斯滕地方法院", GLACIER, kind="organization", lang="zh")
    assert notes.assigned([town, court])["kb"] == ["Q1", None]
