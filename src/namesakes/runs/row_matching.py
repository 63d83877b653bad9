"""Which of a file's rows and messages are those of an earlier reading, wherever they stand now.

Rows are known here by their sources. Each function maps new rows to old ones, one to one.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from rapidfuzz import fuzz, process

from namesakes._util.digests import digest

T = TypeVar("T")

MOST_COMPARED = 200  # rows on each side among which a reworded one is sought
_SAMPLE = 1000  # characters that are compared, at each end of a long text
_ALIKE = 90  # percent of the characters, for an edit
_MARGIN = 15  # by which no other row may come near that


class Content(NamedTuple):
    digest: str
    message: str | None  # as in HOLDINGS


class Gist(NamedTuple):
    """What is compared of a row that has changed."""

    text: str  # a hash
    sample: str
    title: str | None
    date: str | None
    message: str | None

    @classmethod
    def of(cls, holding: Mapping[str, str], sampled: bool) -> "Gist":
        text = holding["text"]
        sample = text[:_SAMPLE] + text[_SAMPLE:][-_SAMPLE:] if sampled else ""
        return cls(digest(text), sample, holding["title"], holding["date"], holding["message"])


def same_rows(old: Mapping[str, Content], new: Mapping[str, Content]) -> dict[str, str]:
    """By content, and else by Message-ID. Of equal rows, one that has stayed put is itself."""
    found = {row: row for row, content in new.items() if old.get(row) == content}
    found |= _paired(old, new, found, lambda content: content, in_turn=True)
    unnumbered = {row: content for row, content in old.items() if not content.message}
    found |= _paired(unnumbered, new, found, lambda content: content.digest, in_turn=True)
    return found | _paired(old, new, found, lambda content: content.message or None)


def edited_rows(
    old: Mapping[str, Gist], new: Mapping[str, Gist], others: Sequence[str]
) -> dict[str, str]:
    """Among the rows that went and came, those that are clearly edits.

    `others` are samples of rows that stayed. In a table of similar rows, no rewording is clear.
    """
    messages = {row: gist for row, gist in new.items() if gist.message is not None}
    unnumbered = {row: gist for row, gist in old.items() if not gist.message}
    found = _paired(unnumbered, messages, {}, lambda g: (g.title, g.date) if g.date else None)
    rows = {row: gist for row, gist in new.items() if row not in messages}
    found |= _paired(old, rows, found, lambda gist: gist.text)
    found |= _reworded(_less(old, set(found.values())), _less(rows, set(found)), others)
    return {row: was for row, was in found.items() if not _dates_differ(new[row], old[was])}


def _paired(
    old: Mapping[str, T],
    new: Mapping[str, T],
    found: Mapping[str, str],
    key: Callable[[T], Hashable],
    in_turn: bool = False,
) -> dict[str, str]:
    """The unpaired rows that share a key: all `in_turn`, or else if no other has that key."""
    sides: defaultdict[Hashable, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, rows in enumerate([_less(new, set(found)), _less(old, set(found.values()))]):
        for row, value in rows.items():
            sides[key(value)][side].append(row)
    sides.pop(None, None)
    clear = (pair for pair in sides.values() if in_turn or len(pair[0]) == len(pair[1]) == 1)
    return {row: was for pair in clear for row, was in zip(*pair, strict=False)}


def _reworded(
    old: Mapping[str, Gist], new: Mapping[str, Gist], others: Sequence[str]
) -> dict[str, str]:
    """A row that is nearly an old one or only adds to it, while no other row is like either."""
    went, came = ({row: g.sample for row, g in side.items() if g.sample} for side in (old, new))
    if not (went and came):
        return {}
    rivals = [*went.values(), *others]
    scores = process.cdist(list(came.values()), rivals, scorer=fuzz.ratio)
    found = {}
    for at, (row, text) in enumerate(came.items()):
        best = int(scores[at].argmax())
        near = scores > scores[at, best] - _MARGIN
        is_alone = best < len(went) and np.sum(near[at]) == np.sum(near[:, best]) == 1
        extends = rivals[best] in text and 2 * len(rivals[best]) >= len(text)
        if is_alone and (extends or scores[at, best] >= _ALIKE):
            found[row] = list(went)[best]
    return found


def _less(rows: Mapping[str, T], taken: set[str]) -> dict[str, T]:
    return {row: value for row, value in rows.items() if row not in taken}


def _dates_differ(one: Gist, other: Gist) -> bool:
    return bool(one.date and other.date) and one.date != other.date
