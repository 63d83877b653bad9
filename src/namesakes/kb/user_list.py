"""The user's own list: a table, JSON Lines or FollowTheMoney. Only the name is required."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from namesakes._util.digests import digest
from namesakes._util.garbage import collecting_rarely
from namesakes.errors import NamesakesError
from namesakes.kb import list_ftm
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Entry
from namesakes.kb.list_entry import NAMING, Cells, field_of, put_surnames_last, row_entry
from namesakes.read.encodings import Text
from namesakes.read.errors import Unreadable
from namesakes.read.json_lines import JSON_ENDINGS, json_objects
from namesakes.read.streams import ending, reading
from namesakes.read.tables import TABLE_ENDINGS, Table, read_tables
from namesakes.resources.wordlists import table
from namesakes.text.normalize import fold, tokens

_JSON = (*JSON_ENDINGS, ".json", ".ftm", ".ijson")  # FollowTheMoney has an object a line in these
_PLAIN = ".txt"
LIST_SUFFIXES = (*TABLE_ENDINGS, *_JSON, _PLAIN)
SURE_SUFFIXES = (*TABLE_ENDINGS, *JSON_ENDINGS)  # those that make a list of a file in a folder

_MOST_PROBLEMS = 10
_OVER_DUMPS = re.compile(r"(?:Wikipedia \(.*\)|Wikidata) \+ ")  # opens the name of such a build
_BULLET = re.compile(r"^(?:[-*•]|\d{1,6}[.)])\s+")
_DETAILS = frozenset({"aliases", "description", "types"})  # these speak of the row's own entity

Row = tuple[str, Cells | str]  # its place, and its cells or why it has none

log = logging.getLogger(__name__)


def is_list(kb: KnowledgeBase) -> bool:
    """Whether it was made from lists alone, whose file names are then its name."""
    return ending(kb.info["name"]) in LIST_SUFFIXES and not _OVER_DUMPS.match(kb.info["name"])


@collecting_rarely()
def read_list(path: Path) -> list[Entry]:
    """The entries of a list. Nothing is left out silently: every bad row is an error."""
    listed, problems = [], []
    for place, cells in _rows(path):
        try:
            if isinstance(cells, str):
                raise ValueError(cells)
            listed.append((place, row_entry(cells)))
        except ValueError as error:
            problems.append((place, str(error)))
    put_surnames_last(entry for _, entry in listed)
    _give_ids([entry for _, entry in listed])
    entries: dict[str, tuple[str, Entry]] = {}
    for place, entry in listed:
        first_place, first = entries.setdefault(entry.id, (place, entry))
        if first is not entry and first != entry:
            problems.append((place, f"the id {entry.id!r} is already used on {first_place}"))
    if problems:
        shown = [f"{path}, {place}: {why}" for place, why in problems[:_MOST_PROBLEMS]]
        more = len(problems) - len(shown)
        raise NamesakesError("\n".join(shown + [f"and {more} more"] * bool(more)))
    if not entries:
        raise NamesakesError(f"{path} lists no names")
    return [entry for _, entry in entries.values()]


def _rows(path: Path) -> Iterator[Row]:
    if (suffix := ending(path.name)) not in LIST_SUFFIXES:
        raise NamesakesError(f"{path} is not a list ({', '.join(LIST_SUFFIXES)})")
    read = _json_rows if suffix in _JSON else _plain_rows if suffix == _PLAIN else _table_rows
    with reading(path) as stream:
        yield from read(stream, path)


def _json_rows(stream: BinaryIO, path: Path) -> Iterator[Row]:
    entities = list_ftm.Entities()
    for line, record in json_objects(Text(stream, str(path))):
        if isinstance(record, str):
            yield f"line {line}", record
        elif list_ftm.is_entity(record):
            entities.add(f"line {line}", record)
        else:
            yield f"line {line}", record.items()
    yield from entities.rows(path)


def _plain_rows(stream: BinaryIO, path: Path) -> Iterator[Row]:
    """One name a line, perhaps under a heading and after a bullet. A line with # is a comment."""
    text, first = Text(stream, str(path)), True
    for number, line in enumerate(text.lines(), 1):
        name = _BULLET.sub("", line.removeprefix("\ufeff").strip())
        if flaw := text.flaw(line):
            yield f"line {number}", flaw[1]
        elif "\t" in name:
            yield f"line {number}", "it has columns; end the file's name in .tsv"
        elif tokens(name) and not name.startswith("#"):
            if not (first and field_of(name) in NAMING):
                yield f"line {number}", [("name", name)]
            first = False


