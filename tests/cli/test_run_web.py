"""`run --web`, against a small site of our own on loopback."""

import json
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl

import pytest

import namesakes


class Site(BaseHTTPRequestHandler):
    """A wiki with one article."""

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.server.heard += " ".join(form.values())
        page = {"ns": 0, "title": "Adaeze Okonkwo", "extract": "Adaeze Okonkwo is a pilot."}
        pages = [page] if page["title"] in form.get("titles", "").split("|") else []
        self.send_response(200)
        self.end_headers()
        self.wfile.write(
            json.dumps({"query": {"general": {"lang": "en"}, "pages": pages}}).encode()
        )


@pytest.fixture
def site(http_server):
    server = http_server(Site)
    server.heard = ""
    return server


def test_names_and_no_other_text_go_to_the_site_and_its_pages_stay(cli, site, tmp_path):
    letter, folder = tmp_path / "a.txt", tmp_path / "out"
    letter.write_text("The pilot Adaeze Okonkwo kept the secret.")
    address = f"{site.url}/api.php"
    status, _, err = cli(
        "run", letter, "-o", folder, "--kb", "none", "--web", "--web-site", address
    )
    assert status == 0
    assert address in err
    assert "Adaeze Okonkwo" in site.heard
    assert "secret" not in site.heard
    site.heard = ""
    assert cli("run", "-o", folder, "--recluster").status == 0
    assert site.heard == ""
    with namesakes.open_project(folder) as project:
        (fetched,) = project.knowledge_bases()
    assert [entry.name for entry in fetched] == ["Adaeze Okonkwo"]
