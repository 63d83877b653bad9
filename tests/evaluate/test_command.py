"""`namesakes evaluate` on a real project."""

import json

import pytest

import namesakes
from namesakes.evaluate import read_gold
from namesakes.kb.entry import Entry
from namesakes.kb.writer import write_entries

TEXTS = {
    "a": "Orsolya Vantongeren runs the ferry company Quillmark Ferries.",
    "b": "The ferry company Quillmark Ferries bought a new boat.",
}
LABELS = {
    "Orsolya Vantongeren": {"gold": "o", "kind": "PER"},
    "Quillmark Ferries": {"kb": "firm:1"},
}


def write_gold(path, texts):
    with path.open("w") as file:
        for id, text in texts.items():
            mentions = [
                {"start": text.index(name), "end": text.index(name) + len(name), **labels}
                for name, labels in LABELS.items()
                if name in text
            ]
            print(
                json.dumps({"id": id, "lang": "en", "text": text, "mentions": mentions}), file=file
            )
    return path


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The gold, a project run on the gold's list, and one run on no knowledge base."""
    folder = tmp_path_factory.mktemp("evaluate")
    documents = [g.document for g in read_gold(write_gold(folder / "gold.jsonl", TEXTS))]
    firm = Entry("firm:1", "Quillmark Ferries", description="ferry company", kind="organization")
    write_entries(folder / "kb", [firm], name="firms")
    namesakes.run(documents, project=folder / "linked", kb=folder / "kb", workers=1)
    namesakes.run(documents, project=folder / "unlinked", kb="none", workers=1)
    return folder


def test_the_table_and_json_give_every_measure(cli, folder):
    table = cli("evaluate", folder / "gold.jsonl", folder / "linked")
    assert (table.status, table.err) == (0, "")
    assert table.out.startswith("all: 3 of 3 labelled mentions found, and 0 others")
    assert ["Accuracy", "100.0"] in map(str.split, table.out.splitlines())
    scores = json.loads(cli("evaluate", folder / "gold.jsonl", folder / "linked", "--json").out)
    assert list(scores) == ["all", "people"]
    assert scores["all"]["b_cubed_plus"] == {"precision": 1, "recall": 1, "f1": 1}


def test_partial_labels_leave_the_other_names_out(cli, folder, tmp_path):
    mention = {"start": 0, "end": len("Orsolya"), "gold": "o", "kb": "Orsolya"}
    gold = tmp_path / "gold.jsonl"
    gold.write_text(json.dumps({"id": "a", "text": TEXTS["a"], "mentions": [mention]}))
    table = cli("evaluate", gold, folder / "unlinked", "--partial")
    assert (table.status, table.err) == (0, "")
    assert table.out.startswith(
        "all: 1 of 1 labelled mentions found; entities with five or more: 0"
    )
    scores = json.loads(cli("evaluate", gold, folder / "unlinked", "--partial", "--json").out)
    assert scores["all"]["b_cubed"] == {"precision": 1, "recall": 1, "f1": 1}
    assert scores["all"]["whole"] is None


def test_links_are_not_scored_against_another_knowledge_base(cli, folder):
    arguments = "evaluate", folder / "gold.jsonl", folder / "unlinked"
    outcome = cli(*arguments)
    assert "Links are not scored" in outcome.err
    assert "MUC" in outcome.out and "Accuracy" not in outcome.out
    forced = json.loads(cli(*arguments, "--links", "--json").out)
    assert forced["all"]["accuracy"] == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    ("texts", "status", "message"),
    [
        (TEXTS | {"c": TEXTS["a"]}, 0, "lacks 1 of the 3 labelled documents"),
        ({"c": TEXTS["a"]}, 1, "none of the labelled documents"),
        ({"a": TEXTS["b"]}, 1, "The text of 'a' differs"),
    ],
)
def test_other_documents_are_reported(cli, folder, tmp_path, texts, status, message):
    outcome = cli("evaluate", write_gold(tmp_path / "gold.jsonl", texts), folder / "linked")
    assert outcome.status == status
    assert message in outcome.err
