"""One correction in the making: mentions moved and entities pinned, then written with a record."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

import pyarrow as pa
import pyarrow.compute as pc

from namesakes._util.arrow import among, with_columns
from namesakes.entities import Edit
from namesakes.entities.ids import nil_id
from namesakes.errors import NamesakesError, NotFoundError, StaleError
from namesakes.kb.entry import Entry
from namesakes.kb.list_rows import list_row
from namesakes.kb.stack import entries_of
from namesakes.project.corrected_spans import (
    REMOVED,
    at_places,
    held_by,
    is_among,
    span_rows,
)
from namesakes.project.correction_log import (
    Action,
    Correction,
    Pin,
    Rule,
    edits_of,
    log_rows,
    new_label,
    pins_of,
    read_log,
)
from namesakes.project.editor import Editor, timestamp
from namesakes.project.results import Results
from namesakes.project.store_queries import current_ids, existing
from namesakes.project.texts import Stretch
from namesakes.records import ASSIGNMENTS, EntitySummary

Named = EntitySummary | str
"""An entity, or its id."""

_NONE = ASSIGNMENTS.empty_table()
_CHANGED = "has changed since it was shown. Look at it again."


@dataclass(frozen=True, slots=True)
class View:
    """What the user had before them. None: the project as it is now, and all of it."""

    versions: Mapping[str, str] | None = None  # of entities, by id
    shown: Collection[Stretch] | None = None  # mentions


@dataclass(slots=True)
class _Hold:
    pin: Pin
    checked: bool = False  # whether the user vouches for the mentions that they were shown
    absorbed: list[str] = field(default_factory=list)  # the entities that become part of it


class Revision:
    """Use it while the store is writing."""

    def __init__(self, results: Results, view: View) -> None:
        self.results, self.store, self._view = results, results.store, view
        self.editor = Editor(self.store)
        self.log = read_log(self.store)
        self._holds: dict[str, _Hold] = {}
        self._moves = [_NONE]  # each mention with the entity that it goes to, or with none
        self._moved = [_NONE]  # the same mentions as they were
        self._checked = [_NONE]
        self._taken_over: dict[str, int] = {}
        self._mentions: dict[str, pa.Table] = {}
        self._check_versions()

    def entity(self, entity: Named) -> EntitySummary:
        """An entity that the correction names. Raises StaleError if it was not shown."""
        found = self.results.entity(entity.id if isinstance(entity, EntitySummary) else entity)
        if self._view.versions is not None and found.id not in self._view.versions:
            raise StaleError(f"This would also change {found.name}, which was not shown.")
        return found

    def two_entities(self, one: Named, other: Named) -> tuple[EntitySummary, EntitySummary]:
        first, second = self.entity(one), self.entity(other)
        if first.id == second.id:
            raise NamesakesError(f"Both are one entity already: {first.name}")
        return first, second

    def entry(self, id: str) -> Entry:
        for kb in self.results.knowledge_bases():
            if found := kb.get([id]):
                return found[id]
        raise NotFoundError(f"The project's knowledge bases have no entry {id!r}")

    def mentions(self, *entities: str) -> pa.Table:
        for id in set(entities) - self._mentions.keys():
            self._mentions[id] = self.store.table("mentions", {"entity": id})
        return pa.concat_tables([_NONE, *map(self._mentions.get, dict.fromkeys(entities))])

    def mentions_at(self, places: Iterable[Stretch]) -> pa.Table:
        rows = [self.results.mention_row(*place) for place in sorted(set(places))]
        return pa.Table.from_pylist(rows, ASSIGNMENTS)

    def labels(self, ids: Collection[str]) -> dict[str, int | None]:
        """The label of each entity's pin, or None."""
        found = self.store.mapping("entities", "id", "pin", {"id": list(ids)})
        return {id: found.get(id) for id in ids}

    def pin(self, entity: EntitySummary, fixing_link: bool = True) -> Pin:
        """A new pin that keeps the entity's link, and what the user chose for it."""
        old = pins_of(self.log).get(self.labels([entity.id])[entity.id] or 0, Pin())
        pin = replace(old, label=new_label(), stack=self.store.head["stack"])
        if old.ignored or old.lapsed or (old.fixed and old.kb == entity.kb):
            return pin
        return self.linked(pin, entity.kb, fixed=fixing_link and bool(entity.kb))

    def linked(self, pin: Pin, kb: str | None, fixed: bool = True) -> Pin:
        kbs = self.results.knowledge_bases() if kb and fixed else []
        entry = entries_of([kb], kbs).get(kb) if kb else None
        row = list_row(entry, kbs) if entry else None
        return replace(pin, kb=kb, fixed=fixed, row=row, lapsed=False, ignored=False)

    def new_id(self, mentions: pa.Table) -> str:
        ids = (nil_id(pc.min(mentions["mention"]).as_py() + more) for more in count())
        return next(id for id in ids if self._is_unused(id))

    def take_over(self, id: str, label: int) -> None:
        """The entity's new pin replaces one that has no entity."""
        self._taken_over[id] = label

    def hold(self, id: str, pin: Pin, checked: bool = False, absorbing: Sequence[str] = ()) -> None:
        """Pin all the mentions that an entity will have, with those of the entities it absorbs."""
        self._holds[id] = _Hold(pin, checked, [other for other in absorbing if other != id])

    def move(self, mentions: pa.Table, to: str | None, checked: bool = True) -> None:
        """Move mentions into an entity that is held. With None, they cease to be mentions."""
        self._moved.append(mentions)
        entities = pa.array([to] * len(mentions), pa.string())
        self._moves.append(with_columns(mentions, entity=entities))
        if checked:
            self._checked.append(mentions)

    def commit(
        self, action: Action, wording: str, *names: str, rule: Rule | None = None
    ) -> Correction:
        moved = pa.concat_tables(self._moved)
        touched = [id for key, hold in self._holds.items() for id in (*hold.absorbed, key)]
        touched += moved["entity"].drop_null().unique().to_pylist()
        was = self.mentions(*touched)
        before = self.labels(was["entity"].unique().to_pylist()) | self._taken_over
        was = pa.concat_tables([was, moved.filter(moved["entity"].is_null())])
        now = self._destinations(was)
        earlier = at_places(was, held_by(self.store, before.values()))
        pins = self._pins(before, now.filter(earlier["pin"].is_valid()))

        number = self.store.head["corrections"] = self.store.head.get("corrections", 0) + 1
        kept = now.drop_null().unique().to_pylist()
        correction = Correction(
            *(number, timestamp(), action, wording, [*names]),
            entities=[*pins, *(id for id in kept if id not in pins)],
            pins=list(pins.values()),
            before=before,
            run=self.store.head["runs"],
            rule=rule,
        )
        self.log.append(correction)
        self.store.insert("corrections", log_rows([correction]))

        labels = {id: pin.label for id, pin in pins.items()}
        own = pa.array([*labels.values(), REMOVED], pa.int64()).take(_index(now, [*labels, None]))
        whole = _index(now, [*self._holds, None]).is_valid()
        checked = pc.or_(self._vouched(was, now), pc.equal(earlier["checked"].fill_null(0), 1))
        recorded = pc.or_(whole, earlier["pin"].is_valid())
        self.store.insert("spans", span_rows(was, number, own, checked).filter(recorded))
        sure = pc.if_else(checked, pa.scalar(1, pa.float32()), was["confidence"])
        self.editor.reuse(pins)
        self.write(was, with_columns(was, entity=now, confidence=sure), labels)
        return correction

    def write(self, was: pa.Table, now: pa.Table, labels: Mapping[str, int | None]) -> None:
        """Store mentions, given as they were and are. One with no entity is no mention.

        They are all the mentions of their entities, which get the pins with these labels.
        """
        earlier, later = (t["entity"].drop_null().unique().to_pylist() for t in (was, now))
        changed = {*earlier, *later}
        labels = {**self.labels(changed), **labels}
        if not was.equals(now):
            self.editor.replace_mentions(earlier, now.filter(now["entity"].is_valid()))
            self.editor.outdate(was.filter(pc.or_(*(t["entity"].is_null() for t in (was, now)))))
        ended = pc.is_in(was["entity"], pa.array(changed.difference(later), pa.string()))
        steps = zip(*(t["entity"].filter(ended).to_pylist() for t in (was, now)), strict=True)
        self.editor.redirect({old: new for old, new in steps if new}, later)
        edits = dict.fromkeys(changed, Edit()) | edits_of(self.log, labels)
        self.editor.describe_again(changed, self.results.knowledge_bases(), edits)
        self.editor.finish()

    def _destinations(self, was: pa.Table) -> pa.ChunkedArray:
        """The entity that each mention is to have."""
        heirs = {old: id for id, hold in self._holds.items() for old in hold.absorbed}
        absorbed = pa.array(heirs.values(), pa.string()).take(_index(was["entity"], [*heirs]))
        moves = at_places(was, pa.concat_tables(self._moves))
        return pc.if_else(
            moves["doc"].is_valid(), moves["entity"], absorbed.fill_null(was["entity"])
        )

    def _pins(self, before: Mapping[str, int | None], pinned: pa.ChunkedArray) -> dict[str, Pin]:
        """The new pins by entity: those held, and copies for entities that only lose mentions."""
        pins, old = {id: hold.pin for id, hold in self._holds.items()}, pins_of(self.log)
        for id in pinned.drop_null().unique().to_pylist():
            if id not in pins:
                pins[id] = replace(old[before[id] or 0], label=new_label())
        return pins

    def _vouched(self, was: pa.Table, now: pa.ChunkedArray) -> pa.ChunkedArray:
        """For each mention, whether it counts as checked: it was chosen, or its chain shown."""
        vouched = _index(now, [id for id, hold in self._holds.items() if hold.checked]).is_valid()
        if self._view.shown is not None:
            shown = self.mentions_at(self._view.shown)
            same = among(among(was, "doc", shown["doc"]), "chain", shown["chain"])
            vouched = pc.and_(vouched, is_among(was, same))
        return pc.or_(vouched, is_among(was, pa.concat_tables(self._checked)))

    def _check_versions(self) -> None:
        versions = self._view.versions or {}
        now = self.results.summaries(versions)
        for id, version in versions.items():
            if id not in now or now[id].version != version:
                raise StaleError(f"{now[id].name if id in now else 'An entity'} {_CHANGED}")

    def _is_unused(self, id: str) -> bool:
        taken = id in self._holds or existing(self.store, [id])
        return not taken and current_ids(self.store, [id])[id] == id


def _index(entities: pa.ChunkedArray, ids: Sequence[str | None]) -> pa.ChunkedArray:
    """Each entity's position among the ids, or null."""
    return pc.index_in(entities, pa.array(ids, pa.string()))
