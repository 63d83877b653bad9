"""Generates chains with Zipf-distributed names, planted namesakes and variants, and their entities.

Contexts are drawn from the shipped background table: a mention has some of its entity's own terms,
some of its field's, and many common ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from namesakes.records import CHAINS, LINKS
from namesakes.text.terms import background

MENTIONS_PER_NAME = 8
FIELDS = 200  # topics that entities share
NEAR, DOCUMENT, NEIGHBOURS = 20, 50, 6  # the sizes of a short news item's lists
_ONSETS = [
    "b", "br", "ch", "d", "f", "g", "gr", "h", "k", "kl", "l", "m", "n", "p", "r", "s", "sh", "st",
    "t", "v", "z",
]  # fmt: skip
_VOWELS = ["a", "e", "i", "o", "u"]
_CODAS = ["", "", "", "n", "r", "l", "s", "k", "m"]
_GIVEN = [
    "John", "Mary", "David", "Anna", "Michael", "Maria", "James", "Elena", "Robert", "Sarah",
    "William", "Laura", "Thomas", "Susan", "Daniel", "Helen", "Peter", "Julia", "Richard", "Emma",
    "Joseph", "Alice", "Charles", "Nora", "Paul", "Grace", "Mark", "Irene", "George", "Clara",
    "Ivan", "Olga", "Ahmed", "Fatima", "Carlos", "Lucia", "Hans", "Greta", "Pierre", "Sophie",
]  # fmt: skip
_HEADS = [
    "Mining", "Logistics", "Bank", "Holdings", "Institute", "Airlines", "Foundation", "Press",
    "Energy", "Foods",
]  # fmt: skip
ROLES = [
    "actor", "surgeon", "pilot", "lawyer", "engineer", "senator", "painter", "chemist", "banker",
    "coach", "singer", "judge", "farmer", "novelist", "architect", "priest", "journalist",
    "teacher", "diplomat", "striker",
]  # fmt: skip


@dataclass
class World:
    """The entities, each with a name, a field and an identity from which its own terms follow."""

    names: list[str]
    kinds: np.ndarray
    name_of: np.ndarray  # by entity
    shares: np.ndarray  # by entity: its share of all mentions


def _zipf(count: int, exponent: float = 1.0) -> np.ndarray:
    weights = np.arange(1, count + 1) ** -exponent
    return weights / weights.sum()


def _words(count: int, random: np.random.Generator) -> list[str]:
    parts = [random.choice(options, (count, 3)) for options in (_ONSETS, _VOWELS, _CODAS)]
    syllables = np.char.add(np.char.add(parts[0], parts[1]), parts[2]).tolist()
    return ["".join(word[: 2 + (at % 3 > 0)]).title() for at, word in enumerate(syllables)]


def zipf_world(mentions: int, random: np.random.Generator, real: Sequence[str] = ()) -> World:
    """A fifth of the people's names have several bearers, and the commonest have dozens.

    Names are made of the `real` words, if given, and otherwise of random syllables.
    """

    def draw(count: int) -> list[str]:
        return random.choice(real, count).tolist() if real else _words(count, random)

    count = mentions // MENTIONS_PER_NAME
    kinds = random.choice(["person", "organization", "location"], count, p=[0.6, 0.25, 0.15])
    words, others = draw(count), draw(count)
    given = random.choice(_GIVEN + draw(2000), count, p=_zipf(len(_GIVEN) + 2000))
    surnames = random.choice(words, count, p=_zipf(count, 0.6))
    forms = {
        "person": lambda at: f"{given[at]} {surnames[at]}",
        "organization": lambda at: f"{words[at]} {others[at]} {_HEADS[at % len(_HEADS)]}",
        "location": lambda at: others[at],
    }
    names = [forms[kind](at) for at, kind in enumerate(kinds)]
    shared = (kinds == "person") & (random.random(count) < 0.2)
    bearers = np.where(shared, 1 + np.minimum(random.zipf(2.0, count), 50), 1)
    name_of = np.repeat(np.arange(count), bearers)
    shares = np.repeat(_zipf(count), bearers) * np.concatenate(list(map(_zipf, bearers)))
    return World(names, kinds, name_of, shares)


def one_name_world(bearers: int) -> World:
    return World(["John Smith"], np.array(["person"]), np.zeros(bearers, int), _zipf(bearers))


def variant(name: str, kind: str, luck: float) -> str:
    words = name.split()
    if luck > 0.15:
        return name
    if luck < 0.02:  # an OCR slip
        return name.replace("m", "rn", 1) if "m" in name else name.replace("l", "1", 1)
    if luck < 0.04:
        return name.replace("e", "é").upper()
    if kind == "person":
        initial, inverted = f"{words[0][0]}. {words[1]}", f"{words[1]}, {words[0]}"
        return initial if luck < 0.08 else inverted if luck < 0.11 else words[1]
    if kind == "organization":
        return f"{name} Ltd" if luck < 0.11 else "".join(word[0] for word in words)
    return name


def _lists(values: np.ndarray) -> pa.Array:
    """Each row's distinct values."""
    values = np.sort(values, axis=1)
    kept = np.ones(values.shape, bool)
    kept[:, 1:] = values[:, 1:] != values[:, :-1]
    return pa.ListArray.from_arrays(np.append(0, kept.sum(axis=1).cumsum()), values[kept])


