"""The route that screens a list against the project."""

import re
import shutil
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Form, UploadFile
from fastapi.responses import StreamingResponse

from namesakes.errors import NamesakesError, NotFoundError
from namesakes.read.streams import ending
from namesakes.screening import STATUSES, Screened, Status, as_csv, screen
from namesakes.web.site import Opened

router = APIRouter(tags=["Screening"])

_FOR_DOCUMENTS = ", or for documents give --encoding"  # the readers' advice, of no use for a list


@dataclass(frozen=True, slots=True)
class Screening:
    counts: dict[Status, int]  # of all the rows
    rows: list[Screened]


@router.post("/screen", response_model=Screening)
def screen_list(
    project: Opened,
    file: UploadFile,
    status: Annotated[list[Status] | None, Form()] = None,
    format: Annotated[Literal["json", "csv"], Form()] = "json",
) -> Screening | StreamingResponse:
    """As `namesakes screen`, for all rows or those of each `status`. The list is not kept."""
    if not project.store.head:
        raise NotFoundError("The project has no documents yet, so there is nothing to screen")
    name = file.filename or "list"
    with TemporaryDirectory(prefix="namesakes-") as folder:
        path = Path(folder, "list" + re.sub(r"[^a-z0-9.]", "_", ending(name)[:20]))
        with path.open("wb") as saved:
            shutil.copyfileobj(file.file, saved)
        try:
            answers = screen(project, path)
        except NamesakesError as error:
            cause = str(error).replace(_FOR_DOCUMENTS, "").replace(str(path), name)
            raise NamesakesError(cause) from None
    rows = [answer for answer in answers if answer.status in (status or STATUSES)]
    if format == "csv":
        headers = {"Content-Disposition": 'attachment; filename="screening.csv"'}
        return StreamingResponse(as_csv(rows), headers=headers, media_type="text/csv")
    counts = Counter(answer.status for answer in answers)
    return Screening({each: counts[each] for each in STATUSES}, rows)


@router.post("/screen/verdict", status_code=204)
def verdict(
    project: Opened,
    row: Annotated[str, Body()],
    name: Annotated[str, Body()],
    entity: Annotated[str, Body()],
    accepted: Annotated[bool | None, Body()] = None,
) -> None:
    """Accept or reject an entity for the row with this id and name. Null takes that back."""
    project.judge(row, name, entity, accepted)
