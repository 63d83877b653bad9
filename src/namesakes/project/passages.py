"""The passages of a document in which some words and entities stand together."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from operator import attrgetter, itemgetter

from namesakes.project.results import TEXT_ORDER
from namesakes.project.texts import CONTEXT, sides
from namesakes.records import Document, Span
from namesakes.store import Store

PASSAGE = 1000  # characters on each side of a mention
_START = attrgetter("start")


@dataclass(frozen=True, slots=True)
class Spot:
    """A mention of an entity that was asked for, or with no entity, words that were."""

    start: int
    end: int
    entity: str | None = None


@dataclass(frozen=True, slots=True)
class Passage:
    """`text` runs from its first spot to its last. Offsets count from the document's start."""

    start: int
    end: int
    page: int | None
    before: str
    text: str
    after: str
    spots: list[Spot]


Spots = Sequence[Sequence[Spot]]
"""For each thing that was asked for, its spots in order."""


def spots_of(store: Store, entity: str, docs: list[str]) -> dict[str, list[Spot]]:
    """Its mentions in those of these documents that have any."""
    rows = store.find("mentions", TEXT_ORDER, {"entity": entity, "doc": docs}, TEXT_ORDER)
    return {
        doc: [Spot(start, end, entity) for _, start, end in own]
        for doc, own in groupby(rows, itemgetter(0))
    }


def shared_spans(spots: Spots) -> list[Span]:
    """Where all the others are within PASSAGE of the first. Of such neighbours, the shortest."""
    if not (spots and all(spots)):
        return []
    first, *others = spots
    groups: list[tuple[int, Span]] = []
    for centre in first:
        near = [centre, *(_nearest(some, centre.start) for some in others)]
        if any(abs(spot.start - centre.start) > PASSAGE for spot in near):
            continue
        start, end = min(map(_START, near)), max(spot.end for spot in near)
        if not groups or centre.start - groups[-1][0] > (PASSAGE if others else CONTEXT):
            groups.append((centre.start, (start, end)))
            continue
        opened, held = groups[-1]
        if not others:
            groups[-1] = opened, (held[0], max(end, held[1]))
        elif end - start < held[1] - held[0]:
            groups[-1] = opened, (start, end)
    return [span for _, span in groups]


def _nearest(spots: Sequence[Spot], start: int) -> Spot:
    at = bisect_left(spots, start, key=_START)
    return min(spots[max(at - 1, 0) : at + 1], key=lambda spot: abs(spot.start - start))


def passages(document: Document, spots: Spots, spans: Sequence[Span]) -> list[Passage]:
    text, ordered = document.text, sorted(chain(*spots), key=lambda spot: (spot.start, -spot.end))
    found = []
    for start, end in spans:
        inside: list[Spot] = []
        first, last = (bisect_left(ordered, at, key=_START) for at in (start, end))
        for spot in ordered[first:last]:
            if spot.end <= end and not (inside and spot.start < inside[-1].end):
                inside.append(spot)
        before, after = sides(text, start, end)
        page = bisect_right(document.pages or (), start) or None
        found.append(Passage(start, end, page, before, text[start:end], after, inside))
    return found
