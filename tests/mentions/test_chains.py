"""A name is marked {P Ann Lee|1}, with its kind and its chain. T marks a title."""

import re
from itertools import combinations
from random import Random

import pytest

from namesakes.mentions import described
from namesakes.mentions.coreference import make_chains
from namesakes.mentions.spelling import is_short
from namesakes.ml.weights import WEIGHTS, load_weights
from namesakes.names.matcher import compatible
from namesakes.names.parse import parse_name
from namesakes.text.document import DocumentText
from namesakes.text.normalize import has_han
from namesakes.training.antecedents.documents import marked_names
from namesakes.training.tagger.passages import unmarked

TOO_DOUBTFUL = pytest.mark.xfail(reason="the ranker may leave a body's first word to later stages")


def chained(marked, lang=None, **options):
    passage = unmarked(re.sub(r"\|\d", "", marked))
    doc = DocumentText(passage.text, lang or ("zh" if has_han(marked) else "en"))
    names = described(doc, list(marked_names(passage)))
    return names, make_chains(doc, names, **options)


def check(marked, lang=None):
    names, chains = chained(marked, lang)
    owners = [next(at for at, chain in enumerate(chains) if name in chain) for name in names]
    order = list(dict.fromkeys(owners))
    assert [order.index(at) + 1 for at in owners] == [*map(int, re.findall(r"\|(\d)", marked))]


@pytest.mark.parametrize(
    "text",
    [
        "{P Ana M. Brekke|1} spoke. {T Ms} {P Brekke|1} left, and {P Ana Brekke|1} is well.",
        "{P Zoë Núñez|1} signed as {P ZOE NUNEZ|1} and as {P Núñez, Zoë|1}.",
        "{P Hope Garland|1} and {P Colin Yates|2} met. {P Hope|1} cooks, and {P Colin|2} drives.",
        "{P Ramiro Escudero Valls|1} won the vote. {P Escudero|1} thanked the growers.",
        "{P Đặng Thị Kim Oanh|1} works with {P Đặng Văn Thọ|2}. {T Ms} {P Oanh|1} sells, and "
        "{T Mr} {P Thọ|2} buys.",
        "{P Wouter van der Plas|1} steered. {T Captain} {P van der Plas|1} turned back.",
        "{P Paul Adeyemi|1} met {T Dame} {P Rita Adeyemi|2}. {P Adeyemi|1} said that he was glad.",
        "{P Paul Adeyemi|1} and his wife {P Rita Adeyemi|2} came. {P Adeyemi|1} spoke.",
        "{T Governor} {P Okonjo|1} spoke on Monday. {P Okonjo|1} promised roads.",
        "The {O Tidal Energy Council|1} met. The {O TEC|1} agreed.",
        pytest.param("{O Quarn Mining Ltd.|1} grew. {O Quarn|1} paid well.", marks=TOO_DOUBTFUL),
        pytest.param(
            "{O Quarn Logistics B.V.|1} grew. Shares in {O Quarn|1} rose.", marks=TOO_DOUBTFUL
        ),
        "{O Quarn Mining Ltd.|1} grew. {O Quarn Mining|1} hired.",
        "The {L United States of America|1} voted. The {L USA|1} won.",
        "{P 安娜·科瓦奇|1}到了{L 宁波市|2}。{P 科瓦奇|1}喜欢{L 宁波|2}。",
        "{P 陈雅婷|1}在{O 南开大学|2}任教。{P 陳雅婷|1}说很好。",
        "{P 陈雅婷|1}在{O 南开大学|2}任教。{P 陈|1}{T 教授}走了。",
        pytest.param("她在{O 南开大学|1}任教。她说，{O 南开|1}很好。", marks=TOO_DOUBTFUL),
        "{T 董事长}{P 韩志远|1}和{P 罗晓梅|2}来了。{P 韩|1}{T 总}先讲，{P 罗|2}{T 女士}补充。",
        "{P 郑守业|1}种了十亩茶。{P 老郑|1}说收成不错。",
    ],
)
def test_a_short_form_joins_its_antecedent(text):
    check(text)


