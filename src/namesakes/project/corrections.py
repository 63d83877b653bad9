"""The user's corrections. Each shows at once, and constrains the clustering of later runs."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager

import pyarrow as pa

from namesakes._util.arrow import without
from namesakes._util.printable import counted
from namesakes.errors import NamesakesError, NotFoundError
from namesakes.project.correction_log import Correction, Pin, read_log
from namesakes.project.folder import Folder
from namesakes.project.revision import Named, Revision
from namesakes.records import KINDS, Kind, Mention

_PATIENCE = 20  # seconds to wait for another correction or a run
_LONGEST_NAME = 500

Place = Mention | tuple[str, int, int]
"""A mention, or its document, start and end."""


def span_of(place: Place) -> tuple[str, int, int]:
    return (place.doc, place.start, place.end) if isinstance(place, Mention) else place


class Corrections:
    """Each method returns its `Correction`, whose `entities` start with the one to look at next.

    An entity may be given by its id, and a retired id stands for its heir.
    """

    def __init__(self, folder: Folder, changed: Callable[[], None]) -> None:
        self._folder, self._changed = folder, changed

    def merge(self, entity: Named, into: Named) -> Correction:
        """Join two entities. The result keeps a link that either has, and that of `into` first."""
        with self._revision() as revision:
            gone, kept = revision.two_entities(entity, into)
            if gone.kb and not kept.kb:
                gone, kept = kept, gone
            revision.place(revision.mentions(gone.id, kept.id), kept.id, revision.pin(kept))
            return revision.commit("merge", f"Merged {gone.name} into {kept.name}")

    def split(self, mentions: Iterable[Place], into: Named | None = None) -> Correction:
        """Move some mentions of one entity into a new entity, or into another."""
        with self._revision() as revision:
            chosen = revision.mentions_at(set(map(span_of, mentions)))
            if len(owners := chosen["entity"].unique().to_pylist()) != 1:
                raise NamesakesError("Choose one or more mentions of a single entity to split off")
            source, whole = revision.entity(owners[0]), revision.mentions(owners[0])
            rest = without(whole, "mention", chosen["mention"])
            what = f"{counted(len(chosen), 'mention')} of {source.name}"
            if into is not None:
                _, target = revision.two_entities(source.id, into)
                joined = pa.concat_tables([chosen, revision.mentions(target.id)])
                revision.place(joined, target.id, revision.pin(target))
                summary = f"Moved {what} to {target.name}"
            elif len(rest):
                revision.place(chosen, revision.new_id(chosen), Pin())
                summary = f"Split off {what}"
            else:
                raise NamesakesError(
                    f"Those are all the mentions of {source.name}: none would stay"
                )
            if len(rest):
                revision.place(rest, source.id, revision.pin(source))
            return revision.commit("split", summary)

    def link(self, entity: Named, kb: str | None) -> Correction:
        """Link to an entry of the knowledge base, by its id or Wikipedia title, or to none."""
        with self._revision() as revision:
            found = revision.entity(entity)
            if kb is None:
                revision.place_as_nil(found, Pin(fixed=True))
                return revision.commit("link", f"Linked {found.name} to no entry")
            entry = revision.entry(kb)
            mentions = revision.mentions(found.id, entry.id)
            revision.place(mentions, entry.id, Pin(fixed=True, kb=entry.id))
            return revision.commit("link", f"Linked {found.name} to {entry.name}")

    def ignore(self, entity: Named) -> Correction:
        """Mark as no entity, which leaves it out of searches and exports. `confirm` restores it."""
        with self._revision() as revision:
            found = revision.entity(entity)
            revision.place_as_nil(found, Pin(fixed=True, ignored=True))
            return revision.commit("ignore", f"Marked {found.name} as no entity")

    def confirm(self, entity: Named) -> Correction:
        """Say that an entity's mentions and link are right."""
        with self._revision() as revision:
            found = revision.entity(entity)
            pin = Pin() if found.status == "ignored" else revision.pin(found)
            revision.place(revision.mentions(found.id), found.id, pin)
            return revision.commit("confirm", f"Confirmed {found.name}")

    def keep_apart(self, entity: Named, other: Named) -> Correction:
        """Say that two entities are not one, which also ends the suggestion that they are."""
        with self._revision() as revision:
            first, second = revision.two_entities(entity, other)
            for side in (first, second):
                revision.place(revision.mentions(side.id), side.id, revision.pin(side))
            return revision.commit("keep apart", f"Kept {first.name} apart from {second.name}")

    def rename(self, entity: Named, name: str) -> Correction:
        name = " ".join(name.encode(errors="replace").decode().split())
        if not 0 < len(name) <= _LONGEST_NAME:
            raise NamesakesError(f"A name has 1 to {_LONGEST_NAME} characters")
        with self._revision() as revision:
            found = revision.entity(entity)
            revision.names[found.id] = name
            return revision.commit("rename", f"Renamed {found.name} to {name}")

    def set_kind(self, entity: Named, kind: Kind) -> Correction:
        """Its fine types are then sought within that kind."""
        if kind not in KINDS:
            raise NamesakesError(f"A kind is one of: {', '.join(KINDS)}")
        with self._revision() as revision:
            found = revision.entity(entity)
            revision.kinds[found.id] = kind
            return revision.commit("kind", f"Set the kind of {found.name} to {kind}")

    def undo(self, number: int | None = None) -> Correction:
        """Take back the last correction, or an earlier one that no later one builds on."""
        with self._revision() as revision:
            if not (chosen := [c for c in revision.log if number in (None, c.number)]):
                raise NotFoundError("There is no such correction to undo")
            if later := revision.obstacles(chosen[-1]):
                raise NamesakesError(
                    f"First undo correction {later[-1].number}: {later[-1].summary}"
                )
            return revision.revert(chosen[-1])

    def history(self) -> list[Correction]:
        """Those that hold, the oldest first."""
        with closing(self._folder.open_store()) as store:
            return read_log(store)

    @contextmanager
    def _revision(self) -> Iterator[Revision]:
        with self._folder.editing(_PATIENCE) as store, store.writing():
            yield Revision(store, self._folder)
        self._changed()
