"""The rules are tried in this process, by headers alone. Nothing listens beyond loopback."""

import socket

import pytest

from namesakes.cli.serve import access_for
from namesakes.errors import NamesakesError
from namesakes.project.folder import Folder
from namesakes.web import Access, limits
from namesakes.web.token import VARIABLE, token_of

TOKEN = "a token; long/enough+"
UNDO, SEARCH = "/api/corrections/undo", "/api/search"
STRANGERS = [
    "https://other.example",
    "http://localhost.other.example",
    "null",
    "http://127.0.0.1@a",
]


@pytest.mark.parametrize("host", ["localhost", "localhost:9", "127.0.0.1:8000", "[::1]:8000"])
def test_loopback_names_are_served(local_api, host):
    assert local_api.get(SEARCH, headers={"host": host}).status_code == 200


@pytest.mark.parametrize(
    "host",
    ["other.example", "127.0.0.1.example", "192.0.2.1", "a@localhost", "localhost/a", "[", ""],
)
def test_other_hosts_are_not(local_api, host):
    for path in ("/", SEARCH, "/reconcile", "/openapi.json"):
        assert local_api.get(path, headers={"host": host}).status_code == 400


@pytest.mark.parametrize("origin", STRANGERS)
def test_other_origins_neither_read_nor_write(local_api, origin):
    for method, path in [
        ("GET", SEARCH),
        ("OPTIONS", SEARCH),
        ("POST", "/reconcile"),
        ("POST", UNDO),
    ]:
        response = local_api.request(method, path, headers={"origin": origin})
        assert response.status_code == 403
        assert "access-control-allow-origin" not in response.headers


def test_loopback_origins_read_but_do_not_write(local_api):
    refine = {"origin": "http://127.0.0.1:3333"}
    for response in (
        local_api.get(SEARCH, headers=refine),
        local_api.options("/reconcile", headers=refine),
        local_api.post("/reconcile", data={"queries": "{}"}, headers=refine),
    ):
        assert (
            response.raise_for_status().headers["access-control-allow-origin"] == refine["origin"]
        )
    for path in (UNDO, "/api/files", "/api/documents"):
        assert local_api.post(path, headers=refine).status_code == 403
    assert local_api.post(UNDO, headers={"origin": "http://127.0.0.1:8000"}).status_code == 404


def test_another_site_may_link_to_the_pages_but_not_load_data(local_api):
    sent = {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}
    assert local_api.get("/", headers=sent).status_code == 200
    assert local_api.get("/reconcile/preview?id=p1", headers=sent).status_code == 200
    assert local_api.get("/api/exports/csv", headers=sent).status_code == 403
    assert local_api.post(UNDO, headers=sent).status_code == 403
    as_image = sent | {"sec-fetch-dest": "image"}
    assert local_api.get("/reconcile/preview?id=p1", headers=as_image).status_code == 403


def test_pages_load_nothing_from_elsewhere(local_api):
    policy = local_api.get("/").headers["content-security-policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
    assert local_api.get("/docs").status_code == local_api.get("/redoc").status_code == 404


def test_other_hosts_are_served_only_if_asked_for():
    assert access_for(TOKEN, "127.0.0.1", []) == access_for(TOKEN, "::1", []) == Access(TOKEN)
    for host, names in [("0.0.0.0", []), ("", []), ("localhost", ["Proxy.example"])]:
        assert access_for(TOKEN, host, names).serves("192.0.2.1")
    assert access_for(TOKEN, "localhost", ["Proxy.example"]).serves("proxy.example")


def test_the_token_is_kept_while_only_its_owner_can_read_it(monkeypatch, tmp_path):
    monkeypatch.delenv(VARIABLE, raising=False)
    file = tmp_path / "new" / "serve.token"
    token = token_of(Folder(file.parent))
    assert len(token) >= 32 and token_of(Folder(file.parent)) == token == file.read_text()
    assert token_of(Folder(tmp_path / "other")) != token
    file.chmod(0o644)
    assert token_of(Folder(file.parent)) != token and file.stat().st_mode & 0o777 == 0o600
    monkeypatch.setenv(VARIABLE, TOKEN)
    assert token_of(Folder(file.parent)) == TOKEN
    monkeypatch.setenv(VARIABLE, "short")
    with pytest.raises(NamesakesError, match="at least 16"):
        token_of(Folder(file.parent))


@pytest.mark.parametrize("path", ["/reconcile", "/reconcile/kb"])
def test_previews_and_suggestions_carry_the_token_and_links_do_not(open_api, projects, path):
    api = open_api(projects(), access=Access(TOKEN))
    manifest = api.get(path, params={"token": TOKEN}).json()
    preview, suggest = manifest["preview"]["url"], manifest["suggest"]["entity"]
    framed = {"sec-fetch-site": "cross-site", "sec-fetch-dest": "iframe"}
    assert "shipping company" in api.get(preview.replace("{{id}}", "o1"), headers=framed).text
    assert api.get("/static/base.css").status_code == 200
    suggested = api.get(suggest["service_url"] + suggest["service_path"] + "?prefix=Fjordline")
    assert "o1" in suggested.text
    assert api.get(f"/token/wrong{path}/preview?id=o1").status_code == 401
    assert "token" not in manifest["view"]["url"] + manifest["identifierSpace"]


def test_a_token_is_needed_everywhere(open_api, projects):
    api = open_api(projects(), access=Access(TOKEN, frozenset({"desk.example"})))
    for path in ("/", SEARCH, "/reconcile", "/openapi.json"):
        assert api.get(path).status_code == api.get(path, params={"token": "错"}).status_code == 401
    bearer = {"authorization": f"Bearer {TOKEN}"}
    for host, status in [("desk.example", 200), ("192.0.2.1:8000", 200), ("other.example", 400)]:
        assert api.get(SEARCH, headers=bearer | {"host": host}).status_code == status

    entry = api.get("/", params={"token": TOKEN})
    assert str(entry.url) == "http://127.0.0.1:8000/"
    cookie = entry.history[0].headers["set-cookie"]
    assert "HttpOnly" in cookie and "Max-Age" in cookie
    assert api.get(SEARCH).status_code == 200
    assert api.post(UNDO, headers={"origin": STRANGERS[0]}).status_code == 403


def test_a_request_over_its_limit_is_refused(local_api):
    stated = {"content-length": str(limits.MOST_UPLOAD_BYTES + 1)}
    response = local_api.post("/api/files", headers=stated)
    assert response.status_code == 413 and "1,000 MB" in response.json()["detail"]
    response = local_api.post("/api/annotate", content=iter([b" " * limits.MOST_BYTES, b"{}"]))
    assert response.status_code == 413 and "2 MB" in response.json()["detail"]


def test_the_command_names_what_stops_it(cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        outcome = cli("serve", tmp_path, "--port", taken.getsockname()[1])
    assert outcome.status == 1 and "Choose another with --port" in outcome.err
    (tmp_path / "letter.txt").write_text("Not a project")
    assert "is not a Namesakes project" in cli("serve", tmp_path).err
