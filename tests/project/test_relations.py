"""Stated relations, the paths between entities, and both in the exports."""

import json
import re
from xml.etree import ElementTree

import pytest

import namesakes
from namesakes.export import FORMATS
from namesakes.records import Document

NAMES = re.compile(
    "Ilse Varga|Omar Haddad|Marta Kowalczyk|Pieter Brandsma|Tobias Renner|Adaeze Okonkwo|"
    "Fjordline Freight Ltd|Harlow Bank Ltd|远帆航运公司|周明远"
)
HEADS = "Fjordline Freight Ltd chief executive Omar Haddad spoke."
TEXTS = [
    f"It rained. {HEADS}",
    "Omar Haddad and his wife,\nIlse Varga, came.",
    "Ilse Varga's son Pieter Brandsma left.",
    "Fjordline Freight Ltd, a subsidiary of Harlow Bank Ltd, grew.",
    "远帆航运公司副总裁周明远表示同意。",
    "The sister of Marta Kowalczyk married Tobias Renner.",
    "Marta Kowalczyk, the daughter of Tobias Renner's cook, never married Adaeze Okonkwo.",
]


@pytest.fixture(scope="module")
def project(tmp_path_factory, store_url):
    documents = [
        Document(str(n), text, spans=tuple(it.span() for it in NAMES.finditer(text)))
        for n, text in enumerate(TEXTS)
    ]
    folder = tmp_path_factory.mktemp("relations")
    namesakes.run(documents, project=folder, kb="none", store=store_url, workers=1)
    with namesakes.open_project(folder) as opened:
        for name in set(NAMES.findall("".join(TEXTS))):
            first, *others = opened.named(name)
            for other in others:
                first = opened.corrections.merge(other, into=first).entities[0]
        yield opened


def id_of(project, name):
    return project.search(name)[0].id


def test_only_what_a_sentence_states_of_the_two_names_is_a_relation(project):
    found = {(it.subject.name, it.predicate, it.object.name) for it in project.relations()}
    (married,) = (it for it in found if it[1] == "married to")
    assert set(married) == {"Omar Haddad", "married to", "Ilse Varga"}
    assert found - {married} == {
        ("Omar Haddad", "heads", "Fjordline Freight Ltd"),
        ("Pieter Brandsma", "child of", "Ilse Varga"),
        ("Harlow Bank Ltd", "owns", "Fjordline Freight Ltd"),
        ("周明远", "works for", "远帆航运公司"),
    }
    own = {it.predicate: it.statements for it in project.relations(id_of(project, "Haddad"))}
    assert (own.keys(), own["heads"][0].sentence) == ({"heads", "married to"}, HEADS)
    (between,) = project.relations(id_of(project, "Haddad"), id_of(project, "Fjordline"))
    assert between.predicate == "heads"


def test_the_shortest_path_is_found_from_either_end(project):
    def paths(*names):
        found = project.paths(*(id_of(project, name) for name in names))
        return [[entity.name.split()[0] for entity in path] for path in found.paths]

    assert paths("Pieter", "Harlow") == [["Pieter", "Ilse", "Omar", "Fjordline", "Harlow"]]
    assert paths("Omar", "Pieter") == [["Omar", "Ilse", "Pieter"]]
    assert paths("Ilse", "Omar") == [["Ilse", "Omar"]]
    assert paths("Ilse", "Tobias") == []


def test_a_sample_misses_no_direct_tie(project, monkeypatch):
    monkeypatch.setattr("namesakes.project.paths._MOST_READ", 1)
    found = project.paths(id_of(project, "Omar"), id_of(project, "Ilse"))
    assert (found.sampled, list(map(len, found.paths))) == (True, [2])


def test_gephi_gets_an_edge_for_each_relation(project):
    graph = ElementTree.fromstring(b"".join(FORMATS["gexf"].chunks(project)))
    edges = {it.get("kind"): it for it in graph.iterfind(".//{*}edge[@kind]")}
    assert len(edges) == 5 and edges["heads"].get("source") == id_of(project, "Haddad")


def test_followthemoney_accepts_the_relations(project):
    model = pytest.importorskip("followthemoney").model
    records = map(json.loads, b"".join(FORMATS["ftm"].chunks(project)).splitlines())
    pairs = [(record, model.get_proxy(record, cleaned=False)) for record in records]
    schemata = {proxy.id: proxy.schema for _, proxy in pairs}
    edges = [
        (record, proxy) for record, proxy in pairs if proxy.schema.edge and "relation" in proxy.id
    ]
    assert len(edges) == 5
    for record, proxy in edges:
        assert proxy.properties.keys() == record["properties"].keys()
        ends = ((prop, value) for prop, value in proxy.itervalues() if prop.range)
        assert all(schemata[id].is_a(prop.range) for prop, id in ends)
