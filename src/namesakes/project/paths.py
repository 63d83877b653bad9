"""The shortest ways from one entity to another, through people and bodies that share passages."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from heapq import nlargest
from itertools import groupby, islice, pairwise
from operator import itemgetter

from namesakes.errors import NamesakesError
from namesakes.project.entity_documents import sample_of_documents
from namesakes.project.passages import PASSAGE
from namesakes.project.results import Results
from namesakes.records import StoredEntity
from namesakes.store import Store

_MOST_STEPS = 4
_MOST_PATHS = 5
_MOST_READ = 2000  # mentions of the entities that one step starts from
_MOST_COMPARED = 10_000  # paths
_GO_BETWEENS = ("person", "organization")  # a place would connect everyone

_Ties = dict[str, Counter[str]]
"""For each entity, its neighbours one step nearer to an end, with the documents that they share."""


@dataclass(frozen=True, slots=True)
class Paths:
    paths: list[list[StoredEntity]]  # all of one length; the strongest weakest tie first
    sampled: bool  # if so, a shorter path may have been missed


def shortest_paths(results: Results, entity: str, other: str) -> Paths:
    """Searched from both ends, each time from the less mentioned side."""
    ends = [results.entity(entity), results.entity(other)]
    if ends[0].id == ends[1].id:
        raise NamesakesError("Choose two different entities")
    sides: list[_Ties] = [{end.id: Counter()} for end in ends]
    frontiers, sampled = [{end.id: end.mentions} for end in ends], False
    both = sample_of_documents(results, ends, _MOST_READ)  # lest a sample miss a direct tie
    for _ in range(_MOST_STEPS):
        at = min((0, 1), key=lambda side: sum(frontiers[side].values()))
        sampled |= sum(frontiers[at].values()) > _MOST_READ
        around = _neighbours(results.store, frontiers[at], both)
        columns, new = ["id", "mentions", "kind", "status"], {"id": list(around.keys() - sides[at])}
        frontiers[at] = {
            id: mentions
            for id, mentions, kind, status in results.store.find("entities", columns, new)
            if id in sides[1 - at] or (kind in _GO_BETWEENS and status != "ignored")
        }
        sides[at] |= {id: around[id] for id in frontiers[at]}
        if met := sorted(frontiers[at].keys() & sides[1 - at]):
            best = _strongest(sides, met)
            known = results.summaries(id for path in best for id in path)
            return Paths([[known[id] for id in path] for path in best], sampled)
    return Paths([], sampled)


def _neighbours(store: Store, entities: Collection[str], docs: list[str]) -> _Ties:
    """In a sample of their documents, and in these."""
    asked = store.find(
        "mentions", ["doc"], {"entity": sorted(entities)[:_MOST_READ]}, limit=_MOST_READ
    )
    where = {"doc": sorted({doc for (doc,) in asked}.union(docs))}
    rows = store.find("mentions", ["doc", "start", "entity"], where, ["doc", "start"])
    ties: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for _, own in groupby(rows, itemgetter(0)):
        pairs, mentions = set[tuple[str, str]](), list(own)
        for direction in (mentions, mentions[::-1]):
            last: dict[str, int] = {}  # where each of the entities stood, if within reach
            for _, start, id in direction:
                last = {it: place for it, place in last.items() if abs(start - place) <= PASSAGE}
                pairs.update((id, near) for near in last)
                if id in entities:
                    last[id] = start
        for id, near in pairs:
            ties[id][near] += 1
    return ties


def _strongest(sides: list[_Ties], met: list[str]) -> list[list[str]]:
    def back(side: _Ties, id: str) -> Iterator[list[str]]:
        if not side[id]:
            yield [id]
        for nearer in sorted(side[id]):
            yield from ([id, *rest] for rest in back(side, nearer))

    def weakest(halves: tuple[list[str], list[str]]) -> int:
        both = zip(sides, halves, strict=True)
        return min(side[id][nearer] for side, half in both for id, nearer in pairwise(half))

    ways = ((one, two) for id in met for one in back(sides[0], id) for two in back(sides[1], id))
    best = nlargest(_MOST_PATHS, islice(ways, _MOST_COMPARED), weakest)
    return [one[::-1] + two[1:] for one, two in best]
