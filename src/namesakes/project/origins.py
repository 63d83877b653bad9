"""Where the project's documents came from: their table, their file, and the run that added them."""

from dataclasses import dataclass

from namesakes.errors import NotFoundError
from namesakes.options import Whole
from namesakes.read.sources import file_of, holders, parent, parts_of, row_of
from namesakes.store import Store


@dataclass(frozen=True, slots=True)
class Addition:
    """The documents that one run added, and that the project still has."""

    time: str  # ISO 8601
    documents: int
    document: str  # the first by id


def additions(store: Store, limit: int | None = None, skip: int = 0) -> list[Addition]:
    """The newest first."""
    held = sorted(store.head.get("additions", {}).items(), key=lambda item: -int(item[0]))
    return [
        Addition(addition["time"], addition["documents"], first)
        for number, addition in held[skip:][:limit]
        for (first,) in store.find("documents", ["doc"], {"addition": int(number)}, ["doc"], 1)
    ]


def read_from(store: Store, source: str) -> set[str]:
    """The documents with this source, and their parts. Ids do not tell whose a part is."""
    tests = {"source": source}, {"source": parts_of(source)}
    return {id for test in tests for (id,) in store.find("documents", ["doc"], test)}


def documents_with(store: Store, id: str, whole: Whole | None = None) -> set[str]:
    """A document with its attachments, or with all of its table, file or addition."""
    found = list(store.find("documents", ["source", "addition"], {"doc": id, "part": 0}))
    if not found:
        raise NotFoundError(f"The project has no document {id!r}")
    source, addition = found[0]
    if whole == "addition" and addition:
        return _added_by(store, addition)
    if source and whole:
        source = parent(row_of(id, source) or source) if whole == "table" else file_of(source)
    return read_from(store, source) if source else {id}


def _added_by(store: Store, run: int) -> set[str]:
    """With the attachments that later runs read."""
    own = store.mapping("documents", "doc", "source", {"addition": run})
    sources = set(own.values())
    later = store.find("documents", ["doc", "source"], {"addition": slice(run + 1, 1 << 62)})
    return own.keys() | {
        id for id, source in later if source and any(h in sources for h, _ in holders(source))
    }
