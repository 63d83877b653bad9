"""What the ranker knows of a candidate once its entry is read, from the chain alone."""

from collections.abc import Sequence
from functools import lru_cache
from math import nan
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from namesakes._util.ragged import Floats, Ints, Mask
from namesakes.language.translation import rendering_fit
from namesakes.link.candidates import CandidateSet, Features
from namesakes.link.entry_cache import EntryFeatures, EntryTable
from namesakes.link.probes import POSSESSIVE, Probe
from namesakes.link.queries import REMEMBERED, Context, Queries, name_words, share
from namesakes.names.matcher import bare_name, match_probability
from namesakes.names.parse import ParsedName, parse_name
from namesakes.records import Kind
from namesakes.resources.countries import nationality
from namesakes.resources.wordlists import words
from namesakes.resources.wordnet import is_role
from namesakes.text.normalize import core, latin, tokens
from namesakes.text.terms import dots, highest_idf, total_idf

# These are also given as the margin over the best rival.
WITH_MARGINS = (
    "name_similarity", "languages", "kind_fits", "document_terms", "document_topic", "near_topic",
    "neighbour_terms", "qualifier_in_definition", "role_topic", "usage_before", "usage_after",
    "translation_odds", "name_probability", "kind_probability", "title_nearby",
)  # fmt: skip
_NAME_MATCH = (
    "name_similarity", "latin_similarity", "same_spelling", "words_unmatched", "capitals_unmatched",
    "roles_unmatched", "words_unsaid", "name_in_opening", "says_more",
)  # fmt: skip
_GUESSES = [Probe.TRANSLATED, Probe.TRANSLATED_SPELLING, Probe.TRANSLATED_WORD]
_MOST_VERIFIED = 4
_MOST_COMPARED = 2  # of an entry's names, beside its title


@lru_cache(REMEMBERED)
def _name_match(name: ParsedName, entry: EntryFeatures) -> tuple[float, ...]:
    """The features in _NAME_MATCH, of a name and the closest name of an entry."""
    folded = name.folded
    closest, similarity, _ = process.extract(folded, entry.folded, scorer=fuzz.ratio, limit=1)[0]
    in_latin = similarity
    if similarity < 100 and not (folded.isascii() and closest.isascii()):
        spelled = list(map(latin, entry.folded))
        in_latin = process.extract(latin(folded), spelled, scorer=fuzz.ratio, limit=1)[0][1]
    (mine, capitalised), theirs = name_words(name), core(closest.split())
    unmatched = mine.difference(theirs)
    added = unmatched & capitalised
    return (
        similarity,
        in_latin,
        name.written in entry.names,
        len(unmatched),
        len(added),
        sum(map(is_role, unmatched)) / len(unmatched) if unmatched else nan,
        len(set(theirs) - mine),
        folded in entry.opening if entry.opening else nan,
        bool(added) and _says_more(name, theirs, entry.kind),
    )


@lru_cache(REMEMBERED)
def _name_probability(name: ParsedName, entry: EntryFeatures) -> float:
    """The matcher's probability for the entry's title or its nearest other names, if higher."""
    nearest = process.extract(
        name.folded, entry.folded, scorer=fuzz.ratio, limit=_MOST_COMPARED, score_cutoff=1
    )
    own, kind = parse_name(name.original, name.lang), entry.kind or name.kind
    others = {entry.names[0], *[entry.names[at] for *_, at in nearest]}
    return max([match_probability(own, bare_name(other), kind) for other in others])


def _verified(found: CandidateSet, queries: Queries, entries: EntryTable) -> Floats:
    """The matcher's probability. It is slow, so it is missing where the index vouches for a name.

    Of the entries that a part of a Chinese name has found, it checks only one that leads.
    """
    said = found.features
    probe, partial = said["best_probe"], (said["strength"] < 2) & (said["name_words"] > 1)
    loose = np.where(
        said["name_is_han"],
        probe >= np.where(found.rank == 0, Probe.REWORDED, Probe.TRANSLATED),
        (probe >= Probe.REWORDED) | partial,
    )
    same, listed = said["name_similarity"] == 100, np.isnan(said["prominence"])
    asked, probabilities = (loose | listed) & ~same, np.where(same, 1, nan)
    pairs = zip(found.query[asked].tolist(), entries.places(found.row[asked]).tolist(), strict=True)
    probabilities[asked] = [
        _name_probability(queries.names[q], entries.listed[e]) for q, e in pairs
    ]
    return probabilities


def _says_more(name: ParsedName, matched: Sequence[str], kind: Kind | None) -> bool:
    """Whether a name has a word with a capital beside the matched ones, as Hotel Lisbon has.

    Words for what a thing of this kind is, or whose, do not count.
    """
    own = POSSESSIVE.split(name.written)[-1]
    generic = words("stop_words") | words("place_words")
    if kind != "location":
        own = _without_country(own)
        generic |= words("trade_words") | words("modifiers") | words("legal_forms")
    said = {word.removesuffix("s") for word in matched}
    capitalised = tokens(" ".join([word for word in own.split() if not word.islower()]))
    added = (word for word in capitalised if word not in generic)
    new = [word for word in added if word.removesuffix("s") not in said]
    return bool(new) and not (kind == "person" and all(map(is_role, new)))


