"""Collections that grow, change and shrink."""

import gc
import os
from dataclasses import replace
from email.message import EmailMessage

import pytest

import namesakes
from namesakes import analysis, cluster
from namesakes.errors import NamesakesError, NotFoundError
from namesakes.runs import run


def test_new_mentions_join_their_entities_whose_ids_stay(add, news, either_way, store_url):
    before = add(news.collection(), store=store_url)
    assert len(set(before.values())) == 5
    stranger = news.about(4, "new", "Quentin Abara")
    after = add(
        [news.about(0, "0z"), news.about(1, "1z"), news.about(2, "2z", "Thornquist"), stranger]
    )
    assert after.items() >= before.items()
    assert [after[f"{person}z"] for person in range(3)] == [before[f"{p}a"] for p in range(3)]
    assert after["new"] not in before.values()
    assert add(recluster=True) == after


def test_only_new_documents_are_read_and_clustered(add, news, monkeypatch):
    monkeypatch.setattr(run, "FEW_MENTIONS", 0)
    add(news.collection())
    read, clustered = [], []
    find, split = analysis.Analyser.find, cluster.split
    monkeypatch.setattr(analysis.Analyser, "find", lambda s, d: read.append(len(d)) or find(s, d))
    monkeypatch.setattr(
        cluster, "split", lambda c, s, **how: clustered.append(len(c)) or split(c, s, **how)
    )
    add([*news.collection(), news.about(3, "3z")])
    assert (read, clustered) == ([1], [1])
    add([news.about(3, f"more{number}") for number in range(4)])
    assert (read, clustered) == ([1, 4], [1, 20])


@pytest.mark.parametrize("mode", ["inductive", "link"])
def test_an_id_stays_with_its_name_however_the_text_changes(add, news, either_way, mode):
    before = add([*news.collection(1), news.about(4, "lone", "Paul Smith")], mode=mode)
    assert add([news.about(2, "lone", "Paul Smith")]) == before


def test_an_edited_document_keeps_its_entity_and_a_rewritten_one_moves(add, news, either_way):
    lone = news.about(4, "lone", "Quentin Abara")
    before = add([*news.collection(), lone])
    after = add([replace(lone, text=lone.text + " Corrected."), news.about(3, "4a")])
    assert after == before | {"4a": before["3a"]}


def test_removal_leaves_no_trace(add, news, either_way, tmp_path, request):
    gc.disable()  # which would close a forgotten reader, sooner or later
    request.addfinalizer(gc.enable)
    secrets = [news.about(4, "secret", "Quentin Abara"), news.about(1, "x", "Wanda Voss")]
    before = add([*news.collection(), *secrets])
    with namesakes.open_project(tmp_path / "project") as project:
        project.corrections.merge(before["secret"], into=before["x"])  # its names keep the old id
    after = add(remove=["secret", "x", "0a"])
    assert after == {doc: id for doc, id in before.items() if doc not in ("secret", "x", "0a")}
    with namesakes.open_project(tmp_path / "project") as project:
        assert project.counts == {"documents": 14, "mentions": 14, "entities": 5, "linked": 0}
        assert project.entity(after["0b"]).mentions == 2
        assert project.search("abara") == []
        for table in ("chains", "filings"):
            for (data,) in project.store.find(table, ["data"]):
                assert "Abara" not in str(namesakes.store.tables.unpack(data).to_pydict())
    for path in (tmp_path / "project").rglob("*"):
        assert b"abara" not in path.read_bytes().lower()


@pytest.mark.parametrize("named", [str, os.path.basename])
def test_removing_a_file_removes_its_rows_and_attachments(add, tmp_path, store_url, named):
    mail = EmailMessage()
    mail["From"] = "ann@example.org"
    mail.set_content("The pilot Ada Okafor wrote.")
    mail.add_attachment("The tenor Paul Martin sang.", filename="note.txt")
    files = [tmp_path / name for name in ("a.eml", "b.csv", "b.csv.txt")]
    files[0].write_bytes(bytes(mail))
    files[1].write_text("id,text\n1,Dr. Ada Okafor came.\n1/2,Dr. Ada Okafor left.\n")
    files[2].write_text("The banker Tobias Renner spoke.")
    assert add(files, store=store_url).keys() == {
        "a.eml",
        "a.eml/note.txt",
        "1",
        "1/2",
        "b.csv.txt",
    }
    with pytest.raises(NotFoundError):
        add(remove=str(tmp_path))
    assert add(remove=[named(files[0]), "1"]).keys() == {"1/2", "b.csv.txt"}
    assert add(remove=str(files[1])).keys() == {"b.csv.txt"}


