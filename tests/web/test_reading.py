import random

import pytest

import namesakes
from namesakes.project import search, texts
from namesakes.records import KINDS, Document
from namesakes.store.tables import PART


def test_the_overview_sets_the_unknown_apart(api):
    overview = api.read("overview")
    assert overview["main"][0]["name"] == "Ingrid Thornquist"
    assert "Tobias Renner" in [entity["name"] for entity in overview["main"]]
    assert {entity["status"] for entity in overview["unknown"]} == {"new"}
    counts = [entity["mentions"] for entity in overview["unknown"]]
    assert counts == sorted(counts, reverse=True)
    assert api.read("project")["counts"]["documents"] == 18


@pytest.mark.parametrize("typed", ["沈", "若岚", "沈若嵐", "shenruo", " SHENRUOLAN "])
def test_search_takes_any_script(api, typed):
    assert api.names(typed) == ["沈若嵐"]


@pytest.mark.parametrize("typed", ["Toby Renner", "Renner, T. J.", "Tobias Rennner"])
def test_search_falls_back_on_other_forms_of_a_name(api, typed):
    assert api.names(typed) == ["Tobias Renner"]
    assert api.names("Martha Renner") == []


def test_facets_count_and_narrow_the_results(api):
    found = api.read("search", q="t")
    assert (found["total"], found["exact"]) == (2, True)
    assert found["facets"]["status:new"] == found["facets"]["status:linked"] == 1
    assert found["facets"]["source:your list"] == 1
    assert api.names("t", facet="status:linked") == ["Tobias Renner"]
    assert sorted(api.names(facet="language:zh")) == ["周明远", "沈若嵐"]
    assert api.names(facet=["type:organization", "status:linked"]) == ["Fjordline Freight"]
    assert api.names("p1") == ["Tobias Renner"]


def test_pages_of_results_join_up_beyond_those_counted(api, monkeypatch):
    everyone = api.names()
    monkeypatch.setattr(search, "COUNTED", 3)
    asked = {"facet": "status:any", "limit": 2}
    pages = [api.read("search", **asked, skip=n, quick=True) for n in range(0, 10, 2)]
    assert sorted(e["name"] for page in pages for e in page["entities"]) == sorted(everyone)
    assert [page["more"] for page in pages] == [True] * 4 + [False]
    assert (pages[0]["total"], pages[0]["exact"]) == (3, False)
    assert "language:zh" in pages[0]["facets"]
    counted = api.read("search", **asked)
    assert (counted["total"], counted["exact"]) == (len(everyone), True)
    assert counted["facets"]["language:zh"] == 2


@pytest.mark.parametrize("typed", ['"', "a* OR NEAR(", "'; DROP TABLE terms --", "$ne", "\0", "😀"])
def test_a_search_is_only_text(api, typed):
    assert api.names(typed) == []
    assert api.names(facet=typed) == []


def test_an_entity_has_its_namesakes_and_why_they_are_apart(api):
    glaciologist, tenor = api.entity_in("0a"), api.entity_in("1a")
    profile = api.read("entity", id=glaciologist)
    assert [other["entity"]["id"] for other in profile["namesakes"]] == [tenor]
    why = api.read("entity/comparison", id=glaciologist, other=tenor)
    assert not why["joined"] and min(why["evidence"].values()) < 0


def test_mentions_are_narrowed_to_one_alias(api):
    def docs(alias):
        groups = api.read("entity/mentions", id=api.entity_in("2a"), alias=alias, skip=1, limit=2)
        return [group["document"]["id"] for group in groups]

    assert docs("Ingrid Thornquist") == ["2b", "2c"]
    assert docs("Thornquist") == []


def test_mentions_come_in_context_with_their_pages(api):
    groups = api.read("entity/mentions", id=api.entity_in("2a"), skip=2)
    assert [group["document"]["id"] for group in groups] == ["2c", "report.pdf"]
    assert groups[1]["document"]["title"] == "Sled report"
    (quote,) = groups[1]["mentions"]
    assert (quote["before"], quote["text"], quote["page"]) == (
        "The musher ",
        "Ingrid Thornquist",
        2,
    )
    assert quote["after"].endswith("for Fjordline Freight.")


def test_why_a_mention_belongs(api):
    (mention,) = api.read("document", id="4b")["mentions"]
    why = api.read("why", doc="4b", start=mention["start"], end=mention["end"])
    assert why["roles"] == ["banker"] and not why["corrected"]
    assert why["candidates"][0]["name"] == "Tobias Renner"
    assert why["other"]["doc"] in ("4a", "4c") and why["comparison"]["joined"]


def test_why_compares_with_a_passage_in_the_readers_language(open_api, news, tmp_path):
    chinese = Document("zh", "银行家Tobias Renner提高了利率。", "zh", ((3, 16),))
    namesakes.run([news.about(4, "a"), news.about(4, "b"), chinese], project=tmp_path, kb="none")
    api = open_api(tmp_path)
    if (entity := api.entity_in("zh")) != api.entity_in("a"):
        api.write("corrections/merge", entity=entity, into=api.entity_in("a"), shown=[])
    for lang, doc in [("zh", "zh"), ("en", "b"), ("fi", "b")]:
        why = api.read("why", doc="a", start=11, end=24, lang=lang)
        assert why["other_document"]["id"] == why["other"]["doc"] == doc


def test_companions_share_passages(api):
    company = api.read("entity/companions", id=api.entity_in("2a"))
    found = [(other["entity"]["name"], other["passages"]) for other in company["companions"]]
    assert (found, company["passages"], company["sampled"]) == (
        [("Fjordline Freight", 1)],
        4,
        False,
    )


