"""A page of search results, with the counts of their facets."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from namesakes.project.results import Results
from namesakes.records import KINDS, StoredEntity
from namesakes.store import search

COUNTED = 1000  # results, the most mentioned, that are counted and sorted exactly
_KINDS = {f"type:{kind}" for kind in KINDS}


@dataclass(frozen=True, slots=True)
class Findings:
    entities: list[StoredEntity]
    total: int
    more: bool  # whether another page follows
    facets: dict[str, int]  # how many of the results have each, the commonest first
    exact: bool  # if not, `total` and `facets` are at least so high


def find(results: Results, text: str, facets: Sequence[str], limit: int, skip: int) -> Findings:
    """As `Results.search`, but those with this very name or id come first."""
    text, store = text.strip(), results.store
    named = results.ranks(text, facets, COUNTED, whole=True) if text else []
    if text and not facets:
        named += [rank for (rank,) in store.find("entities", ["rank"], {"id": text})]
    ranks = list(dict.fromkeys(named + results.ranks(text, facets, max(COUNTED, skip + limit) + 1)))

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
    return Findings(page, total, more, dict(counts.most_common()), exact)
