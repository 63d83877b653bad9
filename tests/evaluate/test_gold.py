import gzip
import json

import pytest

from namesakes.errors import NamesakesError
from namesakes.evaluate import GoldMention, read_gold
from namesakes.records import Document

LIMA = {"start": 3, "end": 7, "gold": "lima", "kb": "Lima", "kind": "GPE"}


def line(**fields):
    return json.dumps({"id": "a", "text": "In Lima.", "mentions": [LIMA]} | fields)


def test_documents_carry_their_spans_and_labels(tmp_path):
    path = tmp_path / "gold.jsonl.gz"
    text = f"{line(lang='en', scope=[3, 8])}\r\n\r\n{line(id=2, mentions=[])}"
    path.write_bytes(gzip.compress(text.encode("utf-8-sig")))
    first, second = read_gold(path)
    assert first.document == Document("a", "In Lima.", "en", ((3, 7),))
    assert first.mentions == (GoldMention(3, 7, "lima", "Lima", "GPE"),)
    assert first.scope == (3, 8)
    assert second.document == Document("2", "In Lima.", None, ())


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ("{", "line 2: not valid JSON"),
        ("[]", "line 2: each line must be a JSON object"),
        ("{}", "line 2: a labelled document needs"),
        (line(), "line 2: the id 'a' is used twice"),
        (line(id="b", mentions=[LIMA, LIMA | {"gold": "x"}]), "line 2: a span is labelled twice"),
        (line(id="b", mentions=[LIMA | {"end": 9}]), "line 2: a mention runs from 3 to 9"),
        (line(id="b", mentions=[[3, 7]]), "line 2: every mention"),
        (line(id="b", scope=4), 'line 2: "scope" must be'),
        (line(id="b", mentions=[{"start": 3, "end": 7}]), "some have neither"),
    ],
)
def test_a_bad_line_is_named(tmp_path, bad, message):
    (tmp_path / "gold.jsonl").write_text(f"{line()}\n{bad}\n")
    with pytest.raises(NamesakesError, match=message):
        read_gold(tmp_path / "gold.jsonl")


def test_a_repeated_label_counts_once_and_a_collection_is_kept(tmp_path):
    (tmp_path / "gold.jsonl").write_text(line(mentions=[LIMA, LIMA], collection="travels"))
    [gold] = read_gold(tmp_path / "gold.jsonl")
    assert (len(gold.mentions), gold.document.spans, gold.case) == (1, ((3, 7),), "travels")


def test_labels_may_be_saved_as_documents_are(tmp_path):
    (tmp_path / "plain.jsonl").write_text(line())
    (tmp_path / "wide.jsonl").write_text(line(), "utf-16")
    assert read_gold(tmp_path / "wide.jsonl") == read_gold(tmp_path / "plain.jsonl")


@pytest.mark.parametrize("content", [None, b"", line().encode("utf-16-le")])
def test_a_missing_empty_or_unreadable_file_is_named(tmp_path, content):
    if content is not None:
        (tmp_path / "gold.jsonl").write_bytes(content)
    with pytest.raises(NamesakesError, match=r"gold\.jsonl"):
        read_gold(tmp_path / "gold.jsonl")
