"""One run that adds uploaded files or pasted texts, or removes documents. It replaces none."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from itertools import chain, count
from pathlib import Path
from typing import Any
from uuid import uuid4

import orjson

from namesakes._util.garbage import collecting_rarely
from namesakes.errors import NamesakesError
from namesakes.project.folder import Folder
from namesakes.read import File, Item, Skipped, read_file
from namesakes.read.sources import stem
from namesakes.records import Document
from namesakes.runs import run_job
from namesakes.runs.intake import holding
from namesakes.store import Store

_STEP = "step.json"
_MOST_LISTED = 100


@dataclass(frozen=True, slots=True)
class Step:
    stage: str
    done: int
    total: int


@dataclass(frozen=True, slots=True)
class Addition:
    folder: Path  # holds the files, and the step that the run has reached
    files: list[File] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    text_column: str | None = None
    encoding: str | None = None


@dataclass(slots=True)
class Outcome:
    """Each list holds the first hundred."""

    added: int = 0
    removed: int = 0
    unchanged: int = 0  # the project had them already
    skipped: int = 0
    documents: list[str] = field(default_factory=list)  # their ids
    problems: list[str] = field(default_factory=list)  # why each was skipped
    notes: list[str] = field(default_factory=list)  # what was guessed, or given another id
    error: str | None = None  # if the run failed, and so nothing changed


def last_step(folder: Path) -> Step | None:
    with suppress(OSError, ValueError):  # none yet, or half written
        return Step(*orjson.loads((folder / _STEP).read_bytes()))
    return None


@collecting_rarely()
def add(addition: Addition, project: Path, store: str | None) -> Outcome:
    run, log = _Adding(project, store, addition), logging.getLogger("namesakes")
    log.setLevel(logging.INFO)
    log.addHandler(run)
    try:
        documents = run.documents()
        intake = run_job(project, {"store": store}, documents=documents, progress=run.progress)
    except (NamesakesError, OSError) as error:
        if run.had_all:  # a run takes it for a fault that it was given nothing
            return run.outcome
        return replace(run.outcome, documents=[], error=str(error))
    finally:
        log.removeHandler(run)
    for skipped in intake.skipped:
        run.skip(skipped)
    return replace(run.outcome, added=intake.added)


@collecting_rarely()
def remove(id: str, project: Path, store: str | None) -> Outcome:
    try:
        return Outcome(removed=len(run_job(project, {"store": store}, remove=[id]).removed))
    except (NamesakesError, OSError) as error:
        return Outcome(error=str(error))


class _Ids:
    """Gives each document its own id, or that with the first number that is free."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._texts: dict[tuple[str, str], int] = {}  # the number that each was given
        self._given: set[str] = set()
        self._numbers: dict[str, int] = {}
        self._of_files: dict[str, int] = {}  # a file's parts share its number

    def claim(self, document: Document, source: str | None) -> str | None:
        """None if the project has this very document, or is getting it."""
        own, digest = document.id, holding(document)["digest"]
        name, file, suffix = stem(own, source) if source else (own, "", "")
        least = self._of_files.get(file, 1)
        if (number := self._texts.get((own, digest), 0)) >= least:
            self._note_number(file, number)
            return None
        for number in count(max(self._numbers.get(own, 1), least)):
            id = own if number == 1 else f"{name} ({number}){suffix}"
            held = self._store.find("documents", ["digest"], {"doc": id, "part": 0})
            digests = [theirs for (theirs,) in held]
            if digests == [digest] or not (digests or id in self._given):
                break
        self._note_number(file, number)
        if digests:
            return None
        self._texts[own, digest] = self._numbers[own] = number
        self._given.add(id)
        return id

    def _note_number(self, file: str | None, number: int) -> None:
        self._of_files = {file: number} if file else {}


class _Adding(logging.Handler):
    """Feeds a run, and notes what it says."""

    def __init__(self, project: Path, store: str | None, addition: Addition) -> None:
        super().__init__()
        self._folder, self._addition = Folder(project, store), addition
        self._file: File | None = None
        self.outcome = Outcome()
        self.had_all = False  # whether the project had every document already

    def documents(self) -> Iterator[Document | Item]:
        """Read while the run holds the project, so that an id which is free stays so."""
        outcome = self.outcome
        with closing(self._folder.open_store()) as store:
            ids = _Ids(store)
            pasted = ((document, None) for document in self._addition.documents)
            for document, source in chain(pasted, self._read()):
                if (id := ids.claim(document, source)) is None:
                    outcome.unchanged += 1
                    continue
                if id != document.id:
                    note = f"Another text has the id {document.id}, so this one is {id}"
                    self._note(outcome.notes, note)
                self._note(outcome.documents, id)
                document = replace(document, id=id)
                yield Item(document, id, source) if source else document
        self.had_all = bool(outcome.unchanged and not outcome.documents)

    def progress(self, steps: Iterable[Any], stage: str, total: int) -> Iterator[Any]:
        self._reach(stage, 0, total)
        for done, step in enumerate(steps, 1):
            yield step
            self._reach(stage, done, total)

    def skip(self, skipped: Skipped) -> None:
        self.outcome.skipped += 1
        self._note(self.outcome.problems, str(skipped))

    def emit(self, record: logging.LogRecord) -> None:
        if not any(isinstance(part, Skipped) for part in record.args or ()):
            self._note(self.outcome.notes, record.getMessage())

    def _read(self) -> Iterator[tuple[Document, str | None]]:
        """With their sources. Each upload has its own, since two may have one name."""
        given = self._addition
        for file in self.progress(given.files, "Reading", len(given.files)):
            self._file = file
            own = replace(file, source=f"upload-{uuid4().hex}")
            for item in read_file(own, text_column=given.text_column, encoding=given.encoding):
                if isinstance(item, Item):
                    yield item.document, item.source
                else:
                    self.skip(item)

    def _note(self, notes: list[str], note: str) -> None:
        """The user knows a file by its own name, and not by where it lies for now."""
        if len(notes) < _MOST_LISTED:
            notes.append(
                note.replace(str(self._file.path), self._file.name) if self._file else note
            )

    def _reach(self, stage: str, done: int, total: int) -> None:
        (self._addition.folder / _STEP).write_bytes(orjson.dumps([stage, done, total]))
