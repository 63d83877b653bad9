"""Joins leftovers along their edges, and places each profile of short chains in its cluster."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from namesakes._util.arrow import Lookup, distinct, matching, places, sorted_by, with_columns
from namesakes.cluster.resolve.catalogue import LISTING
from namesakes.cluster.resolve.leftovers import ANCHORS, EDGES, PLACE, Anchor
from namesakes.cluster.resolve.titles import is_contradictory
from namesakes.cluster.stage3_synonymy import MERGES, NEAR_MISS
from namesakes.cluster.stage4_vote import VOTING_COLUMNS, vote
from namesakes.records import PLACEMENTS, SUGGESTIONS

# A leftover's `root` is the entity that it joined. The place is that of a root with a full name.
JOINS = pa.schema(
    [
        ("entity", pa.int64()),
        ("root", pa.int64()),
        ("probability", pa.float32()),
        ("refuted", pa.string()),
        *list(LISTING)[1:],
    ]
)


@dataclass(slots=True, eq=False)
class _Node:
    """An entity in a disjoint-set forest."""

    entity: int
    size: int
    traits: int
    members: set[int]  # this and the next are those of all that joined it
    ruled_out: set[int]
    parent: "_Node | None" = None
    probability: float = 1.0  # of the join with its parent

    def root(self) -> tuple["_Node", float]:
        """With the probability of the weakest join on the way there."""
        node, weakest = self, 1.0
        while node.parent:
            node, weakest = node.parent, min(weakest, node.probability)
        return node, weakest

    def may_join(self, other: "_Node") -> bool:
        both = self.traits & other.traits & ANCHORS
        return not (self is other or both or is_contradictory(self.traits | other.traits))

    def absorb(self, other: "_Node", probability: float) -> None:
        other.parent, other.probability = self, probability
        self.size += other.size
        self.traits |= other.traits
        self.members |= other.members
        self.ruled_out |= other.ruled_out


def join(edges: pa.Table) -> tuple[pa.Table, pa.Table]:
    """The JOINS along all EDGES, the likeliest first, and each leftover's best near miss."""
    order = [("probability", "descending"), ("entity", "ascending"), ("other_entity", "ascending")]
    edges, nodes = edges.sort_by(order), dict[int, _Node]()
    refusals = edges.filter(edges["rules_out"])
    ruled_out = defaultdict[int, set[int]](set)
    for pair in refusals.select(["entity", "other_entity"]).to_pylist():
        for entity, other in permutations(pair.values()):
            ruled_out[entity].add(other)

    def root(entity: int, size: int, traits: int) -> _Node:
        node = _Node(entity, size, traits, {entity}, ruled_out[entity])
        return nodes.setdefault(entity, node).root()[0]

    missed = np.zeros(len(edges), bool)
    columns = [name for name in EDGES.names[:10] if not name.endswith("profile")]
    rows = zip(*edges.select(columns).to_pydict().values(), strict=True)
    for at, (*ends, chance, passed) in enumerate(rows):
        sides = root(*ends[:3]), root(*ends[3:])
        joining, kept = sorted(sides, key=lambda node: (node.traits & Anchor.NAMED, node.size))
        if kept.may_join(joining):
            missed[at] = not passed and chance >= NEAR_MISS
            if passed and kept.ruled_out.isdisjoint(joining.members):
                kept.absorb(joining, chance)

    found = [(id, *node.root()) for id, node in nodes.items()]
    joins = pa.table({
        "entity": pa.array([id for id, _, _ in found], pa.int64()),
        "root": pa.array([node.entity for _, node, _ in found], pa.int64()),
        "probability": pa.array([chance for _, _, chance in found], pa.float32()),
    })  # fmt: skip
    roots = pa.table({"entity": joins["root"], "other_entity": joins["root"]})
    refuted = matching(roots, edges.filter(edges["refuted"].is_valid()), "entity")["refuted"]
    place = matching(roots, edges, "other_entity").select(PLACE)
    near = distinct(edges.filter(missed), "entity")
    near = near.select(["profile", "other_profile", "probability"])
    return (
        pa.table([*joins.columns, refuted, *place.columns], schema=JOINS),
        near.rename_columns(SUGGESTIONS.names),
    )


def with_roots(rows: pa.Table, joins: Lookup) -> pa.Table:
    """Listed profiles, as `place_short` takes them."""
    own = matching(rows, joins(rows), "entity")
    return with_columns(
        rows.select([*VOTING_COLUMNS, "pin"]),
        root=own["root"].fill_null(rows["entity"]),
        probability=own["probability"].fill_null(1),
        refuted=own["refuted"],
        **{name: pc.coalesce(rows[name], own[name]) for name in PLACE},
    )


def _voted(rows: pa.Table) -> pa.Table:
    """The PLACEMENTS of leftovers that joined only each other."""
    rows = sorted_by(with_columns(rows, doubt=pc.negate(rows["probability"])), "root", "doubt")
    follows = places(rows, "root")[0] > 0
    leaders, others = matching(rows, rows, "root").filter(follows), rows.filter(follows)
    known = {"profile": leaders["profile"], "other": others["profile"]}
    known["probability"] = others["probability"]
    merges = [known.get(x.name, pa.nulls(len(others), x.type)) for x in MERGES]
    placed = matching(rows, vote(rows, pa.table(merges, schema=MERGES)), "profile")
    refuted = pc.equal(placed["kb"], rows["refuted"]).fill_null(False)
    kb = pc.if_else(refuted, None, placed["kb"])
    confidence = pc.if_else(refuted, pc.multiply(rows["probability"], 0.9), placed["confidence"])
    return with_columns(placed, kb=kb, confidence=confidence).cast(PLACEMENTS)


def place_short(rows: pa.Table) -> pa.Table:
    """The PLACEMENTS of the profiles of whole roots, with their `size`, `held` and `pin`."""
    named = rows.filter(rows["cluster"].is_valid())
    named = with_columns(named, confidence=pc.multiply(named["confidence"], named["probability"]))
    voted = _voted(rows.filter(rows["cluster"].is_null()))
    placed = matching(rows, pa.concat_tables([named.select(PLACEMENTS.names), voted]), "profile")
    return with_columns(placed, **{name: rows[name] for name in ("size", "held", "pin")})
