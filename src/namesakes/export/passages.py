"""What a search of the documents found, as a CSV file."""

from collections.abc import Iterable, Iterator

from namesakes.entities.names import one_line
from namesakes.export.tables import Cell, joined, sheet
from namesakes.project.selection import Hit, Selection

_COLUMNS = ("doc", "title", "date", "heading_date", "page", "start", "end", "found", "passage")


def passages_csv(selection: Selection) -> Iterator[bytes]:
    """A row for each passage, or for each document if no words or entities were asked for."""
    return sheet(_COLUMNS, (row for hit in selection.hits(passages=None) for row in _rows(hit)))


def _rows(hit: Hit) -> Iterator[Iterable[Cell]]:
    document = hit.id, hit.title, hit.date, hit.heading_date
    if not hit.passages:
        yield *document, None, None, None, None, one_line(hit.opening)
    for it in hit.passages:
        found = (one_line(it.text[s.start - it.start : s.end - it.start]) for s in it.spots)
        passage = one_line(it.before + it.text + it.after)
        yield *document, it.page, it.start, it.end, joined([*dict.fromkeys(found)]), passage
