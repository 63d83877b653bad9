"""A run's documents, compared with those that the project holds.

New documents are added. A changed one replaces its old text. None is dropped unless asked.
"""

import logging
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from namesakes._util.arrow import without
from namesakes._util.batches import batches
from namesakes._util.digests import digest
from namesakes._util.printable import counted
from namesakes.errors import NamesakesError, NotFoundError
from namesakes.options import Whole
from namesakes.project.store_queries import documents_with, read_from
from namesakes.read import Item, Skipped
from namesakes.read.files import source_of
from namesakes.read.sources import holders, is_upload, parts_of, stem
from namesakes.records import Document
from namesakes.runs.recognition import Arrival, Recogniser
from namesakes.store import Store
from namesakes.store.tables import HOLDINGS
from namesakes.work import Shards, WorkFiles, read_shard

SHARD_CHARACTERS = 250_000  # a second or two of work
MOST_LISTED = 100

_GIVEN = HOLDINGS.names[1 : HOLDINGS.get_field_index("digest")]

Row = dict[str, Any]

log = logging.getLogger(__name__)


@dataclass
class Intake:
    """What became of a run's inputs."""

    added: int = 0
    unchanged: int = 0
    first_ids: list[str] = field(default_factory=list)  # of those added or replaced
    replaced: set[str] = field(default_factory=set)
    removed: set[str] = field(default_factory=set)
    moved: dict[str, str | None] = field(default_factory=dict)  # unchanged, but from another file
    skipped: list[Skipped] = field(default_factory=list)
    notices: int = 0  # of corrections that need attention, after the run

    @property
    def accepted(self) -> int:
        return self.added + len(self.replaced) + self.unchanged

    @property
    def gone(self) -> set[str]:
        """The documents whose stored text goes."""
        return self.replaced | self.removed

    def skip(self, skipped: Skipped) -> None:
        log.warning("Skipped %s", skipped)
        self.skipped.append(skipped)


class _Held(NamedTuple):
    digest: str
    source: str | None


def holding(
    document: Document,
    source: str | None = None,
    message_id: str | None = None,
    scan: str | None = None,
) -> Row:
    """A row of HOLDINGS."""
    given = [getattr(document, name) for name in _GIVEN]
    values = [document.id, *given, digest(given), source, message_id and digest(message_id)]
    return dict(zip(HOLDINGS.names, [*values, document.ocr_pages, scan], strict=True))


def document_shards(work: WorkFiles, rows: Iterable[Row]) -> Shards:
    """At least one, which may be empty."""

    def put(batch: list[Row]) -> Path:
        name = [(row["doc"], row["digest"], row["source"], row["message"]) for row in batch]
        return work.put("intake", name, pa.Table.from_pylist(batch, HOLDINGS))

    return list(map(put, batches(rows, SHARD_CHARACTERS, lambda r: len(r["text"])))) or [put([])]


