"""The features of entries. Reading an entry is slow, so each process caches them."""

from dataclasses import dataclass
from functools import lru_cache
from math import log1p, nan

import numpy as np

from namesakes._util.ragged import Floats, Ints, Ragged, packed
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Entry
from namesakes.kb.entry_types import classify
from namesakes.kb.keys import unqualified
from namesakes.link.queries import GENDER_CODES, KIND_CODES
from namesakes.link.usage import type_column
from namesakes.records import Kind
from namesakes.resources.wordlists import table, words
from namesakes.text.normalize import fold, has_han
from namesakes.text.sentences import sentence_ends
from namesakes.text.terms import terms, topics

MOST_ALIASES = 12
MOST_REMEMBERED = 100_000  # entries of one knowledge base; each takes about 2 kB
_NAME_TYPES = {"surname", "given name", "family name"}

_FACTS = (
    "kind", "stated_kind", "type", "gender", "is_common", "is_a_name", "is_town", "inlinks",
    "languages",
)  # fmt: skip
_SETS = ("title", "full_title", "definition", "text", "neighbourhood")


@dataclass(slots=True, eq=False)
class EntryFeatures:
    id: str
    kind: Kind | None
    names: tuple[str, ...]  # unqualified, the title first
    folded: list[str]
    opening: str  # where a lead gives its subject's other names, folded
    facts: tuple[float, ...]
    title: bytes  # the terms of its name
    full_title: bytes  # with those of its qualifier
    definition: bytes  # those of its qualifier, description, types and first sentence
    text: bytes  # those of all that is known, less its name
    neighbourhood: bytes  # the rows that it links to or is linked from
    weight: float = 0.0  # this and the topic are of its text, or else of its name
    topic: bytes = b""


def _features_of(entry: Entry) -> EntryFeatures:
    labels = dict.fromkeys([entry.name, *entry.labels.values(), *entry.aliases[:MOST_ALIASES]])
    names = tuple(dict.fromkeys(map(unqualified, labels)))
    kind, types = classify(entry)
    lead = entry.text or ""
    end = next(sentence_ends(lead[:300]), 300)
    title = set(terms(names[0]))
    full_title = title if entry.name == names[0] else title.union(terms(entry.name))
    definition = full_title.union(terms(" ".join([entry.description or "", *types, lead[:end]])))
    text = definition.union(terms(" ".join([lead[end:], *entry.categories])))
    facts = (
        KIND_CODES[kind],
        KIND_CODES[entry.kind],
        type_column(types),
        GENDER_CODES[_gender(lead) if kind == "person" else None],
        # A concept's own lead writes it in lower case.
        names[0].lower() in lead and not has_han(names[0]) if lead else nan,
        not _NAME_TYPES.isdisjoint(types),
        kind == "location" and not words("towns").isdisjoint(types),
        nan if entry.inlinks is None else entry.inlinks,
        nan if entry.languages is None else log1p(entry.languages),
    )
    return EntryFeatures(
        entry.id,
        kind,
        names,
        list(map(fold, names)),
        fold(lead[: 60 if has_han(lead[:60]) else 160]),
        facts,
        packed(title),
        packed(full_title),
        packed(definition - title),
        packed(text - title),
        packed({*entry.links, *entry.backlinks}),
    )


def _gender(lead: str) -> str | None:
    """The gender of the first pronoun in a lead."""
    return next(filter(None, map(table("pronouns", "en").get, lead.lower().split())), None)


def _read(kb: KnowledgeBase, rows: list[int]) -> dict[int, EntryFeatures]:
    read = {row: _features_of(entry) for row, entry in kb.entries(rows).items()}
    weights, vectors = topics(Ragged.unpacked([each.text or each.title for each in read.values()]))
    for each, weight, topic in zip(read.values(), weights.tolist(), vectors, strict=True):
        each.weight, each.topic = weight, topic.tobytes()
    return read


@lru_cache(maxsize=8)
def _remembered(fingerprint: str) -> dict[int, EntryFeatures]:
    """A knowledge base's cache of entries by row, the most recently used last."""
    return {}


class EntryTable:
    """Some entries as columns."""

    def __init__(self, kb: KnowledgeBase, rows: Ints) -> None:
        """`rows` are sorted and distinct."""
        known, wanted = _remembered(kb.fingerprint), rows.tolist()
        found = {row: known.pop(row) for row in wanted if row in known}
        if missing := [row for row in wanted if row not in found]:
            found |= _read(kb, missing)
        known |= found
        if len(known) > MOST_REMEMBERED:
            for row in list(known)[: len(known) - MOST_REMEMBERED]:
                del known[row]
        self.rows = rows
        self.listed = listed = [found[row] for row in wanted]
        facts = np.array([each.facts for each in listed], np.float32)
        self.facts: dict[str, Floats] = dict(zip(_FACTS, facts.T, strict=True))
        self.title, self.full_title, self.definition, self.text, self.neighbourhood = (
            Ragged.unpacked([getattr(each, field) for each in listed]) for field in _SETS
        )
        self.weight = np.array([each.weight for each in listed])
        vectors = bytearray().join([each.topic for each in listed])
        self.topic = np.frombuffer(vectors, np.float32).reshape(len(listed), -1)

    def places(self, rows: Ints) -> Ints:
        """The index of each of these knowledge-base rows in this table."""
        return self.rows.searchsorted(rows)
