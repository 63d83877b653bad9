"""Texts as tokens, each with a row of attributes.

A token is a word, a mark, a line's end or one Chinese character.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from struct import Struct
from typing import NamedTuple
from zlib import crc32

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from namesakes._util.ragged import offsets_of, spread
from namesakes.mentions.nouns import noun_kind
from namesakes.mentions.words import is_demonym, is_role_word
from namesakes.names.chinese_endings import ending_kind
from namesakes.resources.lexicon import (
    character_grades,
    is_given_name,
    kind_odds,
    lower_share,
    name_prior,
)
from namesakes.resources.wordlists import table, words
from namesakes.resources.wordnet import common_uses, is_common_word
from namesakes.text.document import DOTS
from namesakes.text.normalize import HAN, has_han, name_key
from namesakes.text.pieces import matches

# The columns that follow from the token alone. Those of the second line are for Chinese.
WORD, SHAPE, KEY_LENGTH, SUFFIX, LOWER, USE, LIST, NOUN, PRIOR, SPELLING = range(10)
FOREIGN, SURNAME, GIVEN, PLACE_END = range(10, 14)
OWN_COLUMNS = 14
# Shapes. That of a mark is its code point.
CHINESE, SMALL, TITLE, UPPER, ACRONYM, INITIAL, MIXED, DOTTED, YEAR, NUMBER = range(-10, 0)
LINE_END = ord("\n")

_LETTERS = rf"(?:[^\W_{HAN}]|[\u0300-\u036f]){{1,40}}+"
_TOKEN = re.compile(
    rf"""( [a-z]{{1,40}}+(?=[ ,.]) | (?:[A-Z]\.){{1,8}} | '[sS]\b
         | {_LETTERS} (?:'(?!(?i:s|ll|ve|re|d|m)\b){_LETTERS})? | [^ ] )""",
    re.VERBOSE,
)
_ROW = Struct(f"{OWN_COLUMNS}i")
_LISTS = (
    *("honorifics", "titles", "legal_forms", "name_suffixes", "not_names", "party_words"),
    *("connectors", "stop_words", "speech_verbs", "abbreviations", "compass_words"),
    *("heads_with_of", "trade_words", "roles"),
)


class Tokens(NamedTuple):
    """The tokens of several texts, each closed by a newline. Offsets count in the joined text."""

    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    rows: NDArray[np.int32]
    keys: NDArray[np.uint8]  # their folded forms in UTF-8, end to end


def tokenise(texts: Sequence[str]) -> Tokens:
    found, starts, ends = matches(_TOKEN, "\n".join(texts) + "\n")
    encoded = pa.array(found, pa.string()).dictionary_encode()
    rows, keys = zip(*map(_token, encoded.dictionary.to_pylist()), strict=True)
    distinct = np.frombuffer(b"".join(rows), np.int32).reshape(-1, OWN_COLUMNS)
    which, sizes = encoded.indices.to_numpy(), distinct[:, KEY_LENGTH].astype(np.int64)
    _, places = spread(offsets_of(sizes)[which], sizes[which])
    return Tokens(starts, ends, distinct[which], np.frombuffer(b"".join(keys), np.uint8)[places])


def code(*values: object) -> int:
    return crc32(repr(values).encode()) >> 1


@lru_cache(maxsize=1 << 17)
def _token(token: str) -> tuple[bytes, bytes]:
    key = name_key(token)
    token = DOTS[0] if token in DOTS else unicodedata.normalize("NFKC", token)
    shape = _shape(token)
    if shape == CHINESE:
        known = (0, 0, 0, code(ending_kind(token)), 0, 0, 0, *character_grades(token[0]))
    elif shape < YEAR:
        known = (*_word(key), 0, 0, 0, 0)
    else:
        known = (shape,) * (OWN_COLUMNS - 3)
    word = code(key) if shape < YEAR else shape
    return _ROW.pack(word, shape, len(key.encode()), *known), key.encode()


def _shape(token: str) -> int:
    if has_han(token):
        return CHINESE
    if not token[0].isalnum():
        return code(token) if len(token) > 1 else ord(token)
    if token[0].isdigit():
        return YEAR if len(token) == 4 else NUMBER
    if token.islower():
        return SMALL
    if len(token.rstrip(".")) == 1:
        return INITIAL
    if token.isupper():
        return DOTTED if "." in token else ACRONYM if len(token) < 6 else UPPER
    return TITLE if token[0].isupper() else MIXED


@lru_cache(maxsize=1 << 15)
def _word(key: str) -> tuple[int, ...]:
    """The columns from SUFFIX to SPELLING for a folded word."""
    share, prior, odds = lower_share(key), name_prior(key), kind_odds((key or "?",))
    lower = sum(share > least for least in (0, 0.2, 0.5, 0.8, 0.97))
    common = is_common_word(key)
    noun = noun_kind(key) if common else None
    lists = [key in words(topic) for topic in _LISTS]
    head = table("heads").get(key) or table("title_heads").get(key)
    return (
        code(key[-3:]),
        lower,
        code(lower, common, common and common_uses(key) > 2),
        code(lists, head, is_demonym(key), bool(noun) and is_role_word(key)),
        code(noun, key.endswith("s")),
        code(prior and prior.code(), is_given_name(key)),
        code(odds.index(max(odds)), int(max(odds) * 2)),
    )
