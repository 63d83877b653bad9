"""Routes that add documents or remove them, and that annotate a text without keeping it."""

import re
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated
from urllib.parse import unquote

from fastapi import APIRouter, Body, Form, UploadFile
from pydantic import BaseModel, Field

from namesakes._util.digests import digest
from namesakes._util.printable import counted
from namesakes.errors import NamesakesError
from namesakes.options import WHOLES, Whole
from namesakes.project import store_queries, texts
from namesakes.read import ENDINGS, Skipped, accept
from namesakes.read.formats import kind_of
from namesakes.records import Document, Entity, Mention
from namesakes.web.additions import Addition, Removal
from namesakes.web.limits import MOST_ANNOTATED, MOST_FILES, MOST_UPLOAD_BYTES, Limit, Offset
from namesakes.web.reports import Job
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


@dataclass(frozen=True, slots=True)
class Added(store_queries.Addition):
    file: str | None  # of its `document`, if that is a row whose id does not tell it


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
    return site.jobs.submit(label, lambda _: Addition({}, checked))


@router.post("/files", status_code=202, form_limits={"max_files": MOST_FILES})
def add_files(
    site: Served,
    files: list[UploadFile],
    text_column: Annotated[str | None, Form()] = None,
    encoding: Annotated[str | None, Form()] = None,
) -> Job:
    """Add files of any format that `namesakes run` reads. Their text is kept, and they are not."""
    names = [_own_name(upload) for upload in files]

    def save(folder: Path) -> Addition:
        saved = {}
        for number, (upload, name) in enumerate(zip(files, names, strict=True)):
            kind = kind_of(name.replace("\\", "/"))  # all of its name that reaches the disk
            path = folder / (f"{number}" + re.sub(r"[^a-z0-9.]", "_", kind[:20]))
            with path.open("wb") as file:
                shutil.copyfileobj(upload.file, file)
            saved[path.name] = name
        return Addition(saved, [], text_column or None, encoding or None)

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
    return site.jobs.submit("Removal", lambda _: Removal(id, whole))


@router.get("/document/wholes")
def wholes(project: Opened, id: str) -> dict[str, int]:
    """How many documents go with this `document`, and with its `table`, `file` or `addition`."""
    sizes = {w: len(store_queries.documents_with(project.store, id, w)) for w in (None, *WHOLES)}
    return {whole or "document": size for whole, size in sizes.items()}


@router.get("/additions")
def additions(project: Opened, limit: Limit = 50, skip: Offset = 0) -> list[Added]:
    """What each run or upload added, the newest first."""
    found = project.additions(limit, skip)
    files = texts.files_of(project.store, [each.document for each in found])
    return [Added(**asdict(each), file=files.get(each.document)) for each in found]


def _own_name(upload: UploadFile) -> str:
    """Browsers and curl escape these three characters, and no others."""
    return re.sub("%22|%0A|%0D", lambda found: unquote(found[0]), upload.filename or "upload")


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


@router.get("/job/skipped")
def skipped(site: Served, id: str) -> list[str]:
    """All that a job skipped, each with the cause."""
    return site.jobs.skipped(id)
