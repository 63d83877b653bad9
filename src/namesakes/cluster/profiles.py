"""Profiles: what is known of each of some clusters, in bounded space. A lone chain has one too."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self
from zlib import crc32

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import csr_array

from namesakes._util.arrow import encode, flatten
from namesakes._util.ragged import Floats, Ints, Mask, Ragged, owners, runs
from namesakes.cluster.full_names import Names
from namesakes.names.parse import ParsedName, parse_name
from namesakes.records import KINDS, Kind

NIL = ""  # the label of a vote for no entry
UNLIKE = 0.9  # the difference in `personal` that parts a person from something else

# Each kind of evidence, and how many keys of it a profile keeps.
LIMITS = {
    "near": 80,  # terms near the mentions
    "document": 110,  # the documents' most telling terms
    "neighbours": 48,  # other names in the documents
    "neighbour_words": 64,
    "linked_neighbours": 24,  # the entries that other names link to
    "roles": 16,
    "qualifiers": 12,
    "countries": 2,  # that a qualifier puts it in, unless it is a person: people move
    "regions": 2,  # the same, for a place's other qualifiers
    "nationalities": 2,  # a person's country, for blocking and for short forms
    "phrases": 6,
    "beside": 12,  # the word before each mention
    "kinds": len(KINDS),
    "genders": 2,
    "languages": 4,
    "documents": 24,
    "forms": 12,  # of the name, each as "language name"
    "full_names": 1 << 30,  # all, as one that is left out could be contradicted
    "addresses": 32,
    "short_names": 8,  # by which documents that give a fuller name go on to call it
    "alongside": 24,  # the names of others in its sentences
    "titles": 6,
    "mentions": 3,  # whether its chains have more than one, three and nine
    "links": 4,  # the linker's probabilities
    "votes": 4,
}
LABELLED = frozenset({"forms", "full_names", "addresses", "titles", "links", "votes"})
TOPICS = ("near", "document", "roles")
_PLAIN = dict.fromkeys(("profile", "part", "size"), pa.int64())
_PLAIN |= dict.fromkeys(("personal", "familiarity"), pa.float32())
_THINGS = {crc32(kind.encode()): kind for kind in KINDS if kind != "person"}  # in the bag of kinds
_EXISTING = {"held": pa.string(), "pin": pa.int64()}  # null but for an existing entity

PROFILES = pa.schema(
    [
        *_PLAIN.items(),
        *[(bag, pa.list_(pa.string() if bag in LABELLED else pa.uint32())) for bag in LIMITS],
        *[(f"{bag}_weights", pa.list_(pa.float32())) for bag in LIMITS],
        *[(f"{bag}_topic", pa.list_(pa.int8())) for bag in TOPICS],
        *_EXISTING.items(),
    ]
)


def name_of(form: str) -> ParsedName:
    lang, _, text = form.partition(" ")
    return parse_name(text, lang)


def names_of(forms: Ragged) -> list[ParsedName]:
    return list(map(name_of, forms.labels or ()))


def shared_kind(a: Kind | None, b: Kind | None) -> Kind | None:
    """The kind under which the names of two clusters are compared: the one with the strictest."""
    return next((kind for kind in ("person", "location", *KINDS) if kind in (a, b)), None)


def labelled(offsets: Ints, labels: pa.Array, weights: Floats) -> Ragged:
    keys, distinct = encode(labels)
    return Ragged(offsets, keys.astype(np.uint32), weights, distinct)


def as_topics(vectors: Floats) -> NDArray[np.int8]:
    """Vectors at length 127."""
    lengths = np.sqrt(np.square(vectors).sum(axis=1, keepdims=True))
    topics: NDArray[np.int8] = np.rint(vectors * (127 / (lengths + 1e-6))).astype(np.int8)
    return topics


@dataclass(frozen=True)
class Profiles:
    """A row for each cluster. A weight is the mean over the cluster's chains."""

    profile: Ints  # the least chain in it
    part: Ints  # the least chain of those that stage 2 compared it with
    size: Ints  # in chains
    personal: Floats  # how much of its part the tagger took for a person
    familiarity: Floats  # the mean over its part: see `Pile`
    bags: dict[str, Ragged]
    topics: dict[str, NDArray[np.int8]]
    names: list[ParsedName]  # for each key of the bags of forms

    def __len__(self) -> int:
        return len(self.profile)

    @property
    def main_form(self) -> Ints:
        """Each profile's commonest form."""
        return self.bags["forms"].first[0]

    @cached_property
    def are_things(self) -> Mask:
        """Which are plainly no people."""
        return self.personal < 1 - UNLIKE

    @cached_property
    def kinds(self) -> list[Kind | None]:
        commonest = zip(self.personal.tolist(), self.bags["kinds"].first[0].tolist(), strict=True)
        return ["person" if share >= 0.5 else _THINGS.get(key) for share, key in commonest]

    @cached_property
    def kind_codes(self) -> Ints:
        """Each kind's place in KINDS, from 1; 0 if it is unknown."""
        return np.fromiter(map((None, *KINDS).index, self.kinds), np.int64)

    def full_names(self, row: int) -> Names:
        bags = self.bags["full_names"]
        labels = bags.labels or []
        return tuple(map(name_of, sorted([labels[key] for key in bags.row(row)])))

    def pooled(self, clusters: Ints) -> Self:
        """A profile for each distinct value of `clusters`, in rising order. -1 is left out."""
        rows = np.argsort(clusters, kind="stable")[(clusters < 0).sum() :]
        starts = runs(clusters[rows])
        sizes = np.add.reduceat(self.size[rows], starts[:-1])
        shares = (self.size[rows] / sizes[owners(starts)]).astype(np.float32)
        averaging = csr_array((shares, rows, starts), (len(sizes), len(self)))
        return type(self)(
            np.minimum.reduceat(self.profile[rows], starts[:-1]),
            self.part[rows[starts[:-1]]],
            sizes,
            averaging @ self.personal,
            averaging @ self.familiarity,
            {bag: self.bags[bag].pool(rows, shares, starts, LIMITS[bag]) for bag in LIMITS},
            {bag: np.rint(averaging @ self.topics[bag]).astype(np.int8) for bag in TOPICS},
            self.names,
        )

    def to_table(self) -> pa.Table:
        columns: dict[str, Any] = {name: getattr(self, name) for name in _PLAIN}
        columns |= {name: pa.nulls(len(self), type) for name, type in _EXISTING.items()}
        for name, bags in self.bags.items():
            columns |= bag_columns(name, bags)
        for name, topics in self.topics.items():
            offsets = np.arange(len(topics) + 1) * topics.shape[1]
            columns[f"{name}_topic"] = pa.ListArray.from_arrays(offsets, topics.ravel())
        return pa.table(columns, PROFILES)

    @classmethod
    def from_table(cls, table: pa.Table) -> Self:
        """The table has at least one row."""
        plain = {name: table[name].to_numpy() for name in _PLAIN}
        topics = {
            name: flatten(table[f"{name}_topic"])[1].to_numpy().reshape(len(table), -1)
            for name in TOPICS
        }
        bags = {name: read_bags(table, name) for name in LIMITS}
        return cls(**plain, bags=bags, topics=topics, names=names_of(bags["forms"]))


class Pairs(NamedTuple):
    """Rows of profiles, and the form of each that is compared."""

    left: Ints
    right: Ints
    left_form: Ints
    right_form: Ints

    def take(self, chosen: slice | NDArray[np.bool_] | Ints) -> "Pairs":
        return Pairs(*(column[chosen] for column in self))


def bag_columns(name: str, bags: Ragged) -> dict[str, pa.Array]:
    keys = pa.array(bags.items)
    if name in LABELLED:
        keys = pa.array(bags.labels, pa.string()).take(keys)
    weights = pa.ListArray.from_arrays(bags.offsets, bags.weights)
    return {name: pa.ListArray.from_arrays(bags.offsets, keys), f"{name}_weights": weights}


def read_bags(profiles: pa.Table, name: str) -> Ragged:
    offsets, keys = flatten(profiles[name])
    weights = flatten(profiles[f"{name}_weights"])[1].to_numpy()
    if name in LABELLED:
        return labelled(offsets, keys, weights)
    return Ragged(offsets, keys.to_numpy(), weights)