def _without_country(text: str) -> str:
    parts = text.split()
    sizes = (n for n in (2, 1) if parts[n:] and nationality(parse_name(" ".join(parts[:n]), "en")))
    return " ".join(parts[next(sizes, 0) :])


def _translation_fit(found: CandidateSet, queries: Queries, entries: EntryTable) -> Features:
    """Similarity to a Chinese name's renderings, for candidates that only those have found."""
    guessed = np.isin(found.features["best_probe"], _GUESSES) & (found.rank < _MOST_VERIFIED)
    pairs = zip(found.query[guessed], entries.places(found.row[guessed]), strict=True)
    fits = np.full((len(found), 2), nan)
    fits[guessed] = np.reshape(
        [rendering_fit(queries.names[q], entries.listed[e].names) for q, e in pairs], (-1, 2)
    )
    return {"translation_similarity": fits[:, 0], "translation_odds": fits[:, 1]}


def _where(known: Mask, values: NDArray[Any]) -> Floats:
    return np.where(known, values, nan)


def _agree(values: Floats, others: Floats) -> Floats:
    return _where(~np.isnan(values + others), values == others)


def _type_fit(found: CandidateSet, context: Context, entries: EntryTable, entry: Ints) -> Features:
    query, facts = found.query, entries.facts
    roles, types = context.roles.take(query), facts["type"][entry].astype(np.int64)
    comparable = (roles.sizes > 0) & (entries.text.sizes[entry] > 0)
    in_text = total_idf(roles.intersection(entries.text, entry))
    of_its_kind = facts["kind"][entry, None] == np.arange(context.kinds.shape[1])
    return {
        "kind_probability": _where(
            of_its_kind.any(axis=1), dots(context.kinds[query], of_its_kind)
        ),
        "entry_kind": facts["kind"][entry],
        "entry_is_common": facts["is_common"][entry],
        "entry_is_town": facts["is_town"][entry],
        "kind_fits": _agree(found.features["chain_kind"], facts["kind"][entry]),
        "gender_fits": _agree(context.gender[query], facts["gender"][entry]),
        "role_terms": _where(comparable, share(in_text, context.role_weight[query])),
        "role_topic": _where(comparable, dots(context.role_topic[query], entries.topic[entry])),
    } | {f"usage_{side}": fits[query, types] for side, fits in context.expected_types.items()}


def _context_fit(
    found: CandidateSet, context: Context, entries: EntryTable, entry: Ints
) -> Features:
    query = found.query
    name, document = context.name.take(query), context.document.take(query)
    qualifiers, neighbours = context.qualifiers.take(query), context.neighbours.take(query)
    text, definition = entries.text.take(entry), entries.definition.take(entry)
    topic, near = entries.topic[entry], text.intersection(context.near, query)
    unmatched = name.difference(entries.title, entry)
    unmatched = unmatched.where(found.features["words_unmatched"][unmatched.owners] > 0)
    unsaid = entries.full_title.take(entry) - name
    in_document = (text & document) - name

    def cosine(shared: Floats, weight: Floats) -> Floats:
        damped: Floats = shared / np.sqrt((weight[query] + 50) * (entries.weight[entry] + 50))
        return damped

    by_text = {
        "document_terms": cosine(total_idf(in_document), context.document_weight),
        "rarest_shared_term": highest_idf(in_document),
        "near_terms": cosine(total_idf(near), context.near_weight),
        "definition_in_document": share((definition & document).sizes, definition.sizes),
        "neighbour_terms": _where(neighbours.sizes > 0, total_idf(text & neighbours)),
        "qualifier_in_definition": share((qualifiers & definition).sizes, qualifiers.sizes),
        "qualifier_in_text": share((qualifiers & text).sizes, qualifiers.sizes),
    }
    return {key: _where(text.sizes > 0, values) for key, values in by_text.items()} | {
        "text_size": text.sizes,
        "unmatched_in_text": share((unmatched & text).sizes, unmatched.sizes),
        "unmatched_in_definition": share((unmatched & definition).sizes, unmatched.sizes),
        "title_is_qualified": entries.full_title.sizes[entry] > entries.title.sizes[entry],
        "title_in_document": 1 - share((unsaid - document - neighbours).sizes, unsaid.sizes),
        "title_nearby": share(
            total_idf(unsaid.intersection(context.near, query)), total_idf(unsaid)
        ),
        "qualifier_in_title": share((qualifiers & unsaid).sizes, qualifiers.sizes),
        "document_topic": dots(context.document_topic[query], topic),
        "near_topic": _where(context.near.sizes[query] > 0, dots(context.near_topic[query], topic)),
    }


def described(found: CandidateSet, queries: Queries, entries: EntryTable) -> CandidateSet:
    """The candidates with their local features."""
    context, entry = Context(queries), entries.places(found.row)
    pairs = zip(found.query.tolist(), entry.tolist(), strict=True)
    matches = np.array([_name_match(queries.names[q], entries.listed[e]) for q, e in pairs])
    found = found.having(dict(zip(_NAME_MATCH, matches.T, strict=True)))
    return found.having(
        {name: values[found.query] for name, values in context.features.items()}
        | _translation_fit(found, queries, entries)
        | _type_fit(found, context, entries, entry)
        | _context_fit(found, context, entries, entry)
        | {
            "name_probability": _verified(found, queries, entries),
            "name_share": share(found.features["own_anchors"], entries.facts["inlinks"][entry]),
            "languages": entries.facts["languages"][entry],
        }
    )
