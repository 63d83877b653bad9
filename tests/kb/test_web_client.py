"""Outages and etiquette, against a small server of our own on loopback."""

import json
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler
from time import time
from types import SimpleNamespace
from urllib.parse import parse_qsl

import pyarrow as pa
import pytest

from namesakes.errors import NamesakesError
from namesakes.kb import connection
from namesakes.kb.web import chain_names, client, fetch_kb
from namesakes.kb.web.sites import site_url
from namesakes.kb.web.wiki import FAILED_SEARCHES


class Handler(BaseHTTPRequestHandler):
    """Every title is an article, but for those with "Lost". `server.faults` has other answers.

    They are kept by a request's number, by its path, or by the words that it searches for.
    """

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.server.asked.append(form | {"agent": self.headers["User-Agent"], "path": self.path})
        titles = [title for title in form.get("titles", "").split("|") if "(" not in title]
        pages = [{"ns": 0, "title": title} for title in titles if "Lost" not in title]
        if self.path == "/zh":
            pages = [page | {"langlinks": [{"lang": "en", "title": "Tolvik"}]} for page in pages]
        query = {"general": {"lang": self.path[1:]}, "pages": pages}
        if words := form.get("srsearch"):
            query["search"] = [{"title": words.title().replace("Lost", "Found")}]
        keys = [
            key for key in (len(self.server.asked), self.path, words) if key in self.server.faults
        ]
        answer = self.server.faults[keys[0]] if keys else (200, {}, json.dumps({"query": query}))
        if answer == "drop":
            return
        status, headers, body = answer
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body.encode())


@pytest.fixture
def server(http_server, monkeypatch):
    running = http_server(Handler)
    running.asked, running.faults, running.waits = [], {}, []
    running.site = f"{running.url}/{{lang}}"
    clock = SimpleNamespace(**vars(client.time) | {"sleep": running.waits.append})
    monkeypatch.setattr(client, "time", clock)  # other threads sleep too
    return running


def fetch(server, cache, count=1, **options):
    names = [(f"Pier {number}", "en") for number in range(count)]
    return fetch_kb(names, site=server.site, cache=cache, **options)


def test_it_says_what_it_sends_and_who_sends_it(server, tmp_path, monkeypatch):
    monkeypatch.setenv("NAMESAKES_CONTACT", "ops@example.org")
    said = []
    fetch(server, tmp_path, 120, say=said.append)
    assert "120 names" in said[0] and "127.0.0.1" in said[0]
    for form in server.asked:
        assert form["agent"].startswith("Namesakes/") and "ops@example.org" in form["agent"]
        assert form["maxlag"] == "5" and "list" not in form
        assert len(form.get("titles", "").split("|")) <= (20 if "exintro" in form else 50)


def test_an_outage_loses_no_work(server, tmp_path):
    whole = fetch(server, tmp_path / "whole", 120)
    needed = len(server.asked)
    server.asked.clear()
    server.faults = {number: (503, {}, "") for number in range(10, 10 + client.ATTEMPTS)}
    with pytest.raises(NamesakesError, match=r"HTTP 503.*same command"):
        fetch(server, tmp_path / "resumed", 120)
    assert fetch(server, tmp_path / "resumed", 120).fingerprint == whole.fingerprint
    assert len(server.asked) == needed + client.ATTEMPTS


def test_a_second_run_asks_nothing(server, tmp_path):
    first = fetch(server, tmp_path)
    server.asked.clear()
    assert fetch(server, tmp_path).folder == first.folder
    assert server.asked == []


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_obeyed(server, tmp_path, as_date):
    when = formatdate(time() + 30, usegmt=True) if as_date else "30"
    server.faults = {2: (429, {"Retry-After": when}, "")}
    assert len(fetch(server, tmp_path)) == 1
    assert max(server.waits) == pytest.approx(30, abs=5)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ((429, {"Retry-After": "3600"}, ""), "not answering"),
        ((200, {}, "<html>"), "api.php"),
        ((301, {"Location": "/moved"}, ""), "redirects to .*/moved"),
        ((403, {}, ""), "NAMESAKES_CONTACT"),
        ((200, {}, '{"error": {"code": "readapidenied", "info": "Log in"}}'), "Log in"),
    ],
)
def test_lasting_trouble_is_named_at_once(server, tmp_path, fault, message):
    server.faults = {1: fault}
    with pytest.raises(NamesakesError, match=message):
        fetch(server, tmp_path)
    assert len(server.asked) == 1


def test_each_language_asks_its_own_site_and_meets_in_one_entry(server, tmp_path):
    kb = fetch_kb([("托尔维克", "zh-TW"), ("Tolvik", "en")], site=server.site, cache=tmp_path)
    assert {form["path"] for form in server.asked if "托" in form.get("titles", "")} == {"/zh"}
    [entry] = kb.entries(range(len(kb))).values()
    assert (entry.id, entry.labels) == ("enwiki:Tolvik", {"en": "Tolvik", "zh": "托尔维克"})


def test_only_a_language_code_goes_into_the_address():
    assert site_url("http://127.0.0.1/{lang}", "not/a code").path == "/en"
    with pytest.raises(NamesakesError, match="--web-site"):
        site_url("api.php")


