"""A name's span: as the tagger labels it, among a document's others, and with its attributes."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from namesakes.records import KINDS, Kind, Span


class LabelledSpan(NamedTuple):
    """A span with the tagger's label: one of KINDS, or empty where it cannot tell."""

    start: int
    end: int
    label: str


class SpanSet:
    """The names found in a document so far. They never overlap."""

    def __init__(self, length: int) -> None:
        self._taken = bytearray(length)  # 1 at a name's start, 2 inside it
        self._by_start: dict[int, LabelledSpan] = {}

    def __iter__(self) -> Iterator[LabelledSpan]:
        """In order, and safe from changes made meanwhile."""
        return iter(sorted(self._by_start.values()))

    def is_free(self, start: int, end: int) -> bool:
        return self._taken.count(0, start, end) == end - start

    def touching(self, start: int, end: int) -> list[LabelledSpan]:
        """The names that overlap a span, in order."""
        found = []
        at = self._taken.rfind(1, 0, start) if self._taken[start] == 2 else start
        while (at := self._taken.find(1, at, end)) >= 0:
            found.append(self._by_start[at])
            at += 1
        return found

    def covers_whole(self, start: int, end: int) -> bool:
        """Whether a span cuts no name in two."""
        return all(start <= name.start and name.end <= end for name in self.touching(start, end))

    def claim(self, start: int, end: int, label: str) -> None:
        """Add a name, in place of those that it overlaps."""
        for name in self.touching(start, end):
            self.drop(name)
        self._taken[start:end] = b"\1".ljust(end - start, b"\2")
        self._by_start[start] = LabelledSpan(start, end, label)

    def extend(self, start: int, end: int, label: str) -> None:
        """Add a name if it is new, and holds the whole of each name that it overlaps."""
        inside = self.touching(start, end)
        if self.covers_whole(start, end) and [name[:2] for name in inside] != [(start, end)]:
            self.claim(start, end, label)

    def drop(self, name: LabelledSpan) -> None:
        self._taken[name.start : name.end] = bytes(name.end - name.start)
        del self._by_start[name.start]


@dataclass(slots=True, eq=False)
class MentionSpan:
    """`start` and `end` bound the name itself, which a given span may exceed or fall short of."""

    start: int
    end: int
    label: str  # the tagger's; empty where it saw no name
    reported: Span | None  # None: it serves only as context
    form: str = ""  # as written, in natural order
    words: tuple[str, ...] = ()  # folded, without article or legal form
    stems: tuple[str, ...] = ()  # the words, without their inflection
    key: str = ""  # the stems as one string
    legal_form: str = ""  # folded: "ltd", "bv"
    prior: tuple[float, ...] = (0.0,) * len(KINDS)  # by kind, from the form
    scores: dict[str, float] = field(default_factory=partial(defaultdict, float))  # from context
    placed: bool = False  # a preposition or a region shows it to be a place's
    titled: bool = False  # a title or a role shows it to be a person's
    gender: str | None = None  # from such a title or role
    relative: bool = False  # brought in as somebody's wife, son and so on
    roles: dict[str, Kind | None] = field(default_factory=dict)  # with the kind that each implies
    qualifiers: list["MentionSpan"] = field(default_factory=list)
    phrases: list[str] = field(default_factory=list)
    region: "MentionSpan | None" = None  # "Illinois" of "Springfield, Illinois"
    gloss: "MentionSpan | None" = None  # the name in brackets right after it
