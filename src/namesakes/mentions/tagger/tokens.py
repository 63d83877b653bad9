"""The tokens that the tagger and its teachers label, and their labels.

A token is a word, a number, a mark, one Chinese character, or the break between two lines. A
capital after a small letter starts a word, since scans lose spaces: "metAnn".
"""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namesakes.text.normalize import HAN
from namesakes.text.pieces import matches

LABELS = ("person", "organization", "location", "event", "work", "product", "title")
TAGS = 1 + 4 * len(LABELS)

_CAPITALS = "".join(filter(str.isupper, map(chr, range(0x2000))))
_SMALL = rf"(?:[^\W\d_{HAN}{_CAPITALS}]|[\u0300-\u036f])"
_TOKEN = re.compile(
    rf"""( [a-z]{{1,40}}+(?=[ ,.]) | [{HAN}]
         | [{_CAPITALS}]{{1,40}}+{_SMALL}{{0,40}}+ | {_SMALL}{{1,40}}+
         | \d{{1,40}}+ | \n\s*+ | \S )""",
    re.VERBOSE,
)


class Tokens(NamedTuple):
    texts: list[str]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]


def tokenise(text: str) -> Tokens:
    return Tokens(*matches(_TOKEN, text))
