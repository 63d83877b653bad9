"""Corrections of where the mentions are. Each forces some spans, or forbids some, or both."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import pyarrow as pa

from namesakes._util.arrow import among
from namesakes._util.printable import counted
from namesakes.entities.names import one_line
from namesakes.errors import NamesakesError, NotFoundError, StaleError
from namesakes.project.attention import Notice
from namesakes.project.corrected_spans import placed, settle, stretches_of
from namesakes.project.correction_log import (
    Correction,
    Pin,
    Rule,
    last_heirs,
    new_label,
    pins_of,
)
from namesakes.project.new_mentions import analysed_mentions, overlapping, stored_occurrences
from namesakes.project.revision import Named, Revision
from namesakes.project.texts import Stretch, stretches

LONGEST_NAME = 500  # characters
MOST_OCCURRENCES = 10_000  # that one correction marks
_BEFORE_CUT, _AFTER_CUT = re.compile(r"[\s,;&/|+–—、，；-]*$"), re.compile(r"[\s,;&/|+–—、，；-]*")


def mark(revision: Revision, span: Stretch, entity: Named | None, everywhere: bool) -> Correction:
    span, words = _selected(revision, span)
    mention = _force(revision, span)
    entity = entity or mention["entity"][0].as_py()
    id = _join(revision, mention, entity)
    others = _free_occurrences(revision, words, span) if everywhere else []
    _remove_overlapped(revision, others)
    revision.move(analysed_mentions(revision.results, others), id, checked=False)
    names = [words, *([revision.entity(entity).name] if entity else [])]
    wording = "Marked {} as " + ("{}" if entity else "a name")
    more = f", here and in {counted(len(others), 'other place')}" if others else ""
    return revision.commit("mark", wording + more, *names)


def unmark(revision: Revision, places: Sequence[Stretch]) -> Correction:
    if not places:
        raise NamesakesError("Choose one or more mentions to remove")
    mentions = revision.mentions_at(places)
    for id in mentions["entity"].unique().to_pylist():
        revision.entity(id)
    revision.move(mentions, None)
    more = f" and {counted(len(mentions) - 1, 'other')}" if len(mentions) > 1 else ""
    words = one_line(mentions["text"][0].as_py())
    return revision.commit("unmark", "Removed the mention {}" + more, words)


def resize(revision: Revision, place: Stretch, start: int, end: int) -> Correction:
    (old,) = revision.mentions_at([place]).to_pylist()
    span, words = _selected(revision, (place[0], start, end))
    if span == place or span[1] >= place[2] or span[2] <= place[1]:
        raise NamesakesError("The new span must overlap the mention, and differ from it")
    _join(revision, _force(revision, span), old["entity"])
    return revision.commit("resize", "Changed the mention {} to {}", one_line(old["text"]), words)


def cut(
    revision: Revision, place: Stretch, at: tuple[int, int], into: Sequence[Named | None]
) -> Correction:
    doc, start, end = place
    whole = revision.mentions_at([place])
    (old,) = whole.to_pylist()
    revision.entity(old["entity"])
    left = _BEFORE_CUT.sub("", old["text"][: max(at[0] - start, 0)])
    right = _AFTER_CUT.sub("", old["text"][max(at[1] - start, 0) :], 1)
    if not (start < at[0] <= at[1] < end and left and right):
        raise NamesakesError("Cut a mention where it leaves some of it on each side")
    halves = [(doc, start, start + len(left)), (doc, end - len(right), end)]
    revision.move(whole, None)
    for half, entity in zip(halves, into, strict=True):
        _join(revision, _mention_at(revision, half), entity)
    return revision.commit(
        "cut", "Cut {} into {} and {}", *map(one_line, (old["text"], left, right))
    )


def never_a_name(revision: Revision, text: str, pattern: bool) -> Correction:
    rule = Rule(" ".join(text.encode(errors="replace").decode().split()), pattern)
    never, bearers, matched = rule.never_names(), set(), set()
    if any(correction.rule == rule for correction in revision.log):
        raise NamesakesError(f"{rule.text} is never a name already")
    for table in revision.store.tables("mentions", columns=["entity", "text"]):
        found = never.matching(table["text"].unique().to_pylist())
        bearers.update(among(table, "text", pa.array(found, pa.string()))["entity"].to_pylist())
        matched |= found
    mentions = among(revision.mentions(*sorted(bearers)), "text", pa.array(matched, pa.string()))
    revision.move(mentions, None)
    wording = f"Never a name: {'/{}/' if pattern else '{}'} ({counted(len(mentions), 'mention')})"
    return revision.commit("never a name", wording, rule.text, rule=rule)


def redo(revision: Revision, notice: Notice, span: Stretch) -> Correction:
    """The span takes the place of the lost one, in the entity that the user had made."""
    if notice.lost == "link":
        raise NamesakesError("To make a link again, link its entity")
    span, words = _selected(revision, span)
    if notice.lost == "removal":
        revision.move(_mention_at(revision, span), None)
        made = revision.commit("unmark", "Removed the mention {} again", words)
    else:
        mention = _force(revision, span)
        if notice.entity:
            _join(revision, mention, notice.entity)
        else:
            _revive(revision, notice, mention)
        made = revision.commit("mark", "Placed a corrected mention again, on {}", words)
    settle(revision.store, [notice.id], made.number)
    return made


def check_words(revision: Revision, span: Stretch, seen: str | None) -> None:
    """Refuse offsets that come from an earlier text of their document."""
    if seen is not None and stretches(revision.store, [span]) != [seen]:
        raise StaleError(f"The text of {span[0]} has changed since it was shown. Look at it again.")


def _selected(revision: Revision, span: Stretch) -> tuple[Stretch, str]:
    """A span less the white space at its ends, and its words."""
    doc, start, end = span
    if not list(revision.store.find("documents", ["doc"], {"doc": doc, "part": 0})):
        raise NotFoundError(f"The project has no document {doc!r}")
    if not 0 <= start < end <= start + LONGEST_NAME:
        raise NamesakesError(f"A name has 1 to {LONGEST_NAME} characters")
    (text,) = stretches(revision.store, [span])
    if len(text) < end - start or text.isspace():
        raise NamesakesError(f"{doc!r} has no words from {start} to {end}")
    return (doc, end - len(text.lstrip()), start + len(text.rstrip())), one_line(text)


def _mention_at(revision: Revision, span: Stretch) -> pa.Table:
    """The mention that is there, or else a new one."""
    found = revision.store.table("mentions", dict(zip(("doc", "start", "end"), span, strict=True)))
    return found if len(found) else analysed_mentions(revision.results, [span])


def _force(revision: Revision, span: Stretch) -> pa.Table:
    """A mention at this span, in place of any that it overlaps."""
    _remove_overlapped(revision, [span])
    return _mention_at(revision, span)


def _remove_overlapped(revision: Revision, spans: Sequence[Stretch]) -> None:
    if not spans:
        return
    docs, starts, ends = zip(*spans, strict=True)
    near = slice(min(starts) - LONGEST_NAME, max(ends))  # only a given mention can be longer
    mentions = revision.store.table("mentions", {"doc": list(docs), "start": near})
    places = stretches_of(mentions)
    rows = {row for span, row in overlapping(mentions, spans) if places[row] != span}
    revision.move(mentions.take(pa.array(sorted(rows), pa.int64())), None)


def _join(revision: Revision, mention: pa.Table, entity: Named | None) -> str:
    """Put a mention into an entity, or into a new one that later runs may link or extend."""
    if entity is None:
        id, pin = revision.new_id(mention), Pin()
    else:
        found = revision.entity(entity)
        id, pin = found.id, revision.pin(found, fixing_link=False)
    revision.hold(id, pin)
    revision.move(mention, id)
    return id


def _revive(revision: Revision, notice: Notice, mention: pa.Table) -> None:
    """Bring back an entity that had lost all its mentions, with its link, name and kind."""
    where = {"lost": notice.id, "correction": notice.corrections[-1]}
    ((label,),) = revision.store.find("spans", ["pin"], where)
    old = pins_of(revision.log)[last_heirs(revision.log)[label]]
    id = old.kb if old.fixed and old.kb and not (old.ignored or old.lapsed) else None
    if id and revision.labels([id])[id]:  # a later correction has given the entry to others
        _join(revision, mention, id)
        return
    id = id or revision.new_id(mention)
    revision.hold(id, replace(old, label=new_label(), stack=""))
    revision.take_over(id, old.label)
    revision.move(mention, id)


def _free_occurrences(revision: Revision, words: str, own: Stretch) -> list[Stretch]:
    """Those that are no mention nor part of one, and that no correction has touched."""
    spans = list(islice(stored_occurrences(revision.store, words), MOST_OCCURRENCES + 1))
    if len(spans) > MOST_OCCURRENCES:
        raise NamesakesError(
            f"{words} stands in over {MOST_OCCURRENCES:,} places: too many to mark"
        )
    where = {"doc": [doc for doc, _, _ in spans]}
    mentions = revision.store.table("mentions", where, ["doc", "start", "end"])
    decided = placed(revision.store.table("spans", where))
    chosen = pa.Table.from_pylist([dict(zip(mentions.column_names, own, strict=True))])
    taken = {span for rows in (decided, chosen) for span, _ in overlapping(rows, spans)}
    places = stretches_of(mentions)
    for span, row in overlapping(mentions, spans):
        _, start, end = places[row]
        if start < span[1] or end > span[2] or end - start == span[2] - span[1]:
            taken.add(span)
    return [span for span in spans if span not in taken]
