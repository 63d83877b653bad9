"""A tagger of Chinese characters, which corrects spaCy's guesses and its word boundaries.

It is a linear chain over hashed features. `training.chinese_spans` learns its weights.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from zlib import crc32

import numba
import numpy as np
from numpy.typing import NDArray

from namesakes.language.dictionary import senses
from namesakes.language.forms import has_han
from namesakes.mentions.lexicon import Fame, character_grades, fames, kind_odds
from namesakes.mentions.nouns import noun_kind
from namesakes.mentions.page import Page
from namesakes.mentions.tagging import Guess, Piece
from namesakes.paths import WEIGHTS
from namesakes.weights import load_weights

SLOTS = 1 << 18
LABELS = ("PERSON", "GPE", "ORG")
BEGIN, INSIDE, END, SINGLE = range(4)
TAGS = 1 + 4 * len(LABELS)  # 0 is outside any name; the rest are 1 + 4 * label + place
DOTS = "·‧・•．"
_LONGEST_KNOWN = 10
_LETTERS = re.compile(r"\w{2,}")

# What is known of each character. A feature joins up to three of these, each at an offset.
(CHARACTER, SHAPE, PLACE, WORD, PREVIOUS, NEXT, SORT, SPELLING, GUESS) = range(9)
(KNOWN, OPENS, CLOSES, FOREIGN, SURNAME, GIVEN, PLACE_END, NOTHING) = range(9, 17)
_TEMPLATES = [
    *([(CHARACTER, at)] for at in range(-2, 3)),
    *([(CHARACTER, at), (CHARACTER, at + 1)] for at in range(-2, 2)),
    *([(column, at)] for column in (GUESS, KNOWN, SORT) for at in (-1, 0, 1)),
    *([(column, 0), (PLACE, 0)] for column in (CHARACTER, WORD, PREVIOUS, NEXT, SPELLING, GUESS)),
    *([(column, -1), (column, 0), (column, 1)] for column in (SHAPE, PLACE, FOREIGN)),
    *([(SURNAME, at), (GIVEN, at + 1), (GIVEN, at + 2)] for at in (-2, -1, 0)),
    *([(column, 0), (GUESS, 0)] for column in (KNOWN, SORT, SPELLING, FOREIGN)),
    *([(column, 0), (PLACE, 0), (SORT, 0)] for column in (FOREIGN, SURNAME, GIVEN, PLACE_END)),
    [(OPENS, 0)],
    [(CLOSES, 0)],
    [(OPENS, 1), (PLACE, 0)],
    [(CLOSES, -1), (PLACE, 0)],
    [(CLOSES, -1), (CHARACTER, 0)],
    [(GUESS, -1), (CHARACTER, 0)],
    [(GUESS, -1), (WORD, 0)],
    [(FOREIGN, -1), (CHARACTER, 0)],
    [(SORT, -1), (SORT, 0), (PLACE, 0)],
    [(SORT, 1), (SORT, 0), (PLACE, 0)],
]
TEMPLATES = np.array([[*parts, *[(NOTHING, 0)] * (3 - len(parts))] for parts in _TEMPLATES])


def places(length: int) -> list[int]:
    return [SINGLE] if length == 1 else [BEGIN, *[INSIDE] * (length - 2), END]


def _code(*values: object) -> int:
    return crc32(repr(values).encode())


@lru_cache(maxsize=1 << 14)
def _character(character: str) -> tuple[int, ...]:
    """Its code, its shape, and its four grades as a part of names."""
    if character in DOTS:
        character = DOTS[0]
    elif character.isalnum() and not has_han(character):
        character = "0" if character.isdigit() else "A" if character.isupper() else "a"
    shape = 0 if has_han(character) else ord(character)
    return ord(character), shape, *character_grades(character)


@lru_cache(maxsize=1 << 16)
def _word(word: str) -> tuple[int, int, int]:
    """Its code, its sort by the dictionary, and the kind that its spelling suggests."""
    if not has_han(word):
        return (_code(_character(word[0])),) * 3
    sense = senses().get(word)
    odds = kind_odds((word,))
    sort = _code(min(len(word), 4), sense and sense.lstrip()[:1].isupper(), noun_kind(word))
    return _code(word), sort, _code(len(word) > 1, int(odds.argmax()), int(odds.max() * 4))


@lru_cache(maxsize=1 << 12)
def _known_code(fame: Fame, *details: int) -> int:
    return _code(fame.kind, fame.level > 0, *details)


def _known_spans(text: str) -> list[tuple[int, int, Fame]]:
    """Every stretch that the lexicon knows, the shortest first."""
    runs = [run.span() for run in _LETTERS.finditer(text)]
    spans = [
        (start, start + size)
        for size in range(2, _LONGEST_KNOWN + 1)
        for first, last in runs
        for start in range(first, last - size + 1)
    ]
    found = fames([text[start:end] for start, end in spans])
    return [(*span, fame) for span, fame in zip(spans, found, strict=True) if fame]


def observe(page: Page, piece: Piece) -> NDArray[np.int64]:
    """A row of what is known for each character of a piece."""
    text = page.text[piece.start : piece.end]
    rows = np.zeros((len(text), NOTHING + 1), np.int64)
    rows[:, [CHARACTER, SHAPE, FOREIGN, SURNAME, GIVEN, PLACE_END]] = list(map(_character, text))
    edges = sorted({0, len(text), *(start - piece.start for start in piece.word_starts)})
    lengths = np.diff(edges)
    by_word = np.array([(0, 0, 0), *(_word(text[a:b]) for a, b in pairwise(edges)), (0, 0, 0)])
    rows[:, [WORD, SORT, SPELLING]] = by_word[1:-1].repeat(lengths, axis=0)
    rows[:, PREVIOUS] = by_word[:-2, 0].repeat(lengths)
    rows[:, NEXT] = by_word[2:, 0].repeat(lengths)
    rows[:, PLACE] = [place for length in lengths.tolist() for place in places(length)]
    for start, end, label in piece.guesses:
        rows[start - piece.start : end - piece.start, GUESS] = _code(label)
        rows[start - piece.start : end - piece.start, GUESS] += places(end - start)
    word_edges = set(edges)
    for start, end, fame in _known_spans(text):
        size, whole_words = min(end - start, 4), start in word_edges and end in word_edges
        rows[start, OPENS] = rows[end - 1, CLOSES] = _known_code(fame, size, whole_words)
        if whole_words or size > 2:
            rows[start:end, KNOWN] = _known_code(fame, size, whole_words)
            rows[start:end, KNOWN] += places(end - start)
    return rows


@numba.njit(cache=True)  # type: ignore[untyped-decorator]
def hash_features(rows: NDArray[np.int64], templates: NDArray[np.int64]) -> NDArray[np.int32]:
    slots = np.empty((len(rows), len(templates)), np.int32)
    for at in range(len(rows)):
        for index in range(len(templates)):
            value = index + 1
            for column, offset in templates[index]:
                part = rows[at + offset, column] if 0 <= at + offset < len(rows) else 1
                value = (value * 1_000_003 + part) * 48_271 % 2_147_483_647
            slots[at, index] = value % SLOTS
    return slots


@numba.njit(cache=True)  # type: ignore[untyped-decorator]
def best_tags(scores: NDArray[np.float32], transitions: NDArray[np.float32]) -> NDArray[np.int64]:
    """Viterbi's path. A line starts and ends as if beside a character outside any name."""
    best = transitions[0] + scores[0]
    came_from = np.zeros(scores.shape, np.int64)
    for at in range(1, len(scores)):
        reached = np.full(TAGS, -np.inf, np.float32)
        for before in range(TAGS):
            for tag in range(TAGS):
                if best[before] + transitions[before, tag] > reached[tag]:
                    reached[tag] = best[before] + transitions[before, tag]
                    came_from[at, tag] = before
        best = reached + scores[at]
    tags = np.zeros(len(scores), np.int64)
    tags[-1] = (best + transitions[:, 0]).argmax()
    for at in range(len(scores) - 1, 0, -1):
        tags[at - 1] = came_from[at, tags[at]]
    return tags


@cache
def _model() -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    arrays = load_weights(WEIGHTS / "chinese_spans.npz")
    return arrays["features"], arrays["transitions"]


def retag(page: Page, piece: Piece) -> Iterator[Guess]:
    """The people, places and organisations of a Chinese piece."""
    weights, transitions = _model()
    scores = weights[hash_features(observe(page, piece), TEMPLATES)].sum(axis=1, dtype=np.float32)
    start = piece.start
    for at, tag in enumerate(best_tags(scores, transitions).tolist(), piece.start):
        label, place = divmod(tag - 1, 4)
        if tag and place in (BEGIN, SINGLE):
            start = at
        if tag and place in (END, SINGLE):
            yield Guess(start, at + 1, LABELS[label])