@pytest.mark.parametrize(
    "text",
    [
        "{T Mr} {P Paul Adeyemi|1} came with {T Mrs} {P Adeyemi|2}.",
        "{T Mrs.} {P Orde|1} rang, {T Mr.} {P Orde|2} slept, {T Miss} {P Orde|3} read, and "
        "{T Mrs.} {P Orde|1} rang again.",
        "{P Harriet Lacey|1} wrote that {T Mr.} {P Lacey|2} was ill.",
        "{T Mrs.} {P Orde|1} waited. {T Colonel} {P Orde|2} did not come.",
        "{T Mrs.} {P Henry Orde|1} came without {P Henry Orde|2}, for {P Henry|2} was ill.",
        "{T Premier} {P Daskal|1} resigned. {P Ivo Daskal|2}, the premier's cousin, was arrested.",
        "{P Sam Hale Jr.|1} sued {P Sam Hale Sr.|2} last year.",
        "{P Denise Boston|1} has never lived in {L Boston|2}.",
        "From {L Salem|1}, {L Oregon|2}, we flew to {L Salem|3}, {L Massachusetts|4}.",
        "{X Mars Surveyor|1} flew. It studied {L Mars|2}.",
        "Floods hit {L northern Peru|1}, and {L Peru|2} asked for help.",
        "The {O Bank of Peru|1} lent to {L Peru|2}.",
        "{O Quarn Ltd|1} is owned by {O Quarn Inc.|2}, which sold part of {O Quarn Limited|1}.",
        "The {O Tea Export Council|1} ({O TEC|1}) sued the {O Tidal Energy Council|2} ({O TEC|2}).",
        "{P 林|1}{T 先生}到了，{P 林|2}{T 太太}没有来。",
    ],
)
def test_namesakes_stay_apart(text):
    check(text)


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        ("{P Ruth Calder} (née {P Pym}) taught.", ["Ruth Calder", "Ruth Pym"]),
        ("{P Ruth Calder} was born {P Ruta Kalnins}.", ["Ruth Calder", "Ruta Kalnins"]),
        ('{P Tom Oakes}, also known as "{P Red Finch}", fled.', ["Tom Oakes", "Red Finch"]),
        ("{P Tom Oakes}, a.k.a. {P Ivan Berg}, fled.", ["Tom Oakes", "Ivan Berg"]),
        ("{O Lyra Foods} (formerly {O Quarn Mills}) grew.", ["Lyra Foods", "Quarn Mills"]),
        ("{P Ruth Calder}, formerly {P Ruth Pym}, taught.", ["Ruth Calder", "Ruth Pym"]),
        ("{O Quarn Mills} was renamed {O Lyra Foods}.", ["Quarn Mills", "Lyra Foods"]),
        ("{O Lyra Ltd}, trading as {O Blue Heron}, grew.", ["Lyra Ltd", "Blue Heron"]),
        ("The {O Port Safety Office} ({O PortSO}) met.", ["Port Safety Office", "PortSO"]),
        ('{O Lyra Freight, Inc.} ("{O Lyra}") paid.', ["Lyra Freight, Inc.", "Lyra"]),
        ("{P 沈望舒}，原名{P 沈德福}，是画家。", ["沈望舒", "沈德福"]),
        (
            "{O 青岭精密机械有限公司}（以下简称“{O 青岭机械}”）",
            ["青岭精密机械有限公司", "青岭机械"],
        ),
        ("{P 安娜·科瓦奇}（{P Anna Kovacs}）到了。", ["安娜·科瓦奇", "Anna Kovacs"]),
    ],
)
def test_stated_identity_joins_any_names(text, stated):
    _, [chain] = chained(text)
    assert [name.form for name in chain if name.stated] == stated


