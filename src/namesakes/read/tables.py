"""CSV files and spreadsheets as rows under a header, for documents and for lists of entities."""

import csv
import logging
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from typing import BinaryIO

from namesakes.read import sandbox
from namesakes.read.encodings import Text
from namesakes.read.errors import MOST_BYTES, MOST_CHARACTERS, READ_ERRORS, Unreadable, read_whole
from namesakes.read.office import EXCEL_ENDINGS, read_sheets
from namesakes.resources import wordlists
from namesakes.text.normalize import fold

TABLE_ENDINGS = (".csv", ".tsv", *EXCEL_ENDINGS)

_DELIMITERS = "\t,;|，"  # tabs first, so that a table of one column may hold commas
_HEADER_WITHIN = 20  # rows
_EARLY_ROWS = 50
_EARLY_CHARACTERS = 500_000
_LONGEST_HEADING = 100
_SHOWN_HEADINGS = 12

Row = tuple[int, list[str] | str]  # its first line, and its cells or why it has none
Weigh = Callable[[list[str]], int]  # how much a row is like the header sought; 0 if not at all

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Table:
    sheet: str | None  # None in a CSV file
    header: list[str]  # empty if none was found
    early: list[list[str]]  # the first rows under it, to tell the columns by
    rows: Iterator[Row]  # all that are not empty, each as wide as any header
    all_rows: Iterable[Row]  # to take instead, if what looks like a header is none

    @property
    def among(self) -> str:
        """Its first headings, for a message: " among id, title"."""
        shown = ", ".join(f"{name:.30}" for name in self.header[:_SHOWN_HEADINGS] if name)
        return shown and f" among {shown}"

    def place(self, number: int) -> str:
        return f"line {number}" if self.sheet is None else f"sheet {self.sheet}, row {number}"


def read_tables(
    stream: BinaryIO,
    ending: str,
    where: str,
    weigh: Weigh,
    encoding: str | None = None,
    room: int = MOST_BYTES,
) -> Iterator[Table]:
    """A CSV file's one table, which is streamed, or a table for each sheet that is not empty."""
    if ending in EXCEL_ENDINGS:
        for sheet, rows in sandbox.parse(read_sheets, read_whole(stream, room), room).items():
            yield _table(sheet, rows[:_EARLY_ROWS], rows, "", where, weigh)
        return
    csv.field_size_limit(max(csv.field_size_limit(), MOST_CHARACTERS))
    text = Text(stream, where, encoding)
    head, lines = _head(text.lines())
    early = {d: list(islice(_csv_rows(head, d, text), _EARLY_ROWS)) for d in _DELIMITERS}
    delimiter = max(early, key=lambda d: _header(early[d], weigh)[0])
    if early[delimiter]:
        yield _table(
            None, early[delimiter], _csv_rows(lines, delimiter, text), delimiter, where, weigh
        )


def _head(lines: Iterator[str]) -> tuple[list[str], Iterator[str]]:
    """The first lines, and all of them."""
    head, size = [], 0
    try:
        while size < _EARLY_CHARACTERS and (line := next(lines, "")):
            head.append(line)
            size += len(line)
    except READ_ERRORS as error:  # the rows before a damaged place still count
        if not head:
            raise
        lines = _raising(error)
    return [line[:_EARLY_CHARACTERS] for line in head], chain(head, lines)


def _raising(error: Exception) -> Iterator[str]:
    yield from ()
    raise error


def _csv_rows(lines: Iterable[str], delimiter: str, text: Text) -> Iterator[Row]:
    spaced = re.compile(rf'(?<!")("(?:"")*+) ++(?=[{delimiter}\r\n]|$)')  # after a closing mark
    tidied = (spaced.sub(r"\1", line) if '" ' in line else line for line in lines)
    reader = csv.reader(tidied, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            cells = next(reader, None)
        except csv.Error:
            lost = f", which takes in lines {line}-{reader.line_num}" * (reader.line_num > line)
            yield line, f"a cell opens with a quotation mark and does not end with one{lost}"
            continue
        if cells is None:
            return
        if flaw := text.flaw(joined := "".join(cells)):
            yield line, flaw[1]
        elif joined.strip():
            yield line, cells


def _header(early: list[Row], weigh: Weigh) -> tuple[tuple[int, ...], int, list[str]]:
    """The score, line and cells of the early row that is most like a header.

    That is the one with the headings sought. Failing that, it is the first full row of a table.
    """
    rows = [(line, cells) for line, cells in early if isinstance(cells, list)]
    found: list[tuple[tuple[int, ...], int, list[str]]] = [((), 0, [])]
    for place, (line, cells) in enumerate(rows[:_HEADER_WITHIN]):
        headings = [cell.strip()[:_LONGEST_HEADING] for cell in cells]
        filled, below = sum(map(bool, headings)), rows[place + 1 :]
        regular = filled > 1 and 2 * sum(len(row) == len(cells) for _, row in below) > len(below)
        if weight := weigh(headings):
            found.append(((weight, -line, regular), line, headings))
        elif regular:
            found.append(((0, filled, -line), line, headings))
    return max(found, key=lambda header: header[0])


def _table(
    sheet: str | None,
    early: Iterable[Row],
    rows: Iterable[Row],
    delimiter: str,
    where: str,
    weigh: Weigh,
) -> Table:
    early = list(early)
    _, start, header = _header(early, weigh)
    if not header and isinstance(reason := early[0][1], str):
        raise Unreadable(reason)

    def body() -> Iterator[Row]:
        if early[0][0] < start:
            log.info("Left out what is above the header of %s, %s", where, table.place(start))
        for line, cells in rows:
            if line <= start:
                continue
            if isinstance(cells, str) or not header:
                yield line, cells
            elif any(map(str.strip, cells[len(header) :])):
                advice = f"put quotes around a cell that holds {delimiter!r}"
                yield line, f"more cells than the header has; {advice}"
            elif list(map(str.strip, cells)) != header:
                yield line, cells[: len(header)] + [""] * (len(header) - len(cells))

    below = [cells for line, cells in early if line > start and isinstance(cells, list)]
    table = Table(sheet, header, below, body(), rows)
    return table


@lru_cache(1000)
def heading_field(heading: str, topic: str) -> str | None:
    """The field that a rule list gives a heading: "Alias 2" and "Alias(es)" are as "alias"."""
    plain = fold(re.sub(r"\([^()]*\)", "", heading)).rstrip("0123456789 ")
    return wordlists.table(topic).get(plain)
