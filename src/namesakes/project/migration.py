"""A store of an older format is read as it is, and migrated in one publication at its first change.

Format 1 is that of release 0.1.0. Format 2 lacked the mentions' details and the entities' counts,
format 3 the names alongside a chain, format 4 what is owed to the user's lists, format 5 OCR,
and format 6 the index of words and dates, and the verdicts on screening's hits.
"""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from typing import Any

import pyarrow as pa

from namesakes._util.batches import batches
from namesakes.entities.counts import COUNTED_FROM, counts
from namesakes.errors import NamesakesError
from namesakes.project import text_index
from namesakes.project.corrected_spans import SPANS
from namesakes.project.correction_log import log_rows
from namesakes.project.editor import Editor
from namesakes.project.format1 import Conversion
from namesakes.project.store_queries import whole_documents
from namesakes.read.sources import UPLOADS, holders, part_of
from namesakes.records import DETAILS
from namesakes.store import Store
from namesakes.store.base import Query, Values, Where
from namesakes.store.full_text import Phrase, Ranks
from namesakes.store.search import searchable
from namesakes.store.tables import TABLES

Row = dict[str, Any]

_COUNTED = ("addresses", "alias_counts", "confidence", "repeats")
_ADDED = {  # the columns that each format added
    2: {"documents": ("message", "addition")},
    3: {"mentions": DETAILS.names, "spans": DETAILS.names, "entities": _COUNTED},
    5: {"entities": ("listed",)},
    6: {"documents": ("ocr_pages", "scan")},
}
_CONVERTED = ("corrections", "spans", "outdated")  # tables that format 1 had otherwise, or not
_BATCH = 1000  # entities
_UNINDEXED = (
    "An older release made this project, so its words and dates are not indexed yet. Any run or "
    "correction upgrades it, as do the Find page and Project.upgrade()."
)


class OlderStore(Store):
    """Shows a store of an older format in the present one, and changes nothing."""

    def __init__(self, old: Store) -> None:
        self._old, self.head, self.format = old, old.head, old.format

    def writing(self, forget: bool = False) -> AbstractContextManager[None]:
        raise NotImplementedError("a store is migrated before it is changed")

    def insert(self, table: str, rows: pa.Table) -> None:
        self.writing()

    def clear(self, table: str) -> None:
        self.writing()

    def upgrade(self) -> None:
        self.writing()

    def search(
        self, prefixes: Sequence[str], terms: Sequence[str], limit: int, skip: int
    ) -> list[int]:
        return self._old.search(prefixes, terms, limit, skip)

    def count(self, prefixes: Sequence[str], terms: Sequence[str]) -> int:
        return self._old.count(prefixes, terms)

    def matching(self, phrases: Sequence[Phrase], where: Where) -> Ranks:
        raise NamesakesError(_UNINDEXED)

    def close(self) -> None:
        self._old.close()

    @cached_property
    def conversion(self) -> Conversion:
        return Conversion(self._old, self)

    def _delete(self, table: str, where: Where) -> None:
        self.writing()

    def _select(self, query: Query, where: Where) -> Iterator[Values]:
        if query.table == "catalogue":
            raise NamesakesError(_UNINDEXED)
        if query.table == "verdicts":
            return iter(())
        if self.format == 1 and query.table in _CONVERTED:  # in the order of the corrections
            rows = _satisfying(self._converted(query.table), where)
        else:
            rows = self._stored(query, where)
        return (tuple(map(row.get, query.columns)) for row in rows)

    def _converted(self, table: str) -> list[Row]:
        if table == "corrections":
            return list(log_rows(self.conversion.log).to_pylist())
        return self.conversion.spans if table == "spans" else []

    def _stored(self, query: Query, where: Where) -> Iterator[Row]:
        """Newer columns are null, but for those of entities, which their mentions give."""
        table, columns, order, limit, skip = query
        newer = (added.get(table, ()) for format, added in _ADDED.items() if format > self.format)
        lacking = set[str]().union(*newer)
        if not lacking.isdisjoint(where):
            return iter(())
        counting = table == "entities" and not lacking.intersection(_COUNTED).isdisjoint(columns)
        old = list(dict.fromkeys([TABLES[table].schema.names[0], *columns]).keys() - lacking)
        found = self._old.find(table, old, where, order, limit, skip)
        rows = (dict(zip(old, values, strict=True)) for values in found)
        return self._counted(rows) if counting else rows

    def _counted(self, entities: Iterator[Row]) -> Iterator[Row]:
        for some in batches(entities, _BATCH):
            where = {"entity": [row["id"] for row in some]}
            found = counts(self.table("mentions", where, COUNTED_FROM))
            yield from (found[row["id"]] | row for row in some)


def migrate(store: Store) -> None:
    with store.writing():
        older = OlderStore(store)
        conversion = older.conversion if older.format == 1 else None
        spans = pa.Table.from_pylist(conversion.spans if conversion else [], SPANS)
        ids = [id for (id,) in store.find("entities", ["id"])]
        store.upgrade()
        for table in ("terms", "texts", "catalogue"):
            store.clear(table)
        text_index.index(store, ((d["doc"], d["text"], d["date"]) for d in whole_documents(store)))
        for some in batches(ids, _BATCH):
            _rewrite_entities(store, older, some, conversion.labels if conversion else {})
        if conversion:
            store.clear("corrections")
            store.insert("corrections", log_rows(conversion.log))
            store.insert("spans", spans)
            if sources := _strayed_attachments(store):
                Editor(store).set_sources(sources)


def _rewrite_entities(store: Store, older: Store, ids: list[str], pins: dict[str, int]) -> None:
    rows = [
        row
        | {"pin": pins.get(row["id"], row["pin"])}
        | {column: dict(row[column]) for column in ("names", "alias_counts")}
        for row in older.rows("entities", {"id": ids})
    ]
    store.delete("entities", {"id": ids})
    entities, terms = searchable(pa.Table.from_pylist(rows, TABLES["entities"].schema))
    store.insert("entities", entities)
    store.insert("terms", terms)


def _strayed_attachments(store: Store) -> dict[str, str | None]:
    """The sources that put attachments from a second upload under their message of the first."""
    uploaded = store.mapping("documents", "doc", "source", {"source": UPLOADS})
    sources: dict[str, str | None] = {}
    for id, source in uploaded.items():
        for holder, suffix in list(holders(source))[-2::-1]:
            held = uploaded.get(id.removesuffix(suffix)) if id.endswith(suffix) else None
            if held and held != holder and suffix.startswith("/"):
                sources[id] = part_of(held, source[len(holder) + 1 :])
    return sources


def _satisfying(rows: list[Row], where: Where) -> Iterator[Row]:
    for column, test in where.items():
        if isinstance(test, slice):
            rows = [row for row in rows if row[column] and test.start <= row[column] < test.stop]
        else:
            values = set(test) if isinstance(test, list) else {test}
            rows = [row for row in rows if row[column] in values]
    return iter(rows)
