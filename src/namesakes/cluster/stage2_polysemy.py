"""Stage 2: resolve polysemy by average-link agglomerative clustering within each group.

A large group is first cut by topic into parts that are small enough to compare in full.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from namesakes._util.arrow import encode, sort_order
from namesakes._util.compiled import compiled
from namesakes._util.ragged import Floats, Ints, Mask, offsets_of, owners, ranks, runs
from namesakes.cluster.addresses import ADDRESS_CONFIDENCE
from namesakes.cluster.blocking import BLOCK_INDEX, block_index
from namesakes.cluster.evidence import profiles_of
from namesakes.cluster.features import MU, are_personal, pair_features
from namesakes.cluster.full_names import Names, incompatible
from namesakes.cluster.model import Classifier, Model, log_odds, model_for, probability
from namesakes.cluster.pile import NO_PILE, Pile
from namesakes.cluster.profiles import LIMITS, NIL, PROFILES, Pairs, Profiles, shared_kind
from namesakes.cluster.quoted import with_copies, without_copies
from namesakes.cluster.term_evidence import term_evidence
from namesakes.options import Settings
from namesakes.records import MEMBERS

NEVER = -np.inf  # as a pair's probability: no cluster may hold both
_PAIRS = 1 << 15  # pairs in memory as features
PART = 160  # chains; stage 3 rejoins the parts of a larger group
_BATCH = 10_000  # chains in memory as profiles
_STEPS = 4
_SHARED_MARGIN = 2.0  # more log-odds for a name whose bearers the user has told apart


def all_pairs(parts: Ints) -> tuple[Ints, Ints]:
    """Every pair of rows within each part, in the order in which `agglomerate` reads them."""
    rows = np.arange(parts[0], parts[-1])
    offsets = offsets_of(np.repeat(parts[1:], np.diff(parts)) - rows - 1)
    left = rows[owners(offsets)]
    return left, left + 1 + ranks(offsets)


@compiled
def _cluster(means: Any, threshold: float, labels: Ints) -> None:
    """Fills `labels` by the nearest-neighbour chain algorithm, which takes quadratic time."""
    count = len(labels)
    sizes = np.ones(count)  # 0 once a cluster is absorbed or complete
    trail, depth = np.zeros(count, np.int64), 0
    for start in range(count):
        while sizes[start] > 0:
            if depth == 0:
                trail[0], depth = start, 1
            last = trail[depth - 1]
            nearest = trail[depth - 2] if depth > 1 else -1
            best = means[last, nearest] if depth > 1 else threshold
            for other in range(count):
                if means[last, other] > best and sizes[other] > 0 and other != last:
                    nearest, best = other, means[last, other]
            if nearest < 0:
                sizes[last], depth = 0, 0
            elif depth == 1 or nearest != trail[depth - 2]:
                trail[depth], depth = nearest, depth + 1
            else:
                kept, gone = min(last, nearest), max(last, nearest)
                share = sizes[kept] / (sizes[kept] + sizes[gone])
                for other in range(count):
                    mean = share * means[kept, other] + (1 - share) * means[gone, other]
                    means[kept, other] = means[other, kept] = mean
                    if labels[other] == gone:
                        labels[other] = kept
                sizes[kept], sizes[gone], depth = sizes[kept] + sizes[gone], 0, depth - 2


@compiled
def agglomerate(parts: Ints, probabilities: Floats, thresholds: Floats) -> tuple[Ints, Floats]:
    """Merges while the mean probability between two clusters is above the part's threshold.

    That is the paper's mean distance under tau. Gives each row's cluster, as its first row,
    and the row's mean probability with the rest of that cluster, or 1 if it is alone.
    """
    clusters = np.zeros(parts[-1], np.int64)
    sums, others = np.zeros(parts[-1], np.float32), np.zeros(parts[-1], np.int64)
    read = 0
    for part in range(len(parts) - 1):
        start, count = parts[part], parts[part + 1] - parts[part]
        means, at = np.zeros((count, count)), read
        for i in range(count):
            clusters[start + i] = i
            for j in range(i + 1, count):
                means[i, j] = means[j, i] = probabilities[at]
                at += 1
        _cluster(means, thresholds[part], clusters[start : start + count])
        for i in range(start, start + count):
            for j in range(i + 1, start + count):
                if clusters[i] == clusters[j]:
                    sums[i], sums[j] = sums[i] + probabilities[read], sums[j] + probabilities[read]
                    others[i], others[j] = others[i] + 1, others[j] + 1
                read += 1
            clusters[i] += start
            sums[i] = sums[i] / others[i] if others[i] else 1
    return clusters, sums


def _halves(topics: Floats) -> tuple[Ints, Ints]:
    """Two sets of rows by 2-means, each with at least a tenth of them."""
    centred = topics - topics.mean(axis=0)
    sides = centred @ centred[0]
    for _ in range(_STEPS):  # towards the direction of widest spread
        sides = centred @ (np.sign(sides) @ centred)
    order, count = np.argsort(sides, kind="stable"), len(topics)
    sizes = np.arange(1, count)
    apart = np.square(np.cumsum(sides[order], dtype=float)[:-1]) / (sizes * (count - sizes))
    margin = count // 10
    allowed = apart[margin : count - 1 - margin]
    cut = 1 + margin + int(allowed.argmax()) if apart.any() else count // 2
    return order[:cut], order[cut:]


def _by_topic(topics: Floats, rows: Ints, part: int) -> Iterator[Ints]:
    """The rows in parts of bounded size, by topic, so that an entity tends to stay in one."""
    if len(rows) <= part:
        yield rows
        return
    for half in _halves(topics):
        yield from _by_topic(topics[half], rows[half], part)


def _parts(grouped: pa.Table, settings: Settings, part: int) -> tuple[Ints, Ints]:
    """An order of the rows, and the offsets of its parts. Final links cut a group, too."""
    keys = ["group", "chain"] if settings.mode == "inductive" else ["group", "kb", "chain"]
    order = sort_order(grouped, *keys)
    groups = runs(*(encode(grouped[key].take(order).combine_chunks())[0] for key in keys[:-1]))
    starts = [groups]
    for large in np.flatnonzero(np.diff(groups) > part):
        start, end = groups[large : large + 2]
        chains = grouped.select(["name", "doc_terms"]).take(order[start:end])
        topics = term_evidence(chains, "doc_terms", LIMITS["document"], fading=0)[1]
        pieces = list(_by_topic(topics.astype(np.float32), order[start:end], part))
        order[start:end] = np.concatenate(pieces)
        starts.append(start + offsets_of(map(len, pieces)))
    return order, np.unique(np.concatenate(starts))


def batches(
    grouped: pa.Table, settings: Settings, part: int, pile: Pile = NO_PILE
) -> Iterator[tuple[Profiles, Ints]]:
    """The chains as profiles of one, some thousands at a time, with the offsets of their parts."""
    grouped = grouped.combine_chunks()
    order, parts = _parts(grouped, settings, part)
    for first, last in pairwise(runs(parts[:-1] // _BATCH)):
        chains, offsets = grouped.take(order[parts[first] : parts[last]]), parts[first : last + 1]
        offsets = offsets - offsets[0]
        yield profiles_of(chains, offsets, settings, pile.familiarity(chains)), offsets


def pairs_within(profiles: Profiles, parts: Ints) -> Pairs:
    left, right = all_pairs(parts)
    return Pairs(left, right, profiles.main_form[left], profiles.main_form[right])


def _have_incompatible_names(profiles: Profiles, pairs: Pairs) -> Mask:
    numbers: dict[tuple[Names, str | None], int] = {}
    bearers = zip(map(profiles.full_names, range(len(profiles))), profiles.kinds, strict=True)
    codes = np.array([numbers.setdefault(bearer, len(numbers)) for bearer in bearers])
    rows, distinct = encode(pa.array(codes[pairs.left] << 32 | codes[pairs.right]))
    listed = list(numbers)
    sides = ((listed[code >> 32], listed[code & 0xFFFFFFFF]) for code in distinct)
    found = [incompatible(a, b, shared_kind(x, y)) is not None for (a, x), (b, y) in sides]
    return np.array(found, bool)[rows]


def pair_probabilities(
    profiles: Profiles, pairs: Pairs, classifier: Classifier, settings: Settings
) -> Floats:
    """The classifier's answers, overruled by an address, and where names or sure links differ."""
    found = np.zeros(len(pairs.left), np.float32)
    for start in range(0, len(found), _PAIRS):
        some = pairs.take(slice(start, start + _PAIRS))
        features = pair_features(profiles, some, settings)
        chances = classifier.probabilities(features, are_personal(profiles, some))
        chances[features["names_match"] == 0] = NEVER
        found[start : start + _PAIRS] = chances
    addressed = profiles.bags["addresses"].sizes[pairs.left] > 0  # a group has the same addresses
    found[addressed] = ADDRESS_CONFIDENCE
    found[_have_incompatible_names(profiles, pairs)] = NEVER
    if settings.link_features:
        entries, belief = profiles.bags["links"].first
        confident = np.minimum(belief[pairs.left], belief[pairs.right]) > MU
        found[confident & ~addressed & (entries[pairs.left] != entries[pairs.right])] = NEVER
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
    grouped: pa.Table,
    settings: Settings,
    model: Model | None = None,
    part: int = PART,
    pile: Pile = NO_PILE,
) -> tuple[pa.Table, pa.Table, pa.Table]:
    """The members, profiles and block index of the clusters within some whole groups."""
    model = model or model_for(settings)
    members, summaries = [MEMBERS.empty_table()], [PROFILES.empty_table()]
    index = [BLOCK_INDEX.empty_table()]
    grouped, copies = without_copies(grouped)
    shared = pc.is_in(grouped["group"], grouped["group"].filter(pile.are_shared(grouped)))
    wary = replace(model, pairs=model.pairs.stricter(_SHARED_MARGIN))
    for chains, its_model in ((pc.invert(shared), model), (shared, wary)):
        for profiles, parts in batches(grouped.filter(chains), settings, part, pile):
            clusters, confidence = _clusters(profiles, parts, its_model, settings)
            pooled = profiles.pooled(clusters)
            owner = pooled.profile[np.unique(clusters, return_inverse=True)[1]]
            members.append(pa.table([profiles.profile, owner, confidence], schema=MEMBERS))
            summaries.append(pooled.to_table())
            index.append(block_index(pooled, settings))
    return (
        with_copies(pa.concat_tables(members), copies),
        pa.concat_tables(summaries),
        pa.concat_tables(index),
    )
