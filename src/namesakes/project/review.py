"""The decisions that a person should check: the most uncertain and consequential first."""

from dataclasses import dataclass
from itertools import islice

from namesakes.project.results import SUMMARY, Results, summary_fields
from namesakes.project.samples import Row, spread_rows
from namesakes.records import EntitySummary

_SAMPLE = 1000  # mentions
_NEGLIGIBLE = 0.02  # as when a name in one document is 98% sure


@dataclass(frozen=True, slots=True)
class Question:
    """Are these two entities one? Or, if there is only one: are its mentions and link right?"""

    entities: list[EntitySummary]
    probability: float | None  # that the two are one
    worth: float  # the chance of an error, times the logarithm of how much it touches


def questions(results: Results, limit: int) -> list[Question]:
    rows = results.store.find("entities", [*SUMMARY, "doubt"], order=["-doubt"], limit=limit)
    asked = [Question([EntitySummary(**summary_fields(row[:-1]))], None, row[-1]) for row in rows]
    for near in islice(results.near_misses(None, by_weight=True), limit):
        sides = sorted((near.first, near.second), key=lambda side: -side.mentions)
        asked.append(Question(sides, near.probability, near.weight))
    return sorted((q for q in asked if q.worth > _NEGLIGIBLE), key=lambda q: -q.worth)[:limit]


def least_sure(results: Results, entity: EntitySummary, limit: int) -> list[Row]:
    """The entity's first mention in each of the documents where it is least sure."""
    rows = sorted(spread_rows(results.store, entity, _SAMPLE), key=lambda row: row["confidence"])
    firsts: dict[tuple[str, int], Row] = {}
    for row in rows:
        firsts.setdefault((row["doc"], row["chain"]), row)
    return list(firsts.values())[:limit]
