"""The features of a pair of profiles, which the classifiers of stages 2 and 3 read."""

import numpy as np
from numpy.typing import NDArray

from namesakes._util.compiled import compiled
from namesakes._util.ragged import Floats, Ints, Ragged, frozen
from namesakes.cluster.evidence import CHINESE, CHINESE_WEIGHT, as_neighbours
from namesakes.cluster.feature_table import (
    ADJUSTED_FOR_CHINESE,
    ADJUSTED_FOR_FAMILIARITY,
    ADJUSTED_IN_STAGE_3,
)
from namesakes.cluster.middle_names import middle_features
from namesakes.cluster.name_features import Features, name_features
from namesakes.cluster.profiles import Pairs, Profiles
from namesakes.options import Settings

MU = 0.7  # the confidence above which a link is a confident one


@compiled
def _cosines(topics: NDArray[np.int8], left: Ints, right: Ints) -> Floats:
    cosines = np.zeros(len(left), np.float32)
    for pair in range(len(left)):
        a, b, total = topics[left[pair]], topics[right[pair]], np.int32(0)
        for at in range(len(a)):
            total = np.int32(total + np.int32(a[at]) * np.int32(b[at]))
        cosines[pair] = total / (127 * 127)
    return cosines


def _topic_similarity(profiles: Profiles, bag: str, left: Ints, right: Ints) -> Floats:
    rows = frozen(left, np.int64), frozen(right, np.int64)
    cosines: Floats = _cosines(frozen(profiles.topics[bag], np.int8), *rows)
    return cosines


def _agreement(profiles: Profiles, bag: str, left: Ints, right: Ints) -> tuple[Floats, Floats]:
    """The chances that a chain from each side has the same value, and that they have different."""
    bags = profiles.bags[bag]
    same = bags.overlap(left, right)[0]
    return same, bags.totals[left] * bags.totals[right] - same


def _term_similarity(profiles: Profiles, left: Ints, right: Ints) -> Features:
    """Features of TF-IDF and topic similarity, and of how much text there is to compare."""
    features = {}
    for bag, scale in (("near", 4), ("document", 4), ("neighbours", 12), ("neighbour_words", 12)):
        bags = profiles.bags[bag]
        dots, shared = bags.overlap(left, right)
        sizes = np.sqrt(bags.totals * np.float32(scale)) + np.float32(1e-6)
        features[f"{bag}_share"] = np.sqrt(dots / (sizes[left] * sizes[right]))
        features[f"{bag}_amount"] = np.log1p(shared / scale)
    same = profiles.bags["languages"].overlap(left, right)[0]
    features["other_language"] = 1 - same
    for bag in ("near", "document"):
        features[f"{bag}_topic"] = _topic_similarity(profiles, bag, left, right)
    for bag in ("document", "neighbours"):
        amounts = np.log1p(profiles.bags[bag].totals / 20)
        least = np.minimum(amounts[left], amounts[right])
        features[f"{bag}_size"] = least * same if bag == "document" else least
    return features


def echo(stated: Ragged, context: Ragged, left: Ints, right: Ints) -> Floats:
    """How much of what is stated of either side is in the other's context."""
    return context.overlap(left, right, stated)[1] + stated.overlap(left, right, context)[1]


def _cosine(bags: Ragged, left: Ints, right: Ints) -> Floats:
    lengths = np.sqrt(bags._replace(weights=np.square(bags.weights)).totals) + np.float32(1e-6)
    cosines: Floats = bags.overlap(left, right)[0] / (lengths[left] * lengths[right])
    return cosines.clip(max=1)


def roles_and_qualifiers(profiles: Profiles, left: Ints, right: Ints) -> Features:
    """A stated one conflicts if the other side has no trace of it."""
    bags, features = profiles.bags, Features()
    for bag, context, scale in (("roles", "document", 3), ("qualifiers", "neighbours", 1)):
        stated = np.minimum(bags[bag].totals / scale, 1)
        same = np.minimum(bags[bag].overlap(left, right)[1] / scale, 1)
        echoed = np.minimum(echo(bags[bag], bags[context], left, right) / scale, 1)
        alike = _cosine(bags[bag], left, right)  # in a large cluster, most chains state nothing
        features |= {f"same_{bag}": same, f"echoed_{bag}": echoed, f"alike_{bag}": alike}
        unshared = 1 - np.max([same, echoed, alike], axis=0)
        features[f"unlike_{bag}"] = stated[left] * stated[right] * unshared
    likeness = _topic_similarity(profiles, "roles", left, right)
    features["other_occupation"] = features["unlike_roles"] * (1 - 2 * likeness).clip(0, 1)
    return features


def _local_context(profiles: Profiles, left: Ints, right: Ints) -> Features:
    """Features of stated attributes."""
    bags, features = profiles.bags, roles_and_qualifiers(profiles, left, right)
    features["same_phrase"] = np.minimum(bags["phrases"].overlap(left, right)[1], 1)
    features["same_word_before"] = np.log1p(bags["beside"].overlap(left, right)[1] / 3)
    features["other_country"] = _agreement(profiles, "countries", left, right)[1]
    unnamed = echo(bags["regions"], bags["neighbours"], left, right) == 0
    features["other_region"] = _agreement(profiles, "regions", left, right)[1] * unnamed
    features["other_kind"] = _agreement(profiles, "kinds", left, right)[1]
    features["other_gender"] = _agreement(profiles, "genders", left, right)[1]
    features["same_document"] = bags["documents"].overlap(left, right)[1]
    return features


