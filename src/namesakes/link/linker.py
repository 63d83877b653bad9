"""The non-clustering linker: each chain on its own, against one knowledge base."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from namesakes._util.arrow import flatten, matching
from namesakes._util.ragged import Mask, offsets_of, owners
from namesakes.kb.base import KnowledgeBase
from namesakes.link import rounds
from namesakes.link.candidates import find_candidates
from namesakes.link.model import Model
from namesakes.link.queries import Queries, batches
from namesakes.link.rounds import Round
from namesakes.link.vectors import Floats
from namesakes.records import LINKS

# Both were chosen on the gold sets; see docs/benchmarks.md.
THRESHOLD = 0.35  # the least probability that makes a link
CEILING = 0.97  # the probability of the surest link
KEPT = 3


def link(chains: pa.Table, kb: KnowledgeBase, model: Model, route: str) -> pa.Table:
    """LINKS for the reported chains of whole documents, in their order."""
    judged = [links for queries in batches(chains) for links in _judge(queries, kb, model, route)]
    return in_order(pa.concat_tables([*judged, unlinked(chains, route)]), chains)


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
    """That of each link's best candidate; 0 if it has none."""
    (offsets, probabilities), best = flatten(links["probabilities"]), np.zeros(len(links))
    np.maximum.at(best, owners(offsets), np.asarray(probabilities, np.float64))
    return best


def replaced(links: pa.Table, others: pa.Table, where: Mask) -> pa.Table:
    """Links of the same chains: the others where the mask is set."""
    return pa.concat_tables([links, others]).take(np.arange(len(links)) + len(links) * where)


def _judge(queries: Queries, kb: KnowledgeBase, model: Model, route: str) -> Iterator[pa.Table]:
    """LINKS for the reported queries that have candidates, if there are any."""

    def odds(step: str, last: Round) -> Floats:
        return model.log_odds(step, last.queries, last.contests)

    found = find_candidates(queries, kb)
    if not len(found):
        return
    last = rounds.shortlist(queries, found, model.log_odds("screen", queries, found), kb)
    if last:
        last = rounds.finals(last, odds("first_pass", last))
        last = rounds.ranking(last, odds("ranker", last))
        yield _links(last, 1 / (1 + np.exp(-odds("nil_detector", rounds.winners(last)))), route)


def _links(last: Round, nil: Floats, route: str) -> pa.Table:
    found, kept = last.contests, last.contests.rank < KEPT
    shares = np.exp(found.features["best"] - found.features["field"])
    probabilities = (CEILING * (1 - nil[found.contest]) * shares).astype(np.float32)
    known = pa.array([dossier.id for dossier in last.dossiers.listed], pa.string())
    entry, best = last.dossiers.places(found.row), probabilities[found.starts]
    linked = best >= THRESHOLD
    offsets = offsets_of(np.bincount(found.contest[kept]))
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
