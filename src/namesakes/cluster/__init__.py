"""Cross-document coreference, in the four stages of Monahan et al. (2011)."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from namesakes._util.arrow import matching, with_columns
from namesakes.cluster import resolve
from namesakes.cluster.blocking import candidate_pairs
from namesakes.cluster.claims import claims_of, refused_clusters, without_refused
from namesakes.cluster.model import Model
from namesakes.cluster.pile import Pile
from namesakes.cluster.stage1_group import group
from namesakes.cluster.stage2_polysemy import PART, split
from namesakes.cluster.stage3_synonymy import merge, score_pairs
from namesakes.cluster.stage4_vote import VOTING_COLUMNS, vote
from namesakes.kb.base import KnowledgeBase
from namesakes.options import Settings
from namesakes.records import PLACEMENTS

__all__ = [
    "VOTING_COLUMNS",
    "Settings",
    "assign",
    "candidate_pairs",
    "group",
    "merge",
    "place",
    "score_pairs",
    "split",
    "vote",
]


def assign(
    grouped: pa.Table,
    settings: Settings,
    model: Model | None = None,
    part: int = PART,
    kbs: Sequence[KnowledgeBase] = (),
) -> pa.Table:
    """All later stages in one process: chains as `place` gives them, joined by a shared entry."""
    full, short = resolve.cut(grouped, settings)
    pile = Pile.of([grouped], "doc")
    members, profiles, index = split(full, settings, model, part, pile)
    edges = score_pairs(candidate_pairs(index), profiles, settings, model)
    placements = vote(profiles, merge(edges, profiles, settings, model)[0], settings)
    refused = refused_clusters(claims_of(placements, profiles), settings, kbs)
    placements = without_refused(placements, refused)
    named = resolve.Listed.of(profiles, index, placements)
    resolved = resolve.resolve(short, named, settings, pile)
    placed = pa.concat_tables([place(members, placements), place(*resolved)])
    placed = placed.sort_by("cluster")
    linked = matching(placed, placed.filter(placed["kb"].is_valid()), "kb")
    return with_columns(placed, cluster=linked["cluster"].fill_null(placed["cluster"]))


def place(members: pa.Table, placements: pa.Table) -> pa.Table:
    """Each chain with its `profile`, `cluster`, `kb` and `confidence`."""
    placed = matching(members, placements.select(PLACEMENTS.names), "profile")
    confidence = pc.multiply(members["confidence"], placed["confidence"])
    return with_columns(placed, chain=members["chain"], confidence=confidence)
