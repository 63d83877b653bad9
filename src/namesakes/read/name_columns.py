"""The columns of a table that hold names, whole or in parts."""

import re
from collections.abc import Iterator, Sequence

from namesakes.read.tables import heading_field
from namesakes.text.normalize import HAN, has_han

_NAMING = ("name", "firm", "surname")
_HEADER_WITHIN = 3  # rows of a table in a document
_LONGEST = 60  # characters of a name or a heading
_WORD = r"[^\W\d_][^\W\d_]*+(?:['’.&-]++[^\W\d_]*+)*+"
_NAME = re.compile(rf"{_WORD}(?:,? (?:& )?{_WORD})++|[{HAN}·]{{2,}}+")


def list_fields(header: Sequence[str]) -> list[str | None]:
    return [heading_field(it, "list_columns") if len(it) < _LONGEST else None for it in header]


def name_places(header: Sequence[str]) -> list[int]:
    """The columns headed as a name's parts, in their order, or else one that names alone."""
    fields = list_fields(header)
    given, surnames = (
        [at for at, field in enumerate(fields) if field == part] for part in ("given", "surname")
    )
    if given and surnames:  # a second pair of columns names another person
        first, second = [*surnames, len(fields)][:2]
        is_pair = len(surnames) > 1 and len(given) > 1
        end = (second if first < given[0] else first) if is_pair else len(fields)
        return [at for at in (*given, *surnames) if at < end or at == first]
    if surnames and "name" in fields:
        return [fields.index("name"), surnames[0]]
    return [at for at, field in enumerate(fields) if field in _NAMING][:1]


def holds_names(cells: Sequence[str]) -> bool:
    """Whether most cells of a column are a few capitalised words, or a few Chinese characters."""
    filled = [cell for cell in map(str.strip, cells) if cell]
    short = (cell for cell in filled if len(cell) < _LONGEST and _NAME.fullmatch(cell))
    names = sum(not (cell[0].islower() or cell.split()[-1][0].islower()) for cell in short)
    return 2 * names > len(filled)


def row_text(cells: Sequence[str], places: Sequence[int]) -> str:
    """The name and then the other cells, as prose would add them: "Jo Benk, pilot, Lisbon"."""
    others = [" ".join(cell.split()) for at, cell in enumerate(cells) if at not in places]
    filled = list(filter(None, [_whole([cells[at] for at in places if at < len(cells)]), *others]))
    return ("，" if has_han(filled[0]) else ", ").join(filled) if filled else ""


def joined_cells(rows: Sequence[Sequence[str]]) -> Iterator[tuple[int, int, str]]:
    """Each row, column and new text that puts a name's parts into the first of their cells."""
    for start, header in enumerate(rows[:_HEADER_WITHIN], 1):
        if len(places := name_places([cell.strip() for cell in header])) > 1:
            for number, cells in enumerate(rows[start:], start):
                if len(cells) != len(header) or cells == header:
                    continue
                filled = [at for at in places if cells[at].strip()]
                name = _whole([cells[at] for at in filled])
                yield from ((number, at, name * (at == min(filled))) for at in filled)
            return


def _whole(parts: Sequence[str]) -> str:
    """From parts with the surname last. A cell headed "Name" may hold the surname already."""
    *given, surname = [" ".join(part.split()) for part in parts] or [""]
    first = " ".join(filter(None, given))
    if has_han(first) and has_han(surname) and len(first) > 1 and first.startswith(surname):
        return first
    return first if surname in first.split()[1:] else joined_name(first, surname)


def joined_name(given: str, surname: str) -> str:
    """In the order of its script."""
    chinese = has_han(given) and has_han(surname)
    return surname + given if chinese else f"{given} {surname}".strip()
