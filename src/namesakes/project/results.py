"""Questions about a project's results, as they were at one moment."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from namesakes._util.batches import batches
from namesakes._util.digests import digest
from namesakes.errors import NotFoundError
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.stack import open_stack, with_web
from namesakes.options import Options
from namesakes.project.correction_log import KEEPING_APART, read_log
from namesakes.project.messages import messages
from namesakes.project.name_queries import name_queries
from namesakes.project.store_queries import (
    Addition,
    additions,
    as_document,
    current_ids,
    whole_documents,
)
from namesakes.records import (
    DETAILS,
    Document,
    Entity,
    EntitySummary,
    Mention,
    Message,
    StoredEntity,
    is_listed,
)
from namesakes.store import Store
from namesakes.store.tables import ENTITY_ORDER

SUMMARY = [field.name for field in fields(EntitySummary)]
STORED = [*SUMMARY, "pin"]
TEXT_ORDER = ("doc", "start", "end")
MENTION = [*TEXT_ORDER, "text", "entity", "confidence", *DETAILS.names[:-1]]
_BATCH = 2000

Row = dict[str, Any]

_RUNS = 5  # of neighbouring mentions, in a sample


@dataclass(frozen=True, slots=True)
class Suggestion:
    """Two entities that were kept apart, but may be one."""

    entity: str
    name: str
    other: str
    other_name: str
    probability: float


class NearMiss(NamedTuple):
    first: StoredEntity
    second: StoredEntity
    probability: float
    weight: float  # how much a review of it is worth


def summary_fields(row: Sequence[Any]) -> dict[str, Any]:
    """The fields of an EntitySummary, from their values in a table."""
    found = dict(zip(SUMMARY, row, strict=True))
    found |= {name: tuple(found[name]) for name in ("aliases", "types", "languages", "addresses")}
    found["listed"] = bool(found["listed"] or (is_listed(found["kb"]) and not found["wikipedia"]))
    scores = dict(zip(found["types"], found["scores"], strict=False))
    return (
        found | {name: dict(found[name]) for name in ("names", "alias_counts")} | {"scores": scores}
    )


def mention(row: Sequence[Any], kb: str | None, title: str | None, types: Iterable[str]) -> Mention:
    """From the values of MENTION in a table, and its entity's link, article and types."""
    doc, start, end, text, id, confidence, probability, called, address, role, quoted = row
    return Mention(
        *(doc, start, end, text, id, kb, title, round(confidence, 4), tuple(types)),
        probability=probability and round(probability, 4),
        title=called,
        address=address,
        role=role,
        quoted=bool(quoted),
    )


def stored_entity(row: Sequence[Any]) -> StoredEntity:
    """From the values of STORED in a table. Every correction gives its entities new pins."""
    return StoredEntity(**summary_fields(row[:-1]), version=digest(*row)[:16])


