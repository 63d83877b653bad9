"""Trains the table of which words stand beside which types of entity."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from namesakes.evaluate.gold import GoldDocument
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry_types import classify
from namesakes.link.usage import STEPS, type_key, word_key
from namesakes.ml.weights import save_weights
from namesakes.training.linker.passages import passages

WORDS, TYPES = 4000, 200
SMOOTHING = 2.0
_LAST_WORD, _FIRST_WORD = re.compile(r"(\w+) ?$"), re.compile(r" ?(\w+)")


def train_usage(pages: Sequence[GoldDocument], kb: KnowledgeBase, out: Path) -> None:
    """Learn from the anchor corpus, less the pages that the linker trains on."""
    held_out = {passage.document.id for passage in passages(pages)}
    pages = [page for page in pages if page.document.id not in held_out]
    entries = kb.get({anchor.kb for page in pages for anchor in page.mentions if anchor.kb})
    types = {title: type_key(classify(entry)[1]) for title, entry in entries.items()}
    pairs: Counter[tuple[int, int]] = Counter()
    for page in pages:
        text = page.document.text
        for anchor in page.mentions:
            if (key := types.get(anchor.kb or "")) and text[anchor.start].isupper():
                before = _LAST_WORD.search(text, max(0, anchor.start - 20), anchor.start)
                after = _FIRST_WORD.match(text, anchor.end)
                for side, found in (("before", before), ("after", after)):
                    pairs[word_key(side, found[1].lower() if found else ""), key] += 1
    word_keys = [key for key, _ in Counter(word for word, _ in pairs.elements()).most_common(WORDS)]
    type_keys = [key for key, _ in Counter(key for _, key in pairs.elements()).most_common(TYPES)]
    counts = np.array([[pairs[word, key] for key in type_keys] for word in word_keys])
    by_chance = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    associations = np.log((counts + SMOOTHING) / (by_chance + SMOOTHING))
    arrays = {
        "words": np.array(word_keys, np.uint32),
        "types": np.array(type_keys, np.uint32),
        "associations": np.rint(associations * STEPS).astype(np.int8),
    }
    save_weights(out, arrays)
