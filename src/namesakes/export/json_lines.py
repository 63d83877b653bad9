"""JSON Lines: records as they are, and the corrections as labelled documents for `train`."""

from collections.abc import Iterator

import orjson

from namesakes._util.printable import printable
from namesakes.errors import NamesakesError
from namesakes.project import Project
from namesakes.project.corrected_spans import REMOVED, by_document, spans_in_force
from namesakes.project.correction_log import pins_of, read_log
from namesakes.store import Store


def json_line(record: object) -> bytes:
    """Control codes are escaped, so none can act on a terminal or end the line early."""
    return printable(orjson.dumps(record).decode()).encode() + b"\n"


def entities(project: Project) -> Iterator[bytes]:
    return map(json_line, project.entities())


def mentions(project: Project) -> Iterator[bytes]:
    return map(json_line, project.mentions())


def suggestions(project: Project) -> Iterator[bytes]:
    return map(json_line, project.suggestions())


def corrections(project: Project) -> Iterator[bytes]:
    """The mentions that were checked or marked, and the spans that were removed."""
    store, empty = project.store, True
    log = read_log(store)
    pins, decided = pins_of(log), by_document(spans_in_force(store, log))
    marked = _marked(store)
    for document in project.documents(decided):
        rows, mentions = decided[document.id], []
        columns, where = ["start", "end", "entity"], {"doc": document.id}
        for start, end, entity in store.find("mentions", columns, where, ["start", "end"]):
            row, is_marked = rows.get((start, end)), (document.id, start, end) in marked
            pin = row and (row["checked"] or is_marked) and pins.get(row["pin"])
            if pin and not pin.ignored:
                label = {"start": start, "end": end, "gold": entity, "kb": pin.kb}
                mentions.append(label | {"marked": True} if is_marked else label)
        removed = [{"start": a, "end": b} for a, b in sorted(rows) if rows[a, b]["pin"] == REMOVED]
        if mentions or removed:
            empty = False
            fields = {"id": document.id, "lang": document.lang, "text": document.text}
            yield json_line(fields | {"mentions": mentions, "removed": removed})
    if empty:
        raise NamesakesError(
            "There is no training data yet. Merge, split, link or confirm some entities first."
        )


def _marked(store: Store) -> set[tuple[str, int, int]]:
    """The spans that were no mention until the user made them one."""
    rows = store.find("spans", ["doc", "start", "end", "entity", "lost"])
    return {(doc, start, end) for doc, start, end, entity, lost in rows if not (entity or lost)}
