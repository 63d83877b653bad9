"""Trains the models of names: how rare each word is, and the transliterator."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from namesakes._util.compiled import compiled
from namesakes._util.ragged import Floats, Ints
from namesakes.errors import NamesakesError
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.keys import unqualified
from namesakes.ml import linear
from namesakes.ml.weights import save_weights, training_seed
from namesakes.names.transliterate import (
    LONGEST_PIECE,
    SLOTS,
    STEPS,
    SpellingModel,
    around,
    as_letters,
    as_word,
    behind,
    options,
    piece_of,
    slot,
    weigh,
)
from namesakes.read.encodings import lines_of
from namesakes.resources import rarity
from namesakes.text.normalize import has_han, latin, tokens

ROUNDS = 6  # of expectation maximisation
EPOCHS = 4
RATE = 0.13
_FIRST_SQUARE = 0.1  # where AdaGrad's sum starts; it stays zero for a weight that may not move
_LEAST_USES = 2  # of a piece by a syllable; rarer ones come from wrong pairs
_LEAST_CHANCE = -4.0  # the mean log chance of a piece, under which a pair is taken for a wrong one
_LEAST_LETTER = 0.015  # as a chance in any name, so that an odd spelling is no evidence in itself

_Example = tuple[Ints, Ints]  # a word and its letters


def names_of(kb: KnowledgeBase) -> Iterator[str]:
    """Each entry's own name, and its Chinese one."""
    for entry in kb:
        yield from map(unqualified, {entry.name, entry.labels.get("zh", entry.name)})


def read_spellings(path: Path) -> list[tuple[str, str]]:
    """A file whose lines have a word, a tab and the word's Chinese spelling."""
    rows = [line.split("\t") for line in lines_of(path) if "\t" in line]
    if not rows:
        raise NamesakesError(f"{path} has no line with a word, a tab and a spelling")
    return [(word, chinese) for word, chinese, *_ in rows]


def train_rarity(names: Iterable[str], out: Path) -> None:
    """Counts words, and in Chinese names characters, each against the names of its own script."""
    counts: dict[bool, Counter[str]] = {False: Counter(), True: Counter()}
    totals: Counter[bool] = Counter()
    for name in names:
        han = has_han(name)
        counts[han].update(set("".join(tokens(name)) if han else map(latin, tokens(name))))
        totals[han] += 1
    shares = np.zeros(rarity.SLOTS)
    for han, counted in counts.items():
        for word, count in counted.items():
            shares[rarity.slot(word)] += count / totals[han]
    commonness = np.log1p(shares * np.exp(rarity.UNSEEN)).clip(max=rarity.UNSEEN) * rarity.STEPS
    save_weights(out, {"commonness": commonness.round().astype(np.uint8)})


@compiled
def _count_uses(word: Ints, letters: Ints, known: Floats, uses: Floats, first: bool) -> None:
    """The forward-backward algorithm. Adds to the uses of each piece, and of each syllable."""
    size = len(letters)
    steps = np.zeros((len(word), size + 1, size + 1))
    forward, backward = np.zeros((len(word) + 1, size + 1)), np.zeros((len(word) + 1, size + 1))
    forward[0, 0] = backward[-1, -1] = 1
    for at in range(len(word)):
        for start in range(size + 1):
            for end in range(start, min(start + LONGEST_PIECE, size) + 1):
                chance = known[slot(0, word[at, 1], piece_of(letters, start, end))]
                chance /= known[slot(1, word[at, 1], 0)] + 1
                steps[at, start, end] = 0.3 ** abs(end - start - 2) if first else chance
                forward[at + 1, end] += forward[at, start] * steps[at, start, end]
    for at in range(len(word) - 1, -1, -1):
        for start in range(size + 1):
            for end in range(start, min(start + LONGEST_PIECE, size) + 1):
                onward = steps[at, start, end] * backward[at + 1, end]
                backward[at, start] += onward
                share = forward[at, start] * onward / (forward[-1, -1] + 1e-99)
                uses[slot(0, word[at, 1], piece_of(letters, start, end))] += share
                uses[slot(1, word[at, 1], 0)] += share


@compiled
def _best_steps(word: Ints, letters: Ints, known: Floats) -> Ints:
    """Each character's piece and the letters before it; nothing for a wrong pair."""
    best = np.full((len(word) + 1, len(letters) + 1), -np.inf)
    origins = np.zeros(best.shape, np.int64)
    best[0, 0] = 0
    for at in range(len(word)):
        for start in range(len(letters) + 1):
            for end in range(start, min(start + LONGEST_PIECE, len(letters)) + 1):
                others = known[slot(0, word[at, 1], piece_of(letters, start, end))] - 0.9
                step = np.log(max(others, 1e-3) / (known[slot(1, word[at, 1], 0)] + 1))
                if best[at, start] + step > best[at + 1, end]:
                    best[at + 1, end], origins[at + 1, end] = best[at, start] + step, start
    right = best[-1, -1] > _LEAST_CHANCE * (len(word) + 1)
    steps, end = np.zeros((len(word) * right, 2), np.int64), len(letters)
    for at in range(len(steps) - 1, -1, -1):
        start = origins[at + 1, end]
        steps[at, 0], steps[at, 1] = (
            piece_of(letters, start, end),
            piece_of(letters, start - 4, start),
        )
        end = start
    return steps


