"""Trains the tagger, a conditional random field, on passages whose labels may be partial."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namesakes._util.batches import batches
from namesakes._util.compiled import compiled
from namesakes.mentions.nouns import noun_kind
from namesakes.mentions.span import LabelledSpan
from namesakes.mentions.tagger import SLOT_BITS, STEPS, feature_slots, read
from namesakes.mentions.tagger.tokens import CHINESE, LINE_END, SHAPE
from namesakes.ml.crf import BEGIN, END, INSIDE, LABELS, SCORES, SINGLE, add_weights, loss_gradient
from namesakes.ml.linear import step_rows
from namesakes.ml.weights import Arrays, training_seed
from namesakes.names.chinese_endings import ending_kind
from namesakes.records import KINDS
from namesakes.resources.cedict import senses
from namesakes.resources.lexicon import Table
from namesakes.resources.wordlists import words

LEAST_WEIGHT = 0.05  # a feature with no greater weight is dropped
_BATCH = 200  # passages
_ALL_PLACES = 0b1111
_ANY_NAME = sum(1 << 4 * label for label in range(1, LABELS - 1))
_UNMARKED = sum(_ALL_PLACES << 4 * (1 + KINDS.index(kind)) for kind in ("event", "work", "product"))

Labelled = tuple[NDArray[np.int32], NDArray[np.int64]]  # each token's row and allowed tags

RATE, DROPOUT = 0.1, 0.15
_NEGLIGIBLE = 0.004  # a token's squared error below which nothing is learned


class Passage(NamedTuple):
    """A text in which Chinese is simplified, with its names in order."""

    text: str
    names: list[LabelledSpan]
    word_starts: list[int] | None  # None: only people, bodies and places are marked, and no words


def dictionary_sorts() -> Arrays:
    """What sort of word each one of the Chinese dictionary is."""
    sorts: dict[object, int] = {}
    codes = {}
    for word, sense in senses().items():
        sense = sense.lstrip()
        part = "name" if sense[:1].isupper() else "verb" if sense.startswith("to ") else "other"
        role = "listed" if word in words("roles", "zh") else noun_kind(word)
        codes[word] = sorts.setdefault((part, role or ending_kind(word)), 1 + len(sorts))
    return Table.to_arrays("dictionary", codes)


def labelled(passages: Sequence[Passage], dictionary: Table) -> Labelled:
    parts = [_labelled(batch, dictionary) for batch in batches(passages, _BATCH)]
    rows, allowed = map(np.concatenate, zip(*parts, strict=True))
    return rows, allowed


def _labelled(passages: Sequence[Passage], dictionary: Table) -> Labelled:
    tokens, rows, offsets = read([passage.text for passage in passages], dictionary)
    han = rows[:, SHAPE] == CHINESE
    opens = ~(han & np.roll(han, 1))
    labels, free = np.ones(len(rows), np.int64), np.zeros(len(rows), bool)
    for passage, offset in zip(passages, offsets, strict=False):
        if passage.word_starts is None:
            free[slice(*tokens.starts.searchsorted([offset, offset + len(passage.text)]))] = True
        else:
            opens[tokens.starts.searchsorted(np.add(passage.word_starts, offset))] = True
        spans = np.array([name[:2] for name in passage.names], np.int64).reshape(-1, 2) + offset
        firsts, lasts = (
            tokens.ends.searchsorted(spans[:, 0] + 1),
            tokens.starts.searchsorted(spans[:, 1]),
        )
        for first, last, (*_, label) in zip(firsts, lasts, passage.names, strict=True):
            opens[first:last], opens[[first, last]], free[first:last] = False, True, False
            labels[first:last] = 1 << 4 * (1 + KINDS.index(label)) if label else _ANY_NAME
    closes = np.roll(opens, -1)
    places = np.select([opens & closes, opens, closes], [SINGLE, BEGIN, END], INSIDE)
    return rows, np.where(free, _ALL_PLACES | _UNMARKED, labels << places)


def fitted(
    rows: NDArray[np.int32], allowed: NDArray[np.int64], templates: NDArray[np.int64], epochs: int
) -> NDArray[np.int8]:
    """The weights under which each token has one of its allowed tags, as small integers."""
    ends = np.flatnonzero(rows[:, SHAPE] == LINE_END)
    lines = np.column_stack([np.append(0, ends[:-1] + 1), ends])
    lines = lines[lines[:, 0] < lines[:, 1]]
    random = np.random.default_rng(training_seed())
    order = np.concatenate([random.permutation(lines) for _ in range(epochs)])
    weights = np.zeros((1 << SLOT_BITS, SCORES), np.float32)
    weights[:, -1] = 0.3  # the spare column holds each feature's sum of squared errors
    _descend(rows, allowed, order, templates, weights, training_seed())
    weights[:, -1] = 0
    weights[np.abs(weights).max(axis=1) < LEAST_WEIGHT] = 0
    return np.rint(weights * STEPS).clip(-127, 127).astype(np.int8)


@partial(compiled, cache=False, fastmath=True)
def _descend(
    rows: NDArray[np.int32],
    allowed: NDArray[np.int64],
    lines: NDArray[np.int64],
    templates: NDArray[np.int64],
    weights: NDArray[np.float32],
    seed: int,
) -> None:
    """AdaGrad with a falling rate, over `lines`, which are ranges of tokens."""
    np.random.seed(seed)
    for step, (first, last) in enumerate(lines):
        kept = np.flatnonzero(np.random.random(templates.shape[1]) > DROPOUT)
        slots = np.ascontiguousarray(feature_slots(rows, templates, first, last)[:, kept])
        gradient = loss_gradient(add_weights(slots, weights), allowed[first:last])
        rate = RATE * min(1.0, 2 * (1 - step / len(lines)))
        for at in range(len(slots)):
            step_rows(weights, slots[at], gradient[at, : SCORES - 1], rate, _NEGLIGIBLE)
