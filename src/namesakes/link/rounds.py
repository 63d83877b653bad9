"""The linker's steps. Each takes the scores that a model gave to the candidates of the last.

find_candidates -> screen -> shortlist -> first pass -> finals -> ranker -> winners -> NIL detector
"""

from dataclasses import dataclass, replace
from math import log

import numpy as np

from namesakes.kb.base import KnowledgeBase
from namesakes.link import coherence, features
from namesakes.link.candidate_set import CandidateSet
from namesakes.link.entry_cache import Dossiers
from namesakes.link.queries import Queries
from namesakes.link.refusals import refused
from namesakes.link.vectors import Floats

SHORTLIST, FOR_CONTEXT, FINALISTS = 12, 3, 6  # candidates
# The least log odds for which an entry is read: any, a chain's best, and one that is only context.
_WORTH_READING, _IF_BEST, _AS_CONTEXT = log(0.004), log(0.001), log(0.1)


@dataclass(frozen=True)
class Round:
    """The queries that still have candidates, and the entries that have been read."""

    queries: Queries
    contests: CandidateSet
    dossiers: Dossiers


def shortlist(
    queries: Queries, found: CandidateSet, odds: Floats, kb: KnowledgeBase
) -> Round | None:
    """Read the entries that pass the screen, and compare them with their chains' context."""
    reported = queries.reported[found.query]
    found = found.ranked("screen", odds, np.where(reported, SHORTLIST, FOR_CONTEXT))
    least = np.where(found.rank == 0, _IF_BEST, _WORTH_READING)
    least[~queries.reported[found.query]] = _AS_CONTEXT
    found = found.take(found.features["screen"] >= least)
    if not len(found):
        return None
    queries, found = queries.take(found.query[found.starts]), replace(found, query=found.contest)
    dossiers = Dossiers(kb, np.unique(found.row))
    found = features.described(found, queries, dossiers)
    found = found.take(~refused(found, dossiers))
    if not queries.reported[found.query].any():
        return None
    return Round(queries, found.with_margins(features.CONTESTED), dossiers)


def finals(last: Round, odds: Floats) -> Round:
    """The reported chains' best candidates, with their similarity to the low-ambiguity links."""
    found = last.contests.ranked("first_pass", odds, FINALISTS)
    found = found.having(coherence.similarities(found, last.queries.documents, last.dossiers))
    found = found.take(last.queries.reported[found.query])
    return replace(last, contests=found.with_margins([*coherence.CONTESTED, "first_pass"]))


def ranking(last: Round, odds: Floats) -> Round:
    """The finalists in order, and how each one's field scored."""
    found = last.contests.ranked("best", odds, FINALISTS)
    odds, last_ones = found.features["best"], np.append(found.query[1:] != found.query[:-1], True)
    field = {
        "second": np.where(last_ones, np.nan, np.roll(odds, -1)),
        "field": np.logaddexp.reduceat(odds, found.starts)[found.contest],
    }
    return replace(last, contests=found.having(field))


def winners(last: Round) -> Round:
    """Each contest's first candidate, which the NIL detector checks."""
    return replace(last, contests=last.contests.take(last.contests.starts))