@partial(compiled, cache=False)
def _learn(model: SpellingModel, squares: Floats, word: Ints, steps: Ints, rate: float) -> None:
    """A step of AdaGrad for each character. Only a weight that was ever right moves."""
    chances = np.empty(len(model.pieces))
    for at in range(len(steps)):
        rows, priors = options(model, word, at, 0.0)
        right = model.pieces[rows] == steps[at, 0]
        if not right.any():
            continue
        slots = behind(word, at, steps[at, 1])
        weigh(model.weights, slots, rows, priors, chances)
        for choice in range(len(rows)):
            gradient = chances[choice] - right[choice]
            for context in around(word, at) + slots:
                place = (context + rows[choice]) & (SLOTS - 1)
                if right[choice] and not squares[place]:
                    squares[place] = _FIRST_SQUARE
                if squares[place]:
                    linear.step(model.weights, squares, place, gradient, STEPS * rate)


def _align(examples: list[_Example]) -> list[_Example]:
    known = np.zeros(SLOTS)
    for done in range(ROUNDS):
        uses = np.zeros(SLOTS)
        for word, letters in examples:
            _count_uses(word, letters, known, uses, not done)
        known = uses
    return [(word, _best_steps(word, letters, known)) for word, letters in examples]


def _background(names: Iterable[Ints]) -> NDArray[np.float32]:
    """Letter trigrams, backed off to bigrams. Zero stands before and after a name."""
    stream = np.concatenate([part for name in names for part in ([0, 0], name, [0])])
    counts = np.zeros((32, 32, 32))
    np.add.at(counts, (stream[:-2], stream[1:-1], stream[2:]), 1)
    counts[:, 0, 0] = 0
    pairs = counts.sum(axis=0) + 0.5
    counts += 10 * pairs / pairs.sum(axis=1, keepdims=True)
    chances = (counts / counts.sum(axis=2, keepdims=True)).clip(_LEAST_LETTER)
    return np.asarray(np.log(chances).ravel(), np.float32)


def _untrained(aligned: list[_Example], syllables: list[str]) -> tuple[Ints, Ints, Ints]:
    """The pieces that each syllable can stand for. Its own pinyin is always one."""
    uses = Counter(
        pair
        for word, steps in aligned
        for pair in zip(word[:, 1].tolist(), steps[:, 0].tolist(), strict=False)
    )
    for number, own in enumerate(map(as_letters, syllables)):
        uses[number, piece_of(own, 0, min(len(own), LONGEST_PIECE))] += _LEAST_USES
    owners, pieces = np.array(sorted(pair for pair, n in uses.items() if n >= _LEAST_USES)).T
    distinct, choices = np.unique(pieces, return_inverse=True)
    return owners.searchsorted(np.arange(len(syllables) + 1)), choices, distinct


def train_transliteration(pairs: Iterable[tuple[str, str]], out: Path) -> None:
    """Learns from pairs of a word in Latin letters and its Chinese spelling."""
    syllables = sorted({"", *(latin(chr(code)) for code in range(0x4E00, 0xA000))})
    numbers = {syllable: number for number, syllable in enumerate(syllables)}
    joined = [("".join(tokens(chinese)), latin("".join(tokens(word)))) for word, chinese in pairs]
    joined = [(chinese, letters) for chinese, letters in joined if chinese and letters.isalpha()]
    examples = [(as_word(chinese, numbers), as_letters(letters)) for chinese, letters in joined]
    if not examples:
        raise NamesakesError("No line has both a word in Latin letters and a Chinese spelling")
    aligned, background = _align(examples), _background(letters for _, letters in examples)
    model = SpellingModel(*_untrained(aligned, syllables), np.zeros(SLOTS, np.float32), background)
    squares, random = np.zeros(SLOTS), np.random.default_rng(training_seed())
    for epoch in range(EPOCHS + 1):  # the first finds the weights that may move
        for row in random.permutation(len(aligned)).tolist():
            word, steps = aligned[row]
            _learn(model, squares, word, steps, RATE * bool(epoch))
        if not epoch:
            squares[squares > 0] = _FIRST_SQUARE
    stored = model._replace(weights=model.weights.round().clip(-127, 127).astype(np.int8))
    save_weights(out, stored._asdict() | {"syllables": np.array(syllables)})
