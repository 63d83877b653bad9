"""The features of a pair of profiles, which the classifiers of stages 2 and 3 read."""

from functools import lru_cache
from math import log
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from namesakes._util.arrow import encode
from namesakes._util.compiled import compiled
from namesakes._util.ragged import Floats, Ints, Ragged, frozen
from namesakes.cluster.evidence import CHINESE, CHINESE_WEIGHT, as_neighbours
from namesakes.cluster.profiles import Profiles, shared_kind
from namesakes.names.matcher import COMPATIBLE, match_probability
from namesakes.names.parse import ParsedName, Word, plain_key
from namesakes.options import Settings
from namesakes.records import KINDS

MU = 0.7  # the confidence above which a link is a confident one

Features = dict[str, Floats]  # by id, a value for each pair


class Feature(NamedTuple):
    """What `explain` calls a feature, and the bounds on its weight in training."""

    label: str
    least: float | None = None
    most: float | None = None


# Models store the ids, so a feature whose meaning changes needs a new one. A bound of 0 lets
# evidence count only in the direction that its label says. A negative bound is the least that a
# conflict counts against a merge, where it is too rare in training to learn.
FEATURES = {
    "bias": Feature("bias"),
    "near_share": Feature("share of words nearby in common", least=0),
    "near_amount": Feature("amount of words nearby in common", least=0),
    "document_share": Feature("share of words in the document in common", least=0),
    "document_amount": Feature("amount of words in the document in common", least=0),
    "neighbours_share": Feature("share of other names in common", least=0),
    "neighbours_amount": Feature("amount of other names in common", least=0),
    "neighbour_words_share": Feature("share of words of other names in common", least=0),
    "neighbour_words_amount": Feature("amount of words of other names in common", least=0),
    "other_language": Feature("another language"),
    "near_topic": Feature("topic of the passages", least=0),
    "document_topic": Feature("topic of the documents", least=0),
    "document_size": Feature("text to compare"),
    "neighbours_size": Feature("other names to compare"),
    "same_roles": Feature("same role", least=0),
    "echoed_roles": Feature("role found in the other's document", least=0),
    "other_roles": Feature("another role", most=0),
    "same_qualifiers": Feature("same affiliation or place", least=0),
    "echoed_qualifiers": Feature("affiliation or place found in the other's document", least=0),
    "other_qualifiers": Feature("another affiliation or place", most=0),
    "same_phrase": Feature("embedded in the same phrase", least=0),
    "same_word_before": Feature("same word before", least=0),
    "other_occupation": Feature("another line of work", most=-2),
    "other_country": Feature("another country", most=-9),
    "other_region": Feature("another region", most=-9),
    "other_kind": Feature("another type", most=0),
    "other_gender": Feature("another gender", most=-10),
    "same_document": Feature("same document", most=0),
    "told_apart": Feature("told apart within a document", most=-12),
    "side_by_side": Feature("named side by side", most=0),
    "same_link": Feature("same link", least=0),
    "same_confident_link": Feature("same confident link", least=0),
    "other_link": Feature("different links", most=0),
    "one_linked": Feature("only one is linked", most=0),
    "names_match": Feature("the names can match"),
    "name_rarity": Feature("rarity of the name"),
    "word_rarity": Feature("rarity of the name's rarest word"),
    "one_word": Feature("a name of one word"),
    "bare_acronym": Feature("a bare acronym"),
    "omitted_words": Feature("words left out", most=0),
    "name_doubt": Feature("doubt that the names match", most=0),
    "other_form": Feature("another form of the name", most=0),
    "other_words": Feature("another spelling or a nickname"),
    "no_first": Feature("only the end of the name", most=0),
    "no_last": Feature("only the start of the name", most=0),
    "initial": Feature("an initial"),
    "acronym": Feature("an acronym and its long form"),
    "other_script": Feature("Chinese characters and letters"),
    "familiar": Feature("a close-knit collection", least=0),
    "linked_neighbours_amount": Feature("amount of linked names in common", least=0),
    "linked_neighbours_size": Feature("linked names to compare"),
    "both_zh": Feature("both in Chinese"),
    "one_zh": Feature("one in Chinese"),
    "same_part": Feature("kept apart within their group"),
    "by_alias": Feature("met by an alias"),
    "smaller_size": Feature("size of the smaller cluster"),
    "larger_size": Feature("size of the larger cluster"),
}
_ADJUSTED_FOR_CHINESE = ("document_share", "neighbour_words_share", "document_topic", "name_rarity")
FEATURES |= {
    f"{side}_{id}": Feature(f"{FEATURES[side].label}: {FEATURES[id].label}")
    for side in ("both_zh", "one_zh")
    for id in _ADJUSTED_FOR_CHINESE
}
# In a close-knit collection all contexts are alike, so their likeness fades as evidence. These
# features have further weights there, where relatives also have much the same names.
_ADJUSTED_FOR_FAMILIARITY = (
    "document_share", "neighbours_share", "name_rarity", "word_rarity", "name_doubt",
    "omitted_words", "other_words", "initial", "other_script",
)  # fmt: skip
_OF_CLUSTERS = ("same_part", "smaller_size", "larger_size")
FEATURES |= {
    f"familiar_{id}": Feature(
        f"{FEATURES['familiar'].label}: {FEATURES[id].label}", FEATURES[id].least, FEATURES[id].most
    )
    for id in (*_ADJUSTED_FOR_FAMILIARITY, *_OF_CLUSTERS)
}
_NAME_FEATURES = (
    "names_match", "name_doubt", "name_rarity", "word_rarity", "one_word", "bare_acronym",
    "omitted_words", "other_form", "other_words", "no_first", "no_last", "initial", "acronym", "other_script",
)  # fmt: skip
_KINDS = (None, *KINDS)
_SHARED_KINDS = np.array([[_KINDS.index(shared_kind(a, b)) for a in _KINDS] for b in _KINDS])


