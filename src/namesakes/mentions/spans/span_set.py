"""The names found on a document so far. They never overlap."""

from collections.abc import Iterator

from namesakes.mentions.tagger import LabelledSpan


class SpanSet:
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
