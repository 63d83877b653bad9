"""The ranker's evidence that a short form names a candidate."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from namesakes._util.arrow import encode
from namesakes._util.ragged import Floats, Ints, Mask, Ragged, owners, ranks, runs
from namesakes.cluster.evidence import (
    FEMALE,
    as_neighbours,
    country_in,
    country_keys,
    name_words,
    short_name_key,
)
from namesakes.cluster.features import echo, roles_and_qualifiers
from namesakes.cluster.profiles import LIMITS, Profiles, name_of
from namesakes.cluster.resolve.candidates import sound_odds
from namesakes.cluster.resolve.titles import CLASSES, title_shares
from namesakes.names.matcher import is_full
from namesakes.names.parse import ParsedName, Word, plain_key
from namesakes.names.parts import personal_parts
from namesakes.options import Settings
from namesakes.resources.lexicon import lower_share, name_prior
from namesakes.resources.personal_names import formal_names, word_use
from namesakes.resources.wordlists import words
from namesakes.text.terms import terms

Features = dict[str, Floats]
Named = Iterator[tuple[str, NDArray[Any]]]

_NAME_FEATURES = (
    "same_name", "first_word", "last_word", "same_letters", "nickname", "formal_name",
    "name_in_itself", "plural", "sound",
    "other_words", "across_scripts", "acronym", "in_chinese", "length", "rarity", "given_name",
    "womans_name", "common_word", "fame", "its_fame", "its_rarity", "its_surname",
)  # fmt: skip
_SINGLE_PEERS = 3
_USUAL_SURNAME = 6  # the binary log of its bearers, from which on no one of them owns it
_CONTEXTS = ("neighbours", "neighbour_words", "linked_neighbours", "near", "document")


class Comparisons(NamedTuple):
    """Short forms beside their candidates, as rows of `profiles`. A query's stand together."""

    profiles: Profiles
    query: Ints
    peers: Ints  # the query with all that share its name, title and country
    other: Ints
    are_peers: Mask  # whether the candidate is only some of those, and no entity
    candidates: pa.Table  # the CANDIDATES


def stacked(sides: Iterable[Profiles]) -> Profiles:
    """One after another, so that their rows can be compared."""
    return Profiles.from_table(pa.concat_tables(side.to_table() for side in sides))


def _nickname_share(a: Word, b: Word) -> float:
    """The share of those who go by one of two words, and have the other for their formal name."""
    known = formal_names()
    return max(known.get(x.letters, {}).get(y.letters, 0.0) for x, y in ((a, b), (b, a)))


def _is_like(a: Word, b: Word) -> bool:
    return a.text == b.text or not set(a.sounds).isdisjoint(b.sounds) or _nickname_share(a, b) > 0


def fame(name: ParsedName) -> int:
    """From 0 to 3, how well one person or body is known by this very name; -1 if none is."""
    known = name_prior(name.key)
    if not (known and known.whole) or word_use(name.letters).surname >= _USUAL_SURNAME:
        return -1
    return known.level if known.kind in ("person", "organization") else -1


@lru_cache(maxsize=1 << 16)
def _name_row(short: ParsedName, other: ParsedName) -> tuple[float, ...]:
    """The _NAME_FEATURES of two names."""
    word, its = personal_parts(short).words[-1], personal_parts(other).words
    first, last = its[0], its[-1]
    return (
        plain_key(short) == plain_key(other),
        len(its) > 1 and _is_like(word, first),
        len(its) > 1 and _is_like(word, last),
        any(word.text == each.text for each in its),
        _nickname_share(word, first),
        word.letters in formal_names().get(first.letters, ()),
        word_use(min(word.letters, first.letters, key=len)).given,
        any(f"{a.text}{s}" == b.text for a, b in permutations((word, last)) for s in ("s", "es")),
        sound_odds(short, other),
        len(its),
        short.han != other.han,
        short.acronym,
        short.han,
        len(short.text),
        short.rarity,
        word_use(word.letters).givenness,
        word_use(word.letters).female,
        lower_share(word.text),
        fame(short),
        fame(other),
        last.rarity,
        word_use(last.letters).surname,
    )


