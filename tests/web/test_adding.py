import json
import time
from email.message import EmailMessage

import pytest

import namesakes
from namesakes.project.folder import Folder
from namesakes.records import Document
from namesakes.web.limits import MOST_ANNOTATED

PILOT = "The harbour pilot Adaeze Okonkwo steered the tanker into the docks."
BANKER = "The banker Tobias Renner raised interest rates."


@pytest.fixture(scope="module")
def adding(open_api, news, tmp_path_factory):
    folder = tmp_path_factory.mktemp("adding") / "project"
    held = [news.about(3, "a.txt"), Document("7", PILOT)]
    namesakes.run(held, project=folder, kb="none", workers=1)
    with open_api(folder) as api:
        yield api


def finished(api, response):
    job = response.raise_for_status().json()
    while job["state"] in ("waiting", "running"):
        time.sleep(0.05)
        job = api.read("job", id=job["id"])
    return job["outcome"]


def upload(api, files, **fields):
    parts = [("files", (name, data)) for name, data in files.items()]
    return finished(api, api.post("/api/files", files=parts, data=fields))


def test_uploads_never_replace_and_leave_no_file(adding):
    files = {
        "a.txt": BANKER.encode("utf-16"),
        "rows.jsonl": json.dumps({"id": "7", "text": BANKER + " Twice."}).encode(),
        "../../escape.txt": PILOT.encode(),
        "old.doc": b"\xd0\xcf\x11\xe0",
    }
    before = [adding.read("document", id=id)["text"] for id in ("a.txt", "7")]
    outcome = upload(adding, files)
    assert outcome["documents"] == ["a.txt (2)", "7 (2)", "../../escape.txt"]
    assert outcome["problems"] == ["old.doc: it is damaged, or not what its ending says"]
    assert (outcome["added"], outcome["skipped"], outcome["error"]) == (3, 1, None)
    assert [adding.read("document", id=id)["text"] for id in ("a.txt", "7")] == before
    assert adding.read("document", id="a.txt (2)")["text"] == BANKER
    assert adding.names("renner") == ["Tobias Renner"]

    again = upload(adding, files)
    assert (again["added"], again["unchanged"], again["error"]) == (0, 3, None)
    assert list(adding.folder.parent.iterdir()) == [adding.folder]
    assert not list((adding.folder / "uploads").iterdir())


def test_a_table_is_read_by_the_column_named(adding):
    table = f"first,second\n{PILOT},{BANKER} Again.\n".encode()
    (id,) = upload(adding, {"table.csv": table}, text_column="second")["documents"]
    assert adding.read("document", id=id)["text"] == f"{BANKER} Again."


def test_pasted_texts_keep_corrections(adding):
    adding.write("corrections/rename", entity=adding.entity_in("7"), name="The pilot")
    texts = [{"title": "Memo", "text": f"{PILOT} {end}"} for end in ("One.", "Two.", "One.")]
    outcome = finished(adding, adding.post("/api/documents", json={"documents": texts}))
    assert outcome["documents"] == ["Memo", "Memo (2)"]
    assert adding.read("entity", id=adding.entity_in("Memo"))["entity"]["name"] == "The pilot"


def test_a_document_is_removed_by_its_id_and_never_by_a_path(adding):
    upload(adding, {"secret.txt": b"The informant Casimir Wolanski left."})
    assert adding.names("wolanski")
    outcome = finished(adding, adding.post("/api/documents/remove", json={"id": "secret.txt"}))
    assert (outcome["removed"], outcome["error"]) == (1, None)
    assert not adding.names("wolanski") and adding.read("document", id="7")
    assert "secret" not in adding.get("/api/jobs").text
    assert adding.read("jobs")["jobs"][1]["outcome"]["added"] == 1
    for id in ("secret.txt", ".", "/"):
        assert adding.post("/api/documents/remove", json={"id": id}).status_code == 404


