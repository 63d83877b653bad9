import pytest

from namesakes.text.terms import terms

HARD = pytest.mark.xfail(
    reason="the finder misses a one-word body that only a verb shows", strict=False
)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("The report by midwife {Oriel Vance} was late.", "person"),
        ("They sued {Ashby Moore Ltd} for damages.", "organization"),
        ("They sued the shipping firm {Blue Heron} for damages.", "organization"),
        ("They sued {Anna Berg AB} for damages.", "organization"),
        ("They sued {Peter Hale GmbH} for damages.", "organization"),
        pytest.param("Investors bought shares of {Klarvo}.", "organization", marks=HARD),
        pytest.param("She now works at {Halvora}.", "organization", marks=HARD),
        pytest.param("{Klarvo} raised $40 million last year.", "organization", marks=HARD),
        ("{Quarn Textiles}, a clothing maker in Leeds, closed.", "organization"),
        ("{Bolivia} said it would appeal.", "location"),
        ("The {Lisbon} bakery closed.", "location"),
        ("The village of {Tarnwick} flooded.", "location"),
        pytest.param(
            "The striker scored a late goal as they beat {Lisbon} in the league.",
            "organization",
            marks=HARD,
        ),
        ("The striker scored a late goal in {Lisbon} to top the league.", "location"),
        ("她在{青岭大学}任教。", "organization"),
        ("她读了《{远方的河}》。", "work"),
    ],
)
def test_kinds(read_marked, text, kind):
    assert [chain["kind"] for chain in read_marked(text).chains if chain["reported"]] == [kind]


@pytest.mark.parametrize(
    ("text", "roles", "qualifiers"),
    [
        ("They thanked heart surgeon {Oriel Vance} today.", ["heart surgeon"], []),
        ("{Oriel Vance}, a violin teacher in Lisbon, won.", ["violin teacher"], ["Lisbon"]),
        ("{Oriel Vance} is an architect from Lisbon.", ["architect"], ["Lisbon"]),
        ("They met Siemens chairman {Oriel Vance} today.", ["chairman"], ["Siemens"]),
        ("They met Sen. {Oriel Vance} today.", ["senator"], []),
        ("They met Finance Minister {Oriel Vance}.", ["finance minister"], []),
        ("{Oriel Vance}, a film producer, left.", ["film producer"], []),
        ("They came to see {Oriel Vance} today.", [], []),
        ("She moved to {Salem}, Oregon, in June.", [], ["Oregon"]),
        ("武汉的物理教授{陈雅婷}获奖了。", ["物理教授"], ["武汉"]),
        ("{陈雅婷}是一名律师。", ["律师"], []),
    ],
)
def test_roles_and_qualifiers(read_marked, text, roles, qualifiers):
    [chain] = [chain for chain in read_marked(text).chains if chain["reported"]]
    assert (chain["roles"], chain["qualifiers"]) == (roles, qualifiers)


@pytest.mark.parametrize(
    ("text", "gender"),
    [
        ("We asked Mrs {Robin Vance} about it.", "female"),
        ("{Robin Vance} said that he would retire.", "male"),
        ("{Robin Vance} told Maria Lopez that she would win.", None),
    ],
)
def test_gender(read_marked, text, gender):
    assert read_marked(text).chain("Robin Vance")["gender"] == gender


def test_a_quotation_is_a_whole_sentence_without_marks(read):
    long = "after many delays, " * 12
    reading = read(
        f"# News\n\nIt rained. **Ana Brekke** reached [the port](port.md) {long}at last."
    )
    assert reading.mentions[-1]["quotation"] == f"Ana Brekke reached the port {long}at last."


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("- Ask Ana Brekke about it", "Ask Ana Brekke about it"),
        ("We wrote to the FBI. Ana Brekke replied.", "Ana Brekke replied."),
        ("We wrote to Tom Lee. Ana Brekke replied.", "Ana Brekke replied."),
        ("On Oct. 3 we met Prof. Ana Brekke.", "On Oct. 3 we met Prof. Ana Brekke."),
    ],
)
def test_where_a_quotation_starts(read, text, quoted):
    assert read(text).mentions[-1]["quotation"] == quoted


def test_a_role_belongs_to_the_outer_of_two_given_names(read):
    reading = read("Bank of Peru chairman Oriel Vance spoke.", spans=[[0, 12], [8, 12], [22, 33]])
    assert reading.chain("Oriel Vance")["qualifiers"] == ["Bank of Peru"]


@pytest.mark.parametrize(
    ("title", "role", "countries"),
    [
        ("Peruvian Prime Minister", "prime minister", ["Peru"]),
        ("former Slovak Foreign Minister", "foreign minister", ["Slovakia"]),
        ("Latin American poet", "poet", []),
        ("Dutch journalist", "journalist", ["Netherlands"]),
        ("Roman Emperor", "emperor", []),
    ],
)
def test_an_adjective_before_a_role_gives_a_country(read, title, role, countries):
    chain = read(f"On Monday they wrote to {title} Oriel Vance.").chain("Oriel Vance")
    assert (chain["roles"], chain["qualifiers"]) == ([role], countries)


def test_context(read):
    filler = "Nothing else happened on that long and quiet day. " * 8
    reading = read(f"Peru's Supreme Court banned trawlers. {filler}Volcanoes erupted in Chile.")
    court = reading.chain("Supreme Court")
    assert court["phrases"] == ["Peru's Supreme Court"]
    assert court["neighbours"] == ["Peru", "Chile"]
    assert court["after"] == ["banned"]
    assert set(terms("trawlers")) <= set(court["near_terms"])
    assert set(terms("volcanoes supreme")).isdisjoint(court["near_terms"])
    assert set(terms("volcanoes trawlers")) <= set(court["doc_terms"])
    assert reading.mentions[1]["quotation"] == "Peru's Supreme Court banned trawlers."


def test_people_in_one_sentence_stand_alongside_each_other(read):
    reading = read("Hester Tarrow thanked her friend Jasper Quill. Ida Lomax scolded Mrs. Odell.")
    assert reading.chain("Hester Tarrow")["alongside"] == ["Jasper Quill"]
    assert reading.chain("Odell")["alongside"] == ["Ida Lomax"]
    assert reading.chain("Ida Lomax")["alongside"] == []  # "Odell" alone could be her husband
