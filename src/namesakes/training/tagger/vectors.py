"""Pretrained word vectors, made small enough to ship. They are Explosion's, under CC0."""

from pathlib import Path

import numpy as np
from spacy.vocab import Vocab

from namesakes.ml.weights import Arrays
from namesakes.resources.lexicon import Table
from namesakes.resources.spacy_models import locate_model
from namesakes.text.normalize import HAN_RUN, name_key

MODELS = {"en": "en_core_web_lg", "zh": "zh_core_web_md"}
SIZES = {"en": 128, "zh": 64}
STEPS = 2.5  # of a stored number in one standard deviation; few, so that they compress
_LONGEST_CHINESE_WORD = 8


def word_vectors(lang: str) -> Arrays:
    """A table of folded words, and their vectors' principal components. Row 0 is no word's."""
    vocabulary = Vocab().from_disk(Path(locate_model(MODELS[lang]), "vocab"))
    rows: dict[str, int] = {}
    for key, row in vocabulary.vectors.key2row.items():  # the commonest spelling comes first
        word = vocabulary.strings[key]
        chinese = HAN_RUN.fullmatch(word) and len(word) <= _LONGEST_CHINESE_WORD
        if chinese if lang == "zh" else word.isalpha():
            rows.setdefault(name_key(word), row)
    kept, numbers = np.unique(list(rows.values()), return_inverse=True)
    vectors = np.asarray(vocabulary.vectors.data)[kept]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    vectors -= vectors.mean(axis=0)
    _, axes = np.linalg.eigh(vectors.T @ vectors)
    reduced = vectors @ axes[:, -SIZES[lang] :]
    stored = np.rint(reduced * STEPS / reduced.std()).clip(-127, 127).astype(np.int8)
    table = Table.to_arrays("words", dict(zip(rows, (numbers + 1).tolist(), strict=True)))
    return table | {"vectors": np.pad(stored, ((1, 0), (0, 0)))}
