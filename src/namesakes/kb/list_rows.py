"""Follows a row that has no id of its own through edits of its list."""

from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz

from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Entry
from namesakes.kb.keys import spelling_key
from namesakes.records import is_listed
from namesakes.text.normalize import fold, name_key, tokens

MADE_UP = "list:"  # begins the id of a row that has none
_ALIKE = 85  # percent of the characters


@dataclass(frozen=True, slots=True)
class ListRow:
    """A row as the user saw it."""

    name: str
    details: str  # its other cells, folded
    others: list[list[str]]  # the name and details of each row that had a similar name


def list_row(entry: Entry, kbs: Sequence[KnowledgeBase]) -> ListRow | None:
    """None if the entry has an id of its own."""
    if not entry.id.startswith(MADE_UP):
        return None
    others = [_cells(other) for other in _named_like(entry.name, kbs) if other.id != entry.id]
    return ListRow(entry.name, _details(entry), others)


def follow(row: ListRow, kbs: Sequence[KnowledgeBase]) -> Entry | None:
    """The entry that the row is now, or None where that is not clear."""
    named = _named_like(row.name, kbs)
    if same := [entry for entry in named if _cells(entry) == [row.name, row.details]]:
        return same[0]
    edited = [entry for entry in named if _cells(entry) not in row.others]
    alone = len(named) == 1 and not row.others
    fitting = [entry for entry in edited if _may_be_edit(row, entry, alone)]
    return fitting[0] if len(fitting) == 1 else None


def _may_be_edit(row: ListRow, entry: Entry, alone: bool) -> bool:
    """Empty cells tell nothing, so then the name must be the same and nobody else's."""
    details = _details(entry)
    if not (details and row.details):
        return alone and name_key(row.name) in map(name_key, [entry.name, *entry.aliases])
    rivals = (other for _, other in row.others)
    return _alike(row.details, details) and not any(_alike(other, details) for other in rivals)


def _named_like(name: str, kbs: Sequence[KnowledgeBase]) -> list[Entry]:
    keys = [name_key(name), spelling_key(name_key(name)), *tokens(name)[-1:]]
    found: dict[str, Entry] = {}
    for kb in reversed(kbs):
        rows = (hit.row for hits in kb.lookup(keys) for hit in hits if hit.row >= 0)
        found |= {entry.id: entry for entry in kb.entries(rows).values()}
    return [
        entry
        for id, entry in sorted(found.items())
        if is_listed(id) and any(_alike(fold(name), fold(n)) for n in (entry.name, *entry.aliases))
    ]


def _alike(one: str, other: str) -> bool:
    """Words were only added or only dropped, or a few letters differ."""
    words, others = set(one.split()), set(other.split())
    nested = bool(words and others) and (words <= others or others <= words)
    return nested or fuzz.ratio(one, other) >= _ALIKE


def _details(entry: Entry) -> str:
    cells = [entry.description, entry.text, *entry.aliases, *entry.types]
    return fold(" ".join(filter(None, cells)))


def _cells(entry: Entry) -> list[str]:
    return [entry.name, _details(entry)]