@pytest.mark.parametrize(
    "text",
    [
        "{P Ruth Calder|1}, born {L Leeds|2} 1920, taught.",
        "{P Ruth Calder|1}, formerly {P Tom Oakes|2}'s clerk, taught.",
        "They caught a son of {P Tom Oakes|1}, known as {P Red Finch|2}.",
        "She left {O Lyra Foods|1}. Formerly, {O Quarn Mills|2} had been its rival.",
        "The {L Leeds|1}-born {L York|2} lawyer won.",
        "Treasurer: {P Ruth Calder|1} (formerly {P Tom Oakes|2})",
        "{P Ruth Calder|1} also called {P Tom Oakes|2} on Monday.",
        "{P Ruth Calder|1} ({O Lyra Foods|2}) spoke.",
        "{O 青岭机械有限公司|1}（以下简称“{O 甲方|2}”）",
        "他曾在{L 挪威|1}（{O Harbour Hotel|2}）任职。",
    ],
)
def test_a_cue_that_states_no_identity(text):
    check(text)


def test_a_surname_does_not_pass_to_a_namesake_who_comes_in_late():
    story = "{P Paul Adeyemi} won. {P Adeyemi} spoke. {P Adeyemi} hugged {P Rita Adeyemi}."
    names, chains = chained(story + " {P Adeyemi} left.")
    assert names[:3] in [chain[:3] for chain in chains]
    assert [names[3]] in chains


def test_inflected_forms_chain():
    check("Rozmawiano z {P Piotrem Zalewem|1}. {P Piotr Zalew|1} odmówił {P Zalewowi|1}.", "pl")


def test_no_choice_of_antecedents_joins_two_titles_or_incompatible_names():
    given = ["Jane", "John", "James", "J.", "J. R.", "John R.", "John T.", "Jim", "", ""]
    titles = ["{T Mr} ", "{T Mrs} ", "{T Miss} ", "{T Dr} ", "", "", ""]
    joined = 0
    for seed in range(40):
        pick = Random(seed).choice
        people = [(pick(titles), f"{pick(given)} {pick(['Orde', 'Pym'])}") for _ in range(12)]
        text = " ".join(f"{title}{{P {name.strip()}}} came." for title, name in people)
        names, chains = chained(text, choose=lambda _, found, rows, pick=pick: pick(found).chain)
        assert sorted(map(id, names)) == sorted(id(name) for chain in chains for name in chain)
        for chain in chains:
            assert len({name.courtesy for name in chain} - {None}) <= 1
            full = {parse_name(name.form, "en") for name in chain if not is_short(name, "en")}
            assert all(compatible(*pair, "person") for pair in combinations(full, 2))
            joined += len(full) > 1
    assert joined > 20


def test_the_shipped_ranker_learned_the_features_that_it_is_given():
    seen = []
    chained("{P Ana Brekke} won. {P Brekke} left.", choose=lambda *choice: seen.extend(choice[2]))
    assert [*seen[0]] == load_weights(WEIGHTS / "antecedents.npz")["features"].tolist()


def test_a_chain_lists_its_titles_and_stated_names(read):
    text = "Dr. Ruth Calder, born Ruth Pym, runs the clinic. Dr. Calder said that it was full."
    chain = read(text).chain("Ruth Calder")
    assert (chain["titles"], chain["gender"], chain["mentions"]) == (["dr"], "female", 3)
    assert chain["stated"] == ["Ruth Calder", "Ruth Pym"]


def test_given_spans_are_reported_once_and_unchanged(read):
    text = "The Danish shipbuilder Quarn hired Tobias Renner."
    spans = [[0, 28], [23, 28], [23, 28], [4, 10], [25, 38], [3, 4]]
    reading = read(text, spans=spans)
    assert [[row["start"], row["end"]] for row in reading.mentions] == [
        list(span) for span in sorted(set(map(tuple, spans)))
    ]
    assert reading.chain("Quarn")["mentions"] == 2


def test_names_beside_given_spans_serve_as_context(read_marked):
    reading = read_marked("Edwin Tarrant lives in Lisbon. We asked {Tarrant} about it.")
    assert reading.texts == ["Tarrant"]
    person = reading.chain("Edwin Tarrant")
    assert (person["names"], person["neighbours"]) == (["Edwin Tarrant", "Tarrant"], ["Lisbon"])
    assert (person["mentions"], person["start"]) == (1, reading.mentions[0]["start"])
    assert not reading.chain("Lisbon")["reported"]


def test_an_empty_list_of_spans_reports_nothing(read):
    assert read("Edwin Tarrant lives in Lisbon.", spans=[]).mentions == []
