"""What the tagger sees of each token: hashed features, word vectors, and where it is repeated."""

import unicodedata
from bisect import bisect_left
from functools import lru_cache
from struct import Struct
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from namesakes._util.compiled import compiled
from namesakes.mentions.tagger.tokens import Tokens
from namesakes.resources.lexicon import (
    FILTER_BITS,
    PRIME,
    Table,
    character_grades,
    is_given_name,
    kind_odds,
    known_names,
    lower_share,
    rolling_hash,
)
from namesakes.text.document import DOTS
from namesakes.text.normalize import has_han, latin, name_key

SLOTS = 1 << 16  # slot 0 is a feature that is absent
COLUMN_GAP = 3  # spaces that no name holds
KNOWN_NAME_FEATURES = slice(-3, None)
WORD_FEATURES = 10

# A token's row has its hash, the factor that makes room for it in a rolling hash, its sort, and
# the slots of its own features.
_HASH, _SHIFT, _SORT, _OWN = range(4)
_ROW = Struct(f"{_OWN + WORD_FEATURES}q")
BREAK, _MARK, _COMMON_WORD, _WORD, CHINESE = range(5)  # sorts
_BREAKS = "\n,;()!?。、"  # which no known name is looked for across
_LOWER_SHARES = (0, 0.2, 0.5, 0.8, 0.97)
_LONGEST_MATCH = 8  # tokens
_FIRST_WORD_SLOT = 1 << 12  # those below are for the context

_Table = tuple[NDArray[np.uint32], NDArray[np.unsignedinteger], NDArray[np.uint8]]


class Features(NamedTuple):
    slots: NDArray[np.int64]
    vectors: NDArray[np.int64]  # the rows of pretrained vectors; 0 for none
    groups: NDArray[np.int64]  # one number for a word in any case, or a pair of Chinese characters


def token_rows(tokens: Tokens) -> NDArray[np.int64]:
    """What follows from each token alone."""
    rows = bytearray().join(map(_row, tokens.texts))
    return np.frombuffer(rows, np.int64).reshape(-1, _OWN + WORD_FEATURES)


def sorts(rows: NDArray[np.int64]) -> NDArray[np.int64]:
    return rows[:, _SORT]


def gaps(tokens: Tokens) -> NDArray[np.int64]:
    """The number of spaces before each token, up to COLUMN_GAP."""
    return np.asarray(tokens.starts - np.append(0, tokens.ends[:-1])).clip(max=COLUMN_GAP)


def features(
    rows: NDArray[np.int64], spaces: NDArray[np.int64], words: Table, lang: str
) -> Features:
    """The features of a text's tokens. `words` gives each word's row among the vectors."""
    names, known = ((it.hashes, it.values, it.filter) for it in (known_names(), words))
    slots, vectors, keys = _features(rows, spaces, names, known, lang == "zh")
    return Features(slots, vectors, np.unique(keys, return_inverse=True)[1])


