"""What every store must do."""

import json
import sqlite3
from contextlib import closing

import pyarrow as pa
import pytest

import namesakes
from namesakes._util.digests import digest
from namesakes.errors import NamesakesError
from namesakes.project.editor import Editor
from namesakes.project.folder import Folder
from namesakes.project.store_queries import whole_documents
from namesakes.records import Document
from namesakes.runs.intake import holding
from namesakes.store import SqliteStore, address
from namesakes.store.tables import FORMAT, HOLDINGS, TABLES, pack, unpack, unpack_chains


@pytest.fixture
def connect(tmp_path, store_url):
    folder = Folder(tmp_path / "odd #name%20?", store_url)
    with folder.running():
        yield folder.open_store


def redirects(*olds):
    return pa.table({"old": olds, "new": [old.upper() for old in olds]})


def olds(store, **how):
    return [old for (old,) in store.find("redirects", ["old"], **{"order": ["old"]} | how)]


def publish(store, *added, clear=False, **head):
    with store.writing():
        if clear:
            store.clear("redirects")
        store.insert("redirects", redirects(*added))
        store.head |= {"published": True} | head


@pytest.mark.parametrize("spans", [None, (), ((0, 1), (0, 2))])
def test_documents_come_back_as_they_went_in(connect, spans):
    texts = ["'; DROP TABLE documents; --\0😀", '{"$ne": null}', "007", "长" * 6_000_000]
    rows = [holding(Document(t[:40], t, "en", spans, "$title", "2024", (0, 9))) for t in texts]
    table = pa.Table.from_pylist(rows[: 3 + (spans is None)], HOLDINGS)
    with (store := connect()).writing():
        Editor(store).add_documents(table)
    for row in table.to_pylist():
        assert list(whole_documents(connect(), [row["doc"]])) == [row | {"part": 0, "addition": 1}]


def test_rows_are_filtered_ordered_paged_and_deleted(connect):
    names = [f"{number:05}" for number in range(12_000)]
    publish(store := connect(), *names)
    assert olds(store, order=["-old"], limit=2, skip=1) == ["11998", "11997"]
    assert olds(store, where={"old": ["00007", "00003", "x"]}) == ["00003", "00007"]
    assert olds(store, where={"old": []}) == olds(store, limit=0) == []
    with store.writing():
        store.delete("redirects", {"old": names[1:]})
        assert olds(store) == ["00000"]
    assert olds(connect()) == ["00000"]


def test_search_needs_every_prefix_and_term(connect):
    terms = {3: "_a okafor ada", 1: "_a _b adam 启华", 2: "_b ada"}
    with (store := connect()).writing():
        store.insert("terms", pa.table({"rank": list(terms), "words": list(terms.values())}))
        store.head["published"] = True
    assert store.search(["ada"], [], 9, 0) == [1, 2, 3]
    assert store.search(["a"], [], 1, 1) == [2]
    assert store.search(["ad", "ok"], ["_a"], 9, 0) == [3]
    assert store.search(["启"], ["_a", "_b"], 9, 0) == [1]
    assert store.search(["b"], [], 9, 0) == []


@pytest.mark.parametrize("clear", [False, True])
def test_a_reader_keeps_what_it_saw_during_and_after_a_publication(connect, clear):
    assert (connect().head, olds(connect())) == ({}, [])
    publish(connect(), "old", number=1)
    reader, writer = connect(), connect()
    with writer.writing():
        writer.clear("redirects") if clear else writer.delete("redirects", {"old": "old"})
        writer.insert("redirects", redirects("new"))
        writer.head["number"] = 2
        assert olds(connect()) == ["old"]
    assert (reader.head["number"], olds(reader)) == (1, ["old"])
    assert (connect().head["number"], olds(connect())) == (2, ["new"])


@pytest.mark.parametrize("clear", [False, True])
@pytest.mark.parametrize("before", [[], ["old"]])
def test_an_interrupted_publication_leaves_no_trace(connect, before, clear):
    if before:
        publish(connect(), *before)
    with pytest.raises(KeyboardInterrupt), (store := connect()).writing():
        store.clear("redirects") if clear else store.delete("redirects", {"old": "old"})
        store.insert("redirects", redirects("lost"))
        store.head["published"] = "wrongly"
        raise KeyboardInterrupt
    assert olds(connect()) == olds(store) == before
    publish(connect(), "new")
    assert olds(connect()) == ["new", *before]


