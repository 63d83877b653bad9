import json
from urllib.parse import quote

import pytest


def reconcile(api, path, query, **more):
    queries = json.dumps({"q0": {"query": query, **more}})
    answer = api.post(path, data={"queries": queries}).raise_for_status().json()
    assert api.get(path, params={"queries": queries}).json() == answer
    found = answer["q0"]["result"]
    assert [c["score"] for c in found] == sorted((c["score"] for c in found), reverse=True)
    return [(candidate["name"], candidate["match"]) for candidate in found]


@pytest.mark.parametrize("path", ["/reconcile", "/reconcile/kb"])
def test_all_that_the_manifest_offers_answers(api, path):
    manifest = api.get(path).json()
    assert manifest["versions"] == ["0.2"]
    assert {"name", "identifierSpace", "schemaSpace", "defaultTypes"} <= manifest.keys()
    for kind, prefix, id in [
        ("entity", "Fjordline", "o1"),
        ("type", "org", "organization"),
        ("property", "", "context"),
    ]:
        service = manifest["suggest"][kind]
        found = api.get(service["service_url"] + service["service_path"], params={"prefix": prefix})
        assert found.json()["result"][0]["id"] == id
    assert "shipping company" in api.get(manifest["preview"]["url"].replace("{{id}}", "o1")).text
    assert api.get(manifest["view"]["url"].replace("{{id}}", "o1")).status_code == 200


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("ingrid THORNQUIST", [("Ingrid Thornquist", True)]),
        ("Fjordline Freight Ltd.", [("Fjordline Freight", True)]),
        ("p1", [("Tobias Renner", True)]),
        ("Thornquist", [("Ingrid Thornquist", False)]),
        ("Ingrid Tornquist", [("Ingrid Thornquist", False)]),
        ("Okonkwo, Adaeze", [("Adaeze Okonkwo", False)]),
        ("Paul Martin", [("Paul Martin", False)] * 2),
        ("沈若岚", [("沈若嵐", False)]),
        ("Nobody Whatever", []),
        ("", []),
    ],
)
def test_only_a_sure_candidate_is_a_match(api, query, expected):
    assert reconcile(api, "/reconcile", query) == expected


def test_a_common_name_needs_context_even_if_one_entry_has_it(local_api):
    def john(**more):
        return reconcile(local_api, "/reconcile/kb", "John Smith", **more)

    assert (
        john() == john(properties=[{"pid": "context", "v": "senator"}]) == [("John Smith", False)]
    )
    assert john(properties=[{"pid": "context", "v": ["Plumber"]}]) == [("John Smith", True)]
    assert john(type="organization") == []
    assert john(type=["entity"]) == john(type="person") == john()


def test_a_legal_form_may_be_missing_but_not_another(local_api):
    for name, sure in [("ACME Ltd.", True), ("Acme", True), ("Acme Inc", False)]:
        assert reconcile(local_api, "/reconcile/kb", name) == [("Acme Ltd", sure)]


def test_context_ranks_namesakes(local_api):
    query = {
        "query": "Maria Lindqvist",
        "limit": 1,
        "properties": [{"pid": "a", "v": {"id": "x", "name": "Uppsala"}}],
    }
    answer = local_api.post("/reconcile/kb", data={"queries": json.dumps({"k": query})}).json()
    assert [(c["id"], c["match"]) for c in answer["k"]["result"]] == [("p4", False)]


def test_a_preview_shows_markup_as_text(local_api, make_project):
    id = local_api.entity_in(f"{make_project.markup}.txt")
    page = local_api.get(f"/reconcile/preview?id={quote(id)}").text
    assert "&lt;" in page and "<img" not in page and "<b>" not in page and "</script" not in page


@pytest.mark.parametrize(
    ("queries", "status"),
    [
        ("{", 422),
        ("[]", 422),
        ('{"q": {"query": 1}}', 422),
        (json.dumps({n: {} for n in range(101)}), 413),
    ],
    ids=range(4),
)
def test_a_bad_batch_is_refused(local_api, queries, status):
    assert local_api.post("/reconcile", data={"queries": queries}).status_code == status


@pytest.mark.parametrize("path", ["/reconcile", "/reconcile/kb"])
def test_a_long_cell_does_not_fail_its_batch(local_api, path):
    queries = {"long": {"query": "Tobias Renner " * 500}, "short": {"query": "Tobias Renner"}}
    answer = local_api.post(path, data={"queries": json.dumps(queries)}).raise_for_status().json()
    assert answer["long"] == {"result": []}
    assert answer["short"]["result"][0]["id"] == "p1"


@pytest.mark.parametrize("path", ["/reconcile", "/reconcile/kb"])
def test_the_kind_is_the_first_type(local_api, path):
    answer = local_api.post(path, data={"queries": '{"q": {"query": "Fjordline Freight"}}'}).json()
    types = [type["id"] for type in answer["q"]["result"][0]["type"]]
    assert types[0] == "organization" and "company" in types and len(types) == len(set(types))
