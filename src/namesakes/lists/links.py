"""Links chains to the user's lists, from what a project stores of them."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from namesakes.kb.base import KnowledgeBase
from namesakes.lists.evidence import CONTEXT_COLUMNS, Context, Subject, chain_rows
from namesakes.lists.matcher import ListMatcher, Match
from namesakes.lists.priors import Priors
from namesakes.names.parse import parse_name
from namesakes.records import LINKS

LIKELY = 0.5  # the probability that a link must exceed
_KEPT, _LEAST_KEPT = 3, 0.01  # candidates, and their probability
_SUREST = 0.99
_LEAD = 2  # how many times likelier than the next row a linked one is
_UNDECIDED = 0.3  # the most that a row passes on otherwise: too little to win a cluster's vote


@lru_cache(maxsize=4)
def _matcher(folder: Path, _fingerprint: str) -> ListMatcher:
    """A worker opens the knowledge base anew for each task, and indexes it once."""
    return ListMatcher(list(KnowledgeBase(folder)))


def link_list(chains: pa.Table, kb: KnowledgeBase) -> pa.Table:
    """LINKS for chains, in their order. A chain that may be one of several rows gets none."""
    matcher = _matcher(kb.folder, kb.fingerprint)
    columns = (chains[name].to_pylist() for name in ("names", "lang", "kind", "addresses"))
    keys = [(tuple(it[0]), it[1], it[2], tuple(it[3])) for it in zip(*columns, strict=True)]
    subjects = {
        key: Subject({parse_name(name, key[1] or ""): 1 for name in key[0]}, *key[2:])
        for key in set(keys)
    }
    found = dict(zip(subjects, matcher.candidates([*subjects.values()]), strict=True))
    wanted = np.flatnonzero([bool(found[key]) for key in keys])
    read = [name for name in CONTEXT_COLUMNS if name in chains.column_names]  # perhaps no quotes
    links, priors = [_link([], matcher)] * len(chains), Priors.unseen(len(kb))
    rows = chain_rows(chains.select(read).take(wanted))
    for at, chain in zip(wanted.tolist(), rows, strict=True):
        context, key = Context([chain]), keys[at]
        matches = matcher.weigh(subjects[key], found[key], context, priors)
        links[at] = _link(matches, matcher)
    values = list(zip(*links, strict=True)) or [()] * (len(LINKS) - 1)
    return pa.table([chains["chain"], *values], schema=LINKS)


def _link(matches: Sequence[Match], matcher: ListMatcher) -> tuple[Any, ...]:
    """The columns of LINKS after the chain."""
    kept = [it for it in matches[:_KEPT] if it.probability >= _LEAST_KEPT]
    ids = [matcher.entries[it.candidate.row].id for it in kept]
    probabilities = [_SUREST * it.probability for it in kept]
    nil = max(1 - _SUREST * sum(it.probability for it in matches), 0)
    best, second, *_ = *probabilities, 0, 0
    if best > max(LIKELY, _LEAD * second):
        return ids[0], best, nil, ids, probabilities, "native"
    probabilities = [min(it, _UNDECIDED) for it in probabilities]
    return None, 1 - sum(probabilities), nil, ids, probabilities, "native"