@compiled
def _features(
    rows: NDArray[np.int64], spaces: NDArray[np.int64], names: _Table, words: _Table, chinese: bool
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
    """Chinese has no spaces, so a character also gets the vectors of the words that it is in."""
    length = len(rows)
    slots = np.zeros((length, WORD_FEATURES + 7), np.int64)
    vectors = np.zeros((length, 4 if chinese else 1), np.int64)
    keys = rows[:, _HASH].copy()
    codes, places = _longest_matches(rows, names)
    if chinese:
        found, word_places = _longest_matches(rows, words)
        vectors[:, 1:] = found
        slots[:, WORD_FEATURES + 1 : -3] = 8 + word_places + 16 * np.arange(3)
    for at in range(length):
        slots[at, :WORD_FEATURES] = rows[at, _OWN:]
        slots[at, WORD_FEATURES] = 1 + (spaces[at] > 0) + (spaces[at] == COLUMN_GAP)
        for side in range(3):
            match = 1024 * side + 16 * (codes[at, side] & 63) + places[at, side]
            slots[at, side - 3] = 64 + match if codes[at, side] else 0
        vectors[at, 0] = _find(words[0], words[1], keys[at])
        if rows[at, _SORT] == CHINESE and at + 1 < length:
            keys[at] += (keys[at + 1] % 1_000_003 + 1) * PRIME
    return slots, vectors, keys


@compiled
def _longest_matches(
    rows: NDArray[np.int64], table: _Table
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The longest entries of several tokens that open with, close with and hold each token.

    Returns their values, and their sizes: for the third, with the token's place in it.
    """
    found, sizes = np.zeros((len(rows), 3), np.int64), np.zeros((len(rows), 3), np.int64)
    longest, (hashes, values, bits) = np.zeros(len(rows), np.int64), table
    for first in range(len(rows)):
        if rows[first, _SORT] < _WORD:
            continue
        key = np.uint64(rows[first, _HASH])
        for last in range(first + 1, min(len(rows), first + _LONGEST_MATCH)):
            if rows[last, _SORT] == BREAK:
                break
            key = (key * np.uint64(rows[last, _SHIFT]) + np.uint64(rows[last, _HASH])) % np.uint64(
                PRIME
            )
            bit = np.int64(key) & FILTER_BITS - 1
            if rows[last, _SHIFT] == 1 or not bits[bit >> 3] >> (bit & 7) & 1:
                continue
            value = _find(hashes, values, int(np.int64(key)))
            if not value:
                continue
            size = last - first + 1
            found[first, 0], sizes[first, 0] = value, min(size, 6)
            if not found[last, 1]:
                found[last, 1], sizes[last, 1] = value, min(size, 6)
            for at in range(first, last + 1):
                if size > longest[at]:
                    longest[at], found[at, 2] = size, value
                    sizes[at, 2] = 3 * min(size - 1, 4) + (at > first) + (at == last)
    return found, sizes


@compiled
def _find(hashes: NDArray[np.uint32], values: NDArray[np.unsignedinteger], key: int) -> int:
    """The value stored under a hash, or 0, by interpolation search."""
    at = min(key * len(hashes) // PRIME, len(hashes) - 1)
    for _ in range(3):
        at = min(max(at + (key - hashes[at]) * len(hashes) // PRIME, 0), len(hashes) - 1)
    while at and hashes[at] > key:
        at -= 1
    while at < len(hashes) - 1 and hashes[at] < key:
        at += 1
    return int(np.int64(values[at]) * (hashes[at] == key))


@lru_cache(maxsize=1 << 17)
def _row(token: str) -> bytes:
    key = name_key(token) if has_han(token) else latin(name_key(token))
    token = DOTS[0] if token in DOTS else unicodedata.normalize("NFKC", token)
    shape = _shape(token)
    if shape == "Chinese":
        sort, own = CHINESE, [token, *character_grades(token[0])]
    elif key and token[0].isalpha():
        sort = _COMMON_WORD if shape == "small" and lower_share(key) > 0.8 else _WORD
        own = [*_spelling(key), *[f"{shape} {fact}" for fact in _lexicon_facts(key)]]
    else:
        sort, own = BREAK if token[0] in _BREAKS else _MARK, []
    slots = [
        _FIRST_WORD_SLOT + crc32(f"{column} {feature}".encode()) % (SLOTS - _FIRST_WORD_SLOT)
        for column, feature in enumerate([shape, *own])
    ]
    absent = [0] * (WORD_FEATURES - len(slots))
    return _ROW.pack(rolling_hash(key), pow(256, len(key.encode()), PRIME), sort, *slots, *absent)


def _shape(token: str) -> str:
    if has_han(token):
        return "Chinese"
    if token[0] == "\n":
        return "line" if token.count("\n") == 1 else "paragraph"
    if token[0].isdigit():
        return f"{min(len(token), 6)} digits"
    if not token[0].isalpha():
        return token if token < "\u3100" else "symbol"
    if token.islower():
        return "small"
    if token.isupper():
        return f"{min(len(token), 6)} capitals"
    return "title" if token.istitle() else "mixed"


def _spelling(key: str) -> list[object]:
    return [key, key[:3], key[-2:], key[-3:], f"{min(len(key), 9)} {key.isascii()}"]


@lru_cache(maxsize=1 << 16)
def _lexicon_facts(key: str) -> tuple[object, ...]:
    """A word's prior, whether it is a given name, its usual case, and its kind by spelling."""
    odds = kind_odds((key,))
    casing = bisect_left(_LOWER_SHARES, lower_share(key))
    by_spelling = f"{odds.index(max(odds))} {int(max(odds) * 2)}"
    return known_names().get(key), is_given_name(key), casing, by_spelling
