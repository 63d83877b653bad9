"""Screening, as a command, in Python and over HTTP."""

import csv
import io
import json
import shutil

import pytest
from fastapi.testclient import TestClient

import namesakes
from namesakes import screening
from namesakes._util.digests import files_digest
from namesakes.lists import matcher
from namesakes.web import Access, Site, create_app

TEXTS = {
    "broker": "[Fermín Salcedo], a customs broker in Cartagena, cleared the shipment on Friday.",
    "premier": "Prime Minister [Brezhan] told parliament in Ankara that taxes would rise.",
    "budget": "Finance Minister [Aleksey Tudrin] defended the budget in Moscow.",
    "forum": "Finance Minister [Alexei Tudrin] attended the budget forum in Moscow.",
    "born": "The pilot [Ines Valdemar], born on 3 May 1984, flew the cargo out of Kenya.",
    "mother": "The judge [Adaeze Okonkwo], whose son was born in 1990, has retired.",
    "age": "The police questioned [Oskar Lindqvist], 45, on Monday.",
    "cellist": "The cellist [Jo Benk] played a sonata at the concert.",
    "firm": "The lenses were supplied by [Optikor Systems LLC] of 14 Quarry Lane, Tolvik.",
    "chinese": "海洋生物学家[张启华]昨天接受了采访。",
}


def marked(id, text):
    start, end = text.index("["), text.index("]") - 1
    plain = text.replace("[", "").replace("]", "")
    return namesakes.Document(id, plain, spans=((start, end),), date="2020-06-01")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("screened")
    namesakes.run(list(map(marked, TEXTS, TEXTS.values())), project=folder, kb="none", workers=1)
    return folder


@pytest.fixture
def screen(project, tmp_path):
    def run(*lines, name="list.csv"):
        (path := tmp_path / name).write_text("\n".join(lines), "utf-8")
        return namesakes.screen(project, path)

    return run


def test_every_row_is_answered_and_nothing_changes(cli, project, tmp_path):
    names = ["Alexei Tudrin", "Kemal Brezhan", "=Ada Quorn", "Zhang Qihua", "Olga Tudrin"]
    (path := tmp_path / "names.txt").write_text("\n".join(names))
    before = files_digest(project / "results.sqlite")
    outcome = cli("screen", project, path)
    rows = list(csv.DictReader(io.StringIO(outcome.out.removeprefix("\ufeff"))))
    assert [row["status"] for row in rows] == ["hit", "possible", "absent", "hit", "absent"]
    assert "2 hit, 1 possible, 2 absent" in outcome.err
    hit, surname, absent = rows[:3]
    assert (hit["forms"], hit["mentions"]) == ("Alexei Tudrin; Aleksey Tudrin", "2")
    assert (hit["doc"], hit["passage"]) == ("forum", marked("", TEXTS["forum"]).text)
    assert "short form" in surname["reason"]
    assert (absent["name"], absent["entity"], absent["score"]) == ("'=Ada Quorn", "", "0.0")
    assert files_digest(project / "results.sqlite") == before
    assert cli("screen", project, path, "-o", project / "results.sqlite").status == 1


def test_workers_change_no_answer(screen, monkeypatch):
    rows = "name", "Alexey Tudrin", "Kemal Brezhan", "Zhang Qihua", "Optikor Systems", "J. Benk"
    alone = screen(*rows)
    monkeypatch.setattr(screening, "_PAIRS_THAT_REPAY_A_WORKER", 1)
    monkeypatch.setattr(matcher, "_PAIRS_IN_A_TASK", 2)
    assert screen(*rows) == alone


def test_a_relatives_birth_is_no_evidence(screen):
    assert screen("name,born", "Adaeze Okonkwo,1961")[0].status == "hit"


def test_a_surname_is_no_hit_whatever_else_agrees(screen):
    rows = "Kemal Brezhan,Prime Minister in the Ankara parliament", "Brezhan,Prime Minister"
    assert [screen("name,description", row)[0].status for row in rows] == ["possible"] * 2