def save(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    return path


def test_removing_a_file_spares_the_parts_of_its_namesake(add, tmp_path, store_url):
    mail = EmailMessage()
    mail["From"] = "ann@example.org"
    mail.set_content("The pilot Ada Okafor wrote.")
    save(tmp_path / "jan/m.eml", str(mail))
    mail.set_content("The pilot Ada Okafor wrote again.")
    mail.add_attachment("The tenor Paul Martin sang.", filename="note.txt")
    save(tmp_path / "feb/m.eml", str(mail))
    save(tmp_path / "jan/n.csv", "text\nDr. Ada Okafor came.")
    save(tmp_path / "feb/n.csv", "text\nDr. Ada Okafor left.\nDr. Ada Okafor slept.")
    add(tmp_path / "jan", store=store_url)
    february = {"feb/m.eml", "feb/m.eml/note.txt", "feb/n.csv:2", "feb/n.csv:3"}
    assert add(tmp_path / "feb").keys() == {"m.eml", "n.csv:2", *february}
    assert add(remove=["m.eml", "n.csv"]).keys() == february
    assert add(remove=["feb/m.eml", "feb/n.csv:2"]).keys() == {"feb/n.csv:3"}


def test_a_name_that_two_tables_share_removes_neither(add, tmp_path):
    add(save(tmp_path / "jan/n.csv", "text\n\nDr. Ada Okafor came."))
    add(save(tmp_path / "feb/n.csv", "text\nDr. Ada Okafor left.\nDr. Ada Okafor slept."))
    with pytest.raises(NamesakesError, match="2 files called"):
        add(remove="n.csv")
    assert add(remove=str(tmp_path / "feb/n.csv")).keys() == {"n.csv:3"}


def test_an_id_that_begins_another_removes_only_its_own(add, news, tmp_path):
    table = "id,text\nb.html,Dr. Ada Okafor came.\nb.html/more,Dr. Ada Okafor left."
    given = [news.about(0, "a.html"), news.about(1, "a.html/more")]
    add([*given, save(tmp_path / "pages.csv", table)])
    assert add(remove=["a.html", "b.html"]).keys() == {"a.html/more", "b.html/more"}
    with pytest.raises(NotFoundError):
        add(remove="a.html")


@pytest.mark.parametrize("again", [["in"], []])
def test_a_file_that_becomes_the_list_stops_being_documents(add, tmp_path, caplog, again):
    caplog.set_level("INFO")
    known = save(
        tmp_path / "in/known.csv", "name,notes\nAda Okafor,She informs on Dr. Paul Zubrik."
    )
    save(tmp_path / "in/a.txt", "The pilot Ada Okafor wrote.")
    assert add(tmp_path / "in").keys() == {"a.txt", "known.csv:2"}
    assert add([tmp_path / name for name in again], kb=known) == {"a.txt": "list:ada-okafor"}
    assert "Removing 1 document read earlier from" in caplog.text
    assert "known.csv:2" in add(known, kb=known)
    assert "known.csv:2" in add(kb=known)


def test_a_document_that_is_both_given_and_removed_goes(add, news):
    add(news.collection(1))
    given = [news.about(0, "0a"), news.about(3, "1a")]
    assert add(given, remove=["0a", "1a"]).keys() == {"2a", "3a", "4a"}


def test_the_id_of_a_merged_entity_still_resolves(add, news, tmp_path, store_url):
    apart = add(news.collection(), mode="link", store=store_url)
    joined = add(mode="inductive")
    assert len(set(apart.values())) == 15
    assert set(joined.values()) < set(apart.values())
    with namesakes.open_project(tmp_path / "project") as project:
        assert {doc: project.entity(id).id for doc, id in apart.items()} == joined
    parted = add(mode="link")
    assert len(set(parted.values())) == 15
    assert set(joined.values()) < set(parted.values())


def test_a_new_entitys_id_leads_to_the_entry_that_it_is_linked_to_later(add, news, tmp_path):
    before = add(news.collection())
    (tmp_path / "list.csv").write_text("id,name,description\np7,Adaeze Okonkwo,harbour pilot\n")
    after = add(kb=tmp_path / "list.csv")
    assert after == before | dict.fromkeys(["3a", "3b", "3c"], "p7")
    with namesakes.open_project(tmp_path / "project") as project:
        assert project.entity(before["3a"]).id == "p7"


@pytest.mark.parametrize("mode", ["inductive", "link"])
def test_exact_duplicates_change_no_entity_or_confidence(news, mode):
    documents = news.collection()
    copies = [replace(d, id=f"copy {n} of {d.id}") for d in documents[:4] for n in range(3)]
    plain = namesakes.run(documents, kb="none", mode=mode).mentions
    doubled = namesakes.run(documents + copies, kb="none", mode=mode, workers=1).mentions
    assert doubled[: len(plain)] == plain
    assert {replace(m, doc=m.doc[-2:]) for m in doubled} == set(plain)
    assert len(doubled) == len(plain) + len(copies)
