"""Routes that give the exports as downloads."""

from dataclasses import dataclass
from itertools import chain

from fastapi import APIRouter
from fastapi.responses import StreamingResponse

from namesakes.errors import NotFoundError
from namesakes.export import FORMATS
from namesakes.web.site import Opened

router = APIRouter(prefix="/exports", tags=["Exporting"])


@dataclass(frozen=True, slots=True)
class Export:
    format: str
    title: str
    about: str
    file_name: str


@router.get("")
def exports() -> list[Export]:
    """The formats of `namesakes export`."""
    return [Export(name, kind.title, kind.about, kind.file_name) for name, kind in FORMATS.items()]


@router.get("/{format}", response_class=StreamingResponse)
def export(project: Opened, format: str) -> StreamingResponse:
    """The whole project in one format, as a download."""
    if not (kind := FORMATS.get(format)):
        raise NotFoundError(f"There is no format {format!r}. Choose from: {', '.join(FORMATS)}")
    if not project.store.head:
        raise NotFoundError("The project has no documents yet, so there is nothing to export")
    chunks = kind.chunks(project)
    first = next(chunks, b"")  # a refusal must come before the headers
    headers = {"Content-Disposition": f'attachment; filename="{kind.file_name}"'}
    return StreamingResponse(chain([first], chunks), headers=headers, media_type=kind.media_type)
