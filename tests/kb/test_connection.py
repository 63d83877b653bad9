"""Contacts and proxies, for `kb download` and `--web`. The site and the proxy are on loopback."""

import io
import os
import select
import socket
import sys
import time
from http.server import BaseHTTPRequestHandler
from socketserver import StreamRequestHandler
from types import SimpleNamespace

import httpx
import pytest

from namesakes.errors import NamesakesError
from namesakes.kb import connection
from namesakes.kb.web import client, fetch_kb
from namesakes.kb.wikipedia import mirror


class Site(BaseHTTPRequestHandler):
    """Has no dump and no article."""

    def do_GET(self):
        self.server.agents.append(self.headers["User-Agent"])
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b'{"query": {}}')

    do_POST = do_GET


class Socks(StreamRequestHandler):
    """SOCKS 5, for host names. It notes what it is asked for, and connects to loopback alone."""

    def field(self):
        return self.rfile.read(self.rfile.read(1)[0])

    def handle(self):
        self.rfile.read(1)
        method = self.field()[:1]
        if self.server.hang_ups:
            self.server.hang_ups -= 1
            return
        self.wfile.write(b"\5" + method)
        if method == b"\2":
            self.rfile.read(1)
            self.server.logins.add((self.field(), self.field()))
            self.wfile.write(b"\1\0")
        assert self.rfile.read(4) == b"\5\1\0\3"
        self.server.hosts.append(self.field())
        with socket.create_connection(("127.0.0.1", int.from_bytes(self.rfile.read(2)))) as site:
            self.wfile.write(b"\5\0\0\1" + bytes(6))
            other = {site: self.request, self.request: site}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(1 << 16):
                other[ready].sendall(data)


@pytest.fixture
def site(http_server, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.delenv("NAMESAKES_CONTACT", raising=False)
    clock = SimpleNamespace(**vars(time) | {"sleep": lambda seconds: None})
    monkeypatch.setattr(client, "time", clock)
    monkeypatch.setattr(mirror, "time", clock)
    server = http_server(Site)
    server.agents, server.url = [], server.url.replace("127.0.0.1", "localhost")
    return server


@pytest.fixture
def proxy(site, http_server, monkeypatch):
    monkeypatch.setattr(connection, "LOOPBACK", ())  # so that the site counts as a remote one
    server = http_server(Socks)
    server.hosts, server.logins, server.hang_ups = [], set(), 0
    server.address = f"127.0.0.1:{server.server_port}"
    return server


@pytest.fixture(params=["download", "web"])
def visit(request, site, cli, tmp_path):
    """Has `kb download` or `--web` ask the site, and returns any error's message."""

    def run():
        if request.param == "download":
            return cli("kb", "download", "en", "-o", tmp_path / "kb", "--mirror", site.url).err
        try:
            fetch_kb([("Tolvik", "en")], site=site.url, cache=tmp_path)
        except NamesakesError as error:
            return str(error)

    return run


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks"])
def test_every_request_goes_through_a_socks_proxy(site, proxy, visit, monkeypatch, scheme):
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://me:p%40ss@{proxy.address}/")
    monkeypatch.setenv("NO_PROXY", "127.0.0.0/8,fe80::/10")
    proxy.hang_ups = 2
    visit()
    assert site.agents and proxy.hosts == [b"localhost"] * len(site.agents)
    assert proxy.logins == {(b"me", b"p@ss")}


@pytest.mark.parametrize(("scheme", "cause"), [("socks5", "through the proxy"), ("socks4", "ALL_")])
def test_a_failing_proxy_is_named_and_never_bypassed(
    site, proxy, visit, monkeypatch, scheme, cause
):
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://me:secret@{proxy.address}")
    proxy.hang_ups = 100
    message = visit()
    assert cause in message and "secret" not in message and not site.agents


@pytest.mark.parametrize("exempt", ["by name", "as loopback"])
def test_an_exempt_site_is_asked_directly(site, proxy, visit, monkeypatch, exempt):
    monkeypatch.setenv("ALL_PROXY", f"socks5://{proxy.address}")
    if exempt == "by name":
        monkeypatch.setenv("no_proxy", "localhost")
    else:
        monkeypatch.setattr(connection, "LOOPBACK", ("localhost",))
    visit()
    assert site.agents and not proxy.hosts


@pytest.fixture
def wikimedia(site, monkeypatch):
    monkeypatch.setattr(connection, "WIKIMEDIA_DOMAINS", ("localhost",))
    monkeypatch.setenv("NAMESAKES_CONTACT", "")
    return site


@pytest.mark.parametrize("contact", ["", " ", "me"])
def test_wikimedia_is_sent_nothing_without_a_contact(wikimedia, visit, monkeypatch, contact):
    monkeypatch.setenv("NAMESAKES_CONTACT", contact)
    assert "NAMESAKES_CONTACT=you@example.org" in visit() and not wikimedia.agents


def test_a_run_without_a_contact_stops_before_it_reads(wikimedia, cli, tmp_path):
    (note := tmp_path / "a.txt").write_text("Adaeze Okonkwo left.")
    outcome = cli("run", note, "-o", tmp_path / "out", "--web", "--web-site", wikimedia.url)
    assert outcome.status == 1 and outcome.err.startswith("namesakes: error: Nothing was sent")


@pytest.mark.parametrize("command", ["download", "web"])
def test_a_terminal_is_asked_for_the_contact(wikimedia, cli, tmp_path, monkeypatch, command):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    (note := tmp_path / "a.txt").write_text("The pilot Adaeze Okonkwo left.")
    arguments = {
        "download": ["kb", "download", "en", "--mirror"],
        "web": ["run", note, "--kb", "none", "--web", "--web-site"],
    }
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdin", Terminal("me@example.org\n"))
        patch.setattr(sys, "stderr", screen := Terminal())
        cli(*arguments[command], wikimedia.url, "-o", tmp_path / "out")
    assert "Your e-mail or web address" in screen.getvalue()
    assert wikimedia.agents and all("(me@example.org)" in agent for agent in wikimedia.agents)


def test_wikimedia_is_known_by_its_domains():
    hosts = [
        "zh.wikipedia.org",
        "dumps.wikimedia.org",
        "dumps.wikimedia.example",
        "mywikipedia.org",
    ]
    known = [connection.is_wikimedia(httpx.URL(host=host)) for host in hosts]
    assert known == [True, True, False, False]
