"""The attributes that a token gets from its context, and the tagger's feature templates."""

import numpy as np
from numpy.typing import NDArray

from namesakes._util.compiled import compiled
from namesakes.mentions.tagger.tokens import (
    CHINESE,
    FOREIGN,
    GIVEN,
    KEY_LENGTH,
    LINE_END,
    LIST,
    LOWER,
    NOUN,
    OWN_COLUMNS,
    PLACE_END,
    PRIOR,
    SHAPE,
    SMALL,
    SPELLING,
    SUFFIX,
    SURNAME,
    USE,
    WORD,
    YEAR,
    Tokens,
)
from namesakes.resources.lexicon import PRIME, Table

(
    GAP,  # whether a space stands before it
    CASE,  # its shape, with how its sentence uses capitals and whether it opens that sentence
    ECHO,  # how the same word, or pair of characters, stands elsewhere in the text
    KNOWN,  # its place in the longest known name that holds it
    OPENS,  # the longest known name that starts with it
    CLOSES,
    SORT,  # the same three for the words of the Chinese dictionary
    OPENS_SORT,
    CLOSES_SORT,
    OPENS_WORD,  # and those words themselves
    CLOSES_WORD,
    NOTHING,
) = range(OWN_COLUMNS, OWN_COLUMNS + 12)
_LONGEST_KNOWN = 10  # tokens
_SENTENCE_ENDS = (LINE_END, *map(ord, ".!?:。"))
_NAME_BREAKS = (LINE_END, *map(ord, ",。、("))
_QUOTES = (ord('"'), ord("“"))

Template = list[tuple[int, int]]  # up to three columns, each at an offset from the token
_ALPHABETIC = [
    *([(WORD, at)] for at in (-1, 0, 1)),
    *([(WORD, at), (SHAPE, 0)] for at in (-2, -1, 1, 2)),
    *([(column, 0), (CASE, 0)] for column in (WORD, SUFFIX, LIST, NOUN, PRIOR, SPELLING, KNOWN)),
    *([(column, at), (SHAPE, at), (SHAPE, 0)] for column in (LIST, USE) for at in (-1, 1)),
    *([(column, at), (SHAPE, at), (SHAPE, 0)] for column in (NOUN, PRIOR) for at in (-1, 1)),
    *([(WORD, at), (WORD, at + 1), (SHAPE, 0)] for at in (-2, 1)),
    *([(WORD, 0), (WORD, at)] for at in (-1, 1)),
    *([(SHAPE, at), (SHAPE, at + 1), (SHAPE, at + 2)] for at in (-2, -1, 0)),
    *([(column, 0), (SHAPE, -1), (SHAPE, 1)] for column in (WORD, LIST, KNOWN)),
    *([(LIST, at), (LIST, 0), (SHAPE, 0)] for at in (-1, 1)),
    *([(WORD, at), (LIST, 2 * at), (SHAPE, 2 * at)] for at in (-1, 1)),
    *([(WORD, at), (LIST, 0), (SHAPE, 2 * at)] for at in (-1, 1)),
    *([(column, 0), (CASE, 0), (USE, 0)] for column in (ECHO, PRIOR, GAP)),
    *([(column, 0), (SHAPE, 0), (LIST, 0)] for column in (OPENS, CLOSES)),
    [(OPENS, 1), (SHAPE, 1), (SHAPE, 0)],
    [(CLOSES, -1), (SHAPE, -1), (SHAPE, 0)],
    [(GAP, 0), (GAP, 1), (SHAPE, 0)],
    [(GAP, 0), (SHAPE, -1), (CASE, 0)],
    [(WORD, 0), (LIST, -1), (PRIOR, 1)],
    [(SUFFIX, 1), (SHAPE, 1), (CASE, 0)],
    [(SUFFIX, -1), (SHAPE, -1), (CASE, 0)],
]
_CHINESE = [
    *([(WORD, at)] for at in range(-2, 3)),
    *([(WORD, at), (WORD, at + 1)] for at in range(-2, 2)),
    *([(column, at)] for column in (KNOWN, SORT) for at in (-1, 0, 1)),
    *([(column, -1), (column, 0), (column, 1)] for column in (SHAPE, FOREIGN, ECHO)),
    *([(SURNAME, at), (GIVEN, at + 1), (GIVEN, at + 2)] for at in (-2, -1, 0)),
    *([(column, 0), (SORT, 0)] for column in (WORD, KNOWN, FOREIGN, SURNAME, GIVEN, PLACE_END)),
    *([(column, 0), (OPENS_SORT, 0), (CLOSES_SORT, -1)] for column in (OPENS, FOREIGN, SURNAME)),
    *([(column, 0), (CLOSES_SORT, 0), (OPENS_SORT, 1)] for column in (CLOSES, FOREIGN, GIVEN)),
    *([(column, at)] for column, at in ((OPENS_WORD, 0), (OPENS_WORD, 1))),
    *([(column, at)] for column, at in ((CLOSES_WORD, 0), (CLOSES_WORD, -1))),
    [(OPENS, 1), (CLOSES, 0)],
    [(CLOSES, -1), (OPENS, 0)],
    [(CLOSES, -1), (WORD, 0)],
    [(CLOSES, -1), (OPENS_WORD, 0)],
    [(FOREIGN, -1), (WORD, 0)],
    [(FOREIGN, 1), (WORD, 0)],
    [(FOREIGN, -1), (FOREIGN, 0), (WORD, 1)],
    [(FOREIGN, 1), (FOREIGN, 0), (WORD, -1)],
    [(SORT, -1), (SORT, 0), (SORT, 1)],
    [(FOREIGN, -2), (FOREIGN, -1), (SORT, 0)],
    [(FOREIGN, 2), (FOREIGN, 1), (SORT, 0)],
    [(SURNAME, 0), (OPENS_SORT, 3), (CLOSES_SORT, -1)],
    [(SURNAME, 0), (OPENS_SORT, 2), (CLOSES_SORT, -1)],
]


