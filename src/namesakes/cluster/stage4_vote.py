"""Stage 4: map each cluster to the knowledge base from the links of all its chains."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from namesakes._util.ragged import Floats, Ints, Ragged, runs
from namesakes.cluster.profiles import LIMITS, NIL, read_bags
from namesakes.cluster.stage3_synonymy import merged_clusters
from namesakes.link.linker import THRESHOLD
from namesakes.options import Settings
from namesakes.records import PLACEMENTS

VOTING_COLUMNS = ["profile", "size", "votes", "votes_weights", "links", "links_weights", "held"]
_FEWEST_POOLED = 3  # chains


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


def _leaders(bags: Ragged) -> tuple[NDArray[np.object_], Floats]:
    """Each row's heaviest label and its weight; NIL and 0 for an empty row."""
    keys, weights = bags.first
    labels = np.array([*(bags.labels or ()), NIL], object)
    return labels[keys], weights


def vote(profiles: pa.Table, merges: pa.Table, settings: Settings | None = None) -> pa.Table:
    """Places each profile in its cluster, with the entry that the cluster votes for.

    The votes were weighted, or not, when `split` cast them. If `settings` make links weighted
    evidence, a new cluster of several chains is first linked as one chain is, by the mean of their
    probabilities. So an entry that came second in some documents counts there too.
    """
    if not len(profiles):
        return PLACEMENTS.empty_table()
    profiles = profiles.select(VOTING_COLUMNS).sort_by("profile")
    ids, sizes = profiles["profile"].to_numpy(), profiles["size"].to_numpy()
    clusters, absorbed, chances = merged_clusters(ids, merges)
    links = read_bags(profiles, "links")
    pooled = _per_cluster(links, clusters, sizes)
    answers, _ = _leaders(_per_cluster(read_bags(profiles, "votes"), clusters, sizes))
    if settings and settings.mode == "inductive" and settings.weighted_votes:
        likeliest, probabilities = _leaders(pooled)
        is_new = np.bincount(clusters, np.asarray(profiles["held"].is_valid())) == 0
        several = np.bincount(clusters, sizes) >= _FEWEST_POOLED
        answers = np.where(is_new & several & (probabilities >= THRESHOLD), likeliest, answers)
    winners = answers[clusters]
    linked = winners != NIL

    agreed = _belief(pooled, answers.tolist())
    attached = np.ones(len(ids), np.float32)
    attached[absorbed] = chances
    own = _belief(links, winners.tolist()) * linked
    confidence = np.maximum(attached * agreed[clusters], own)

    firsts = np.unique(clusters, return_index=True)[1]
    entries = pa.array(winners, pa.string(), mask=~linked)
    return pa.table([ids, ids[firsts][clusters], entries, confidence], schema=PLACEMENTS)