def test_two_uploads_of_one_name_keep_their_own_attachments(adding):
    mail = EmailMessage()
    mail["From"] = "ann@example.org"
    mail.set_content(PILOT)
    upload(adding, {"m.eml": bytes(mail)})
    mail.set_content(BANKER)
    mail.add_attachment(PILOT, filename="note.txt")
    assert upload(adding, {"m.eml": bytes(mail)})["documents"] == [
        "m.eml (2)",
        "m.eml (2)/note.txt",
    ]
    assert upload(adding, {"m.eml": bytes(mail)})["unchanged"] == 2
    for id, count in [("m.eml", 1), ("m.eml (2)", 2)]:
        outcome = finished(adding, adding.post("/api/documents/remove", json={"id": id}))
        assert outcome["removed"] == count


def test_an_attachment_that_a_second_upload_read_goes_with_its_message(adding):
    mail = EmailMessage()
    mail["From"] = "bob@example.org"
    mail.set_content("See the table.")
    mail.add_attachment(f"first,second\n{PILOT},{BANKER} So.\n", filename="t.csv")
    assert upload(adding, {"t.eml": bytes(mail)})["documents"] == ["t.eml"]
    assert upload(adding, {"t.eml": bytes(mail)}, text_column="first")["added"] == 1
    outcome = finished(adding, adding.post("/api/documents/remove", json={"id": "t.eml"}))
    assert outcome["removed"] == 2


def test_an_updated_table_adds_only_its_new_rows_and_is_removed_whole(adding):
    rows = ["The ferry left at dawn.", "Rain fell on the quay all week.", "A crane was sold."]
    upload(adding, {"log.csv": "\n".join(["text", *rows[:2]]).encode()})
    outcome = upload(adding, {"log (1).csv": "\n".join(["text", *rows[::-1]]).encode()})
    assert (outcome["documents"], outcome["unchanged"]) == (["log.csv:4"], 2)
    assert adding.read("additions")[0]["document"] == "log.csv:4"
    sizes = {"document": 1, "table": 3, "file": 3, "addition": 2}
    assert adding.read("document/wholes", id="log.csv:2") == sizes
    job = adding.post("/api/documents/remove", json={"id": "log.csv:2", "whole": "table"})
    assert finished(adding, job)["removed"] == 3


def test_the_first_text_makes_a_project_in_mongodb(open_api, mongo, tmp_path):
    with open_api(tmp_path / "new", mongo.url) as api:
        job = api.post("/api/documents", json={"documents": [{"text": BANKER}]})
        assert finished(api, job)["added"] == 1
    assert open_api(tmp_path / "new").names() == ["Tobias Renner"]
    assert not (tmp_path / "new" / "results.sqlite").exists()


def test_a_stopped_job_waits_for_the_next_server_and_its_report_lasts(open_api, adding):
    with Folder(adding.folder).running(), open_api(adding.folder) as stopped:
        job = stopped.post("/api/documents", json={"documents": [{"id": "kept", "text": PILOT}]})
    Folder(adding.folder).sweep_uploads()
    adding.app.state.site.jobs.resume()
    assert finished(adding, job)["documents"] == ["kept"]
    later = open_api(adding.folder)
    assert later.read("jobs")["jobs"][0]["outcome"]["documents"] == ["kept"]
    finished(adding, adding.post("/api/documents/remove", json={"id": "kept"}))
    assert not any(b"kept" in path.read_bytes() for path in adding.folder.glob("reports/**/*.*"))


def test_a_job_that_reads_nothing_says_why(adding):
    outcome = upload(adding, {"empty.txt": b""})
    assert outcome["error"] and outcome["problems"] == ["empty.txt: the document is empty"]
    assert adding.read("jobs")["jobs"][0]["state"] == "failed"


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("documents", {"documents": [{"text": " "}]}, "Text 1: the document is empty"),
        ("documents", {"documents": [{"text": "half \ud83d"}]}, "nicode"),
        ("annotate", {"text": "a" * (MOST_ANNOTATED + 1)}, "at most 100000"),
        ("annotate", {"text": "Ada", "mentions": [{"start": 0, "end": 9}]}, "the text's length"),
        ("corrections/rename", {"entity": "\ud83d", "name": "Ada"}, "nicode"),
    ],
    ids=range(5),
)
def test_bad_text_is_refused_at_once(local_api, path, body, cause):
    as_json = {"content-type": "application/json"}
    response = local_api.post(f"/api/{path}", content=json.dumps(body), headers=as_json)
    assert response.status_code in (400, 422) and cause in response.json()["detail"]
