"""Middle names and numbers, by which writers tell namesakes apart: Tom Lee, Tom Ross Lee.

Whole clusters are compared, since it is a habit of writing one that says most.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from namesakes._util.ragged import Floats, Ints, spread
from namesakes.cluster.full_names import given_gender
from namesakes.cluster.name_features import Features
from namesakes.cluster.profiles import Profiles
from namesakes.names.name_features import second_surname
from namesakes.names.parse import ParsedName
from namesakes.names.parts import is_patronymic, personal_parts

_SECOND_SURNAME = 0.2  # the share of its words' bearers with one, at which a name has one too


class _Shape(NamedTuple):
    """What a full name in letters has between its given name and its surname, and after them."""

    nothing: bool = False
    initials: bool = False
    middle_name: bool = False
    number: bool = False
    is_womans: bool = False


@lru_cache(maxsize=1 << 17)
def _shape(name: ParsedName) -> _Shape:
    parts = personal_parts(name)
    if name.han or parts.in_syllables or len(parts.words) < 2:
        return _Shape()
    has_two_surnames = second_surname(word.letters for word in parts.words) > _SECOND_SURNAME
    inner = parts.words[1 : -1 - (has_two_surnames and len(parts.words[-2].letters) > 1)]
    middle = [word for word in inner if not (word.text in parts.particles or is_patronymic(word))]
    spelled, is_womans = any(word.letters[1:] for word in middle), given_gender(name) == "female"
    return _Shape(not middle, bool(middle) and not spelled, spelled, bool(parts.numbers), is_womans)


def _shares(profiles: Profiles, sides: Ints) -> Floats:
    """For each field of a _Shape, its share of the chains of each of these people."""
    forms, fields = profiles.bags["forms"], len(_Shape._fields)
    whose, at = spread(forms.offsets[sides.ravel()], forms.sizes[sides.ravel()])
    used, rows = np.unique(forms.items[at], return_inverse=True)
    shapes = np.array([_shape(profiles.names[form]) for form in used.tolist()], np.float32)
    weighted = shapes.reshape(-1, fields)[rows].T * forms.weights[at]
    sums = np.array([np.bincount(whose, it, sides.size) for it in weighted], np.float32)
    shares: Floats = sums.reshape(fields, *sides.shape).clip(max=1)
    return shares * (profiles.personal[sides] >= 0.5)


def unseen_middles(profiles: Profiles, rows: Ints, partners: Ints) -> Floats:
    """The chance that a chain of each row has a middle name or initial, and its partner's none."""
    nothing, initials, middle_name, *_ = _shares(profiles, np.stack([rows, partners]))
    chances: Floats = (initials + middle_name)[0] * nothing[1]
    return chances


def middle_features(profiles: Profiles, left: Ints, right: Ints) -> Features:
    """The chances that a chain of each side shows each difference, or that both have a middle."""
    sides = np.stack([left, right])
    nothing, initials, middle_name, number, is_womans = _shares(profiles, sides)
    middle, sizes = initials + middle_name, profiles.size[sides].astype(np.float32)
    lacks = nothing * middle_name[::-1]
    return {
        "same_middle": middle.prod(axis=0),
        "no_middle_initial": (nothing * initials[::-1]).sum(axis=0),
        "no_middle_name": lacks.sum(axis=0),
        "usually_no_middle_name": (lacks * sizes).sum(axis=0) / sizes.sum(axis=0),
        "mans_middle_name": lacks.sum(axis=0) * (1 - is_womans.max(axis=0)),  # sons bear his name
        "one_numbered": np.abs(number[0] - number[1]) * (nothing + middle).prod(axis=0),
    }
