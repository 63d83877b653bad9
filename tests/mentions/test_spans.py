import re
import subprocess
import sys

import pytest

from namesakes.evaluate import read_gold
from namesakes.kb.stack import open_stack
from namesakes.mentions.furniture import furniture_of, without_furniture
from namesakes.mentions.span import MentionSpan, only
from namesakes.text.document import DocumentText
from namesakes.text.normalize import simplified

# Hard sentences. The written training texts have others of each kind.
EXAMPLES = [
    ("Locksmith Edwin Tarrant opened the safe.", ["Edwin Tarrant"]),
    ("We met Prime Minister Ilse Maarten and Dr. Osei there.", ["Ilse Maarten", "Osei"]),
    ("She wrote to the Tidal Energy Council on Monday.", ["Tidal Energy Council"]),
    ("Ana Brekke's boat sank. Nobody blamed Ana Brekke.", ["Ana Brekke", "Ana Brekke"]),
    ("Sales at Wendy's rose after Wendy's cut its prices.", ["Wendy's", "Wendy's"]),
    ("They bought Quarn Textiles, Inc. last year.", ["Quarn Textiles, Inc."]),
    ("The lease was signed by Halvorsen, Peter, in the spring.", ["Halvorsen, Peter"]),
    ("She left Dayton, Ohio, in the spring.", ["Dayton", "Ohio"]),
    ("Notice: QUARN TEXTILES LIMITED has closed its mill.", ["QUARN TEXTILES LIMITED"]),
    ("Then Mr May thanked the Swedish visitors in March.", ["May"]),
    ("It was praised by minister Seo Ji-won last week.", ["Seo Ji-won"]),
    ("She works for the Ministry of Fisheries now.", ["Ministry of Fisheries"]),
    ("The Education Secretary gave the CEO a PhD on Friday.", []),
    ('He wrote the novel "Salt and Quiet Water" in a year.', ["Salt and Quiet Water"]),
    ("**Ines Vartan** met _Tobias Renner_ there.", ["Ines Vartan", "Tobias Renner"]),
    ("See [Oslo](https://example.org/Big_Map) for more.", ["Oslo"]),
    ("i flew to london with john smith", ["london", "john smith"]),
    ("Ottoline Sparrow won the race. Sparrow was tired.", ["Ottoline Sparrow", "Sparrow"]),
    ("Elizabeth I ruled England.", ["Elizabeth I", "England"]),
    ("I told Peter I was late.", ["Peter"]),
    (
        "To: Osei, Kwame; SMITH, John; van der Berg, Anna",
        ["Osei, Kwame", "SMITH, John", "van der Berg, Anna"],
    ),
    ("Kowalczyk, Marta was born in Gdansk.", ["Kowalczyk, Marta", "Gdansk"]),
    ("We met Brekke, Anna and Vance.", ["Brekke", "Anna", "Vance"]),
    ("ＩＢＭ在北京开会。", ["ＩＢＭ", "北京"]),
    ("其中美国损失最大。", ["美国"]),
    ("Present:\nOkafor, Chidi\nBrekke, A. M.", ["Okafor, Chidi", "Brekke, A. M."]),
    ("OSLO - Ana Brekke met Ohio Sen. Tom Vance.", ["OSLO", "Ana Brekke", "Ohio", "Tom Vance"]),
    ("北大和清华的学生参加了。", ["北大", "清华"]),
    ("The tennis player Li Na won the final.", ["Li Na"]),
    ("Mark Brown\nApril Jones\nBill Payment", ["Mark Brown", "April Jones"]),
    ("| Grace Young | Bill Payment |", ["Grace Young"]),
    ("Present: A. Okafor (Chair)", ["A. Okafor"]),
    ("They gave her vitamin A. Okafor objected.", ["Okafor"]),
    ('It binds Tom Vance (the "Tenant") for a year.', ["Tom Vance"]),
    ("It accused Harkat-e-Nadir of the attack.", ["Harkat-e-Nadir"]),
    ("She read notes of the Brekke-Okafor meeting.", ["Brekke", "Okafor"]),
    ("The Foreign Affairs Minister Ana Brekke refused.", ["Ana Brekke"]),
    ("The Minister for the Environment, Ana Brekke, refused.", ["Ana Brekke"]),
    ("The Secretary of the Tidal Energy Council refused.", ["Tidal Energy Council"]),
    ("UN Secretary-General Ana Brekke spoke.", ["UN", "Ana Brekke"]),
    ("They want the Governor-General to resign.", []),
    ("It began at 4:00pm AEDT and cost $US1,000.", []),
    ("Counsel assisting Lionel Brekke QC told the inquiry.", ["Lionel Brekke"]),
    ("They met a Chechen fighter and the Sri Lankans.", []),
    ("They lost to the Vikings on Sunday.", ["Vikings"]),
    ("Hi Bill,\nThe parcel came.", ["Bill"]),
    ("Dear John,\nThe parcel came.", ["John"]),
    ("Ana Brekke, Esq., and Tom Vance, Ph.D., signed it.", ["Ana Brekke", "Tom Vance"]),
    ("经理刘明远周五表示同意。", ["刘明远"]),
    ("请转告经理和陈先生。", ["陈"]),
    ("法国总统访问了上海。", ["法国", "上海"]),
    ("會計師陳雅婷在臺北工作。", ["陳雅婷", "臺北"]),
    ("王建国教授读了《远方的河》。", ["王建国", "远方的河"]),
    ("安娜·科瓦奇到了。科瓦奇很高兴。", ["安娜·科瓦奇", "科瓦奇"]),
    ("经理 Tobias Renner 和 Ines Vartan 都同意这项计划。", ["Tobias Renner", "Ines Vartan"]),
    ("The witness: Martin Oyelaran One of the key players is gone.", ["Martin Oyelaran"]),
    ("She will host Israeli leader Yoram Peretz Wednesday.", ["Yoram Peretz"]),
    ("It fired Jonas Brekke Brekke had led it.", ["Jonas Brekke", "Brekke"]),
    ("Prime Minister Theresa May will trigger it.", ["Theresa May"]),
    ("On Brexit Meanwhile, talks went on.", ["Brexit"]),
    ("日本作家田中真纪子昨天表示同意。", ["日本", "田中真纪子"]),
    ("（记者王磊张建华）会议今天召开。", ["王磊", "张建华"]),
    ("Bank of Scotland raised its rates on Wednesday.", ["Bank of Scotland"]),
    (
        "They met at the Tidal Energy Commission. Quarn made an offer.",
        ["Tidal Energy Commission", "Quarn"],
    ),
    ("So Zora Quill left.", ["Zora Quill"]),
    ("Subject: FW: the offer\n\nTODO: write to Ana Brekke", ["Ana Brekke"]),
]


