"""Entities and mentions as Arrow tables, for Parquet files, spreadsheets and data frames."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from itertools import groupby
from operator import attrgetter

import pyarrow as pa

from namesakes.batches import batches
from namesakes.entities.names import one_line
from namesakes.project import Project
from namesakes.records import ENTITIES, Document, Entity, Mention

ROWS = 20_000  # of one table
_CONTEXT = 100  # characters on each side of a mention
_LONGEST_WORD = 20

_TEXT, _TEXTS = pa.string(), pa.list_(pa.string())
_NOT_AS_STORED = {"scores": pa.map_(_TEXT, pa.float64()), "documents": _TEXTS}
ENTITY_COLUMNS = pa.schema(
    (field.name, _NOT_AS_STORED.get(field.name) or ENTITIES.field(field.name).type)
    for field in fields(Entity)
)
_MENTION_FIELDS = pa.schema(
    {"doc": _TEXT, "start": pa.int32(), "end": pa.int32(), "text": _TEXT, "entity": _TEXT}
    | {"kb": _TEXT, "wikipedia": _TEXT, "confidence": pa.float64(), "types": _TEXTS}
)
_SETTING = pa.schema({"title": _TEXT, "date": _TEXT, "page": pa.int32(), "context": _TEXT})

Setting = tuple[str | None, str | None, int | None, str]


def _table(records: Sequence[object], schema: pa.Schema) -> pa.Table:
    return pa.table([list(map(attrgetter(name), records)) for name in schema.names], schema=schema)


def entity_table(entities: Sequence[Entity]) -> pa.Table:
    return _table(entities, ENTITY_COLUMNS)


def mention_table(mentions: Sequence[Mention], names: Mapping[str, str]) -> pa.Table:
    """Their fields, then the `name` and `kind` of their entities."""
    table = _table(mentions, _MENTION_FIELDS)
    table = table.append_column("name", pa.array([names[m.entity] for m in mentions], _TEXT))
    return table.append_column("kind", pa.array([m.types[-1] for m in mentions], _TEXT))


def entity_tables(project: Project) -> Iterator[pa.Table]:
    """At least one, and the first is empty."""
    yield entity_table([])
    yield from map(entity_table, batches(project.entities(), ROWS, lambda e: e.document_count))


def mention_tables(project: Project) -> Iterator[pa.Table]:
    """With their documents' titles and dates, their pages and contexts. The first is empty."""
    yield _with_settings(mention_table([], {}), [])
    for rows in batches(_in_documents(project), ROWS):
        mentions, settings = zip(*rows, strict=True)
        asked = {"id": [mention.entity for mention in mentions]}
        names = dict(map(tuple, project.store.find("entities", ["id", "name"], asked)))
        yield _with_settings(mention_table(mentions, names), settings)


def _with_settings(table: pa.Table, settings: Sequence[Setting]) -> pa.Table:
    for at, field in enumerate(_SETTING):
        table = table.append_column(field, pa.array([row[at] for row in settings], field.type))
    return table


def _in_documents(project: Project) -> Iterator[tuple[Mention, Setting]]:
    """Documents and mentions come in the same order, so each is read once."""
    groups = groupby(project.mentions(), attrgetter("doc"))
    none: tuple[str | None, Iterable[Mention]] = None, ()
    doc, mentions = next(groups, none)
    for document in project.documents():
        if document.id == doc:
            yield from ((mention, _setting(mention, document)) for mention in mentions)
            doc, mentions = next(groups, none)


def _setting(mention: Mention, document: Document) -> Setting:
    page = max(bisect_right(document.pages, mention.start), 1) if document.pages else None
    return document.title, document.date, page, _context(document.text, mention.start, mention.end)


def _context(text: str, start: int, end: int) -> str:
    """Whole words around a span, with an ellipsis where the text goes on."""
    first, last = max(start - _CONTEXT, 0), end + _CONTEXT
    before, after = "…" * (first > 0), "…" * (last < len(text))
    if before:
        first = max(first, text.find(" ", first, first + _LONGEST_WORD))
    if after and (space := text.rfind(" ", last - _LONGEST_WORD, last)) >= 0:
        last = space
    return before + one_line(text[first:last]) + after
