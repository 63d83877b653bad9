"""A document's names, found and replaced by their offsets in the stored text."""

from operator import attrgetter

from namesakes.mentions.mail.parties import written
from namesakes.mentions.span import MentionSpan, only, overlapped
from namesakes.records import Span
from namesakes.text.dewrap import DewrappedText


class PlacedNames:
    """`text` is the thread's. If the spans were `given`, they stay, and new names are context."""

    def __init__(
        self, dewrapped: DewrappedText, text: str, names: list[MentionSpan], given: bool = False
    ) -> None:
        self._dewrapped, self.text, self._given = dewrapped, text, given
        self.names = sorted(names, key=attrgetter("start", "end"))

    def at(self, span: Span | None) -> list[MentionSpan]:
        return self.names[self._place(span)] if span else []

    def people_at(self, span: Span | None) -> list[MentionSpan]:
        return [name for name in self.at(span) if name.label == "person"]

    def span(self, name: MentionSpan) -> Span:
        return self._dewrapped.stored_span((name.start, name.end))

    def written(self, name: MentionSpan) -> str:
        return written(self.text, self.span(name))

    def keep_only(self, stretch: Span, kept: list[Span]) -> None:
        """Drop the names of a stretch that are within none of the kept spans."""
        place = self._place(stretch)
        inside = {name for span in kept for name in self.at(span) if within(self.span(name), span)}
        self.names[place] = [it for it in self.names[place] if it in inside or self._is_given(it)]

    def cut_off(self, span: Span) -> None:
        """Of each name that runs into a span, leave only what stands before it."""
        for name in self.at(span):
            before = self.text[self.span(name)[0] : span[0]].rstrip(" \n<[(\"':,-")
            if before and not self._is_given(name):
                name.end = min(name.end, name.start + len(before))
                name.reported = name.reported and (name.start, name.end)
        self.keep_only(span, [])

    def put_person(self, stored: Span, title: str = "") -> None:
        """In place of the names at a span, unless one of those was given."""
        place, span = self._place(stored), self._dewrapped.span_of(stored)
        if not any(map(self._is_given, self.names[place])):
            reported = None if self._given else span
            self.names[place] = [MentionSpan(*span, only("person"), reported, title=title)]

    def _is_given(self, name: MentionSpan) -> bool:
        return self._given and name.reported is not None

    def _place(self, stored: Span) -> slice:
        return overlapped(self.names, *self._dewrapped.span_of(stored))


def within(inner: Span, outer: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]
