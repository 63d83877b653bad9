"""After a removal, the project has no byte of the document and no name that only it had."""

import sqlite3
from contextlib import closing
from email.message import EmailMessage

import pytest

import namesakes
from namesakes import Document
from namesakes.kb import cached
from namesakes.store.tables import unpack

SECRET = "The informant Casimir Wolanski met Ada Zubrik and Ada Okafor. Wolanski hid a quiverful."
NAMES = r"(?:Casimir |Ada |Tobias )\w+|Wolanski"


def everything(folder, store_url):
    """All that is stored, in lower case, with the packs unpacked."""
    held = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    if store_url:
        from pymongo import MongoClient

        with MongoClient(store_url) as client:
            database = client.get_default_database()
            records = [
                r for name in database.list_collection_names() for r in database[name].find()
            ]
        packs = [record["data"] for record in records if "data" in record]
        held.append(str(records).encode())
    else:
        with closing(sqlite3.connect(folder / "results.sqlite")) as database:
            rows = database.execute("SELECT data FROM chains UNION ALL SELECT data FROM filings")
            packs = [data for (data,) in rows]
    return b"".join([*held, *(str(unpack(p).to_pydict()).encode() for p in packs)]).lower()


def test_nothing_stays(add, tmp_path, finder, either_way, store_url):
    finder(NAMES)
    folder, listed = tmp_path / "project", tmp_path / "list.csv"
    listed.write_text("name\nAda Zubrik\n")
    other = Document("other", "Tobias Renner paid Ada Okafor some crowns.")
    draft = Document("secret", SECRET + " Ada Ferrolind knew.")
    add([other, draft], kb=listed, store=store_url)
    add(Document("secret", SECRET), kb=listed)
    with namesakes.open_project(folder) as project:
        fix = project.corrections
        ids = {mention.text: mention.entity for mention in list(project.mentions())[::-1]}
        fix.merge(ids["Casimir Wolanski"], into=ids["Tobias Renner"])
        fix.rename(ids["Tobias Renner"], "Casimir Wolanski")
        fix.link(ids["Ada Zubrik"], "list:ada-zubrik")
        fix.rename("list:ada-zubrik", "Agent Nightjar")
        fix.mark("secret", SECRET.index("quiverful"), len(SECRET) - 1)
        fix.mark("secret", 4, 13)
        fix.undo()
        fix.unmark([("secret", SECRET.index("Ada Okafor"), SECRET.index(". Wol"))])
        fix.rename(ids["Ada Okafor"], "Wolanski")
        fix.rename(ids["Ada Okafor"], "The courier")
        fix.never_a_name("informant")
        fix.never_a_name("Ada")
    (interrupted := folder / "uploads" / "0123").mkdir(parents=True)
    (interrupted / "0.txt").write_text(SECRET)
    secrets = [b"wolanski", b"zubrik", b"nightjar", b"quiverful", b"informant", b"ferrolind"]
    assert all(word in everything(folder, store_url) for word in secrets[:-1])

    add(remove="secret", kb=listed)
    stored = everything(folder, store_url)
    assert [word for word in secrets if word in stored] == []
    with namesakes.open_project(folder) as project:
        assert {entity.name for entity in project.entities()} == {"Tobias Renner", "The courier"}
        history = project.corrections.history()
        assert history[0].summary == "Merged (a removed name) into Tobias Renner"
        assert [c.rule and c.rule.text for c in history[-2:]] == [None, "Ada"]
        assert history[-2].summary.startswith("Never a name: (a removed name)")
        for _ in history:
            project.corrections.undo()
        assert {entity.name for entity in project.entities()} == {"Tobias Renner", "Ada Okafor"}


@pytest.mark.parametrize("elsewhere", [False, True])
def test_a_chosen_name_goes_only_if_no_other_document_has_it(
    add, tmp_path, finder, either_way, caplog, elsewhere
):
    finder(NAMES)
    texts = {"a": "Tobias Renner paid.", "secret": SECRET, "b": "Casimir\nWolanski" * elsewhere}
    ids = add([Document(*item) for item in texts.items() if item[1]])
    with namesakes.open_project(tmp_path / "project") as project:
        project.corrections.rename(ids["a"], "Casimir Wolanski")
        add(remove="secret")
        project.refresh()
        assert (project.entity(ids["a"]).name == "Casimir Wolanski") == elsewhere
    assert ("Erased from the corrections" in caplog.text) != elsewhere
    assert (b"wolanski" in everything(tmp_path / "project", None)) == elsewhere


def test_a_chosen_name_outlives_the_documents_that_it_was_chosen_on(add, news, tmp_path):
    before = add(news.about(3, "a"))
    with namesakes.open_project(tmp_path / "project") as project:
        project.corrections.rename(before["a"], "The pilot")
        assert add(news.about(3, "b"))["b"] == add(remove="a")["b"] == add(recluster=True)["b"]
        project.refresh()
        assert [entity.name for entity in project.entities()] == ["The pilot"]


@pytest.mark.parametrize("lost", [False, True])
def test_the_attachments_of_a_moved_message_go_with_it(add, tmp_path, lost):
    mail = EmailMessage()
    mail["From"] = "ann@example.org"
    mail.set_content("The pilot Ada Okafor wrote.")
    plain = bytes(mail)
    mail.add_attachment(b'{"id": "7", "text": "Hush."}', "application", "x", filename="a.jsonl")
    for folder, data in (("a", bytes(mail)), ("b", plain if lost else bytes(mail))):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "m.eml").write_bytes(data)
        add(tmp_path / folder)
    add(remove="m.eml")
    assert b"hush" not in everything(tmp_path / "project", None)


def test_nothing_stays_of_a_row_that_leaves_its_list(add, tmp_path, finder, store_url, monkeypatch):
    finder(NAMES)
    monkeypatch.setattr(cached, "cache_folder", lambda: tmp_path / "project" / "cache")
    folder, listed = tmp_path / "project", tmp_path / "list.csv"
    add([Document("a", SECRET)], kb="none")
    with namesakes.open_project(folder) as project:
        (before,) = (it.id for it in project.search("Zubrik"))
    listed.write_text("id,name\nmole-7,Ada Zubrik\nQ990077,Casimir Wolanski\nkept,Ada Okafor\n")
    add([], kb=listed)
    with namesakes.open_project(folder) as project:
        project.judge("1", "A. Zubrik", "mole-7", False)
    listed.write_text("id,name\nkept,Ada Okafor\n")
    add([])
    assert not [id for id in (b"mole-7", b"q990077") if id in everything(folder, store_url)]
    (other := tmp_path / "other.csv").write_text("id,name\n1,A. Zubrik\n")
    with namesakes.open_project(folder) as project:
        assert namesakes.screen(project, other)[0].rejected == (project.entity(before).id,)


def test_the_erased_id_of_a_row_leads_to_its_heir_until_the_row_returns(news, tmp_path):
    known, folder = tmp_path / "known.csv", tmp_path / "project"
    known.write_text("id,name\nrow-of-okonkwo,Adaeze Okonkwo\n")
    namesakes.run(news.collection(1), project=folder, kb=known)
    for kb in ("none", known, "none"):
        namesakes.run(project=folder, kb=kb)
        with namesakes.open_project(folder) as project:
            entity = project.entity("row-of-okonkwo")
            assert (entity.name, entity.listed) == ("Adaeze Okonkwo", kb == known)
            assert ("okonkwo" in str(project.store.table("redirects").to_pylist())) == entity.listed