def test_documents_are_found_by_words_of_their_ids_and_titles(api):
    assert [listed["id"] for listed in api.read("documents", q="3", skip=1)] == ["3b", "3c"]
    assert api.read("documents", q="sled zebra") == []
    (report,) = api.read("documents", q="PDF sled")
    assert (report["title"], report["date"], report["pages"]) == ("Sled report", "2024-03-09", 2)


def test_the_review_puts_the_weightiest_first(api):
    worths = [question["worth"] for question in api.read("review")]
    assert worths and worths == sorted(worths, reverse=True)


def test_the_review_can_keep_to_a_kind(api):
    whole = api.read("review")
    for kind in KINDS:
        wanted = [q for q in whole if any(side["kind"] == kind for side in q["entities"])]
        assert api.read("review", kind=kind) == wanted


def test_reasons_are_given_when_the_knowledge_base_has_gone(open_api, news, tmp_path):
    (kb := tmp_path / "list.csv").write_text("id,name\np1,Tobias Renner\n")
    memo = news.about(4, "memo")
    namesakes.run(memo, project=tmp_path / "project", kb=kb, workers=1)
    kb.unlink()
    ((start, end),) = memo.spans
    why = open_api(tmp_path / "project").read("why", doc="memo", start=start, end=end)
    assert [candidate["id"] for candidate in why["candidates"]] == ["p1"]


@pytest.mark.parametrize("gaps", ["\n 。😀", "x😀"], ids=["lines", "one word"])
def test_a_long_document_is_read_in_sections(open_api, store_url, tmp_path, gaps):
    pick = random.Random(1)
    text = "".join(pick.choices("abcdefghij" * 9 + gaps, k=PART + texts.SECTION + 500))
    starts = [0, texts.SECTION - 4, 3 * texts.SECTION, PART - 4, PART + 30, len(text) - 9]
    for start in starts:
        text = f"{text[:start]}Ada Quill{text[start + 9 :]}"
    long = Document("long", text, "en", tuple((start, start + 9) for start in starts))
    namesakes.run(long, project=tmp_path, kb="none", store=store_url, workers=1)
    api, sections = open_api(tmp_path), []
    while (at := sections[-1]["end"] if sections else 0) < len(text):
        sections.append(section := api.read("document", id="long", at=at))
        assert (section["start"], section["length"]) == (at, len(text))
        assert api.read("document", id="long", at=section["end"] - 1) == section
        marks = [mention["start"] for mention in section["mentions"]]
        assert marks == [start for start in starts if at - 9 < start < section["end"]]
    assert "".join(section["text"] for section in sections) == text and len(sections) > 5

    groups = [
        g for e in api.read("search")["entities"] for g in api.read("entity/mentions", id=e["id"])
    ]
    quotes = [quote for group in groups for quote in group["mentions"]]
    assert sorted(quote["start"] for quote in quotes) == starts
    for quote in quotes:
        before, after = quote["before"].removeprefix("…"), quote["after"].removesuffix("…")
        assert (
            text[quote["start"] - len(before) : quote["end"] + len(after)]
            == f"{before}Ada Quill{after}"
        )


def test_annotating_keeps_nothing(local_api):
    text = "😀 The banker Tobias Renner raised interest rates on mortgage loans."
    (mention,) = local_api.write("annotate", text=text)["mentions"]
    assert (text[mention["start"] : mention["end"]], mention["kb"]) == ("Tobias Renner", "p1")
    assert local_api.read("project")["counts"]["documents"] == 18


def test_entries_are_found_by_id_name_part_and_sound(local_api):
    for typed in ("o1", "fjordline freight", "Fjordline", "Fyordline Freight"):
        assert [entry["id"] for entry in local_api.read("entries", q=typed)] == ["o1"]


def test_every_export_downloads(api):
    for export in api.read("exports"):
        response = api.get(f"/api/exports/{export['format']}")
        if export["format"] == "training":
            assert response.status_code == 400 and "no training data" in response.json()["detail"]
        else:
            assert export["file_name"] in response.raise_for_status().headers["content-disposition"]
    assert "沈若嵐" in api.get("/api/exports/csv").text


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("entity?id=nobody", 404, "no entity 'nobody'"),
        ("document?id=..%2Fnamesakes.json", 404, "no document"),
        ("why?doc=0a&start=0&end=1", 404, "no mention"),
        ("exports/pdf", 404, "Choose from: csv"),
        ("search?limit=100000", 422, "limit: "),
        ("search?q=" + "a" * 501, 422, "500 characters"),
        ("document?id=0a&at=" + "9" * 30, 422, "at: "),
    ],
    ids=range(7),
)
def test_a_bad_request_is_told_its_cause(local_api, address, status, cause):
    response = local_api.get(f"/api/{address}")
    assert response.status_code == status and cause in response.json()["detail"]


def test_a_new_folder_is_served_and_left_alone(open_api, store_url, tmp_path):
    api = open_api(tmp_path / "new", store_url)
    assert api.read("project")["counts"]["documents"] == 0
    assert api.read("overview") == {"main": [], "unknown": []}
    assert (
        api.names("a")
        == api.read("documents")
        == api.read("review")
        == api.read("corrections")
        == []
    )
    assert api.post("/api/corrections/undo").status_code == 404
    assert api.get("/api/exports/csv").status_code == 404
    assert not (tmp_path / "new").exists()


def test_openapi_describes_every_route(local_api):
    paths = local_api.get("/openapi.json").json()["paths"]
    assert {"/api/annotate", "/api/corrections/merge", "/reconcile/kb"} <= paths.keys()
    assert all(operation["description"] for path in paths.values() for operation in path.values())
