"""`explain` and `train pairs`, through the whole pipeline."""

import gzip
import json
import re

import pytest

import namesakes
from namesakes.records import Document

TEXTS = {
    "ice": "Glaciologist Paul Martin measured the melting glacier on Svalbard with radar.",
    "map": "Radar maps of the Svalbard glacier were published by glaciologist Paul Martin.",
    "aria": "The tenor Paul Martin sang an aria at the Verona opera festival.",
    "sled": "Ingrid Thornquist drove the dog sled across the Svalbard glacier.",
    "dogs": "The sled dogs on the Svalbard glacier were fed by I. Thornquist.",
}


def spans(text):
    return tuple(found.span() for found in re.finditer(r"Paul Martin|I(ngrid|\.) Thornquist", text))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explain") / "project"
    documents = [Document(id, text, "en", spans(text)) for id, text in TEXTS.items()]
    namesakes.run(documents, project=folder, kb="none", workers=1)
    return folder


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (
            "ice:Paul Martin",
            "map:paul martin",
            ["Joined. They have one name", "“radar”", "words in the document in common"],
        ),
        ("ice:15", "aria:Paul Martin", ["Kept apart. There is too little", "probability 0."]),
        ("Ingrid Thornquist", "I. Thornquist", ["Joined. Their names match", "with an initial"]),
        ("Paul Martin", "I. Thornquist", ["Kept apart. Their names"]),
        ("Paul Martin", "Paul Martin", ["aria:", "ice:"]),
    ],
)
def test_explain(cli, project, first, second, expected):
    outcome = cli("explain", project, first, second)
    assert outcome.status == 0
    assert all(part in outcome.out for part in expected), outcome.out


def test_explain_names_a_mention_that_is_not_there(cli, project):
    outcome = cli("explain", project, "ice:Paul Martin", "ice:Nobody")
    assert outcome.status == 1
    assert "'ice:Nobody'" in outcome.err
    assert "Try 'Paul Martin'" in cli("explain", project, "Paul", "Thornquist").err


def test_explain_survives_an_argument_that_is_not_text(cli, project):
    assert "no mention" in cli("explain", project, "ice:Paul Martin", "\udcff:x").err


def test_explain_needs_two_mentions(cli, project):
    outcome = cli("explain", project, "Ingrid Thornquist", "sled:0")
    assert outcome.status == 1
    assert "one mention at sled:0" in outcome.err


def test_explain_finds_a_name_as_the_user_types_it(cli, tmp_path):
    names = "İpek\nAydın", "Rene\u0301e Akesson"
    documents = [Document(f"d{at}", name, "en", ((0, len(name)),)) for at, name in enumerate(names)]
    namesakes.run(documents, project=tmp_path / "project", kb="none", workers=1)
    outcome = cli("explain", tmp_path / "project", "d0:İpek Aydın", "Renée Akesson")
    assert "Kept apart" in outcome.out, outcome.err


def write_gold(path, label):
    lines = (
        {
            "id": f"{id}{copy}",
            "text": f"{text} ({copy})",  # a run counts exact copies once
            "mentions": [{"start": a, "end": b} | label(text[a:b]) for a, b in spans(text)],
        }
        for id, text in TEXTS.items()
        for copy in range(3)
    )
    path.write_text("\n".join(map(json.dumps, lines)))
    return path


def test_a_users_labels_change_the_result(cli, tmp_path):
    gold = write_gold(tmp_path / "gold.jsonl", lambda name: {"gold": name.split()[-1]})
    model = tmp_path / "model.npz"
    assert cli("train", "pairs", gold, "--kb", "none", "-o", model).status == 0

    def entities(pairs):
        return len(namesakes.run(gold, kb="none", pairs=pairs, workers=1).entities)

    assert (entities(None), entities(model)) == (3, 2)


def test_training_needs_labels(cli, tmp_path):
    gold = write_gold(tmp_path / "gold.jsonl", lambda name: {})
    outcome = cli("train", "pairs", gold, "--kb", "none", "-o", tmp_path / "model.npz")
    assert outcome.status == 1
    assert '"gold"' in outcome.err


def test_a_model_never_replaces_its_labels(cli, tmp_path):
    gold = write_gold(tmp_path / "gold.jsonl", lambda name: {"gold": name})
    before = gold.read_bytes()
    assert cli("train", "pairs", gold, "--kb", "none", "-o", gold).status == 1
    assert gold.read_bytes() == before


@pytest.mark.parametrize(
    "content",
    [gzip.compress(b"cut\toff")[:-9], gzip.compress(b"no tab"), gzip.compress(b"\xff\t\xfe")],
)
def test_bad_spellings_are_refused_before_any_table_is_written(cli, tmp_path, content):
    spellings = tmp_path / "spellings.tsv.gz"
    spellings.write_bytes(content)
    outcome = cli("train", "names", tmp_path / "kb", spellings, "-o", tmp_path)
    assert outcome.status == 1
    assert spellings.name in outcome.err
    assert list(tmp_path.iterdir()) == [spellings]
