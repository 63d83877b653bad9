"""The words under which a document is found, and the rank that sorts it by date.

A rank holds a date, a serial number and the number of a part. So an index gives its documents in
the order of their dates, and a period is a range of ranks.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namesakes.records import Span
from namesakes.store.search import exact
from namesakes.store.tables import PART
from namesakes.text.normalize import HAN, fold

Ranks = NDArray[np.int64]

LONGEST_PHRASE = 500  # characters
MONTH, YEAR = 32, 13 * 32  # in days, as day 0 stands for a whole month, and month 0 for a year
UNDATED = 10_000 * YEAR  # the day of a document with no date, which comes last
_SERIAL_BITS, _PART_BITS = 26, 15
_DEEPEST = 20  # folders

_UNSPACED = f"{HAN}\u3040-\u30ff\u0e00-\u0eff"  # each of their characters is a word
_PAUSES = "。，、；：！？"  # no Chinese word runs across these
_BREAK = re.compile(rf"[\W{_UNSPACED}]")
_ASKED = re.compile(rf'["“„「『]([^"“”」』]*)["“”」』]?(\*?)|([^\s"“”„「」『』{_PAUSES}]+)')


class Phrase(NamedTuple):
    words: Sequence[str]
    open_ended: bool = False  # whether its last word may go on


LONG = Phrase([exact("long")])
"""In each row of a document that has several."""


@cache
def _folded(character: str) -> str:
    if character in _PAUSES:
        return " _ "
    if character in "'’ʼ`&＆":
        return " "
    # Between letters, a space stays and an accent vanishes.
    letters = re.sub(r"[^a-z0-9\x80-\U0010ffff]", " ", fold(f"a{character}a")[1:-1])
    return f" {letters} " if re.match(f"[{_UNSPACED}]", letters) else letters


def _spaced(text: str) -> str:
    """Its words without case or accents, in simplified Chinese, with spaces between."""
    return text.translate({ord(character): _folded(character) for character in set(text)})


def phrases(query: str) -> list[Phrase]:
    """What stands in quotes, and each other word. A * at the end of either leaves it open."""
    found = []
    for quoted, star, word in _ASKED.findall(query):
        if words := _spaced(quoted or word).strip("_ ").split():
            found.append(Phrase(words, bool(star) or (quoted or word).endswith("*")))
    return found


def in_folder(folder: str) -> Phrase:
    return Phrase([exact(f"folder:{folder}")])


def occurrences(text: str, wanted: Sequence[Phrase]) -> list[list[Span]]:
    """Where each phrase stands in a text."""
    spaced, ends = _spaced(text), list(accumulate(map(len, map(_folded, text))))

    def spans(phrase: Phrase) -> Iterator[Span]:
        pattern = " +".join(phrase.words) + ("[^ ]*" if phrase.open_ended else "")
        for found in re.finditer(f"(?<![^ ]){pattern}(?![^ ])", spaced):
            yield bisect_right(ends, found.start()), bisect_right(ends, found.end() - 1) + 1

    return [list(spans(phrase)) for phrase in wanted]


def indexed_parts(doc: str, text: str) -> list[str]:
    """The `words` of a document's rows. They overlap, so that no phrase is cut."""

    def cut(at: int) -> int:
        found = _BREAK.search(text, at, at + LONGEST_PHRASE) if at else None
        return found.start() if found else at

    folders = [doc[: slash.start()] for slash in re.finditer("/", doc)][:_DEEPEST]
    labels = [*map(in_folder, folders), *[LONG] * (len(text) > PART)]
    opening = "".join(f"{label.words[0]} " for label in labels)
    return [
        opening + _spaced(text[cut(start) : cut(start + PART + 4 * LONGEST_PHRASE)])
        for start in range(0, len(text) or 1, PART)
    ]


def day_of(date: str | None, last: bool = False) -> int:
    """An ISO date as a number. A year or month comes before its days, or with `last` after."""
    if not date:
        return UNDATED
    year, month, day = int(date[:4]), int(date[5:7] or 12 * last), int(date[8:10] or 31 * last)
    return year * YEAR + month * MONTH + day


def rank_of(day: int, serial: int = 0) -> int:
    """That of a document's first row. Its other rows have the next ones."""
    return (day << _SERIAL_BITS | serial) << _PART_BITS


def day_at(ranks: Ranks) -> NDArray[np.int64]:
    return ranks >> _SERIAL_BITS + _PART_BITS


def date_of(day: int) -> str:
    """The inverse of `day_of`."""
    months, day = divmod(day, MONTH)
    year, month = divmod(months, YEAR // MONTH)
    return f"{year:04}-{month:02}-{day:02}".replace("-00", "")
