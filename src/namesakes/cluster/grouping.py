"""Stage 1: group chains by similar names."""

import numpy as np
import pyarrow as pa
from xxhash import xxh3_64_intdigest

from namesakes.arrays import matching
from namesakes.cluster.evidence import own_forms
from namesakes.cluster.profiles import encode, name_of
from namesakes.language.names import plain_key

_LINK_COLUMNS = ("kb", "confidence", "candidates", "probabilities", "route")


def group(chains: pa.Table, links: pa.Table) -> pa.Table:
    """The chains with their links' columns and a `group`: a hash of the name's plain key."""
    rows, forms = encode(own_forms(chains))
    keys = (plain_key(name_of(form)).encode() for form in forms)
    groups = np.fromiter(map(xxh3_64_intdigest, keys), np.uint64)
    linked = matching(chains, links, "chain")
    for column in _LINK_COLUMNS:
        chains = chains.append_column(column, linked[column])
    return chains.append_column("group", pa.array(groups[rows]))