class Results:
    """What is marked as no entity is left out, unless it is asked for by id or by status."""

    def __init__(self, store: Store, folder: Path) -> None:
        self.store, self.folder = store, folder

    @property
    def options(self) -> Options:
        """Those that the project remembers."""
        return Options().choosing(self.store.head.get("options", {}))

    @property
    def languages(self) -> dict[str, int]:
        """The documents in each, the commonest first."""
        return dict(self.store.head.get("languages", {}))

    @property
    def counts(self) -> dict[str, int]:
        totals = self.store.head.get("totals", {})
        named = {"mentions": "mentions", "entities": "status:any", "linked": "status:linked"}
        found = {name: totals.get(total, 0) for name, total in named.items()}
        return {"documents": sum(self.languages.values()), **found}

    @property
    def facets(self) -> dict[str, int]:
        """The entities with each "type:…", "language:…" and "status:…", the commonest first."""
        return {facet: n for facet, n in self.store.head.get("totals", {}).items() if ":" in facet}

    def knowledge_bases(self) -> list[KnowledgeBase]:
        """Those that the links lead into."""
        stack, fetched = self.options.kb, self.store.head.get("fetched")
        return open_stack(with_web(stack, self.folder / "web" / fetched) if fetched else stack)

    def documents(self, ids: Iterable[str] | None = None) -> Iterator[Document]:
        """Those asked for or all, by id."""
        return map(as_document, whole_documents(self.store, ids))

    def additions(self, limit: int | None = None, skip: int = 0) -> list[Addition]:
        """What each run added, the newest first."""
        return additions(self.store, limit, skip)

    def mentions(
        self,
        *,
        doc: str | None = None,
        entity: str | None = None,
        limit: int | None = None,
        skip: int = 0,
    ) -> Iterator[Mention]:
        """All, or those of a document or an entity; by document and position."""
        where = {"doc": doc, "entity": entity and self.entity(entity).id}
        where = {column: value for column, value in where.items() if value is not None}
        found = self.store.find("mentions", MENTION, where, TEXT_ORDER, limit, skip)
        for rows in batches(found, 5 * _BATCH):
            asked = {"id": [row[4] for row in rows]}
            known = self.store.find("entities", ["id", "kb", "wikipedia", "types", "status"], asked)
            owners = {row[0]: row for row in known if entity or row[4] != "ignored"}
            yield from (mention(row, *owners[row[4]][1:4]) for row in rows if row[4] in owners)

    def messages(self, docs: Iterable[str] | None = None) -> Iterator[Message]:
        """Who sent and who received these documents, or all, where their own headers say."""
        return messages(self.store, docs)

    def mention_row(self, doc: str, start: int, end: int) -> Row:
        """All that is stored of a mention."""
        for row in self.store.rows("mentions", {"doc": doc, "start": start, "end": end}):
            return row
        raise NotFoundError(f"The project has no mention from {start} to {end} in {doc!r}")

    def entities(self, limit: int | None = None) -> Iterator[Entity]:
        """Those in most documents first, then the most mentioned."""
        rows = map(summary_fields, self.store.find("entities", SUMMARY, order=ENTITY_ORDER))
        shown = islice((row for row in rows if row["status"] != "ignored"), limit)
        for some in batches(shown, 25 * _BATCH, lambda row: 25 + row["mentions"]):
            documents: defaultdict[str, set[str]] = defaultdict(set)
            where = {"entity": [row["id"] for row in some]}
            for id, doc in self.store.find("mentions", ["entity", "doc"], where):
                documents[id].add(doc)
            yield from (
                Entity(**row, documents=tuple(sorted(documents[row["id"]]))) for row in some
            )

    def entity(self, id: str) -> StoredEntity:
        """The entity with this id, or the one that it became part of."""
        if found := self.summaries([id]):
            return found[id]
        raise NotFoundError(f"The project has no entity {id!r}")

    def summaries(self, ids: Iterable[str]) -> dict[str, StoredEntity]:
        """As `entity` gives them, for the ids that are known."""
        current = current_ids(self.store, ids)
        rows = self.store.find("entities", STORED, {"id": list(current.values())})
        found = {row[0]: stored_entity(row) for row in rows}
        return {id: found[now] for id, now in current.items() if now in found}

    def search(
        self, text: str = "", facets: Iterable[str] = (), limit: int = 50, skip: int = 0
    ) -> list[StoredEntity]:
        """Those with all these `facets`, and a word of a name that begins with each word given.

        Case, accents and the choice of Chinese script do not matter. The most mentioned come first.
        """
        return self._most_mentioned(self.ranks(text, facets, limit, skip))

    def named(self, name: str, facets: Iterable[str] = (), limit: int = 50) -> list[StoredEntity]:
        """Those that have this very name among theirs."""
        return self._most_mentioned(self.ranks(name, facets, limit, whole=True))

    def ranks(
        self, text: str, facets: Iterable[str], limit: int, skip: int = 0, whole: bool = False
    ) -> list[int]:
        """The `rank` of each entity that `search` gives, or with `whole`, that `named` gives."""
        if not (self.store.head and limit):
            return []
        queries = name_queries(text, facets, whole)
        found = {rank for query in queries for rank in self.store.search(*query, skip + limit, 0)}
        return sorted(found)[skip : skip + limit]

    def at_ranks(self, ranks: list[int]) -> list[StoredEntity]:
        rows = self.store.find("entities", ["rank", *STORED], {"rank": ranks})
        found = {row[0]: stored_entity(row[1:]) for row in rows}
        return [found[rank] for rank in ranks]

    def suggestions(
        self, entity: str | None = None, *, by_weight: bool = False
    ) -> Iterator[Suggestion]:
        """Pairs of entities that may be one: the likeliest first, or the most worth a review."""
        for first, second, probability, _ in self.near_misses(entity, by_weight):
            yield Suggestion(first.id, first.name, second.id, second.name, probability)

    def near_misses(self, entity: str | None, by_weight: bool) -> Iterator[NearMiss]:
        """What `suggestions` gives, in full."""
        columns = ["entity", "other", "probability", "weight"]
        order = ["-weight" if by_weight else "-probability", "entity", "other"]
        rows: Iterable[Sequence[Any]]
        if entity is None:
            rows = self.store.find("suggestions", columns, order=order)
        else:
            sides = ({side: self.entity(entity).id} for side in columns[:2])
            found = (row for side in sides for row in self.store.find("suggestions", columns, side))
            rows = sorted(found, key=lambda row: (-row[3 if by_weight else 2], row[0], row[1]))
        seen = self._kept_apart()
        for some in batches(rows, 100):
            known = self.summaries(id for row in some for id in row[:2])
            for *ids, probability, weight in some:
                pair = [known[id] for id in ids if id in known and known[id].status != "ignored"]
                if len(both := frozenset(side.id for side in pair)) == 2 and both not in seen:
                    seen.add(both)
                    yield NearMiss(pair[0], pair[1], probability, weight)

    def _kept_apart(self) -> set[frozenset[str]]:
        pairs = [c.entities for c in read_log(self.store) if c.action in KEEPING_APART]
        current = current_ids(self.store, (id for pair in pairs for id in pair))
        return {frozenset(map(current.__getitem__, pair)) for pair in pairs}

    def _most_mentioned(self, ranks: list[int]) -> list[StoredEntity]:
        return sorted(self.at_ranks(ranks), key=lambda e: (-e.mentions, e.name, e.id))


def mention_rows(store: Store, entity: str, limit: int, skip: int = 0) -> list[Row]:
    """By their documents' ids, as the store sorts them, and by position."""
    return list(
        store.rows("mentions", {"entity": entity}, order=TEXT_ORDER, limit=limit, skip=skip)
    )


def spread_rows(store: Store, entity: EntitySummary, most: int) -> list[Row]:
    """All its mentions, or a few runs of them from all over the collection."""
    if (size := entity.mentions + entity.repeats) <= most:
        return mention_rows(store, entity.id, most)
    skips = (run * size // _RUNS for run in range(_RUNS))
    return [row for skip in skips for row in mention_rows(store, entity.id, most // _RUNS, skip)]
