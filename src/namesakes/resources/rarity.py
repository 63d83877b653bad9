"""How rare a word is in names, from a fixed table: the same in three documents as in a million."""

from functools import cache
from math import log
from zlib import crc32

from namesakes.ml.weights import WEIGHTS, load_weights

SLOTS = 1 << 20
STEPS = 8  # the table holds rarities in eighths of a nat
UNSEEN = log(1e6)  # the rarity of a word that no name of the table has
COMMON_NAME = 14.5  # the greatest summed rarity of a name that many people bear


def slot(word: str) -> int:
    return crc32(word.encode()) % SLOTS


@cache
def _table() -> bytes:
    return load_weights(WEIGHTS / "rarity.npz")["commonness"].tobytes()


def rarity(word: str) -> float:
    """Minus the log of the share of names that have this folded word: about 4 for "john"."""
    return UNSEEN - _table()[slot(word)] / STEPS
