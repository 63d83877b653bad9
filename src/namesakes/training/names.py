"""Reads what the tables about names learn from, and counts how rare each word is."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from namesakes.errors import NamesakesError
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.keys import unqualified
from namesakes.ml.weights import save_weights
from namesakes.read.encodings import lines_of
from namesakes.resources import rarity
from namesakes.text.normalize import has_han, latin, tokens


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