def _names_a_kind(heading: str) -> bool:
    return fold(heading) in table("kind_names") or field_of(heading) == "affiliation"


def _stand_in(headings: list[str]) -> int | None:
    """Failing a column of names, one like "Person" or "Company", if no other may hold them."""
    fields = {at: field_of(heading) for at, heading in enumerate(headings) if heading}
    if NAMING.intersection(fields.values()):
        return None
    columns = [at for at, field in fields.items() if field != "id"]
    first = next((at for at in columns if fields[at] != "affiliation"), None)
    if first is not None and table("kind_names").get(fold(headings[first])) == "person":
        return first
    alone = columns and all(fields[at] in _DETAILS for at in columns[1:])
    return columns[0] if alone and _names_a_kind(headings[columns[0]]) else None


def _with_name(headings: list[str]) -> list[str]:
    taken = _stand_in(headings)
    return ["name" if at == taken else heading for at, heading in enumerate(headings)]


def _weigh(headings: list[str]) -> int:
    """The header is the row that names the most fields, a name among them."""
    fields = list(filter(None, map(field_of, _with_name(headings))))
    return len(fields) if NAMING.intersection(fields) else 0


def _has_names(sheet: Table) -> bool:
    """A "person" over more kinds is no heading, but the first row of a list that has none."""
    columns = zip(sheet.header, _with_name(sheet.header), *sheet.early, strict=False)
    below = [cell for own, taken, *cells in columns if own != taken for cell in cells]
    return bool(_weigh(sheet.header)) and not any(map(_names_a_kind, below))


def _table_rows(stream: BinaryIO, path: Path) -> Iterator[Row]:
    sheets = list(read_tables(stream, ending(path.name), str(path), _weigh))
    if sheets and not any(map(_has_names, sheets)):
        advice = "head the one that holds the names so"
        raise Unreadable(f'no column{sheets[0].among} is headed "name"; {advice}')
    for sheet in sheets:
        if not _has_names(sheet):
            log.warning('Left out sheet %s of %s: no column is headed "name"', sheet.sheet, path)
            continue
        if (taken := _stand_in(sheet.header)) is not None:
            log.info("Took the column %r of %s as the names", sheet.header[taken], path)
        header = _with_name(sheet.header)
        for number, cells in sheet.rows:
            headed = cells if isinstance(cells, str) else zip(header, cells, strict=True)
            yield sheet.place(number), headed


def _give_ids(entries: list[Entry]) -> None:
    """An id comes from the name alone, and from more of the row as far as others share that."""
    unnamed = [entry for entry in entries if not entry.id]
    for entry in unnamed:
        entry.id = f"list:{'-'.join(tokens(entry.name))}"
    for suffix in (_row_hash, lambda entry: digest(entry.text)[:8]):
        _tell_apart(unnamed, suffix)


def _tell_apart(entries: list[Entry], suffix: Callable[[Entry], str]) -> None:
    """Lengthen each id that entries with different suffixes share."""
    uses = Counter(entry.id for entry in entries)
    shared = [(entry, suffix(entry)) for entry in entries if uses[entry.id] > 1]
    variants = Counter(id for id, _ in {(entry.id, own) for entry, own in shared})
    for entry, own in shared:
        if variants[entry.id] > 1:
            entry.id += f"-{own}"


def _row_hash(entry: Entry) -> str:
    return digest(entry.name, entry.description, entry.aliases, entry.kind, entry.types)[:8]
