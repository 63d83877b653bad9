"""What screening says of one row, and why."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Any, Literal, NamedTuple, get_args

from namesakes.entities.names import one_line
from namesakes.entities.quotation import best_quotation
from namesakes.export.tables import joined, sheet
from namesakes.kb.entry import Entry
from namesakes.lists.evidence import Context
from namesakes.lists.matcher import Match
from namesakes.lists.name_match import NameMatch
from namesakes.names.matcher import COMPATIBLE
from namesakes.screening.subjects import Known

Status = Literal["hit", "possible", "absent"]
STATUSES: tuple[Status, ...] = get_args(Status)

HIT, POSSIBLE = 0.8, 0.05  # the least scores
_NO_FULL_NAME = 0.75  # the most score by one word or a near miss
_WORTH_SAYING = 0.1  # a rival row's probability
_LEAST_WEIGHT = 0.5  # of a clue that is worth saying
_COMMON = 4.0  # the odds below which a name is too common to show much
_UNUSUAL = 0.25  # the usualness below which a name's variation is worth saying


@dataclass(frozen=True, slots=True)
class Screened:
    """The answer for a row. An absent one has no entity."""

    id: str
    name: str
    status: Status
    score: float  # the probability that the entity is the row's
    entity: str | None = None
    entity_name: str | None = None
    mentions: int = 0
    document_count: int = 0
    forms: tuple[str, ...] = ()  # as the documents write the name, the best fit first
    passage: str | None = None
    doc: str | None = None  # of the passage
    reason: str = "No name in the documents fits."
    other_entities: tuple[str, ...] = ()  # that may be the row's too, the likeliest first
    accepted: bool = False  # whether the user said that the entity is the row's
    rejected: tuple[str, ...] = ()  # the entities that the user said are not


class Finding(NamedTuple):
    """A row's match with one entity."""

    entity: Known
    match: Match
    score: float
    status: Status
    passage: str
    doc: str
    rival: tuple[Entry, float] | None  # the entity's likeliest other row, with its probability

    @classmethod
    def of(
        cls, entity: Known, match: Match, context: Context, rival: tuple[Entry, float] | None
    ) -> "Finding":
        """With the passage that best shows the form that fits."""
        score = min(match.probability, 1 if match.is_named else _NO_FULL_NAME)
        is_possible = score >= POSSIBLE or match.candidate.is_full
        status: Status = "hit" if score >= HIT else "possible" if is_possible else "absent"
        form = next((it.form for it in match.candidate.names), entity.name)
        quotes = [(it, chain["doc"]) for chain in context.chains for it in chain["quotes"]]
        quotes = [it for it in quotes if one_line(it[0]["text"]) == form] or quotes
        passage = best_quotation([quote for quote, _ in quotes], form, [])
        doc = next(doc for quote, doc in quotes if one_line(quote["quotation"]) == passage)
        return cls(entity, match, score, status, passage, doc, rival)


def answer(
    row: Entry, findings: Sequence[Finding], chosen: Container[str], accepted: Container[str] = ()
) -> Screened:
    """`chosen` has the ids that the user linked, and `accepted` the entities for this row."""
    if not findings:
        return Screened(row.id, row.name, "absent", 0.0)

    def is_chosen(it: Finding) -> bool:
        return it.entity.id in accepted or (row.id in chosen and it.entity.id == row.id)

    def merit(it: Finding) -> tuple[object, ...]:
        size = it.entity.mentions if it.status == "hit" else 0
        return not is_chosen(it), STATUSES.index(it.status), -size, -it.score, it.entity.id

    best, *others = sorted(findings, key=merit)
    status, score, reason = best.status, round(best.score, 3), _reason(best)
    if is_chosen(best):
        status, score, reason = "hit", 1.0, "You linked this entity to the row."
        if best.entity.id in accepted:
            reason = f"You accepted it. {_reason(best)}"
    if status == "absent":
        return Screened(row.id, row.name, status, score, reason=reason)
    entity, forms = best.entity, dict.fromkeys(it.form for it in best.match.candidate.names)
    return Screened(
        *(row.id, row.name, status, score, entity.id, entity.name),
        *(entity.mentions, entity.document_count, tuple(forms), best.passage, best.doc, reason),
        other_entities=tuple(it.entity.id for it in others if it.status != "absent"),
        accepted=best.entity.id in accepted,
    )


def _of_name(name: NameMatch, common: bool) -> str:
    form, listed = name.form, name.listed
    if not name.full:
        part = "one word" if name.same else "a short form"
        return f'Only {part} fits: "{form}" for "{listed}"'
    if name.probability < COMPATIBLE:
        return f'"{form}" is only near "{listed}"'
    fits = f'The documents have "{form}"' + ("" if name.same else f', a form of "{listed}"')
    return fits + ", which many may be called" * common


def _reason(finding: Finding) -> str:
    match, candidate = finding.match, finding.match.candidate
    said = [_of_name(name, match.name_odds < _COMMON) for name in candidate.names[:1]]
    against = [clue.text for clue in match.clues if clue.weight < 0]
    if match.usualness < _UNUSUAL:
        against.append(f"the list's other names are seldom {candidate.names[0].variation} here")
    if candidate.share < 0.5:
        against.append(f'most full names of "{finding.entity.name}" do not fit')
    if finding.rival and finding.rival[1] >= _WORTH_SAYING:
        against.append(f"it also fits the row {finding.rival[0].id} ({finding.rival[0].name})")
    favouring = [clue.text for clue in match.clues if clue.weight > _LEAST_WEIGHT]
    sides = {"For": favouring, "Against": against}
    said += [f"{side}: {', and '.join(clues)}" for side, clues in sides.items() if clues]
    return ". ".join(said) + "."


def as_csv(answers: Iterable[Screened]) -> Iterator[bytes]:
    header = [field.name for field in fields(Screened)]
    several = [header.index(name) for name in ("forms", "other_entities", "rejected")]

    def cells(row: tuple[Any, ...]) -> list[Any]:
        flat = list(row)
        for at in several:
            flat[at] = joined(row[at]) if row[at] else None
        return flat

    return sheet(header, map(cells, map(attrgetter(*header), answers)))
