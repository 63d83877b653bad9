"""The record of what the user decided.

A pin is an entity as a correction left it: its link, its chosen name and kind, and through the
table "spans" the words that mention it. Mentions with one pin must share an entity, and those with
different pins cannot. A later correction of the entity replaces its pin with a new one.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from secrets import randbits
from typing import TYPE_CHECKING, Any, Literal

import orjson
import pyarrow as pa

from namesakes.entities import Edit
from namesakes.kb.list_rows import ListRow
from namesakes.records import Kind
from namesakes.store import Store
from namesakes.store.tables import TABLES

if TYPE_CHECKING:
    from namesakes.mentions.never_names import NeverNames

EntityAction = Literal[
    "merge", "split", "link", "ignore", "confirm", "keep apart", "rename", "kind"
]
SpanAction = Literal["mark", "unmark", "resize", "cut", "never a name"]
Action = EntityAction | SpanAction

KEEPING_APART = ("split", "keep apart")
_MAY_ABSORB = ("merge", "split", "link", "ignore", "confirm")


def new_label() -> int:
    return randbits(62) + 1


@dataclass(frozen=True, slots=True)
class Pin:
    label: int = field(default_factory=new_label)
    kb: str | None = None
    fixed: bool = False  # whether `kb` is final, even if None
    stack: str = ""  # if not, it holds while the knowledge bases have this fingerprint
    row: ListRow | None = None  # the linked row of a list, if that has no id of its own
    lapsed: bool = False  # the knowledge bases no longer have the entry
    ignored: bool = False  # it keeps its link for when it is restored
    name: str | None = None
    kind: Kind | None = None


@dataclass(frozen=True, slots=True)
class Rule:
    """A string or a pattern that is never a name."""

    text: str
    pattern: bool

    def never_names(self) -> "NeverNames":
        from namesakes.mentions.never_names import NeverNames

        return NeverNames.of(self.text, self.pattern)


@dataclass(frozen=True, slots=True)
class Correction:
    number: int
    time: str  # ISO 8601
    action: Action
    wording: str  # of the summary, with {} for each name
    names: list[str]
    entities: list[str]  # that it made or changed, by their ids then; first one for each pin
    pins: list[Pin]
    before: dict[str, int | None]  # the entities that it found, and the labels of their pins
    run: int  # how many runs the project had had
    rule: Rule | None = None

    @property
    def summary(self) -> str:
        return self.wording.format(*self.names)


def _parse(text: str) -> Correction:
    fields: dict[str, Any] = orjson.loads(text)
    for pin in fields["pins"]:
        pin["row"] = pin["row"] and ListRow(**pin["row"])
    fields["pins"] = [Pin(**pin) for pin in fields["pins"]]
    fields["rule"] = fields["rule"] and Rule(**fields["rule"])
    return Correction(**fields)


def read_log(store: Store) -> list[Correction]:
    """The oldest first."""
    return [_parse(text) for (text,) in store.find("corrections", ["json"], order=["number"])]


def log_rows(log: Iterable[Correction]) -> pa.Table:
    rows = [{"number": c.number, "json": orjson.dumps(c).decode()} for c in log]
    return pa.Table.from_pylist(rows, TABLES["corrections"].schema)


def update_log(store: Store, stored: Sequence[Correction], log: Sequence[Correction]) -> None:
    """Write the differences between the stored log and what it is to be."""
    old, new = ({c.number: c for c in some} for some in (stored, log))
    store.delete("corrections", {"number": [n for n in old if old[n] != new.get(n)]})
    store.insert("corrections", log_rows(new[n] for n in new if new[n] != old.get(n)))


def pins_of(log: Iterable[Correction]) -> dict[int, Pin]:
    """All of them by label, the replaced ones too."""
    return {pin.label: pin for correction in log for pin in correction.pins}


def pins_in_force(log: Sequence[Correction]) -> dict[int, Pin]:
    replaced = {label for correction in log for label in correction.before.values()}
    return {label: pin for label, pin in pins_of(log).items() if label not in replaced}


def last_heirs(log: Sequence[Correction]) -> dict[int, int]:
    """For each label, that of the last pin which took over its entity, or else itself."""
    heirs = {label: label for label in pins_of(log)}
    for correction in reversed(log):
        own = dict(zip(correction.entities, correction.pins, strict=False))
        absorbing = correction.pins[0] if correction.action in _MAY_ABSORB and own else None
        for id, label in correction.before.items():
            if label and (heir := own.get(id, absorbing)):
                heirs[label] = heirs[heir.label]
    return heirs


def edits_of(log: Iterable[Correction], labels: Mapping[str, int | None]) -> dict[str, Edit]:
    """For the entities that have these pins' labels."""
    pins = pins_of(log)
    held = {id: pins[label] for id, label in labels.items() if label and label in pins}
    return {id: Edit(pin.name, pin.kind, pin.label, pin.ignored) for id, pin in held.items()}
