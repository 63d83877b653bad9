"""A list as a knowledge base."""

import pytest

import namesakes
from namesakes import mentions
from namesakes.records import Document

TEXTS = {
    "a": "The cellist Ilse Varnhagen flew from Portugal to Canada with the welder Jo Benk.",
    "b": "Finance Minister Aleksey Tudrin defended the budget in Portugal.",
    "c": "The shares went to Further Than Ever in May.",
    "d": "Prime Minister Brezhan told parliament that taxes would rise.",
}
DOCUMENTS = [Document(*it) for it in TEXTS.items()]


@pytest.fixture
def listing(tmp_path):
    def write(*rows):
        (path := tmp_path / "list.csv").write_text("\n".join(["id,name,description", *rows]))
        return path

    return write


def links(result):
    return {mention.text: mention.kb for mention in result.mentions}


def test_full_names_link_and_surnames_and_ties_do_not(listing):
    kb = listing("t,Alexei Tudrin,", "k,Kemal Brezhan,Prime Minister", "1,Jo Benk,", "2,Jo Benk,")
    found = links(namesakes.run(DOCUMENTS, kb=kb))
    assert [found[name] for name in ("Aleksey Tudrin", "Brezhan", "Jo Benk")] == ["t", None, None]


def test_a_tie_between_rows_wins_no_vote(listing):
    texts = [f"The welder Jo Benk was in Portugal in {it}." for it in ("May", "June", "July")]
    assert links(namesakes.run(texts, kb=listing("1,Jo Benk,", "2,Jo Benk,")))["Jo Benk"] is None


def test_the_row_that_is_spelled_so_wins(listing):
    kb = listing("1,Aleksey Tudrin,", "2,Alexei Tudrin,")
    assert links(namesakes.run(DOCUMENTS, kb=kb))["Aleksey Tudrin"] == "1"


def test_a_list_under_another_knowledge_base_gets_what_is_left(listing):
    found = links(
        namesakes.run(DOCUMENTS, kb=["starter", listing("t,Alexei Tudrin,", "p,Canada,")])
    )
    assert found["Aleksey Tudrin"] == "t"
    assert found["Canada"] not in ("p", None)


@pytest.mark.parametrize("above", [[], ["starter"]])
def test_a_year_of_birth_tells_rows_apart_wherever_the_list_stands(listing, above):
    kb = listing("1,Ilse Varnhagen,b. 1931.", "2,Ilse Varnhagen,b. 1974.")
    result = namesakes.run(["They met Ilse Varnhagen, born in 1974, on Monday."], kb=[*above, kb])
    assert links(result)["Ilse Varnhagen"] == "2"


def test_an_edit_links_as_a_new_project_would_and_reads_little(listing, tmp_path, monkeypatch):
    kb, read, find = (
        [listing("p,Portugal,", "i,Ilse Varnhagen,"), "starter"],
        [],
        mentions.find_mentions,
    )

    def recording(documents, *more):
        read.extend(documents["text"].to_pylist())
        return find(documents, *more)

    monkeypatch.setattr(mentions, "find_mentions", recording)
    first = namesakes.run(DOCUMENTS, project=tmp_path / "project", kb=kb, workers=1)
    assert (links(first)["Portugal"], links(first).get("Further Than Ever")) == ("p", None)
    for rows, again in [
        (["t,Alexei Tudrin,", "b,Jo Benk,welder"], []),
        (["t,Alexei Tudrin,", "f,Further Than Ever,"], [TEXTS["c"]]),
        (["p,Portugal,"], [TEXTS["c"]]),
    ]:
        listing(*rows)
        read.clear()
        edited = namesakes.run(project=tmp_path / "project", workers=1)
        assert read == again
        fresh = namesakes.run(DOCUMENTS, kb=kb)
        assert links(edited) == links(fresh)
        assert {row[0] for row in rows} < {*links(edited).values()}


def test_a_row_with_a_wikidata_id_is_still_the_users(listing, tmp_path):
    namesakes.run(DOCUMENTS, project=tmp_path / "p", kb=listing("Q7,Ilse Varnhagen,"), workers=1)
    with namesakes.open_project(tmp_path / "p") as project:
        assert project.entity("Q7").source == "your list"
        assert [it.id for it in project.search(facets=["source:your list"])] == ["Q7"]
