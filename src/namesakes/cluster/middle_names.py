"""Middle names and numbers, by which writers tell namesakes apart: Ann Lee, Ann Maria Lee.

Whole clusters are compared, since it is a habit of writing one that says most.
"""

from functools import lru_cache

import numpy as np

from namesakes._util.ragged import Ints, spread
from namesakes.cluster.name_features import Features
from namesakes.cluster.profiles import Profiles
from namesakes.names.parse import ParsedName
from namesakes.names.parts import is_patronymic, personal_parts
from namesakes.resources.personal_names import word_use

_SECOND_SURNAME = 0.2  # the share of a word's bearers with one, at which it is no middle name


@lru_cache(maxsize=1 << 17)
def _shape(name: ParsedName) -> tuple[bool, bool, bool, bool]:
    """Whether a full name is plain, has only initials within, has more, and has any middle."""
    parts = personal_parts(name)
    if name.han or parts.in_syllables or len(parts.words) < 2:
        return False, False, False, False
    middle = [
        word
        for word in parts.words[1:-1]
        if word.text not in parts.particles
        and not (is_patronymic(word) or word_use(word.letters).second_surname > _SECOND_SURNAME)
    ]
    marked = bool(parts.numbers) or any(len(word.letters) > 1 for word in middle)
    return not (middle or marked), bool(middle) and not marked, marked, bool(middle)


def middle_features(profiles: Profiles, left: Ints, right: Ints) -> Features:
    """The chances that a chain of each side shows each difference, or a middle name in both."""
    forms, sides = profiles.bags["forms"], np.stack([left, right])
    whose, at = spread(forms.offsets[sides.ravel()], forms.sizes[sides.ravel()])
    used, rows = np.unique(forms.items[at], return_inverse=True)
    shapes = np.array([_shape(profiles.names[form]) for form in used.tolist()], np.float32)
    weighted = shapes.reshape(-1, 4)[rows].T * forms.weights[at]
    shares = np.array([np.bincount(whose, it, sides.size) for it in weighted], np.float32)
    shares = shares.reshape(4, *sides.shape).clip(max=1) * (profiles.personal[sides] >= 0.5)
    plain, initials, marked, middle = shares
    lacks = plain * marked[::-1]
    sizes = profiles.size[sides].astype(np.float32)
    return {
        "same_middle": middle[0] * middle[1],
        "no_middle_initial": (plain * initials[::-1]).sum(axis=0),
        "no_middle_name": lacks.sum(axis=0),
        "usually_no_middle_name": (lacks * sizes).sum(axis=0) / sizes.sum(axis=0),
    }