def test_nine_in_ten_hard_sentences_have_exactly_their_names(read):
    """Which ones fail changes with each training."""
    wrong = {text: read(text).texts for text, names in EXAMPLES if read(text).texts != names}
    assert len(wrong) <= len(EXAMPLES) / 10, wrong


@pytest.mark.parametrize(
    ("text", "name", "title"),
    [
        ("We met Prime Minister Ilse Maarten there.", "Ilse Maarten", "Prime Minister"),
        ("Mrs. Osei had left.", "Osei", "Mrs."),
        ("陈先生说他明天来。", "陈", "先生"),
        ("We met Ilse Maarten there.", "Ilse Maarten", None),
    ],
)
def test_a_mention_has_its_kind_probability_and_title(read, text, name, title):
    [mention] = read(text).mentions
    assert (mention["text"], mention["kind"], mention["title"]) == (name, "person", title)
    assert 0.5 < mention["probability"] <= 1


def test_a_doubtful_name_in_a_line_that_most_documents_share_is_dropped():
    texts = [
        f"Dorvat copy {number}\nOn day {number} we met Dorvat{' again' * number}."
        for number in range(12)
    ]
    doc, furniture = DocumentText(texts[1], "en"), furniture_of(texts)
    starts = [match.start() for match in re.finditer("Dorvat", doc.text)]
    for probability, kept in ((0.6, starts[1:]), (0.99, starts)):
        names = [
            MentionSpan(at, at + 6, only("person"), (at, at + 6), probability) for at in starts
        ]
        assert [name.start for name in without_furniture(furniture, doc, names)] == kept
    assert furniture_of(reversed(texts)) == furniture
    assert not furniture_of(texts[:5])


