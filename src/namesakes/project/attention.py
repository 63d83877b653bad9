"""The corrections that runs could not keep on their words or their entry."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import itemgetter
from typing import Literal

from namesakes.errors import NotFoundError
from namesakes.project.corrected_spans import DISMISSED, REMOVED, lost_spans, settle
from namesakes.project.correction_log import (
    Correction,
    Pin,
    last_heirs,
    pins_in_force,
    read_log,
    update_log,
)
from namesakes.records import is_listed
from namesakes.store import Store


@dataclass(frozen=True, slots=True)
class Notice:
    """Words that were corrected and cannot be found again for certain, or a link with no entry."""

    id: str
    lost: Literal["mention", "removal", "link"]  # a removal is a span that was said to be no name
    corrections: list[int]  # the numbers of those that it affects
    summary: str  # of the last of them
    entity: str | None  # None if it has no mention left
    text: str  # the words; of a link, the row's name or the entry's id
    doc: str | None = None
    start: int | None = None  # in the document's earlier text
    context: str | None = None  # the same


def notices(store: Store) -> list[Notice]:
    """Links first, then spans by document and position."""
    log = read_log(store)
    by_number, heirs = {c.number: c for c in log}, last_heirs(log)
    holders = store.mapping("entities", "pin", "id", {"pin": list(pins_in_force(log))})
    found = [
        Notice(_id(pin), "link", [c.number], c.summary, holders.get(pin.label), _entry_name(pin))
        for c, pin in _lapsed(log)
    ]
    rows = [row for row in lost_spans(store).to_pylist() if row["settled"] is None]
    rows.sort(key=itemgetter("doc", "start", "lost", "correction"))
    for id, (*earlier, last) in groupby(rows, itemgetter("lost")):
        numbers = [row["correction"] for row in (*earlier, last)]
        notice = Notice(
            *(id, "removal" if last["pin"] == REMOVED else "mention", numbers),
            summary=by_number[last["correction"]].summary,
            entity=holders.get(heirs.get(last["pin"])),
            **{field: last[field] for field in ("text", "doc", "start", "context")},
        )
        found.append(notice)
    return found


def find_notices(store: Store, ids: Collection[str]) -> list[Notice]:
    known = {notice.id: notice for notice in notices(store)}
    if missing := [id for id in ids if id not in known]:
        raise NotFoundError(f"No correction needs attention under the id {missing[0]!r}")
    return [known[id] for id in ids]


def dismiss(store: Store, ids: Collection[str]) -> None:
    """What remains of their corrections still holds. A row of a list gives way to no namesake."""
    dismissed = {notice.id for notice in find_notices(store, ids)}
    settle(store, dismissed, DISMISSED)

    def settled(pin: Pin) -> Pin:
        if _id(pin) not in dismissed:
            return pin
        return replace(pin, kb=None, fixed=is_listed(pin.kb), stack="", row=None, lapsed=False)

    log = read_log(store)
    update_log(store, log, [replace(c, pins=list(map(settled, c.pins))) for c in log])


def _lapsed(log: Sequence[Correction]) -> list[tuple[Correction, Pin]]:
    in_force = pins_in_force(log)
    pins = ((correction, pin) for correction in log for pin in correction.pins)
    return [(c, pin) for c, pin in pins if pin.lapsed and not pin.ignored and pin.label in in_force]


def _id(pin: Pin) -> str:
    return f"link-{pin.label:x}"


def _entry_name(pin: Pin) -> str:
    return pin.row.name if pin.row else str(pin.kb)