def _side_by_side(profiles: Profiles, pairs: Pairs) -> Floats:
    """How often one's documents have the other's name, where it is another, for someone else."""
    forms, rows = np.unique(np.append(pairs.left_form, pairs.right_form), return_inverse=True)
    labels = profiles.bags["forms"].labels or []
    named = as_neighbours(labels[form] for form in forms.tolist())
    keys, weights = named.items[rows], named.weights[rows].clip(1)
    found = profiles.bags["neighbours"].weight_of(np.append(pairs.right, pairs.left), keys)
    shares: Floats = (found / weights).reshape(2, -1).max(axis=0).clip(0, 1)
    return np.where(np.equal(*keys.reshape(2, -1)), np.float32(0), shares)


def _entity_links(profiles: Profiles, left: Ints, right: Ints) -> Features:
    same, different = _agreement(profiles, "links", left, right)
    linked = profiles.bags["links"].totals
    return {
        "same_link": same,
        "same_confident_link": (same > MU * MU).astype(np.float32),
        "other_link": different,
        "one_linked": np.abs(linked[left] - linked[right]),
    }


def _in_chinese(profiles: Profiles, left: Ints, right: Ints, features: Features) -> Features:
    """Interaction features: the main ones again, for pairs with one or both sides in Chinese."""
    languages = profiles.bags["languages"]
    ours, theirs = (
        languages.weight_of(rows, np.full(len(rows), CHINESE)) / np.float32(CHINESE_WEIGHT)
        for rows in (left, right)
    )
    both = ours * theirs
    added = {}
    for side, share in (("both_zh", both), ("one_zh", ours + theirs - 2 * both)):
        added[side] = share
        added |= {f"{side}_{id}": share * features[id] for id in ADJUSTED_FOR_CHINESE}
    return added


def _linked_neighbours(profiles: Profiles, left: Ints, right: Ints) -> Features:
    """Features of the entries that both documents link to, whatever their languages."""
    linked = profiles.bags["linked_neighbours"]
    shared = linked.overlap(left, right)[1]
    least = np.minimum(linked.totals[left], linked.totals[right])
    return {
        "linked_neighbours_amount": np.log1p(shared),
        "linked_neighbours_size": np.log1p(least),
    }


def pair_features(profiles: Profiles, pairs: Pairs, settings: Settings) -> Features:
    """Stage 2's features."""
    left, right = pairs.left, pairs.right
    context = _term_similarity(profiles, left, right)
    features = {"bias": np.ones(len(left), np.float32)} | _local_context(profiles, left, right)
    features["told_apart"] = features["same_document"] * (pairs.left_form == pairs.right_form)
    features |= name_features(profiles, pairs) | {"side_by_side": _side_by_side(profiles, pairs)}
    features["same_document"] *= 1 - features["acronym"]
    if settings.link_features:
        features |= _entity_links(profiles, left, right)
        context |= _linked_neighbours(profiles, left, right)
    familiar = features["familiar"] = (profiles.familiarity[left] + profiles.familiarity[right]) / 2
    plain = features | context
    features |= {f"familiar_{id}": familiar * plain[id] for id in ADJUSTED_FOR_FAMILIARITY}
    features |= {id: (1 - familiar) * values for id, values in context.items()}
    return features | _in_chinese(profiles, left, right, features)


def merge_features(profiles: Profiles, pairs: Pairs, settings: Settings) -> Features:
    """Stage 3's indicators: those of stage 2, and what only clusters have."""
    left, right = pairs.left, pairs.right
    main = profiles.main_form
    by_alias = (main[left] != pairs.left_form) | (main[right] != pairs.right_form)
    same_part = (profiles.part[left] == profiles.part[right]).astype(np.float32)
    features = pair_features(profiles, pairs, settings)
    other_form = main[left] != main[right]
    larger = np.log(np.maximum(profiles.size[left], profiles.size[right]), dtype=np.float32)
    features |= middle_features(profiles, left, right) | {
        "same_part": same_part,
        "shared_name": np.sqrt(profiles.bags["full_names"].overlap(left, right)[1]) * other_form,
        "by_alias": by_alias.astype(np.float32),
        "frequent_in_other_script": features["other_script"] * larger,
    }
    if settings.link_features:
        features["unlinked_initial"] = features["one_linked"] * features["initial"]
    familiar = features["familiar"]
    return features | {f"familiar_{id}": familiar * features[id] for id in ADJUSTED_IN_STAGE_3}


def are_personal(profiles: Profiles, pairs: Pairs) -> NDArray[np.bool_]:
    """Which pairs are judged as people."""
    return profiles.personal[pairs.left] + profiles.personal[pairs.right] >= 1
