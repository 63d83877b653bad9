"""The entities that a short form may name: those that share a blocking key and match, or a link."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import groupby
from math import nan
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.fuzz import ratio
from rapidfuzz.process import cpdist

from namesakes._util.arrow import Lookup, distinct, places, sorted_by, with_columns
from namesakes._util.ragged import Ints, spread
from namesakes.cluster.blocking import (
    BY_LINK,
    GUESSED,
    INDEXED,
    LIKENESS,
    OFFICE,
    QUERY,
    THING,
    block_index,
)
from namesakes.cluster.profiles import Profiles, name_of
from namesakes.names.matcher import is_full, match_probability
from namesakes.names.parse import ParsedName
from namesakes.names.transliterate import looks_foreign, spelling_odds
from namesakes.options import Settings

_POSTINGS = 200  # under one key, the largest: of entities with a full name, and of leftovers
_KEPT = {True: 10, False: 6}  # candidates with a full name, and without
_SAME_WORD = 80  # per cent
_LEAST_MATCH = 0.15
_LEAST_SOUND = 1.0  # the `sound_odds` of one who holds the same office, whatever the matcher says
_LOOKUP = ("form", "personal", "own_key")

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


class _Hit(NamedTuple):
    """The greatest of an entity's hits is compared."""

    is_full: bool
    match: float
    size: int
    other: str
    form: str
    named: bool


def _postings(index: pa.Table) -> pa.Table:
    """The largest entities under each key, in its order. One is `named` if it has a full name."""
    columns = ["key", "named", "entity", "form", "role", "spelling"]
    index = with_columns(index, named=index["cluster"].is_valid())
    summed = index.group_by(columns, use_threads=False).aggregate([("size", "sum")])
    order = [(column, "descending") for column in ("named", "size_sum", *columns[2:])]
    summed = summed.sort_by([("key", "ascending"), *order])
    return summed.filter(places(summed, "key", "named")[0] < _POSTINGS)


def _meetings(probes: pa.Table, postings: pa.Table) -> tuple[Ints, Ints]:
    """Rows of which either looks the other up, under a key that is no coincidence of sounds."""
    keys, wanted = postings["key"].to_numpy(), probes["key"].to_numpy()
    starts = keys.searchsorted(wanted)
    asking, found = spread(starts, keys.searchsorted(wanted, "right") - starts)
    ours, theirs = probes["role"].to_numpy()[asking], postings["role"].to_numpy()[found]
    met = ours & theirs & BY_LINK > 0
    for one, other in ((ours, theirs), (theirs, ours)):
        met |= (one & QUERY > 0) & (other & INDEXED > 0)
    met &= ours & theirs & GUESSED == 0  # two guesses, as in stage 3, show nothing
    asking, found = asking[met], found[met]
    ours, theirs = probes["spelling"].to_numpy()[asking], postings["spelling"].to_numpy()[found]
    alike = (ours == "") | (theirs == "")
    alike[~alike] = cpdist(ours[~alike], theirs[~alike], scorer=ratio) >= LIKENESS
    return asking[alike], found[alike]


def _is_same_word(a: ParsedName, b: ParsedName) -> bool:
    """Whether two short names differ at most in their script, spelling or ending."""
    ours, theirs = (name.words[-1].sounds[-1] for name in (a, b))
    return a.han or b.han or (ours[0] == theirs[0] and ratio(ours, theirs) >= _SAME_WORD)


def _is_bare(name: ParsedName, other: ParsedName) -> bool:
    """Whether the other is the same one word, so that a place may be a mistyped person."""
    if name.han or other.han:
        return name.text == other.text
    return len(other.words) == 1 and _is_same_word(name, other)


def sound_odds(a: ParsedName, b: ParsedName) -> float:
    """For each character, the odds that a Chinese name ends in the other's surname; or NaN."""
    chinese, other = (a, b) if a.han else (b, a)
    if a.han == b.han or not looks_foreign(last := chinese.words[-1].text):
        return nan
    return max(spelling_odds(last, surname) for surname in other.surnames) / len(last)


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