def test_a_default_run_opens_no_connection_in_any_language():
    script = """import sys, namesakes
online = ("socket.connect", "socket.getaddrinfo")
sys.addaudithook(lambda event, _: event in online and sys.exit(event))
texts = ["Le maire de Lyon a reçu Odile Marchand hier soir.", "Wetin dey happen for Lagos, abeg?"]
assert "Odile Marchand" in {mention.text for mention in namesakes.run(texts, workers=1).mentions}
assert not {"spacy", "rattler"} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_participle_before_a_name_is_no_role(read):
    assert not read("India has accused Ana Brekke of it.").chain("Ana Brekke")["roles"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_name_runs_over_a_wrapped_line_but_not_over_a_heading(read, newline):
    lines = [
        "Report by Tobias Renner",
        "Oslo heard on Tuesday from the longest serving of its harbour pilots, Ingrid",
        "Solheim, who told the members that the channel had silted up.",
    ]
    reading = read(newline.join(lines))
    assert reading.texts == ["Tobias Renner", "Oslo", f"Ingrid{newline}Solheim"]
    assert reading.chains[-1]["name"] == "Ingrid Solheim"


@pytest.mark.parametrize("dot", "·‧・•．")
def test_any_middle_dot_joins_a_foreign_name(read, dot):
    reading = read(f"记者采访了马丁{dot}亨德森。亨德森表示同意。")
    assert reading.groups() == [[f"马丁{dot}亨德森", "亨德森"]]


def test_each_country_of_a_pair_is_a_mention(read):
    reading = read("中美貿易談判結束，美國表示滿意。")
    assert reading.groups() == [["中"], ["美", "美國"]]
    assert reading.chain("中国")["kind"] == "location"


def test_both_scripts_give_the_same_mentions(read):
    traditional = "經濟學家陳雅婷離開臺灣大學後，與蘇格蘭銀行的約翰·麥克勞德在倫敦會面。"
    found = [
        [(row["start"], row["end"]) for row in read(text).mentions]
        for text in (traditional, simplified(traditional))
    ]
    assert found[0] == found[1]
    assert len(found[0]) == 5


def test_english_and_chinese_need_no_spacy():
    script = """import sys, pyarrow as pa
from namesakes.mentions import find_mentions
from namesakes.records import DOCUMENTS
rows = [{"doc": text, "text": text} for text in ("We met Ana Brekke.", "法国总统访问了上海。")]
assert len(find_mentions(pa.Table.from_pylist(rows, DOCUMENTS))[0]) == 3
assert not {"spacy", "py3langid"} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_named_spacy_model_finds_the_names(read, tmp_path):
    import spacy

    model = spacy.blank("en")
    model.add_pipe("entity_ruler", name="ner").add_patterns([{"label": "ORG", "pattern": "Grain"}])
    model.to_disk(tmp_path)
    text = "We sold it to Grain and to Tobias Renner."
    assert read(text, "en-GB", models={"en": str(tmp_path)}).texts == ["Grain"]


@pytest.mark.parametrize(
    "verb",
    ["viajó a", pytest.param("visitó", marks=pytest.mark.xfail(reason="the finder drops the El"))],
)
def test_spanish_is_read_by_its_lists(read, verb):
    reading = read(
        f"El presidente Mariano Rajoy {verb} El Salvador. La Boeing vendió aviones.", "es"
    )
    assert reading.texts == ["Mariano Rajoy", "El Salvador", "Boeing"]
    assert reading.chain("Mariano Rajoy")["roles"] == ["president"]


