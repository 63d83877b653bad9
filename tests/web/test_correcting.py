from concurrent.futures import ThreadPoolExecutor

import pytest

import namesakes


@pytest.fixture(autouse=True)
def undone(api):
    """Undoing all must bring back what was there."""
    before = api.read("search")
    yield
    for change in api.read("corrections"):
        assert api.write("corrections/undo")["number"] == change["number"]
    assert api.read("search") == before


def place(api, doc):
    mention = api.read("document", id=doc)["mentions"][0]
    return {"doc": doc, "start": mention["start"], "end": mention["end"]}


def test_a_merge_shows_at_once_here_and_in_python(api):
    gone, kept = api.entity_in("0a"), api.entity_in("1a")
    assert api.write("corrections/merge", entity=gone, into=kept)["entities"] == [kept]
    profile = api.read("entity", id=gone)
    assert (profile["entity"]["id"], profile["entity"]["mentions"], profile["checked"]) == (
        kept,
        6,
        True,
    )
    assert api.read("why", **place(api, "0a"))["corrected"]
    with namesakes.open_project(api.folder) as project:
        assert [change.action for change in project.corrections.history()] == ["merge"]
    assert "Glaciologist" in api.get("/api/exports/training").raise_for_status().text


def test_mentions_are_split_off_or_moved(api):
    (new, _) = api.write("corrections/split", mentions=[place(api, "3a")])["entities"]
    api.write("corrections/split", mentions=[place(api, "3b")], into=new)
    assert api.entity_in("3a") == api.entity_in("3b") == new != api.entity_in("3c")
    refused = api.post(
        "/api/corrections/undo", json={"number": api.read("corrections")[1]["number"]}
    )
    assert refused.status_code == 400 and "First undo" in refused.json()["detail"]


def test_links_change_and_only_null_removes_one(api):
    api.write("corrections/link", entity=api.entity_in("3a"), kb="p3")
    assert api.entity_in("3a") == "p3"
    assert api.post("/api/corrections/link", json={"entity": "p1", "bk": "p2"}).status_code == 422
    api.write("corrections/link", entity="p1", kb=None)
    assert api.read("entity", id="p1")["entity"]["status"] == "new"


def test_a_renamed_entity_has_both_names_and_an_ignored_one_none(api):
    id = api.entity_in("3a")
    api.write("corrections/rename", entity=id, name="Капитан Ada")
    assert api.names("капит") == api.names("okonkwo") == ["Капитан Ada"]
    api.write("corrections/ignore", entity=id)
    assert api.names("okonkwo") == []
    assert id not in [entity["id"] for entity in api.read("overview")["main"]]
    assert api.names(facet="status:ignored") == ["Капитан Ada"]


def test_an_answer_takes_a_question_off_the_queue(api):
    while queue := api.read("review"):
        first, *other = [entity["id"] for entity in queue[0]["entities"]]
        if other:
            api.write("corrections/keep-apart", entity=first, other=other[0])
        else:
            assert api.read("entity/doubts", id=first)
            api.write("corrections/confirm", entity=first)
        assert len(api.read("review")) < len(queue)


def seen(api, *ids):
    return {id: api.read("entity", id=id)["entity"]["version"] for id in ids}


def test_a_correction_from_a_page_that_is_out_of_date_is_refused(api):
    gone, kept = api.entity_in("0a"), api.entity_in("1a")
    both = seen(api, gone, kept)
    assert {e["id"]: e["version"] for e in api.read("search")["entities"]}.items() >= both.items()
    api.write("corrections/merge", entity=gone, into=kept, versions=both)
    for action, id, body in [
        ("ignore", gone, {"entity": gone}),
        ("confirm", kept, {"entity": kept}),
        ("rename", kept, {"entity": kept, "name": "Paul"}),
        ("link", gone, {"entity": gone, "kb": None}),
        ("split", gone, {"mentions": [place(api, "0a")]}),
        ("unmark", kept, {"mentions": [place(api, "1a")]}),
    ]:
        answer = api.post(f"/api/corrections/{action}", json=body | {"versions": {id: both[id]}})
        assert (answer.status_code, answer.json()["stale"]) == (409, True)
    assert len(api.read("corrections")) == 1


def test_only_the_mentions_shown_are_checked(api):
    id = api.entity_in("3a")
    api.write("corrections/confirm", entity=id, shown=[place(api, "3a")], versions=seen(api, id))
    profile = api.read("entity", id=id)
    assert (profile["checked"], profile["checked_mentions"]) == (False, 1)
    assert api.read("entries", q="Tobias Renner")[0]["entity"]["id"] == "p1"


def test_spans_are_marked_resized_cut_and_removed(api):
    def mentions():
        section = api.read("document", id="3a")
        return [section["text"][m["start"] : m["end"]] for m in section["mentions"]]

    span = {"doc": "3a", "start": 4, "end": 11}
    assert api.post("/api/corrections/mark", json=span | {"text": "other"}).status_code == 409
    api.write("corrections/mark", **span, text="harbour")
    api.write("corrections/resize", mention=span, start=4, end=17)
    api.write("corrections/cut", mention=span | {"end": 17}, at=[11, 12], into=[None, "p1"])
    assert mentions() == ["harbour", "pilot", "Adaeze Okonkwo"]
    api.write("corrections/unmark", mentions=[span])
    api.write("corrections/never-a-name", text="Ada.*", pattern=True)
    assert mentions() == ["pilot"]
    assert api.read("corrections/attention") == {"total": 0, "notices": []}
    assert api.post("/api/corrections/dismiss", json={"notices": ["x"]}).status_code == 404


def test_twenty_clients_read_while_others_correct(api):
    id = api.entity_in("3a")

    def client(number):
        if number % 5 == 0:
            api.write("corrections/rename", entity=id, name=f"Pilot {number}")
        return api.read("entity", id=id)["entity"]["mentions"], len(api.names("okonkwo"))

    with ThreadPoolExecutor(20) as clients:
        assert set(clients.map(client, range(20))) == {(3, 1)}
    assert len({change["number"] for change in api.read("corrections")}) == 4
