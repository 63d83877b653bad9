"""Matches a file's rows and messages with those of an earlier reading, wherever they stand now.

Rows are known here by their sources. A match maps new rows to old ones, one to one.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from itertools import islice
from operator import attrgetter
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from rapidfuzz import fuzz, process

from namesakes._util.digests import digest

T = TypeVar("T")
Match = dict[str, str]

RIVALS = 50  # other rows, against which an edit must stand out
_MOST_PAIRS = 250_000  # of rows that went and came, if each is to be compared with each
_SAMPLE = 1000  # characters that are compared, at each end of a long text
# The percent of characters that an edited row shares with the old one, by where it stands.
_BETWEEN_NEIGHBOURS, _ON_ITS_LINE, _ANYWHERE = 60, 75, 90
_MARGIN = 15  # by which no other row may come near that


class Content(NamedTuple):
    digest: str
    message: str | None  # as in HOLDINGS


class RowText(NamedTuple):
    """What is compared of a row whose content has changed."""

    words: str  # a hash, in which spacing and line ends do not count
    sample: str
    title: str | None
    date: str | None
    message: str | None

    @classmethod
    def of(cls, holding: Mapping[str, Any], sampled: bool = True) -> Self:
        text = " ".join(holding["text"].split())
        sample = text[:_SAMPLE] + text[_SAMPLE:][-_SAMPLE:] if sampled else ""
        return cls(digest(text), sample, holding["title"], holding["date"], holding["message"])

    def agrees_with(self, old: Self, *fields: str) -> bool:
        """Whether no Message-ID, nor any of these fields that both have, tells them apart."""
        given = ((getattr(self, field), getattr(old, field)) for field in fields)
        return old.message in (None, self.message) and all(_agree(*pair) for pair in given)


def _agree(one: str | None, other: str | None) -> bool:
    """Whether two values are equal, or one is missing."""
    return not one or not other or one == other


def same_rows(old: Mapping[str, Content], new: Mapping[str, Content]) -> Match:
    """By content, and else by a Message-ID that no other message has."""
    found = {row: row for row, content in new.items() if old.get(row) == content}
    found |= _in_turn(old, new, found, lambda content: content)
    without_ids = {row: content for row, content in old.items() if not content.message}
    found |= _in_turn(without_ids, new, found, attrgetter("digest"))
    taken = set(found.values())
    for message, rows, olds in _groups(old, new, attrgetter("message")):
        if message and len(rows) == len(olds) == 1 and not (rows[0] in found or olds[0] in taken):
            found[rows[0]] = olds[0]
    return found


def same_texts(old: Mapping[str, RowText], new: Mapping[str, RowText]) -> Match:
    """The rows that only have other line ends, or gained or lost a title or a date."""
    found: Match = {}
    for fields in (("title", "date"), ("date",), ("title",), ()):
        pairs = _in_turn(old, new, found, attrgetter("words", *fields)).items()
        found |= {row: was for row, was in pairs if new[row].agrees_with(old[was], "title", "date")}
    return found


def are_alike(old: RowText, new: RowText) -> bool:
    """Whether one may be an edit of the other, given that they stand in one place."""
    return _similarity(old.sample, new.sample) >= _BETWEEN_NEIGHBOURS


def between_neighbours(
    old_order: Sequence[str], new_order: Sequence[str], found: Mapping[str, str]
) -> Match:
    """For each row whose two neighbours are matched, the old row that stood between those."""
    between = {(above, below): row for above, row, below in _triples(old_order)}
    return {
        row: between[neighbours]
        for above, row, below in _triples(new_order)
        if (neighbours := (found.get(above, ""), found.get(below, ""))) in between
    }


def edited_rows(
    old: Mapping[str, RowText],
    new: Mapping[str, RowText],
    enclosed: Mapping[str, str],
    unchanged: Sequence[str],
) -> Match:
    """Among the rows that went and came, those that are clearly edits.

    `enclosed` is from `between_neighbours`, and `unchanged` has samples of rows that stayed.
    """
    found = same_texts(old, new)
    went, came = _unmatched(old, new, found)
    for row, was in enclosed.items():
        comparable = row in came and was in went and came[row].agrees_with(went[was])
        if comparable and _similarity(went[was].sample, came[row].sample) >= _BETWEEN_NEIGHBOURS:
            found[row] = was
    for find in (_edited_anywhere, _edited_on_their_lines):
        pairs = find(*_unmatched(old, new, found), unchanged).items()
        found |= {
            row: was
            for row, was in pairs  # unless 0.1.0 stored it, a message would have the same text
            if old[was].message is None and _agree(new[row].date, old[was].date)
        }
    return found


def _edited_anywhere(
    old: Mapping[str, RowText], new: Mapping[str, RowText], unchanged: Sequence[str]
) -> Match:
    """Each row that is nearly an old one or only adds to it, while no other row is like either."""
    if not 0 < len(old) * len(new) <= _MOST_PAIRS:
        return {}
    olds, rivals = list(old), [*(text.sample for text in old.values()), *unchanged]
    scores = process.cdist([text.sample for text in new.values()], rivals, scorer=fuzz.ratio)
    found = {}
    for at, (row, text) in enumerate(new.items()):
        best = int(scores[at].argmax())
        floor = scores[at, best] - _MARGIN
        is_alone = np.sum(scores[at] > floor) == np.sum(scores[:, best] > floor) == 1
        if is_alone and best < len(old) and _similarity(rivals[best], text.sample) >= _ANYWHERE:
            found[row] = olds[best]
    return found


def _edited_on_their_lines(
    old: Mapping[str, RowText], new: Mapping[str, RowText], unchanged: Sequence[str]
) -> Match:
    """Each row that is much more like the one that had its line than like a sample of others."""
    spread = islice(old, 0, None, 1 + len(old) // RIVALS)
    rivals: dict[str | int, str] = {row: old[row].sample for row in spread}
    rivals |= enumerate(unchanged)
    found = {}
    for row in old.keys() & new.keys():
        if (score := _similarity(old[row].sample, new[row].sample)) >= _ON_ITS_LINE:
            near = process.extract_iter(
                new[row].sample, rivals, scorer=fuzz.ratio, score_cutoff=score - _MARGIN
            )
            if all(rival == row for _, _, rival in near):
                found[row] = row
    return found


def _similarity(old: str, new: str) -> float:
    """In percent. A text that was only added to, up to twice its length, counts as an edit."""
    if not (old and new):
        return 0
    is_extended = old in new and 2 * len(old) >= len(new)
    return max(fuzz.ratio(old, new), _ANYWHERE * is_extended)


def _in_turn(
    old: Mapping[str, T], new: Mapping[str, T], found: Match, key: Callable[[T], Hashable]
) -> Match:
    """The unmatched rows that share a key: the first with the first, and so on."""
    groups = _groups(*_unmatched(old, new, found), key)
    return {row: was for _, rows, olds in groups for row, was in zip(rows, olds, strict=False)}


def _groups(
    old: Mapping[str, T], new: Mapping[str, T], key: Callable[[T], Hashable]
) -> Iterator[tuple[Hashable, list[str], list[str]]]:
    """Each key, with the new rows and the old rows that have it."""
    sides: defaultdict[Hashable, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, rows in enumerate([new, old]):
        for row, value in rows.items():
            sides[key(value)][side].append(row)
    return ((shared, *rows) for shared, rows in sides.items())


def _unmatched(
    old: Mapping[str, T], new: Mapping[str, T], found: Match
) -> tuple[dict[str, T], dict[str, T]]:
    taken = set(found.values())
    went = {row: value for row, value in old.items() if row not in taken}
    return went, {row: value for row, value in new.items() if row not in found}


def _triples(rows: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    return zip(rows, rows[1:], rows[2:], strict=False)
