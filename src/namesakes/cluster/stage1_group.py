"""Stage 1: group chains by similar names."""

from zlib import crc32

import numpy as np
import pyarrow as pa
from xxhash import xxh3_64_intdigest

from namesakes._util.arrow import encode, matching, sort_order, with_columns
from namesakes._util.ragged import offsets_of
from namesakes.cluster.evidence import neighbourhood, own_forms
from namesakes.cluster.features import MU
from namesakes.cluster.profiles import name_of
from namesakes.names.parse import plain_key

_STEPS = np.array(sorted(range(-8, 9), key=abs))  # to the links on either side of a chain
_LINK_COLUMNS = ("kb", "confidence", "candidates", "probabilities", "route")


def _linked_neighbours(chains: pa.Table) -> pa.Array:
    """For each chain, hashes of the other entries that its document links to, the nearest first."""
    order = sort_order(chains, "doc", "start", "chain")
    docs = encode(chains["doc"].combine_chunks())[0][order]
    rows, ids = encode(chains["kb"].combine_chunks())
    keys = np.array([crc32(id.encode()) if id else 0 for id in ids], np.uint32)[rows][order]
    sure = np.flatnonzero((keys > 0) & (chains["confidence"].to_numpy()[order] > MU))
    places = sure.searchsorted(np.arange(len(order)))[:, None] + _STEPS
    near = np.append(sure, 0)[places.clip(-1, len(sure))]
    exists = (places >= 0) & (places < len(sure))
    kept = exists & (docs[near] == docs[:, None]) & (keys[near] != keys[:, None])
    lists = pa.ListArray.from_arrays(offsets_of(kept.sum(axis=1)), keys[near][kept])
    return lists.take(order.argsort())


def group(chains: pa.Table, links: pa.Table) -> pa.Table:
    """The chains with their links, evidence from their documents, and the `group` of the name."""
    rows, forms = encode(own_forms(chains))
    keys = (plain_key(name_of(form)).encode() for form in forms)
    groups = np.fromiter(map(xxh3_64_intdigest, keys), np.uint64)
    linked = matching(chains, links, "chain")
    chains = with_columns(chains, **{column: linked[column] for column in _LINK_COLUMNS})
    # Projects store the linked neighbours under this name.
    evidence = neighbourhood(chains) | {"company": _linked_neighbours(chains)}
    return with_columns(chains, **evidence, group=groups[rows])
