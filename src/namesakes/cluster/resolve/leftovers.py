"""The second round: what the first left over, against the entities as they now stand.

A leftover may join an entity with a full name, or other leftovers: Lizzy joins Elizabeth, and
Darcy joins Mr. Darcy. No join makes one entity of two that have full names.
"""

from enum import IntFlag
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from namesakes._util.arrow import with_columns
from namesakes._util.ragged import Ints
from namesakes.cluster.model import log_odds, probability
from namesakes.cluster.profiles import NIL
from namesakes.cluster.resolve.candidates import find_candidates
from namesakes.cluster.resolve.catalogue import LISTING, Catalogue, Entities
from namesakes.cluster.resolve.features import Comparisons, stacked
from namesakes.cluster.resolve.model import Ranker, rankers_for
from namesakes.cluster.resolve.titles import Standing, is_contradictory, standings
from namesakes.cluster.stage3_synonymy import NEAR_MISS
from namesakes.options import Settings


class Anchor(IntFlag):
    """What no two entities that join may both be. The flags follow those of a Standing."""

    NAMED = 1 << len(Standing)  # in full
    PINNED = NAMED << 1
    HELD = NAMED << 2


ANCHORS = (Anchor.NAMED | Anchor.PINNED | Anchor.HELD).value
_RULED_OUT = 0.3  # the probability under which no third may bring two sets of chains together
_CAUTION = 0.25  # more log-odds for each nat of the smaller side: a larger mistake costs more
_SIDE = ("entity", "profile", "size", "traits")
PLACE = LISTING.names[1:]

# A leftover beside a candidate, whose place and link are given too.
EDGES = pa.schema(
    [
        *[(f"{side}{name}", pa.int64()) for side in ("", "other_") for name in _SIDE],
        ("probability", pa.float32()),
        ("passed", pa.bool_()),
        ("rules_out", pa.bool_()),  # that a third brings them together
        ("refuted", pa.string()),  # the candidate's link, which the leftover has too, but wrongly
        *list(LISTING)[1:],
    ]
)


class Queries(NamedTuple):
    pairs: Comparisons  # whose profiles are the leftovers, and then their candidates
    entities: pa.Table  # for each of those: its listing, and the columns of _SIDE


def _described(entities: Entities) -> pa.Table:
    profiles, listings = entities
    anchors = {
        Anchor.NAMED: listings["cluster"].is_valid(),
        Anchor.PINNED: listings["pinned"],
        Anchor.HELD: listings["held"],
    }
    traits = standings(profiles) + sum(int(flag) * np.asarray(x) for flag, x in anchors.items())
    votes = profiles.bags["votes"]
    voted = pa.array(votes.labels, pa.string()).take(votes.first[0])
    link = pc.if_else(anchors[Anchor.NAMED], listings["kb"].fill_null(NIL), voted)
    titled = profiles.bags["titles"].totals > 0.5
    columns = {"profile": profiles.profile, "size": profiles.size, "traits": traits}
    return with_columns(listings, **columns, link=link, titled=titled)


def _seniority(entities: pa.Table) -> Ints:
    """A rank for each entity. Of two, the vaguer or smaller asks whether it is the other."""
    named = np.asarray(entities["cluster"].is_valid())
    keys = [np.asarray(entities[name]) for name in ("entity", "size", "titled")]
    ranks: Ints = np.unique(np.stack([named, *keys[::-1]], 1), axis=0, return_inverse=True)[1]
    return ranks


def queries_of(rows: pa.Table, catalogue: Catalogue, settings: Settings) -> Queries | None:
    """Leftovers beside their candidates, if they have any. `rows` are listed profiles."""
    if not len(rows := rows.filter(rows["cluster"].is_null())):
        return None
    leftovers = Entities.of(rows)
    found = find_candidates(leftovers.profiles, catalogue.index, settings)
    own = leftovers.listings["entity"].take(found["query"])
    if not len(found := found.filter(pc.not_equal(own, found["entity"]))):
        return None
    others = catalogue.entities(found["entity"])
    entities = pa.concat_tables(map(_described, (leftovers, others)))
    query, other = found["query"].to_numpy(), len(leftovers.listings) + others.rows(found["entity"])
    seniority = _seniority(entities)
    if not (kept := seniority[query] < seniority[other]).any():
        return None
    sides = query[kept], query[kept], other[kept], np.zeros(kept.sum(), bool)
    profiles = stacked([leftovers.profiles, others.profiles])
    return Queries(Comparisons(profiles, *sides, found.filter(kept)), entities)


def score_leftovers(
    rows: pa.Table, catalogue: Catalogue, settings: Settings, ranker: Ranker | None = None
) -> pa.Table:
    """The EDGES of some whole leftovers: near misses or better, and refusals that matter."""
    if not (queries := queries_of(rows, catalogue, settings)):
        return EDGES.empty_table()
    ranker, (pairs, entities) = ranker or rankers_for(settings).leftovers, queries
    ours, theirs = entities.take(pairs.query), entities.take(pairs.other)
    named = np.asarray(theirs["cluster"].is_valid())
    chances = ranker.rank(pairs, named, settings)
    both = ours["traits"].to_numpy() | theirs["traits"].to_numpy()
    chances[list(map(is_contradictory, both.tolist()))] = 0
    same_link = pc.and_(pc.equal(ours["link"], theirs["link"]), pc.not_equal(ours["link"], NIL))
    yields = named | (ours["size"].to_numpy() <= theirs["size"].to_numpy())
    is_open = ours["traits"].to_numpy() & ANCHORS == 0
    refutes = np.asarray(same_link) & yields & is_open & (chances < NEAR_MISS)
    refuted = pc.if_else(refutes & settings.link_features, ours["link"], None)
    smaller = np.minimum(ours["size"], theirs["size"])
    passed = probability(log_odds(chances) - _CAUTION * np.log(smaller)) > ranker.threshold
    sides = *ours.select(_SIDE).columns, *theirs.select(_SIDE).columns
    rules_out = (chances < _RULED_OUT) & (smaller > 1)
    columns = *sides, chances, passed, rules_out, refuted, *theirs.select(PLACE).columns
    kept = refutes | rules_out | (chances >= NEAR_MISS)
    return pa.table(list(columns), schema=EDGES).filter(kept)
