"""FollowTheMoney, the data model of Aleph and OpenSanctions: documents, entities, relations."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator

from namesakes._util.batches import batches
from namesakes._util.digests import digest
from namesakes.export.json_lines import json_line
from namesakes.export.links import url_of, wikidata_id, wikipedia_url
from namesakes.project import Project
from namesakes.project.relations import Relation
from namesakes.records import Entity, EntitySummary, Message

_SCHEMATA = {
    "person": "Person",
    "organization": "Organization",
    "location": "Address",
    "event": "Event",
    "work": "Asset",
    "product": "Asset",
    "other": "Note",  # `Thing` is abstract, and this is the one below it that claims least
}
_LEGAL = ("person", "organization")  # the kinds whose schemata have `email`
_RELATIONS = {  # each one's schema, and the properties of its subject and its object
    "works for": ("Employment", "employee", "employer"),
    "heads": ("Directorship", "director", "organization"),
    "owns": ("Ownership", "owner", "asset"),
    **dict.fromkeys(["married to", "child of", "sibling of"], ("Family", "person", "relative")),
}
_RELATIVES = {"married to": "spouse", "child of": "parent", "sibling of": "sibling"}
_DOCUMENTS_AT_ONCE = 1000
_PUBLIC_BODIES = frozenset(
    {"government", "government agency", "legislature", "court"}
    | {"armed force", "police force", "central bank"}
)
# Ids allow only letters, digits, hyphens and dots, and Aleph takes a dot for a signature's start.
_OWN_ID = re.compile(r"Q[0-9]+|NIL(-[0-9a-f]+)+")


def entities(project: Project) -> Iterator[bytes]:
    documents = project.store.find("documents", ["doc", "title", "date"], {"part": 0}, ["doc"])
    for some in batches(documents, _DOCUMENTS_AT_ONCE):
        messages = {it.doc: it for it in project.messages(doc for doc, _, _ in some)}
        legal = _legal_entities(project, messages.values())
        for doc, title, date in some:
            header = _header(messages[doc], legal) if doc in messages else {}
            schema = "Email" if header else "Document"
            yield _line(
                _document_id(doc), schema, fileName=[doc], title=[title], date=[date], **header
            )
    yield from map(_entity, project.entities())
    yield from map(_relation, project.relations())


def _legal_entities(project: Project, messages: Iterable[Message]) -> set[str]:
    """The correspondents that an Email can refer to."""
    ids = [it.entity for message in messages for it in (*message.senders, *message.recipients)]
    kinds = project.store.mapping("entities", "id", "kind", {"id": ids})
    return {id for id, kind in kinds.items() if kind in _LEGAL}


def _header(message: Message, legal: Container[str]) -> dict[str, list[str]]:
    header: dict[str, list[str]] = defaultdict(list)
    for it in (*message.senders, *message.recipients):
        is_named = it.address and it.address != it.name
        header[it.role].append(f"{it.name} <{it.address}>" if is_named else it.name)
        if it.entity in legal:
            header["emitters" if it.role == "from" else "recipients"].append(_entity_id(it.entity))
    return header


def _entity_id(id: str) -> str:
    return id if _OWN_ID.fullmatch(id) else f"entity-{digest(id)}"


def _entity(entity: Entity) -> bytes:
    keeps_id, schema = _OWN_ID.fullmatch(entity.id), _schema(entity)
    others = (*entity.names.values(), *entity.aliases)
    return _line(
        _entity_id(entity.id),
        schema,
        name=[entity.name],
        full=[entity.name] if schema == "Address" else [],
        alias=[name for name in others if name != entity.name],
        email=entity.addresses if entity.kind in _LEGAL else [],
        description=[entity.name if schema == "Note" else entity.description],  # a Note's caption
        summary=[entity.description] if schema == "Note" else [],
        keywords=entity.types,
        wikidataId=[wikidata_id(entity)],
        wikipediaUrl=[wikipedia_url(entity)],
        sourceUrl=[] if entity.wikipedia else [url_of(entity)],
        notes=[] if keeps_id else [f"Knowledge-base id: {entity.id}"],
        proof=map(_document_id, entity.documents),
    )


def _relation(relation: Relation) -> bytes:
    schema, *ends = _RELATIONS[relation.predicate]
    if schema == "Ownership" and _schema(relation.object) != "Company":  # no other body is an Asset
        schema, ends = "UnknownLink", ["subject", "object"]
    ids = relation.subject.id, relation.object.id
    relative = _RELATIVES.get(relation.predicate)
    return _line(
        f"relation-{digest(relation.predicate, *ids)}",
        schema,
        **{end: [_entity_id(id)] for end, id in zip(ends, ids, strict=True)},
        **{"relationship": [relative]} if relative else {"role": [relation.predicate]},
        summary=(it.sentence for it in relation.statements),
        proof=(_document_id(it.doc) for it in relation.statements),
    )


def _schema(entity: EntitySummary) -> str:
    if entity.kind == "organization" and not _PUBLIC_BODIES.isdisjoint(entity.types):
        return "PublicBody"
    if entity.kind == "organization" and "company" in entity.types:
        return "Company"
    return _SCHEMATA[entity.kind]


def _document_id(doc: str) -> str:
    return f"document-{digest(doc)}"


def _line(id: str, schema: str, /, **properties: Iterable[str | None]) -> bytes:
    values = {name: list(dict.fromkeys(filter(None, given))) for name, given in properties.items()}
    filled = {name: listed for name, listed in values.items() if listed}
    return json_line({"id": id, "schema": schema, "properties": filled})