def templates(*more_chinese: Template) -> NDArray[np.int64]:
    """The feature templates as an array of (column, offset), by script, feature and part."""
    scripts = _ALPHABETIC, [*_CHINESE, *more_chinese]
    table = np.full((2, max(map(len, scripts)), 3, 2), (NOTHING, 0))
    for script, listed in enumerate(scripts):
        for index, parts in enumerate(listed):
            table[script, index, : len(parts)] = parts
    return table


TEMPLATES = templates()


def observe(
    tokens: Tokens, text_ends: NDArray[np.int64], names: Table, dictionary: Table
) -> NDArray[np.int32]:
    """A row of all attributes for each token. `text_ends` gives each text's end, in tokens."""
    rows = np.zeros((len(tokens.rows), NOTHING + 1), np.int32)
    rows[:, :OWN_COLUMNS] = tokens.rows
    rows[1:, GAP] = tokens.starts[1:] > tokens.ends[:-1]
    _mark_case(rows, text_ends)
    _mark_known(rows, tokens.keys, names.hashes, names.values, dictionary.hashes, dictionary.values)
    return rows


@compiled
def _mark_case(rows: NDArray[np.int32], text_ends: NDArray[np.int64]) -> None:
    """Fill in CASE and ECHO."""
    first = 0
    for last in text_ends:
        size = 8 * (last - first) + 1
        slots = np.zeros(last - first, np.int64)
        uses = np.zeros((size, 2), np.int32)  # with a capital that tells, and without one
        own = np.full(last - first, -1)
        start = first
        for stop in range(first, last):
            if rows[stop, SHAPE] not in _SENTENCE_ENDS:
                continue
            style, opening = _style(rows[start:stop]), True
            for at in range(start, stop + 1):
                shape, word = rows[at, SHAPE], np.int64(rows[at, WORD])
                rows[at, CASE] = shape % 1_000_003 * 16 + 2 * style + opening
                if shape == CHINESE:
                    word = word * 31 + rows[at + 1, WORD]
                slots[at - first] = word % size
                if shape <= SMALL or (shape < YEAR and not opening and style < 2):
                    own[at - first] = shape == SMALL
                    uses[word % size, own[at - first]] += 1
                opening = shape >= 0 and (opening or shape in _QUOTES)
            start = stop + 1
        for at in range(last - first):
            capitals = uses[slots[at], 0] - (own[at] == 0)
            small = uses[slots[at], 1] - (own[at] == 1)
            if rows[first + at, SHAPE] < YEAR:
                rows[first + at, ECHO] = 1 + min(capitals, 2) + 3 * (small > 0)
        first = last


