"""What titles say of their bearers. Mr., Mrs. and Miss Lee are three people."""

from enum import IntFlag, auto
from itertools import compress

import numpy as np

from namesakes._util.ragged import Floats, Ints
from namesakes.cluster.evidence import usual_title
from namesakes.cluster.profiles import Profiles
from namesakes.resources.wordlists import table, words
from namesakes.text.normalize import tokens

CLASSES = ("male", "female", "married", "unmarried", "honorific", "with_given_name", "office")
_MARITAL = slice(2, 4)


class Standing(IntFlag):
    """The first four of CLASSES."""

    MALE = auto()
    FEMALE = auto()
    MARRIED = auto()
    UNMARRIED = auto()


_OPPOSITES = (Standing.MALE | Standing.FEMALE, Standing.MARRIED | Standing.UNMARRIED)


def _classes(title: str) -> list[bool]:
    marital = table("marital_titles").get(title)
    gender = "female" if marital else table("genders").get(title)
    stated = [name in (gender, marital) for name in CLASSES[:4]]
    plain = [title in words(name) for name in ("honorifics", "given_name_titles")]
    return [*stated, *plain, not (gender or any(plain))]


def title_shares(profiles: Profiles) -> Floats:
    """For each profile, the share of its chains that have a title of each of CLASSES."""
    titles = profiles.bags["titles"]
    classes = np.array(list(map(_classes, titles.labels or ())), np.float32)
    shares = np.zeros((len(profiles), len(CLASSES)), np.float32)
    each = classes.reshape(-1, len(CLASSES))[titles.items] * titles.weights[:, None]
    np.add.at(shares, titles.owners, each)
    for row in np.flatnonzero(shares[:, _MARITAL].any(axis=1)).tolist():
        if len({name.words[-1].consonants for name in profiles.full_names(row)}) > 1:
            shares[row, _MARITAL] = 0  # Miss under one surname, and Mrs. under another
    return np.minimum(shares, 1)


def standings(profiles: Profiles) -> Ints:
    """Each profile's Standing: the classes that are over twice as common as their opposites."""
    shares = title_shares(profiles)[:, :4]
    found: Ints = (shares > 2 * shares[:, [1, 0, 3, 2]]) @ np.array(list(Standing))
    return found


def standing_of(title: str) -> int:
    """The Standing of one title, as written or folded."""
    return sum(compress(Standing, _classes(usual_title(" ".join(tokens(title))))))


def is_contradictory(standing: int) -> bool:
    return any(standing & pair == pair for pair in _OPPOSITES)
