"""A corrected project of release 0.1.0, in SQLite and in MongoDB."""

import json
from collections import defaultdict

import namesakes

NEWS = """The harbour pilot Adaeze Okonkwo retired in May. The diver Nils Ostrander and the clerk
Nora Ostrander came to her party, where the violinist Katrin Solberg played."""


def as_stored(rows, expected):
    """The rows as JSON gives them, less any field that is newer than the expected ones."""
    fields = expected[0].keys()
    return json.loads(json.dumps([{field: read(row, field) for field in fields} for row in rows]))


def read(row, field):
    return row[field] if isinstance(row, dict) else getattr(row, field)


def assert_rows(rows, expected):
    assert as_stored(rows, expected) == expected


def export(cli, old, format):
    outcome = cli("export", old.path, "--format", format)
    assert outcome.status == 0, outcome.err
    return [json.loads(line) for line in outcome.out.splitlines()]


def run(cli, old, *arguments):
    outcome = cli("run", *arguments, "-o", old.path, "--workers", 1)
    assert outcome.status == 0, outcome.err


def spans_by_entity(mentions):
    spans = defaultdict(set)
    for mention in mentions:
        spans[read(mention, "entity")].add(tuple(read(mention, f) for f in ("doc", "start", "end")))
    return {entity: frozenset(found) for entity, found in spans.items()}


def assert_corrections_hold(project, old):
    assert_rows(project.corrections.history(), old.expected("corrections"))
    now = {(m.doc, m.start, m.end): (m.entity, m.kb) for m in project.mentions()}
    corrected = {
        (document["id"], m["start"], m["end"]): (m["gold"], m["kb"])
        for document in old.expected("training")
        for m in document["mentions"]
    }
    assert {span: now.get(span) for span in corrected} == corrected

    entity = {row["name"]: row["id"] for row in old.expected("entities")}
    for name in ("Jo Benk (welder)", "陈总工程师"):
        assert project.entity(entity[name]).name == name
    assert project.entity(entity["Quillon Freight"]).kind == "organization"
    assert project.entity(entity["Mary Ashworth"]).kind == "product"
    (ignore,) = (row for row in old.expected("corrections") if row["action"] == "ignore")
    assert project.entity(*ignore["entities"]).status == "ignored"
    assert not [mention for mention in project.mentions() if "Postwarden" in mention.text]


def assert_ids_are_kept(project, old):
    """Other weights may regroup or link an uncorrected entity, and then its id leads to it."""
    now = {spans: id for id, spans in spans_by_entity(project.mentions()).items()}
    before = spans_by_entity(old.expected("mentions"))
    unchanged = {id: now[spans] for id, spans in before.items() if spans in now}
    assert len(unchanged) > len(before) / 2
    for id, current in unchanged.items():
        entity = project.entity(id)
        assert entity.id == current
        assert entity.kb or not id.startswith("NIL-") or current == id


def test_it_gives_all_that_it_held(cli, moved):
    for format in ("mentions", "entities", "training"):
        assert_rows(export(cli, moved, format), moved.expected(format))
    with namesakes.open_project(moved.path) as project:
        assert_rows(project.documents(), moved.expected("documents"))
        assert_corrections_hold(project, moved)
        heirs = {row["id"]: row["heir"] for row in moved.expected("ids")}
        assert {id: project.entity(id).id for id in heirs} == heirs
        assert [entity.name for entity in project.search("marlowe")] == ["Adaeze Okonkwo"]
        assert [entity.name for entity in project.search("美玲")] == ["陈总工程师"]


def test_every_correction_can_be_undone(in_place):
    with namesakes.open_project(in_place.path) as project:
        for correction in reversed(in_place.expected("corrections")):
            assert project.corrections.undo().number == correction["number"]
        assert project.corrections.history() == []
        assert_rows(project.mentions(), in_place.expected("undone-mentions"))
        assert not {"Jo Benk (welder)", "陈总工程师"} & {e.name for e in project.entities()}
        assert "product" not in {entity.kind for entity in project.search("Ashworth")}


def test_corrections_and_ids_outlast_new_runs(cli, moved, tmp_path):
    (tmp_path / "party.txt").write_text(NEWS)
    inputs = [moved.inputs / "first", moved.inputs / "second", tmp_path / "party.txt"]
    stack = ["--kb", moved.inputs / "known.csv", "--kb", "starter"]
    documents = {"party.txt", *(row["id"] for row in moved.expected("documents"))}
    for arguments in ([*inputs, *stack], ["--recluster"]):
        run(cli, moved, *arguments)
        with namesakes.open_project(moved.path) as project:
            assert {document.id for document in project.documents()} == documents
            assert_corrections_hold(project, moved)
            assert_ids_are_kept(project, moved)
            assert "Katrin Solberg" in {m.text for m in project.mentions(doc="party.txt")}
    with namesakes.open_project(moved.path) as project:
        for _ in moved.expected("corrections"):
            project.corrections.undo()
        assert project.corrections.history() == []
        assert [entity.name for entity in project.search("marlowe")] == ["Daisy Marlowe"]


def test_it_remembers_its_list_and_its_files(cli, in_place):
    outcome = cli("remove", in_place.path, in_place.inputs / "second" / "hearing.txt")
    assert outcome.status == 0, outcome.err
    with namesakes.open_project(in_place.path) as project:
        kept = {row["id"] for row in in_place.expected("documents")} - {"hearing.txt"}
        assert {document.id for document in project.documents()} == kept
        assert project.entity("p2").name == "Margarethe Lindqvist"
        last = in_place.expected("corrections")[-1]["number"]
        assert project.corrections.rename("p2", "The chair").number == last + 1