@pytest.mark.parametrize(
    ("heading", "name", "agreeing", "differing"),
    [
        ("Date of birth", "Ines Valdemar", "03/05/1984", "1951-02-11"),
        ("born", "Ines Valdemar", "30805", "19510211"),  # as spreadsheets and databases count
        ("DOB", "Oskar Lindqvist", "1975", "1990"),  # by his age
        ("born", "Jo Benk", "", "2021"),  # after the document
        ("description", "Ines Valdemar", "2022-03-15: sanctioned", "b. 1951"),
        ("description", "Ines Valdemar", "2010-2015 pilot", "1951–2020. Pilot"),
        ("type", "Ines Valdemar", "person", "organization"),
    ],
)
def test_other_evidence_makes_a_full_name_possible_at_worst(
    screen, heading, name, agreeing, differing
):
    same, other = (screen(f"name,{heading}", f"{name},{it}")[0] for it in (agreeing, differing))
    assert (same.status, other.status, other.entity) == ("hit", "possible", same.entity)
    assert "Against" in other.reason


@pytest.mark.parametrize(
    ("heading", "name", "right", "wrong", "said"),
    [
        ("description", "Jo Benk", "cellist", "welder", "both say cellist"),
        ("country", "Ines Valdemar", "ke", "Peru", "Kenya"),
        ("address", "Optikor Systems", '"14 Quarry Lane, Tolvik"', "9 Mill Road", "Quarry Lane"),
    ],
)
def test_evidence_chooses_between_namesakes(screen, heading, name, right, wrong, said):
    other, own = screen(f"name,{heading}", f"{name},{wrong}", f"{name},{right}")
    assert own.score > 2 * other.score
    assert other.status == "possible"
    assert said in own.reason
    assert own.id in other.reason


def test_follow_the_money_entities_are_rows(screen):
    def entity(id, schema, **properties):
        return json.dumps({"id": id, "schema": schema, "properties": properties})

    broker, firm, weak = screen(
        entity("a", "Person", name=["Фермин С.", "SALCEDO URIBE, Fermin Andres"], country=["co"]),
        entity("s", "Sanction", entity=["a"]),
        entity("b", "Company", name=["Optikor Systems"], addressEntity=["where"]),
        entity("where", "Address", full=["14 Quarry Lane, Tolvik"]),
        entity("c", "Person", name=["Petra Moll"], weakAlias=["Jo Benk"]),
        name="entities.ftm.json",
    )
    assert [(it.id, it.status) for it in (broker, firm, weak)] == [
        *(("a", "hit"), ("b", "hit"), ("c", "absent"))
    ]
    assert "Quarry Lane" in firm.reason


def test_another_project_is_a_list(project, tmp_path):
    texts = "The banker [Alexey Tudrin] spoke.", "The nurse [Petra Moll] spoke."
    other = namesakes.run(list(map(marked, "ab", texts)), project=tmp_path, kb="none", workers=1)
    answers = {it.id: it.status for it in namesakes.screen(project, tmp_path)}
    assert [answers[it.entity] for it in other.mentions] == ["hit", "absent"]


def test_corrections_count(project, tmp_path):
    (path := tmp_path / "list.csv").write_text("id,name\nk,Kemal Brezhan\nj,Jo Benk")
    folder = shutil.copytree(project, tmp_path / "copy")
    namesakes.run(project=folder, kb=path, workers=1)
    with namesakes.open_project(folder) as opened:
        opened.corrections.link(opened.named("Brezhan")[0].id, "k")
        opened.corrections.ignore("j")
        assert [it.status for it in namesakes.screen(opened, path)] == ["hit", "absent"]


def test_the_api_screens_an_upload(project):
    app = create_app(Site(project), Access("token"))
    with TestClient(app, "http://127.0.0.1", headers={"authorization": "Bearer token"}) as client:

        def post(name, content, **form):
            return client.post("/api/screen", files={"file": (name, content)}, data=form)

        found = post("a.txt", "Jo Benk\nAda Quorn", status="hit").json()
        assert found["counts"] == {"hit": 1, "possible": 0, "absent": 1}
        assert [row["forms"] for row in found["rows"]] == [["Jo Benk"]]
        assert "Ada Quorn,absent" in post("a.txt", "Ada Quorn", format="csv").text
        refused = post("mine.csv", "id,name\n1,")
        assert refused.status_code == 400
        assert refused.json()["detail"].startswith("mine.csv, ")
