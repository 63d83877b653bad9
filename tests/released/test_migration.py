"""A project of 0.1.0 is migrated at its first change, all at once, and need never be."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import namesakes
from namesakes.project import migration
from namesakes.store.tables import FORMAT

# Exports, serves and tries to correct each project.
READER = """
import json, sys
from fastapi.testclient import TestClient
from namesakes.web import Access, Site, create_app
from pathlib import Path
for folder in sys.argv[1:]:
    app = create_app(Site(Path(folder)), Access("token"))
    api = TestClient(app, "http://127.0.0.1:8000", headers={"authorization": "Bearer token"})
    entity = api.get("/api/search?q=marlowe").json()["entities"][0]["id"]
    answers = [
        api.get("/api/project").json()["read_only"],
        len(api.get("/api/corrections").json()),
        api.get("/api/entity", params={"id": entity}).json()["checked_mentions"] > 0,
        len(api.get("/api/exports/training").text.splitlines()),
        api.get("/api/entity", params={"id": entity}).text.count("Logged") > 0,
        api.post("/api/corrections/ignore", json={"entity": entity}).json()["detail"],
        api.post("/api/documents", json={"documents": [{"text": "Hello."}]}).json()["detail"],
    ]
    print(json.dumps(answers))
"""


def state(old):
    with namesakes.open_project(old.path) as project:
        return project.store.format, list(project.entities()), project.corrections.history()


def test_an_interrupted_migration_changes_nothing(in_place, monkeypatch):
    format, *before = state(in_place)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(migration, "_strayed_attachments", lambda store: 1 / 0)
        namesakes.open_project(in_place.path).corrections.dismiss()
    assert state(in_place) == (format, *before) and format == 1
    namesakes.open_project(in_place.path).corrections.dismiss()
    assert state(in_place) == (FORMAT, *before)


def test_an_upgrade_indexes_words_and_dates(in_place):
    with namesakes.open_project(in_place.path) as project:
        (entity, *_), documents = project.search("marlowe"), list(project.documents())
        for unindexed in (project.find("marlowe"), project.find(entities=[entity.id])):
            with pytest.raises(namesakes.NamesakesError, match="not indexed yet"):
                next(unindexed.hits())
        project.upgrade()
        having = {it.id for it in documents if "marlowe" in it.text.lower()}
        assert having and {hit.id for hit in project.find("marlowe").hits()} == having
        assert project.find().timeline().documents == len(documents)
        assert project.search("marlowe")[0].id == entity.id


def test_rows_are_sorted_and_a_message_deleted_before_the_first_run(in_place):
    def mentions():
        with namesakes.open_project(in_place.path) as project:
            assert not project.corrections.needing_attention()
            checked = {(m.doc, m.start, m.entity) for m in project.mentions() if m.confidence == 1}
            return {document.id: document.text for document in project.documents()}, checked

    texts, checked = mentions()
    table, mailbox = (in_place.inputs / "first" / name for name in ("log.csv", "inbox.mbox"))
    header, *rows = table.read_text().splitlines()
    table.write_text("\n".join([header, *reversed(rows)]))
    mailbox.write_bytes(b"From " + mailbox.read_bytes().split(b"\nFrom ", 1)[1])
    namesakes.run([table, mailbox], project=in_place.path)
    corrected = {id for c in state(in_place)[2] for id in c.entities}
    assert mentions()[0] == texts
    assert {mention for mention in checked if mention[2] in corrected} <= mentions()[1]


@pytest.mark.skipif(sys.platform == "win32", reason="needs modes")
@pytest.mark.parametrize("store_url", [None])
def test_a_read_only_project_is_served_and_exported_in_either_format(in_place, tmp_path):
    migrated = shutil.copytree(in_place.path, tmp_path / "migrated")
    with namesakes.open_project(migrated) as project:
        project.corrections.dismiss()
    with closing(sqlite3.connect(migrated / "results.sqlite")) as database:
        database.executescript("UPDATE entities SET name = 'Logged'")
        copied = tmp_path / "copied"  # while its last change was only in the write-ahead log
        shutil.copytree(migrated, copied, ignore=shutil.ignore_patterns("*-shm"))
    for folder in (in_place.path, copied):
        for path in (*folder.iterdir(), folder):
            path.chmod(0o500)
    bound_by_modes = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    command = [*bound_by_modes, sys.executable, "-c", READER, in_place.path, copied]
    lines = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    counts = [len(in_place.expected(name)) for name in ("corrections", "training")]
    for logged, (*read, correcting, adding) in zip(
        (False, True), map(json.loads, lines), strict=True
    ):
        assert read == [True, counts[0], True, counts[1], logged]
        assert "is read-only" in correcting and "is read-only" in adding


@pytest.mark.parametrize("store_url", [None])
def test_an_attachment_from_a_second_upload_goes_with_its_message(in_place):
    sources = [("upload-1", "survey.eml"), ("upload-2\x1f/findings.txt", "survey.eml/findings.txt")]
    with closing(sqlite3.connect(in_place.path / "results.sqlite")) as database, database:
        database.executemany("UPDATE documents SET source = ? WHERE doc = ?", sources)
    result = namesakes.run(project=in_place.path, remove="survey.eml", kb="none")
    assert not [mention for mention in result.mentions if mention.doc.startswith("survey")]


def test_a_removal_takes_its_names_out_of_what_the_web_gave(stored):
    project = stored / "web" / "project"
    kept = namesakes.Document("new", "A concert was given in Tolvik.", "en", ((23, 29),))
    namesakes.run(kept, project=project, remove="note")
    assert [path for path in project.rglob("*.*") if b"Ilse Varnhagen" in path.read_bytes()] == []
