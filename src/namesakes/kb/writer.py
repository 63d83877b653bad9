"""Writes the knowledge-base format that `kb.base` reads, in bounded memory, for every builder."""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from namesakes._util.digests import files_digest
from namesakes._util.workers import Pool
from namesakes.errors import NamesakesError
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import BATCH_ROWS, ENTRIES, FORMAT, Entry
from namesakes.kb.index import NAME_COLUMNS, Hits, name_hits, write_index

MAX_ALIASES = 50  # kept in an entry; the index holds them all
_FILES = {"entries.arrow", "keys.npy", "hits.npy", "info.json"}


@dataclass
class Content:
    """What a builder hands to the writer."""

    tables: Iterable[pa.Table]  # ENTRIES in row order, with all their aliases
    prominence: NDArray[np.float64]  # by row, on any scale; NaN where unknown
    hits: Iterable[Hits] = ()  # beyond those of the entries' own names
    links: int = 0
    date: str | None = None  # of the source; by default, today


def entry_content(entries: Iterable[Entry]) -> Content:
    """Entries that fit in memory, in the order of their ids."""
    listed = sorted(entries, key=lambda entry: entry.id)
    columns = {field: [getattr(entry, field) for entry in listed] for field in ENTRIES.names}
    return Content(
        [pa.table(columns, ENTRIES)],
        np.array(columns["prominence"], np.float64),
        links=sum(map(len, columns["links"])),
    )


def write_entries(folder: Path, entries: Iterable[Entry], *, name: str) -> KnowledgeBase:
    """Write a knowledge base that fits in memory."""
    return write(folder, entry_content(entries), name=name)


def check_destination(folder: Path) -> None:
    """Refuse a path that holds anything but a knowledge base, which writing would replace."""
    if not folder.exists():
        return
    if folder.resolve() == Path.cwd() or os.path.ismount(folder):
        raise NamesakesError(f"{folder} cannot be replaced while in use. Name a folder inside it.")
    if folder.is_dir():
        held = {path.name for path in folder.iterdir()} - {".DS_Store"}
        if not held or held == _FILES:
            return
    raise NamesakesError(
        f"{folder} holds something other than a knowledge base, so it was left alone. "
        "Name a new or empty folder."
    )


def write(
    folder: Path,
    content: Content,
    *,
    name: str,
    workers: Pool | None = None,
    scratch: Path | None = None,
) -> KnowledgeBase:
    """Write a knowledge base aside, then move it into place whole.

    `scratch` must be on the disk of `folder`. By default it is the folder's parent.
    """
    check_destination(folder)
    target = folder.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=f".{target.name}-", dir=scratch or target.parent) as temporary:
        draft = Path(temporary, "new")
        draft.mkdir()
        prominence = _shares(content.prominence)
        names = _write_batches(draft / "entries.arrow", content.tables, prominence)
        runs = chain((workers or Pool()).map(name_hits, names), content.hits)
        anchors = write_index(draft, runs, prominence, Path(temporary))
        info = {
            "format": FORMAT,
            "name": name,
            "date": content.date or date.today().isoformat(),
            "entries": len(prominence),
            "anchors": anchors,
            "links": content.links,
            "fingerprint": files_digest(draft.resolve()),
        }
        (draft / "info.json").write_text(json.dumps(info, indent=2), "utf-8")
        check_destination(folder)  # hours may have passed
        _swap(draft, target, Path(temporary, "old"))
    return KnowledgeBase(folder)


def _swap(draft: Path, target: Path, aside: Path) -> None:
    try:
        if target.exists():
            target.rename(aside)
        draft.rename(target)
    finally:
        if aside.exists() and not target.exists():
            aside.rename(target)


def _shares(values: NDArray[np.float64]) -> NDArray[np.float32]:
    """For each known value, the share of known values below it."""
    known = np.sort(values[~np.isnan(values)])
    shares = known.searchsorted(values) / max(len(known), 1)
    return np.where(np.isnan(values), np.nan, shares).astype(np.float32)


def _even_batches(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    rest = ENTRIES.empty_table()
    for table in tables:
        rest = pa.concat_tables([rest, table])
        while len(rest) >= BATCH_ROWS:
            yield rest.slice(0, BATCH_ROWS)
            rest = rest.slice(BATCH_ROWS)
    if len(rest):
        yield rest


def _write_batches(
    path: Path, tables: Iterable[pa.Table], prominence: NDArray[np.float32]
) -> Iterator[tuple[int, pa.Table]]:
    """Write the entries, passing on each batch's first row and names."""
    with pa.OSFile(str(path), "wb") as sink, pa.ipc.new_file(sink, ENTRIES) as file:
        for number, table in enumerate(_even_batches(tables)):
            first_row = number * BATCH_ROWS
            table = table.take(np.arange(len(table)))  # a copy, or a slice would travel whole
            columns = dict(zip(ENTRIES.names, table.columns, strict=True))
            columns["aliases"] = pc.list_slice(table["aliases"], 0, MAX_ALIASES)
            shares = prominence[first_row : first_row + len(table)]
            columns["prominence"] = pa.array(shares, mask=np.isnan(shares))
            file.write_table(pa.table(columns, ENTRIES).combine_chunks())
            yield first_row, table.select(NAME_COLUMNS)