def _match(
    form: str, personal: bool, theirs: str, named: bool, thing: bool
) -> tuple[bool, float] | None:
    """Whether another form is a full name, and the matcher's probability, if it is a rival."""
    name, other = name_of(form), name_of(theirs)
    kind = "person" if personal else "organization" if name.acronym else None  # MOU is no Maureen
    if personal and thing and not _is_bare(name, other):
        return None
    full = is_full(other, kind)
    if personal and named and not full and not _is_same_word(name, other):
        return None  # Louisa is not Elizabeth Lee, though Eliza may be either
    return full, match_probability(name, other, kind)


def _hits(probes: pa.Table, postings: pa.Table) -> dict[int, list[tuple[int, _Hit]]]:
    """The entities that the probes of each `lookup` find."""
    asking, found = _meetings(probes, postings)
    postings = with_columns(
        postings, other=postings["form"], thing=postings["role"].to_numpy() & THING > 0
    )
    ours = probes.select(["lookup", "link", "office", "form", "personal"]).take(asking)
    theirs = postings.select(["other", "named", "thing", "entity", "size_sum"]).take(found)
    met = pa.table(ours.columns + theirs.columns, ours.column_names + theirs.column_names)
    met = met.group_by(met.column_names, use_threads=False).aggregate([])
    hits = defaultdict(list)
    for lookup, link, office, *names, entity, size in zip(*met.to_pydict().values(), strict=True):
        matched, (form, _, other, named, _) = _match(*names), names
        sounds_alike = office and sound_odds(name_of(form), name_of(other)) >= _LEAST_SOUND
        if matched and (link or sounds_alike or matched[1] >= _LEAST_MATCH):
            hits[lookup].append((entity, _Hit(*matched, size, other, form, named)))
    return hits


def _probes(queries: Profiles, settings: Settings) -> pa.Table:
    """Their block index. A `lookup` numbers the keys of a form, or one link or office."""
    probes = block_index(queries, settings)
    if not settings.link_features:
        probes = probes.filter(probes["role"].to_numpy() & BY_LINK == 0)
    rows = pc.index_in(probes["profile"], pa.array(queries.profile)).to_numpy()
    link = probes["role"].to_numpy() & BY_LINK > 0
    office = np.asarray(pc.equal(probes["spelling"], OFFICE))
    probes = with_columns(probes, own_key=probes["key"].to_numpy() * (link | office), office=office)
    probes = with_columns(probes, query=rows, link=link, personal=queries.personal[rows] >= 0.5)
    probes = sorted_by(probes.drop_columns("clues"), *_LOOKUP)
    return with_columns(probes, lookup=np.cumsum(places(probes, *_LOOKUP)[0] == 0))


def find_candidates(queries: Profiles, index: Lookup, settings: Settings) -> pa.Table:
    """The CANDIDATES of each profile, in order. In deductive mode no linked entity is one."""
    probes = _probes(queries, settings)
    rows = index(probes)
    if settings.mode != "inductive":
        rows = rows.filter(rows["kb"].is_null())
    hits = _hits(distinct(probes, "lookup", "key", "role", "spelling"), _postings(rows))

    @cache
    def best(*lookups: int) -> tuple[dict[int, _Hit], int]:
        return _best(hit for lookup in lookups for hit in hits.get(lookup, ()))

    lookups = distinct(probes.select(["query", "lookup"]), "query", "lookup").to_pydict().values()
    found = []
    for query, own in groupby(zip(*lookups, strict=True), itemgetter(0)):
        kept, bearers = best(*map(itemgetter(1), own))
        found += [(query, id, it.form, it.other, it.match, bearers) for id, it in kept.items()]
    if not found:
        return CANDIDATES.empty_table()
    return pa.table(list(zip(*sorted(found), strict=True)), schema=CANDIDATES)
