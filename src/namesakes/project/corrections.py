"""The user's corrections. Each shows at once, and constrains later runs."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Literal

from namesakes._util.arrow import among, without
from namesakes._util.printable import counted
from namesakes.entity_types import type_entry
from namesakes.errors import NamesakesError, NotFoundError
from namesakes.project import attention, marking
from namesakes.project.attention import Notice
from namesakes.project.correction_log import Correction, Pin, read_log
from namesakes.project.folder import Folder
from namesakes.project.marking import LONGEST_NAME
from namesakes.project.results import Results
from namesakes.project.revision import Named, Revision, View
from namesakes.project.store_queries import existing
from namesakes.project.undoing import undo
from namesakes.records import KINDS, EntitySummary, Kind, Mention

PATIENCE = 20  # seconds to wait for another correction or a run

Place = Mention | tuple[str, int, int]
"""A mention, or its document, start and end."""

Side = Literal["into", "entity"]


def span_of(place: Place) -> tuple[str, int, int]:
    doc, start, end = (place.doc, place.start, place.end) if isinstance(place, Mention) else place
    return doc, start, end


class Corrections:
    """Each method returns its `Correction`, whose `entities` start with the one to look at next.

    An entity may be given by its id, and a retired id stands for its heir.
    """

    def __init__(self, folder: Folder, changed: Callable[[], None], view: View | None = None):
        self._folder, self._changed, self._view = folder, changed, view or View()

    def as_seen(
        self, versions: Mapping[str, str] | None = None, shown: Iterable[Place] | None = None
    ) -> "Corrections":
        """The corrections of a user who saw these versions of entities, and only these mentions.

        One that concerns another entity or version raises StaleError. Only the mentions that
        were shown or chosen count as checked.
        """
        view = View(versions, None if shown is None else list(map(span_of, shown)))
        return Corrections(self._folder, self._changed, view)

    def merge(self, entity: Named, into: Named, link: Side = "into") -> Correction:
        """Join two entities. The result has the name, kind and link of `into`.

        With `link="entity"`, it has the link of the other.
        """
        if link not in ("into", "entity"):
            raise NamesakesError('The link to keep is that of "into" or of "entity"')
        with self._revision() as revision:
            gone, kept = revision.two_entities(entity, into)
            id, pin, wording = kept.id, revision.pin(kept), "Merged {} into {}"
            if gone.kb != kept.kb and link == "entity":
                id, pin = gone.id, revision.linked(pin, gone.kb)
                wording += ", with the link of the former"
            elif gone.kb:
                wording += ", and dropped the link of the former"
            revision.hold(id, pin, checked=True, absorbing=[gone.id, kept.id])
            return revision.commit("merge", wording, gone.name, kept.name)

    def split(self, mentions: Iterable[Place], into: Named | None = None) -> Correction:
        """Move some mentions of one entity into a new entity, or into another."""
        with self._revision() as revision:
            chosen = revision.mentions_at(map(span_of, mentions))
            if len(owners := chosen["entity"].unique().to_pylist()) != 1:
                raise NamesakesError("Choose one or more mentions of a single entity to split off")
            source = revision.entity(owners[0])
            rest = without(revision.mentions(source.id), "mention", chosen["mention"])
            what, names = counted(len(chosen), "mention") + " of {}", [source.name]
            if into is not None:
                _, target = revision.two_entities(source.id, into)
                id, pin, wording = target.id, revision.pin(target), f"Moved {what} to {{}}"
                names.append(target.name)
            elif len(rest):
                id, pin = revision.new_id(chosen), Pin(stack=revision.store.head["stack"])
                wording = f"Split off {what}"
            else:
                raise NamesakesError(
                    f"Those are all the mentions of {source.name}: none would stay"
                )
            revision.hold(id, pin, checked=True)
            revision.move(chosen, id)
            if len(rest):
                revision.hold(source.id, revision.pin(source), checked=True)
            revision.editor.outdate(among(chosen, "chain", rest["chain"]))  # to part the chains
            return revision.commit("split", wording, *names)

    def link(self, entity: Named, kb: str | None) -> Correction:
        """Link to an entry of the knowledge base, by its id or Wikipedia title, or to none.

        If another entity has that entry, this one is merged into it.
        """
        with self._revision() as revision:
            found = revision.entity(entity)
            if kb is None:
                _hold_as_nil(revision, found, revision.linked(revision.pin(found), None))
                return revision.commit("link", "Linked {} to no entry", found.name)
            entry, pin = revision.entry(kb), revision.pin(found)
            wording, names = "Linked {} to {}", [found.name, entry.name]
            if entry.id != found.id and existing(revision.store, [entry.id]):
                holder = revision.entity(entry.id)
                pin, wording = revision.pin(holder), wording + ", which merged it into {}"
                names.append(holder.name)
            elif entry.id != found.id and type_entry(entry)[0]:
                pin = replace(pin, kind=None)  # the entry is a later choice than the kind
            revision.hold(entry.id, revision.linked(pin, entry.id), True, absorbing=[found.id])
            return revision.commit("link", wording, *names)

    def ignore(self, entity: Named) -> Correction:
        """Mark as no entity, which leaves it out of searches and exports. `confirm` restores it."""
        with self._revision() as revision:
            found = revision.entity(entity)
            _hold_as_nil(revision, found, replace(revision.pin(found), ignored=True))
            return revision.commit("ignore", "Marked {} as no entity", found.name)

    def confirm(self, entity: Named) -> Correction:
        """Say that an entity's mentions and link are right. An ignored one gets its link back."""
        with self._revision() as revision:
            found = revision.entity(entity)
            id, pin, wording, names = found.id, revision.pin(found), "Confirmed {}", [found.name]
            if pin.ignored:
                pin, wording = replace(pin, ignored=False), "Restored {}"
                id = pin.kb if pin.kb and not pin.lapsed else id
            elif pin.lapsed:
                pin = revision.linked(pin, found.kb)
            if id != found.id and existing(revision.store, [id]):
                holder = revision.results.entity(id)
                pin, wording = revision.pin(holder), wording + ", which merged it into {}"
                names.append(holder.name)
            revision.hold(id, pin, checked=len(names) == 1, absorbing=[found.id])
            return revision.commit("confirm", wording, *names)

    def keep_apart(self, entity: Named, other: Named) -> Correction:
        """Say that two entities are not one, which also ends the suggestion that they are."""
        with self._revision() as revision:
            first, second = revision.two_entities(entity, other)
            for side in (first, second):
                revision.hold(side.id, revision.pin(side), checked=True)
            return revision.commit("keep apart", "Kept {} apart from {}", first.name, second.name)

    def rename(self, entity: Named, name: str) -> Correction:
        name = " ".join(name.encode(errors="replace").decode().split())
        if not 0 < len(name) <= LONGEST_NAME:
            raise NamesakesError(f"A name has 1 to {LONGEST_NAME} characters")
        with self._revision() as revision:
            found = revision.entity(entity)
            revision.hold(found.id, replace(revision.pin(found, fixing_link=False), name=name))
            return revision.commit("rename", "Renamed {} to {}", found.name, name)

    def set_kind(self, entity: Named, kind: Kind) -> Correction:
        """Its fine types are then sought within that kind."""
        if kind not in KINDS:
            raise NamesakesError(f"A kind is one of: {', '.join(KINDS)}")
        with self._revision() as revision:
            found = revision.entity(entity)
            revision.hold(found.id, replace(revision.pin(found, fixing_link=False), kind=kind))
            return revision.commit("kind", f"Set the kind of {{}} to {kind}", found.name)

    def mark(
        self,
        doc: str,
        start: int,
        end: int,
        entity: Named | None = None,
        *,
        everywhere: bool = False,
        text: str | None = None,
    ) -> Correction:
        """Make a span a mention of an entity, or of a new one, in place of any that it overlaps.

        With `everywhere`, so are its other occurrences in the project that are in no mention.
        If `text` is given, the span must hold it, or else StaleError is raised.
        """
        with self._revision() as revision:
            marking.check_words(revision, (doc, start, end), text)
            return marking.mark(revision, (doc, start, end), entity, everywhere)

    def unmark(self, mentions: Iterable[Place]) -> Correction:
        """Say that these spans are no names."""
        with self._revision() as revision:
            return marking.unmark(revision, list(map(span_of, mentions)))

    def resize(
        self, mention: Place, start: int, end: int, *, text: str | None = None
    ) -> Correction:
        """Move a mention's ends. It stays in its entity. `text` is as for `mark`."""
        with self._revision() as revision:
            marking.check_words(revision, (span_of(mention)[0], start, end), text)
            return marking.resize(revision, span_of(mention), start, end)

    def cut(
        self, mention: Place, at: int | tuple[int, int], into: Sequence[Named | None] = (None, None)
    ) -> Correction:
        """Make two mentions of one, at an offset or around a stretch such as " and ".

        Spaces and marks beside the cut are left out. Each half joins an entity, or a new one.
        """
        if isinstance(into, str) or len(into) != 2:
            raise NamesakesError("Give an entity, or None, for each of the two halves")
        with self._revision() as revision:
            gap = (at, at) if isinstance(at, int) else at
            return marking.cut(revision, span_of(mention), gap, into)

    def never_a_name(self, text: str, *, pattern: bool = False) -> Correction:
        """Remove every mention that is this string or matches this pattern, in later texts too."""
        with self._revision() as revision:
            return marking.never_a_name(revision, text, pattern)

    def undo(self, number: int | None = None) -> Correction:
        """Take back the last correction, or an earlier one that no later one builds on.

        A chosen name or kind can be taken back at any time.
        """
        with self._revision() as revision:
            if not (chosen := [c for c in revision.log if number in (None, c.number)]):
                raise NotFoundError("There is no such correction to undo")
            return undo(revision, chosen[-1])

    def history(self) -> list[Correction]:
        """Those that hold, the oldest first."""
        with closing(self._folder.open_store()) as store:
            return read_log(store)

    def needing_attention(self) -> list[Notice]:
        """What runs could not keep on its words, or on its entry, with certainty."""
        with closing(self._folder.open_store()) as store:
            return attention.notices(store)

    def dismiss(self, *notices: Notice | str) -> None:
        """Give up what these notices say was lost. The rest of their corrections holds."""
        with self._revision() as revision:
            attention.dismiss(revision.store, list(map(_notice_id, notices)))

    def redo(
        self, notice: Notice | str, doc: str, start: int, end: int, *, text: str | None = None
    ) -> Correction:
        """Make a correction again, on the span where its lost words are now."""
        with self._revision() as revision:
            marking.check_words(revision, (doc, start, end), text)
            (found,) = attention.find_notices(revision.store, [_notice_id(notice)])
            return marking.redo(revision, found, (doc, start, end))

    @contextmanager
    def _revision(self) -> Iterator[Revision]:
        with self._folder.editing(PATIENCE) as store, store.writing():
            yield Revision(Results(store, self._folder.path), self._view)
        self._changed()


def _hold_as_nil(revision: Revision, entity: EntitySummary, pin: Pin) -> None:
    id = revision.new_id(revision.mentions(entity.id)) if entity.kb else entity.id
    revision.hold(id, pin, checked=True, absorbing=[entity.id])


def _notice_id(notice: Notice | str) -> str:
    return notice.id if isinstance(notice, Notice) else notice
