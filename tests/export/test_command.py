"""`namesakes export`, and the corrections on their way back into training."""

import json
import os
import re
import shlex
import sys
from pathlib import Path

import pytest

import namesakes
from namesakes import NamesakesError
from namesakes.evaluate import read_gold
from namesakes.export import FORMATS, tables


def test_corrections_become_training_data(fresh, news, cli, tmp_path):
    file, corrections = tmp_path / "gold.jsonl", fresh.corrections
    command = "export", fresh.folder, "--format", "training", "-o", file
    corrections.ignore(news.entities(fresh)["4a"])
    status, _, err = cli(*command)
    assert (status, "no training data" in err, file.exists()) == (1, True, False)

    for doc in ("0b", "0c", "1b", "1c"):
        ids = news.entities(fresh)
        if ids[doc] != ids[f"{doc[0]}a"]:
            corrections.merge(ids[doc], ids[f"{doc[0]}a"])
    if (ids := news.entities(fresh))["0a"] == ids["1a"]:
        corrections.split(m for m in fresh.mentions(entity=ids["1a"]) if m.doc[0] == "1")
    else:
        corrections.keep_apart(ids["0a"], ids["1a"])
    corrections.confirm("Q597")
    corrections.confirm(ids["2a"])
    corrections.undo()
    assert cli(*command).status == 0

    gold = {labelled.document.id: labelled.mentions for labelled in read_gold(file)}
    assert sorted(gold) == ["0a", "0b", "0c", "1a", "1b", "1c", "report"]
    assert [(m.entity, m.kb) for m in gold.pop("report")] == [("Q597", "Q597")]
    ids = news.entities(fresh)
    assert {doc: (m.entity, m.kb) for doc, (m,) in gold.items()} == {
        d: (ids[d], None) for d in gold
    }
    assert ids["0c"] != ids["1c"]

    scores = json.loads(cli("evaluate", file, fresh.folder, "--json").out)
    assert scores["all"]["b_cubed"]["f1"] == 1
    model = tmp_path / "pairs.npz"
    assert cli("train", "pairs", file, "--kb", tmp_path / "list.csv", "-o", model).status == 0
    assert cli("run", "-o", fresh.folder, "--pairs", model).status == 0


def test_a_failed_export_leaves_the_earlier_file(project, cli, tmp_path, monkeypatch):
    def failing(project):
        yield b"x" * 200_000
        raise NamesakesError("The store is gone")

    (file := tmp_path / "who.csv").write_text("earlier")
    monkeypatch.setattr(tables, "whos_who", failing)
    assert cli("export", project.folder, "-o", file).status == 1
    assert (list(tmp_path.iterdir()), file.read_text()) == ([file], "earlier")


def test_wrong_places_are_refused(project, cli, tmp_path):
    own = next(path for path in project.folder.iterdir() if path.suffix == ".json")
    before = own.read_bytes()
    for format, output, cause in [
        ("csv", tmp_path / "graph.gexf", "choose --format gexf"),
        ("entities", tmp_path / "e.csv", "would hold JSON Lines"),
        ("entities", own, "part of the project"),
        ("csv", tmp_path, "directory"),
    ]:
        status, _, err = cli("export", project.folder, "--format", format, "-o", output)
        assert (status, cause in err) == (1, True), err
    assert (own.read_bytes(), list(tmp_path.iterdir())) == (before, [])


def test_an_export_does_not_replace_the_list_of_the_project(cli, tmp_path):
    (listed := tmp_path / "people.csv").write_text("name\nJo Benk\n")
    namesakes.run([namesakes.Document("a", "Jo Benk left.")], project=tmp_path / "p", kb=listed)
    status, _, err = cli("export", tmp_path / "p", "-o", listed)
    assert (status, "also an input" in err) == (1, True)
    assert listed.read_text() == "name\nJo Benk\n"


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")
def test_links_and_pipes_are_written_through(project, cli, export, tmp_path):
    (link := tmp_path / "link.csv").symlink_to("real.csv")
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    for output in (link, pipe):
        assert cli("export", project.folder, "-o", output).status == 0
    assert (link.is_symlink(), pipe.is_fifo()) == (True, True)
    assert link.read_bytes() == os.read(reader, 1 << 16) == export(project, "csv")
    os.close(reader)


def test_the_manuals_commands_run(fresh, cli, tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "exports.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    fresh.corrections.confirm("Q597")
    commands = [shlex.split(c) for c in re.findall(r"^namesakes (export .*)", page, re.MULTILINE)]
    assert len(commands) > 2
    for command in commands:
        assert cli(*(fresh.folder if word == "project" else word for word in command)).status == 0
    assert [name for name in FORMATS if f"| `{name}` |" not in page] == []