@pytest.mark.parametrize(
    ("lang", "code"),
    [("eng", "en"), ("GER", "de"), ("zxx", "en"), ("cmn-Hant", "zh"), ("tl", "tl"), ("bcl", "bcl")],
)
def test_a_language_goes_by_its_shortest_code(lang, code):
    assert site_url("http://127.0.0.1/{lang}", lang).path == f"/{code}"


def sent_to(server, name):
    return {form["path"] for form in server.asked if name in form.get("titles", "")}


def test_a_redirect_to_another_language_is_followed_once_for_all(server, tmp_path):
    server.faults = {"/yue": (301, {"Location": "/zh-yue"}, "")}
    said = []
    for _ in range(2):
        kb = fetch_kb([("Tolvik", "yue")], site=server.site, cache=tmp_path, say=said.append)
    assert len(kb) == 1 and sent_to(server, "Tolvik") == {"/zh-yue"}
    assert said[0].endswith("/zh-yue") and [f["path"] for f in server.asked].count("/yue") == 1


@pytest.mark.parametrize(
    "fault",
    [
        "drop",
        (404, {}, ""),
        (200, {}, "<html>"),
        (302, {"Location": "/incubator/Wp/grc"}, ""),
        (302, {"Location": "/grc"}, ""),
    ],
)
def test_a_language_with_no_wiki_goes_to_the_english_one(server, tmp_path, fault):
    server.faults, said = {"/grc": fault}, []
    names = [("Tolvik", "grc"), ("Pier 1", "en")]
    assert len(fetch_kb(names, site=server.site, cache=tmp_path, say=said.append)) == 2
    assert sent_to(server, "Tolvik") == {"/en"}
    assert {form["path"] for form in server.asked} == {"/en", "/grc"}
    assert "No wiki answers" in said[-2] and "2 names" in said[-1]
    server.faults.clear()
    fetch_kb(names, site=server.site, cache=tmp_path)
    assert "/grc" in sent_to(server, "Tolvik")


def test_a_busy_site_is_not_taken_for_none(server, tmp_path):
    server.faults = {"/zh": (503, {}, "")}
    with pytest.raises(NamesakesError, match="HTTP 503"):
        fetch_kb([("托尔维克", "zh")], site=server.site, cache=tmp_path)


def api_error(code):
    return 200, {}, json.dumps({"error": {"code": code, "info": "No search"}})


def test_a_temporary_search_error_is_waited_out(server, tmp_path):
    server.faults = {3: api_error("cirrussearch-backend-error")}
    [entry] = fetch_kb([("Lost Bay Pier", "en")], site=server.site, cache=tmp_path)
    assert entry.name == "Found Bay Pier" and "srsearch" in server.asked[2]


@pytest.mark.parametrize(
    "fault", [api_error("cirrussearch-backend-error"), api_error("search-error"), (504, {}, "")]
)
def test_a_failed_search_costs_one_name_until_the_next_run(server, tmp_path, fault):
    server.faults, said = {"lost bay a": fault}, []
    names = [("Lost Bay A", "en"), ("Lost Bay B", "en")]
    assert len(fetch_kb(names, site=server.site, cache=tmp_path, say=said.append)) == 1
    assert "search failed for 1 name" in said[-1]
    server.faults.clear()
    assert len(fetch_kb(names, site=server.site, cache=tmp_path)) == 2


def test_a_search_that_is_down_is_left_alone(server, tmp_path):
    lost = [f"Lost Bay {number}" for number in range(9)]
    server.faults = {name.lower(): api_error("cirrussearch-backend-error") for name in lost}
    kb = fetch_kb([(name, "en") for name in [*lost, "Tolvik"]], site=server.site, cache=tmp_path)
    assert [entry.name for entry in kb] == ["Tolvik"]
    assert sum("srsearch" in form for form in server.asked) == FAILED_SEARCHES * client.ATTEMPTS


def test_wikipedia_gets_a_rest_after_a_slow_request(server, tmp_path, monkeypatch):
    monkeypatch.setattr(client, "SLOW", 0)
    fetch(server, tmp_path / "other")
    assert max(server.waits) == 0
    monkeypatch.setattr(connection, "WIKIMEDIA_DOMAINS", ("127.0.0.1",))
    monkeypatch.setenv("NAMESAKES_CONTACT", "ops@example.org")
    fetch(server, tmp_path / "wikipedia")
    assert max(server.waits) == pytest.approx(5, abs=2)


def test_requests_are_spaced_by_the_limit(server, tmp_path, monkeypatch):
    monkeypatch.setattr(client, "requests_per_minute", lambda host: 2)
    fetch(server, tmp_path)
    assert min(server.waits[1:]) == pytest.approx(30, abs=5)


def test_a_place_is_also_asked_with_its_qualifier():
    chain = {"name": "Tolvik", "lang": "en", "kind": "location", "qualifiers": ["Oregon"]}
    names = chain_names(pa.Table.from_pylist([chain]))
    assert list(names) == [("Tolvik", "en"), ("Tolvik, Oregon", "en")]
