"""A knowledge base, a list's index and a web cache of release 0.1.0."""

import json
import sqlite3
from contextlib import closing
from http.server import BaseHTTPRequestHandler

import pytest

import namesakes

NOTE = namesakes.Document(
    "new", "The cellist Ilse Varnhagen gave a concert in Tolvik.", "en", ((12, 26),)
)


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Ilse Varnhagen", ["[enwiki:Ilse Varnhagen]", "is a cellist from Tolvik"]),
        ("I. M. Varnhagen", ["[enwiki:Ilse Varnhagen]"]),  # a redirect
        ("Ilse Maria Varnhagen", ["[enwiki:Ilse Varnhagen]"]),  # in bold
        ("La Varnhagen", ["[enwiki:Ilse Varnhagen]", "1 anchor"]),
        ("伊爾莎·瓦恩哈根", ["[enwiki:Ilse Varnhagen]"]),  # a language link, in the other script
        ("tolvik", ["[enwiki:Tolvik]", "[enwiki:Tolvik (ship)]"]),
        ("Berit Lomvik", [f"[enwiki:Berit Lomvik ({t})]" for t in ("pilot", "singer", "surgeon")]),
        ("enwiki:Tolvik (ship)", ["is a ferry"]),
    ],
)
def test_a_knowledge_base_finds_its_entries(cli, stored, name, shown):
    outcome = cli("kb", "lookup", name, "--kb", stored / "kb")
    assert [part for part in shown if part not in outcome.out] == [], outcome


def test_a_run_links_to_a_knowledge_base(cli, stored):
    assert {"183", "2024-03-01"} <= set(cli("kb", "info", stored / "kb").out.split())
    (entity,) = namesakes.run(NOTE, kb=stored / "kb").entities
    assert (entity.kb, entity.wikipedia) == ("enwiki:Ilse Varnhagen", "Ilse Varnhagen")
    assert entity.names["zh"] == "伊尔莎·瓦恩哈根"
    assert "cellist" in entity.types


def test_a_list_and_its_old_index_give_the_same_ids(cli, stored):
    (index,) = (stored / "lists").iterdir()
    ids = {
        "伊尔莎·瓦恩哈根": ["p1"],
        "Northern Cranes Holding": ["list:northern-cranes-holding"],
        "Josephine Benk": ["list:josephine-benk-28ee2ee5", "list:josephine-benk-7a61cc35"],
    }
    for kb in (index, stored / "inputs" / "known.csv"):
        for name, expected in ids.items():
            shown = cli("kb", "lookup", name, "--kb", kb).out
            assert [id for id in expected if f"[{id}]" not in shown] == [], shown
        assert [entity.kb for entity in namesakes.run(NOTE, kb=kb).entities] == ["p1"]


def links(cli, project):
    lines = cli("export", project, "--format", "mentions").out.splitlines()
    return {(row["doc"], row["text"]): row["kb"] for row in map(json.loads, lines)}


def test_what_the_web_gave_stays_in_use(cli, stored):
    project = stored / "web" / "project"
    rows = map(json.loads, (stored / "web" / "mentions.jsonl").read_text("utf-8").splitlines())
    assert links(cli, project) == {(row["doc"], row["text"]): row["kb"] for row in rows}
    namesakes.run(NOTE, project=project, workers=1)
    assert links(cli, project)["new", "Ilse Varnhagen"] == "Q901"


class GoneWiki(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests += 1
        self.send_error(404)

    do_GET = do_POST


def test_a_web_cache_answers_with_no_wiki(cli, stored, http_server):
    server, project = http_server(GoneWiki), stored / "web" / "project"
    server.requests, site = 0, f"{server.url}/api.php"
    with closing(sqlite3.connect(project / "web" / "answers-1.sqlite")) as answers, answers:
        # Each question starts with its site's address, whose port may now be anyone's.
        update = "UPDATE answers SET question = ? || substr(question, instr(question, ' '))"
        answers.execute(update, [site])
    outcome = cli("run", "-o", project, "--web", "--web-site", site, "--recluster", "--workers", 1)
    assert (outcome.status, server.requests) == (0, 0), outcome.err
    assert links(cli, project)["note", "Ilse Varnhagen"] == "Q901"
