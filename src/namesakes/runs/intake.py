"""A run's documents, compared with those that the project holds.

New documents are added. A changed one replaces its old text. None is dropped unless asked.
"""

import logging
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from namesakes._util.arrow import without
from namesakes._util.batches import batches
from namesakes._util.digests import digest
from namesakes._util.printable import counted
from namesakes.errors import NamesakesError, NotFoundError
from namesakes.read import Item, Skipped
from namesakes.read.files import source_of
from namesakes.read.sources import holders, parts_of, stem
from namesakes.records import Document
from namesakes.store import Store
from namesakes.store.tables import HOLDINGS
from namesakes.work import Shards, WorkFiles, read_shard

SHARD_CHARACTERS = 250_000  # a second or two of work

Row = dict[str, Any]

log = logging.getLogger(__name__)


@dataclass
class Intake:
    """What became of a run's inputs."""

    added: int = 0
    unchanged: int = 0
    replaced: set[str] = field(default_factory=set)
    removed: set[str] = field(default_factory=set)
    moved: dict[str, str | None] = field(default_factory=dict)  # unchanged, but from another file
    skipped: list[Skipped] = field(default_factory=list)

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


def holding(document: Document, source: str | None = None) -> Row:
    """A row of HOLDINGS."""
    given = [getattr(document, name) for name in HOLDINGS.names[1:-2]]
    return dict(zip(HOLDINGS.names, [document.id, *given, digest(given), source], strict=True))


def document_shards(work: WorkFiles, rows: Iterable[Row]) -> Shards:
    """At least one, which may be empty."""

    def put(batch: list[Row]) -> Path:
        name = [(row["doc"], row["digest"], row["source"]) for row in batch]
        return work.put("intake", name, pa.Table.from_pylist(batch, HOLDINGS))

    return list(map(put, batches(rows, SHARD_CHARACTERS, lambda r: len(r["text"])))) or [put([])]


class Collection:
    def __init__(self, store: Store, work: WorkFiles, intake: Intake) -> None:
        self._store, self._work, self._intake = store, work, intake
        self._renamed: dict[tuple[str, str], str] = {}  # the last file that was, by name and path

    def gather(self, items: Iterable[Item | Skipped]) -> Shards:
        """The shards of the new and changed documents."""
        with closing(sqlite3.connect("")) as self._seen:  # on disk, as there may be millions
            self._seen.execute("CREATE TABLE seen (doc PRIMARY KEY, place) WITHOUT ROWID")
            return document_shards(self._work, self._changes(items))

    def remove(self, names: Iterable[str]) -> None:
        """Each is a document's id, or a file's id or path, with its rows and attachments."""
        for name in names:
            id = name.encode(errors="replace").decode()  # an argument may hold stray bytes
            if held := self._held([id]).get(id):
                ids = {id} if held.source is None else self._from(held.source)
            else:
                ids = self._from(self._file_called(id, source_of(Path(name))))
            if not ids:
                raise NotFoundError(f"The project has no document {name!r}{self._alike(id)}")
            self._intake.removed |= ids

    def remove_list(self, source: str) -> None:
        """What earlier runs read of a file that is now a knowledge base. Call it after `gather`."""
        if ids := self._from(source) - self._intake.replaced - self._intake.moved.keys():
            some = counted(len(ids), "document")
            log.info("Removing %s read earlier from %s: it is the knowledge base", some, source)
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
        return kept

    def _changes(self, items: Iterable[Item | Skipped]) -> Iterator[Row]:
        for some in batches(items, SHARD_CHARACTERS, _length):
            known = self._held(item.document.id for item in some if isinstance(item, Item))
            for item in some:
                if isinstance(item, Skipped):
                    self._intake.skip(item)
                elif row := self._change(item, known):
                    yield row

    def _change(self, item: Item, known: Mapping[str, _Held]) -> Row | None:
        row = holding(item.document, item.source)
        if item.source is not None:
            row["doc"] = self._id(item.document.id, item.source, row["digest"])
            known = self._held([row["doc"]])
        id, held = row["doc"], known.get(row["doc"])
        if not self._seen.execute(
            "INSERT OR IGNORE INTO seen VALUES (?, ?)", (id, item.where.encode(errors="replace"))
        ).rowcount:
            reason = f"the id {id!r} is already used by {self._place(id)}"
            self._intake.skip(Skipped(item.where, reason))
        elif not held:
            self._intake.added += 1
            return row
        elif held.digest != row["digest"] and id not in self._intake.removed:
            log.info("%s replaces the project's earlier document %r", item.where, id)
            self._intake.replaced.add(id)
            return row
        else:
            self._intake.unchanged += 1
            if held.source != item.source:
                self._intake.moved[id] = item.source
        return None

    def _id(self, id: str, source: str, content: str) -> str:
        """A file keeps the id that it had, and never takes that of another file's text.

        Once a file has had to take a longer name, its later parts take that too.
        """
        name, path, suffix = stem(id, source)
        found = self._id_of(source)
        if not found or self._place(found):
            names = _longer_ids(self._renamed.get((name, path), name), path)
            found = next(
                longer
                for longer in (each + suffix for each in names)
                if not self._place(longer)
                and all(held.digest == content for held in self._held([longer]).values())
            )
        if found != id and found.endswith(suffix):
            self._renamed = {(name, path): found.removesuffix(suffix)}
        return found

    def _from(self, source: str) -> set[str]:
        """The documents with this source, and their parts. Ids do not tell whose a part is."""
        tests = {"source": source}, {"source": parts_of(source)}
        return {id for test in tests for (id,) in self._store.find("documents", ["doc"], test)}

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

    def _id_of(self, source: str) -> str | None:
        return next(
            (id for (id,) in self._store.find("documents", ["doc"], {"source": source})), None
        )

    def _held(self, ids: Iterable[str]) -> dict[str, _Held]:
        where = {"doc": list(ids), "part": 0}
        rows = self._store.find("documents", ["doc", *_Held._fields], where)
        return {id: _Held(*rest) for id, *rest in rows}

    def _place(self, id: str) -> str | None:
        """Where this run read an id."""
        found = self._seen.execute("SELECT place FROM seen WHERE doc = ?", [id]).fetchone()
        return found[0].decode() if found else None


def _length(item: Item | Skipped) -> int:
    return len(item.document.text) if isinstance(item, Item) else SHARD_CHARACTERS


def _longer_ids(id: str, source: str) -> Iterator[str]:
    """The id, then with more and more of its path: a.txt, 2024/a.txt, letters/2024/a.txt."""
    yield id
    folders = source.split("/")
    for size in range(id.count("/") + 2, len(folders) + 1):
        yield "/".join(folders[-size:])
    yield from (f"{id} ({number})" for number in count(2))
