"""Labels that say who is who, as offsets into texts that lie elsewhere."""

import json

import pytest

from namesakes.errors import NamesakesError
from namesakes.training.identities import chapters, collections, identified_chains, read_identities

STORY = "Hester Tarrow came in. Mrs. Odell met Jasper Quill at the gate. " * 40


@pytest.fixture
def labelled(tmp_path):
    def labelled(lines):
        (tmp_path / "texts.jsonl").write_text(json.dumps({"id": "s", "text": STORY}), "utf-8")
        (tmp_path / "labels.tsv").write_text(lines, "utf-8")
        return read_identities(tmp_path / "labels.tsv", [tmp_path / "texts.jsonl"])

    return labelled


@pytest.fixture
def story(labelled):
    marks = (f"{at}-{at + 13}:1 {at + 28}-{at + 33}:2" for at in range(0, len(STORY), 64))
    return labelled(f"# who is who\n\ns\tstory\t{' '.join(marks)}\n")


def test_chapters_keep_each_label_on_its_words(story):
    parts = list(chapters(story[0], 500))
    named = [(it.document.text[m.start : m.end], m.entity) for it in parts for m in it.mentions]
    assert len(parts) > 4
    assert named == [("Hester Tarrow", "1"), ("Odell", "2")] * 40


def test_chains_take_the_identity_of_their_mentions(story):
    chains = identified_chains(story, [])
    found = set(zip(*chains.select(["name", "identity"]).to_pydict().values(), strict=True))
    assert found == {("Hester Tarrow", "1"), ("Odell", "2"), ("Jasper Quill", None)}
    assert sum(map(len, list(collections(chains))[:2])) == len(chains)


@pytest.mark.parametrize(
    ("lines", "message"), [("# nothing\n", "no labels"), ("t\tstory\t0-6:1\n", "no text holds")]
)
def test_labels_that_fit_no_text_are_refused(labelled, lines, message):
    with pytest.raises(NamesakesError, match=message):
        labelled(lines)