def mixed(seeds: np.ndarray, choices: np.ndarray, count: int) -> np.ndarray:
    """A fixed pseudo-random number under `count` for each seed and choice."""
    mixed = (seeds[:, None] * 1_000_003 + choices).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)
    return ((mixed >> np.uint64(33)) % np.uint64(count)).astype(np.int64)


class Generator:
    def __init__(self, world: World, random: np.random.Generator) -> None:
        self.world, self.random, table = world, random, background()
        self.common = table.terms[np.argsort(table.idf[:-1])[:5000]]
        centres = table.vectors[random.choice(np.flatnonzero(table.idf[:-1] < 7), FIELDS)]
        self.fields = table.terms[np.argsort(-centres @ table.vectors[:-1].T, axis=1)[:, :1500]]

    def _terms(self, entities: np.ndarray, size: int) -> pa.Array:
        """A fifth of the terms are among the entity's own 60, and a fifth are from its field."""
        shape, fields = (len(entities), size), mixed(entities, np.array([-1]), FIELDS)
        own = self.fields[fields, mixed(entities, self.random.integers(60, size=shape), 1500)]
        field = self.fields[fields, self.random.integers(1500, size=shape)]
        common = self.common[(5000 * self.random.random(shape) ** 2).astype(int)]
        return _lists(
            np.choose(self.random.choice(3, shape, p=[0.2, 0.2, 0.6]), [own, field, common])
        )

    def shard(self, start: int, count: int) -> tuple[pa.Table, pa.Table, np.ndarray]:
        """Chains of one mention each, their links (all NIL) and their entities."""
        world, random = self.world, self.random
        entities = random.choice(len(world.shares), count, p=world.shares)
        rows, ids = world.name_of[entities], np.arange(start, start + count)
        kinds, luck = world.kinds[rows].tolist(), random.random(count).tolist()
        if len(world.names) == 1:
            luck = [1.0] * count
        names = list(map(variant, (world.names[row] for row in rows), kinds, luck))
        shape, cast = (
            (count, NEIGHBOURS),
            world.names if world.names[1:] else _words(9999, np.random.default_rng(0)),
        )
        friends = mixed(entities, random.integers(12, size=shape), len(cast))
        strangers = random.choice(len(cast), shape, p=_zipf(len(cast)))
        others = _lists(np.where(random.random(shape) < 0.3, friends, strangers))
        roles = mixed(entities, np.array([-2]), len(ROLES))[:, 0].tolist()
        stated = ((world.kinds[rows] == "person") & (random.random(count) < 0.3)).tolist()
        columns = {
            "chain": ids,
            "doc": ids.astype(str),
            "lang": ["en"] * count,
            "reported": np.ones(count, bool),
            "start": np.zeros(count, np.int32),
            "mentions": np.ones(count, np.int32),
            "name": names,
            "names": [[name] for name in names],
            "kind": kinds,
            "gender": [None] * count,
            "roles": [[ROLES[role]] * has for role, has in zip(roles, stated, strict=True)],
            "neighbours": pa.ListArray.from_arrays(
                others.offsets, pa.array(cast).take(others.values)
            ),
            "near_terms": self._terms(entities, NEAR),
            "doc_terms": self._terms(entities, DOCUMENT),
        }
        nothing, certain = [[]] * count, np.ones(count, np.float32)
        chains = pa.table({name: columns.get(name, nothing) for name in CHAINS.names}, CHAINS)
        links = [ids, [None] * count, certain, certain, nothing, nothing, ["native"] * count]
        return chains, pa.table(links, schema=LINKS), entities
