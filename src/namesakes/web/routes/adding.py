"""Routes that take text in: to keep it, or only to annotate it."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, Form, UploadFile
from pydantic import BaseModel, Field

from namesakes.errors import NamesakesError
from namesakes.fingerprints import digest
from namesakes.printable import counted
from namesakes.read import ENDINGS, File, Skipped, accept
from namesakes.read.streams import ending
from namesakes.records import Document, Entity, Mention
from namesakes.web.additions import Addition
from namesakes.web.jobs import Job
from namesakes.web.limits import MOST_ANNOTATED, MOST_FILES, MOST_UPLOAD_BYTES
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
    return site.jobs.submit(label, lambda folder: Addition(folder, documents=checked))


@router.post("/files", status_code=202, form_limits={"max_files": MOST_FILES})
def add_files(
    site: Served,
    files: list[UploadFile],
    text_column: Annotated[str | None, Form()] = None,
    encoding: Annotated[str | None, Form()] = None,
) -> Job:
    """Add files of any format that `namesakes run` reads. Their text is kept, and they are not."""
    names = [upload.filename or "upload" for upload in files]

    def save(folder: Path) -> Addition:
        saved = []
        for number, (upload, name) in enumerate(zip(files, names, strict=True)):
            kind = ending(re.split(r"[/\\]", name)[-1])  # all of its name that reaches the disk
            path = folder / (f"{number}" + re.sub(r"[^a-z0-9.]", "_", kind[:20]))
            with path.open("wb") as file:
                shutil.copyfileobj(upload.file, file)
            saved.append(File(path, name, name))
        return Addition(folder, saved, [], text_column or None, encoding or None)

    return site.jobs.submit(_label(names, "file"), save)


def _label(names: list[str], noun: str) -> str:
    return counted(len(names), noun) if names[1:] else names[0]


@router.get("/jobs")
def jobs(site: Served) -> Queue:
    """The recent additions, the newest first, and what an upload may hold."""
    return Queue(site.jobs.recent())


@router.get("/job")
def job(site: Served, id: str) -> Job:
    """One addition: its step while it runs, and then its outcome."""
    return site.jobs.get(id)
