"""Turns the joined pages into what the writer takes, a stretch of rows at a time."""

import logging
from collections.abc import Collection, Iterator, Sequence
from itertools import chain

import numpy as np
import pyarrow as pa

from namesakes._util.printable import counted
from namesakes._util.ragged import ranks_within
from namesakes._util.sql import Database
from namesakes.errors import NamesakesError
from namesakes.kb.entry import BATCH_ROWS, ENTRIES, Entry, Source
from namesakes.kb.index import Hits, make_hits
from namesakes.kb.keys import key_hash
from namesakes.kb.wikipedia.database import run_script
from namesakes.kb.wikipedia.scan import Progress
from namesakes.kb.writer import Content, entry_content
from namesakes.records import KINDS
from namesakes.text.normalize import name_key

MAX_LINKS = 200  # kept in an entry, in each direction
STRETCH_ROWS = 2 * BATCH_ROWS
_HITS_AT_ONCE = 1 << 20
_LISTS = ("labels", "aliases", "categories", "types", "links", "backlinks")
_NO_NAME = key_hash("")
_PROMINENCE = """
    SELECT ln(1 + coalesce(inlinks, 0)) + ln(1 + coalesce(languages, 0))
        + ln(1 + coalesce(length, 0)) / 8 AS prominence
    FROM facts ORDER BY row
"""

log = logging.getLogger(__name__)


def _list_column(database: Database, name: str, start: int, end: int) -> pa.Array:
    found = database.sql(f"FROM entry_{name}").to_arrow_table()
    if name.endswith("links"):
        found = found.filter(ranks_within(found["row"].to_numpy()) < MAX_LINKS)
    rows, *values = (column.combine_chunks() for column in found.columns)
    offsets = pa.array(rows.to_numpy().searchsorted(np.arange(start, end + 1)), pa.int32())
    return (pa.MapArray if name == "labels" else pa.ListArray).from_arrays(offsets, *values)


def _tables(database: Database, size: int, progress: Progress) -> Iterator[pa.Table]:
    for start in range(0, size, STRETCH_ROWS):
        end = min(start + STRETCH_ROWS, size)
        run_script(database, "stretch", start=start, end=end, kinds=list(KINDS))
        values = database.sql("FROM entry_values").to_arrow_table()
        columns = dict(zip(values.column_names, values.columns, strict=True))
        columns |= {name: _list_column(database, name, start, end) for name in _LISTS}
        yield pa.table(columns | {"prominence": pa.nulls(end - start)}, ENTRIES)
        progress("Writing entries", end, size)
    progress("Writing the index", 0, 0)


def _hits(database: Database) -> Iterator[Hits]:
    for batch in database.sql("FROM anchors").to_arrow_reader(_HITS_AT_ONCE):
        keys, rows, counts = (column.to_numpy() for column in batch.columns)
        yield make_hits(keys, rows, Source.ANCHOR.value, counts)
    for batch in database.sql("FROM ambiguous").to_arrow_reader(_HITS_AT_ONCE):
        names = batch["name"].to_pylist()
        keys = np.array([key_hash(name_key(name)) for name in names], np.uint64)
        hits = make_hits(keys, batch["target"].to_numpy(), Source.DISAMBIGUATION.value)
        yield hits[hits["key"] != _NO_NAME]


def _merge_known(database: Database, listed: Sequence[Entry]) -> list[Entry]:
    """Give listed names to the dumps' entries with the same ids. Returns the other entries."""
    names = [(entry.id, name) for entry in listed for name in (entry.name, *entry.aliases)]
    database.register("listed", pa.table(list(zip(*names, strict=True)), ["id", "alias"]))
    matches = "FROM listed JOIN facts USING (id)"
    database.execute(f"INSERT INTO names SELECT row, alias, NULL, NULL, 7 {matches}")
    known = {id for (id,) in database.sql(f"SELECT id {matches}").fetchall()}
    if known:
        log.warning(
            "%s with ids from the dumps gave only their names. To keep all that a list says, "
            "build it alone and stack it with --kb.",
            counted(len(known), "listed entry", "listed entries"),
        )
    return [entry for entry in listed if entry.id not in known]


def content(
    database: Database,
    *,
    date: str,
    listed: Sequence[Entry],
    hold_out: Collection[str],
    progress: Progress,
) -> Content:
    """The entries of the joined pages, then the listed ones. The database must stay open."""
    database.register("held_out", pa.table({"title": pa.array(list(hold_out), pa.string())}))
    run_script(database, "entities", max_links=MAX_LINKS, empty_key=_NO_NAME)
    prominence = database.sql(_PROMINENCE).to_arrow_table()["prominence"].to_numpy()
    if not len(prominence):
        raise NamesakesError("No entries came from the dumps: they hold no article or named item")
    [(links,)] = database.sql("SELECT count(*) FROM links").fetchall()
    others = entry_content(_merge_known(database, listed) if listed else [])
    return Content(
        chain(_tables(database, len(prominence), progress), others.tables),
        np.append(prominence, np.full(len(others.prominence), np.nan)),  # no scale is shared
        _hits(database),
        links,
        date,
    )
