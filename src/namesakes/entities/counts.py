"""How often each entity is named, and as what. Text that replies quote counts once."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from namesakes._util.arrow import distinct, sorted_by
from namesakes.entities.names import one_line

COUNTED_FROM = ("entity", "doc", "text", "confidence", "address", "quoted", "passage")

Row = dict[str, Any]


def counts(mentions: pa.Table) -> dict[str, Row]:
    """The counted fields of ENTITIES, by id and in its order, from all the entities' mentions."""
    mentions = mentions.select(COUNTED_FROM)
    forms = _commonest(_without_repeats(mentions, "entity", "text"), "text")
    addresses = _commonest(mentions.filter(mentions["address"].is_valid()), "address")
    once = _without_repeats(mentions, "entity").group_by("entity")
    once = once.aggregate([([], "count_all"), ("doc", "count_distinct")]).sort_by("entity")
    every = mentions.group_by("entity").aggregate([([], "count_all"), ("confidence", "mean")])
    _, rows, confidences = every.sort_by("entity").to_pydict().values()
    totals = zip(*once.to_pydict().values(), rows, np.round(confidences, 4).tolist(), strict=True)
    return {
        id: {
            "mentions": count,
            "document_count": documents,
            "repeats": in_all - count,
            "confidence": confidence,
            "alias_counts": forms[id],
            "addresses": [address for address, _ in addresses.get(id, ())],
        }
        for id, count, documents, in_all, confidence in totals
    }


def _without_repeats(mentions: pa.Table, *columns: str) -> pa.Table:
    """Less the quoted copies of a passage. If its message is not there, the first copy stays."""
    quoted = pc.equal(mentions["quoted"], 1).fill_null(False)
    if not pc.any(quoted).as_py():
        return mentions
    own, keys = mentions.filter(pc.invert(quoted)), [*columns, "passage"]
    copies = distinct(sorted_by(mentions.filter(quoted), "doc"), *keys)
    return pa.concat_tables([own, copies.join(own.select(keys), keys, join_type="left anti")])


def _commonest(mentions: pa.Table, column: str) -> dict[str, list[tuple[str, int]]]:
    """Each entity's values on one line, with their counts."""
    found: defaultdict[str, Counter[str]] = defaultdict(Counter)
    counted = mentions.group_by(["entity", column]).aggregate([([], "count_all")])
    for id, value, count in zip(*counted.to_pydict().values(), strict=True):
        found[id][one_line(value)] += count
    return {id: sorted(its.items(), key=lambda it: (-it[1], it[0])) for id, its in found.items()}