def _further_word(form: str, other: str) -> int:
    """The key of the last word that only the other name has; or 0."""
    return [0, *(key for key in name_words(other) if key not in name_words(form))][-1]


def _weight_among(bags: Ragged, keys: list[int]) -> Floats:
    return bags._replace(weights=bags.weights * np.isin(bags.items, keys)).totals


def _country_share(pairs: Comparisons, countries: Ints) -> Floats:
    """The share of each of these countries, if any, among those that the query's documents name."""
    neighbours = pairs.profiles.bags["neighbours"]
    if not countries.any():
        return np.full(len(countries), np.nan, np.float32)
    every = _weight_among(neighbours, country_keys())[pairs.query]
    shares = neighbours.weight_of(pairs.query, countries) / every.clip(1e-6)
    return np.where((countries > 0) & (every > 0), shares, np.nan)


def _names(pairs: Comparisons) -> Named:
    candidates = pairs.candidates
    joined = pc.binary_join_element_wise(candidates["form"], candidates["other"], "\0")
    rows, distinct = encode(joined.combine_chunks())
    forms = [pair.split("\0", 1) for pair in distinct]
    table = np.array([_name_row(*map(name_of, pair)) for pair in forms], np.float32)
    further = np.array([_further_word(*pair) for pair in forms])[rows]
    company = pairs.profiles.bags["neighbour_words"].weight_of(pairs.peers, further)
    yield "further_word_nearby", np.where(further > 0, company, np.nan)  # Jane, among the Bennets
    named = as_neighbours(other for _, other in forms)
    nearness = pairs.profiles.bags["neighbours"].weight_of(pairs.query, named.items[rows])
    yield "named_nearby", np.where(further > 0, nearness / named.weights[rows].clip(1), np.nan)
    countries = np.array([country_in(it) if name_of(form).acronym else 0 for form, it in forms])
    yield "its_country_nearby", _country_share(pairs, countries[rows])  # CBK, beside Kenya
    yield from zip(_NAME_FEATURES, table[rows].T, strict=True)
    yield "match", candidates["match"].to_numpy()
    yield "bearers", candidates["bearers"].to_numpy()


def _agreed(bags: Ragged, left: Ints, right: Ints) -> Floats:
    """The chance of the same value where both have one, as few chains of the often named do."""
    both = bags.totals[left] * bags.totals[right]
    return np.where(both > 0, bags.overlap(left, right)[0] / both.clip(1e-9), np.nan)


def _agreement(name: str, bags: Ragged, left: Ints, right: Ints) -> Named:
    """The chances that a chain of each side has a value, the same one, and different ones."""
    same, ours, theirs = bags.overlap(left, right)[0], bags.totals[left], bags.totals[right]
    yield f"own_{name}", ours
    yield f"its_{name}", theirs
    yield f"same_{name}", same
    yield f"other_{name}", ours * theirs - same
    yield f"agreed_{name}", _agreed(bags, left, right)


@cache
def _kinship_terms() -> list[int]:
    return terms(" ".join(sorted(words("relatives"))))


def _is_rank(title: str) -> bool:
    return title.rpartition(" ")[2] in words("mens_ranks")


def _titles(pairs: Comparisons) -> Named:
    profiles, query, other = pairs.profiles, pairs.query, pairs.other
    titles, shares = profiles.bags["titles"], title_shares(profiles)
    ours, theirs = shares[query], shares[other]
    yield from _agreement("title", titles, query, other)
    yield from _agreement("gender", profiles.bags["genders"], query, other)
    yield from ((f"own_{name}", ours[:, at]) for at, name in enumerate(CLASSES))
    yield from ((f"its_{name}", theirs[:, at]) for at, name in enumerate(CLASSES))
    yield "opposite_title", (ours[:, :4] * theirs[:, [1, 0, 3, 2]]).sum(axis=1)
    hers = shares[:, CLASSES.index("female")]
    not_hers = np.maximum(np.minimum(titles.totals, 1) - hers, 0)  # Mrs. Lee, Captain Lee
    yield "one_womans_title", hers[query] * not_hers[other] + hers[other] * not_hers[query]
    women = _weight_among(profiles.bags["genders"], [FEMALE])
    yield from {"own_woman": women[query], "its_woman": women[other]}.items()
    ranked = _weight_among(
        titles, np.flatnonzero(list(map(_is_rank, titles.labels or ()))).tolist()
    )
    yield "rank_and_woman", ranked[query] * women[other] + ranked[other] * women[query]
    kinship = _weight_among(profiles.bags["roles"], _kinship_terms())  # "her brother"
    yield from {"own_kinship": kinship[query], "its_kinship": kinship[other]}.items()


