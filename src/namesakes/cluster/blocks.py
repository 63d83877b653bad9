"""Cuts the graph of scored pairs into blocks of bounded size, which stage 3 merges one by one."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from namesakes._util.arrow import Lookup, matching
from namesakes._util.compiled import compiled
from namesakes._util.ragged import Ints

LARGEST_BLOCK = 40_000  # profiles


@compiled
def _unite(count: int, left: Ints, right: Ints, most: int) -> Ints:
    """Each node's component by Kruskal's algorithm, less edges that would make one too large."""
    parents, sizes = np.arange(count), np.ones(count, np.int32)
    for edge in range(len(left)):
        a, b = left[edge], right[edge]
        while parents[a] != a:
            a = parents[a]
        while parents[b] != b:
            b = parents[b]
        if a != b and sizes[a] + sizes[b] <= most:
            if sizes[a] < sizes[b]:
                a, b = b, a
            parents[b] = a
            sizes[a] += sizes[b]
    for row in range(count):
        while parents[parents[row]] != parents[row]:
            parents[row] = parents[parents[row]]
    return parents


def blocks(edges: pa.Table, most: int = LARGEST_BLOCK) -> pa.Table:
    """The `block` of each `profile` with an edge: its component, cut to size at unlikely edges."""
    ends = np.array([edges["profile"].to_numpy(), edges["other"].to_numpy()])
    ids = np.unique(ends)
    order = np.lexsort([*ends, -edges["probability"].to_numpy()])
    left, right = (ids.searchsorted(end[order]) for end in ends)
    return pa.table({"profile": ids, "block": ids[_unite(len(ids), left, right, most)]})


def within_blocks(edges: pa.Table, block_of: Lookup) -> pa.Table:
    """The edges that were not cut, each with its `block`."""
    ends = (pa.table({"profile": edges[end]}) for end in ("profile", "other"))
    left, right = (matching(end, block_of(end), "profile")["block"] for end in ends)
    return edges.append_column("block", left).filter(pc.equal(left, right))
