"""Entity ids. A linked entity has its entry's; a NIL keeps an earlier one, or gets a new one.

The queries run over a narrow row for each cluster, in DuckDB, which spills to disk.
"""

import pyarrow as pa

_NIL = "NIL-"
_DIGITS = 12

# How many mentions of an earlier entity a cluster holds.
OVERLAPS = pa.schema([("cluster", pa.int64()), ("was", pa.string()), ("weight", pa.int64())])
# The links that corrections fixed; a null one is fixed as NIL.
FIXED_LINKS = pa.schema([("pin", pa.int64()), ("kb", pa.string())])

PINNED_WEIGHT = 1 << 24  # of a pinned mention in an overlap: the user's entity keeps its id

# Each cluster's link and `owner`, the least cluster with that link. An entry takes one pin at most.
OWNERS = """
    WITH voted AS (
        SELECT cluster, min(kb) AS kb, max(pin) AS pin, sum(size) AS size
        FROM placements GROUP BY cluster
    ), corrected AS (
        SELECT cluster, pin, size, fixed.pin IS NOT NULL AS is_fixed,
            if(is_fixed, fixed.kb, voted.kb) AS wanted
        FROM voted LEFT JOIN fixed USING (pin)
    ), linked AS (
        SELECT cluster, pin, wanted AS kb FROM corrected WHERE pin IS NULL
        UNION ALL
        SELECT cluster, pin, if(
            row_number() OVER (PARTITION BY wanted ORDER BY is_fixed DESC, size DESC, cluster) = 1,
            wanted, NULL)
        FROM corrected WHERE pin IS NOT NULL
    )
    SELECT cluster, pin, kb, coalesce(least, cluster) AS owner
    FROM linked LEFT JOIN (SELECT kb, min(cluster) AS least FROM linked GROUP BY kb) USING (kb)
"""

# Each earlier id goes to the owner that holds most of its mentions.
HEIRS = """
    SELECT was, owner, sum(weight)::BIGINT AS total FROM overlap JOIN owners USING (cluster)
    GROUP BY was, owner
    QUALIFY row_number() OVER (PARTITION BY was ORDER BY total DESC, owner) = 1
"""

# A new id is the end of the hash of the entity's first chain, in order of hash. Where two would
# share it, or it was used before, it is the whole hash, and failing that it also names the run.
IDS = f"""
    WITH inherited AS (
        SELECT owner, first(was ORDER BY total DESC, was) AS id FROM heirs
        WHERE starts_with(was, '{_NIL}') GROUP BY owner
    ), unnamed AS (
        SELECT owner, printf('{_NIL}%016x', owner) AS long,
            '{_NIL}' || right(long, {_DIGITS}) AS short
        FROM owners ANTI JOIN inherited USING (owner) WHERE kb IS NULL
    ), fresh AS (
        SELECT owner, CASE
            WHEN count(*) OVER (PARTITION BY short) = 1 AND short NOT IN (SELECT id FROM taken)
                THEN short
            WHEN long NOT IN (SELECT id FROM taken) THEN long
            ELSE long || '-' || (SELECT count(*) FROM taken)
        END AS id FROM unnamed
    )
    SELECT cluster, pin, coalesce(kb, inherited.id, fresh.id) AS entity
    FROM owners LEFT JOIN inherited USING (owner) LEFT JOIN fresh USING (owner)
"""

# The earlier ids whose mentions mostly have another one now.
SUCCESSIONS = """
    SELECT was AS old, entity AS new, was IN (SELECT entity FROM ids) AS lives
    FROM heirs JOIN ids ON cluster = owner WHERE was != entity
"""


def is_nil(id: str) -> bool:
    return id.startswith(_NIL)


def nil_id(chain: int) -> str:
    """A new NIL's id, from its first chain's hash, as `IDS` makes it when it is not taken."""
    return _NIL + f"{chain:016x}"[-_DIGITS:]
