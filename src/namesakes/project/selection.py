"""The documents that have some words and entities, in a period and a folder."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from heapq import merge
from itertools import groupby, islice
from typing import Any, Literal, get_args

from namesakes._util.batches import batches
from namesakes.errors import NamesakesError
from namesakes.project.messages import messages
from namesakes.project.passages import Passage, Spot, passages, shared_spans
from namesakes.project.results import TEXT_ORDER, Results
from namesakes.project.texts import Listing, listings
from namesakes.read.dates import iso_date
from namesakes.store import full_text
from namesakes.store.base import Where
from namesakes.store.full_text import LONG, UNDATED, date_at, day_of, first_rank, rank_of

Within = Literal["document", "passage", "exchange"]
"""Where all must stand. In an exchange, one entity sent the message and the others received it."""

_FEW = 10_000  # documents of an entity, up to which they lead the search, and not the words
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
        self._period = slice(rank_of(first), rank_of(last + 1))

    def hits(
        self, limit: int | None = None, skip: int = 0, passages: int | None = 3
    ) -> Iterator[Hit]:
        """Each with at most so many passages."""
        ranks = islice(self._ranks(), skip, None if limit is None else skip + limit)
        for some in batches(ranks, _BATCH):
            docs = self._docs(some)
            spots = self._mentions(docs)
            for rank, listing in zip(some, listings(self._store, docs), strict=True):
                yield self._hit(listing, rank, spots[listing.id], passages)

    def timeline(self) -> Timeline:
        ranks = list(self._ranks())
        dated = [(rank, date) for rank in ranks if (date := date_at(rank))]
        if not dated:
            return Timeline(len(ranks), len(ranks), None, None, {})
        ends = dated[0], dated[-1]
        docs = self._docs([rank for rank, _ in ends])
        first, last = (Appearance(doc, date) for doc, (_, date) in zip(docs, ends, strict=True))
        days = day_of(last.date) - day_of(first.date)
        size = 10 if days <= _MOST_PERIODS else 7 if days <= 32 * _MOST_PERIODS else 4
        size = min(size, *(len(date) for _, date in dated))  # a year alone fits into no month
        periods = Counter(date[:size] for _, date in dated)
        return Timeline(len(ranks), len(ranks) - len(dated), first, last, dict(periods))

    def _ranks(self) -> Iterator[int]:
        """The rarest entity leads if it is rare enough, or alone. The rest only sift."""
        entities = sorted(self.entities, key=lambda entity: entity.document_count)
        if entities and (entities[0].document_count <= _FEW or not self._indexed):
            ranks = self._ranks_of(entities.pop(0).id)
        else:
            ranks = self._matching({"rank": self._period})
        if not entities and self._within == "document":
            yield from ranks
            return
        for some in batches(ranks, _BATCH):
            docs = dict(zip(self._docs(some), some, strict=True))
            for entity in entities:
                where = {"entity": entity.id, "doc": list(docs)}
                docs = {doc: docs[doc] for (doc,) in self._store.find("mentions", ["doc"], where)}
            yield from sorted(docs[doc] for doc in self._close_enough(list(docs)))

    def _ranks_of(self, entity: str) -> Iterator[int]:
        docs = [doc for (doc,) in self._store.find("mentions", ["doc"], {"entity": entity})]
        rows = self._store.find("catalogue", ["rank", "parts"], {"doc": docs})
        held = sorted(row for row in rows if self._period.start <= row[0] < self._period.stop)
        for some in batches(held, _BATCH, lambda row: row[1]):
            if self._indexed:
                yield from self._matching({"rank": [r + at for r, n in some for at in range(n)]})
            else:
                yield from (rank for rank, _ in some)

    def _matching(self, where: Where) -> Iterator[int]:
        if not (self._indexed and self._store.head):
            return (rank for (rank,) in self._store.find("catalogue", ["rank"], where, ["rank"]))
        found = map(first_rank, self._store.matching(self._indexed, where))
        long: set[int] = set()
        if len(self._phrases) > 1:  # a long document may have them in different rows
            each = (self._store.matching([LONG, phrase], where) for phrase in self._indexed)
            long = set.intersection(*(set(map(first_rank, ranks)) for ranks in each))
        return (rank for rank, _ in groupby(merge(found, sorted(long))))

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
        if self._within == "passage":
            spots = self._mentions(docs)
            for document in self._results.documents(docs if self._phrases else ()):
                spots[document.id] += self._words(document.text)
            return (doc for doc in docs if shared_spans(spots[doc]))
        return docs

    def _docs(self, ranks: list[int]) -> list[str]:
        found = self._store.mapping("catalogue", "rank", "doc", {"rank": ranks})
        return [found[rank] for rank in ranks]

    def _mentions(self, docs: list[str]) -> defaultdict[str, list[list[Spot]]]:
        spots: defaultdict[str, list[list[Spot]]] = defaultdict(list)
        for entity in self.entities:
            where = {"entity": entity.id, "doc": docs}
            rows = self._store.find("mentions", TEXT_ORDER, where, TEXT_ORDER)
            for doc, own in groupby(rows, lambda row: row[0]):
                spots[doc].append([Spot(start, end, entity.id) for _, start, end in own])
        return spots

    def _words(self, text: str) -> list[list[Spot]]:
        found = full_text.occurrences(text, self._phrases) if self._phrases else []
        return [[Spot(*span) for span in spans] for spans in found]

    def _hit(self, listing: Listing, rank: int, spots: list[list[Spot]], most: int | None) -> Hit:
        date = None if listing.date else date_at(rank)
        if not (spots or self._phrases):
            return as_hit(listing, date)
        (document,) = self._results.documents([listing.id])
        spots = [*spots, *self._words(document.text)]
        shared = shared_spans(spots)
        spans = shared or sorted({(some[0].start, some[0].end) for some in spots if some})
        return as_hit(listing, date, len(shared), passages(document, spots, spans[:most]))


def _checked(date: str) -> str:
    if found := iso_date(date):
        return found
    raise NamesakesError(f"{date!r} is no date, or may be two. Write 2024, 2024-03 or 2024-03-09")
