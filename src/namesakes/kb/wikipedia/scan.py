"""Reads every piece of every dump into a Parquet part. Parts already written are kept."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from namesakes._util.digests import digest
from namesakes._util.files import atomic
from namesakes._util.garbage import collecting_rarely
from namesakes._util.workers import Pool
from namesakes.errors import NamesakesError
from namesakes.kb.wikipedia.files import PIECE_BYTES, Dump, Piece, is_export, language_of, pieces
from namesakes.kb.wikipedia.pages import PAGES, page_table
from namesakes.kb.wikipedia.tables import COLUMNS, definition, sql_table, table_schema
from namesakes.kb.wikipedia.wikidata import ITEMS, item_table

PARTS_FORMAT = 2  # raise it when parts change, so that no build resumes from older ones
SCHEMAS = {"pages": PAGES, "wikidata": ITEMS} | {name: table_schema(name) for name in COLUMNS}

Progress = Callable[[str, int, int], None]
"""Told a step's name, how much of it is done, and its size."""


def no_progress(step: str, done: int, size: int) -> None:
    """Progress that nobody watches."""


@dataclass(frozen=True)
class Scope:
    """What a build covers."""

    wikis: tuple[str, ...]  # those with pages; an entity takes its text from the first that has it
    languages: tuple[str, ...]  # of labels


def scope_of(dumps: Sequence[Dump], languages: Sequence[str] = ()) -> Scope:
    wikis = {dump.wiki for dump in dumps if dump.layout == "pages"}
    ordered = sorted(wikis, key=lambda wiki: (language_of(wiki) != "en", wiki))
    codes = ["en", "zh", *map(language_of, ordered), *sorted(languages)]
    return Scope(tuple(ordered), tuple(dict.fromkeys(codes)))


def table_name(dump: Dump) -> str:
    return definition(dump)[0] if dump.layout == "table" else dump.layout


def labelled(table: pa.Table, wiki: str, first_serial: int) -> pa.Table:
    """The rows with their wiki, and a number that no other row has."""
    serials = pa.array(np.arange(len(table)) + first_serial)
    return table.append_column("wiki", pa.repeat(wiki, len(table))).append_column("serial", serials)


@dataclass(frozen=True)
class _Task:
    piece: Piece
    scope: Scope
    part: Path
    first_serial: int


def _write_part(task: _Task) -> tuple[Dump, Path, int, int]:
    """The piece's dump, its part, its size and how many records it holds."""
    piece, dump = task.piece, task.piece.dump
    if not task.part.exists():
        with collecting_rarely():
            if dump.layout == "wikidata":
                table, count = item_table(piece, task.scope.languages, task.scope.wikis)
            else:
                table, count = page_table(piece) if dump.layout == "pages" else sql_table(piece)
        table = labelled(table, dump.wiki, task.first_serial)
        table = table.replace_schema_metadata({"records": str(count)})
        with atomic(task.part) as draft:
            pq.write_table(table, draft, compression="lz4", use_dictionary=["wiki", "role"])
    return dump, task.part, piece.size, int(pq.read_schema(task.part).metadata[b"records"])


def scan(
    dumps: Sequence[Dump],
    scope: Scope,
    folder: Path,
    workers: Pool,
    progress: Progress = no_progress,
) -> dict[str, list[Path]]:
    """The parts of each table in SCHEMAS."""

    def task(number: int, piece: Piece) -> _Task:
        stat = piece.dump.path.stat()
        source = (piece.dump.path.name, piece.dump.wiki, stat.st_size, stat.st_mtime_ns)
        stamp = digest(PARTS_FORMAT, PIECE_BYTES, scope, source)
        part = folder / f"{number}-{piece.number}-{stamp}.parquet"
        return _Task(piece, scope, part, number << 48 | piece.number << 24)

    folder.mkdir(parents=True, exist_ok=True)
    tasks = (task(number, piece) for number, dump in enumerate(dumps) for piece in pieces(dump))
    parts: dict[str, list[Path]] = {name: [] for name in SCHEMAS}
    records: Counter[Dump] = Counter()
    done, size = 0, sum(dump.path.stat().st_size for dump in dumps)
    for dump, part, piece_size, count in workers.map(_write_part, tasks):
        parts[table_name(dump)].append(part)
        records[dump] += count
        done += piece_size
        progress("Reading dumps", done, size)
    if empty := [str(d.path) for d in dumps if not records[d] and not is_export(d.path.name)]:
        raise NamesakesError(f"No rows came from {', '.join(empty)}. Replace it or leave it out.")
    return parts
