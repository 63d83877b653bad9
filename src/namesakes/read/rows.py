"""Files that hold a document in each row: JSON Lines, CSV and spreadsheets."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import zip_longest
from typing import Any, BinaryIO

import orjson

from namesakes._util.printable import counted
from namesakes.read.dates import iso_date
from namesakes.read.encodings import Text
from namesakes.read.errors import Skipped, Unreadable
from namesakes.read.inputs import Input
from namesakes.read.items import Item, accept
from namesakes.read.json_lines import json_objects
from namesakes.read.name_columns import holds_names, list_fields, name_places, row_text
from namesakes.read.sources import part_of
from namesakes.read.streams import peek
from namesakes.read.tables import Table, heading_field, read_tables
from namesakes.records import Document, Span
from namesakes.text.normalize import has_han

_PROSE = 30  # characters in a cell, on average
_STANDS_OUT = 3  # times as long as any other column
_FIELD = 10  # the weight of a document's field, which is over that of any list's header
_CHOSEN = 100  # the user's word outweighs any headings
# Headings of our own exports, which people save beside their documents.
_EXPORTED = ({"quotation", "document_count"}, {"start", "entity", "confidence", "doc"})
_AN_EXPORT = "it is an export of results; keep it in another folder"

_JSON_START = 1000  # bytes
# After any byte order mark: an array, or an object over several lines.
_ONE_VALUE = re.compile(rb"[\xef\xbb\xbf\xfe\xff\s]*+(?:\[|\{ *+[\r\n])")

_field = partial(heading_field, topic="document_columns")

log = logging.getLogger(__name__)


class _Dates:
    """An odd date costs no document. The first in a file is reported."""

    def __init__(self) -> None:
        self._reported = False

    def read(self, written: object, where: str) -> str | None:
        if written is None or written == "":
            return None
        if (date := iso_date(written)) is None and not self._reported:
            self._reported = True
            note = "Left out the date %.40r of %s, and any like it: write dates as 2024-03-09"
            log.info(note, written, where)
        return date


def read_json_lines(input: Input, stream: BinaryIO) -> Iterator[Item | Skipped]:
    """Only a few fields are read, so that gold labels cannot reach a run."""
    dates, chosen = _Dates(), input.text_column
    head, stream = peek(stream, _JSON_START)
    is_one_value = _ONE_VALUE.match(head.replace(b"\0", b""))  # in UTF-16 too
    records, unit = (_json_value, "record") if is_one_value else (json_objects, "line")
    for number, record in records(Text(stream, input.where, input.encoding)):
        where = f"{input.where}, {unit} {number}"
        if isinstance(record, str):
            yield Skipped(where, record)
            continue
        if number == 1 and _is_export(input, record):
            yield Skipped(input.where, _AN_EXPORT)
            return
        text = record.get(chosen if chosen and chosen in record else "text")
        if not isinstance(text, str):
            advice = "; name another field with --text-column" * ("text" not in record)
            yield Skipped(where, f'"text" is missing or is not a string{advice}')
            continue
        try:
            spans = _spans(record.get("mentions"))
        except ValueError as error:
            yield Skipped(where, str(error))
            continue
        own_id, id = "id" in record, record.get("id", f"{input.name}:{number}")
        source = part_of(input.source, f"/{id}" if own_id else f":{number}")
        title, date = record.get("title"), dates.read(record.get("date"), where)
        title = title if title and isinstance(title, str) else None
        id = str(id) if type(id) is int else id
        document = Document(id, text, record.get("lang"), spans, title, date)
        yield accept(document, where, source, own_id)


def _json_value(text: Text) -> Iterator[tuple[int, dict[str, Any] | str]]:
    """The records of an array, or a lone object."""
    whole = text.whole()
    try:
        value = orjson.loads(whole)
    except orjson.JSONDecodeError as error:
        flaw = text.flaw(whole)
        reason = flaw[1] if flaw else f"not valid JSON: {error.msg}, on line {error.lineno}"
        raise Unreadable(reason) from None
    for number, record in enumerate(value if isinstance(value, list) else [value], 1):
        record = {"text": record} if isinstance(record, str) else record
        yield number, record if isinstance(record, dict) else "it is neither an object nor a text"


def _is_export(input: Input, fields: Iterable[str]) -> bool:
    return not input.text_column and any(map(set(fields).issuperset, _EXPORTED))


def _spans(mentions: Any) -> tuple[Span, ...] | None:
    if mentions is None:
        return None
    if isinstance(mentions, list):
        with suppress(KeyError, TypeError):
            return tuple((mention["start"], mention["end"]) for mention in mentions)
    raise ValueError('"mentions" must be a list of objects with "start" and "end"')


def read_table(input: Input, stream: BinaryIO, ending: str) -> Iterator[Item | Skipped]:
    weigh = partial(_weigh, text_column=input.text_column)
    tables = read_tables(stream, ending, input.where, weigh, input.encoding, input.room)
    for table in tables:
        sheet = input.part(f":{table.sheet}", f"sheet {table.sheet}") if table.sheet else input
        if _is_export(input, table.header):
            yield Skipped(sheet.where, _AN_EXPORT)
        elif places := _name_columns(table, input.text_column):
            yield from _listed(table, places, sheet, input.where)
        elif (column := _text_column(table, sheet)) is None:
            advice = 'head it "text", or name it with --text-column'
            yield Skipped(sheet.where, f"no column{table.among} is clearly the text; {advice}")
        else:
            yield from _documents(table, column, sheet, input.where)


def _weigh(headings: list[str], text_column: str | None) -> int:
    """A lone "Note" beside a number or a sentence is a value, not a heading."""
    fields = set(map(_field, headings)) - {None}
    if _chosen(headings, text_column) is not None:
        return _FIELD * (len(fields) + _CHOSEN)
    values = any(heading.isdigit() or len(heading) > _PROSE for heading in headings)
    sought = "text" in fields or ("prose" in fields and not values)
    if sought or len(fields) > 1:
        return _FIELD * len(fields)
    return min(sum(map(bool, headings)), _FIELD - 1) if name_places(headings) else 0


def _chosen(headings: list[str], name: str | None) -> int | None:
    lowered = [heading.lower() for heading in headings]
    return lowered.index(name) if name and (name := name.strip().lower()) in lowered else None


def _text_column(table: Table, input: Input) -> int | None:
    """The one that the user names, the one headed as text, or one that alone holds prose."""
    if (chosen := _chosen(table.header, input.text_column)) is not None:
        return chosen
    fields = list(map(_field, table.header))
    if input.text_column and "text" not in fields:
        return None
    sizes = _sizes(table)
    long = [
        place
        for place, size in enumerate(sizes)
        if size >= _PROSE and len(table.header[place]) < min(size / 2, _PROSE)  # a true heading
    ]
    named = [place for place, field in enumerate(fields) if field == "text"]
    likely = [place for place, field in enumerate(fields) if field == "prose"]
    ranked = sorted(named or {*likely, *long}, key=sizes.__getitem__, reverse=True)
    if not ranked or any(sizes[other] * _STANDS_OUT > sizes[ranked[0]] for other in ranked[1:]):
        return None
    if len(named) != 1:
        log.info("Took the column %r of %s as the text", table.header[ranked[0]], input.where)
    return ranked[0]


def _columns(table: Table) -> list[tuple[str, ...]]:
    """The early cells of each, under its heading."""
    columns = zip_longest(table.header, *table.early, fillvalue="")
    return [cells[1:] for cells in columns][: len(table.header) or None]


def _sizes(table: Table) -> list[float]:
    sizes = [sum(map(len, cells)) / max(len(cells), 1) for cells in _columns(table)]
    return sizes[: len(table.header)]


def _name_columns(table: Table, text_column: str | None) -> list[int]:
    """Those that name the rows of a list, which is a table with names and no column of prose."""
    fields = list(map(_field, table.header))
    if "text" in fields or _chosen(table.header, text_column) is not None:
        return []
    named, columns = name_places(table.header), _columns(table)
    if any(_is_prose(cells) for at, cells in enumerate(columns) if at not in named):
        return []
    if named or text_column or "prose" in fields:
        return named
    return [at for at, cells in enumerate(columns) if holds_names(cells)][:1]


def _is_prose(cells: Sequence[str]) -> bool:
    """Addresses and firms' names are long too, but they are in capitals."""
    words = [word for cell in cells for word in cell.split()]
    running = sum(word[0].islower() or has_han(word) for word in words if "@" not in word)
    return sum(map(len, cells)) >= _PROSE * len(cells) and 3 * running > len(words)


