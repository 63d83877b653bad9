import re

import pytest


def check(read_marked, numbered, lang=None):
    """Mentions are written {text|chain}."""
    reading = read_marked(re.sub(r"\|\d", "", numbered), lang)
    order = list(dict.fromkeys(mention["chain"] for mention in reading.mentions))
    found = [order.index(mention["chain"]) + 1 for mention in reading.mentions]
    assert found == [int(number) for number in re.findall(r"\|(\d)", numbered)]


@pytest.mark.parametrize(
    "text",
    [
        "{Ana M. Brekke|1} spoke. {Ms Brekke|1} left, and {Ana Brekke|1} says {Ana|1} is well.",
        "{Zoë Núñez|1} signed as {ZOE NUNEZ|1} and as {Núñez, Zoë|1}.",
        "The {Tidal Energy Council|1} met. The {TEC|1} agreed.",
        "The {Port Safety Inspectorate|1} ({PortSI|1}) met.",
        "{Quarn Mining Ltd.|1} grew. {Quarn Mining|1} hired, and {Quarn|1} paid well.",
        "{Paul Adeyemi|1} won. {Adeyemi|1} smiled. {Rita Adeyemi|2} lost. {Adeyemi|2} wept.",
        "{Paul Adeyemi|1} and his wife {Rita Adeyemi|2} came. {Adeyemi|1} spoke.",
        "{Paul Adeyemi|1} won. {Adeyemi|1} spoke. {Adeyemi|1} hugged {Rita Adeyemi|2}. "
        "{Adeyemi|1} left.",
        "{Paul Adeyemi|1} met Dame {Rita Adeyemi|2}. {Adeyemi|1} said that he was glad. "
        "Mrs {Adeyemi|2} was not.",
        "{Paul Adeyemi|1}'s wife, {Rita Adeyemi|2}, stayed at home. {Adeyemi|1} spoke.",
        "She left {New Delhi|1} for {Minot|2}, {N.D.|3}, in May.",
        "The {United States of America|1} voted. The {USA|1} won.",
        "The {Venus probes|1} landed. {Venus|2} is hot.",
        "{Mars Surveyor|1} flew. It studied {Mars|2}.",
        "{Bishop Odo|1} was exiled. The next {Bishop|2} was not.",
        "Floods hit {northern Peru|1}, and {Peru|2} asked for help.",
        "{Dayton Industries Inc|1} lost money. {Dayton|1} cut jobs.",
        "{Quarn Logistics B.V.|1} grew. Shares in {Quarn|1} rose.",
        "Mr {Paul Adeyemi|1} came with Mrs {Adeyemi|2}.",
        "{Sam Hale Jr.|1} sued {Sam Hale Sr.|2} last year.",
        "{Denise Boston|1} has never lived in {Boston|2}.",
        "From {Salem|1}, {Oregon|2}, we flew to {Salem|3}, {Massachusetts|4}.",
        "{Quarn Motor Company|1} cut jobs, as {Quarn|1} had warned. Chairman {Otto Quarn|2} left "
        "{Quarn|1} in May.",
        "{Quarn Mining CEO|1} {Ana Brekke|1} spoke for {Quarn Mining|2}.",
        "The {Canadian Tidal Institute|1} hired a {Canadian|2} diver.",
        "The {Republican Tidal Convention|1} heard a {Republican|2} senator.",
        "{Ana against Tobias|1} is a film. {Tobias|2} liked it.",
        "{Google Ventures|1} is part of {Google|2}.",
        "The {Tea Export Council|1} ({TEC|1}) sued the {Tidal Energy Council|2} ({TEC|2}).",
        "{安娜·科瓦奇|1}（{Anna Kovacs|1}）到了{宁波市|2}。{科瓦奇|1}喜欢{宁波|2}。",
        "{陈雅婷|1}在{北京大学|2}任教。{陳雅婷|1}说，{北大|2}很好。{陈|1}教授走了。",
    ],
)
def test_chains(read_marked, text):
    check(read_marked, text)


def test_inflected_forms_chain_under_the_plainest(read_marked):
    text = "Rozmawiano z {Piotrem Zalewem|1}. {Piotr Zalew|1} odmówił, więc {Zalewa|1} zwolniono."
    check(read_marked, text, "pl")
    assert read_marked(re.sub(r"\|\d", "", text), "pl").chain("Piotr Zalew")["mentions"] == 3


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


def test_a_term_that_a_contract_defines(read):
    reading = read('They sued Lyra Freight, Inc. ("Lyra") for damages, and Lyra paid.')
    assert reading.groups() == [["Lyra Freight, Inc.", "Lyra", "Lyra"]]


def test_a_country_is_not_whatever_stands_in_brackets_after_it(read):
    reading = read("他曾在挪威（Harbour Hotel）任职，后来去了瑞典（Sweden）。", "zh")
    assert reading.chain("挪威")["names"] == ["挪威"]
    assert reading.chain("瑞典")["names"] == ["瑞典", "Sweden"]


def test_a_chinese_word_is_no_abbreviation_of_a_name_with_its_characters(read):
    reading = read("国际航运联合会发表了报告。随后，国会讨论了这份报告。", "zh")
    assert reading.chain("国际航运联合会")["names"] == ["国际航运联合会"]
