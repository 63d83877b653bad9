"""Trains the lexicon that finding mentions leans on, from a knowledge base built from Wikipedia."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from math import log, log1p
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Entry
from namesakes.kb.entry_types import classify
from namesakes.kb.keys import unqualified
from namesakes.ml.linear import softmax_regression
from namesakes.ml.weights import save_weights, training_seed
from namesakes.records import KINDS, Kind
from namesakes.resources.cedict import senses
from namesakes.resources.lexicon import CASING_STEPS, SCALE, SLOTS, NamePrior, Table, spelling_slots
from namesakes.text.normalize import core, has_han, simplified, tokens

LEVELS = (4, 20, 150)  # the links and translations that each level of fame takes
LEAST_MASS = 2.0
SURNAME_SHARE = 0.4  # of a person's fame
KIND_WEIGHTS: dict[Kind, float] = {"work": 0.25, "organization": 2.0, "other": 0.5}  # as in news
# A word between small words, where neither a sentence's start nor a longer name gives it a capital.
_WITHIN_SENTENCE = re.compile(r" [a-z]++,?(?= ([A-Za-z]{2,}+)(?: [a-z]|[,.]))")


class Example(NamedTuple):
    words: tuple[str, ...]
    kind: Kind | None
    mass: float
    whole: bool


def _examples(entry: Entry) -> Iterator[Example]:
    """An entry's English and Chinese names, and a person's surname."""
    kind = classify(entry)[0]
    mass = 1 + (entry.inlinks or 0) + (entry.languages or 0) / 2
    titles = [entry.name, entry.labels.get("zh", "")]
    parsed = {}
    for name in [*entry.aliases, *titles]:
        plain = unqualified(name)
        parsed[tuple(core(tokens(plain)))] = mass if name in titles else mass / 3
    for words, share in parsed.items():
        if 0 < len(words) <= 8:
            yield Example(words, kind, share, True)
            if kind == "person" and 1 < len(words) < 4 and len(words[-1]) > 1:
                yield Example(words[-1:], kind, share * SURNAME_SHARE, False)


def _names(examples: Iterable[Example]) -> dict[str, int]:
    masses: dict[str, Counter[Kind | None]] = defaultdict(Counter)
    whole = set()
    for example in examples:
        key = "".join(example.words)
        masses[key][example.kind] += example.mass  # type: ignore[assignment]
        if example.whole:
            whole.add(key)
    codes = {}
    for key, by_kind in masses.items():
        [(kind, mass)] = by_kind.most_common(1)
        if by_kind.total() >= LEAST_MASS:
            level = sum(by_kind.total() >= least for least in LEVELS)
            leading = kind if mass > 0.7 * by_kind.total() else None
            codes[key] = NamePrior(leading, level, key in whole).code()
    return codes


def _given_names(examples: Iterable[Example]) -> dict[str, int]:
    people = [words for words, kind, _, _ in examples if kind == "person" and len(words) > 1]
    first, last = (Counter(words[index] for words in people) for index in (0, -1))
    return {word: 1 for word, count in first.items() if count > 1 + last[word]}


def _casing(counts: Counter[str]) -> dict[str, int]:
    return {
        word: round(CASING_STEPS * count / (count + counts[word.title()] + counts[word.upper()]))
        for word, count in counts.items()
        if count > 1 and word.islower()
    }


def _characters(examples: Iterable[Example], texts: Iterable[str]) -> dict[str, int]:
    """Grades characters as parts of foreign names, surnames, given names and places."""
    parts: list[Counter[str]] = [Counter() for _ in range(4)]
    for words, kind, _, whole in examples:
        if whole and has_han(words[0]):
            if kind == "person" and len(words) > 1:
                parts[0].update("".join(words))
            elif kind == "person" and len(words[0]) <= 3:
                parts[1].update(words[0][0])
                parts[2].update(words[0][1:])
            elif kind == "location":
                parts[3].update(words[0][-1])
    running = Counter(chain.from_iterable(map(simplified, texts)))
    codes: Counter[str] = Counter()
    for index, part in enumerate(parts):
        scale = running.total() / max(part.total(), 1)
        for character, count in part.items():
            odds = log(scale * count / (running[character] + 20)) if count > 1 else -9
            codes[character] |= sum(odds > least for least in (-0.7, 0.5, 1.7)) << 2 * index
    return dict(codes)


def _spelling(examples: Iterable[Example]) -> NDArray[np.int8]:
    labelled = [(example, example.kind) for example in examples if example.kind]
    slots = [spelling_slots(example.words) for example, _ in labelled]
    importance = [log1p(example.mass) / 2 * KIND_WEIGHTS.get(kind, 1) for example, kind in labelled]
    random = np.random.default_rng(training_seed())
    weights = softmax_regression(
        np.fromiter(chain.from_iterable(slots), np.int32),
        np.cumsum([0, *map(len, slots)]),
        np.array([KINDS.index(kind) for _, kind in labelled]),
        np.array(importance),
        np.concatenate([random.permutation(len(slots)) for _ in range(2)]),
        shape=(SLOTS, len(KINDS)),
        rate=0.25,
    )
    weights[np.abs(weights) < 0.08] = 0
    return np.rint(weights * SCALE).clip(-127, 127).astype(np.int8)


def _read(kb: KnowledgeBase) -> tuple[list[Example], Counter[str]]:
    """The names of the entries, and the words within the sentences of their leads."""
    examples: list[Example] = []
    written: Counter[str] = Counter()
    for entry in kb:
        examples += _examples(entry)
        written.update(_WITHIN_SENTENCE.findall(entry.text or ""))
    return examples, written


def train_lexicon(kb: KnowledgeBase, texts: Mapping[str, Iterable[str]], out: Path) -> None:
    """Learn known names, kinds by spelling, English casing and Chinese name characters."""
    examples, written = _read(kb)
    for text in texts["en"]:
        written.update(_WITHIN_SENTENCE.findall(text))
    common = (word for word, sense in senses().items() if sense[:1].islower())
    plain_words = [Example((word,), "other", 1, True) for word in common]
    arrays = Table.to_arrays("names", _names(examples))
    arrays |= Table.to_arrays("given", _given_names(examples))
    arrays |= Table.to_arrays("casing", _casing(written))
    arrays |= Table.to_arrays("characters", _characters(examples, texts["zh"]))
    save_weights(out, arrays | {"spelling": _spelling(examples + plain_words)})