def test_another_format_is_refused(connect, tmp_path, store_url):
    publish(connect(), "old")
    if store_url:
        from pymongo import MongoClient

        with MongoClient(store_url) as client:
            client.tests.projects.update_one({"_id": connect()._project}, {"$set": {"format": 99}})
    else:
        with closing(sqlite3.connect(next(tmp_path.rglob("*.sqlite")))) as database:
            database.execute("PRAGMA user_version = 99")
    with pytest.raises(NamesakesError, match="format 99"):
        connect()


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("mongodb://ann:s3%40cret@db:1/x?w=1", "mongodb://ann@db:1/x?w=1"),
        ("mongodb://db:1,other:2/x", "mongodb://db:1,other:2/x"),
        ("mongodb://db/?tlsCertificateKeyFilePassword=s3cret&w=1", "mongodb://db/?w=1"),
        ("mongodb://db/?w=1&authMechanismProperties=TOKEN:s3cret", "mongodb://db/?w=1"),
    ],
)
def test_the_public_form_of_an_address_has_no_secret(url, shown):
    assert address.public(url) == shown


@pytest.mark.parametrize(
    ("format", "lacking"), [(3, ["alongside", "unlisted"]), (4, ["unlisted"]), (5, []), (6, [])]
)
def test_a_project_of_a_recent_format_gains_columns(news, tmp_path, format, lacking):
    before = namesakes.run(news.collection(1), project=tmp_path, kb="none")
    mark = json.loads((tmp_path / "namesakes.json").read_text())
    (tmp_path / "namesakes.json").write_text(json.dumps(mark | {"format": format}))
    with closing(sqlite3.connect(tmp_path / "results.sqlite")) as database, database:
        database.execute(f"PRAGMA user_version = {format}")
        if format < 5:
            database.execute("ALTER TABLE entities DROP listed")
        for column in ("ocr_pages", "scan") if format < 6 else ():
            database.execute(f"ALTER TABLE documents DROP {column}")
        for table in ("catalogue", "texts", "verdicts"):
            database.execute(f"DROP TABLE {table}")
        for id, data in database.execute("SELECT pack, data FROM chains").fetchall():
            older = pack(unpack(data).drop_columns(lacking))
            database.execute("UPDATE chains SET data = ? WHERE pack = ?", (older, id))
    assert unpack_chains(older).schema == unpack(data).schema
    with namesakes.open_project(tmp_path) as project:
        assert project.explain(*before.mentions[:2]).reason
        project.corrections.rename(before.entities[0].id, "Renamed")
        assert project.store.format == FORMAT
        assert [hit.id for hit in project.find('"dog sled"').hits()] == ["2a"]
        assert {it.id for it in project.entities()} == {it.id for it in before.entities}


def test_what_is_stored_changes_only_with_the_format(news, tmp_path):
    namesakes.run(news.collection(1), project=tmp_path, kb="none")
    with namesakes.open_project(tmp_path) as project:
        packs = (next(project.store.find(name, ["data"]))[0] for name in ("chains", "filings"))
        schemas = [*(table.schema for table in TABLES.values()), *(unpack(p).schema for p in packs)]
    assert (FORMAT, digest([schema.names for schema in schemas])[:8]) == (7, "1fafcf8d")


def test_an_erasure_that_a_full_disk_stopped_is_finished_by_the_next_change(tmp_path, caplog):
    statements = []

    class OnceFull(SqliteStore):
        def _run(self, *given):
            statements.extend(given)
            if "VACUUM" in given and statements.count("VACUUM") == 1:
                raise sqlite3.OperationalError("database or disk is full")
            super()._run(*given)

    with closing(OnceFull(tmp_path / "results.sqlite")) as store:
        publish(store, "a", "b")
        with store.writing(forget=True):
            store.delete("redirects", {"old": "a"})
        assert olds(store) == ["b"] and f"may stay in {tmp_path}" in caplog.text
        publish(store, "c")
        publish(store, "d")
    assert statements.count("VACUUM") == 2
