import pytest

from namesakes.evaluate import GoldDocument, GoldMention, score
from namesakes.evaluate.gold import shares_kb
from namesakes.kb.entry import Entry
from namesakes.kb.writer import write_entries
from namesakes.records import Document, Mention


def labelled(id, *mentions, lang="en", scope=None):
    """Each mention is (start, entity, kb, kind), and one character long."""
    spans = tuple(GoldMention(start, start + 1, *labels) for start, *labels in mentions)
    return GoldDocument(Document(id, "", lang), spans, scope)


def found(doc, start, entity, kb=None, wikipedia=None, types=()):
    return Mention(doc, start, start + 1, "", entity, kb, wikipedia, 1.0, types)


@pytest.mark.parametrize(
    ("gold_kb", "kb", "wikipedia", "right"),
    [
        ("Lima", "Q2868", "Lima", True),
        ("staff:7", "staff:7", None, True),
        ("Q2868", "Q2868", "Lima", True),
        (None, None, None, True),
        ("Lima", "Q1", "Lima, Ohio", False),
        ("Lima", None, None, False),
        (None, "staff:7", None, False),
    ],
)
def test_a_link_is_right_by_title_or_by_id(gold_kb, kb, wikipedia, right):
    gold = [labelled("a", (0, "x", gold_kb)), labelled("b", (0, "y", "Other"))]
    assert score(gold, [found("a", 0, "e", kb, wikipedia)])["all"].accuracy == right


def test_only_the_golds_documents_and_scopes_count():
    gold = [labelled("a", (5, "x", None), scope=(5, 10))]
    mentions = [found("a", start, "e") for start in (4, 5, 9, 10)] + [found("b", 5, "e")]
    scores = score(gold, mentions)["all"]
    assert scores.spans[:2] == (1 / 2, 1)
    assert scores.end_to_end[:2] == (1 / 4, 1)
    assert scores.b_cubed.f1 == 1


def test_languages_and_people_are_scored_apart():
    gold = [
        labelled("a", (0, "x", None, "PER"), (1, "y", None, "ORG")),
        labelled("b", (0, "x", None, "PER"), lang="zh"),
    ]
    mentions = [found("a", 0, "e"), found("a", 1, "f"), found("b", 0, "g")]
    spurious = [found("b", 1, "h", types=("person",)), found("b", 2, "i", types=("location",))]
    scores = score(gold, mentions + spurious)
    assert {part: s.b_cubed.recall for part, s in scores.items()} == pytest.approx(
        {"all": 2 / 3, "en": 1, "zh": 1, "people": 1 / 2}
    )
    assert scores["people"].system_mentions == 3


def test_measures_without_meaning_are_left_out():
    mentions = [found("a", 0, "e")]
    assert score([labelled("a", (0, None, None))], mentions)["all"].b_cubed is None
    assert score([labelled("a", (0, "x", None))], mentions)["all"].accuracy is None
    assert score([labelled("a", (0, "x", "X"))], mentions, links=False)["all"].nil is None


@pytest.mark.parametrize(
    ("titles", "same"),
    [(["Lima", "Quito"], True), (["Lima"], False), (["Lima", "Quito", "Cusco"], False)],
)
def test_a_smaller_or_larger_knowledge_base_is_not_the_golds(tmp_path, titles, same):
    gold = [labelled("a", (0, "Lima", "Lima"), (1, "Quito", "Quito"), (2, "Cusco", None))]
    entries = [Entry(f"test:{title}", title, wikipedia=title) for title in titles]
    assert shares_kb(gold, [write_entries(tmp_path / "kb", entries, name="test")]) == same
