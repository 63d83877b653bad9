"""Chains as the linker's queries: the name that each is looked up by, and its context."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import pairwise
from math import nan
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from namesakes._util.arrow import encode, flatten
from namesakes._util.ragged import Floats, Ints, Mask, Ragged, owners, packed
from namesakes.link.usage import SIDES, expected_types
from namesakes.names.parse import ParsedName, expanded, parse_name
from namesakes.records import KINDS
from namesakes.resources.rarity import rarity
from namesakes.resources.wordlists import words
from namesakes.resources.wordnet import common_uses, is_common_noun
from namesakes.text.normalize import core, has_han, is_acronym, latin, tokens
from namesakes.text.terms import terms, topics, total_idf

MOST_FORMS = 4
REMEMBERED = 1 << 16  # names, and other things that are worked out for each

NAME_FEATURES = (
    "name_words", "name_length", "name_rarity", "name_is_acronym", "name_is_lower", "name_is_han",
    "name_has_legal_form", "name_is_a_word",
)  # fmt: skip
BATCH = 4000  # chains
KIND_CODES: dict[str | None, float] = {kind: code for code, kind in enumerate(KINDS)} | {None: nan}
GENDER_CODES: dict[str | None, float] = {"female": 0, "male": 1, None: nan}


@lru_cache(REMEMBERED)
def query_name(written: tuple[str, ...], kind: str | None, lang: str | None) -> ParsedName:
    """The form of a chain's name that is looked up first, with its kind, places and aliases.

    Its `written` and `tokens` are not respelled, since a knowledge base's keys are not.
    """
    forms, places = list(written), list[str]()
    if ", " in forms[0] and kind != "person":  # "Lahore, Punjab"
        plain, *places = forms[0].split(", ")
        forms.insert(0, plain)
    article, _, rest = forms[0].partition(" ")
    if " " in rest and article.lower() in words("articles"):  # "The Hague" keeps its article
        forms.insert(0, rest)
    if kind == "location" or "." in forms[0]:
        forms.insert(0, expanded(forms[0]))
    if kind == "person" and has_han(forms[0]) and len(tokens(forms[0])) == 1:
        # A lone Chinese surname says less than the full name in brackets behind it.
        forms.sort(key=lambda form: has_han(form) or " " not in form)
    main, *others = dict.fromkeys(forms)
    parts = tokens(main)
    if kind == "person" and len(parts) > 1:
        # The full name decides: a lone surname would only bring its famous bearer.
        others = [form for form in others if len(tokens(form)) > 1]
    return replace(
        parse_name(main, lang or ""),
        written=main,
        tokens=parts,
        han=has_han("".join(parts)),
        kind=kind,
        places=tuple(places),
        aliases=tuple(others[: MOST_FORMS - 1]),
    )


@lru_cache(REMEMBERED)
def name_features(name: ParsedName) -> tuple[float, ...]:
    """The values of NAME_FEATURES for a name."""
    return (
        len(name.tokens),
        len(latin(name.folded)),
        sum(map(rarity, name.key if name.han else name.tokens)),
        is_acronym(name.written),
        name.written.islower(),
        name.han,
        name.folded.rpartition(" ")[2] in words("legal_forms"),
        0 if name.han else common_uses(name.written),
    )


@lru_cache(REMEMBERED)
def name_words(name: ParsedName) -> tuple[frozenset[str], frozenset[str]]:
    """The words that carry a name, and those of its words that have capitals."""
    capitalised = " ".join([word for word in name.written.split() if not word.islower()])
    return frozenset(core(name.tokens)), frozenset(tokens(capitalised))


@lru_cache(REMEMBERED)
def packed_terms(text: str) -> bytes:
    """The terms of a name or a role, spelled out if it is an abbreviation."""
    return packed(set(terms(expanded(text))))


@dataclass(frozen=True)
class Queries:
    """Chains, with those of one document together."""

    chains: pa.Table
    documents: Ints  # a number for each chain's document
    names: list[ParsedName]
    reported: Mask
    chinese: Mask  # in its name or its document

    @classmethod
    def of(cls, chains: pa.Table, documents: Ints) -> Self:
        columns = (chains[column].to_pylist() for column in ("name", "names", "kind", "lang"))
        names = [
            query_name((name, *forms), kind, lang)
            for name, forms, kind, lang in zip(*columns, strict=True)
        ]
        in_chinese = [lang == "zh" for lang in chains["lang"].to_pylist()]
        chinese = np.logical_or(in_chinese, [name.han for name in names])
        return cls(chains, documents, names, np.asarray(chains["reported"]), chinese)

    def __len__(self) -> int:
        return len(self.names)

    def take(self, at: Ints) -> "Queries":
        names = [self.names[one] for one in at.tolist()]
        chains, documents = self.chains.take(at), self.documents[at]
        return Queries(chains, documents, names, self.reported[at], self.chinese[at])

    def name_terms(self) -> Ragged:
        return Ragged.unpacked([packed_terms(name.written) for name in self.names])

    def document_terms(self) -> tuple[Ragged, Ints]:
        """The terms of each document, and each query's row of them."""
        _, firsts, numbers = np.unique(self.documents, return_index=True, return_inverse=True)
        return term_sets(self.chains["doc_terms"].take(firsts)), numbers


