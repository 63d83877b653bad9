"""Takes a correction back."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from namesakes._util.arrow import with_columns
from namesakes.errors import NamesakesError
from namesakes.project.corrected_spans import (
    REMOVED,
    at_places,
    held_by,
    lost_spans,
    placed,
    settle,
    stretches_of,
)
from namesakes.project.correction_log import Correction, Pin, pins_of, update_log
from namesakes.project.new_mentions import analysed_mentions, overlapping
from namesakes.project.revision import Revision
from namesakes.project.store_queries import current_ids
from namesakes.records import ASSIGNMENTS

_CHOSEN = {"rename": "name", "kind": "kind"}  # the field of a pin that each of these actions sets


def undo(revision: Revision, correction: Correction) -> Correction:
    """The correction, with the entities that taking it back has changed."""
    undoing = _Undoing(revision, correction)
    if not (later := undoing.obstacles()):
        return undoing.revert()
    if correction.action in _CHOSEN and undoing.is_built_on():
        return undoing.withdraw_choice()
    raise NamesakesError(f"First undo correction {later[-1].number}: {later[-1].summary}")


class _Undoing:
    def __init__(self, revision: Revision, correction: Correction) -> None:
        self._revision, self._store, self._correction = revision, revision.store, correction
        self._spans = placed(self._store.table("spans", {"correction": correction.number}))
        removed = pc.and_(pc.equal(self._spans["pin"], REMOVED), self._spans["entity"].is_valid())
        self._removed = self._spans.filter(removed)
        self._own = {pin.label for pin in correction.pins}
        where = {"pin": list(self._own)}
        self._holders: dict[int, str] = self._store.mapping("entities", "pin", "id", where)

    def obstacles(self) -> list[Correction]:
        """Later corrections that build on it, or hold what it would return mentions to."""
        held = set(self._revision.labels(self._homes().values()).values())
        spans = placed(self._store.table("spans", {"doc": self._removed["doc"].to_pylist()}))
        rows = [number for _, number in overlapping(spans, stretches_of(self._removed))]
        in_the_way = set(spans["correction"].take(pa.array(rows, pa.int64())).to_pylist())
        return [
            other
            for other in self._revision.log
            if other.number > self._correction.number
            and (
                self._own.intersection(other.before.values())
                or held.intersection(pin.label for pin in other.pins)
                or other.number in in_the_way
                or self._would_forbid(other)
            )
        ]

    def is_built_on(self) -> bool:
        """Whether a later correction has replaced one of its pins."""
        return any(self._own.intersection(other.before.values()) for other in self._revision.log)

    def withdraw_choice(self) -> Correction:
        """Take a chosen name or kind out of the later corrections that only passed it on."""
        correction, revision, pins = self._correction, self._revision, pins_of(self._revision.log)
        field, (own,) = _CHOSEN[correction.action], correction.pins
        earlier = next(iter(correction.before.values()), None)
        chosen, old = (getattr(pin, field) for pin in (own, pins.get(earlier or 0, Pin())))
        self._erase()
        stored, heirs = list(revision.log), {own.label}
        for at, later in enumerate(stored):
            labels = {label for label in later.before.values() if label}
            rivals = [getattr(pins.get(label), field, None) for label in labels - heirs]
            if labels & heirs and later.action != correction.action and chosen not in rivals:
                heirs |= {pin.label for pin in later.pins if getattr(pin, field) == chosen}
            revision.log[at] = replace(
                later,
                pins=[replace(p, **{field: old}) if p.label in heirs else p for p in later.pins],
                before={id: earlier if p == own.label else p for id, p in later.before.items()},
            )
        update_log(self._store, stored, revision.log)
        holders = [id for (id,) in self._store.find("entities", ["id"], {"pin": list(heirs)})]
        revision.write(revision.mentions(*holders), revision.mentions(*holders), {})
        return replace(correction, entities=holders)

    def revert(self) -> Correction:
        """Put its mentions back. Those of later runs stay, unless it made their entity."""
        correction, revision, store = self._correction, self._revision, self._store
        holders, homes, returning = self._holders, self._free(self._homes()), self._returning()
        home_of = [homes.get(id, id) for id in returning["entity"].to_pylist()]
        was = pa.concat_tables(
            [
                revision.mentions(*holders.values(), *homes.values(), *home_of),
                with_columns(returning, entity=pa.nulls(len(returning), pa.string())),
            ]
        )
        recorded = at_places(was, self._spans)
        later = self._later_homes(homes)
        columns = was["entity"], recorded["entity"], recorded["doc"].is_valid()
        entities = [
            homes.get(old, old) if is_recorded else later.get(id, id)
            for id, old, is_recorded in zip(*(c.to_pylist() for c in columns), strict=True)
        ]
        now = with_columns(
            was,
            entity=pa.array(entities, pa.string()),
            confidence=recorded["confidence"].fill_null(was["confidence"]),
        )
        self._erase()
        anchored = set(held_by(store, correction.before.values())["pin"].unique().to_pylist())
        earlier = {homes[id]: pin for id, pin in correction.before.items() if pin in anchored}
        revision.write(was, now, dict.fromkeys(holders.values()) | earlier)
        shown = dict.fromkeys(filter(None, entities))
        return replace(correction, entities=list(shown))

    def _homes(self) -> dict[str, str]:
        """The present id of each entity that the correction found: runs may have changed it."""
        correction, pins = self._correction, pins_of(self._revision.log)
        homes: dict[str, str] = {}
        for id, label in correction.before.items():
            pin = pins.get(label or 0)
            followed = pin and pin.fixed and not (pin.ignored or pin.lapsed) and pin.kb
            homes[id] = followed or id
        unpinned = set(correction.entities[len(correction.pins) :])
        homes |= current_ids(self._store, unpinned & homes.keys())
        for id, own in zip(correction.entities, correction.pins, strict=False):
            if id in homes and own.label in self._holders:
                homes[id] = self._holders[own.label]
        return homes

    def _free(self, homes: dict[str, str]) -> dict[str, str]:
        """The homes, with a new id for each whose entry a run gave to another corrected entity."""
        labels = self._revision.labels(homes.values())
        free = {}
        for id, home in homes.items():
            if labels[home] and labels[home] not in self._own:
                own = self._spans.filter(pc.equal(self._spans["entity"], id))
                free[id] = self._revision.new_id(own) if len(own) else home
        return homes | free

    def _later_homes(self, homes: dict[str, str]) -> dict[str, str]:
        """For each entity that the correction made, the one that its mentions came from."""
        sources = self._spans.filter(self._spans["entity"].is_valid())
        came_from: dict[int, str] = dict(
            zip(*sources.select(["pin", "entity"]).to_pydict().values(), strict=True)
        )
        return {
            id: homes.get(came_from[label], came_from[label])
            for label, id in self._holders.items()
            if id not in homes.values() and label in came_from
        }

    def _returning(self) -> pa.Table:
        """The removed mentions. Those whose documents were read again since need new chains."""
        removed = self._removed.select(ASSIGNMENTS.names)
        where = {"doc": removed["doc"].to_pylist()}
        unread = set(map(tuple, self._store.find("outdated", ["doc", "pack"], where)))
        packs = zip(removed["doc"].to_pylist(), removed["pack"].to_pylist(), strict=True)
        intact = pa.array([pack in unread for pack in packs], pa.bool_())
        others = removed.filter(pc.invert(intact))
        made = analysed_mentions(self._revision.results, stretches_of(others))
        made = with_columns(made, entity=others["entity"])
        return pa.concat_tables([removed.filter(intact), made])

    def _erase(self) -> None:
        correction, store = self._correction, self._store
        store.delete("spans", {"correction": correction.number})
        store.delete("corrections", {"number": correction.number})
        lost = lost_spans(store)
        redone = lost.filter(pc.equal(lost["settled"], correction.number))
        settle(store, redone["lost"].to_pylist(), None)
        self._revision.log.remove(correction)
        if correction.run != store.head["runs"]:  # runs built on it, so the next one starts afresh
            store.head["made_by"]["analysis" if correction.rule else "clustering"] = None

    def _would_forbid(self, other: Correction) -> bool:
        texts = self._removed["text"].unique().to_pylist()
        return bool(other.rule and texts and other.rule.never_names().matching(texts))
