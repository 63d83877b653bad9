"""Trains the name matcher: first its model of words, then those of names, which build on it."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain
from typing import Any

import numpy as np

from namesakes.errors import NamesakesError
from namesakes.ml.linear import softmax_regression
from namesakes.ml.trees import Forest
from namesakes.ml.weights import training_seed
from namesakes.names.model import (
    COLUMNS,
    FORESTS,
    SLOTS,
    WORDS,
    Model,
    Row,
    by_length,
    in_order,
    kind_code,
    slots,
)
from namesakes.names.name_features import omissions
from namesakes.names.parse import ParsedName, Word, inflects, parse_name, parse_word
from namesakes.names.word_features import Setting, edits, may_be_one
from namesakes.training.matcher.bodies import body_pairs
from namesakes.training.matcher.chinese import chinese_pairs
from namesakes.training.matcher.people import personal_pairs
from namesakes.training.matcher.sources import Bearer, Pair
from namesakes.training.matcher.words import SYLLABIC, word_pairs

log = logging.getLogger(__name__)

_FEWEST = 100  # people, and other entries
_TREES: dict[str, Any] = {
    "num_iterations": 100,
    "learning_rate": 0.16,
    "num_leaves": 31,
    "min_data_in_leaf": 30,
    "lambda_l2": 5.0,
    "max_bin": 63,
}
# More of these never counts against a pair, or never for it.
_FAVOURABLE = {
    "edit_weight", "nickname_share", "share_a_formal_name", "share_a_reading", "weakest", "joint",
    "surname_probability", "same_rarity", "whole_words", "omission_weight", "shared",
    "dictionary_agrees", "surname_odds", "foreign_grade", "least_foreign_grade", "second_surname",
    "omitted_second_surname", "same_letters", "by_next_key",
}  # fmt: skip
_UNFAVOURABLE = {
    "letter_edits", "scanned_edits", "sound_edits", "stem_edits", "stem_distance", "gender_gap",
    "consonant_edits", "compass_words", "omitted_first", "omitted_inner", "omitted_last",
    "disorder", "omits_first_word", "omits_last_word", "initial_for_last", "first_initial_for_last",
    "turned_givenness", "surname_is_nickname", "forms_differ", "respelled_acronym", "distance",
    "omitted_telling", "omitted_compass", "outline_edits",
    "other_pinyin", "skips_middle_name", "only_short_has_number", "only_long_has_number",
}  # fmt: skip


def _forest(name: str, rows: Sequence[Row], labels: Sequence[bool]) -> Forest:
    log.info("%s: %d pairs, of which %d match", name, len(rows), sum(labels))
    directions = [(column in _FAVOURABLE) - (column in _UNFAVOURABLE) for column in COLUMNS[name]]
    table = np.array(rows, np.float32)
    return Forest.fit(table, np.array(labels), monotone_constraints=directions, **_TREES)


def _term_weights(terms: Sequence[list[str]], labels: Sequence[bool]) -> list[float]:
    """The log odds of each slot, by one pass of logistic regression."""
    weights = softmax_regression(
        np.array(slots(chain.from_iterable(terms)), np.int32),
        np.array([0, *accumulate(map(len, terms))]),
        np.array(labels, np.int64),
        np.ones(len(terms)),
        np.random.default_rng(training_seed()).permutation(len(terms)),
        (SLOTS, 2),
        0.12,
    )
    return list((weights[:, 1] - weights[:, 0]).astype(np.float16).tolist())


def _parsed_words(pair: Pair) -> tuple[Word, Word, Setting]:
    endings = [lang if inflects(lang) else None for lang in pair.langs]
    personal, foreign = pair.kind in ("person", SYLLABIC), pair.langs[0] != pair.langs[1]
    setting = Setting(personal, foreign, any(endings), pair.kind == SYLLABIC)
    return *by_length(*map(parse_word, pair[:2], endings)), setting


def _word_model(pairs: Iterable[Pair]) -> Model:
    parsed = [(_parsed_words(pair), pair.same) for pair in pairs]
    near = [(words, same) for words, same in parsed if words[0].letters[1:] and may_be_one(*words)]
    labels = [same for _, same in near]
    model = Model({}, _term_weights([edits(*words) for words, _ in near], labels), [])
    model.forests[WORDS] = _forest(WORDS, [model.word_row(*words) for words, _ in near], labels)
    return model


def _parsed(pair: Pair) -> tuple[ParsedName, ParsedName, str]:
    return *in_order(*map(parse_name, pair[:2], pair.langs)), pair.kind


def _omission_weights(model: Model, pairs: Sequence[Pair]) -> list[float]:
    aligned = [(model.alignment(*_parsed(pair)), pair) for pair in pairs]
    found = [(omissions(it[0], kind_code(pair.kind)), pair.same) for it, pair in aligned if it]
    return _term_weights([terms for terms, _ in found], [same for _, same in found])


def train_matcher(bearers: Sequence[Bearer], spellings: Sequence[tuple[str, str]]) -> Model:
    """`spellings` are words and their Chinese transliterations."""
    people = [bearer for bearer in bearers if bearer.kind == "person"]
    things = [bearer for bearer in bearers if bearer.kind != "person"]
    if min(len(people), len(things)) < _FEWEST:
        raise NamesakesError(f"The matcher needs {_FEWEST} people, and as many other named entries")
    words = word_pairs(bearers, spellings)
    model, bodies = _word_model(words), list(body_pairs(things, words))
    model.omission_weights = _omission_weights(model, bodies)
    rows, labels = defaultdict(list), defaultdict(list)
    for pair in chain(bodies, personal_pairs(people, words), chinese_pairs(people, things)):
        if found := model.row(*_parsed(pair)):
            rows[found[0]].append(found[1])
            labels[found[0]].append(pair.same)
    model.forests |= {name: _forest(name, rows[name], labels[name]) for name in FORESTS[1:]}
    return model
