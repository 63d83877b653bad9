import hashlib
import json
import shutil
from http.server import BaseHTTPRequestHandler
from types import SimpleNamespace

import pytest

from namesakes.kb.base import KnowledgeBase
from namesakes.kb.wikipedia import download


class Handler(BaseHTTPRequestHandler):
    """Serves `files`, with folder listings, ranges, and the `faults` queued for page dumps."""

    def do_GET(self):
        site = self.server
        site.requests.append((self.path, self.headers))
        fault = site.faults.pop(0) if "articles" in self.path and site.faults else None
        body, status = site.files.get(self.path), 200
        if self.path.endswith("/"):
            inside = [
                path.removeprefix(self.path) for path in site.files if path.startswith(self.path)
            ]
            body = "".join(f'<a href="{path.split("/")[0]}/">' for path in inside).encode() or None
        if body is None or isinstance(fault, int):
            body, status = b"", fault or 404
        elif self.headers["Range"] and fault != "no ranges":
            body, status = body[int(self.headers["Range"][6:-1]) :], 206
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Retry-After", "7")
        self.end_headers()
        if self.command == "GET":
            self.wfile.write({"cut": body[:100], "garble": body[::-1]}.get(fault, body))

    do_HEAD = do_GET


@pytest.fixture
def site(dumps, cli, http_server, tmp_path, monkeypatch):
    server = http_server(Handler)
    server.files, server.faults, server.requests, server.pauses = {}, [], [], []
    monkeypatch.setattr(download, "time", SimpleNamespace(sleep=server.pauses.append))
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def publish(date, pages_status="done"):
        pages = dumps.pages("simplewiki", {f"Town {date}": "A town."}).read_bytes()
        links = dumps.langlinks("simplewiki", [(1, "en", "Tarn"), (1, "zh", "塔恩")]).read_bytes()
        props = dumps.page_props("simplewiki", [(1, "wikibase_item", "Q901")]).read_bytes()
        run, jobs = f"/simplewiki/{date}", {}
        for job, ending, data in [
            ("articlesmultistreamdump", "pages-articles-multistream.xml.bz2", pages),
            ("articlesmultistreamdump", "pages-articles-multistream-index.txt.bz2", b""),
            ("articlesmultistreamdump", "/../../outside.xml.bz2", pages),
            ("langlinkstable", "langlinks.sql.gz", links),
            ("pagepropstable", "page_props.sql.gz", props),
        ]:
            name, status = f"simplewiki-{date}-{ending}", pages_status if "art" in job else "done"
            facts = {"size": len(data), "sha1": hashlib.sha1(data).hexdigest()}
            jobs.setdefault(job, {"status": status, "files": {}})["files"][name] = facts
            server.files[f"{run}/{name}"] = data
        server.files[f"{run}/dumpstatus.json"] = json.dumps({"jobs": jobs}).encode()

    def run(*options, name="simple"):
        mirror = f"{server.url}/"
        return cli("kb", "download", name, "-o", tmp_path / "kb", "--mirror", mirror, *options)

    server.publish, server.run = publish, run
    server.entry = lambda: KnowledgeBase(tmp_path / "kb").get(["Q901"])["Q901"]
    server.ranges = lambda: [head["Range"] for path, head in server.requests if "articles" in path]
    publish("20260301")
    return server


def test_the_newest_whole_dump_is_built(site, tmp_path, monkeypatch):
    monkeypatch.setenv("NAMESAKES_CONTACT", "me@example.org")
    site.publish("20260220")
    site.publish("20260320", "in-progress")
    assert site.run(name="Simple English").status == 0
    entry = site.entry()
    assert (entry.name, entry.wikipedia, entry.labels["zh"]) == ("Town 20260301", "Tarn", "塔恩")
    assert {path.name for path in tmp_path.iterdir()} == {"dumps", "kb"}
    assert all("me@example.org" in headers["User-Agent"] for _, headers in site.requests)
    assert not any("index" in path or "outside" in path for path, _ in site.requests)


def test_a_newer_monthly_export_gives_the_pages(site, dumps):
    site.publish("20260401", "skipped")
    data = dumps.pages("simplewiki", {"Exported": ""}).read_bytes()
    for date in ("2026-04-01", "2026-05-01"):
        folder = f"/other/mediawiki_content_current/simplewiki/{date}/xml/bzip2"
        name = f"simplewiki-{date}-p1p1.xml.bz2"
        site.files[f"{folder}/{name}"] = data
        if date == "2026-04-01":
            site.files[f"{folder}/SHA256SUMS"] = (
                f"{hashlib.sha256(data).hexdigest()}  {name}".encode()
            )
    assert site.run().status == 0 and site.entry().name == "Exported"


@pytest.mark.parametrize("spoil", [lambda s: s[:50], lambda s: s.replace(b"sha1", b"md5")])
def test_a_run_that_a_mirror_has_half_copied_is_passed_over(site, spoil):
    site.publish("20260320")
    status = "/simplewiki/20260320/dumpstatus.json"
    site.files[status] = spoil(site.files[status])
    assert site.run().status == 0 and site.entry().name == "Town 20260301"


@pytest.mark.parametrize(("status", "advice"), [(403, "NAMESAKES_CONTACT"), (404, "Try later")])
def test_a_refusal_says_what_may_help(site, status, advice):
    site.faults.append(status)
    assert advice in site.run().err


def test_broken_connections_and_busy_servers_are_waited_out(site):
    site.faults += ["cut", 429, "cut", 503]
    assert site.run().status == 0
    assert site.ranges() == [None, "bytes=100-", "bytes=100-", "bytes=200-", "bytes=200-"]
    assert site.pauses.count(7) == 2


def test_a_later_run_resumes_the_same_dump(site):
    site.faults += ["cut", *[500] * (download.ATTEMPTS - 1)]
    failed = site.run()
    assert failed.status == 1 and "HTTP 500" in failed.err
    site.publish("20260320")
    assert site.run().status == 0
    assert (site.ranges()[-1], site.entry().name) == ("bytes=100-", "Town 20260301")


@pytest.mark.parametrize("faults", [["cut", "no ranges"], ["garble"], ["cut", "garble"]])
def test_bad_bytes_are_fetched_again(site, faults):
    site.faults += faults
    assert site.run().status == 0


def test_a_lasting_checksum_failure_builds_nothing(site, tmp_path):
    site.faults += ["garble"] * 2
    assert "checksum" in site.run().err and not (tmp_path / "kb").exists()


def test_kept_dumps_are_not_fetched_twice(site, tmp_path):
    for _ in range(2):
        assert site.run("--keep-dumps", tmp_path / "kept").status == 0
    assert len(site.ranges()) == 1 and len(list((tmp_path / "kept").iterdir())) == 3


def test_checks_come_before_the_download(site, tmp_path, monkeypatch):
    assert "no finished dump of xxwiki" in site.run(name="xx").err
    assert "names no Wikipedia" in site.run(name="../en").err
    assert "cannot be kept" in site.run("--keep-dumps", tmp_path / "kb" / "dumps").err
    assert "workers" in site.run("--workers", 0).err
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=10))
    assert "disk space" in site.run().err
    (tmp_path / "kb").write_text("mine")
    assert "left alone" in site.run().err
    assert not site.ranges()
