"""Each format, read back by the library that its users would read it with."""

import csv
import io
import json
import re
from dataclasses import asdict, replace

import networkx as nx
import pyarrow.parquet as pq
import pytest

import namesakes
from namesakes import Document
from namesakes.export import FORMATS, ftm, gexf
from namesakes.project import tables
from namesakes.records import KINDS


def rows_of(sheet, delimiter=","):
    assert sheet.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(sheet.decode("utf-8-sig"), newline=""), delimiter=delimiter))


def records_of(sheet):
    header, *rows = rows_of(sheet)
    return [dict(zip(header, row, strict=True)) for row in rows]


def read_parquet(content):
    return pq.read_table(io.BytesIO(content)).to_pylist(maps_as_pydicts="strict")


def plain(records):
    return [json.loads(json.dumps(asdict(record))) for record in records]


@pytest.mark.parametrize("format", [name for name in FORMATS if not re.search("parq|train", name)])
def test_no_control_code_and_nothing_ignored_gets_out(project, export, format):
    text = export(project, format).decode()
    assert not re.search("[\x00-\x09\x0b\x0c\x0e-\x1f]", text)
    assert "Renner" not in text


@pytest.mark.parametrize("format", ["csv", "mentions-csv"])
@pytest.mark.parametrize("delimiter", ",;")
def test_no_cell_is_a_formula(project, export, format, delimiter):
    cells = [cell for row in rows_of(export(project, format), delimiter) for cell in row]
    assert [cell for cell in cells if re.match(r'[\s"]*[=+\-@]', cell)] == []
    assert any("张启华" in cell for cell in cells)


def test_the_sheet_of_mentions_says_where_each_is(project, export):
    rows = records_of(export(project, "mentions-csv"))
    assert len(rows) == project.counts["mentions"]
    pilot, _, port = (row for row in rows if row["doc"] == "report")
    assert (pilot["page"], port["page"]) == ("1", "2")
    assert (port["title"], port["date"]) == ("'+Pilots, 年报", "2024-03-09")
    assert (port["name"], port["kind"], port["entity"]) == ("Lisbon", "location", "Q597")
    assert re.fullmatch(
        r"…(Nothing|happened|that|week\.) .* left Lisbon at dawn\.", port["context"]
    )
    assert re.fullmatch(
        r"The harbour pilot Adaeze .* (Nothing|happened|that|week\.)…", pilot["context"]
    )
    assert {row["page"] for row in rows if row["doc"] == "memo"} == {""}


def test_the_whos_who_has_a_row_for_each_entity(project, export):
    rows = {row["id"]: row for row in records_of(export(project, "csv"))}
    assert list(rows) == [entity.id for entity in project.entities()]
    assert rows["Q597"]["link"] == "https://www.wikidata.org/wiki/Q597"
    assert rows["firm 7/a.b"]["documents"] == "memo; report"


def test_json_lines_and_parquet_hold_the_records_exactly(project, export, monkeypatch):
    monkeypatch.setattr(tables, "ROWS", 4)
    entities, mentions = plain(project.entities()), plain(project.mentions())
    assert list(map(json.loads, export(project, "entities").splitlines())) == entities
    assert list(map(json.loads, export(project, "mentions").splitlines())) == mentions
    assert read_parquet(export(project, "entities-parquet")) == entities
    content = export(project, "mentions-parquet")
    assert pq.ParquetFile(io.BytesIO(content)).num_row_groups > 3
    rows = read_parquet(content)
    own = [row | {"title": row["mention_title"]} for row in rows]
    assert [{name: row[name] for name in mentions[0]} for row in own] == mentions
    assert all(row["text"] in row["context"] for row in rows)


def test_data_frames(project):
    entities, mentions = project.entities_frame(), project.mentions_frame()
    lisbon = entities.set_index("id").loc["Q597"]
    assert (lisbon.names["en"], lisbon.documents, lisbon.mentions) == ("Lisbon", ["report"], 1)
    assert lisbon.types == ["city", *lisbon.types[1:-1], "location"]
    assert mentions.groupby("entity").size().to_dict() == dict(entities[["id", "mentions"]].values)
    assert (mentions.page.dtype, mentions.page.dropna().tolist()) == ("Int32", [1, 1, 2])


