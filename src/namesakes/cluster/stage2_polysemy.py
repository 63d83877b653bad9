"""Stage 2: resolve polysemy by agglomerative clustering within each group."""

import numpy as np
import pyarrow as pa

from namesakes._util.ragged import Floats, Ints, owners
from namesakes.cluster.agglomeration import NEVER, agglomerate, all_pairs
from namesakes.cluster.blocking import FILINGS, filings
from namesakes.cluster.features import MU, Pairs, are_personal, pair_features
from namesakes.cluster.model import Classifier, Model, log_odds, model_for, probability
from namesakes.cluster.parts import PART, batches
from namesakes.cluster.profiles import NIL, PROFILES, Profiles
from namesakes.cluster.settings import Settings
from namesakes.records import MEMBERS

_PAIRS = 1 << 15  # pairs in memory as features


def pairs_within(profiles: Profiles, parts: Ints) -> Pairs:
    left, right = all_pairs(parts)
    return Pairs(left, right, profiles.main_form[left], profiles.main_form[right])


def pair_probabilities(
    profiles: Profiles, pairs: Pairs, classifier: Classifier, settings: Settings
) -> Floats:
    """The classifier's answers, overruled where the names or two confident links differ."""
    found = np.zeros(len(pairs.left), np.float32)
    for start in range(0, len(found), _PAIRS):
        some = pairs.take(slice(start, start + _PAIRS))
        features = pair_features(profiles, some, settings)
        chances = classifier.probabilities(features, are_personal(profiles, some))
        chances[features["names_match"] == 0] = NEVER
        found[start : start + _PAIRS] = chances
    if settings.link_features:
        entries, belief = profiles.bags["links"].first
        confident = np.minimum(belief[pairs.left], belief[pairs.right]) > MU
        found[confident & (entries[pairs.left] != entries[pairs.right])] = NEVER
    return found


def _clusters(
    profiles: Profiles, parts: Ints, model: Model, settings: Settings
) -> tuple[Ints, Floats]:
    """Each chain's cluster, and the confidence that it belongs there."""
    votes = profiles.bags["votes"]
    linked = np.array([label != NIL for label in votes.labels or ()])[votes.items]
    by_link = np.where(linked, parts[owners(parts)], np.arange(len(profiles)))
    if settings.mode == "link":
        return by_link, np.ones(len(profiles), np.float32)
    chances = pair_probabilities(profiles, pairs_within(profiles, parts), model.pairs, settings)
    personal = profiles.personal[parts[:-1]] >= 0.5
    clusters, means = agglomerate(parts, chances, model.pairs.thresholds[personal.astype(int)])
    slope, bias = model.membership
    confidence = np.where(means < 1, probability(slope * log_odds(means) + bias), means)
    final = linked & (settings.mode == "deductive")
    return np.where(final, by_link, clusters), np.where(final, np.float32(1), confidence)


def split(
    grouped: pa.Table, settings: Settings, model: Model | None = None, part: int = PART
) -> tuple[pa.Table, pa.Table, pa.Table]:
    """The members, profiles and filings of the clusters within some whole groups."""
    model = model or model_for(settings)
    members, summaries = [MEMBERS.empty_table()], [PROFILES.empty_table()]
    filed = [FILINGS.empty_table()]
    for profiles, parts in batches(grouped, settings, part):
        clusters, confidence = _clusters(profiles, parts, model, settings)
        pooled = profiles.pooled(clusters)
        owner = pooled.profile[np.unique(clusters, return_inverse=True)[1]]
        members.append(pa.table([profiles.profile, owner, confidence], schema=MEMBERS))
        summaries.append(pooled.to_table())
        filed.append(filings(pooled, settings))
    return pa.concat_tables(members), pa.concat_tables(summaries), pa.concat_tables(filed)
