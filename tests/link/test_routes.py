import pytest

from namesakes.errors import NamesakesError
from namesakes.kb.entry import Entry
from namesakes.link import check, translation
from namesakes.link.translation import Passage, translated_passages
from namesakes.options import ROUTES

ENTRIES = [
    Entry("list:1", "Martin Henderson", kind="person", description="marine biologist"),
    Entry("list:2", "Zhang Qihua", kind="person", description="marine biologist"),
    Entry("list:3", "National Earthquake Center", kind="organization"),
    Entry("list:4", "Peking University", kind="organization", labels={"zh": "北京大学"}),
    Entry("list:5", "Barack Obama", kind="person", labels={"zh": "贝拉克·奥巴马"}),
    Entry("list:6", "Quorvex", kind="organization"),
    Entry("list:7", "澜湾海洋研究所", kind="organization"),
]


def in_text(name):
    return f"记者昨天采访了{name}，了解海洋生物研究的情况。"


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize(
    ("name", "id"),
    [
        ("马丁·亨德森", "list:1"),
        ("馬丁‧亨德森", "list:1"),
        ("马丁•亨德森", "list:1"),
        ("马丁・亨德森", "list:1"),
        ("張啟華", "list:2"),
        ("国家地震中心", "list:3"),
        ("北大", "list:4"),
        ("歐巴馬", "list:5"),
        ("Ｑｕｏｒｖｅｘ", "list:6"),
    ],
)
def test_every_route_links_each_form_of_a_chinese_name(link, make_kb, route, name, id):
    assert link(in_text(name), name, make_kb(*ENTRIES), route=route)["kb"] == id


@pytest.mark.parametrize("route", ROUTES)
def test_a_name_that_only_starts_alike_is_nil(link, make_kb, route):
    name = "马丁·科瓦尔斯基"
    assert link(in_text(name), name, make_kb(*ENTRIES), route=route)["kb"] is None


def test_an_entry_with_no_english_name_is_reached_natively_and_wins_the_vote(link, make_kb):
    kb, name = make_kb(*ENTRIES), "瀾灣海洋研究所"
    links = {route: link(in_text(name), name, kb, route=route) for route in ROUTES}
    assert [links[route]["kb"] for route in ROUTES] == ["list:7", None, "list:7"]
    assert links["vote"] == links["native"]


def test_the_vote_takes_the_more_confident_link(link, make_kb):
    kb, name = make_kb(*ENTRIES), "马丁·亨德森"
    native, translated, vote = (link(in_text(name), name, kb, route=route) for route in ROUTES)
    assert (native["route"], translated["route"]) == ("native", "translate")
    assert vote == max(native, translated, key=lambda found: found["confidence"])


def test_one_character_stands_for_a_country(link, starter):
    text = "中美两国的贸易谈判昨天结束。"
    ids = [link(text, name, starter)["kb"] for name in "中美"]
    assert [starter.get(ids)[id].wikipedia for id in ids] == ["China", "United States"]


def test_english_takes_no_notice_of_the_route(link, starter):
    links = [link("They flew to Canada.", "Canada", starter, route=route) for route in ROUTES]
    assert links == [links[0]] * 3


def test_a_translation_keeps_track_of_its_name():
    english = {
        "他访问了[青石](旧称)。": "He visited [Bluestone] (its old name).",
        "[白河]很长。": "The White River is long.",
        "白河": "White River.",
    }
    passages = [Passage("他访问了", "青石", "[旧称]。"), Passage("", "白河", "很长。")]
    kept, lost = translated_passages(passages, lambda texts: [english[text] for text in texts])
    assert kept == ("He visited ", "Bluestone", " (its old name).")
    assert lost.name == "White River"
    assert "is long" in lost.before


def test_a_translator_gets_the_sentence_and_its_name_is_linked(link, make_kb, monkeypatch):
    kb, asked = make_kb(Entry("list:1", "Corvane Holdings")), []

    def translate(texts):
        asked.extend(texts)
        return ["Reporters visited [Corvane Holdings] yesterday."] * len(texts)

    monkeypatch.setattr(translation, "neural_translator", lambda name: translate)
    assert link(in_text("鸦羽"), "鸦羽", kb, route="translate")["kb"] is None
    assert link(in_text("鸦羽"), "鸦羽", kb, translator="any")["kb"] == "list:1"
    assert asked == [in_text("[鸦羽]")]


def test_a_local_model_is_loaded_and_run(link, make_kb, tmp_path):
    transformers = pytest.importorskip("transformers")
    config = transformers.T5Config(
        vocab_size=384, d_model=8, d_kv=4, d_ff=8, num_layers=1, num_heads=1,
        decoder_start_token_id=0,
    )  # fmt: skip
    transformers.set_seed(0)
    transformers.T5ForConditionalGeneration(config).save_pretrained(tmp_path / "tiny")
    transformers.ByT5Tokenizer().save_pretrained(tmp_path / "tiny")
    kb, model = make_kb(*ENTRIES), str(tmp_path / "tiny")
    # Its output is noise, so the knowledge base's own name must stand.
    found = link(in_text("北京大学"), "北京大学", kb, route="translate", translator=model)
    assert found["kb"] == "list:4"
    with pytest.raises(NamesakesError, match="cannot be loaded"):
        check(translator=str(kb.folder))


@pytest.mark.parametrize(("route", "translator"), [("direct", None), ("native", "any")])
def test_a_wrong_choice_is_refused(route, translator):
    with pytest.raises(NamesakesError, match="route"):
        check(route=route, translator=translator)
