"""The decisions that a person should check: the most uncertain and consequential first."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from namesakes.project.related import is_plausible
from namesakes.project.results import STORED, Results, Row, spread_rows, stored_entity
from namesakes.records import Kind, StoredEntity

_SAMPLE = 1000  # mentions
_HEAD = 1000  # questions of each sort that are looked through
_NEGLIGIBLE = 0.02  # as when a name in one document is 98% sure


@dataclass(frozen=True, slots=True)
class Question:
    """Are these two entities one? Or, if there is only one: are its mentions and link right?"""

    entities: list[StoredEntity]
    probability: float | None  # that the two are one
    worth: float  # the chance of an error, times the logarithm of how much it touches


def questions(results: Results, limit: int, kind: Kind | None = None) -> list[Question]:
    """With a `kind`, those about an entity of that kind, from the head of the whole queue."""
    asked = [*islice(_doubts(results, kind), limit), *islice(_pairs(results, kind), limit)]
    return sorted((q for q in asked if q.worth > _NEGLIGIBLE), key=lambda q: -q.worth)[:limit]


def _doubts(results: Results, kind: Kind | None) -> Iterator[Question]:
    rows = results.store.find("entities", [*STORED, "doubt"], order=["-doubt"], limit=_HEAD)
    for *fields, doubt in rows:
        if kind in (None, fields[STORED.index("kind")]):
            yield Question([stored_entity(fields)], None, doubt)


def _pairs(results: Results, kind: Kind | None) -> Iterator[Question]:
    near_misses = results.near_misses(None, by_weight=True)
    for near in islice(near_misses, _HEAD):
        if kind in (None, near.first.kind, near.second.kind) and is_plausible(near):
            sides = sorted(near[:2], key=lambda side: -side.mentions)
            yield Question(sides, near.probability, near.weight)


def least_sure(results: Results, entity: StoredEntity, limit: int) -> list[Row]:
    """The entity's first mention in each of the documents where it is least sure."""
    rows = sorted(spread_rows(results.store, entity, _SAMPLE), key=lambda row: row["confidence"])
    firsts: dict[tuple[str, int], Row] = {}
    for row in rows:
        firsts.setdefault((row["doc"], row["chain"]), row)
    return list(firsts.values())[:limit]