def batches(chains: pa.Table) -> Iterator[Queries]:
    """The chains as queries, some whole documents at a time."""
    numbers = encode(chains["doc"].combine_chunks())[0]
    order = np.argsort(numbers, kind="stable")
    numbers = numbers[order]
    cuts = np.unique(numbers.searchsorted(numbers[::BATCH])).tolist()
    for start, end in pairwise([*cuts, len(order)]):
        yield Queries.of(chains.take(order[start:end]), numbers[start:end] - numbers[start])


def strings_of(lists: pa.ChunkedArray) -> tuple[Ints, Ints, list[str]]:
    """For each string, its row and its index among the distinct strings; and those strings."""
    offsets, strings = flatten(lists)
    numbers, distinct = encode(strings)
    return owners(offsets), numbers, distinct


def term_sets(lists: pa.ChunkedArray) -> Ragged:
    offsets, terms = flatten(lists)
    return Ragged.of_sets(owners(offsets), np.asarray(terms), len(lists))


def _terms_of_strings(lists: pa.ChunkedArray) -> Ragged:
    rows, numbers, distinct = strings_of(lists)
    each = Ragged.unpacked(list(map(packed_terms, distinct)))
    return each.take(numbers).union_by(rows, len(lists))


def _share_that(test: Callable[[str], bool], lists: pa.ChunkedArray) -> Floats:
    rows, numbers, distinct = strings_of(lists)
    passed = np.fromiter(map(test, distinct), bool, len(distinct))[numbers]
    return share(*(np.bincount(rows, counted, len(lists)) for counted in (passed, None)))


def share(part: Floats | Ints, whole: Floats | Ints) -> Floats:
    """`part / whole`, and NaN where the whole is 0."""
    return part / np.where(whole == 0, nan, whole)


def _is_locative(word: str) -> bool:
    return (word[-1] if has_han(word) else word) in words("locatives")


@lru_cache(REMEMBERED)
def _is_plain_noun(word: str) -> bool:
    return word.isascii() and word not in words("stop_words") and is_common_noun(word)


@cache
def _sport_terms() -> Ragged:
    return Ragged.unpacked([packed_terms(" ".join(sorted(words("sport_words", "en"))))])


class Context:
    """What the documents say of some queries. The terms of a query's own name are left out."""

    def __init__(self, queries: Queries) -> None:
        chains = queries.chains
        self.name = queries.name_terms()
        stated = zip(queries.names, chains["qualifiers"].to_pylist(), strict=True)
        qualifiers = pa.array(
            [[*name.places, *listed] for name, listed in stated], chains["roles"].type
        )
        self.qualifiers = _terms_of_strings(pa.chunked_array([qualifiers])) - self.name
        self.neighbours = _terms_of_strings(chains["neighbours"]) - self.name
        self.roles = _terms_of_strings(chains["roles"]) - self.name
        self.role_weight, self.role_topic = topics(self.roles)
        self.near = term_sets(chains["near_terms"]) - self.name
        self.near_weight, self.near_topic = topics(self.near)
        documents, numbers = queries.document_terms()
        self.document = documents.take(numbers)
        self.document_weight, self.document_topic = (part[numbers] for part in topics(documents))
        self.gender = np.array([GENDER_CODES[gender] for gender in chains["gender"].to_pylist()])
        self.kinds = np.asarray(flatten(chains["kinds"])[1]).reshape(len(chains), -1)
        self.expected_types = {
            side: expected_types(side, *strings_of(chains[side]), len(queries)) for side in SIDES
        }
        sport = _sport_terms().take(np.zeros_like(documents.sizes)) & documents
        self.features: dict[str, Floats | Ints | Mask] = {
            "name_weight": total_idf(self.name),
            "has_role": self.roles.sizes > 0,
            "has_title": np.asarray(pc.list_value_length(chains["titles"])) > 0,
            "in_phrase": np.asarray(pc.list_value_length(chains["phrases"])) > 0,
            **{f"as_{kind}": self.kinds[:, at] for at, kind in enumerate(KINDS[:3])},
            "has_qualifier": self.qualifiers.sizes > 0,
            "after_article": _share_that(words("articles").__contains__, chains["before"]),
            "after_locative": _share_that(_is_locative, chains["before"]),
            "before_noun": _share_that(_is_plain_noun, chains["after"]) > 0,
            "document_size": self.document.sizes,
            "sport_terms": sport.sizes[numbers],
        }
