"""Keeps the tables "catalogue" and "texts" in step with the documents."""

from collections.abc import Collection, Iterable

import pyarrow as pa

from namesakes._util.batches import batches
from namesakes.project.heading_dates import heading_date
from namesakes.read.dates import iso_date
from namesakes.store import Store
from namesakes.store.full_text import day_of, indexed_parts, rank_of
from namesakes.store.tables import TABLES

_CHARACTERS_AT_ONCE = 20_000_000


def index(store: Store, documents: Iterable[tuple[str, str, str | None]]) -> None:
    """Each is an id, a text, and the date that its file gives."""
    for some in batches(documents, _CHARACTERS_AT_ONCE, lambda it: len(it[1]) + 100):
        catalogue, words = [], []
        for doc, text, date in some:
            serial = store.head["indexed"] = store.head.get("indexed", 0) + 1
            rank = rank_of(day_of(iso_date(date) if date else heading_date(text)), serial)
            parts = indexed_parts(doc, text)
            catalogue.append({"doc": doc, "rank": rank, "parts": len(parts)})
            words += [{"rank": rank + at, "words": part} for at, part in enumerate(parts)]
        for table, rows in (("catalogue", catalogue), ("texts", words)):
            unsorted = pa.Table.from_pylist(rows, TABLES[table].schema)
            store.insert(table, unsorted.sort_by("rank"))  # which FTS5 takes far faster


def unindex(store: Store, docs: Collection[str]) -> None:
    where = {"doc": list(docs)}
    rows = store.find("catalogue", ["rank", "parts"], where)
    store.delete("texts", {"rank": sorted(rank + at for rank, n in rows for at in range(n))})
    store.delete("catalogue", where)
