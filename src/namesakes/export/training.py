"""The corrections as labelled documents, in the format that `train` and `evaluate` read."""

from collections.abc import Iterator

from namesakes.errors import NamesakesError
from namesakes.export.json_lines import json_line
from namesakes.project import Project
from namesakes.project.correction_log import pinned_mentions, pins_of, read_log


def corrections(project: Project) -> Iterator[bytes]:
    """Only pinned mentions are labelled. The format has no label for what is no entity."""
    store, empty = project.store, True
    log = read_log(store)
    pins, pinned = pins_of(log), pinned_mentions(store, log)
    labels = zip(pinned["mention"].to_pylist(), pinned["pin"].to_pylist(), strict=True)
    links = {mention: pins[label].kb for mention, label in labels if not pins[label].ignored}
    for document in project.documents({doc for (doc,) in store.find("moves", ["doc"])}):
        columns, where = ["mention", "start", "end", "entity"], {"doc": document.id}
        mentions = [
            {"start": start, "end": end, "gold": entity, "kb": links[id]}
            for id, start, end, entity in store.find("mentions", columns, where, ["start", "end"])
            if id in links
        ]
        if mentions:
            empty = False
            fields = {"id": document.id, "lang": document.lang, "text": document.text}
            yield json_line(fields | {"mentions": mentions})
    if empty:
        raise NamesakesError(
            "There is no training data yet. Merge, split, link or confirm some entities first."
        )
