"""Why a mention is in its entity: what its document says, its own link, and its likeness."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from namesakes.kb.base import KnowledgeBase
from namesakes.kb.stack import entries_of
from namesakes.project.explain_pair import explain, is_pinned
from namesakes.project.results import Results, Row, mention_rows
from namesakes.project.store_queries import packed_chains
from namesakes.project.texts import Quote, quotes

_SAMPLE = 200  # mentions, from which one is chosen to compare with
_CHAIN = ("chain", "names", "roles", "qualifiers", "candidates", "probabilities")


@dataclass(frozen=True, slots=True)
class Comparison:
    joined: bool
    reason: str
    probability: float | None = None  # by the pair classifier, if it had a say
    threshold: float | None = None
    evidence: dict[str, float] | None = None  # each feature's part in the log-odds


@dataclass(frozen=True, slots=True)
class Possibility:
    id: str
    name: str
    probability: float


@dataclass(frozen=True, slots=True)
class Belonging:
    corrected: bool  # whether a correction placed it
    names: list[str]  # the forms that its document uses for it, the fullest first
    roles: list[str]
    qualifiers: list[str]
    candidates: list[Possibility]  # the linker's, from this document alone
    other: Quote | None  # a sure mention from elsewhere
    comparison: Comparison | None


def belonging(results: Results, mention: Row, kbs: Sequence[KnowledgeBase]) -> Belonging:
    wanted = pa.table({column: [mention[column]] for column in ("pack", "chain")})
    chain = next(packed_chains(results.store, wanted, _CHAIN)).to_pylist()[0]
    entries = entries_of(chain["candidates"], kbs)
    candidates = [
        Possibility(id, entries[id].name if id in entries else id, round(probability, 4))
        for id, probability in zip(chain["candidates"], chain["probabilities"], strict=True)
    ]
    corrected = is_pinned(results, mention)
    other = None if corrected else _anchor(results, mention)
    return Belonging(
        *(corrected, chain["names"], chain["roles"], chain["qualifiers"], candidates),
        other=quotes(results.store, [other])[0].mentions[0] if other else None,
        comparison=_compared(results, mention, other) if other else None,
    )


def compare(results: Results, entity: str, other: str) -> Comparison:
    """Why two entities were kept apart."""
    ids = results.entity(entity).id, results.entity(other).id
    return _compared(results, *(mention_rows(results.store, id, 1)[0] for id in ids))


def _anchor(results: Results, mention: Row) -> Row | None:
    """From the entity's largest cluster, which is what the others joined."""
    rows = mention_rows(results.store, mention["entity"], _SAMPLE)
    profiles = [row["profile"] for row in rows]
    return max(
        (row for row in rows if row["chain"] != mention["chain"]),
        key=lambda row: (profiles.count(row["profile"]), row["confidence"], len(row["text"])),
        default=None,
    )


def _compared(results: Results, first: Row, second: Row) -> Comparison:
    joined, reason, weighing = explain(results, first, second)
    if not weighing:
        return Comparison(joined, reason)
    parts = sorted(weighing.evidence.items(), key=lambda part: -part[1])
    evidence = {name: round(weight, 2) for name, weight in parts if round(weight, 2)}
    return Comparison(joined, reason, weighing.probability, weighing.threshold, evidence)
