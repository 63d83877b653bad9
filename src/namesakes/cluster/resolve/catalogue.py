"""The collection as a knowledge base: its profiles by entity, and their names by blocking key."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from namesakes._util.arrow import Lookup, among, distinct, hashes, matching, sorted_by, with_columns
from namesakes._util.ragged import Ints
from namesakes.cluster.profiles import PROFILES, Profiles

# What the catalogue adds to a row of PROFILES or of BLOCK_INDEX. An entity that has no full name
# is a leftover. It is placed last, so until then all but `entity` is null.
LISTING = pa.schema(
    [
        ("entity", pa.int64()),
        ("cluster", pa.int64()),
        ("kb", pa.string()),
        ("confidence", pa.float32()),
    ]
)


def listed(rows: pa.Table, listings: pa.Table) -> pa.Table:
    """Rows that have a `profile`, each with that profile's LISTING."""
    own = matching(rows, listings, "profile")
    return with_columns(rows, **{name: own[name] for name in LISTING.names})


def of_placed(rows: pa.Table, placements: Lookup, pinned: Sequence[int] = ()) -> pa.Table:
    """Rows of profiles that stage 4 placed, as listed.

    Clusters with one link are one entity, but for those that corrections have `pinned`.
    """
    placed = placements(rows)
    entries = (hashes(placed["kb"].fill_null("")) >> np.uint64(1)).astype(np.int64)
    by_link = np.asarray(placed["kb"].is_valid()) & ~np.isin(placed["cluster"].to_numpy(), pinned)
    entity = pc.if_else(by_link, entries, placed["cluster"])
    return listed(rows, with_columns(placed, entity=entity))


def of_leftovers(rows: pa.Table) -> pa.Table:
    """Rows of profiles that are each a leftover, as listed."""
    unknown = {field.name: pa.nulls(len(rows), field.type) for field in LISTING}
    return with_columns(rows, **unknown | {"entity": rows["profile"]})


class Entities(NamedTuple):
    """Some entities, in the order of their ids."""

    profiles: Profiles
    listings: pa.Table  # those of their largest profiles, with `pinned` and `held`

    @classmethod
    def of(cls, rows: pa.Table) -> Self:
        """From all their listed profiles, of which there is at least one."""
        rows = sorted_by(rows, "entity", "profile")
        owners = np.unique(rows["entity"].to_numpy(), return_inverse=True)[1]
        sizes = with_columns(rows.select(LISTING.names), minus=pc.negate(rows["size"]))
        largest = distinct(sorted_by(sizes, "minus"), "entity").select(LISTING.names)
        flags = {
            flag: np.bincount(owners, np.asarray(rows[column].is_valid())) > 0
            for flag, column in (("pinned", "pin"), ("held", "held"))
        }
        profiles = Profiles.from_table(rows.select(PROFILES.names)).pooled(owners)
        return cls(profiles, with_columns(largest, **flags))

    def rows(self, ids: pa.ChunkedArray) -> Ints:
        found: Ints = self.listings["entity"].to_numpy().searchsorted(ids.to_numpy())
        return found


@dataclass(frozen=True)
class Catalogue:
    profiles: Lookup  # by `entity`
    index: Lookup  # by `key`

    def entities(self, ids: pa.ChunkedArray) -> Entities:
        return Entities.of(self.profiles(pa.table({"entity": ids})))


class Listed(NamedTuple):
    """A catalogue's tables, in memory."""

    profiles: pa.Table
    block_index: pa.Table

    @classmethod
    def of(cls, profiles: pa.Table, index: pa.Table, placements: pa.Table) -> Self:
        return cls(*(of_placed(rows, lambda _: placements) for rows in (profiles, index)))

    def with_more(self, profiles: pa.Table, index: pa.Table) -> Self:
        return type(self)(*map(pa.concat_tables, zip(self, (profiles, index), strict=True)))

    def catalogue(self) -> Catalogue:
        return Catalogue(
            lambda wanted: among(self.profiles, "entity", wanted["entity"]),
            lambda wanted: among(self.block_index, "key", wanted["key"]),
        )