def _usage(pairs: Comparisons) -> Named:
    """How many chains each side has, and how many of the candidate's have this very name."""
    profiles, query, other = pairs.profiles, pairs.query, pairs.other
    forms, short_names = profiles.bags["forms"], profiles.bags["short_names"]
    keys = np.array([min(short_name_key(form)) for form in forms.labels or ()], np.uint32)
    keyed = Ragged(forms.offsets, keys[forms.items], forms.weights).heaviest(LIMITS["forms"])
    full = np.array([is_full(name, "person") for name in profiles.names])
    in_full = np.bincount(forms.owners, forms.weights * full[forms.items], len(profiles))[other]
    size, peers = profiles.size[other], profiles.size[pairs.peers]
    called, bears = keyed.overlap(query, other, short_names)[0], keyed.overlap(query, other)[0]
    yield from {"peers": peers, "size": size, "full_size": in_full * size}.items()
    yield "peers_to_size", peers / size
    yield "called_share", called / np.maximum(in_full, 1e-3)
    yield "called", called * size
    yield "called_otherwise", (short_names.totals[other] - called) * size
    declined = profiles.bags["documents"].overlap(pairs.peers, other)[0] * peers * size
    yield "declined", declined  # documents that have both, as two chains
    yield "called_to_declined", (called * size + 0.5) / (declined + 0.5)
    yield "bears_share", bears
    yield "bears", bears * size
    yield "peers_to_uses", peers / ((called + bears) * size + 0.5)
    alongside, named = profiles.bags["alongside"], keyed.unweighted()
    ours = alongside.overlap(pairs.peers, other, named)[0]
    ours = np.maximum(ours, alongside.overlap(pairs.peers, other, short_names.unweighted())[0])
    theirs = alongside.overlap(other, pairs.peers, named)[0]
    together = np.where(bears > 0.5, np.nan, np.maximum(ours * peers, theirs * size))
    yield "alongside", together / (np.minimum(peers, size) + 2)  # in a sentence, as two people
    often = profiles.bags["mentions"].totals
    yield from {"own_mentions": often[query], "its_mentions": often[other]}.items()
    yield "peers_mentions", often[pairs.peers]


def _context(profiles: Profiles, left: Ints, right: Ints) -> Named:
    for name in _CONTEXTS:
        bags = profiles.bags[name]
        dots, shared = bags.overlap(left, right)
        sizes = np.sqrt(bags.totals[left] * bags.totals[right])
        known = np.where(sizes > 0, np.float32(1), np.float32("nan"))
        yield name, dots / (sizes + 1e-6) * known
        yield f"{name}_amount", shared * known
    for name in ("near", "document"):
        ours, theirs = (profiles.topics[name][side] for side in (left, right))
        yield f"{name}_topic", np.einsum("ij,ij->i", ours, theirs, dtype=np.int32) / 127**2


def _stated(profiles: Profiles, left: Ints, right: Ints) -> Named:
    """Whether their offices, affiliations and countries agree, where the texts state them."""
    yield from roles_and_qualifiers(profiles, left, right).items()
    countries = profiles.bags["nationalities"]
    stated, named = countries.totals[left] + countries.totals[right], profiles.bags["neighbours"]
    yield "same_nationality", _agreed(countries, left, right)
    with np.errstate(invalid="ignore"):
        yield "country_nearby", echo(countries, named, left, right) / stated


