"""Routes that correct the project, each by the call of that name on `Project.corrections`."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Body, Depends
from pydantic import BaseModel, Field

from namesakes.errors import NotFoundError
from namesakes.project.correction_log import Action, Correction
from namesakes.project.corrections import Corrections
from namesakes.records import Kind
from namesakes.web.limits import LAST_OFFSET, MOST_SPLIT, Limit, Offset
from namesakes.web.site import Opened

router = APIRouter(prefix="/corrections", tags=["Correcting"])

Given = Annotated[str, Body(embed=True, min_length=1)]


class Place(BaseModel):
    doc: str = Field(min_length=1)
    start: int = Field(ge=0, le=LAST_OFFSET)
    end: int = Field(ge=0, le=LAST_OFFSET)


class Link(BaseModel):
    entity: str = Field(min_length=1)
    kb: str | None = Field(min_length=1)  # null must be said, or a misspelt field would unlink


@dataclass(frozen=True, slots=True)
class Change:
    number: int
    time: str
    action: Action
    summary: str
    entities: list[str]  # the one to look at next comes first


def _change(made: Correction) -> Change:
    """Without its pins, whose labels are too large for JavaScript and of no use to a client."""
    return Change(made.number, made.time, made.action, made.summary, made.entities)


def _corrections(project: Opened) -> Corrections:
    if not project.store.head:
        raise NotFoundError("The project has no documents yet, so there is nothing to correct")
    return project.corrections


Editing = Annotated[Corrections, Depends(_corrections)]


@router.get("")
def history(project: Opened, limit: Limit = 50, skip: Offset = 0) -> list[Change]:
    """The corrections that hold, the newest first."""
    return list(map(_change, project.corrections.history()[::-1][skip : skip + limit]))


@router.post("/merge")
def merge(corrections: Editing, entity: Given, into: Given) -> Change:
    """Join two entities. The result keeps a link that either has, and that of `into` first."""
    return _change(corrections.merge(entity, into))


@router.post("/split")
def split(
    corrections: Editing,
    mentions: Annotated[list[Place], Body(max_length=MOST_SPLIT)],
    into: Annotated[str | None, Body(min_length=1)] = None,
) -> Change:
    """Move some mentions of one entity into a new entity, or into another."""
    return _change(corrections.split([(m.doc, m.start, m.end) for m in mentions], into))


@router.post("/link")
def link(corrections: Editing, link: Link) -> Change:
    """Link to an entry of the knowledge base, by id or Wikipedia title, or with null to none."""
    return _change(corrections.link(link.entity, link.kb))


@router.post("/rename")
def rename(corrections: Editing, entity: Given, name: Given) -> Change:
    """Give an entity another name. The old one stays as an alias."""
    return _change(corrections.rename(entity, name))


@router.post("/set-kind")
def set_kind(corrections: Editing, entity: Given, kind: Annotated[Kind, Body()]) -> Change:
    """Say that an entity is a person, an organization or of another kind."""
    return _change(corrections.set_kind(entity, kind))


@router.post("/ignore")
def ignore(corrections: Editing, entity: Given) -> Change:
    """Mark as no entity, which leaves it out of searches and exports."""
    return _change(corrections.ignore(entity))


@router.post("/confirm")
def confirm(corrections: Editing, entity: Given) -> Change:
    """Say that an entity's mentions and link are right. This also restores an ignored one."""
    return _change(corrections.confirm(entity))


@router.post("/keep-apart")
def keep_apart(corrections: Editing, entity: Given, other: Given) -> Change:
    """Say that two entities are not one."""
    return _change(corrections.keep_apart(entity, other))


@router.post("/undo")
def undo(corrections: Editing, number: Annotated[int | None, Body(embed=True)] = None) -> Change:
    """Take back the last correction, or an earlier one that no later one builds on."""
    return _change(corrections.undo(number))
