"""Tables: CSV files for a spreadsheet, where no cell may be a formula, and Parquet files."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import pyarrow as pa
import pyarrow.parquet as pq

from namesakes._util.batches import batches
from namesakes._util.printable import printable
from namesakes.entities.names import one_line
from namesakes.export.links import url_of
from namesakes.project import Project
from namesakes.project.tables import entity_tables, mention_columns, mention_tables
from namesakes.records import Entity

_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel takes UTF-8 for a local code page
_LONGEST_CELL = 16_000  # Excel holds 32,767 units of UTF-16
_MOST_LISTED = 100
_ROWS_AT_ONCE = 500
# Where a formula would begin. In much of Europe, Excel starts a cell after every semicolon.
_FORMULA = re.compile(r'(^|;)([\s"]*)(?=[=+\-@＝＋－＠])')
_MENTION_COLUMNS = (
    *("text", "name", "kind", "types", "context", "doc", "title", "date", "page"),
    *("start", "end", "confidence", "entity"),
    *("mention_title", "probability", "address", "role", "quoted", "senders", "recipients"),
)

Cell = str | float | None


def whos_who(project: Project) -> Iterator[bytes]:
    languages = sorted({"en", *project.languages})
    header = [
        *("name", *(f"name_{lang}" for lang in languages), "kind", "types", "description"),
        *("mentions", "document_count", "quotation", "aliases", "documents"),
        *("status", "source", "link", "id", "confidence", "alias_counts", "addresses"),
    ]
    return sheet(header, (_entity_row(entity, languages) for entity in project.entities()))


def mentions_csv(project: Project) -> Iterator[bytes]:
    return sheet(_MENTION_COLUMNS, _mention_rows(project))


def _entity_row(entity: Entity, languages: list[str]) -> Iterable[Cell]:
    return [
        *(entity.name, *map(entity.names.get, languages), entity.kind, joined(entity.types[:-1])),
        *(entity.description, entity.mentions, entity.document_count, entity.quotation),
        *(joined(entity.aliases), joined(entity.documents)),
        *(entity.status, entity.source, url_of(entity), entity.id, entity.confidence),
        joined([f"{form} ({count})" for form, count in entity.alias_counts.items()]),
        joined(entity.addresses),
    ]


def _mention_rows(project: Project) -> Iterator[Iterable[Cell]]:
    for columns in mention_columns(project):
        columns["text"] = list(map(one_line, columns["text"]))
        columns["types"] = ["; ".join(types[:-1]) for types in columns["types"]]
        columns |= {name: list(map(joined, columns[name])) for name in ("senders", "recipients")}
        yield from zip(*(columns[name] for name in _MENTION_COLUMNS), strict=True)


def joined(values: Sequence[str]) -> str:
    rest = [f"and {len(values) - _MOST_LISTED:,} more"] if len(values) > _MOST_LISTED else []
    return "; ".join([*values[:_MOST_LISTED], *rest])


def _cell(value: Cell) -> Cell:
    if not isinstance(value, str):
        return value
    text = value if value.isprintable() else printable(value)
    if ";" in text or not text[:1].isalnum():
        text = _FORMULA.sub(lambda start: f"{start[1]}'{start[2]}", text)
    return text if len(text) <= _LONGEST_CELL else text[:_LONGEST_CELL] + "…"


def sheet(header: Iterable[str], rows: Iterable[Iterable[Cell]]) -> Iterator[bytes]:
    yield _BYTE_ORDER_MARK.encode()
    for some in batches(chain([header], rows), _ROWS_AT_ONCE):
        lines = io.StringIO()
        csv.writer(lines).writerows(map(_cell, row) for row in some)
        yield lines.getvalue().encode()


def entities_parquet(project: Project) -> Iterator[bytes]:
    return _parquet(entity_tables(project))


def mentions_parquet(project: Project) -> Iterator[bytes]:
    return _parquet(mention_tables(project))


def _parquet(tables: Iterator[pa.Table]) -> Iterator[bytes]:
    """A Parquet file, a row group at a time."""
    written = io.BytesIO()
    with pq.ParquetWriter(written, next(tables).schema, compression="zstd") as writer:
        for table in tables:
            writer.write_table(table)
            yield written.getvalue()
            written.seek(0)  # the writer keeps its own count of its place
            written.truncate()
    yield written.getvalue()