@compiled
def _style(sentence: NDArray[np.int32]) -> int:
    """A sentence's casing: 0 prose, 1 Chinese, 2 to 4 ever more like a headline, 5 no capital."""
    capitals = raised = small = 0
    for row in sentence:
        if row[SHAPE] == CHINESE:
            return 1
        if SMALL < row[SHAPE] < YEAR:
            capitals += 1
            raised += row[LOWER] > 3
        small += row[SHAPE] == SMALL and row[KEY_LENGTH] > 3
    if not capitals:
        return 5
    return 0 if small > raised // 4 else 2 + (raised > 1) + (raised > 3)


@compiled
def _mark_known(
    rows: NDArray[np.int32],
    keys: NDArray[np.uint8],
    name_hashes: NDArray[np.uint32],
    name_codes: NDArray[np.uint8],
    word_hashes: NDArray[np.uint32],
    word_codes: NDArray[np.uint8],
) -> None:
    """Look up every run of tokens in both tables, by its `rolling_hash`."""
    longest = np.zeros((2, len(rows)), np.int64)
    key_start = 0
    for first in range(len(rows)):
        shape, key, key_at = rows[first, SHAPE], 0, key_start
        key_start += rows[first, KEY_LENGTH]
        if shape >= 0 or (shape == SMALL and rows[first, LOWER] > 3):
            continue
        for last in range(first, min(len(rows), first + _LONGEST_KNOWN)):
            for byte in keys[key_at : key_at + rows[last, KEY_LENGTH]]:
                key = (key << 8 | byte) % PRIME
            key_at += rows[last, KEY_LENGTH]
            if rows[last, SHAPE] in _NAME_BREAKS:
                break
            if last == first or not rows[last, KEY_LENGTH]:
                continue
            small = rows[last, SHAPE] == SMALL
            both_small = small and rows[last - 1, SHAPE] == SMALL
            if both_small and shape > SMALL and rows[last, KEY_LENGTH] > 4:
                break  # the sentence has gone on
            name = _find(name_hashes, name_codes, key)
            if name:
                _mark(rows, longest[0], first, last, name + 128 * small, KNOWN)
            sort = _find(word_hashes, word_codes, key) if shape == CHINESE else 0
            if sort:
                if not rows[last, CLOSES_SORT]:
                    rows[last, CLOSES_WORD] = key >> 1
                rows[first, OPENS_WORD] = key >> 1
                _mark(rows, longest[1], first, last, sort, SORT)


@compiled
def _find(hashes: NDArray[np.uint32], codes: NDArray[np.uint8], key: int) -> int:
    """The code stored under a hash, or 0, by interpolation search."""
    at = key * len(hashes) >> 32
    for _ in range(3):
        at = min(max(at + ((key - hashes[at]) * len(hashes) >> 32), 0), len(hashes) - 1)
    while at and hashes[at] > key:
        at -= 1
    while at < len(hashes) - 1 and hashes[at] < key:
        at += 1
    return int(np.int64(codes[at]) * (hashes[at] == key))


@compiled
def _mark(
    rows: NDArray[np.int32],
    longest: NDArray[np.int64],
    first: int,
    last: int,
    found: int,
    column: int,
) -> None:
    """Note a match in a column and the two that follow it. Matches come from left to right."""
    size = last - first + 1
    match = 4 * (4 * found + min(size - 2, 3))
    rows[first, column + 1] = match
    if not rows[last, column + 2]:
        rows[last, column + 2] = match
    for at in range(first, last + 1):
        if size > longest[at]:
            longest[at], rows[at, column] = size, match + (at > first) + (at == last)
