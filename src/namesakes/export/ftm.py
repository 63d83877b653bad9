"""FollowTheMoney, the data model of Aleph and OpenSanctions: documents, then their entities."""

import re
from collections.abc import Iterable, Iterator

from namesakes._util.digests import digest
from namesakes.export.json_lines import json_line
from namesakes.export.links import url_of, wikidata_id, wikipedia_url
from namesakes.project import Project
from namesakes.records import Entity

_SCHEMATA = {
    "person": "Person",
    "organization": "Organization",
    "location": "Address",
    "event": "Event",
    "work": "Asset",
    "product": "Asset",
    "other": "Note",  # `Thing` is abstract, and this is the one below it that claims least
}
_PUBLIC_BODIES = frozenset(
    {"government", "government agency", "legislature", "court"}
    | {"armed force", "police force", "central bank"}
)
# Ids allow only letters, digits, hyphens and dots, and Aleph takes a dot for a signature's start.
_OWN_ID = re.compile(r"Q[0-9]+|NIL(-[0-9a-f]+)+")


def entities(project: Project) -> Iterator[bytes]:
    documents = project.store.find("documents", ["doc", "title", "date"], {"part": 0}, ["doc"])
    for doc, title, date in documents:
        yield _line(_document_id(doc), "Document", fileName=[doc], title=[title], date=[date])
    yield from map(_entity, project.entities())


def _entity(entity: Entity) -> bytes:
    keeps_id, schema = _OWN_ID.fullmatch(entity.id), _schema(entity)
    others = (*entity.names.values(), *entity.aliases)
    return _line(
        entity.id if keeps_id else f"entity-{digest(entity.id)}",
        schema,
        name=[entity.name],
        full=[entity.name] if schema == "Address" else [],
        alias=[name for name in others if name != entity.name],
        description=[entity.description],
        keywords=entity.types,
        wikidataId=[wikidata_id(entity)],
        wikipediaUrl=[wikipedia_url(entity)],
        sourceUrl=[] if entity.wikipedia else [url_of(entity)],
        notes=[] if keeps_id else [f"Knowledge-base id: {entity.id}"],
        proof=map(_document_id, entity.documents),
    )


def _schema(entity: Entity) -> str:
    if entity.kind == "organization" and not _PUBLIC_BODIES.isdisjoint(entity.types):
        return "PublicBody"
    if entity.kind == "organization" and "company" in entity.types:
        return "Company"
    return _SCHEMATA[entity.kind]


def _document_id(doc: str) -> str:
    return f"document-{digest(doc)}"


def _line(id: str, schema: str, **properties: Iterable[str | None]) -> bytes:
    values = {name: list(dict.fromkeys(filter(None, given))) for name, given in properties.items()}
    filled = {name: listed for name, listed in values.items() if listed}
    return json_line({"id": id, "schema": schema, "properties": filled})
