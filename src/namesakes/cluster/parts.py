"""Cuts groups into parts that are small enough to compare in full."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from namesakes._util.arrow import encode
from namesakes._util.ragged import Floats, Ints, offsets_of, runs
from namesakes.cluster.evidence import profiles_of
from namesakes.cluster.profiles import LIMITS, Profiles
from namesakes.cluster.settings import Settings
from namesakes.cluster.terms import term_evidence

PART = 160  # chains; stage 3 rejoins the parts of a larger group
_BATCH = 10_000  # chains in memory as profiles
_STEPS = 4


def _halves(topics: Floats) -> tuple[Ints, Ints]:
    """Two sets of rows by 2-means, each with at least a tenth of them."""
    centred = topics - topics.mean(axis=0)
    sides = centred @ centred[0]
    for _ in range(_STEPS):  # towards the direction of widest spread
        sides = centred @ (np.sign(sides) @ centred)
    order, count = np.argsort(sides, kind="stable"), len(topics)
    sizes = np.arange(1, count)
    apart = np.square(np.cumsum(sides[order], dtype=float)[:-1]) / (sizes * (count - sizes))
    margin = count // 10
    cut = (
        1 + margin + int(apart[margin : count - 1 - margin].argmax()) if apart.any() else count // 2
    )
    return order[:cut], order[cut:]


def _by_topic(topics: Floats, rows: Ints, part: int) -> Iterator[Ints]:
    """So that the chains of one entity tend to share a part."""
    if len(rows) <= part:
        yield rows
        return
    for half in _halves(topics):
        yield from _by_topic(topics[half], rows[half], part)


def _parts(grouped: pa.Table, settings: Settings, part: int) -> tuple[Ints, Ints]:
    """An order of the rows, and the offsets of its parts. Final links cut a group, too."""
    keys = ["group", "chain"] if settings.mode == "inductive" else ["group", "kb", "chain"]
    order = (
        pc.sort_indices(grouped, [(key, "ascending") for key in keys]).to_numpy().astype(np.int64)
    )
    groups = runs(*(encode(grouped[key].take(order).combine_chunks())[0] for key in keys[:-1]))
    starts = [groups]
    for large in np.flatnonzero(np.diff(groups) > part):
        start, end = groups[large : large + 2]
        chains = grouped.select(["name", "doc_terms"]).take(order[start:end])
        topics = term_evidence(chains, "doc_terms", LIMITS["document"], fading=0)[1]
        pieces = list(_by_topic(topics.astype(np.float32), order[start:end], part))
        order[start:end] = np.concatenate(pieces)
        starts.append(start + offsets_of(map(len, pieces)))
    return order, np.unique(np.concatenate(starts))


def batches(grouped: pa.Table, settings: Settings, part: int) -> Iterator[tuple[Profiles, Ints]]:
    """The chains as profiles of one, some thousands at a time, with the offsets of their parts."""
    grouped = grouped.combine_chunks()
    order, parts = _parts(grouped, settings, part)
    for first, last in pairwise(runs(parts[:-1] // _BATCH)):
        chains, offsets = grouped.take(order[parts[first] : parts[last]]), parts[first : last + 1]
        yield profiles_of(chains, offsets - offsets[0], settings), offsets - offsets[0]
