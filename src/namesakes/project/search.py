"""A page of search results, with the counts of their facets."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import combinations

from namesakes.names.matcher import bare_name, compatible, is_full
from namesakes.names.parse import full_names
from namesakes.project.name_queries import NameQuery, name_queries
from namesakes.project.results import Results
from namesakes.records import KINDS, StoredEntity
from namesakes.store import Store, search
from namesakes.store.base import Values
from namesakes.text.normalize import fold

COUNTED = 1000  # results, the most mentioned, that are read and sorted exactly
_MOST_TYPES = 30  # that the index counts, beyond those results
_COMPARED = 100  # entities with one word of a name, the most mentioned
_MATCHED = 30  # of all those, that the matcher is asked about
_LONGEST = 200  # characters of a name
_KINDS = {f"type:{kind}" for kind in KINDS}


@dataclass(frozen=True, slots=True)
class Findings:
    entities: list[StoredEntity]
    total: int
    more: bool  # whether another page follows
    facets: dict[str, int]  # how many of the results have each, the commonest first
    exact: bool  # if not, `total` and `facets` are at least so high


def similar(results: Results, text: str, facets: Sequence[str] = ()) -> list[int]:
    """The ranks of the entities with another form of a name: William Tarn for Bill Tarn."""
    if not (asked := search.words(text[:_LONGEST])):
        return []
    name = bare_name(text[:_LONGEST])
    forms = [*sorted(asked, key=len, reverse=True)[:3], *sorted(full_names(asked[0]))]
    openings = dict.fromkeys(word[:size] for size in (None, 3) for word in forms)
    near = {rank for x in openings for rank in results.ranks(x, facets, _COMPARED)}
    columns = ["rank", "name", "aliases", "types"]
    rows = sorted(results.store.find("entities", columns, {"rank": [*near]}))

    def shared_openings(row: Values) -> int:
        names = fold(" ".join([row[1], *row[2][:5]]))
        return sum(opening in names for opening in openings)

    found = []
    for rank, main, aliases, types in nlargest(_MATCHED, rows, shared_openings):
        kind = next((kind for kind in KINDS if kind in types), None)
        # An alias that is only a part of the name would fit every other bearer of that part.
        own = [bare_name(main), *[x for x in map(bare_name, aliases[:5]) if is_full(x, kind)]]
        if any(compatible(name, other, kind) for other in own):
            found.append(rank)
    return sorted(found)


def find(
    results: Results, text: str, facets: Sequence[str], limit: int, skip: int, quick: bool = False
) -> Findings:
    """As `Results.search`, but those with this very name or id come first.

    If no entity has these words, those are found that may bear the name. With `quick`, counts
    stop at COUNTED results.
    """
    text, store = text.strip(), results.store
    named = results.ranks(text, facets, COUNTED, whole=True) if text else []
    if text and not facets:
        named += [rank for (rank,) in store.find("entities", ["rank"], {"id": text})]
    ranks = list(dict.fromkeys(named + results.ranks(text, facets, max(COUNTED, skip + limit) + 1)))
    ranks = ranks or similar(results, text, facets)

    columns = ["rank", "name", *search.TOTALLED]
    found = store.find("entities", columns, {"rank": ranks[:COUNTED]})
    counted, first = [dict(zip(columns, row, strict=True)) for row in found], set(named)
    counted.sort(key=lambda row: (row["rank"] not in first, -row["mentions"], row["name"]))
    ranks[:COUNTED] = [row["rank"] for row in counted]
    page, more = results.at_ranks(ranks[skip : skip + limit]), len(ranks) > skip + limit

    known = results.facets
    if not (text or facets):
        return Findings(page, known.pop("status:any", 0), more, known, exact=True)
    counts = Counter(facet for row in counted for facet in search.facets(row))
    total, exact = len(ranks), len(ranks) <= COUNTED
    if not exact:  # a rare kind, language or status must still be on offer
        counts.update({f: 0 for f in known if f in _KINDS or not f.startswith("type:")})
        total = COUNTED
    del counts["status:any"]
    if not (exact or quick):
        queries = name_queries(text, facets)
        fine = [f for f, _ in counts.most_common() if f.startswith("type:") and f not in _KINDS]
        offered = counts.keys() - fine[_MOST_TYPES:]
        counts = +Counter({f: _count(store, queries, search.exact(f)) for f in sorted(offered)})
        total, exact = _count(store, queries), True
    return Findings(page, total, more, dict(counts.most_common()), exact)


def _count(store: Store, queries: Sequence[NameQuery], *terms: str) -> int:
    """The entities that have these terms and fit any query, by inclusion and exclusion."""
    total = 0
    for size in range(1, len(queries) + 1):
        for some in combinations(queries, size):
            prefixes = {prefix for query in some for prefix in query.prefixes}
            shared = {term for query in some for term in query.terms}.union(terms)
            total += store.count(sorted(prefixes), sorted(shared)) * (1 if size % 2 else -1)
    return total
