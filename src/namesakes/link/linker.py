"""The non-clustering linker: each chain on its own, against one knowledge base.

Each step takes the scores that a model gave to the candidates of the step before:

find_candidates -> screen -> shortlist -> first pass -> rerank -> ranker -> rank -> top1 -> NIL
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import log

import numpy as np
import pyarrow as pa

from namesakes._util.arrow import flatten, matching
from namesakes._util.ragged import Floats, Mask, offsets_of, owners
from namesakes.kb.base import KnowledgeBase
from namesakes.link import coherence, features, meaning
from namesakes.link.candidates import CandidateSet, find_candidates
from namesakes.link.entry_cache import EntryTable
from namesakes.link.model import Model
from namesakes.link.queries import Queries, batches
from namesakes.link.refusals import refused
from namesakes.records import LINKS

# Both were chosen on the gold sets; see docs/benchmarks.md.
THRESHOLD = 0.35  # the least probability that makes a link
CEILING = 0.97  # the probability of the surest link
KEPT = 3
SETTLED = 0.9  # the first pass's probability from which a chain is in no doubt
SHORTLIST, FOR_CONTEXT, FINALISTS = 12, 3, 6  # candidates
# The least log odds for which an entry is read: any, a chain's best, and one that is only context.
_WORTH_READING, _IF_BEST, _AS_CONTEXT = log(0.004), log(0.001), log(0.1)


def link(chains: pa.Table, kb: KnowledgeBase, model: Model, route: str) -> pa.Table:
    """LINKS for the reported chains of whole documents, in their order."""
    found = [
        links for queries in batches(chains) for links in _link_batch(queries, kb, model, route)
    ]
    return in_order(pa.concat_tables([*found, unlinked(chains, route)]), chains)


def in_order(links: pa.Table, chains: pa.Table) -> pa.Table:
    """The first link of each reported chain."""
    return matching(chains.select(["chain"]).filter(chains["reported"]), links, "chain")


def unlinked(chains: pa.Table, route: str) -> pa.Table:
    """LINKS for reported chains that have no candidates."""
    ids = chains["chain"].filter(chains["reported"])
    nothing = pa.ListArray.from_arrays(np.zeros(len(ids) + 1, np.int32), pa.nulls(0))
    ones = np.ones(len(ids), np.float32)
    return pa.table(
        [ids, pa.nulls(len(ids)), ones, ones, nothing, nothing, pa.repeat(route, len(ids))],
        schema=LINKS,
    )


def best_probabilities(links: pa.Table) -> Floats:
    """The probability of each link's best candidate; 0 if it has none."""
    (offsets, probabilities), best = flatten(links["probabilities"]), np.zeros(len(links))
    np.maximum.at(best, owners(offsets), np.asarray(probabilities, np.float64))
    return best


def replaced(links: pa.Table, others: pa.Table, where: Mask) -> pa.Table:
    """The links, with the rows of `others` where the mask is set."""
    return pa.concat_tables([links, others]).take(np.arange(len(links)) + len(links) * where)


@dataclass(frozen=True)
class Shortlist:
    """The queries that still have candidates, and the entries that have been read."""

    queries: Queries
    candidates: CandidateSet
    entries: EntryTable


def shortlist(
    queries: Queries, found: CandidateSet, odds: Floats, kb: KnowledgeBase
) -> Shortlist | None:
    """The candidates that pass the screen, with local features. None if no reported one does."""
    reported = queries.reported[found.query]
    found = found.ranked("screen", odds, np.where(reported, SHORTLIST, FOR_CONTEXT))
    least = np.where(found.rank == 0, _IF_BEST, _WORTH_READING)
    least[~queries.reported[found.query]] = _AS_CONTEXT
    found = found.take(found.features["screen"] >= least)
    if not len(found):
        return None
    queries, found = queries.take(found.query[found.starts]), replace(found, query=found.group)
    entries = EntryTable(kb, np.unique(found.row))
    found = features.described(found, queries, entries)
    found = found.take(~refused(found, entries))
    if not queries.reported[found.query].any():
        return None
    return Shortlist(queries, found.with_margins(features.WITH_MARGINS), entries)


def rerank(last: Shortlist, odds: Floats) -> Shortlist:
    """The reported chains' best candidates, with their similarity to the low-ambiguity links.

    Those of doubtful chains also get their fit to the text's meaning.
    """
    found = last.candidates.ranked("first_pass", odds, FINALISTS)
    found = found.having(coherence.similarities(found, last.queries.documents, last.entries))
    found = found.take(last.queries.reported[found.query])
    doubtful = found.features["first_pass"][found.starts] < log(SETTLED / (1 - SETTLED))
    found = found.having(meaning.fits(found, doubtful[found.group], last.queries, last.entries))
    compared = *coherence.WITH_MARGINS, *meaning.FITS, "first_pass"
    return replace(last, candidates=found.with_margins(compared))


def rank(last: Shortlist, odds: Floats) -> Shortlist:
    """The candidates in order, with the next one's score and the log-sum of their query's."""
    found = last.candidates.ranked("best", odds, FINALISTS)
    odds, last_ones = found.features["best"], np.append(found.query[1:] != found.query[:-1], True)
    field = {
        "second": np.where(last_ones, np.nan, np.roll(odds, -1)),
        "field": np.logaddexp.reduceat(odds, found.starts)[found.group],
    }
    return replace(last, candidates=found.having(field))


def top1(last: Shortlist) -> Shortlist:
    """Each query's best candidate, which the NIL detector checks."""
    return replace(last, candidates=last.candidates.take(last.candidates.starts))


def _link_batch(
    queries: Queries, kb: KnowledgeBase, model: Model, route: str
) -> Iterator[pa.Table]:
    """LINKS for the reported queries that have candidates, if there are any."""

    def odds(step: str, last: Shortlist) -> Floats:
        return model.log_odds(step, last.queries, last.candidates)

    found = find_candidates(queries, kb)
    if not len(found):
        return
    last = shortlist(queries, found, model.log_odds("screen", queries, found), kb)
    if last:
        last = rerank(last, odds("first_pass", last))
        last = rank(last, odds("ranker", last))
        yield _links(last, 1 / (1 + np.exp(-odds("nil_detector", top1(last)))), route)


def _links(last: Shortlist, nil: Floats, route: str) -> pa.Table:
    found, kept = last.candidates, last.candidates.rank < KEPT
    shares = np.exp(found.features["best"] - found.features["field"])
    probabilities = (CEILING * (1 - nil[found.group]) * shares).astype(np.float32)
    known = pa.array([each.id for each in last.entries.listed], pa.string())
    entry, best = last.entries.places(found.row), probabilities[found.starts]
    linked = best >= THRESHOLD
    offsets = offsets_of(np.bincount(found.group[kept]))
    columns = {
        "chain": last.queries.chains["chain"].take(found.query[found.starts]),
        "kb": known.take(pa.array(entry[found.starts], mask=~linked)),
        "confidence": np.where(linked, best, nil).astype(np.float32),
        "nil": nil.astype(np.float32),
        "candidates": pa.ListArray.from_arrays(offsets, known.take(entry[kept])),
        "probabilities": pa.ListArray.from_arrays(offsets, probabilities[kept]),
        "route": pa.repeat(route, len(nil)),
    }
    return pa.table(columns, schema=LINKS)
