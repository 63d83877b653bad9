"""Chains of whole documents as columns: their names, and what their documents say around them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from math import nan
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from namesakes._util.arrow import encode, flatten
from namesakes._util.ragged import Ints, Mask, Ragged, owners
from namesakes.link.names import REMEMBERED, packed_terms, query_name
from namesakes.link.usage import SIDES, expected_types
from namesakes.link.vectors import Floats, topics, total_idf
from namesakes.names.parse import ParsedName
from namesakes.records import KINDS
from namesakes.resources.wordlists import words
from namesakes.resources.wordnet import is_common_noun
from namesakes.text.normalize import has_han

BATCH = 4000  # chains
KIND_CODES: dict[str | None, float] = {kind: code for code, kind in enumerate(KINDS)} | {None: nan}
GENDER_CODES: dict[str | None, float] = {"female": 0, "male": 1, None: nan}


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


def batches(chains: pa.Table) -> Iterator[Queries]:
    """The chains as queries, some whole documents at a time."""
    numbers = encode(chains["doc"].combine_chunks())[0]
    order = np.argsort(numbers, kind="stable")
    numbers = numbers[order]
    cuts = np.unique(numbers.searchsorted(numbers[::BATCH])).tolist()
    for start, end in pairwise([*cuts, len(order)]):
        yield Queries.of(chains.take(order[start:end]), numbers[start:end] - numbers[start])


def _strings(lists: pa.ChunkedArray) -> tuple[Ints, Ints, list[str]]:
    """Each string's list and its number, and the distinct strings."""
    offsets, strings = flatten(lists)
    numbers, distinct = encode(strings)
    return owners(offsets), numbers, distinct


def _terms(lists: pa.ChunkedArray) -> Ragged:
    offsets, terms = flatten(lists)
    return Ragged.of_sets(owners(offsets), np.asarray(terms), len(lists))


def _terms_of_strings(lists: pa.ChunkedArray) -> Ragged:
    rows, numbers, distinct = _strings(lists)
    return (
        Ragged.unpacked(list(map(packed_terms, distinct))).take(numbers).union_by(rows, len(lists))
    )


def _share_that(test: Callable[[str], bool], lists: pa.ChunkedArray) -> Floats:
    rows, numbers, distinct = _strings(lists)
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
        self.name = Ragged.unpacked([packed_terms(name.written) for name in queries.names])
        stated = zip(queries.names, chains["qualifiers"].to_pylist(), strict=True)
        qualifiers = pa.array(
            [[*name.places, *listed] for name, listed in stated], chains["roles"].type
        )
        self.qualifiers = _terms_of_strings(pa.chunked_array([qualifiers])) - self.name
        self.neighbours = _terms_of_strings(chains["neighbours"]) - self.name
        self.roles = _terms_of_strings(chains["roles"]) - self.name
        self.role_weight, self.role_topic = topics(self.roles)
        self.near = _terms(chains["near_terms"]) - self.name
        self.near_weight, self.near_topic = topics(self.near)
        _, firsts, numbers = np.unique(queries.documents, return_index=True, return_inverse=True)
        documents = _terms(chains["doc_terms"].take(firsts))
        self.document = documents.take(numbers)
        self.document_weight, self.document_topic = (part[numbers] for part in topics(documents))
        self.gender = np.array([GENDER_CODES[gender] for gender in chains["gender"].to_pylist()])
        self.expected_types = {
            side: expected_types(side, *_strings(chains[side]), len(queries)) for side in SIDES
        }
        sport = _sport_terms().take(np.zeros_like(firsts)) & documents
        self.features: dict[str, Floats | Ints | Mask] = {
            "name_weight": total_idf(self.name),
            "has_role": self.roles.sizes > 0,
            "has_qualifier": self.qualifiers.sizes > 0,
            "after_article": _share_that(words("articles").__contains__, chains["before"]),
            "after_locative": _share_that(_is_locative, chains["before"]),
            "before_noun": _share_that(_is_plain_noun, chains["after"]) > 0,
            "in_english": np.asarray(pc.equal(chains["lang"].fill_null(""), "en")),
            "document_size": self.document.sizes,
            "sport_terms": sport.sizes[numbers],
        }
