"""One run that adds uploaded files or pasted texts, or removes documents."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from itertools import chain, count
from pathlib import Path
from typing import Any

import orjson

from namesakes._util.digests import files_digest
from namesakes._util.garbage import collecting_rarely
from namesakes.errors import BusyError, NamesakesError
from namesakes.options import Whole
from namesakes.project.folder import Folder
from namesakes.project.store_queries import scans
from namesakes.project.texts import files_of
from namesakes.read import File, Item, Ocr, Skipped, read_files
from namesakes.read.sources import upload_source
from namesakes.records import Document
from namesakes.runs import run_job
from namesakes.runs.intake import MOST_LISTED, holding
from namesakes.store import Store

_STEP = "step.json"
_ON_THE_PAGE = {  # the readers' advice names the command's flags
    "with --text-column": "under Options, in “Text column”",
    "for documents give --encoding": "name its encoding under Options",
}


@dataclass(frozen=True, slots=True)
class Step:
    stage: str
    done: int
    total: int


@dataclass(frozen=True, slots=True)
class Addition:
    files: dict[str, str]  # each one's own name, by the name that it has in the job's folder
    documents: list[Document]
    text_column: str | None = None
    encoding: str | None = None


@dataclass(frozen=True, slots=True)
class Removal:
    id: str
    whole: Whole | None


@dataclass(slots=True)
class Outcome:
    """In a report, each list holds the first hundred."""

    added: int = 0
    replaced: int = 0  # edited rows of a table that the project had
    removed: int = 0
    unchanged: int = 0  # the project had them already
    skipped: int = 0
    notices: int = 0  # of corrections that need attention
    documents: list[str] = field(default_factory=list)  # the ids of those added or replaced
    files: dict[str, str] = field(default_factory=dict)  # of rows whose ids do not tell them
    problems: list[str] = field(default_factory=list)  # why each was skipped
    notes: list[str] = field(default_factory=list)  # what was guessed, or given another id
    error: str | None = None  # if the run failed, and so nothing changed


def last_step(folder: Path) -> Step | None:
    with suppress(OSError, ValueError):  # none yet, or half written
        return Step(*orjson.loads((folder / _STEP).read_bytes()))
    return None


@collecting_rarely()
def carry_out(task: Addition | Removal, folder: Path, project: Path, store: str | None) -> Outcome:
    """`folder` holds the job's files, and the step that it has reached. It may raise BusyError."""
    if isinstance(task, Addition):
        return _add(_Adding(project, store, task, folder), project, store)
    try:
        intake = run_job(project, {"store": store}, remove=[task.id], whole=task.whole)
    except BusyError:
        raise
    except (NamesakesError, OSError) as error:
        return Outcome(error=str(error))
    return Outcome(removed=len(intake.removed), notices=intake.notices)


def _add(run: "_Adding", project: Path, store: str | None) -> Outcome:
    log = logging.getLogger("namesakes")
    log.setLevel(logging.INFO)
    log.addHandler(run)
    try:
        documents = run.documents()
        intake = run_job(project, {"store": store}, documents=documents, progress=run.progress)
    except BusyError:
        raise
    except (NamesakesError, OSError) as error:
        return replace(run.outcome, error=str(error))
    finally:
        log.removeHandler(run)
    for skipped in intake.skipped:
        run.skip(skipped)
    with closing(Folder(project, store).open_store()) as results:
        files = files_of(results, intake.first_ids)
    return replace(
        run.outcome,
        added=intake.added,
        replaced=len(intake.replaced),
        unchanged=run.outcome.unchanged + intake.unchanged,
        notices=intake.notices,
        documents=intake.first_ids,
        files=files,
    )


class _Ids:
    """A text with an id of its own replaces no other: it gets the first number that is free."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._texts: set[tuple[str, str]] = set()
        self._given: set[str] = set()
        self._numbers: dict[str, int] = {}  # the last that each id was given

    def claim(self, document: Document) -> str | None:
        """None if this addition has had this very document."""
        own, digest = document.id, holding(document)["digest"]
        if (own, digest) in self._texts:
            return None
        for number in count(self._numbers.get(own, 1)):
            id = own if number == 1 else f"{own} ({number})"
            held = self._store.find("documents", ["digest"], {"doc": id, "part": 0})
            if id not in self._given and all(theirs == digest for (theirs,) in held):
                break
        self._texts.add((own, digest))
        self._numbers[own] = number
        self._given.add(id)
        return id


class _Adding(logging.Handler):
    """Feeds a run, and notes what it says."""

    def __init__(self, project: Path, store: str | None, addition: Addition, upload: Path) -> None:
        super().__init__()
        self._folder, self._addition, self._upload = Folder(project, store), addition, upload
        self._file: File | None = None
        self.outcome = Outcome()

    def documents(self) -> Iterator[Item]:
        """Read while the run holds the project, so that an id which is free stays so."""
        with closing(self._folder.open_store()) as store:
            ids = _Ids(store)
            ocr = Ocr(None, self._folder.path / "work", self.progress, scans(store))
            pasted = (Item(document, document.id) for document in self._addition.documents)
            for item in chain(pasted, self._read(ocr)):
                own = item.document.id
                if (id := ids.claim(item.document) if item.own_id else own) is None:
                    self.outcome.unchanged += 1
                elif id == own:
                    yield item
                else:
                    self._note(f"Another text has the id {own}, so this one is {id}")
                    source = item.source and item.source + id.removeprefix(own)
                    yield replace(item, document=replace(item.document, id=id), source=source)

    def progress(self, steps: Iterable[Any], stage: str, total: int) -> Iterator[Any]:
        self._reach(stage, 0, total)
        for done, step in enumerate(steps, 1):
            yield step
            self._reach(stage, done, total)

    def skip(self, skipped: Skipped) -> None:
        self.outcome.skipped += 1
        self.outcome.problems.append(self._worded(str(skipped)))

    def emit(self, record: logging.LogRecord) -> None:
        if not any(isinstance(part, Skipped) for part in record.args or ()):
            self._note(record.getMessage())

    def _read(self, ocr: Ocr) -> Iterator[Item]:
        given, seen = self._addition, set()
        files = [File(self._upload / saved, name, name) for saved, name in given.files.items()]
        for file in self.progress(files, "Reading", len(files)):
            if (identity := (file.name, files_digest(file.path))) in seen:
                self.outcome.unchanged += 1
                continue
            seen.add(identity)
            self._file, own = file, replace(file, source=upload_source(file.name))
            for item in read_files(
                [own], text_column=given.text_column, encoding=given.encoding, ocr=ocr
            ):
                if isinstance(item, Item):
                    yield replace(item, where=item.where.replace(str(file.path), file.name))
                else:
                    self.skip(item)

    def _note(self, note: str) -> None:
        if len(self.outcome.notes) < MOST_LISTED:
            self.outcome.notes.append(self._worded(note))

    def _worded(self, message: str) -> str:
        """The user knows a file by its own name, and an option by its label."""
        for flag, label in _ON_THE_PAGE.items():
            message = message.replace(flag, label)
        return message.replace(str(self._file.path), self._file.name) if self._file else message

    def _reach(self, stage: str, done: int, total: int) -> None:
        (self._upload / _STEP).write_bytes(orjson.dumps([stage, done, total]))
