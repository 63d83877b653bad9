"""Texts in pieces and batches of bounded size, so that time is linear and memory is bounded."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from namesakes.records import Span
from namesakes.text.sentences import sentence_ends

BATCH = 100_000  # characters
_SHORTEST = 100
_TO_LAST_SPACE = re.compile(f"(?s).{{{_SHORTEST},}}[ ，；、,]")


def pieces(text: str, start: int, end: int, longest: int) -> Iterator[Span]:
    """Spans of at most `longest` that cover a range, cut after a sentence if possible."""
    while start < end:
        stop = min(end, start + longest)
        if stop < end:
            space = _TO_LAST_SPACE.match(text, start, stop)
            ends = (start + at for at in sentence_ends(text[start:stop]) if at > _SHORTEST)
            stop = max(ends, default=space.end() if space else stop)
        yield start, stop
        start = stop


def batches(lengths: Iterable[int]) -> Iterator[slice]:
    """Slices of consecutive texts that fit BATCH when joined. A longer text gets its own."""
    first = last = size = 0
    for length in lengths:
        if size and size + length >= BATCH:
            yield slice(first, last)
            first, size = last, 0
        last, size = last + 1, size + length + 1
    if size:
        yield slice(first, last)


def matches(
    pattern: re.Pattern[str], text: str
) -> tuple[list[str], NDArray[np.int64], NDArray[np.int64]]:
    """The matches of a pattern that is one group, with their starts and ends."""
    parts = pattern.split(text)
    edges = np.fromiter(map(len, parts), np.int64, len(parts)).cumsum()
    return parts[1::2], edges[:-1:2], edges[1::2]
