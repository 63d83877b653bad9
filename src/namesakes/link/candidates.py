"""Candidate generation: from chains' names to the entries that they may mean.

Their features come from the name index and their titles, so that most can be dropped unread.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import nan
from typing import Any

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from namesakes._util.ragged import Floats, Ints, Mask, Ragged, owners, packed, ranks_within, runs
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Source
from namesakes.kb.keys import key_hash
from namesakes.language.translation import is_dotted, renderings
from namesakes.link.probes import KEYS, ExpansionLevel, Probe, name_keys, qualified_keys
from namesakes.link.queries import (
    KIND_CODES,
    NAME_FEATURES,
    REMEMBERED,
    Queries,
    name_features,
    share,
)
from namesakes.names.parse import ParsedName
from namesakes.names.transliterate import looks_foreign
from namesakes.text.terms import terms, total_idf, totals

Features = dict[str, NDArray[Any]]  # a value for each candidate; NaN is evidence that is missing
KNOWN_AS = Source.TITLE | Source.ALIAS | Source.ANCHOR | Source.DISAMBIGUATION | Source.UNQUALIFIED
WHOLE_NAME = KNOWN_AS | Source.SHORT_FORM
_PART_OF_NAME = Source.FIRST_WORD | Source.SURNAME

# For each probe: the sources that it accepts, and how many whole and partial matches a key keeps.
_REACH = {
    Probe.NAME: (~Source.ID, 25, 24),
    Probe.OTHER_FORM: (WHOLE_NAME, 4, 0),
    Probe.QUALIFIED: (WHOLE_NAME, 3, 0),
    Probe.REWORDED: (WHOLE_NAME | _PART_OF_NAME, 6, 3),
    Probe.ENDING: (KNOWN_AS, 2, 0),
    Probe.OPENING: (KNOWN_AS, 2, 0),
    Probe.DICTIONARY: (WHOLE_NAME | _PART_OF_NAME, 8, 8),
    Probe.TRANSLATED: (WHOLE_NAME | _PART_OF_NAME, 5, 6),
    Probe.SPELLING: (Source.SPELLING, 0, 3),
    Probe.TRANSLATED_SPELLING: (Source.SPELLING, 0, 3),
    Probe.TRANSLATED_WORD: (_PART_OF_NAME, 0, 40),
}
_ACCEPTED, _MOST_WHOLE, _MOST_PARTIAL = np.array([_REACH[probe] for probe in Probe], np.int64).T
_NEIGHBOURS = 3  # the nearest names, which may qualify this one
_TITLE = Source.TITLE.value
_SHORT_CHINESE_NAME, _LONG_CHINESE_NAME = 3, 6  # characters
_NEAR_TRANSLATION = 72  # percent of letters in common
_LARGE_KB = 20_000  # entries; the fewer there are, the less likely a match is by chance
_ENOUGH_ANCHORS = 30  # past this, a count says nothing more of how far to trust a share

WITH_MARGINS = (
    "by_title",
    "probe_qualified",
    "prior",
    "prominence",
    "translation",
    "title_support",
)


def table_of(features: Mapping[str, NDArray[Any]], columns: Sequence[str]) -> NDArray[np.float32]:
    return np.array([features[column] for column in columns], np.float32).T


@dataclass(frozen=True)
class CandidateSet:
    """The candidates of many queries as columns, with those of one query together."""

    query: Ints
    row: Ints  # in the knowledge base
    features: Features

    def __len__(self) -> int:
        return len(self.row)

    @cached_property
    def starts(self) -> Ints:
        """Where each query's candidates start."""
        return runs(self.query)[:-1]

    @cached_property
    def group(self) -> Ints:
        """Each candidate's query, numbered among those that have candidates."""
        return owners(np.append(self.starts, len(self)))

    @property
    def rank(self) -> Ints:
        """Each candidate's position among those of its query."""
        return np.arange(len(self)) - self.starts[self.group]

    def take(self, at: Ints | Mask) -> "CandidateSet":
        at = np.flatnonzero(at) if at.dtype == bool else at
        features = {name: values[at] for name, values in self.features.items()}
        return CandidateSet(self.query[at], self.row[at], features)

    def having(self, features: Features) -> "CandidateSet":
        return CandidateSet(self.query, self.row, self.features | features)

    def ranked(self, name: str, scores: Floats, most: int | Ints) -> "CandidateSet":
        """Each query's best candidates in order, with their scores as the feature `name`."""
        order = np.lexsort((-scores, self.query))
        return self.having({name: scores}).take(order[self.rank < most])

    def with_margins(self, names: Iterable[str]) -> "CandidateSet":
        """The same, with each candidate's margin over its best rival in these features."""
        names = list(names)
        values = table_of(self.features, names)
        best = np.fmax.reduceat(values, self.starts)[self.group]
        is_best = values == best
        alone = np.add.reduceat(is_best, self.starts, dtype=np.int32)[self.group] == 1
        second = np.fmax.reduceat(np.where(is_best, np.nan, values), self.starts)[self.group]
        leads = values - np.where(is_best & alone, second, best)
        return self.having({f"{name} lead": leads[:, at] for at, name in enumerate(names)})


