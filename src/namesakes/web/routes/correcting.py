"""Routes that correct the project, each by the call of that name on `Project.corrections`."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Body, Depends
from pydantic import BaseModel, Field

from namesakes.errors import NotFoundError
from namesakes.project.attention import Notice
from namesakes.project.correction_log import Action, Correction
from namesakes.project.corrections import Corrections, Side
from namesakes.records import Kind
from namesakes.web.limits import LAST_OFFSET, MOST_CHOSEN, Limit, Offset
from namesakes.web.site import Opened

router = APIRouter(prefix="/corrections", tags=["Correcting"])

Given = Annotated[str, Body(embed=True, min_length=1)]
Perhaps = Annotated[str | None, Body(min_length=1)]
Position = Annotated[int, Body(ge=0, le=LAST_OFFSET)]
Selected = Annotated[str | None, Body(description="The span's text as it was shown")]


class Place(BaseModel):
    doc: str = Field(min_length=1)
    start: int = Field(ge=0, le=LAST_OFFSET)
    end: int = Field(ge=0, le=LAST_OFFSET)

    @property
    def span(self) -> tuple[str, int, int]:
        return self.doc, self.start, self.end


Places = Annotated[list[Place], Body(max_length=MOST_CHOSEN)]
Versions = Annotated[
    dict[str, str] | None,
    Body(
        max_length=MOST_CHOSEN,
        description="By id, the `version` of each entity concerned, as it was shown. "
        "If one has changed or is missing, the correction is refused as stale",
    ),
]
Shown = Annotated[
    list[Place] | None,
    Body(max_length=MOST_CHOSEN, description="If given, only these mentions count as checked"),
]


class Link(BaseModel):
    entity: str = Field(min_length=1)
    kb: str | None = Field(min_length=1)  # null must be said, or a misspelt field would unlink
    versions: Versions = None
    shown: Shown = None


@dataclass(frozen=True, slots=True)
class Attention:
    total: int
    notices: list[Notice]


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


def _corrections(project: Opened, versions: Versions = None, shown: Shown = None) -> Corrections:
    if not project.store.head:
        raise NotFoundError("The project has no documents yet, so there is nothing to correct")
    spans = None if shown is None else [place.span for place in shown]
    return project.corrections.as_seen(versions, spans)


Editing = Annotated[Corrections, Depends(_corrections)]


@router.get("")
def history(project: Opened, limit: Limit = 50, skip: Offset = 0) -> list[Change]:
    """The corrections that hold, the newest first."""
    return list(map(_change, project.corrections.history()[::-1][skip : skip + limit]))


@router.post("/merge")
def merge(
    corrections: Editing, entity: Given, into: Given, link: Annotated[Side, Body()] = "into"
) -> Change:
    """Join two entities. The result has the name and kind of `into`, and the link of `link`."""
    return _change(corrections.merge(entity, into, link))


@router.post("/split")
def split(corrections: Editing, mentions: Places, into: Perhaps = None) -> Change:
    """Move some mentions of one entity into a new entity, or into another."""
    return _change(corrections.split([mention.span for mention in mentions], into))


@router.post("/link")
def link(project: Opened, link: Link) -> Change:
    """Link to an entry, by id or Wikipedia title, or with null to none. One in use merges."""
    return _change(_corrections(project, link.versions, link.shown).link(link.entity, link.kb))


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


@router.post("/mark")
def mark(
    corrections: Editing,
    doc: Given,
    start: Position,
    end: Position,
    entity: Perhaps = None,
    everywhere: Annotated[bool, Body()] = False,
    text: Selected = None,
) -> Change:
    """Make a span a mention of an entity or of a new one, and perhaps its other occurrences."""
    return _change(corrections.mark(doc, start, end, entity, everywhere=everywhere, text=text))


@router.post("/unmark")
def unmark(corrections: Editing, mentions: Places) -> Change:
    """Say that these spans are no names."""
    return _change(corrections.unmark([mention.span for mention in mentions]))


@router.post("/resize")
def resize(
    corrections: Editing, mention: Place, start: Position, end: Position, text: Selected = None
) -> Change:
    """Move a mention's ends."""
    return _change(corrections.resize(mention.span, start, end, text=text))


@router.post("/cut")
def cut(
    corrections: Editing,
    mention: Place,
    at: Annotated[int | tuple[int, int], Body()],
    into: Annotated[tuple[str | None, str | None], Body()] = (None, None),
) -> Change:
    """Make two mentions of one, at an offset or around a stretch. Null is a new entity."""
    return _change(corrections.cut(mention.span, at, into))


@router.post("/never-a-name")
def never_a_name(
    corrections: Editing, text: Given, pattern: Annotated[bool, Body()] = False
) -> Change:
    """Remove every mention that is this string or matches this RE2 pattern, in later texts too."""
    return _change(corrections.never_a_name(text, pattern=pattern))


@router.get("/attention")
def attention(
    project: Opened, limit: Limit = 50, skip: Offset = 0, id: str | None = None
) -> Attention:
    """What runs could not keep on its words or its entry with certainty: all, or one by `id`."""
    notices = [n for n in project.corrections.needing_attention() if id in (None, n.id)]
    return Attention(len(notices), notices[skip : skip + limit])


@router.post("/dismiss", status_code=204)
def dismiss(
    corrections: Editing, notices: Annotated[list[str], Body(max_length=MOST_CHOSEN)]
) -> None:
    """Give up what these notices say was lost. The rest of their corrections holds."""
    corrections.dismiss(*notices)


@router.post("/redo")
def redo(
    corrections: Editing,
    notice: Given,
    doc: Given,
    start: Position,
    end: Position,
    text: Selected = None,
) -> Change:
    """Make a correction again, on the span where its lost words are now."""
    return _change(corrections.redo(notice, doc, start, end, text=text))


@router.post("/undo")
def undo(corrections: Editing, number: Annotated[int | None, Body(embed=True)] = None) -> Change:
    """Take back the last correction, or an earlier one that no later one builds on."""
    return _change(corrections.undo(number))