class Collection:
    def __init__(self, store: Store, work: WorkFiles, intake: Intake) -> None:
        self._store, self._work, self._intake = store, work, intake
        self._renamed: dict[tuple[str, str], str] = {}  # the last file that was, by name and path

    def gather(self, items: Iterable[Item | Skipped], files: set[str]) -> Shards:
        """The shards of the new and changed documents. `files` are the sources to be read."""
        with closing(sqlite3.connect("")) as self._seen:  # on disk, as there may be millions
            self._seen.execute("CREATE TABLE seen (doc PRIMARY KEY, place) WITHOUT ROWID")
            return document_shards(self._work, self._changes(self._arrivals(items, files)))

    def remove(self, names: Iterable[str], whole: Whole | None = None) -> None:
        """Each is a document's id, or a file's id or path, with its rows and attachments.

        With `whole`, so goes all of the table, file or addition that it is part of.
        """
        for name in names:
            id = name.encode(errors="replace").decode()  # an argument may hold stray bytes
            if not self._held([id]):
                ids = read_from(self._store, self._file_called(id, source_of(Path(name))))
                if not ids:
                    raise NotFoundError(f"The project has no document {name!r}{self._alike(id)}")
                self._intake.removed |= ids
                id = min(ids)
            self._intake.removed |= documents_with(self._store, id, whole)

    def remove_list(self, source: str) -> None:
        """What earlier runs read of a file that is now one of the lists. Call it after `gather`."""
        if (
            ids := read_from(self._store, source)
            - self._intake.replaced
            - self._intake.moved.keys()
        ):
            some = counted(len(ids), "document")
            log.info("Removing %s read earlier from %s: it is a list of the project", some, source)
            self._intake.removed |= ids

    def give_up(self, shards: Shards, errors: Mapping[str, str]) -> Shards:
        """Skip the new documents that crashed a stage. Where one had an older text, that stays."""
        crashed, kept, found = pa.array(list(errors), pa.string()), [], []
        for path in shards:
            table = read_shard(path)
            if bad := [doc for doc in table["doc"].to_pylist() if doc in errors]:
                path = self._work.put("intake", [path.name, bad], without(table, "doc", crashed))
            kept.append(path)
            found += bad
        if not found:
            doc, error = next(iter(errors.items()))
            raise NamesakesError(
                f"The project's document {doc!r} could not be processed ({error}). "
                "Drop it with: namesakes remove PROJECT DOCUMENT"
            )
        for doc in found:
            self._intake.skip(Skipped(doc, f"it could not be processed ({errors[doc]})"))
            self._intake.added -= doc not in self._intake.replaced
            self._intake.replaced.discard(doc)
        self._intake.first_ids = [id for id in self._intake.first_ids if id not in errors]
        return kept

    def _arrivals(self, items: Iterable[Item | Skipped], files: set[str]) -> Iterator[Arrival]:
        recogniser = Recogniser(self._store, self._work.folder.parent, files, self._intake.moved)
        return recogniser.recognised(self._accepted(items))

    def _accepted(self, items: Iterable[Item | Skipped]) -> Iterator[Arrival]:
        for item in items:
            if isinstance(item, Skipped):
                self._intake.skip(item)
            else:
                row = holding(item.document, item.source, item.message_id, item.scan)
                yield Arrival(self._as_first_stored(item) or row, item.where, item.own_id)

    def _as_first_stored(self, item: Item) -> Row | None:
        """A message that release 0.1.0 stored keeps that text, by which alone it is known again."""
        if not (item.former_text and self._store.head):
            return None
        row = holding(replace(item.document, text=item.former_text), item.source, item.message_id)
        held = self._store.find("documents", ["doc"], {"digest": row["digest"]})
        return row if any(doc not in self._intake.removed for (doc,) in held) else None

    def _changes(self, arrivals: Iterable[Arrival]) -> Iterator[Row]:
        for some in batches(arrivals, SHARD_CHARACTERS, lambda a: len(a.holding["text"])):
            known = self._held(arrival.holding["doc"] for arrival in some)
            for arrival in some:
                row, given = arrival.holding, arrival.holding["doc"]
                if not arrival.has_id:
                    row["doc"] = self._free_id(row, known)
                held = (known if row["doc"] == given else self._held([row["doc"]])).get(row["doc"])
                if self._is_change(row, arrival.where, held):
                    if len(self._intake.first_ids) < MOST_LISTED:
                        self._intake.first_ids.append(row["doc"])
                    yield row

    def _is_change(self, row: Row, where: str, held: _Held | None) -> bool:
        id = row["doc"]
        if not self._seen.execute(
            "INSERT OR IGNORE INTO seen VALUES (?, ?)", (id, where.encode(errors="replace"))
        ).rowcount:
            self._intake.skip(Skipped(where, f"the id {id!r} is already used by {self._place(id)}"))
            return False
        if not held:
            self._intake.added += 1
            return True
        if held.digest != row["digest"] and id not in self._intake.removed:
            log.info("%s replaces the project's earlier document %r", where, id)
            self._intake.replaced.add(id)
            return True
        self._intake.unchanged += 1
        if row["source"] not in (None, held.source, self._intake.moved.get(id)):
            self._move(id, held.source, row["source"])
        return False

    def _move(self, id: str, old: str | None, new: str) -> None:
        """A document takes its attachments along. An upload does not displace a file on disk."""
        if old and is_upload(new) and not is_upload(old):
            return
        self._intake.moved[id] = new
        if old:
            parts = self._store.find("documents", ["doc", "source"], {"source": parts_of(old)})
            self._intake.moved |= {part: new + source[len(old) :] for part, source in parts}

    def _free_id(self, row: Row, known: Mapping[str, _Held]) -> str:
        """A document from a file never takes the id of another text.

        Once a file has had to take a longer name, its later parts take that too.
        """
        id, (name, path, suffix) = row["doc"], stem(row["doc"], row["source"])

        def is_free(other: str) -> bool:
            held = (known if other == id else self._held([other])).get(other)
            return not self._place(other) and (not held or held.digest == row["digest"])

        names = _longer_ids(self._renamed.get((name, path), name), path)
        found = next(filter(is_free, (each + suffix for each in names)))
        if found != id:
            self._renamed = {(name, path): found.removesuffix(suffix)}
            if is_upload(path):
                log.info("Another text has the id %s, so this one is %s", id, found)
        return found

    def _file_called(self, name: str, as_path: str) -> str:
        """The source of a file that is no document itself, such as "a.csv" of "a.csv:2"."""
        files = {
            holder
            for ids in (slice(f"{name}:", f"{name};"), slice(f"{name}/", f"{name}0"))
            for id, source in self._store.find("documents", ["doc", "source"], {"doc": ids})
            for holder, suffix in holders(source or "")
            if name + suffix == id
        }
        if not files or as_path in files:
            return as_path
        if len(files) > 1:
            raise NamesakesError(
                f"The project has documents of {len(files)} files called {name!r}. "
                "Give the path of one, or the ids of its documents"
            )
        return files.pop()

    def _alike(self, name: str) -> str:
        """For a message: an id that has this name in a folder."""
        ids = (id for (id,) in self._store.find("documents", ["doc"], {"part": 0}))
        return next((f", but it has {id!r}" for id in ids if id.endswith(f"/{name}")), "")

    def _held(self, ids: Iterable[str]) -> dict[str, _Held]:
        where = {"doc": list(ids), "part": 0}
        rows = self._store.find("documents", ["doc", *_Held._fields], where)
        return {id: _Held(*rest) for id, *rest in rows}

    def _place(self, id: str) -> str | None:
        """Where this run read an id."""
        found = self._seen.execute("SELECT place FROM seen WHERE doc = ?", [id]).fetchone()
        return found[0].decode() if found else None


def _longer_ids(id: str, source: str) -> Iterator[str]:
    """The id, then with more and more of its path: a.txt, 2024/a.txt, letters/2024/a.txt."""
    yield id
    folders = [] if is_upload(source) else source.split("/")
    for size in range(id.count("/") + 2, len(folders) + 1):
        yield "/".join(folders[-size:])
    yield from (f"{id} ({number})" for number in count(2))
