"""One correction in the making: mentions placed in entities, then written with their record."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc

from namesakes._util.arrow import matching, with_columns
from namesakes.entities.ids import nil_id
from namesakes.entity_types import type_entry
from namesakes.errors import NamesakesError, NotFoundError
from namesakes.kb.entry import Entry
from namesakes.kb.stack import entries_of
from namesakes.project.correction_log import (
    Action,
    Correction,
    Pin,
    choices,
    edits_of,
    pins_of,
    read_log,
)
from namesakes.project.editor import Editor
from namesakes.project.folder import Folder
from namesakes.project.results import Results
from namesakes.project.store_queries import current_ids, existing
from namesakes.records import EntitySummary, Kind
from namesakes.store import Store
from namesakes.store.tables import TABLES

Named = EntitySummary | str
"""An entity, or its id."""


class Revision:
    def __init__(self, store: Store, folder: Folder) -> None:
        self._store, self._editor = store, Editor(store)
        self._results = Results(store, folder.path)
        self.log = read_log(store)
        self._placed: dict[str, tuple[pa.Table, Pin]] = {}
        self.names: dict[str, str | None] = {}
        self.kinds: dict[str, Kind | None] = {}

    def entity(self, entity: Named) -> EntitySummary:
        return self._results.entity(entity.id if isinstance(entity, EntitySummary) else entity)

    def two_entities(self, one: Named, other: Named) -> tuple[EntitySummary, EntitySummary]:
        first, second = self.entity(one), self.entity(other)
        if first.id == second.id:
            raise NamesakesError(f"Both are one entity already: {first.name}")
        return first, second

    def entry(self, id: str) -> Entry:
        for kb in self._results.knowledge_bases():
            if found := kb.get([id]):
                return found[id]
        raise NotFoundError(f"The project's knowledge bases have no entry {id!r}")

    def mentions(self, *entities: str) -> pa.Table:
        return self._store.table("mentions", {"entity": list(entities)})

    def mentions_at(self, places: Collection[tuple[str, int, int]]) -> pa.Table:
        rows = [self._results.mention_row(*place) for place in places]
        return pa.Table.from_pylist(rows, TABLES["mentions"].schema)

    def pin(self, entity: EntitySummary) -> Pin:
        """A new pin that keeps the entity's link, and what the user chose for it."""
        old = pins_of(self.log).get(self._labels([entity.id])[entity.id] or 0, Pin())
        return Pin(fixed=bool(entity.kb) or old.fixed, kb=entity.kb, ignored=old.ignored)

    def new_id(self, mentions: pa.Table) -> str:
        ids = (nil_id(pc.min(mentions["mention"]).as_py() + more) for more in count())
        return next(id for id in ids if self._is_unused(id))

    def place(self, mentions: pa.Table, entity: str, pin: Pin) -> None:
        """These are to be all the entity's mentions."""
        self._placed[entity] = mentions, pin

    def place_as_nil(self, entity: EntitySummary, pin: Pin) -> None:
        mentions = self.mentions(entity.id)
        id = self.new_id(mentions) if entity.kb else entity.id
        self.place(mentions, id, pin)
        if chosen := choices(self._store, self.log).get(entity.id):
            self.names |= {entity.id: None, id: chosen.name}
            self.kinds |= {entity.id: None, id: chosen.kind}

    def commit(self, action: Action, summary: str) -> Correction:
        placed = self._placed.items()
        earlier = [id for _, (rows, _) in placed for id in rows["entity"].unique().to_pylist()]
        self._yield_kinds({*earlier} - {*self._placed})
        correction = Correction(
            number=self._store.head.get("corrections", 0) + 1,
            time=datetime.now(UTC).isoformat(timespec="seconds"),
            action=action,
            summary=summary,
            entities=list(self._placed or self.names or self.kinds),
            pins=[pin for _, (_, pin) in placed],
            before=self._labels(earlier),
            names=self.names,
            kinds=self.kinds,
            stack=self._store.head["stack"],
            run=self._store.head["runs"],
        )
        self._store.head["corrections"] = correction.number
        record = {"number": [correction.number], "json": [orjson.dumps(correction).decode()]}
        self._store.insert("corrections", pa.table(record))
        self.log.append(correction)

        moved = [TABLES["mentions"].schema.empty_table()]
        for id, (rows, pin) in placed:
            each = len(rows)
            labels = {
                "correction": pa.repeat(correction.number, each),
                "pin": pa.repeat(pin.label, each),
            }
            self._store.insert("moves", with_columns(rows, was=rows["entity"], **labels))
            sure = np.ones(each, np.float32)
            moved.append(with_columns(rows, entity=pa.repeat(id, each), confidence=sure))
        self._editor.reuse(self._placed)
        labels_now = {id: pin.label for id, (_, pin) in placed}
        self._write(earlier, pa.concat_tables(moved), labels_now, [*self.names, *self.kinds])
        return correction

    def obstacles(self, correction: Correction) -> list[Correction]:
        """Those that build on it, or that hold an entity to which it would return mentions."""
        own = {pin.label for pin in correction.pins}
        held = set(self._labels(correction.before).values()) - own
        return [
            other
            for other in self.log
            if own.intersection(other.before.values())
            or held & {pin.label for pin in other.pins}
            or self._carries_on(other, correction)
        ]

    def revert(self, correction: Correction) -> Correction:
        """Mentions that later runs added stay, unless the correction made their entity."""
        labels = [pin.label for pin in correction.pins]
        holders = [id for (id,) in self._store.find("entities", ["id"], {"pin": labels})]
        mentions = self.mentions(*holders)
        moves = matching(
            mentions, self._store.table("moves", {"correction": correction.number}), "mention"
        )
        existed = pc.is_in(mentions["entity"], pa.array(correction.before, pa.string()))
        home = pc.if_else(existed, mentions["entity"], next(iter(correction.before), ""))
        restored = with_columns(
            mentions,
            entity=moves["was"].fill_null(home),
            confidence=moves["confidence"].fill_null(mentions["confidence"]),
        )
        self._store.delete("moves", {"correction": correction.number})
        self._store.delete("corrections", {"number": correction.number})
        self.log.remove(correction)
        if correction.pins and correction.run != self._store.head["runs"]:
            # Runs built on it, so the next one starts afresh.
            self._store.head["made_by"]["clustering"] = None
        edited = list(current_ids(self._store, [*correction.names, *correction.kinds]).values())
        self._write(holders, restored, correction.before, edited)
        return replace(correction, entities=list(correction.before or edited))

    def _yield_kinds(self, absorbed: Collection[str]) -> None:
        """Joining an entry is a later choice than a kind, if the entry has a kind of its own."""
        linked = [pin.kb for _, pin in self._placed.values() if pin.kb]
        chosen = current_ids(self._store, {id for c in self.log for id in c.kinds})
        if outdated := [id for id, now in chosen.items() if now in absorbed]:
            entries = entries_of(linked, self._results.knowledge_bases()).values()
            if any(type_entry(entry)[0] for entry in entries):
                self.kinds |= dict.fromkeys(outdated)

    def _carries_on(self, later: Correction, earlier: Correction) -> bool:
        """Whether it moved an entity, and copied or ended the name or kind that the other chose."""
        touched = {*later.names, *later.kinds}
        if later.number <= earlier.number or not (later.pins and touched):
            return False
        chosen = [id for id, value in (*earlier.names.items(), *earlier.kinds.items()) if value]
        now = current_ids(self._store, {*chosen, *touched})
        return not {now[id] for id in chosen}.isdisjoint(now[id] for id in touched)

    def _write(
        self,
        earlier: Collection[str],
        mentions: pa.Table,
        labels: Mapping[str, int | None],
        edited: Collection[str],
    ) -> None:
        """The mentions of the earlier entities are now these, in entities with these pins."""
        heirs = mentions["entity"].unique().to_pylist()
        changed = {*earlier, *heirs, *edited}
        labels = {**self._labels(changed), **labels}
        self._editor.replace_mentions(earlier, mentions)
        self._editor.redirect({id: heirs[0] for id in earlier if id not in heirs}, heirs)
        edits = edits_of(self.log, labels, choices(self._store, self.log))
        self._editor.describe_again(changed, self._results.knowledge_bases(), edits)
        self._editor.finish()

    def _is_unused(self, id: str) -> bool:
        return not existing(self._store, [id]) and current_ids(self._store, [id])[id] == id

    def _labels(self, ids: Collection[str]) -> dict[str, int | None]:
        found = self._store.mapping("entities", "id", "pin", {"id": list(ids)})
        return {id: found.get(id) for id in ids}
