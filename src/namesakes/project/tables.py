"""Entities and mentions as Arrow tables and pandas data frames. pandas is an extra."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from importlib.util import find_spec
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from namesakes._util.batches import batches
from namesakes.errors import NamesakesError
from namesakes.project.results import Results
from namesakes.project.texts import in_context
from namesakes.records import ENTITIES, Document, Entity, Mention, Message

if TYPE_CHECKING:
    from pandas import DataFrame

ROWS = 20_000  # of one table
_RECIPIENTS = 20  # in a mention's row. Each has a row of its own, with its `role`
_TEXT, _TEXTS = pa.string(), pa.list_(pa.string())
_NOT_AS_STORED = {"scores": pa.map_(_TEXT, pa.float64()), "documents": _TEXTS, "listed": pa.bool_()}
_ENTITY_FIELDS = pa.schema(
    (field.name, _NOT_AS_STORED.get(field.name) or ENTITIES.field(field.name).type)
    for field in fields(Entity)
)
_MENTION_FIELDS = pa.schema(
    {"doc": _TEXT, "start": pa.int32(), "end": pa.int32(), "text": _TEXT, "entity": _TEXT}
    | {"kb": _TEXT, "wikipedia": _TEXT, "confidence": pa.float64(), "types": _TEXTS}
    | {"probability": pa.float64(), "mention_title": _TEXT}
    | {"address": _TEXT, "role": _TEXT, "quoted": pa.bool_()}
)
_RENAMED = {"mention_title": "title"}  # a table's `title` is the document's
_NAMED = pa.schema([*_MENTION_FIELDS, ("name", _TEXT), ("kind", _TEXT)])  # of the entity
_SETTING = pa.schema(
    {"title": _TEXT, "date": _TEXT, "page": pa.int32(), "context": _TEXT}
    | {"senders": _TEXTS, "recipients": _TEXTS}
)
_IN_SETTING = pa.schema([*_NAMED, *_SETTING])

Columns = dict[str, Sequence[Any]]
Setting = tuple[str | None, str | None, int | None, str, list[str], list[str]]


def _columns(records: Sequence[object], schema: pa.Schema) -> Columns:
    return {n: list(map(attrgetter(_RENAMED.get(n, n)), records)) for n in schema.names}


def _named(mentions: Sequence[Mention], names: Mapping[str, str]) -> Columns:
    return _columns(mentions, _MENTION_FIELDS) | {
        "name": [names[mention.entity] for mention in mentions],
        "kind": [mention.types[-1] for mention in mentions],
    }


def entity_table(entities: Sequence[Entity]) -> pa.Table:
    return pa.table(_columns(entities, _ENTITY_FIELDS), _ENTITY_FIELDS)


def mention_table(mentions: Sequence[Mention], names: Mapping[str, str]) -> pa.Table:
    return pa.table(_named(mentions, names), _NAMED)


def entity_tables(project: Results) -> Iterator[pa.Table]:
    """At least one, and the first is empty."""
    yield _ENTITY_FIELDS.empty_table()
    yield from map(entity_table, batches(project.entities(), ROWS, lambda e: e.document_count))


def mention_tables(project: Results) -> Iterator[pa.Table]:
    """At least one, and the first is empty."""
    yield _IN_SETTING.empty_table()
    yield from (pa.table(columns, _IN_SETTING) for columns in mention_columns(project))


def mention_columns(project: Results) -> Iterator[Columns]:
    """Batches of mentions, with their documents' titles and dates, their pages and contexts."""
    for rows in batches(_in_documents(project), ROWS):
        mentions, settings = zip(*rows, strict=True)
        asked = {"id": [mention.entity for mention in mentions]}
        names = dict(map(tuple, project.store.find("entities", ["id", "name"], asked)))
        by_column = zip(*settings, strict=True)
        yield _named(mentions, names) | dict(zip(_SETTING.names, by_column, strict=True))


def _in_documents(project: Results) -> Iterator[tuple[Mention, Setting]]:
    """Documents, messages and mentions come in the same order, so each is read once."""
    groups, messages = groupby(project.mentions(), attrgetter("doc")), project.messages()
    none: tuple[str | None, Iterable[Mention]] = None, ()
    (doc, mentions), message = next(groups, none), next(messages, None)
    for document in project.documents():
        if document.id == doc:
            people: tuple[list[str], list[str]] = [], []
            if message and message.doc == doc:
                people, message = _people(message), next(messages, None)
            yield from ((it, (*_place(it, document), *people)) for it in mentions)
            doc, mentions = next(groups, none)


def _people(message: Message) -> tuple[list[str], list[str]]:
    return [it.name for it in message.senders], [it.name for it in message.recipients[:_RECIPIENTS]]


def _place(mention: Mention, document: Document) -> tuple[str | None, str | None, int | None, str]:
    page = max(bisect_right(document.pages, mention.start), 1) if document.pages else None
    context = in_context(document.text, mention.start, mention.end)
    return document.title, document.date, page, context


def data_frame(tables: Iterable[pa.Table]) -> "DataFrame":
    """Lists and maps become Python's, and whole numbers stay whole beside missing ones."""
    if not find_spec("pandas"):
        raise NamesakesError.for_extra("A data frame", "pandas")
    import pandas as pd

    table = pa.concat_tables(tables)
    frame = table.to_pandas(maps_as_pydicts="strict")
    for field in table.schema:
        if pa.types.is_list(field.type):
            frame[field.name] = pd.Series(table[field.name].to_pylist(), dtype=object)
    return frame.astype({"page": "Int32"}) if "page" in frame else frame
