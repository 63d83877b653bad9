"""The entities that a short form may name: those that share a blocking key and match, or a link."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from typing import NamedTuple

import pyarrow as pa
from rapidfuzz.fuzz import ratio

from namesakes._util.arrow import Lookup, places, with_columns
from namesakes.cluster.blocking import BY_LINK, INDEXED, QUERY, THING, block_index
from namesakes.cluster.profiles import Profiles, name_of
from namesakes.names.matcher import is_full, match_probability
from namesakes.names.parse import ParsedName
from namesakes.options import Settings

_POSTINGS = 200  # under one key, the largest: of entities with a full name, and of leftovers
_KEPT = {True: 10, False: 6}  # candidates with a full name, and without
_LIKENESS = 60  # per cent, of the two spellings behind a key, for their names to be compared
_SAME_WORD = 80  # per cent
_LEAST_MATCH = 0.15

CANDIDATES = pa.schema(
    [
        ("query", pa.int64()),  # a row of the profiles that were looked up
        ("entity", pa.int64()),
        ("form", pa.string()),  # the query's
        ("other", pa.string()),  # the entity's
        ("match", pa.float32()),  # the matcher's probability for the two
        ("bearers", pa.int64()),  # how many entities with a full name match, kept or not
    ]
)


class _Probe(NamedTuple):
    key: int
    role: int
    spelling: str


class _Posting(NamedTuple):
    role: int
    spelling: str
    form: str
    entity: int
    named: bool  # whether the entity has a full name
    size: int


class _Hit(NamedTuple):
    """The greatest of an entity's hits is compared."""

    is_full: bool
    match: float
    size: int
    other: str
    form: str
    named: bool


def _postings(index: pa.Table) -> dict[int, list[_Posting]]:
    columns = ["key", *_Posting._fields[:-1]]
    index = with_columns(index, named=index["cluster"].is_valid())
    summed = index.group_by(columns, use_threads=False).aggregate([("size", "sum")])
    order = ["key", "named", "size_sum", "entity", "form", "role", "spelling"]
    summed = summed.sort_by([(column, "descending") for column in order])
    summed = summed.filter(places(summed, "key", "named")[0] < _POSTINGS)
    found = defaultdict(list)
    for key, *posting in zip(*summed.to_pydict().values(), strict=True):
        found[key].append(_Posting(*posting))
    return found


def _meets(probe: _Probe, posting: _Posting) -> bool:
    """Whether either looks the other up, under a key that is no mere coincidence of sounds."""
    ours, theirs = probe.role, posting.role
    if ours & theirs & BY_LINK:
        return True
    if not ((ours & QUERY and theirs & INDEXED) or (ours & INDEXED and theirs & QUERY)):
        return False
    spellings = probe.spelling, posting.spelling
    return not all(spellings) or ratio(*spellings) >= _LIKENESS


def _is_same_word(a: ParsedName, b: ParsedName) -> bool:
    """Whether two short names differ at most in their script, spelling or ending."""
    return a.han or b.han or ratio(a.words[-1].sounds[-1], b.words[-1].sounds[-1]) >= _SAME_WORD


def _is_bare(name: ParsedName, other: ParsedName) -> bool:
    """Whether the other is only this name, as a place's may be that was taken for a person's."""
    if name.han or other.han:
        return name.text == other.text
    return len(other.words) == 1 and _is_same_word(name, other)


def _best(hits: Iterable[tuple[int, _Hit]]) -> tuple[dict[int, _Hit], int]:
    """The best hit of each of the likeliest entities, and how many with a full name were hit."""
    best: dict[int, _Hit] = {}
    weights: dict[int, float] = defaultdict(float)
    for entity, hit in hits:
        best[entity] = max(hit, best.get(entity, hit))
        weights[entity] = max(weights[entity], hit.size * max(hit.match, _LEAST_MATCH))
    ranked = sorted(best, key=lambda entity: (weights[entity], entity), reverse=True)
    sides = {named: [id for id in ranked if best[id].named == named] for named in _KEPT}
    kept = {id: best[id] for named, ids in sides.items() for id in ids[: _KEPT[named]]}
    return kept, len(sides[True])


def find_candidates(queries: Profiles, index: Lookup, settings: Settings) -> pa.Table:
    """The CANDIDATES of each profile, in order. In deductive mode no linked entity is one."""
    asking = block_index(queries, settings)
    if not settings.link_features:
        asking = asking.filter(asking["role"].to_numpy() & BY_LINK == 0)
    rows = index(asking)
    postings = _postings(
        rows.filter(rows["kb"].is_null()) if settings.mode != "inductive" else rows
    )

    def hits(form: str, kind: str | None, probes: Iterable[_Probe]) -> Iterator[tuple[int, _Hit]]:
        name = name_of(form)
        kind = kind or ("organization" if name.acronym else None)  # MOU is no Maureen
        for probe in probes:
            for posting in postings.get(probe.key, ()):
                if not _meets(probe, posting):
                    continue
                other = name_of(posting.form)
                if kind == "person" and posting.role & THING and not _is_bare(name, other):
                    continue
                full, match = is_full(other, kind), match_probability(name, other, kind)
                is_short = posting.named and not full and kind == "person"
                if is_short and not _is_same_word(name, other):
                    continue  # Louisa is not Elizabeth Lee, though Eliza may be either
                if match >= _LEAST_MATCH or probe.role & BY_LINK:
                    hit = full, match, posting.size, posting.form, form
                    yield posting.entity, _Hit(*hit, posting.named)

    @cache
    def best(
        kind: str | None, probes: tuple[tuple[str, tuple[_Probe, ...]], ...]
    ) -> tuple[dict[int, _Hit], int]:
        return _best(hit for form, its in probes for hit in hits(form, kind, its))

    asking = asking.select(["profile", "form", *_Probe._fields])
    asking = asking.sort_by([(column, "ascending") for column in asking.column_names])
    row_of = {profile: row for row, profile in enumerate(queries.profile.tolist())}
    found = []
    for profile, own in groupby(zip(*asking.to_pydict().values(), strict=True), lambda x: x[0]):
        forms = groupby(own, lambda row: row[1])
        probes = tuple((form, tuple(_Probe(*row[2:]) for row in its)) for form, its in forms)
        query = row_of[profile]
        kept, bearers = best("person" if queries.personal[query] >= 0.5 else None, probes)
        found += [(query, id, it.form, it.other, it.match, bearers) for id, it in kept.items()]
    if not found:
        return CANDIDATES.empty_table()
    return pa.table(list(zip(*sorted(found), strict=True)), schema=CANDIDATES)
