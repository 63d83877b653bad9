"""The user's corrections to a document's mentions, which overrule the finder."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from namesakes.mentions.never_names import NeverNames
from namesakes.mentions.span import MentionSpan, only, overlapped
from namesakes.records import FORBIDDEN, Span
from namesakes.text.dewrap import DewrappedText
from namesakes.text.occurrences import occurrences

Chain = list[MentionSpan]


@dataclass(frozen=True, slots=True)
class CorrectedSpans:
    """Spans of a dewrapped text."""

    forced: dict[Span, int]  # each is a mention, and its number says which of the user's entities
    forbidden: set[Span]

    @classmethod
    def within(cls, dewrapped: DewrappedText, stored: Sequence[Mapping[str, int]]) -> Self | None:
        """From CORRECTED_SPANS. None if one begins or ends in what dewrapping left out."""
        entities = {}
        for row in stored:
            span = dewrapped.span_of((row["start"], row["end"]))
            if dewrapped.stored_span(span) != (row["start"], row["end"]) or span[0] >= span[1]:
                return None
            entities[span] = row["entity"]
        forced = {span: entity for span, entity in entities.items() if entity != FORBIDDEN}
        return cls(forced, entities.keys() - forced.keys())

    def applied(self, names: list[MentionSpan], given: bool) -> list[MentionSpan]:
        """The names with every forced span and no forbidden one. Only given spans may overlap."""
        missing = self.forced.keys() - {name.reported for name in names}
        added = [MentionSpan(*span, only(None), span) for span in sorted(missing)]
        owners = {at: name for name in added for at in range(name.start, name.end)}
        kept = []
        for name in names:
            places = range(*name.reported or (name.start, name.end))
            covering = {owners[at] for at in places if at in owners}
            for forced in covering:
                forced.kinds = forced.kinds if forced.label else name.kinds
            may_overlap = name.reported in self.forced or (given and name.reported)
            if name.reported not in self.forbidden and (may_overlap or not covering):
                kept.append(name)
        return kept + added

    def parted(self, chains: list[Chain]) -> list[Chain]:
        """The chains, split so that none holds two of the user's entities."""
        return [part for chain in chains for part in self._parts(chain)]

    def _parts(self, chain: Chain) -> Iterator[Chain]:
        """A chain's parts. An unforced name joins the only entity with its form, if any."""
        placed = {n: self.forced[n.reported] for n in chain if n.reported in self.forced}
        if len(set(placed.values())) < 2:
            yield chain
            return
        bearers = defaultdict(set)
        for name, entity in placed.items():
            bearers[name.key].add(entity)
        sole = {key: min(entities) for key, entities in bearers.items() if len(entities) == 1}
        parts = defaultdict(list)
        for name in chain:
            parts[placed.get(name, sole.get(name.key))].append(name)
        yield from parts.values()


def dewrapped_with_spans(
    text: str, given: bool, stored: Sequence[Mapping[str, int]] | None
) -> tuple[DewrappedText, CorrectedSpans | None]:
    """A document's dewrapped text, with its corrected spans if it has any."""
    dewrapped = DewrappedText(text, given)
    if not stored:
        return dewrapped, None
    if spans := CorrectedSpans.within(dewrapped, stored):
        return dewrapped, spans
    dewrapped = DewrappedText(text, same_offsets=True)
    return dewrapped, CorrectedSpans.within(dewrapped, stored)


def without_never_names(
    never: NeverNames, texts: Sequence[str], found: list[list[MentionSpan]]
) -> list[list[MentionSpan]]:
    """The names of each text, less those that a rule matches."""
    written = [
        [text[slice(*name.reported or (name.start, name.end))] for name in names]
        for text, names in zip(texts, found, strict=True)
    ]
    matched = never.matching(list({form for forms in written for form in forms}))
    return [
        [name for name, form in zip(names, forms, strict=True) if form not in matched]
        for names, forms in zip(found, written, strict=True)
    ]


def with_taught_names(
    taught: Collection[str], text: str, names: list[MentionSpan]
) -> list[MentionSpan]:
    """The names, each widened to a longer one that the user told apart, where the text has it.

    So "Palin" in "Track Palin came" is not taken for his mother's surname.
    """
    names = list(names)
    for form in sorted((form for form in taught if form in text), key=len):
        for start, end in occurrences(form, text):
            met = overlapped(names, start, end)
            if len(names[met]) == 1 and start <= (name := names[met][0]).start and name.end <= end:
                names[met] = [replace(name, start=start, end=end, reported=(start, end))]
    return names