def _has(sources: NDArray[np.integer], flags: Source) -> Mask:
    held: Mask = sources & flags.value > 0
    return held


def _strength(sources: NDArray[np.integer]) -> Ints:
    """4 for a title, 3 for an alias or an unqualified title, 2 for another whole name, else 1."""
    own_name = Source.TITLE | Source.ALIAS | Source.UNQUALIFIED
    grades = Source.TITLE, own_name, WHOLE_NAME, ~Source.ID
    strength: Ints = np.sum([_has(sources, grade) for grade in grades], axis=0)
    return strength


def _is_gazetteer(kb: KnowledgeBase) -> bool:
    """Whether it holds only the famous, with no links, as the starter does."""
    unlinked = not (kb.info["anchors"] or kb.info["links"])
    return unlinked and len(kb) > 0 and not np.isnan(kb.prominences(np.zeros(1, np.int64))[0])


@lru_cache(REMEMBERED)
def _expansion_level(name: ParsedName, sources: int, in_gazetteer: bool) -> int:
    """The ExpansionLevel of a name. `sources` are those by which its own key finds entries."""
    titled = sources & _TITLE
    if titled and (len(name.tokens) > 1 or (name.han and len(name.key) >= _LONG_CHINESE_NAME)):
        return ExpansionLevel.SETTLED
    if not name.han or (titled and len(name.key) > _SHORT_CHINESE_NAME):
        return ExpansionLevel.USUAL
    if in_gazetteer:  # it has the Chinese names of all but its foreign towns and lesser people
        foreign = is_dotted(name) or (name.kind == "location" and looks_foreign(name.key[:-1]))
        if not foreign or sources & WHOLE_NAME.value:
            return ExpansionLevel.USUAL
    return ExpansionLevel.GUESSES


def _keys(queries: Queries, kb: KnowledgeBase) -> tuple[Ints, NDArray[np.void]]:
    """The KEYS to look up for all queries, after the query that each belongs to."""
    owners, hits = kb.hits(np.array([key_hash(name.key) for name in queries.names], np.uint64))
    sources = np.zeros(len(queries), np.uint16)
    np.bitwise_or.at(sources, owners, hits["sources"] * (hits["row"] >= 0))
    in_gazetteer = _is_gazetteer(kb)
    asked = zip(queries.names, sources.tolist(), queries.reported.tolist(), strict=True)
    keys = [
        name_keys(
            name,
            _expansion_level(name, known, in_gazetteer) if reported else ExpansionLevel.CONTEXT,
        )
        for name, known, reported in asked
    ]
    # Context completes a title that has a qualifier, or the name of something that has an owner.
    owned = np.array([name.kind not in ("person", "location") for name in queries.names])
    in_part = _has(sources, Source.UNQUALIFIED) | owned & ((sources > 0) | queries.chinese)
    at = np.flatnonzero(queries.reported & in_part)
    local = queries.chains.select(["qualifiers", "neighbours", "roles"]).take(at)
    nearest = pc.list_slice(local["neighbours"], 0, _NEIGHBOURS)
    stated = (column.to_pylist() for column in (local["qualifiers"], nearest, local["roles"]))
    for one, qualifiers, neighbours, roles in zip(at.tolist(), *stated, strict=True):
        keys[one] += qualified_keys(queries.names[one], qualifiers + neighbours, roles)
    sizes = np.fromiter(map(len, keys), np.int64, len(keys)) // KEYS.itemsize
    return np.repeat(np.arange(len(keys)), sizes), np.frombuffer(b"".join(keys), KEYS)


def _accepted_hits(key: Ints, probe: Ints, hits: NDArray[np.void]) -> Mask:
    """Which hits their probe accepts and has room for. Those of one key come best first."""
    accepted = (hits["row"] >= 0) & (hits["sources"] & _ACCEPTED[probe] > 0)
    whole = _has(hits["sources"], WHOLE_NAME)
    for group, most in ((accepted & whole, _MOST_WHOLE), (accepted & ~whole, _MOST_PARTIAL)):
        accepted[group] = ranks_within(key[group]) < most[probe[group]]
    kept: Mask = accepted
    return kept


def _near_translation(queries: Queries, query: Ints, titles: list[str]) -> Mask:
    english = [renderings(queries.names[one])[0].text for one in query.tolist()]
    near: Mask = process.cpdist(english, titles, scorer=fuzz.ratio) >= _NEAR_TRANSLATION
    return near


