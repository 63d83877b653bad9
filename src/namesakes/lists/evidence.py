"""What speaks for or against a row beyond its name: each clue has a weight and says itself.

A weight is the log of a likelihood ratio. What either side does not say weighs nothing.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from math import log1p
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from namesakes._util.arrow import flatten
from namesakes.kb.entry import Entry
from namesakes.kb.entry_types import classify
from namesakes.kb.list_facts import facts_of
from namesakes.lists.countries import country_name, listed_countries, named_countries
from namesakes.names.matcher import bare_name
from namesakes.names.parse import ParsedName
from namesakes.names.parts import personal_parts
from namesakes.resources.wordlists import table
from namesakes.text.terms import background, terms

_TERM_COLUMNS = ("near_terms", "doc_terms")
CONTEXT_COLUMNS = ("gender", "addresses", "roles", "qualifiers", "quotes", *_TERM_COLUMNS)

SAME_EMAIL, SAME_ENTRY = 8.0, 2.0
SAME_BIRTH, OTHER_BIRTH = 4.0, -7.0
SAME_ADDRESS, SAME_COUNTRY, OTHER_COUNTRY = 3.0, 1.0, -1.0
SAME_ROLE, OTHER_ROLE = 1.5, -1.0
OTHER_GENDER, OTHER_KIND = -4.0, -6.0
OTHER_KIND_OF_WORD = -8.0  # a person and a firm seldom share a whole name, but often one word
_TERMS, _TERMS_SCALE, _FAR = 1.5, 8.0, 0.5  # shared words: a weight, an idf, the document's share
_RELATED = 0.2  # the least cosine of a role and a description that may be one person's
_OF_ADDRESS = 0.6  # the share of an address's words, by their weight, that shows it
_SHOWN = 3  # words in a clue

_SPREADSHEET_EPOCH = date(1899, 12, 30)  # from which a date that lost its format counts days
WIKIDATA_ID = re.compile(r"Q\d+")
_YEAR = r"(?<!\d)(?:1[0-9]|20)\d\d(?!\d)"
# What opens a description: "b. 1961", or years of life as a sentence of their own.
_LIFE = re.compile(rf"(?:b\. |born )({_YEAR})|({_YEAR})[/\d?]* ?[–-] ?\d[/\d?]*\.")
_BORN = re.compile(
    r"[ ,(:—–，（男女]*(?:(?:who )?was )?(?:\b(?:born\b|b\.|d\.?o\.?b\b|date of birth)|出?生[于於])"
    rf"[^;。；]{{0,30}}?({_YEAR})"
    rf"| ?[（(]({_YEAR})[–-]\d|[，（]({_YEAR})年[\d月日]*出?生",
    re.IGNORECASE,
)
_AGE_AFTER = re.compile(r", (?:aged? )?(\d\d),| \((?:aged )?(\d\d)\)|[，（](\d\d)岁")
_AGE_BEFORE = re.compile(r"(\d\d)(?:-year-old |岁的)$")

Chain = Mapping[str, Any]


class Subject(NamedTuple):
    """A chain or an entity."""

    forms: Mapping[ParsedName, int]  # with their counts, the commonest or fullest first
    kind: str | None
    emails: Sequence[str] = ()
    kb: str | None = None  # the entry that it is linked to


class Clue(NamedTuple):
    weight: float
    text: str


def chain_rows(chains: pa.Table) -> Iterator[dict[str, Any]]:
    """The rows of a table with CONTEXT_COLUMNS. Terms are many and seldom read, so stay arrays."""
    near, far = (
        np.split(np.asarray(items), offsets[1:-1])
        for offsets, items in (flatten(chains[it]) for it in _TERM_COLUMNS)
    )
    for at, row in enumerate(chains.drop_columns([*_TERM_COLUMNS]).to_pylist()):
        yield {"quotes": []} | row | {"near_terms": near[at], "doc_terms": far[at]}


def _idf(found: Sequence[int]) -> dict[int, float]:
    return dict(zip(found, background().weights(found).tolist(), strict=True))


def _topic(weights: Mapping[int, float]) -> NDArray[np.float32]:
    vector = np.array([*weights.values()]) @ background().vectors[background().rows([*weights])]
    return np.asarray(vector / max(float(np.linalg.norm(vector)), 1e-9))


def _years(cell: str) -> list[int]:
    if re.fullmatch(r"\d{5}", cell):
        return [(_SPREADSHEET_EPOCH + timedelta(int(cell))).year]
    return list(map(int, re.findall(_YEAR, cell[:4] if re.fullmatch(r"\d{8}", cell) else cell)))


def _usual(values: Sequence[str | None]) -> str | None:
    """The value that most of those which are known have."""
    counts = Counter(filter(None, values))
    return next((value for value, count in counts.items() if 2 * count > counts.total()), None)


class Listed:
    """What a row says. Each part is worked out when a name first leads to it."""

    def __init__(self, entry: Entry) -> None:
        self.entry, self.facts = entry, facts_of(entry)
        self.emails = {it.lower() for it in self.facts.addresses if "@" in it}
        self.details = " ".join([entry.description or "", *entry.types, self.facts.affiliation])

    @cached_property
    def gender(self) -> str | None:
        parts = personal_parts(bare_name(self.entry.name))
        titled = next(filter(None, map(table("genders").get, parts.titles)), None)
        return titled or table("given_names").get(parts.words[0].letters)

    @cached_property
    def kind(self) -> str | None:
        return self.entry.kind or classify(self.entry)[0]

    @cached_property
    def born(self) -> set[int]:
        """The years that it gives, or that open its description as in a register: 1809–82."""
        life = _LIFE.match(self.entry.description or "")
        years = {year for cell in self.facts.born for year in _years(cell)}
        return years or ({int(life[1] or life[2])} if life else set())

    @cached_property
    def countries(self) -> set[str]:
        return set[str]().union(*map(listed_countries, self.facts.countries))

    @cached_property
    def words(self) -> dict[int, str]:
        """The word behind each term of its details, less those of its names."""
        own = set(terms(" ".join([self.entry.name, *self.entry.aliases])))
        found = ((term, word) for word in self.details.split()[::-1] for term in terms(word))
        return {term: word.strip(".,;:()‘’“”\"'") for term, word in found if term not in own}

    @cached_property
    def weights(self) -> dict[int, float]:
        return _idf([*self.words])

    @cached_property
    def places(self) -> dict[str, dict[int, float]]:
        """Each postal address, with the weights of its terms."""
        return {it: _idf(terms(it)) for it in self.facts.addresses if "@" not in it}


@dataclass
class Context:
    """What the documents say of a chain, or of an entity by a sample of its chains."""

    chains: Sequence[Chain]  # with CONTEXT_COLUMNS, and perhaps a document's `year`
    last_year: float | None = None  # of its documents; infinite if only some have dates

    def _all(self, column: str) -> list[Any]:
        return [value for chain in self.chains for value in chain[column]]

    @cached_property
    def gender(self) -> str | None:
        return _usual([chain["gender"] for chain in self.chains])

    @cached_property
    def emails(self) -> set[str]:
        return set(self._all("addresses"))

    @cached_property
    def roles(self) -> dict[str, list[int]]:
        return {role: terms(role) for role in self._all("roles")}

    @cached_property
    def terms(self) -> list[tuple[set[int], set[int]]]:
        """For each chain, the terms near its mentions and those of its document."""
        return [({*it["near_terms"].tolist()}, {*it["doc_terms"].tolist()}) for it in self.chains]

    @cached_property
    def passages(self) -> str:
        return "\n".join(quote["quotation"] for quote in self._all("quotes"))

    @cached_property
    def countries(self) -> set[str]:
        return set(named_countries(self.passages))

    @cached_property
    def own_countries(self) -> set[str]:
        """Those that are attached to the name: "Kenya" of "Kenya's Jo Benk"."""
        return set(named_countries("\n".join(self._all("qualifiers"))))

    @cached_property
    def born(self) -> dict[int, int]:
        """The years of birth that a date or an age beside the name gives, with their slack."""
        found = {}
        for chain in self.chains:
            for quote in chain["quotes"]:
                before, _, after = quote["quotation"].partition(quote["text"])
                if stated := _BORN.match(after):
                    found[int("".join(stated.groups("")))] = 0
                elif chain.get("year") and (
                    age := _AGE_AFTER.match(after) or _AGE_BEFORE.search(before)
                ):
                    found.setdefault(chain["year"] - int("".join(age.groups(""))), 1)
        return found


def clues(row: Listed, subject: Subject, context: Context) -> Iterator[Clue]:
    kind = subject.kind
    if subject.kb == row.entry.id and WIKIDATA_ID.fullmatch(row.entry.id):
        yield Clue(SAME_ENTRY, f"both are {subject.kb} of Wikidata")
    if shared := row.emails and row.emails & context.emails:
        yield Clue(SAME_EMAIL, f"both have the address {min(shared)}")
    if kind and row.entry.kind and (kind == "person") != (row.entry.kind == "person"):
        alone = all(len(form.words) == 1 for form in subject.forms)
        weight = OTHER_KIND_OF_WORD if alone else OTHER_KIND
        yield Clue(weight, f"the list says {row.entry.kind} and the documents {kind}")
    elif kind == "person" and context.gender and row.gender not in (None, context.gender):
        yield Clue(OTHER_GENDER, f"the documents speak of a {context.gender} bearer of the name")
    if row.born:
        yield from _by_birth(row, context)
    if row.countries:
        yield from _by_country(row, context)
    if row.places:
        yield from _by_address(row, context)
    if row.details.strip():
        yield from _by_role(row, context)
        yield from _by_terms(row, context)


def _by_birth(row: Listed, context: Context) -> Iterator[Clue]:
    gaps = {year: min(abs(year - own) for own in row.born) for year in context.born}
    if same := [year for year, slack in context.born.items() if gaps[year] <= slack]:
        yield Clue(SAME_BIRTH, f"the year of birth agrees ({min(row.born, key=same[0].__rsub__)})")
    elif gaps and min(gaps.values()) > 1:
        said = f"the list says born in {min(row.born)} and the documents in {min(gaps)}"
        yield Clue(OTHER_BIRTH, said)
    elif context.last_year and context.last_year < min(row.born):
        yield Clue(OTHER_BIRTH, f"the documents are older than the birth in {min(row.born)}")


def _by_country(row: Listed, context: Context) -> Iterator[Clue]:
    if shared := row.countries & context.countries:
        yield Clue(SAME_COUNTRY, f"{country_name(min(shared))} is named with it")
    elif context.own_countries:
        ours, theirs = (country_name(min(it)) for it in (row.countries, context.own_countries))
        yield Clue(OTHER_COUNTRY, f"the list says {ours} and the documents {theirs}")


def _by_address(row: Listed, context: Context) -> Iterator[Clue]:
    near = set(terms(context.passages)).union(*(near for near, _ in context.terms))
    shown = {
        address: len(weights)
        for address, weights in row.places.items()
        if sum(map(weights.__getitem__, near & weights.keys()))
        > _OF_ADDRESS * sum(weights.values())
    }
    if shown:  # a town alone says no more than a country
        address = max(shown, key=shown.__getitem__)
        weight = SAME_ADDRESS if shown[address] > 2 else SAME_COUNTRY
        yield Clue(weight, f"the address {address} is named with it")


def _by_role(row: Listed, context: Context) -> Iterator[Clue]:
    if not (context.roles and row.words):
        return
    if same := [role for role, own in context.roles.items() if own and own[-1] in row.words]:
        yield Clue(SAME_ROLE, f"both say {same[0]}")
        return
    stated = _idf([term for own in context.roles.values() for term in own])
    if stated and _topic(stated) @ _topic(row.weights) < _RELATED:
        yield Clue(OTHER_ROLE, f"the documents say {next(iter(context.roles))}")


def _by_terms(row: Listed, context: Context) -> Iterator[Clue]:
    weights, shared, total = row.weights, set[int](), 0.0
    for near, far in context.terms:
        own, others = near & weights.keys(), (far & weights.keys()) - near
        amount = sum(map(weights.__getitem__, own)) + _FAR * sum(map(weights.__getitem__, others))
        total += log1p(amount / _TERMS_SCALE)
        shared |= own | others
    if shared:
        best = sorted(shared, key=lambda term: (-weights[term], term))[:_SHOWN]
        said = ", ".join(dict.fromkeys(row.words[term] for term in best))
        yield Clue(_TERMS * total / len(context.terms), f"both have the words {said}")