def _listed(table: Table, places: list[int], sheet: Input, file: str) -> Iterator[Item | Skipped]:
    """Each row as a document. A list may have no header, so one that is not known is a row too."""
    is_header = any(list_fields(table.header)) or any(map(_field, table.header))
    ids = [at for at, heading in enumerate(table.header) if _field(heading) == "id"]
    log.info("Read each row of %s as a document: it lists names", sheet.where)
    for number, cells in table.rows if is_header else table.all_rows:
        where = f"{file}, {table.place(number)}"
        if isinstance(cells, str):
            yield Skipped(where, cells)
        elif any(map(str.isalpha, text := row_text(cells, places))):
            id = cells[ids[0]].strip() if ids else ""
            source = part_of(sheet.source, f"/{id}" if id else f":{number}")
            yield accept(Document(id or f"{sheet.name}:{number}", text), where, source)


def _documents(table: Table, column: int, sheet: Input, file: str) -> Iterator[Item | Skipped]:
    """Many tables number their rows from 1, so a row's id is its own only within its table."""
    places = {_field(name): place for place, name in reversed(list(enumerate(table.header)))}
    wanted = [places.get(field, column) for field in ("id", "title", "date", "lang")]
    dates, empty, first = _Dates(), 0, ""
    for number, cells in table.rows:
        where = f"{file}, {table.place(number)}"
        if isinstance(cells, str):
            yield Skipped(where, cells)
            continue
        if not cells[column].strip():
            empty, first = empty + 1, first or where
            continue
        id, title, date, lang = [cells[at].strip() if at != column else "" for at in wanted]
        source = part_of(sheet.source, f"/{id}" if id else f":{number}")
        document = Document(
            id or f"{sheet.name}:{number}",
            cells[column],
            lang or None,
            title=title or None,
            date=dates.read(date, where),
        )
        yield accept(document, where, source)
    if empty:
        later = f", as in {counted(empty - 1, 'later row')}" * (empty > 1)
        yield Skipped(first, f"the cell under {table.header[column]!r} is empty{later}")