class Pairs(NamedTuple):
    """Rows of profiles, and the form of each that is compared."""

    left: Ints
    right: Ints
    left_form: Ints
    right_form: Ints

    def take(self, chosen: slice | NDArray[np.bool_] | Ints) -> "Pairs":
        return Pairs(*(column[chosen] for column in self))


def _is_unmatched(word: Word, name: ParsedName) -> bool:
    """Whether no word of a name begins as this one does."""
    return all(
        other.sounds[0][:1] != word.sounds[0][:1] and other.letters[0] != word.letters[0]
        for other in name.words
    )


@lru_cache(maxsize=1 << 16)
def _name_row(a: ParsedName, b: ParsedName, kind: str | None) -> tuple[float, ...]:
    chance = 1.0 if a is b else match_probability(a, b, kind)
    if chance < COMPATIBLE:
        return (0.0,) * len(_NAME_FEATURES)
    spelled = ([word for word in name.words if name.han or word.letters[1:]] for name in (a, b))
    fewer, more = sorted(spelled, key=len)
    rarities = [sum([word.rarity for word in words]) for words in (fewer, more)]
    short, long = sorted((a, b), key=lambda name: (len(name.words), not name.acronym, name.han))
    one_script, is_same = a.han == b.han, plain_key(a) == plain_key(b)
    stems = {stem for word in more for stem in word.sounds}
    is_shorter = len(fewer) < len(more) or (a.han and len(a.text) != len(b.text))
    is_part = not (a.han or b.han or short.acronym) and len(short.words) < len(long.words)
    return (
        True,
        0 if is_same else -log(chance),
        min(*rarities, 26) / 10,
        min(*[max([word.rarity for word in name.words]) for name in (a, b)], 14) / 10,
        len(short.words) == 1 and not short.han,
        short.acronym,
        min(abs(rarities[1] - rarities[0]), 20) / 10 * (one_script and is_shorter),
        one_script and not is_same,
        one_script and not a.han and any(stems.isdisjoint(word.sounds) for word in fewer),
        is_part and _is_unmatched(long.words[0], short),
        is_part and _is_unmatched(long.words[-1], short),
        any(len(name.words[0].text) == 1 and not name.han for name in (a, b)),
        a.acronym != b.acronym,
        not one_script,
    )


