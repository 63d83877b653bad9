"""The record of what the user decided.

A correction pins mentions. Those with one pin must share an entity, and those with different pins
cannot. A mention's pin is that of the last correction that moved it.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from secrets import randbits
from typing import Any, Literal

import orjson
import pyarrow as pa

from namesakes._util.arrow import distinct, without
from namesakes.entities import Edit
from namesakes.project.store_queries import current_ids
from namesakes.records import Kind
from namesakes.store import Store

Action = Literal["merge", "split", "link", "ignore", "confirm", "keep apart", "rename", "kind"]


@dataclass(frozen=True, slots=True)
class Pin:
    label: int = field(default_factory=lambda: randbits(63))
    fixed: bool = False  # whether `kb` is final, even if None; else only until the stack changes
    kb: str | None = None
    ignored: bool = False


@dataclass(frozen=True, slots=True)
class Correction:
    number: int
    time: str  # ISO 8601
    action: Action
    summary: str  # in words
    entities: list[str]  # those that it made or changed, by their ids at the time
    pins: list[Pin] = field(default_factory=list)
    before: dict[str, int | None] = field(default_factory=dict)  # the entities then, and their pins
    names: dict[str, str | None] = field(default_factory=dict)  # None: no longer renamed
    kinds: dict[str, Kind | None] = field(default_factory=dict)
    stack: str = ""  # the fingerprint of the knowledge bases then
    run: int = 0  # how many runs the project had had


def _parse(text: str) -> Correction:
    fields: dict[str, Any] = orjson.loads(text)
    fields["pins"] = [Pin(**pin) for pin in fields["pins"]]
    return Correction(**fields)


def read_log(store: Store) -> list[Correction]:
    """The oldest first."""
    return [_parse(text) for (text,) in store.find("corrections", ["json"], order=["number"])]


def pins_of(log: Iterable[Correction]) -> dict[int, Pin]:
    return {pin.label: pin for correction in log for pin in correction.pins}


def pinned_mentions(store: Store, log: Iterable[Correction]) -> pa.Table:
    """Each `mention` that has a `pin`. One that was absent when its pin was replaced has none."""
    replaced = [label for correction in log for label in correction.before.values()]
    moves = store.table("moves", columns=["mention", "pin", "correction"])
    moves = without(moves, "pin", pa.array(replaced, pa.int64()))
    return distinct(moves.sort_by([("correction", "descending")]), "mention")


def choices(store: Store, log: Sequence[Correction]) -> dict[str, Edit]:
    """The names and kinds that the user chose, by the ids that the entities have now."""
    names, kinds = _latest(store, (c.names for c in log)), _latest(store, (c.kinds for c in log))
    return {id: Edit(names.get(id), kinds.get(id)) for id in {*names, *kinds}}


def _latest(store: Store, changes: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for id, value in (item for change in changes for item in change.items()):
        values.pop(id, None)
        values[id] = value
    current = current_ids(store, values)
    return {current[id]: value for id, value in values.items() if value}


def edits_of(
    log: Iterable[Correction], labels: Mapping[str, int | None], chosen: dict[str, Edit]
) -> dict[str, Edit]:
    """For the entities that have these pins' labels, or these choices."""
    pins = pins_of(log)
    return chosen | {
        id: replace(chosen.get(id, Edit()), pin=label, ignored=pins[label].ignored)
        for id, label in labels.items()
        if label is not None and label in pins
    }
