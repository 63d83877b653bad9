"""Routes that find documents by their words, entities, dates and folders."""

from itertools import chain
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import StreamingResponse

from namesakes.errors import NamesakesError
from namesakes.export.passages import passages_csv
from namesakes.export.profile import profile_html
from namesakes.project.catalogue import page_of_ids
from namesakes.project.correspondence import Contact
from namesakes.project.paths import Paths
from namesakes.project.relations import Relation
from namesakes.project.selection import Hit, Selection, Timeline, Within, as_hit
from namesakes.project.texts import listings
from namesakes.web.limits import Limit, Offset, Words
from namesakes.web.site import Opened

router = APIRouter(tags=["Finding"])

_FILTERS = ("text", "entity", "since", "until", "folder", "within")


def _selection(
    project: Opened,
    text: Words = "",
    entity: Annotated[list[str], Query(max_length=20)] = [],  # noqa: B006
    since: Words = "",
    until: Words = "",
    folder: Words = "",
    within: Within = "document",
) -> Selection:
    return project.find(text, entity, since=since, until=until, folder=folder, within=within)


Selected = Annotated[Selection, Depends(_selection)]


def _attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}


@router.get("/documents")
def documents(
    request: Request,
    project: Opened,
    selection: Selected,
    q: Words = "",
    limit: Limit = 30,
    skip: Offset = 0,
    passages: Annotated[int, Query(ge=0, le=1000)] = 3,
) -> list[Hit]:
    """By date, the documents with the words and "phrases" of `text`, and with each `entity`.

    With no filter, all in natural order, or those whose id, title or file has each word of `q`.
    """
    if not any(map(request.query_params.get, _FILTERS)):
        return list(map(as_hit, listings(project.store, page_of_ids(project, q, limit, skip))))
    if q:
        raise NamesakesError("`q` filters titles, and goes with no other filter. Use `text`.")
    return list(selection.hits(limit, skip, passages))


@router.get("/documents/timeline")
def timeline(selection: Selected) -> Timeline:
    """How many documents pass the filters of `documents`, and when they are dated."""
    return selection.timeline()


@router.get("/documents/csv", response_class=StreamingResponse)
def documents_csv(selection: Selected) -> StreamingResponse:
    """Every passage that the filters of `documents` find, as a download."""
    chunks = passages_csv(selection)
    first = next(chunks) + next(chunks)  # a refusal must come before the headers
    kind = "text/csv; charset=utf-8"
    return StreamingResponse(chain([first], chunks), 200, _attachment("passages.csv"), kind)


@router.get("/entity/correspondents")
def correspondents(project: Opened, id: str, limit: Limit = 50) -> list[Contact]:
    """Whom an entity wrote to or heard from. `documents?within=exchange` has their messages."""
    return project.correspondents(id, limit)


@router.get("/entity/profile", response_class=Response)
def profile(project: Opened, id: str) -> Response:
    """An entity's profile with its sources, as one HTML file to download."""
    html = profile_html(project, id)
    return Response(html, headers=_attachment("profile.html"), media_type="text/html")


@router.post("/upgrade", status_code=204)
def upgrade(project: Opened) -> None:
    """Migrate a project of an older release, which indexes its words and dates."""
    project.upgrade()


@router.get("/entity/relations")
def stated_relations(project: Opened, id: str, other: str | None = None) -> list[Relation]:
    """What up to 300 documents state of an entity, or of it and an `other`, with the sentences."""
    return project.relations(project.entity(id).id, other)


@router.get("/entity/paths")
def paths(project: Opened, id: str, other: str) -> Paths:
    """The shortest paths to another entity, through people and bodies that share passages."""
    return project.paths(id, other)