def test_the_users_list_finds_a_chinese_name_of_plain_words(read, tmp_path):
    (tmp_path / "list.csv").write_text("name\n绿色明天\n", encoding="utf-8")
    text = "她把种子送给了绿色明天。"
    assert read(text).texts == []
    assert read(text, kbs=open_stack([tmp_path / "list.csv"])).texts == ["绿色明天"]


def test_a_passage_in_the_other_language_is_read_too(read):
    text = "The minutes were kept in two languages.\n化学教授张启华在武汉获得了电池研究奖。"
    assert read(text, "en-GB").texts == ["张启华", "武汉"]


def test_the_users_list_joins_what_the_tagger_parts(read, tmp_path):
    (tmp_path / "list.csv").write_text("name\nFriends with Spades\n", encoding="utf-8")
    text = "She gave the seeds to Friends with Spades last week."
    assert read(text).texts != ["Friends with Spades"]
    assert read(text, kbs=open_stack([tmp_path / "list.csv"])).texts == ["Friends with Spades"]


@pytest.mark.parametrize("text", ["I met Anna. Osei said no.", "Anna      Osei"])
def test_a_listed_name_does_not_cross_a_sentence_or_a_column(read, tmp_path, text):
    (tmp_path / "list.csv").write_text("name\nAnna Osei\n", encoding="utf-8")
    assert read(text, kbs=open_stack([tmp_path / "list.csv"])).texts == read(text).texts


def test_given_spans_get_their_kinds(read_marked):
    reading = read_marked("{Ilse Maarten} left {Quarn Textiles Ltd} and moved to {New Zealand}.")
    assert [chain["kind"] for chain in reading.chains] == ["person", "organization", "location"]


def test_a_given_span_may_be_an_address(read_marked):
    assert read_marked("Write to {ann@mill.example}, Thomas Ward said.", "en").texts == [
        "ann@mill.example"
    ]


@pytest.mark.parametrize("filler", ["It rained all day. ", "x", "今天下雨"])
def test_a_name_at_the_end_of_a_long_line_is_found(read, filler):
    ending = "。会计师陈雅婷来了。" if filler == "今天下雨" else ". We met Ana Brekke there."
    reading = read(filler * (130_000 // len(filler)) + ending)
    assert reading.texts[-1] in ("Ana Brekke", "陈雅婷")
    assert len(reading.mentions[-1]["quotation"]) < 600


def test_a_name_is_found_where_each_mention_of_the_cases_starts(read, shared_data):
    for gold in read_gold(shared_data / "gold" / "cases.jsonl"):
        starts = {row["start"] for row in read(gold.document.text).mentions}
        assert starts >= {mention.start for mention in gold.mentions}


def test_a_state_is_no_initials_of_the_next_sentence(read):
    reading = read("Ana Brekke runs a mill in Huron, S.D. Brekke, 58, denied it.")
    assert reading.groups() == [["Ana Brekke", "Brekke"], ["Huron"], ["S.D."]]


@pytest.mark.parametrize(
    "text",
    [
        "It was paid (by Vega Freight Ltd) in May.",
        "The house was that of Sarah (née Orme) and Edward Hale.",
        "Henry Allen (Harry) Tarrowby and Ida Hale (Leeds) came.",
    ],
)
def test_no_name_holds_half_of_a_pair_of_brackets(read, text):
    names = read(text).texts
    assert names
    assert all(name.count("(") == name.count(")") for name in names)


def test_a_likelier_repeat_raises_a_names_probability(read, monkeypatch):
    def least():
        mentions = read("Mr. Ledger left early.\n\nNobody had seen Ledger since.").mentions
        return min(mention["probability"] for mention in mentions)

    raised = least()
    monkeypatch.setattr("namesakes.mentions.finder._REPEATS_SHARE", 0)
    assert raised > least()
