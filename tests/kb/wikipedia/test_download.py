import bz2
import hashlib
import json
import shutil
from http.server import BaseHTTPRequestHandler
from types import SimpleNamespace

import pytest

from namesakes.kb.base import KnowledgeBase
from namesakes.kb.wikipedia import mirror


class Handler(BaseHTTPRequestHandler):
    """Serves `files`, with folder listings, ranges, and the `faults` queued for page dumps."""

    def do_GET(self):
        site = self.server
        site.requests.append((self.path, self.headers))
        fault = site.statuses.get(self.path)
        if self.command == "GET" and self.path.endswith(".xml.bz2"):
            site.ranges.append(self.headers["Range"])
            fault = site.faults.pop(0) if site.faults else None
        if fault == "drop":
            return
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
        if fault != "cut unannounced":
            self.send_header("Content-Length", str(site.sizes.get(self.path, len(body))))
        if status == 429:
            self.send_header("Retry-After", "7")
        self.end_headers()
        if self.command == "GET":
            cut = dict.fromkeys(["cut", "cut unannounced"], body[:100])
            self.wfile.write((cut | {"garble": body[::-1]}).get(fault, body))

    do_HEAD = do_GET


@pytest.fixture
def site(dumps, cli, http_server, tmp_path, monkeypatch):
    server = http_server(Handler)
    server.files, server.faults, server.requests, server.pauses = {}, [], [], []
    server.ranges, server.statuses, server.sizes = [], {}, {}
    monkeypatch.setattr(mirror, "time", SimpleNamespace(sleep=server.pauses.append))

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

    def export(date, finished=True):
        """In two parts, of which the second holds no article."""
        folder = f"/other/mediawiki_content_current/simplewiki/{date}/xml/bzip2"
        head, page, tail = dumps.records("simplewiki", {f"Exported {date}": "A town."})
        talk = page.replace("<title>", "<title>Talk:").replace("<ns>0", "<ns>1")
        sums = ""
        for pages, record in {"p1p1": page, "p2p9": talk}.items():
            name = f"simplewiki-{date}-{pages}.xml.bz2"
            data = server.files[f"{folder}/{name}"] = bz2.compress(f"{head}{record}{tail}".encode())
            sums += f"{hashlib.sha256(data).hexdigest()}  {name}\n"
        if finished:
            server.files[f"{folder}/SHA256SUMS"] = sums.encode()
        return f"{folder}/{name}"

    def run(*options, name="simple", below=""):
        address = f"{server.url}/{below}"
        return cli("kb", "download", name, "-o", tmp_path / "kb", "--mirror", address, *options)

    server.publish, server.export, server.run = publish, export, run
    server.entries = lambda: list(KnowledgeBase(tmp_path / "kb"))
    server.entry = lambda: KnowledgeBase(tmp_path / "kb").get(["Q901"])["Q901"]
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


@pytest.mark.parametrize("runs_go_on", [False, True])
def test_a_newer_monthly_export_gives_the_pages(site, runs_go_on):
    if runs_go_on:
        site.publish("20260401", "skipped")
    site.export("2026-04-01")
    site.export("2026-05-01", finished=False)
    outcome = site.run()
    assert outcome.status == 0 and site.entry().name == "Exported 2026-04-01"
    tables = "2026-04-01" if runs_go_on else "2026-03-01"
    assert f"export of 2026-04-01, tables from the dump of {tables}" in outcome.err


def test_an_export_that_is_no_newer_is_left(site):
    site.export("2026-02-01")
    site.export("2026-03-01")
    assert site.run().status == 0 and site.entry().name == "Town 20260301"


@pytest.mark.parametrize("runs", ["absent", "forbidden", "listed but not copied"])
def test_the_export_alone_is_enough(site, runs):
    site.files = {p: data for p, data in site.files.items() if "status" in p and "listed" in runs}
    site.statuses["/simplewiki/"] = 403 if runs == "forbidden" else None
    site.export("2026-04-01")
    outcome = site.run()
    assert outcome.status == 0 and "no SQL tables" in outcome.err
    assert [entry.id for entry in site.entries()] == ["simplewiki:Exported 2026-04-01"]


def test_an_export_that_a_mirror_has_half_copied_is_passed_over(site):
    del site.files[site.export("2026-04-01")]
    assert "Skipped the monthly export of 2026-04-01" in site.run().err
    assert site.entry().name == "Town 20260301"


@pytest.mark.parametrize("below", ["wikimedia", "wikimedia/dumps/", "wikimedia/other"])
def test_a_mirror_may_have_dumps_and_other_side_by_side(site, below):
    site.export("2026-04-01")
    site.files = {
        f"/wikimedia{'' if path.startswith('/other') else '/dumps'}{path}": data
        for path, data in site.files.items()
    }
    assert site.run(below=below).status == 0 and site.entry().name == "Exported 2026-04-01"


def test_size_and_time_are_said_first(site, monkeypatch):
    site.sizes[site.export("2026-04-01")] = 47 * 10**9
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=10**9))
    said = site.run().err
    assert "47.0 GB, about 3 hours" in said and "5 hours on two cores, and 70.5 GB" in said
    assert not site.ranges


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
    site.faults += ["cut", 429, "cut unannounced", 503]
    assert site.run().status == 0
    assert site.ranges == [None, "bytes=100-", "bytes=100-", "bytes=200-", "bytes=200-"]
    assert site.pauses == [1, 7, 1, 2]


def test_minutes_of_outage_are_waited_out(site):
    site.faults += ["cut", *["drop", 502] * 10]
    assert site.run().status == 0 and site.ranges[-1] == "bytes=100-"
    assert sum(site.pauses) > 15 * 60 and max(site.pauses) == 60


def test_a_site_that_never_answered_is_soon_given_up(site):
    site.statuses["/simplewiki/"] = "drop"
    assert "Cannot fetch" in site.run().err and sum(site.pauses) == 15


@pytest.mark.parametrize("kept", [False, True])
def test_a_later_run_resumes_the_same_dump(site, tmp_path, kept):
    options = ["--keep-dumps", tmp_path / "kept"] * kept
    site.faults += ["cut", *[500] * 100]
    failed = site.run(*options)
    assert failed.status == 1 and "HTTP 500" in failed.err
    site.faults.clear()
    site.publish("20260320")
    site.export("2026-04-01")
    resumed = site.run(*options)
    assert "there are pages of 2026-04-01" in resumed.err and "the last " in resumed.err
    assert (site.ranges[-1], site.entry().name) == ("bytes=100-", "Town 20260301")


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
    assert len(site.ranges) == 1 and len(list((tmp_path / "kept").iterdir())) == 3


def test_checks_come_before_the_download(site, tmp_path, monkeypatch):
    assert "no finished dump of xxwiki" in site.run(name="xx").err
    assert "names no Wikipedia" in site.run(name="../en").err
    assert "cannot be kept" in site.run("--keep-dumps", tmp_path / "kb" / "dumps").err
    assert "workers" in site.run("--workers", 0).err
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=10))
    assert "disk space" in site.run().err
    (tmp_path / "kb").write_text("mine")
    assert "left alone" in site.run().err
    assert not site.ranges
