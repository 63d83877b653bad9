"""The entities around one: those with its name, and those that it appears with."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, islice, product
from math import ceil

from namesakes.cluster.profiles import shared_kind
from namesakes.names.matcher import compatible
from namesakes.names.parse import parse_name
from namesakes.project.passages import PASSAGE, shared_spans, spots_of
from namesakes.project.results import NearMiss, Results, spread_rows
from namesakes.records import StoredEntity
from namesakes.store import Store
from namesakes.text.normalize import name_key

_MOST_PASSAGES = 60
_MOST_IN_A_PASSAGE = 300
_MOST_COMPANIONS = 12
_MOST_NAMESAKES = 12
_NAMES_TRIED = 8


@dataclass(frozen=True, slots=True)
class Namesake:
    entity: StoredEntity
    probability: float | None  # that the two are one, where clustering came near to saying so


@dataclass(frozen=True, slots=True)
class Companion:
    entity: StoredEntity
    passages: int


@dataclass(frozen=True, slots=True)
class Tie:
    """Two companions that share passages, too."""

    entity: str
    other: str
    passages: int


@dataclass(frozen=True, slots=True)
class Company:
    companions: list[Companion]
    ties: list[Tie]
    passages: int  # how many were read
    sampled: bool  # whether the entity has more


def is_plausible(near: NearMiss) -> bool:
    """Whether the main names could be one entity's. A stray alias of each is not enough."""
    first, second = sides = near.first, near.second
    ours, theirs = ({side.name, *side.names.values()} for side in sides)
    if {*map(name_key, ours)} & {*map(name_key, theirs)}:
        return True
    kinds = {first.kind, second.kind} - {"other"}
    if "person" in kinds and len(kinds) > 1:
        return False
    if ours & {*second.aliases} or theirs & {*first.aliases}:
        return True
    parsed = ([parse_name(name, lang) for lang, name in _by_language(side)] for side in sides)
    return any(compatible(a, b, shared_kind(first.kind, second.kind)) for a, b in product(*parsed))


def _by_language(entity: StoredEntity) -> list[tuple[str, str]]:
    names = list(entity.names.items())
    return names if entity.name in entity.names.values() else [("en", entity.name), *names]


def namesakes(results: Results, entity: StoredEntity) -> list[Namesake]:
    """Those that it may be one with, then those that share one of its names."""
    found: dict[str, Namesake] = {}
    near_misses = filter(is_plausible, results.near_misses(entity.id, by_weight=False))
    for near in islice(near_misses, _MOST_NAMESAKES // 2):
        other = near.second if near.first.id == entity.id else near.first
        found[other.id] = Namesake(other, near.probability)
    names = dict.fromkeys([entity.name, *entity.names.values(), *entity.aliases])
    for name in islice(names, _NAMES_TRIED):
        for other in results.named(name, limit=_MOST_NAMESAKES + 1):
            if other.id != entity.id:
                found.setdefault(other.id, Namesake(other, None))
    return list(found.values())[:_MOST_NAMESAKES]


def company(results: Results, entity: StoredEntity) -> Company:
    """Counted over passages and not documents, as all the names in a book are not companions."""
    rows = spread_rows(results.store, entity, 10 * _MOST_PASSAGES)
    centres: list[tuple[str, int]] = []
    for row in rows:
        if not centres or centres[-1][0] != row["doc"] or centres[-1][1] + PASSAGE < row["start"]:
            centres.append((row["doc"], row["start"]))
    chosen = centres[:: ceil(len(centres) / _MOST_PASSAGES)]
    passages = [ids - {entity.id} for ids in _entities_around(results.store, chosen)]

    counts = Counter(id for passage in passages for id in sorted(passage))
    known = results.summaries(id for id, _ in counts.most_common(3 * _MOST_COMPANIONS))
    real = [other for other in known.values() if other.status != "ignored"]

    def strongest(others: list[StoredEntity]) -> list[StoredEntity]:
        return sorted(others, key=lambda e: (-counts[e.id], -e.mentions, e.id))[:_MOST_COMPANIONS]

    best = strongest(real)
    sampled = len(rows) < entity.mentions or len(chosen) < len(centres)
    if not sampled:  # counted as a search for the two will show them
        own = spots_of(results.store, entity.id, [doc for doc, _ in centres])
        for other in best:
            theirs = spots_of(results.store, other.id, list(own))
            counts[other.id] = sum(len(shared_spans([own[doc], theirs[doc]])) for doc in theirs)
        best = strongest(best)
    ids = {other.id for other in best}
    ties = Counter(pair for passage in passages for pair in combinations(sorted(passage & ids), 2))
    return Company(
        [Companion(other, counts[other.id]) for other in best],
        [Tie(*pair, shared) for pair, shared in ties.most_common()],
        len(passages),
        sampled,
    )


def _entities_around(store: Store, centres: list[tuple[str, int]]) -> Iterator[set[str]]:
    """Centres at like offsets share a query, and a document has at most one such."""
    bands: defaultdict[int, dict[str, int]] = defaultdict(dict)
    for doc, start in centres:
        bands[start // PASSAGE][doc] = start
    for band, starts in bands.items():
        where = {"doc": list(starts), "start": slice((band - 1) * PASSAGE, (band + 2) * PASSAGE)}
        most = _MOST_IN_A_PASSAGE * len(starts)
        found: dict[str, set[str]] = {doc: set() for doc in starts}
        for doc, start, id in store.find("mentions", ["doc", "start", "entity"], where, limit=most):
            if abs(start - starts[doc]) <= PASSAGE:
                found[doc].add(id)
        yield from found.values()
