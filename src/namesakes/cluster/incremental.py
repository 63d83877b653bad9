"""Seeds: profiles of entities that exist already, which stage 3 compares with the new ones.

An entity is a seed if new documents may mention it, or if a correction pinned its mentions. Two
pinned seeds never merge.
"""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from namesakes._util.arrow import among, matching, sorted_by, with_columns
from namesakes._util.ragged import runs
from namesakes.cluster.blocking import BY_LINK, FILINGS, HELD, filings, meetings
from namesakes.cluster.evidence import profiles_of
from namesakes.cluster.profiles import NIL, PROFILES, Profiles, labelled, name_of
from namesakes.cluster.settings import Settings
from namesakes.names.align import match

SEEDS = pa.schema(
    [
        ("profile", pa.int64()),
        ("size", pa.int64()),  # in chains
        ("held", pa.string()),  # the id of the stored entity that it stands for, if any
        ("kb", pa.string()),  # that entity's link, which it keeps voting for
        ("pin", pa.int64()),
    ]
)


def pooled_samples(chains: pa.Table, settings: Settings) -> Profiles:
    """A profile for each value of the grouped chains' `profile` column, in rising order."""
    chains = sorted_by(chains, "profile", "chain").combine_chunks()
    owners = chains["profile"].to_numpy()
    starts = runs(owners)
    pooled = profiles_of(chains, starts, settings).pooled(owners)
    return replace(pooled, profile=owners[starts[:-1]], part=owners[starts[:-1]])


def seed(chains: pa.Table, seeds: pa.Table, settings: Settings) -> tuple[pa.Table, pa.Table]:
    """The profiles and filings of SEEDS, from a sample of each one's chains."""
    if not len(chains):
        return PROFILES.empty_table(), FILINGS.empty_table()
    profiles = pooled_samples(chains, settings)
    seeds = matching(pa.table({"profile": profiles.profile}), seeds, "profile")
    profiles = replace(profiles, size=seeds["size"].to_numpy())
    held = seeds["held"].null_count == 0
    if held:
        answers, each = seeds["kb"].fill_null(NIL).combine_chunks(), np.arange(len(seeds) + 1)
        profiles.bags["votes"] = labelled(each, answers, np.ones(len(seeds), np.float32))
    table = with_columns(profiles.to_table(), held=seeds["held"], pin=seeds["pin"])
    return table, filings(profiles, settings, HELD * held)


def within_reach(new: pa.Table, stored: pa.Table) -> pa.Array:
    """The stored entities that new profiles meet, by a link or by a name that can be theirs.

    Both tables are FILINGS, and the stored ones are those under the new ones' keys, with `entity`.
    """
    roles = stored["role"].to_numpy() | HELD
    filed = pa.concat_tables([with_columns(stored, role=roles).select(FILINGS.names), new])
    old, fresh = np.sort(meetings(filed), axis=0)
    old, fresh = old[old < len(stored)], fresh[old < len(stored)]
    columns = stored["entity"].take(old), filed["form"].take(old), filed["form"].take(fresh)
    linked = among(stored, "key", new["key"].filter(new["role"].to_numpy() & BY_LINK > 0))
    reached = set(linked["entity"].to_pylist())
    for entity, form, other in zip(*(column.to_pylist() for column in columns), strict=True):
        if entity not in reached and _may_be_one(form, other):
            reached.add(entity)
    return pa.array(sorted(reached), pa.string())


def _may_be_one(form: str, other: str) -> bool:
    try:
        return bool(match(name_of(form), name_of(other)))
    except Exception:  # it recurs in stage 3, which finds the document at fault
        return True
