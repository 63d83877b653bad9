"""The corrections of a store of format 1, which release 0.1.0 wrote.

It knew a corrected mention by a hash, and kept chosen names and kinds by entity id.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import orjson

from namesakes._util.digests import digest
from namesakes.entities.ids import is_nil
from namesakes.project.corrected_spans import DISMISSED, SPANS
from namesakes.project.correction_log import Correction, Pin
from namesakes.project.store_queries import current_ids
from namesakes.records import KINDS
from namesakes.store import Store
from namesakes.store.base import Where

Row = dict[str, Any]

_MOVE = ("mention", "doc", "pin", "was", "confidence")
_CHOICES = {"name": "names", "kind": "kinds"}  # a pin's fields, and where a correction had them
_WORDING = re.compile(
    r"(^(?:Merged|(?:Moved|Split off) \S+ mentions? of|Linked|Marked|Confirmed|Kept|Renamed"
    rf"|Set the kind of) | to (?:no entry|{'|'.join(KINDS)})$| as no entity$"
    r"| (?:into|to|apart from) )"
)


class Conversion:
    """The corrections in the present format, where a rename or a kind has a pin like the rest."""

    def __init__(self, store: Store, view: Store) -> None:
        """`view` shows the store's mentions with the present columns."""
        self._store, self._view = store, view
        texts = store.find("corrections", ["json"], order=["number"])
        self._old: list[Row] = [orjson.loads(text) for (text,) in texts]
        self._pins: dict[int | None, Pin] = {}
        self._sources: dict[int, Where] = {}  # for a choice, the moves or mentions that it holds
        self.labels: dict[str, int] = {}  # of the entities whose last correction was a choice
        log = [self._moving(old) if old["pins"] else self._choosing(old) for old in self._old]
        self._keep_last_choices()
        self.log = [replace(c, pins=[self._pins[pin.label] for pin in c.pins]) for c in log]

    @cached_property
    def spans(self) -> list[Row]:
        """A mention that a changed text has lost needs attention, if its pin is still in force."""
        moves = {c.number: self._moves(c.number) for c in self.log}
        docs = {move["doc"] for some in moves.values() for move in some}
        mentions = {row["mention"]: row for row in self._view.rows("mentions", {"doc": [*docs]})}
        replaced = {label for c in self.log for label in c.before.values()}
        vouched: set[int] = set()
        rows = []
        for correction in self.log:
            is_choice = correction.number in self._sources
            for move in moves[correction.number]:
                id, label = move["mention"], correction.pins[0].label if is_choice else move["pin"]
                if not is_choice:
                    vouched.add(id)
                lost = {"lost": digest(id), "start": 0, "end": 0, "text": "", "context": ""}
                row = mentions.get(id, lost | {"settled": DISMISSED if label in replaced else None})
                row = row | {"correction": correction.number, "pin": label, "entity": move["was"]}
                row |= {"doc": move["doc"], "confidence": move["confidence"]}
                rows.append(dict.fromkeys(SPANS.names) | row | {"checked": int(id in vouched)})
        return rows

    def _moves(self, number: int) -> list[Row]:
        where = self._sources.get(number, {"correction": number})
        if "entity" in where:
            rows = self._view.rows("mentions", where)
            return [row | {"was": row["entity"]} for row in rows]
        found = self._store.find("moves", _MOVE, where)
        return [dict(zip(_MOVE, values, strict=True)) for values in found]

    def _moving(self, old: Row) -> Correction:
        """An entity kept its own choices, or else got those of the entities that it absorbed."""
        pins, before = [], old["before"]
        absorbed = [id for id in before if id not in old["entities"]]
        for id, fields in zip(old["entities"], old["pins"], strict=True):
            earlier = [
                self._pins[before[o]] for o in (id, *absorbed) if before.get(o) in self._pins
            ]
            chosen: Row = {
                field: next(filter(None, (getattr(pin, field) for pin in earlier)), None)
                for field, changes in _CHOICES.items()
                if None not in old[changes].values() or id in old[changes]
            }
            pin = Pin(**fields, **chosen, stack=old["stack"])
            if pin.ignored:  # its link is still known from the id that it had
                links = [o for o in absorbed if not is_nil(o)] if old["action"] == "ignore" else []
                kb = next(filter(None, [*links, *(p.kb for p in earlier if p.ignored)]), None)
                pin = replace(pin, kb=kb, fixed=bool(kb))
            pins.append(self._pins.setdefault(pin.label, pin))
        return _correction(old, pins, before)

    def _choosing(self, old: Row) -> Correction:
        """It holds the mentions that the entity had at its next correction, or has now."""
        label, (id,) = int(digest(old["number"], old["time"])[:15], 16), old["entities"]
        following = [c for c in self._old if c["number"] > old["number"]]
        ids = list(self._heirs(id))
        if found := [(c, heir) for heir in ids for c in following if heir in c["before"]]:
            later, id = found[0]
            earlier, later["before"][id] = later["before"][id], label
            self._sources[old["number"]] = {"correction": later["number"], "was": id}
        else:
            id = ids[-1]
            stored = self._store.mapping("entities", "id", "pin", {"id": id})
            earlier, self.labels[id] = self.labels.get(id, stored.get(id)), label
            self._sources[old["number"]] = {"entity": id}
        plain = Pin(kb=None if is_nil(id) else id, stack=self._store.head["stack"])
        chosen = {field: v for field, changes in _CHOICES.items() for v in old[changes].values()}
        self._pins[label] = replace(self._pins.get(earlier, plain), label=label, **chosen)
        return _correction(old | {"entities": [id]}, [self._pins[label]], {id: earlier})

    def _heirs(self, id: str) -> Iterator[str]:
        """The id, and then each that it led to."""
        yield id
        for (heir,) in list(self._store.find("redirects", ["new"], {"old": id})):
            yield from self._heirs(heir)

    def _keep_last_choices(self) -> None:
        """Each entity keeps the name and kind that format 1 showed: the last that was chosen."""
        chosen: defaultdict[str, Row] = defaultdict(lambda: dict.fromkeys(_CHOICES))
        for field, changes in _CHOICES.items():
            values: Row = {}
            for id, value in (item for old in self._old for item in old[changes].items()):
                values.pop(id, None)
                values[id] = value
            current = current_ids(self._store, values)
            for id, value in values.items():
                chosen[current[id]] |= {field: value} if value else {}
        labels = self._store.mapping("entities", "id", "pin", {"pin": list(self._pins)})
        for id, label in (labels | self.labels).items():
            self._pins[label] = replace(self._pins[label], **chosen[id])


def _correction(old: Row, pins: list[Pin], before: dict[str, int | None]) -> Correction:
    parts = _WORDING.split(old["summary"])  # names, with the words between them
    wording = "".join(part if at % 2 else "{}" * bool(part) for at, part in enumerate(parts))
    names = list(filter(None, parts[::2]))
    fields = old["number"], old["time"], old["action"], wording, names, old["entities"]
    return Correction(*fields, pins, before, old["run"])
