"""The features of two names: whether they can be one, and how much it proves if they can."""

from functools import lru_cache
from math import log

import numpy as np
import pyarrow as pa

from namesakes._util.arrow import encode
from namesakes._util.ragged import Floats
from namesakes.cluster.profiles import Pairs, Profiles, shared_kind
from namesakes.names.matcher import COMPATIBLE, match_probability
from namesakes.names.parse import ParsedName, Word, full_names, inflects, plain_key
from namesakes.records import KINDS

Features = dict[str, Floats]  # by id, a value for each pair

_NAME_FEATURES = (
    "names_match", "name_doubt", "name_rarity", "word_rarity", "one_word", "bare_acronym",
    "omitted_words", "other_form", "other_words", "no_first", "no_last", "initial", "acronym",
    "other_script",
)  # fmt: skip
_KINDS = (None, *KINDS)
_SHARED_KINDS = np.array([[_KINDS.index(shared_kind(a, b)) for a in _KINDS] for b in _KINDS])


def _is_form(a: Word, b: Word) -> bool:
    """Whether two words sound the same, or one is a known nickname for the other."""
    is_nickname = a.letters in full_names(b.letters) or b.letters in full_names(a.letters)
    return is_nickname or a.sounds[0] == b.sounds[0]


def _is_unmatched(word: Word, name: ParsedName) -> bool:
    """Whether no word of a name begins as this one does."""
    return all(
        other.sounds[0][:1] != word.sounds[0][:1] and other.letters[0] != word.letters[0]
        for other in name.words
    )


@lru_cache(maxsize=1 << 16)
def _name_row(a: ParsedName, b: ParsedName, kind: str | None) -> tuple[float, ...]:
    chance = 1.0 if a is b else match_probability(a, b, kind)
    if chance < COMPATIBLE:
        return (0.0,) * len(_NAME_FEATURES)
    spelled = ([word for word in name.words if name.han or word.letters[1:]] for name in (a, b))
    fewer, more = sorted(spelled, key=len)
    rarities = [sum([word.rarity for word in words]) for words in (fewer, more)]
    short, long = sorted((a, b), key=lambda name: (len(name.words), not name.acronym, name.han))
    one_script, is_same = a.han == b.han, plain_key(a) == plain_key(b)
    spelled_alike = a.lang == b.lang and not (a.han or b.han or inflects(a.lang))
    is_shorter = len(fewer) < len(more) or (a.han and len(a.text) != len(b.text))
    is_part = not (a.han or b.han or short.acronym) and len(short.words) < len(long.words)
    return (
        True,
        0 if is_same else -log(chance),
        min(*rarities, 26) / 10,
        min(*[max([word.rarity for word in name.words]) for name in (a, b)], 14) / 10,
        len(short.words) == 1 and not short.han,
        short.acronym,
        min(abs(rarities[1] - rarities[0]), 20) / 10 * (one_script and is_shorter),
        one_script and not is_same,
        spelled_alike and not all(any(_is_form(x, y) for y in more) for x in fewer),
        is_part and _is_unmatched(long.words[0], short),
        is_part and _is_unmatched(long.words[-1], short),
        any(len(name.words[0].text) == 1 and not name.han for name in (a, b)),
        a.acronym != b.acronym,
        not one_script,
    )


def name_features(profiles: Profiles, pairs: Pairs) -> Features:
    """The features of the two names, computed once for each distinct pair of forms."""
    names, kinds = profiles.names, profiles.kind_codes
    codes = (pairs.left_form * len(names) + pairs.right_form) * len(_KINDS)
    rows, distinct = encode(pa.array(codes + _SHARED_KINDS[kinds[pairs.left], kinds[pairs.right]]))
    table = [
        _name_row(names[forms // len(names)], names[forms % len(names)], _KINDS[kind])
        for forms, kind in (divmod(code, len(_KINDS)) for code in distinct)
    ]
    columns = np.array(table, np.float32).reshape(-1, len(_NAME_FEATURES)).T
    return {name: values.take(rows) for name, values in zip(_NAME_FEATURES, columns, strict=True)}
