"""The documents that have some words and entities, in a period and a folder."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import islice
from typing import Any, Literal, get_args

import numpy as np

from namesakes._util.batches import batches
from namesakes._util.ragged import runs
from namesakes.errors import NamesakesError
from namesakes.project.caching import until_next_run
from namesakes.project.catalogue import Numbers, catalogue, common, distinct
from namesakes.project.chronology import chronology
from namesakes.project.entity_documents import documents_of
from namesakes.project.messages import messages
from namesakes.project.passages import Passage, Spot, passages, shared_spans, spots_of
from namesakes.project.results import Results
from namesakes.project.texts import Listing, listings
from namesakes.read.dates import iso_date
from namesakes.store import full_text
from namesakes.store.base import Where
from namesakes.store.full_text import LONG, MONTH, UNDATED, YEAR, Phrase, date_of, day_of, rank_of

Within = Literal["document", "passage", "exchange"]
"""Where all must stand. In an exchange, one entity sent the message and the others received it."""

_FEW = 1000  # documents, up to which the index is asked about each
_BATCH = 200
_MOST_PERIODS = 62


@dataclass(frozen=True, slots=True)
class Hit(Listing):
    heading_date: str | None = None  # found in its text, where the file gives no `date`
    shared: int = 0  # how many passages have all that was asked for
    passages: Sequence[Passage] = ()  # the first of them; if there is none, one for each thing


@dataclass(frozen=True, slots=True)
class Appearance:
    doc: str
    date: str


@dataclass(frozen=True, slots=True)
class Timeline:
    documents: int
    undated: int
    first: Appearance | None
    last: Appearance | None
    periods: dict[str, int]  # the documents of each day, month or year that has any


def as_hit(listing: Listing, *more: Any) -> Hit:
    """`more` are the values that a Hit adds."""
    return Hit(*[*(getattr(listing, field.name) for field in fields(Listing)), *more])


class Selection:
    """Documents by date, the oldest first and the undated last.

    `text` has words and "quoted phrases", which must all occur; a final * stands for any ending.
    Each of the `entities` must be mentioned, under any of its names. `since` and `until` are
    years, months or days, both included. `folder` is how the documents' ids begin, up to a slash.
    """

    def __init__(
        self,
        results: Results,
        text: str = "",
        entities: Iterable[str] = (),
        *,
        since: str = "",
        until: str = "",
        folder: str = "",
        within: Within = "document",
    ) -> None:
        if within not in get_args(Within):
            raise NamesakesError(f"`within` is one of: {', '.join(get_args(Within))}")
        if len(text) > full_text.LONGEST_PHRASE:
            raise NamesakesError(f"Search for at most {full_text.LONGEST_PHRASE} characters")
        self._results, self._store, self._within = results, results.store, within
        self._phrases = full_text.phrases(text)
        if text.strip() and not self._phrases:
            raise NamesakesError("Search for letters or digits: other signs are not indexed")
        ids = [entities] if isinstance(entities, str) else entities
        self.entities = list({it.id: it for it in map(results.entity, ids)}.values())
        folder = folder.strip().rstrip("/")
        self._indexed = [*self._phrases, *[full_text.in_folder(folder)] * bool(folder)]
        first = day_of(_checked(since)) if since else 0
        last = day_of(_checked(until), last=True) if until else UNDATED - bool(since)
        self._days = first, last + 1

    def hits(
        self, limit: int | None = None, skip: int = 0, passages: int | None = 3
    ) -> Iterator[Hit]:
        """Each with at most so many passages."""
        end = None if limit is None else skip + limit
        if self._is_sifted:
            places: Iterable[int] = islice(self._sifted(), skip, end)
        else:
            places = self._candidates()[skip:end]
        for some in batches(places, _BATCH):
            docs, days = self._docs(some), chronology(self._results).days[some].tolist()
            spots = self._mentions(docs)
            for day, listing in zip(days, listings(self._store, docs), strict=True):
                yield self._hit(listing, day, spots[listing.id], passages)

    def timeline(self) -> Timeline:
        places = np.fromiter(self._sifted(), np.int64) if self._is_sifted else self._candidates()
        days = chronology(self._results).days[places]
        days = days[: np.searchsorted(days, UNDATED)]
        if not len(days):
            return Timeline(len(places), len(places), None, None, {})
        ends = [0, len(days) - 1]
        first, last = map(Appearance, self._docs(places[ends]), map(date_of, days[ends].tolist()))
        return Timeline(len(places), len(places) - len(days), first, last, _periods(days))

    @property
    def _is_sifted(self) -> bool:
        """Whether the candidates must be read. One thing alone is always in one passage."""
        asked = len(self.entities) + len(self._phrases)
        return self._within == "exchange" or (self._within == "passage" and asked > 1)

    def _candidates(self) -> Numbers:
        """The places in the chronology of the documents that have everything, anywhere."""
        results, order = self._results, chronology(self._results)
        first, end = np.searchsorted(order.days, self._days)
        if self.entities:
            places = np.sort(order.places[documents_of(results, self.entities)])
            places = places[slice(*np.searchsorted(places, [first, end]))]
        else:
            places = np.arange(first, end)
        if not (self._indexed and len(places)):
            return places
        if self.entities and len(places) <= _FEW:
            held = zip(order.ranks[places].tolist(), order.parts[places].tolist(), strict=True)
            ranks = [rank + part for rank, parts in held for part in range(parts)]
            return _matching(results, self._indexed, {"rank": ranks})
        period = slice(*map(rank_of, self._days))
        found = _matching_in(results, self._indexed, period)
        return common([places, found]) if self.entities else found

    def _sifted(self) -> Iterator[int]:
        for some in batches(self._candidates().tolist(), _BATCH):
            places = dict(zip(self._docs(some), some, strict=True))
            yield from sorted(places[doc] for doc in self._close_enough(list(places)))

    def _close_enough(self, docs: list[str]) -> Iterable[str]:
        if self._within == "exchange":
            ids = {entity.id for entity in self.entities}
            return (
                message.doc
                for message in messages(self._store, docs)
                if any(
                    ids - {it.entity for it in message.recipients} <= {sender.entity} <= ids
                    for sender in message.senders
                )
            )
        spots = self._mentions(docs)
        for document in self._results.documents(docs if self._phrases else ()):
            spots[document.id] += self._words(document.text)
        return (doc for doc in docs if shared_spans(spots[doc]))

    def _docs(self, places: Sequence[int] | Numbers) -> list[str]:
        return catalogue(self._results).ids(chronology(self._results).numbers[places])

    def _mentions(self, docs: list[str]) -> defaultdict[str, list[list[Spot]]]:
        spots: defaultdict[str, list[list[Spot]]] = defaultdict(list)
        for entity in self.entities:
            for doc, own in spots_of(self._store, entity.id, docs).items():
                spots[doc].append(own)
        return spots

    def _words(self, text: str) -> list[list[Spot]]:
        found = full_text.occurrences(text, self._phrases) if self._phrases else []
        return [[Spot(*span) for span in spans] for spans in found]

    def _hit(self, listing: Listing, day: int, spots: list[list[Spot]], most: int | None) -> Hit:
        date = None if listing.date or day == UNDATED else date_of(day)
        if not (spots or self._phrases):
            return as_hit(listing, date)
        (document,) = self._results.documents([listing.id])
        spots = [*spots, *self._words(document.text)]
        shared = shared_spans(spots)
        spans = shared or sorted({(some[0].start, some[0].end) for some in spots if some})
        return as_hit(listing, date, len(shared), passages(document, spots, spans[:most]))


def _matching(results: Results, phrases: Sequence[Phrase], where: Where) -> Numbers:
    """The places of the documents with all these phrases."""

    def having(*wanted: Phrase) -> Numbers:
        return chronology(results).places_at(results.store.matching(wanted, where))

    found = having(*phrases)
    if len(phrases) == 1:
        return found
    in_different_rows = common(having(LONG, phrase) for phrase in phrases)
    return distinct(np.concatenate([found, in_different_rows]))


@until_next_run(16)
def _matching_in(results: Results, phrases: Sequence[Phrase], period: slice) -> Numbers:
    """Kept, as a search's timeline and each of its pages need it."""
    return _matching(results, phrases, {"rank": period})


def _periods(days: Numbers) -> dict[str, int]:
    """A date that gives only its year fits into no month, and a month into no day."""
    offsets = runs(days)
    counts, days = np.diff(offsets), days[offsets[:-1]]
    span = days[-1] - days[0]
    if span > MONTH * _MOST_PERIODS or (days % YEAR == 0).any():
        days -= days % YEAR
    elif span > _MOST_PERIODS or (days % MONTH == 0).any():
        days -= days % MONTH
    starts, firsts = np.unique(days, return_index=True)
    sums = np.add.reduceat(counts, firsts)
    return dict(zip(map(date_of, starts.tolist()), sums.tolist(), strict=True))


def _checked(date: str) -> str:
    if found := iso_date(date):
        return found
    raise NamesakesError(f"{date!r} is no date, or may be two. Write 2024, 2024-03 or 2024-03-09")
