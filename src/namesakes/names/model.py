"""The matcher's learned parts: a forest for words, and one for each sort of name."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from math import exp
from pathlib import Path
from typing import Self
from zlib import crc32

import numpy as np

from namesakes.ml.trees import Forest
from namesakes.ml.weights import WEIGHTS, Arrays, load_weights, save_weights
from namesakes.names.align import Alignment, align
from namesakes.names.chinese_features import CHINESE_COLUMNS, align_chinese, chinese_features
from namesakes.names.name_features import (
    BodyFeatures,
    PersonFeatures,
    SharedFeatures,
    body_features,
    omissions,
    person_features,
    shared_features,
)
from namesakes.names.parse import ParsedName, Word, inflects
from namesakes.names.parts import body_parts, personal_parts
from namesakes.names.word_features import Setting, WordFeatures, edits, may_be_one, word_features

SHIPPED = WEIGHTS / "matcher.npz"
WORDS, PEOPLE, BODIES, CHINESE = FORESTS = ("words", "people", "bodies", "chinese")
COLUMNS = {
    WORDS: ("edit_weight", *WordFeatures._fields),
    PEOPLE: (*SharedFeatures._fields, *PersonFeatures._fields),
    BODIES: (*SharedFeatures._fields, *BodyFeatures._fields, "omission_weight"),
    CHINESE: CHINESE_COLUMNS,
}
SLOTS = 1 << 16
_KIND_CODES = {"person": 0, "organization": 1, "location": 2}

Row = Sequence[float]


def kind_code(kind: str) -> int:
    return _KIND_CODES.get(kind, len(_KIND_CODES))


def slots(terms: Iterable[str]) -> list[int]:
    return [crc32(term.encode()) % SLOTS for term in terms]


def _total(weights: list[float], terms: list[str]) -> float:
    return sum([weights[slot] for slot in slots(terms)])


def by_length(a: Word, b: Word) -> tuple[Word, Word]:
    ours, theirs = (len(a.letters), a.letters, a.sounds), (len(b.letters), b.letters, b.sounds)
    return (a, b) if ours <= theirs else (b, a)


def _rank(name: ParsedName) -> tuple[bool, int, int, str, str]:
    return not name.han, len(name.words), len(name.text), name.written, name.lang


def in_order(a: ParsedName, b: ParsedName) -> tuple[ParsedName, ParsedName]:
    """The one in Chinese characters first, and else the shorter."""
    return (a, b) if _rank(a) <= _rank(b) else (b, a)


def _disagree(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    """Whether each name has a number that the other lacks."""
    return bool(ours and theirs) and not ({*ours} <= {*theirs} or {*theirs} <= {*ours})


class Model:
    """The weights are log odds, by slot, of an edit within a word and of an omitted word."""

    def __init__(
        self, forests: dict[str, Forest], edit_weights: list[float], omission_weights: list[float]
    ) -> None:
        self.forests, self.edit_weights, self.omission_weights = (
            forests,
            edit_weights,
            omission_weights,
        )
        self.word_probability = lru_cache(maxsize=1 << 18)(self._word_probability)

    def probability(self, forest: str, row: Row) -> float:
        return 1 / (1 + exp(-self.forests[forest].log_odds(np.array([row], np.float32))[0]))

    def word_row(self, a: Word, b: Word, setting: Setting) -> Row:
        return _total(self.edit_weights, edits(a, b, setting)), *word_features(a, b, setting)

    def _word_probability(self, a: Word, b: Word, setting: Setting) -> float:
        a, b = by_length(a, b)
        if len(a.letters) < 2 or not may_be_one(a, b, setting):
            return 0
        return self.probability(WORDS, self.word_row(a, b, setting))

    def alignment(
        self, a: ParsedName, b: ParsedName, kind: str
    ) -> tuple[Alignment, Setting] | None:
        """That of two names in letters, if they have one."""
        personal = kind == "person"
        ours, theirs = map(personal_parts if personal else body_parts, (a, b))
        if _disagree(ours.numbers, theirs.numbers):
            return None
        foreign = a.lang != b.lang or a.text.isascii() != b.text.isascii()
        syllabic = ours.in_syllables and theirs.in_syllables
        syllabic |= min(len(a.words), len(b.words)) == 1 and (
            ours.in_syllables or theirs.in_syllables
        )
        setting = Setting(personal, foreign, inflects(a.lang) or inflects(b.lang), syllabic)
        found = align(ours, theirs, setting, self.word_probability)
        return (found, setting) if found else None

    def row(self, a: ParsedName, b: ParsedName, kind: str) -> tuple[str, Row] | None:
        """The forest for two names `in_order` and their features; None if they do not align."""
        code = kind_code(kind)
        if a.han:
            if _disagree(a.ordinals, b.ordinals):
                return None
            match = align_chinese(a, b, kind == "person")
            return (CHINESE, chinese_features(a, b, match, code)) if match else None
        if not (aligned := self.alignment(a, b, kind)):
            return None
        found, setting = aligned
        shared = shared_features(found, setting)
        if setting.personal:
            return PEOPLE, (*shared, *person_features(found, setting))
        omitted = _total(self.omission_weights, omissions(found, code))
        return BODIES, (*shared, *body_features(found, code), omitted)

    def save(self, path: Path) -> None:
        arrays: Arrays = {
            "weights": np.array([self.edit_weights, self.omission_weights], np.float16)
        }
        for name, forest in self.forests.items():
            arrays |= forest.to_arrays(name)
        save_weights(path, arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        arrays = load_weights(path)
        forests = {name: Forest.from_arrays(arrays, name) for name in FORESTS}
        return cls(forests, *arrays["weights"].tolist())


@cache
def shipped_model() -> Model:
    return Model.load(SHIPPED)
