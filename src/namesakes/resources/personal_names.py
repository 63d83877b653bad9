"""What Wikipedia's people show of the words in their names. `training.personal_names` counts it."""

from collections import defaultdict
from functools import cache, lru_cache
from math import nan
from typing import NamedTuple

from namesakes.ml.weights import WEIGHTS, Arrays, load_weights
from namesakes.resources.lexicon import Table

STEPS = 10  # of a stored share


class WordUse(NamedTuple):
    """How people bear a word. A share is NaN where too few do."""

    given: int  # the binary log of how many have it first: 0 for fewer than two
    surname: int  # the same for the last word
    female: float  # the share of women among those who have it first
    second_surname: float  # the share of its bearers who have a surname after their usual one

    @property
    def givenness(self) -> float:
        """Above zero for a given name, and below for a surname."""
        return self.given - self.surname if self.given or self.surname else nan

    def code(self) -> int:
        shares = (0 if x != x else 1 + round(x * STEPS) for x in (self.female, self.second_surname))
        return sum(value << 4 * at for at, value in enumerate((self.given, self.surname, *shares)))


@cache
def _arrays() -> Arrays:
    return load_weights(WEIGHTS / "personal_names.npz")


@cache
def _uses() -> Table:
    return Table.from_arrays(_arrays(), "uses")


@lru_cache(maxsize=1 << 17)
def word_use(word: str) -> WordUse:
    """The use of a folded word in Latin letters."""
    code = _uses().get(word)
    given, surname, *shares = (code >> shift & 15 for shift in (0, 4, 8, 12))
    return WordUse(given, surname, *((share - 1) / STEPS if share else nan for share in shares))


@cache
def formal_names() -> dict[str, dict[str, float]]:
    """For each nickname, the share of its bearers who have each formal name: bill, william."""
    found: dict[str, dict[str, float]] = defaultdict(dict)
    pairs, shares = _arrays()["nicknames"].tolist(), _arrays()["nickname_shares"].tolist()
    for (short, formal), share in zip(pairs, shares, strict=True):
        found[short][formal] = share
    return dict(found)


@cache
def familiar_names() -> dict[str, frozenset[str]]:
    """The nicknames of each formal name."""
    found = defaultdict(set)
    for short, formal in _arrays()["nicknames"].tolist():
        found[formal].add(short)
    return {formal: frozenset(short) for formal, short in found.items()}
