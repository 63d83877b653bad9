"""Routes that add documents or remove them, and that annotate a text without keeping it."""

import re
import shutil
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, Form, UploadFile
from pydantic import BaseModel, Field

from namesakes._util.digests import digest
from namesakes._util.printable import counted
from namesakes.errors import NamesakesError
from namesakes.options import WHOLES, Whole
from namesakes.project import store_queries
from namesakes.read import ENDINGS, File, Skipped, accept
from namesakes.read.formats import kind_of
from namesakes.records import Document, Entity, Mention
from namesakes.web.additions import Addition, add, remove
from namesakes.web.jobs import Job, Task
from namesakes.web.limits import MOST_ANNOTATED, MOST_FILES, MOST_UPLOAD_BYTES, Limit, Offset
from namesakes.web.site import Opened, Served

router = APIRouter(tags=["Adding"])


class Text(BaseModel):
    text: str
    id: str | None = Field(None, description="Default: the title, or one made from the text")
    title: str | None = None
    date: str | None = None
    lang: str | None = None


class Span(BaseModel):
    start: int
    end: int


class Passage(BaseModel):
    text: str = Field(max_length=MOST_ANNOTATED)
    lang: str | None = None
    mentions: list[Span] | None = Field(
        None, max_length=MOST_ANNOTATED // 10, description="If given, only these are reported"
    )


@dataclass(frozen=True, slots=True)
class Annotation:
    mentions: list[Mention]
    entities: list[Entity]


@dataclass(frozen=True, slots=True)
class Queue:
    jobs: list[Job]
    endings: tuple[str, ...] = ENDINGS
    most_files: int = MOST_FILES
    most_bytes: int = MOST_UPLOAD_BYTES


def _checked(document: Document, where: str) -> Document:
    if isinstance(item := accept(document, where), Skipped):
        raise NamesakesError(str(item))
    return item.document


@router.post("/annotate")
def annotate(site: Served, project: Opened, passage: Passage) -> Annotation:
    """Who is who in one text, by the project's knowledge bases. Nothing is kept."""
    given = passage.mentions
    spans = None if given is None else tuple((span.start, span.end) for span in given)
    document = _checked(Document("text", passage.text, passage.lang, spans), "The text")
    result = site.annotate(project, document)
    return Annotation(result.mentions, result.entities)


@router.post("/documents", status_code=202)
def add_texts(
    site: Served, documents: Annotated[list[Text], Body(embed=True, min_length=1)]
) -> Job:
    """Add texts. One whose id another text has gets a new id, such as `memo (2)`."""
    checked = []
    for number, given in enumerate(documents, 1):
        id = given.id or given.title or f"text-{digest(given.text.encode(errors='replace'))[:8]}"
        document = Document(id, given.text, given.lang, title=given.title, date=given.date)
        checked.append(_checked(document, f"Text {number}"))
    label = _label([document.id for document in checked], "text")
    return site.jobs.submit(label, lambda folder: partial(add, Addition(folder, [], checked)))


@router.post("/files", status_code=202, form_limits={"max_files": MOST_FILES})
def add_files(
    site: Served,
    files: list[UploadFile],
    text_column: Annotated[str | None, Form()] = None,
    encoding: Annotated[str | None, Form()] = None,
) -> Job:
    """Add files of any format that `namesakes run` reads. Their text is kept, and they are not."""
    names = [upload.filename or "upload" for upload in files]

    def save(folder: Path) -> Task:
        saved = []
        for number, (upload, name) in enumerate(zip(files, names, strict=True)):
            kind = kind_of(name.replace("\\", "/"))  # all of its name that reaches the disk
            path = folder / (f"{number}" + re.sub(r"[^a-z0-9.]", "_", kind[:20]))
            with path.open("wb") as file:
                shutil.copyfileobj(upload.file, file)
            saved.append(File(path, name, name))
        return partial(add, Addition(folder, saved, [], text_column or None, encoding or None))

    return site.jobs.submit(_label(names, "file"), save)


@router.post("/documents/remove", status_code=202)
def remove_document(
    site: Served,
    project: Opened,
    id: Annotated[str, Body(min_length=1)],
    whole: Annotated[Whole | None, Body()] = None,
) -> Job:
    """Delete a document, or its `whole` table, file or addition. There is no undoing it."""
    store_queries.documents_with(project.store, id)  # an unknown id is not taken for a path
    return site.jobs.submit("Removal", lambda _: partial(remove, id, whole))


@router.get("/document/wholes")
def wholes(project: Opened, id: str) -> dict[str, int]:
    """How many documents go with this `document`, and with its `table`, `file` or `addition`."""
    sizes = {w: len(store_queries.documents_with(project.store, id, w)) for w in (None, *WHOLES)}
    return {whole or "document": size for whole, size in sizes.items()}


@router.get("/additions")
def additions(project: Opened, limit: Limit = 50, skip: Offset = 0) -> list[store_queries.Addition]:
    """What each run or upload added, the newest first."""
    return project.additions(limit, skip)


def _label(names: list[str], noun: str) -> str:
    return counted(len(names), noun) if names[1:] else names[0]


@router.get("/jobs")
def jobs(site: Served) -> Queue:
    """The recent additions and removals, the newest first, and what an upload may hold."""
    return Queue(site.jobs.recent())


@router.get("/job")
def job(site: Served, id: str) -> Job:
    """One of them: its step while it runs, and then its outcome."""
    return site.jobs.get(id)
