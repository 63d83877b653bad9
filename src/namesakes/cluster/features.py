"""What the classifiers know of a pair of profiles. `explain` shows these names to the user."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from namesakes._util.compiled import compiled
from namesakes._util.ragged import Ints
from namesakes.cluster.bags import Bags, Floats, frozen
from namesakes.cluster.evidence import CHINESE, CHINESE_WEIGHT
from namesakes.cluster.model import Features
from namesakes.cluster.profiles import Profiles, encode
from namesakes.cluster.settings import Settings
from namesakes.names.align import match
from namesakes.names.matches import Variation
from namesakes.names.parse import ParsedName, inflects
from namesakes.resources.countries import territory

MU = 0.7  # the confidence above which a link is a confident one
MATCHED = "the names can match"

_VARIATIONS = {
    Variation.REORDERED: "words in another order",
    Variation.INFLECTED: "another ending",
    Variation.RESPELLED: "another spelling of the same sound",
    Variation.MISREAD: "letters that OCR confuses",
    Variation.MISSPELLED: "some other letters",
    Variation.NICKNAME: "a nickname",
    Variation.INITIAL: "an initial",
    Variation.NO_MIDDLE: "no middle name",
    Variation.NO_FIRST: "only the end of the name",
    Variation.NO_LAST: "only the start of the name",
    Variation.NO_NUMBER: "a number in only one name",
    Variation.ACRONYM: "an acronym and its long form",
    Variation.ROMANISED: "pinyin or another romanisation",
    Variation.TRANSLITERATED: "a transliteration",
    Variation.TRANSLATED: "a translation",
    Variation.REGIONAL: "two Chinese forms of one foreign name",
    Variation.EXONYM: "a country's name in another language",
}
_NAME_FEATURES = (
    MATCHED,
    "rarity of the name",
    "rarity of the name's rarest word",
    "a name of one word",
    "a bare acronym",
    "words left out",
    "share of letters that differ",
    "letters differ within one language",
    "only one is a country's name",
    "a country's name within another name",
)
_ADJUSTED = (
    "share of words in the document in common",
    "share of words of other names in common",
    "topic of the documents",
    "rarity of the name",
)


class Pairs(NamedTuple):
    """Rows of profiles, and the form of each that is compared."""

    left: Ints
    right: Ints
    left_form: Ints
    right_form: Ints

    def take(self, chosen: slice | NDArray[np.bool_] | Ints) -> "Pairs":
        return Pairs(*(column[chosen] for column in self))


@lru_cache(maxsize=1 << 16)
def _name_row(a: ParsedName, b: ParsedName) -> tuple[float, ...]:
    found = match(a, b)
    if not found:
        return (0.0,) * (len(_NAME_FEATURES) + 1)
    variations, shared, omitted, distance = found
    short = a if len(a.words) <= len(b.words) else b
    rarest = min(max([word.rarity for word in name.words]) for name in (a, b))
    one_country = bool(territory(a)) != bool(territory(b))
    one_language = a.lang == b.lang and not inflects(a.lang)
    return (
        variations,
        True,
        min(shared, 26) / 10,
        min(rarest, 14) / 10,
        len(short.words) == 1 and not short.han,
        short.acronym,
        min(omitted, 20) / 10,
        distance * 4,
        one_language and distance > 0,
        distance > 0 and one_country,
        omitted > 0 and one_country,
    )


def name_features(profiles: Profiles, pairs: Pairs) -> Features:
    """How the names meet, worked out once for each distinct pair of forms."""
    names = profiles.names
    rows, distinct = encode(pa.array(pairs.left_form * len(names) + pairs.right_form))
    table = [_name_row(names[code // len(names)], names[code % len(names)]) for code in distinct]
    variations, *columns = np.array(table, np.float32).reshape(-1, len(_NAME_FEATURES) + 1).T
    flags = variations.astype(np.int64)
    features = dict(zip(_NAME_FEATURES, columns, strict=True))
    for variation, name in _VARIATIONS.items():
        features[name] = (flags & variation.value > 0).astype(np.float32)
    return {name: values[rows] for name, values in features.items()}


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
    """TF-IDF similarity. Much text with little in common counts against, within one language."""
    features = {}
    for bag, scale, name in (
        ("near", 4, "words nearby"),
        ("document", 4, "words in the document"),
        ("neighbours", 12, "other names"),
        ("neighbour_words", 12, "words of other names"),
    ):
        bags = profiles.bags[bag]
        dots, shared = bags.overlap(left, right)
        sizes = np.sqrt(bags.totals * np.float32(scale)) + np.float32(1e-6)
        features[f"share of {name} in common"] = np.sqrt(dots / (sizes[left] * sizes[right]))
        features[f"amount of {name} in common"] = np.log1p(shared / scale)
    same = profiles.bags["languages"].overlap(left, right)[0]
    features["another language"] = 1 - same
    for bag, name in (("near", "the passages"), ("document", "the documents")):
        features[f"topic of {name}"] = _topic_similarity(profiles, bag, left, right)
    for bag, name in (("document", "text"), ("neighbours", "other names")):
        amounts = np.log1p(profiles.bags[bag].totals / 20)
        least = np.minimum(amounts[left], amounts[right])
        features[f"{name} to compare"] = least * same if bag == "document" else least
    return features


def _echo(stated: Bags, context: Bags, left: Ints, right: Ints) -> Floats:
    """How much of what is stated of either side is in the other's context."""
    return context.overlap(left, right, stated)[1] + stated.overlap(left, right, context)[1]