def _circumstances(pairs: Comparisons) -> Named:
    profiles, query, other = pairs.profiles, pairs.query, pairs.other
    bags = profiles.bags
    yield from _context(profiles, query, other)
    codes, rows = np.unique(pairs.peers << 32 | other, return_inverse=True)
    for name, values in _context(profiles, *np.divmod(codes, 1 << 32)):
        if name in ("neighbours", "neighbour_words", "document", "document_topic"):
            yield f"peers_{name}", np.where(pairs.are_peers, np.nan, values[rows])
    for name in ("neighbours", "document"):
        yield f"{name}_size", np.minimum(bags[name].totals[query], bags[name].totals[other])
    yield "same_documents", bags["documents"].overlap(query, other)[1]
    yield from _stated(profiles, query, other)
    for name, values in _stated(profiles, *np.divmod(codes, 1 << 32)):
        yield f"peers_{name}", np.where(pairs.are_peers, np.nan, values[rows])
    yield "same_language", bags["languages"].overlap(query, other)[0]
    yield from _agreement("kind", bags["kinds"], query, other)
    yield "familiarity", profiles.familiarity[pairs.peers]
    yield "own_personal", profiles.personal[pairs.peers]
    yield "its_personal", profiles.personal[other]


def _least_among_peers(pairs: Comparisons) -> Named:
    """A query's least likeness to a few single peers. Pooled, two namesakes look like one."""
    queries, firsts, rows = np.unique(pairs.query, return_index=True, return_inverse=True)
    starts = runs(pairs.peers[firsts])
    first, size = starts[owners(starts)], np.diff(starts)[owners(starts)]
    steps = (1 + step % np.maximum(size - 1, 1) for step in range(_SINGLE_PEERS))
    partners = [queries[first + (ranks(starts) + step) % size] for step in steps]
    for name in ("neighbour_words", "document"):
        shared = [pairs.profiles.bags[name].overlap(queries, it)[1] for it in partners]
        yield f"least_{name}", np.where(size > 1, np.min(shared, axis=0), np.nan)[rows]


def _among_rivals(pairs: Comparisons, features: Features) -> Named:
    """A candidate's share of the chains of all that gender and title allow, and its lead."""
    starts = runs(pairs.query)
    whose, firsts = owners(starts), starts[:-1]
    barred = np.maximum(features["other_gender"], features["opposite_title"]).clip(0, 1)
    rival = (1 - barred) * ~pairs.are_peers

    def total(values: Floats) -> Floats:
        sums: Floats = np.add.reduceat(values, firsts)[whose]
        return sums

    def others_best(values: Floats) -> Floats:
        order = np.lexsort([-values, whose])
        second = np.where(np.diff(starts) > 1, np.append(values[order], 0)[firsts + 1], 0)
        leads = np.arange(len(values)) == order[firsts][whose]
        return np.where(leads, second[whose], values[order[firsts]][whose])

    yield "rivals", total(rival) - rival
    weights = {
        "size": features["size"] * features["match"],
        "uses": features["called"] + features["bears"],
        "title": features["same_title"] * features["size"],
        "gender": features["same_gender"] * features["size"],
    }
    for name, weight in weights.items():
        others = np.maximum(total(weight * rival) - weight * rival, 0)
        yield f"rivals_{name}", others
        yield f"share_of_{name}", (weight + 0.01) / (weight + others + 0.02)
    for name in ("neighbours", "neighbour_words", "near", "document", "same_documents"):
        values = np.nan_to_num(features[name])
        yield f"lead_in_{name}", values - others_best(values * rival)
    for name in ("neighbours", "document"):
        yield f"{name}_among_peers", total(np.nan_to_num(features[name]) * pairs.are_peers)


def features_of(pairs: Comparisons, settings: Settings) -> Features:
    """NaN is evidence that is missing."""
    found = dict(_names(pairs)) | dict(_titles(pairs)) | dict(_usage(pairs))
    found |= dict(_circumstances(pairs), are_peers=pairs.are_peers.astype(np.float32))
    found |= dict(_least_among_peers(pairs))
    links = pairs.profiles.bags["links"]
    links = links._replace(weights=links.weights * settings.link_features)
    found |= dict(_agreement("link", links, pairs.query, pairs.other))
    if not settings.link_features:
        found |= {name: found[name] * np.nan for name in found if name.startswith("linked_")}
    found |= dict(_among_rivals(pairs, found))
    return {name: np.asarray(values, np.float32) for name, values in found.items()}