def _of_the_name(queries: Queries, query: Ints, hits: NDArray[np.void]) -> Features:
    """For each query, what the index says of its name, given the hits of the name's own key."""

    def total(values: NDArray[np.generic]) -> Floats:
        return totals(query, values, len(queries))

    outside, whole = hits["row"] < 0, _has(hits["sources"], WHOLE_NAME)
    return {
        "ambiguous": total(outside & _has(hits["sources"], Source.DISAMBIGUATION)) > 0,
        "bearers": np.minimum(total(~outside & whole), 10),
        "partial_bearers": np.minimum(total(~outside & ~whole), 20),
        "anchors": total(hits["anchors"]),
        "unknown_prior": share(total(hits["anchors"] * outside), total(hits["anchors"])),
    }


@lru_cache(REMEMBERED)
def _title_terms(title: str) -> bytes:
    return packed(set(terms(title)))


def _title_in_document(found: CandidateSet, queries: Queries, kb: KnowledgeBase) -> Features:
    """How far the document bears out what each title says beyond the name: "County, Iowa".

    A gazetteer qualifies only the lesser bearers of a name, so there it would favour those.
    """
    if _is_gazetteer(kb):
        return dict.fromkeys(("title_support", "title_supported"), np.full(len(found), nan))
    rows, title = np.unique(found.row, return_inverse=True)
    titles = Ragged.unpacked(list(map(_title_terms, kb.names(rows))))
    unsaid = titles.take(title).difference(queries.name_terms(), found.query)
    documents, numbers = queries.document_terms()
    support = total_idf(unsaid.intersection(documents, numbers[found.query]))
    return {"title_support": support, "title_supported": share(support, total_idf(unsaid))}


def find_candidates(queries: Queries, kb: KnowledgeBase) -> CandidateSet:
    owners, keys = _keys(queries, kb)
    key, hits = kb.hits(keys["hash"])
    query, probe = owners[key], keys["probe"][key].astype(np.int64)
    of_name = _of_the_name(queries, query[probe == Probe.NAME], hits[probe == Probe.NAME])
    priors = hits["anchors"] / (np.bincount(key, hits["anchors"], len(keys))[key] + 1)

    kept, likelihoods = _accepted_hits(key, probe, hits), keys["likelihood"][key]
    by_word = np.flatnonzero(kept & (probe == Probe.TRANSLATED_WORD))
    kept[by_word] = _near_translation(queries, query[by_word], kb.names(hits["row"][by_word]))
    at = np.flatnonzero(kept)
    pairs = query[at] << 32 | hits["row"][at]
    order = np.argsort(pairs, kind="stable")
    at, starts = at[order], runs(pairs[order])[:-1]
    if not len(at):
        return CandidateSet(at, at, {})
    hits, probe, likelihoods = hits[at], probe[at], likelihoods[at]
    by_name = probe == Probe.NAME

    def most(values: NDArray[np.generic]) -> NDArray[np.float32]:
        """The maximum over each candidate's hits."""
        return np.maximum.reduceat(values, starts).astype(np.float32)

    sources = np.bitwise_or.reduceat(hits["sources"] * by_name, starts)
    strength = _strength(hits["sources"])
    found = CandidateSet(query[at][starts], hits["row"][starts].astype(np.int64), {})
    features = {name: values[found.query] for name, values in of_name.items()}
    anchors = features["anchors"] if kb.info["anchors"] else np.full(len(found), nan)
    named = [queries.names[one] for one in found.query[found.starts].tolist()]
    of_names = np.array([(KIND_CODES[name.kind], *name_features(name)) for name in named])
    features |= zip(("chain_kind", *NAME_FEATURES), of_names[found.group].T, strict=True)
    features |= {f"by_{flag.name}".lower(): _has(sources, flag) for flag in ~Source.ID}
    features |= {f"probe_{each.name}".lower(): most(strength * (probe == each)) for each in Probe}
    features |= {
        "kb_size": np.full(len(found), min(len(kb), _LARGE_KB)),
        "strength": most(strength),
        "best_probe": np.minimum.reduceat(probe, starts),
        "anchors": np.minimum(anchors, _ENOUGH_ANCHORS),
        "own_anchors": most(hits["anchors"] * by_name),
        "prior": most(hits["anchors"] * by_name) / (anchors + 0.5),
        "other_prior": most(priors[at] * ~by_name) + 0 * anchors,
        "translation": most(likelihoods),
        "translated_prior": most(likelihoods * priors[at]) + 0 * anchors,
        "prominence": -np.log(1.0001 - kb.prominences(found.row)),
    }
    features |= _title_in_document(found, queries, kb)
    return found.having(features).with_margins(WITH_MARGINS)
