"""A mailbox's people, from its files to the store, the exports and the front end's API."""

import csv
import io
import json
import mailbox
import sqlite3
from contextlib import closing
from email.message import EmailMessage

import pyarrow as pa
import pyarrow.compute as pc
import pytest
from fastapi.testclient import TestClient

import namesakes
from namesakes import cluster
from namesakes.analysis import Analyser, as_evidence
from namesakes.export import FORMATS
from namesakes.records import DETAILS, DOCUMENTS
from namesakes.store.tables import FORMAT, TABLES
from namesakes.web import Access, Site, create_app

ILSE = '"Varga, Ilse" <ilse.varga@vega.example>'
OMAR = "Omar Haddad <oh@vega.example>"
FIRST = (
    "Omar,\n\nThe surveyor, Mrs. Marta Kowalczyk, has seen the warehouse and found it dry.\n\nIlse"
)
HANDOVER = "I have the keys of the Harlow Quay warehouse."
NOTE = "The keys of the Harlow Quay warehouse were handed to Pieter Brandsma on Monday."


def message(sender, to, body, cc=None):
    made = EmailMessage()
    made["From"], made["To"], made["Subject"] = sender, to, "The lease"
    if cc:
        made["Cc"] = cc
    made.set_content(body)
    return made


def reply(words, to, body):
    quoted = "".join(f"> {line}\n" for line in body.splitlines())
    return f"{words}\n\nOn Mon, 6 May 2024 at 09:00, {to} wrote:\n{quoted}"


def write_mail(folder):
    second = reply("Good. I will sign on Friday.", ILSE, FIRST)
    with closing(mailbox.mbox(folder / "inbox.mbox")) as box:
        box.add(message(ILSE, OMAR, FIRST, cc="staff@vega.example"))
        box.add(message(OMAR, ILSE, second))
        box.add(message(ILSE, "oh@vega.example", reply("Friday suits us.", OMAR, second)))
    late = message(
        "pieter.brandsma@dock.example", "Omar Haddad <omar@home.example>", HANDOVER + "\n\nPieter"
    )
    (folder / "late.eml").write_bytes(bytes(late))
    (folder / "note.txt").write_text(NOTE)


@pytest.fixture
def project(tmp_path, store_url):
    (folder := tmp_path / "mail").mkdir()
    write_mail(folder)
    namesakes.run(folder, project=tmp_path / "p", kb="none", store=store_url, workers=1)
    with namesakes.open_project(tmp_path / "p") as opened:
        yield opened


def person(project, name):
    (entity,) = project.named(name)
    return entity


def exchanges(project):
    return {
        it.doc: ([p.name for p in it.senders], [p.name for p in it.recipients])
        for it in project.messages()
    }


def export(project, format):
    return b"".join(FORMATS[format].chunks(project)).decode("utf-8-sig")


def test_addresses_join_names_and_each_message_has_its_people(project):
    omar, pieter = person(project, "Omar Haddad"), person(project, "Pieter Brandsma")
    assert omar.addresses[0] == "oh@vega.example"
    assert pieter.alias_counts == {"Pieter": 1, "Pieter Brandsma": 1, pieter.addresses[0]: 1}
    assert project.search("ilse.varga@vega.example") == [person(project, "Ilse Varga")]
    assert not project.search("staff")
    assert pieter.quotation == NOTE
    assert exchanges(project) == {
        "inbox.mbox:1": (["Ilse Varga"], ["Omar Haddad"]),
        "inbox.mbox:2": (["Omar Haddad"], ["Ilse Varga"]),
        "inbox.mbox:3": (["Ilse Varga"], ["Omar Haddad"]),
        "late.eml": (["Pieter Brandsma"], ["Omar Haddad"]),
    }


def test_quoted_text_counts_once_with_or_without_its_message(project):
    def counts():
        with namesakes.open_project(project.folder) as now:
            marta, ilse = (person(now, name) for name in ("Marta Kowalczyk", "Ilse Varga"))
            assert len(list(now.mentions(entity=marta.id))) == marta.mentions + marta.repeats
            return marta.mentions, marta.document_count, marta.repeats, ilse.mentions

    assert counts() == (1, 1, 2, 4)
    namesakes.run(project=project.folder, remove="inbox.mbox:1")
    assert counts() == (1, 1, 1, 4)


def test_senders_and_addresses_follow_corrections(project):
    before, ilse = exchanges(project), person(project, "Ilse Varga")
    (sender,) = (m for m in project.mentions(doc="late.eml") if m.role == "from")
    project.corrections.merge(sender.entity, into=ilse.id)
    assert exchanges(project)["late.eml"][0] == ["Ilse Varga"]
    assert sender.address in project.entity(ilse.id).addresses
    project.corrections.split([sender])
    assert next(project.messages(["late.eml"])).senders[0].entity != ilse.id
    assert project.entity(ilse.id).addresses == ilse.addresses
    project.corrections.undo()
    project.corrections.undo()
    assert exchanges(project) == before


def test_a_name_that_is_marked_in_a_header_is_its_sender(project):
    first = next(project.mentions(doc="inbox.mbox:2"))
    project.corrections.unmark([first])
    assert exchanges(project)[first.doc][0] == []
    project.corrections.mark(first.doc, first.start, first.end, first.entity)
    (sender,) = next(project.messages([first.doc])).senders
    assert (sender.entity, sender.address) == (first.entity, "oh@vega.example")


