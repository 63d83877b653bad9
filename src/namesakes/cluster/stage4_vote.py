"""Stage 4: map each cluster to the knowledge base by a vote of its chains' links."""

import numpy as np
import pyarrow as pa

from namesakes._util.ragged import Floats, Ints, Ragged, runs
from namesakes.cluster.profiles import LIMITS, NIL, read_bags
from namesakes.cluster.stage3_synonymy import merged_clusters
from namesakes.records import PLACEMENTS

VOTING_COLUMNS = ["profile", "size", "votes", "votes_weights", "links", "links_weights"]


def _per_cluster(bags: Ragged, clusters: Ints, sizes: Ints) -> Ragged:
    """The mean over each cluster's chains. Clusters are numbered from 0."""
    rows = np.argsort(clusters, kind="stable")
    shares = sizes / np.bincount(clusters, sizes)[clusters]
    return bags.pool(rows, shares[rows], runs(clusters[rows]), 2 * LIMITS["links"])


def _belief(links: Ragged, answers: list[str]) -> Floats:
    """The linker's probability for each row's answer, an id or NIL."""
    keys = {label: key for key, label in enumerate(links.labels or ())}
    wanted = np.array([keys.get(answer, len(keys)) for answer in answers])
    found = links.weight_of(np.arange(len(answers)), wanted)
    nil = np.array([answer == NIL for answer in answers])
    return np.where(nil, 1 - links.totals, found).clip(0, 1).astype(np.float32)


def vote(profiles: pa.Table, merges: pa.Table) -> pa.Table:
    """Places each profile in its cluster, with the entry that the cluster votes for.

    The votes were weighted, or not, when `split` cast them.
    """
    if not len(profiles):
        return PLACEMENTS.empty_table()
    profiles = profiles.select(VOTING_COLUMNS).sort_by("profile")
    ids, sizes = profiles["profile"].to_numpy(), profiles["size"].to_numpy()
    clusters, absorbed, chances = merged_clusters(ids, merges)
    votes = _per_cluster(read_bags(profiles, "votes"), clusters, sizes)
    labels = np.array(votes.labels, object)
    winners = votes.first[0][clusters]
    linked = labels[winners] != NIL

    links = read_bags(profiles, "links")
    agreed = _belief(_per_cluster(links, clusters, sizes), labels[votes.first[0]].tolist())
    attached = np.ones(len(ids), np.float32)
    attached[absorbed] = chances
    own = _belief(links, labels[winners].tolist()) * linked
    confidence = np.maximum(attached * agreed[clusters], own)

    firsts = np.unique(clusters, return_index=True)[1]
    entries = pa.array(labels[winners], pa.string(), mask=~linked)
    return pa.table([ids, ids[firsts][clusters], entries, confidence], schema=PLACEMENTS)
