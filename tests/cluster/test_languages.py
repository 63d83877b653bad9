"""Unknown entities across scripts and languages, through all the stages."""

import json
import re

import pytest

import namesakes
from namesakes.cluster.model import SHIPPED, Model
from namesakes.kb.entry import Entry
from namesakes.kb.writer import entry_content, write
from namesakes.records import Document

CHEMIST = (
    "The chemistry professor [{}] of Wuhan won a prize for research on lithium batteries.",
    "武汉的化学教授[{}]因锂电池研究获奖。",
)
PILOT = (
    "The pilot [{}] from Oslo safely landed a damaged cargo aircraft.",
    "来自奥斯陆的飞行员[{}]驾驶受损的货机安全降落。",
)
FIRM = (
    "[{}] ordered six container ships for the port of Ningbo.",
    "[{}]为宁波港口订购了六艘集装箱船。",
)


def document(number, marked, lang=None):
    """Brackets mark the one given mention."""
    text = re.sub(r"[][]", "", marked)
    return Document(str(number), text, lang, ((marked.index("["), marked.index("]") - 1),))


@pytest.fixture(scope="module")
def pattern():
    annotate = namesakes.Annotator(kb="none")

    def of(*texts):
        """A letter for each text's entity: "aab"."""
        entities = [m.entity for m in annotate(*map(document, range(9), texts)).mentions]
        return "".join(chr(97 + list(dict.fromkeys(entities)).index(x)) for x in entities)

    return of


def test_a_common_short_name_joins_no_two_longer_ones(pattern):
    names = ["星澜大学"] * 7 + ["挪威星澜大学", "瑞典星澜大学"]
    *_, norwegian, swedish = pattern(*map(FIRM[1].format, names))
    assert norwegian != swedish


@pytest.mark.parametrize(
    ("story", "english", "chinese"),
    [
        (CHEMIST, "Chen Zhiming", "陈志明"),
        (CHEMIST, "Zhiming Chen", "陳志明"),
        (CHEMIST, "Chen Chih-ming", "陈志明"),
        (CHEMIST, "Chan Chi-ming", "陳志明"),
        (CHEMIST, "Tan Chee Beng", "陈志明"),
        (PILOT, "Peter Carlsen", "彼得·卡尔森"),
        (PILOT, "Peter Lindqvist", "林德奎斯特"),
        (PILOT, "Lindqvist", "彼得·林德奎斯特"),
        (PILOT, "Peter Carlsen", "Peter Carlsen"),
        (PILOT, "Peter Carlsen", "Ｐｅｔｅｒ　Ｃａｒｌｓｅｎ"),
        (FIRM, "Haifeng Shipping Group", "海丰航运集团"),
        (FIRM, "National Port Development Commission", "國家港口發展委員會"),
    ],
)
def test_a_name_joins_across_languages(pattern, story, english, chinese):
    assert pattern(story[0].format(english), story[1].format(chinese)) == "aa"


@pytest.mark.parametrize(
    ("story", "names"),
    [
        (PILOT, [f"彼得{dot}卡尔森" for dot in ("·", "‧", "・", "•", "．", "･", "")]),
        (PILOT, ["彼得·卡尔森", "彼德·卡爾松"]),
        (PILOT, ["奥巴马", "歐巴馬"]),
        (FIRM, ["北京大学", "北大"]),
        (FIRM, ["海丰航运有限公司", "海豐航運"]),
        (FIRM, ["ＱＳＬ", "QSL"]),
    ],
)
def test_chinese_forms_of_a_name_join(pattern, story, names):
    assert set(pattern(*map(story[1].format, names))) == {"a"}


@pytest.mark.xfail(reason="the pair model wants more context for a common name across scripts")
def test_two_romanisations_join_through_the_characters(pattern):
    english, chinese = CHEMIST
    names = english.format("Chen Zhiming"), english.format("Chan Chi-ming")
    assert pattern(*names, chinese.format("陈志明")) == "aaa"