@pytest.mark.parametrize("store_url", [None])
def test_the_exports_and_the_api_show_them(project):
    rows = {row["name"]: row for row in csv.DictReader(io.StringIO(export(project, "csv")))}
    omar = person(project, "Omar Haddad")
    assert list(rows[omar.name])[-4:] == ["id", "confidence", "alias_counts", "addresses"]
    assert rows[omar.name]["addresses"] == "; ".join(omar.addresses)
    assert rows[omar.name]["alias_counts"] == "Omar Haddad (3); Omar (1); oh@vega.example (1)"
    assert 0 < float(rows[omar.name]["confidence"]) == omar.confidence <= 1

    mentions = csv.DictReader(io.StringIO(export(project, "mentions-csv")))
    marta = next(row for row in mentions if row["text"] == "Marta Kowalczyk")
    assert (marta["senders"], marta["recipients"]) == ("Ilse Varga", "Omar Haddad")
    assert (marta["mention_title"], marta["title"]) == ("Mrs.", "The lease")
    assert 0.35 < float(marta["probability"]) <= 1

    records = {r["id"]: r for r in map(json.loads, export(project, "ftm").splitlines())}
    first = next(r["properties"] for r in records.values() if r["schema"] == "Email")
    assert (first["recipients"], first["to"]) == ([omar.id], ["Omar Haddad <oh@vega.example>"])
    assert records[first["emitters"][0]]["properties"]["email"] == ["ilse.varga@vega.example"]

    app = create_app(Site(project.folder), Access("token"))
    api = TestClient(app, "http://127.0.0.1:8000", headers={"authorization": "Bearer token"})
    shown = api.get("/api/document", params={"id": "inbox.mbox:2"}).json()["message"]
    assert [it["entity"] for it in shown["senders"]] == [omar.id]
    assert [bool(it["message"]) for it in api.get("/api/documents").json()] == [True] * 4 + [False]
    assert api.get("/api/entity", params={"id": omar.id}).json()["entity"]["addresses"]


@pytest.mark.parametrize("store_url", [None])
def test_followthemoney_accepts_the_messages(project):
    model = pytest.importorskip("followthemoney").model
    for record in map(json.loads, export(project, "ftm").splitlines()):
        proxy = model.get_proxy(record, cleaned=False)
        assert proxy.properties.keys() == record["properties"].keys()


def test_correspondents_have_their_counts_and_messages(project):
    ilse, omar = person(project, "Ilse Varga").id, person(project, "Omar Haddad").id
    first = project.correspondents(ilse)[0]
    assert (first.entity.id, first.sent, first.received) == (omar, 2, 1)
    assert project.find(entities=[ilse, omar], within="exchange").timeline().documents == 3
    talked_of = [ilse, person(project, "Marta Kowalczyk").id]
    assert list(project.find(entities=talked_of).hits())
    assert not list(project.find(entities=talked_of, within="exchange").hits())


def to_format_2(folder, url):
    """Take out all that format 3 added."""
    counted = ("addresses", "alias_counts", "confidence", "repeats")
    added = {"mentions": DETAILS.names, "spans": DETAILS.names, "entities": counted}
    mark = json.loads((folder / "namesakes.json").read_text())
    (folder / "namesakes.json").write_text(json.dumps(mark | {"format": 2}))
    if url:
        from pymongo import MongoClient

        with MongoClient(url) as client:
            database = client.get_default_database()
            pointer = database.projects.find_one_and_update(
                {"_id": mark["id"]}, {"$set": {"format": 2}}
            )
            for table, columns in added.items():
                unset = {"$unset": dict.fromkeys(columns, "")}
                database[pointer["names"][table]].update_many({}, unset)
        return
    with closing(sqlite3.connect(folder / "results.sqlite")) as database, database:
        database.execute("PRAGMA user_version = 2")
        for table, columns in added.items():
            for column in set(columns) & set(TABLES[table].schema.names):
                database.execute(f'ALTER TABLE {table} DROP "{column}"')


def test_a_store_of_format_2_is_read_as_it_is_and_then_migrated(news, tmp_path, store_url):
    def state():
        with namesakes.open_project(tmp_path) as project:
            spans = [(m.doc, m.start, m.entity, m.confidence) for m in project.mentions()]
            assert list(project.messages()) == []
            return project.store.format, list(project.entities()), spans

    namesakes.run(news.collection(2), project=tmp_path, kb="none", store=store_url)
    with namesakes.open_project(tmp_path) as project:
        entities, original = news.entities(project), state()[1:]
        project.corrections.merge(entities["2a"], into=entities["3a"])
    merged = state()[1:]
    to_format_2(tmp_path, store_url)
    assert state() == (2, *merged)
    with namesakes.open_project(tmp_path) as project:
        project.corrections.dismiss()
        assert state() == (FORMAT, *merged)
        project.corrections.undo()
    assert state() == (FORMAT, *original)


def test_a_name_that_replies_only_quote_adds_no_evidence():
    header = "From: {}\nTo: team@vega.example\nSubject: Lease\n\n"
    texts = [header.format(ILSE) + FIRST, "The surveyor Marta Kowalczyk has a new office."]
    texts += [header.format(OMAR) + reply(f"Point {n} is agreed.", ILSE, FIRST) for n in range(3)]
    rows = [{"doc": str(at), "text": text, "lang": "en"} for at, text in enumerate(texts)]
    _, chains = Analyser([], [])(pa.Table.from_pylist(rows, DOCUMENTS))
    marta = chains.filter(pc.equal(chains["name"], "Marta Kowalczyk"))
    members, profiles, _ = cluster.split(as_evidence(marta), cluster.Settings())
    assert (len(members), sum(profiles["size"].to_pylist())) == (5, 2)