def _local_context(profiles: Profiles, left: Ints, right: Ints) -> Features:
    """What the text says of each. A statement conflicts if the other side has no trace of it."""
    bags, features = profiles.bags, {}
    for bag, context, scale, name in (
        ("roles", "document", 3, "role"),
        ("qualifiers", "neighbours", 1, "affiliation or place"),
    ):
        stated = np.minimum(bags[bag].totals / scale, 1)
        same = np.minimum(bags[bag].overlap(left, right)[1] / scale, 1)
        echoed = np.minimum(_echo(bags[bag], bags[context], left, right) / scale, 1)
        features[f"same {name}"] = same
        features[f"{name} found in the other's document"] = echoed
        features[f"another {name}"] = stated[left] * stated[right] * (1 - np.maximum(same, echoed))
    features["embedded in the same phrase"] = np.minimum(bags["phrases"].overlap(left, right)[1], 1)
    features["same word before"] = np.log1p(bags["beside"].overlap(left, right)[1] / 3)
    kinship = _topic_similarity(profiles, "roles", left, right)
    features["another line of work"] = features["another role"] * (1 - 2 * kinship).clip(0, 1)
    features["another country"] = _agreement(profiles, "countries", left, right)[1]
    unnamed = _echo(bags["regions"], bags["neighbours"], left, right) == 0
    features["another region"] = _agreement(profiles, "regions", left, right)[1] * unnamed
    features["another type"] = _agreement(profiles, "kinds", left, right)[1]
    features["another gender"] = _agreement(profiles, "genders", left, right)[1]
    features["same document"] = bags["documents"].overlap(left, right)[1]
    return features


def _entity_links(profiles: Profiles, left: Ints, right: Ints) -> Features:
    same, different = _agreement(profiles, "links", left, right)
    linked = profiles.bags["links"].totals
    return {
        "same link": same,
        "same confident link": (same > MU * MU).astype(np.float32),
        "different links": different,
        "only one is linked": np.abs(linked[left] - linked[right]),
    }


def _in_chinese(profiles: Profiles, left: Ints, right: Ints, features: Features) -> Features:
    """What Chinese adds to the weights of the main features, within it and across to others."""
    languages = profiles.bags["languages"]
    ours, theirs = (
        languages.weight_of(rows, np.full(len(rows), CHINESE)) / np.float32(CHINESE_WEIGHT)
        for rows in (left, right)
    )
    both = ours * theirs
    added = {}
    for label, share in (("both in Chinese", both), ("one in Chinese", ours + theirs - 2 * both)):
        added[label] = share
        added |= {f"{label}: {name}": share * features[name] for name in _ADJUSTED}
    return added


def _shared_entities(profiles: Profiles, left: Ints, right: Ints) -> Features:
    """Links say that the documents name the same things, whatever their languages."""
    company = profiles.bags["company"]
    shared = company.overlap(left, right)[1]
    least = np.minimum(company.totals[left], company.totals[right])
    return {
        "amount of linked names in common": np.log1p(shared),
        "linked names to compare": np.log1p(least),
    }


def identity_features(profiles: Profiles, pairs: Pairs, settings: Settings) -> Features:
    """Those of the links and the names."""
    links = _entity_links(profiles, pairs.left, pairs.right) if settings.link_features else {}
    return links | name_features(profiles, pairs)


def pair_features(profiles: Profiles, pairs: Pairs, settings: Settings) -> Features:
    """Stage 2's features."""
    left, right = pairs.left, pairs.right
    features = {"bias": np.ones(len(left), np.float32)}
    features |= _term_similarity(profiles, left, right) | _local_context(profiles, left, right)
    same_form = pairs.left_form == pairs.right_form
    features["told apart within a document"] = features["same document"] * same_form
    features |= identity_features(profiles, pairs, settings)
    features |= _shared_entities(profiles, left, right) if settings.link_features else {}
    features["same document"] *= 1 - features[_VARIATIONS[Variation.ACRONYM]]
    return features | _in_chinese(profiles, left, right, features)


def merge_features(profiles: Profiles, pairs: Pairs, settings: Settings) -> Features:
    """Stage 3's indicators: those of stage 2, and what only clusters have."""
    left, right = pairs.left, pairs.right
    sizes = np.log(np.minimum(profiles.size, 30), dtype=np.float32)
    main = profiles.main_form
    return pair_features(profiles, pairs, settings) | {
        "kept apart within their group": np.float32(1)
        * (profiles.part[left] == profiles.part[right]),
        "met by an alias": np.float32(1)
        * ((main[left] != pairs.left_form) | (main[right] != pairs.right_form)),
        "size of the smaller cluster": np.minimum(sizes[left], sizes[right]),
        "size of the larger cluster": np.maximum(sizes[left], sizes[right]),
    }


def are_personal(profiles: Profiles, pairs: Pairs) -> NDArray[np.bool_]:
    """Which pairs are judged as people."""
    return profiles.personal[pairs.left] + profiles.personal[pairs.right] >= 1
