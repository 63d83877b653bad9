"""Entities that exist already, as profiles that stage 3 compares with the new ones.

An entity gets one if new documents may mention it, or if a correction pinned its mentions. Two
pinned profiles never merge.
"""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from namesakes._util.arrow import distinct, matching, places, sorted_by, with_columns
from namesakes._util.ragged import runs
from namesakes.cluster.blocking import (
    BLOCK_INDEX,
    BY_ADDRESS,
    BY_LINK,
    HELD,
    block_index,
    candidate_rows,
)
from namesakes.cluster.evidence import profiles_of
from namesakes.cluster.pile import NO_PILE, Pile
from namesakes.cluster.profiles import NIL, PROFILES, Profiles, labelled, name_of
from namesakes.names.matcher import compatible
from namesakes.options import Settings

_BEARERS = 16  # of one address

EXISTING = pa.schema(
    [
        ("profile", pa.int64()),
        ("size", pa.int64()),  # in chains
        ("held", pa.string()),  # the id of the stored entity that it stands for, if any
        ("kb", pa.string()),  # that entity's link, which it keeps voting for
        ("pin", pa.int64()),
    ]
)


def pooled_samples(chains: pa.Table, settings: Settings, pile: Pile = NO_PILE) -> Profiles:
    """A profile for each value of the grouped chains' `profile` column, in rising order."""
    chains = sorted_by(chains, "profile", "chain").combine_chunks()
    owners = chains["profile"].to_numpy()
    starts = runs(owners)
    pooled = profiles_of(chains, starts, settings, pile.familiarity(chains)).pooled(owners)
    return replace(pooled, profile=owners[starts[:-1]], part=owners[starts[:-1]])


def existing_profiles(
    chains: pa.Table, existing: pa.Table, settings: Settings, pile: Pile
) -> tuple[pa.Table, pa.Table]:
    """The profiles and block index of EXISTING entities, from a sample of each one's chains."""
    if not len(chains):
        return PROFILES.empty_table(), BLOCK_INDEX.empty_table()
    profiles = pooled_samples(chains, settings, pile)
    existing = matching(pa.table({"profile": profiles.profile}), existing, "profile")
    profiles = replace(profiles, size=existing["size"].to_numpy())
    held = existing["held"].null_count == 0
    if held:
        answers, each = existing["kb"].fill_null(NIL).combine_chunks(), np.arange(len(existing) + 1)
        profiles.bags["votes"] = labelled(each, answers, np.ones(len(existing), np.float32))
    table = with_columns(profiles.to_table(), held=existing["held"], pin=existing["pin"])
    return table, block_index(profiles, settings, HELD * held)


def addressees(stored: pa.Table) -> pa.Table:
    """Of some stored rows of a BLOCK_INDEX, enough under each address to tell whose it is."""
    rows = stored.filter(stored["role"].to_numpy() & BY_ADDRESS > 0)
    rows = distinct(rows, "key", "form", "entity")
    return rows.filter(places(rows, "key")[0] < _BEARERS)


def candidate_entities(new: pa.Table, stored: pa.Table) -> pa.Array:
    """The stored entities that share a vote, an address or a matching name with a new profile.

    Both tables are a BLOCK_INDEX. The stored rows are those under the new keys, with `entity`.
    """
    roles = stored["role"].to_numpy() | HELD
    index = pa.concat_tables([with_columns(stored, role=roles).select(BLOCK_INDEX.names), new])
    old, fresh = np.sort(candidate_rows(index), axis=0)
    old, fresh = old[old < len(stored)], fresh[old < len(stored)]
    columns = stored["entity"].take(old), index["form"].take(old), index["form"].take(fresh)
    linked = stored.filter(stored["role"].to_numpy() & BY_LINK > 0)
    reached = {*linked["entity"].to_pylist(), *addressees(stored)["entity"].to_pylist()}
    for entity, form, other in zip(*(column.to_pylist() for column in columns), strict=True):
        if entity not in reached and _may_be_one(form, other):
            reached.add(entity)
    return pa.array(sorted(reached), pa.string())


def _may_be_one(form: str, other: str) -> bool:
    try:
        return any(
            compatible(name_of(form), name_of(other), kind) for kind in ("person", "organization")
        )
    except Exception:  # it recurs in stage 3, which finds the document at fault
        return True
