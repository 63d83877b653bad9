"""What Wikipedia teaches about names and words, whichever knowledge base a run uses.

The tables hold hashes only. `training.lexicon` makes them.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from namesakes.ml.weights import WEIGHTS, Arrays, load_weights
from namesakes.records import KINDS, Kind
from namesakes.resources.wordlists import words
from namesakes.text.normalize import has_han, latin, name_key

SLOTS = 1 << 18
SCALE = 24  # steps of a stored weight in one nat
CASING_STEPS = 200
PRIME = 4_000_000_007  # it fits 32 bits, and is far from any power of 256
FILTER_BITS = 1 << 24


class NamePrior(NamedTuple):
    """The usual coarse type of a name in Wikipedia, and its popularity."""

    kind: Kind | None  # None: no kind leads; "other": a concept, not a named thing
    level: int  # from 0 for an obscure name to 3 for a household one
    whole: bool  # False: known only as a surname

    def code(self) -> int:
        return (*KINDS, None).index(self.kind) | self.level << 3 | self.whole << 5 | 1 << 6


_PRIORS = {
    prior.code(): prior
    for kind in (*KINDS, None)
    for level in range(4)
    for prior in (NamePrior(kind, level, False), NamePrior(kind, level, True))
}


def rolling_hash(key: str) -> int:
    """Rabin and Karp's hash, which the tagger can extend a byte at a time."""
    return int.from_bytes(key.encode()) % PRIME


@dataclass(frozen=True)
class Table:
    """A map from strings to numbers that keeps only their sorted hashes. A missing key gives 0."""

    hashes: NDArray[np.uint32]
    values: NDArray[np.unsignedinteger]

    @cached_property
    def filter(self) -> NDArray[np.uint8]:
        """A Bloom filter of one hash, which turns most missing keys away without a search."""
        bits = np.zeros(FILTER_BITS, bool)
        bits[self.hashes % FILTER_BITS] = True
        return np.packbits(bits, bitorder="little")

    def get(self, key: str) -> int:
        wanted, hashes = rolling_hash(key), self.hashes.data
        row = bisect_left(hashes, wanted) % len(hashes)
        return self.values.data[row] if hashes[row] == wanted else 0

    @classmethod
    def from_arrays(cls, arrays: Arrays, name: str) -> Self:
        return cls(arrays[f"{name}_steps"].cumsum(dtype=np.uint32), arrays[f"{name}_values"])

    @staticmethod
    def to_arrays(name: str, values: dict[str, int]) -> Arrays:
        hashed = {rolling_hash(key): value for key, value in values.items()}
        hashes = np.array(sorted(hashed), np.uint32)
        dtype = np.uint8 if max(values.values(), default=0) < 256 else np.uint32
        return {
            f"{name}_steps": np.diff(hashes, prepend=np.uint32(0)),  # they compress better
            f"{name}_values": np.array([hashed[key] for key in hashes.tolist()], dtype),
        }


@cache
def _arrays() -> Arrays:
    return load_weights(WEIGHTS / "lexicon.npz")


@cache
def _table(name: str) -> Table:
    return Table.from_arrays(_arrays(), name)


def known_names() -> Table:
    """The code of each known name's prior."""
    return _table("names")


@lru_cache(maxsize=1 << 16)
def name_prior(key: str) -> NamePrior | None:
    """The prior of the name with this `name_key`; None for an unknown name."""
    return _PRIORS.get(_table("names").get(key))


@lru_cache(maxsize=1 << 16)
def lower_share(word: str) -> float:
    """The share of an English word's uses in running text that are lower case: 0 for a name."""
    return _table("casing").get(word.lower()) / CASING_STEPS


@lru_cache(maxsize=1 << 16)
def is_given_name(word: str) -> bool:
    """Whether people bear a word more often as a first name than as a last."""
    return bool(_table("given").get(name_key(word)))


@cache
def character_grades(character: str) -> tuple[int, ...]:
    """Grades from 0 to 3 for its use in foreign names, surnames, given names and place endings."""
    code = _table("characters").get(character)
    return tuple(code >> shift & 3 for shift in (0, 2, 4, 6))


def head_word(name_words: Sequence[str]) -> str:
    """The last word, or the one before "of": "bank" of "bank of east asia"."""
    links = (at for at, word in enumerate(name_words) if at and word in words("particles"))
    return name_words[next(links, 0) - 1]


def spelling_slots(name_words: Sequence[str]) -> list[int]:
    """The hashed features of a name's folded words."""
    text = "·".join(name_words)
    if has_han(text):
        size = min(len(text), 6)
        features = [*text[:12], f"size {size} {len(name_words) > 1}", f"{size}<{text[0]}"]
        features += [f"{size}>{text[-1]}", f"<{text[:2]}", *(f">{text[-n:]}" for n in (1, 2, 3))]
    else:
        parts = [latin(word) or word for word in name_words[:8]]
        size, first, last = min(len(parts), 3), parts[0], parts[-1]
        features = [*parts, f"words {size}", f"head {size > 1} {head_word(parts)}"]
        features += [f"{size}<{first}", f"{size}>{last}", f"{size}<<{first[:3]}"]
        features += [f"{size > 1}>>{last[-n:]}" for n in (2, 3, 4)]
        features += [f"{size}<>{first[-2:]}", f"{size} letters {min(len(last), 8)}"]
    return [crc32(feature.encode()) % SLOTS for feature in features]


@lru_cache(maxsize=1 << 16)
def kind_odds(name_words: tuple[str, ...]) -> tuple[float, ...]:
    """The log probability of each of KINDS, from a name's spelling alone."""
    scores = _arrays()["spelling"].take(spelling_slots(name_words), axis=0).sum(axis=0) / SCALE
    return tuple((scores - np.logaddexp.reduce(scores)).tolist())