def test_a_result_gives_the_frames_of_its_project(fresh):
    result = namesakes.run(project=fresh.folder)
    assert result.entities_frame().equals(fresh.entities_frame())
    mentions = result.mentions_frame()
    assert mentions.equals(fresh.mentions_frame()[mentions.columns])


def test_the_graph_joins_those_that_are_near(project, export):
    graph = nx.read_gexf(io.BytesIO(export(project, "gexf")))
    assert not graph.is_directed()
    assert list(graph) == [entity.id for entity in project.entities()]
    firm = graph.nodes["firm 7/a.b"]
    assert (firm["label"], firm["kind"], firm["mentions"]) == ("Tidewell Marine", "organization", 2)
    assert firm["description"] == '=cable <layer> & "dredger"'
    pilots = [m.entity for m in project.mentions() if m.doc in ("memo", "report") and not m.kb]
    weights = {other: edge["weight"] for other, edge in graph["firm 7/a.b"].items()}
    assert weights == {id: pilots.count(id) for id in pilots}
    assert graph.degree["Q597"] == 0  # it is pages away


def test_the_graph_of_a_long_list_of_names_is_linear(tmp_path, export):
    names = [f"{a}{b}{c}ton" for a in "BDFKLM" for b in "aeiou" for c in "bgkmprsx"]
    spans = tuple((8 * at, 8 * at + 6) for at in range(len(names)))
    listed = Document("list", ", ".join(names), "en", spans)
    namesakes.run(listed, project=tmp_path, kb="none", mode="link")
    with namesakes.open_project(tmp_path) as project:
        graph = nx.read_gexf(io.BytesIO(export(project, "gexf")))
    assert len(graph) > len(names) / 2
    assert len(graph) < graph.number_of_edges() <= gexf.NEAR_MENTIONS * len(names)


def test_followthemoney_ids_and_references(project, export):
    records = {r["id"]: r for r in map(json.loads, export(project, "ftm").splitlines())}
    assert len(records) == project.counts["entities"] + project.counts["documents"]
    assert all(re.fullmatch("[0-9A-Za-z-]+", id) for id in records)
    (firm,) = (r["properties"] for r in records.values() if r["schema"] == "Company")
    proof = [records[id]["properties"]["fileName"] for id in firm["proof"]]
    assert (firm["name"], proof) == (["Tidewell Marine"], [["memo"], ["report"]])
    assert records["Q597"]["properties"]["wikidataId"] == ["Q597"]


def test_followthemoney_survives_its_own_library(project, export):
    model = pytest.importorskip("followthemoney").model
    for record in map(json.loads, export(project, "ftm").splitlines()):
        schemata = [record["schema"]]
        if record["schema"] == "Company":  # which has only what every kind may have
            schemata += [*ftm._SCHEMATA.values(), "PublicBody"]
        for schema in schemata:
            proxy = model.get_proxy(record | {"schema": schema}, cleaned=False)
            assert not proxy.schema.abstract
            assert proxy.schema.validate(proxy.to_dict()) is None
            assert proxy.properties.keys() == record["properties"].keys()
            for name, values in record["properties"].items():
                if all(map(str.isprintable, values)):  # the library drops control codes
                    assert sorted(proxy.get(name)) == sorted(values)


@pytest.mark.parametrize("description", [None, "a yearly prize"])
@pytest.mark.parametrize("kind", KINDS)
def test_followthemoney_shows_each_kind_by_its_name(project, kind, description):
    model = pytest.importorskip("followthemoney").model
    entity = next(it for it in project.entities() if it.name == "Lisbon")
    line = ftm._entity(replace(entity, kind=kind, description=description))
    assert model.get_proxy(json.loads(line), cleaned=False).caption == "Lisbon"
    assert (description or "").encode() in line


def test_a_project_with_no_entities(tmp_path, export):
    namesakes.run(Document("a", "it rained.", "en", ()), project=tmp_path, kb="none")
    with namesakes.open_project(tmp_path) as project:
        assert records_of(export(project, "mentions-csv")) == []
        assert read_parquet(export(project, "entities-parquet")) == []
        assert read_parquet(export(project, "mentions-parquet")) == []
        assert len(nx.read_gexf(io.BytesIO(export(project, "gexf")))) == 0
        assert list(project.entities_frame().columns[:2]) == ["id", "name"]