def name_features(profiles: Profiles, pairs: Pairs) -> Features:
    """The features of the two names, computed once for each distinct pair of forms."""
    names, kinds = profiles.names, profiles.kind_codes
    codes = (pairs.left_form * len(names) + pairs.right_form) * len(_KINDS)
    rows, distinct = encode(pa.array(codes + _SHARED_KINDS[kinds[pairs.left], kinds[pairs.right]]))
    table = [
        _name_row(names[forms // len(names)], names[forms % len(names)], _KINDS[kind])
        for forms, kind in (divmod(code, len(_KINDS)) for code in distinct)
    ]
    columns = np.array(table, np.float32).reshape(-1, len(_NAME_FEATURES)).T
    return {name: values.take(rows) for name, values in zip(_NAME_FEATURES, columns, strict=True)}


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


def _echo(stated: Ragged, context: Ragged, left: Ints, right: Ints) -> Floats:
    """How much of what is stated of either side is in the other's context."""
    return context.overlap(left, right, stated)[1] + stated.overlap(left, right, context)[1]


def _local_context(profiles: Profiles, left: Ints, right: Ints) -> Features:
    """Features of stated attributes. One conflicts if the other side has no trace of it."""
    bags, features = profiles.bags, {}
    for bag, context, scale in (("roles", "document", 3), ("qualifiers", "neighbours", 1)):
        stated = np.minimum(bags[bag].totals / scale, 1)
        same = np.minimum(bags[bag].overlap(left, right)[1] / scale, 1)
        echoed = np.minimum(_echo(bags[bag], bags[context], left, right) / scale, 1)
        features[f"same_{bag}"] = same
        features[f"echoed_{bag}"] = echoed
        features[f"other_{bag}"] = stated[left] * stated[right] * (1 - np.maximum(same, echoed))
    features["same_phrase"] = np.minimum(bags["phrases"].overlap(left, right)[1], 1)
    features["same_word_before"] = np.log1p(bags["beside"].overlap(left, right)[1] / 3)
    kinship = _topic_similarity(profiles, "roles", left, right)
    features["other_occupation"] = features["other_roles"] * (1 - 2 * kinship).clip(0, 1)
    features["other_country"] = _agreement(profiles, "countries", left, right)[1]
    unnamed = _echo(bags["regions"], bags["neighbours"], left, right) == 0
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
    return shares * np.not_equal(*keys.reshape(2, -1))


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
        added |= {f"{side}_{id}": share * features[id] for id in _ADJUSTED_FOR_CHINESE}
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
    features |= {f"familiar_{id}": familiar * plain[id] for id in _ADJUSTED_FOR_FAMILIARITY}
    features |= {id: (1 - familiar) * values for id, values in context.items()}
    return features | _in_chinese(profiles, left, right, features)


def merge_features(profiles: Profiles, pairs: Pairs, settings: Settings) -> Features:
    """Stage 3's indicators: those of stage 2, and what only clusters have."""
    left, right = pairs.left, pairs.right
    sizes = np.log(np.minimum(profiles.size, 30), dtype=np.float32)
    main = profiles.main_form
    by_alias = (main[left] != pairs.left_form) | (main[right] != pairs.right_form)
    features = pair_features(profiles, pairs, settings) | {
        "same_part": (profiles.part[left] == profiles.part[right]).astype(np.float32),
        "by_alias": by_alias.astype(np.float32),
        "smaller_size": np.minimum(sizes[left], sizes[right]),
        "larger_size": np.maximum(sizes[left], sizes[right]),
    }
    return features | {f"familiar_{id}": features["familiar"] * features[id] for id in _OF_CLUSTERS}


def are_personal(profiles: Profiles, pairs: Pairs) -> NDArray[np.bool_]:
    """Which pairs are judged as people."""
    return profiles.personal[pairs.left] + profiles.personal[pairs.right] >= 1
