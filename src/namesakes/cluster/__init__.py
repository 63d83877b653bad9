"""Cross-document coreference, in the four stages of Monahan et al. (2011)."""

import pyarrow as pa
import pyarrow.compute as pc

from namesakes._util.arrow import matching, with_columns
from namesakes.cluster.blocking import candidate_pairs
from namesakes.cluster.model import Model
from namesakes.cluster.stage1_group import group
from namesakes.cluster.stage2_polysemy import PART, split
from namesakes.cluster.stage3_synonymy import merge, score_pairs
from namesakes.cluster.stage4_vote import VOTING_COLUMNS, vote
from namesakes.options import Settings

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
    grouped: pa.Table, settings: Settings, model: Model | None = None, part: int = PART
) -> pa.Table:
    """Stages 2 to 4 in one process: chains as `place` gives them, joined if they share an entry."""
    members, profiles, index = split(grouped, settings, model, part)
    edges = score_pairs(candidate_pairs(index), profiles, settings, model)
    placements = vote(profiles, merge(edges, profiles, settings, model)[0])
    placed = place(members, placements).sort_by("cluster")
    linked = matching(placed, placed.filter(placed["kb"].is_valid()), "kb")
    return with_columns(placed, cluster=linked["cluster"].fill_null(placed["cluster"]))


def place(members: pa.Table, placements: pa.Table) -> pa.Table:
    """Each chain with its `profile`, `cluster`, `kb` and `confidence`."""
    placed = matching(members, placements, "profile")
    confidence = pc.multiply(members["confidence"], placed["confidence"])
    return with_columns(placed, chain=members["chain"], confidence=confidence)
