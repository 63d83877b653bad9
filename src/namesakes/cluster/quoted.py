"""A chain that a reply only quotes is no new evidence, so it follows the chain that it copies."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from namesakes._util.arrow import matching, places, sorted_by, with_columns, without

_COPIES = pa.schema([("chain", pa.int64()), ("original", pa.int64())])


def without_copies(grouped: pa.Table) -> tuple[pa.Table, pa.Table]:
    """The chains that count, and each other `chain` with its `original`.

    A copy has only quoted mentions, and the group and first passage of its original.
    """
    if "quoted" not in grouped.column_names or not pc.any(pc.equal(grouped["quoted"], 1)).as_py():
        return grouped, _COPIES.empty_table()
    order = ["group", "passage", "quoted", "chain"]
    mail = sorted_by(grouped.select(order).drop_null(), *order)
    place = places(mail, "group", "passage")[0]
    originals = mail["chain"].take(np.arange(len(mail)) - place)
    copies = pa.table([mail["chain"], originals], schema=_COPIES)
    copies = copies.filter((place > 0) & (mail["quoted"].to_numpy() == 1))
    return without(grouped, "chain", copies["chain"]), copies


def with_copies(members: pa.Table, copies: pa.Table) -> pa.Table:
    """The MEMBERS, and each copy where its original is."""
    originals = matching(pa.table({"chain": copies["original"]}), members, "chain")
    return pa.concat_tables([members, with_columns(originals, chain=copies["chain"])])