def test_homophones_stay_apart_beside_their_pinyin(pattern):
    english, chinese = CHEMIST
    assert (
        pattern(*map(chinese.format, ["陈慧兰", "陈惠岚"]), english.format("Chen Huilan"))[1] == "b"
    )


def test_a_surname_does_not_bridge_two_people(pattern):
    english, chinese = PILOT
    names = english.format("Ida Lindqvist"), chinese.format("彼得·林德奎斯特")
    assert pattern(*names, english.format("Lindqvist"))[1] == "b"


def test_a_common_name_in_another_story_stays_apart(pattern):
    assert pattern(CHEMIST[0].format("Li Wei"), PILOT[1].format("李伟")) == "ab"


def test_both_scripts_give_the_same_entities_at_their_own_offsets():
    texts = "武汉的化学教授陈慧兰访问了台湾。", "🎉 武漢的化學教授陳慧蘭訪問了臺灣。"
    mentions = namesakes.Annotator(kb="none")(*texts).mentions
    simplified, traditional = ([m for m in mentions if m.doc == doc] for doc in "01")
    assert [m.text for m in traditional] == ["武漢", "陳慧蘭", "臺灣"]
    assert [m.entity for m in traditional] == [m.entity for m in simplified]
    assert all(texts[1][m.start : m.end] == m.text for m in traditional)


def test_one_character_abbreviations_name_their_countries():
    texts = "中美关系受到钢铁关税的影响。", "中国和美国讨论了钢铁关税。"
    entity = {m.text: m.entity for m in namesakes.Annotator(kb="none")(*texts).mentions}
    assert entity["中"] == entity["中国"] != entity["美"] == entity["美国"]


def test_shared_links_are_evidence(notes):
    def company(name, doc, *entries):
        others = [notes.chain(x, kind="location", link=(x, 0.99), doc=doc) for x in entries]
        return [notes.chain(name, doc=doc), *others]

    chains = [*company("Ida Thorn", "a", "x", "y"), *company("Ida Thorn", "b", "y")]
    first, x, y, second, _ = notes.grouped(chains)["company"].to_pylist()
    assert len(first) == 2
    assert second == x != y


def test_chinese_anchors_and_projected_ones_train_the_chinese_weights(cli, tmp_path):
    people = {"Peter Carlsen": "彼得·卡尔森", "Ida Lindqvist": "伊达·林德奎斯特"}
    entries = [Entry(f"x:{name}", name, labels={"zh": zh}) for name, zh in people.items()]
    kb = write(tmp_path / "kb", entry_content(entries), name="people").folder
    for lang, names in enumerate((people, people.values())):
        rows = []
        for number, name in enumerate([*names] * 8):
            made = document(number, (PILOT, CHEMIST)[number % 2][lang].format(name))
            (start, end), text = made.spans[0], f"{made.text} {number}"
            mention = {"start": start, "end": end, "gold": name}
            rows.append(json.dumps({"id": made.id, "text": text, "mentions": [mention]}))
        corpus, model = tmp_path / f"{lang}.jsonl", tmp_path / f"{lang}.npz"
        corpus.write_text("\n".join(rows))
        outcome = cli(
            "train", "pairs", corpus, "--excerpts", 16, "--kb", kb, "--fresh", "-o", model
        )
        assert outcome.status == 0, outcome.err
        weights = Model.load(model).pairs.weights
        assert weights.keys() == Model.load(SHIPPED).pairs.weights.keys()
        assert weights["both_zh"].any()


def test_a_chinese_name_with_several_meanings_joins_none_of_them(notes):
    def body(name, lang):
        return notes.chain(name, "budget troops border treaty", "organization", lang=lang)

    assert notes.pattern(body("国防部", "zh"), body("Defense Department", "en")) == "ab"
    assert notes.pattern(body("世界银行", "zh"), body("World Bank", "en")) == "aa"
