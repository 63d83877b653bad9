"""Puts a page's lines in reading order, by cutting it along its gaps (the XY-cut)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from math import cos, sin
from statistics import median

_PROSE = 8  # heights: the lines of a column of prose are longer, and a table's cells shorter
_FEWEST = 3  # lines in a column
_CORE = 0.25  # of a line's height, on each side of its middle: no other row reaches into that
_PARAGRAPH = 1.4  # times the usual step from a row to the next


@dataclass(frozen=True, slots=True)
class Line:
    """A line of text or a table's cell, with a margin."""

    x: float  # of its middle
    y: float
    length: float
    height: float
    angle: float
    text: str = ""


def in_reading_order(lines: list[Line], slant: float) -> str:
    a, b = cos(slant), sin(slant)
    level = [replace(it, x=a * it.x + b * it.y, y=a * it.y - b * it.x) for it in lines]
    rows = list(_rows(level))
    steps = [below[0].y - above[0].y for above, below in pairwise(rows)]
    usual = min(median([step for step in steps if step > 0] or [0]), 2 * _height(lines))
    gaps = ["\n\n" if step > _PARAGRAPH * usual else "\n" for step in steps]
    return "".join(gap + _row_text(row) for gap, row in zip(["", *gaps], rows, strict=False))


def _height(lines: list[Line]) -> float:
    return median([line.height for line in lines] or [0])


def _rows(lines: list[Line]) -> Iterator[list[Line]]:
    blocks = [lines] if lines else []
    while blocks:
        block = blocks.pop()
        gutters = _cuts(block, lambda it: (it.x, (it.length - it.height) / 2))
        halves = next((pair for pair in gutters if all(map(_is_column, pair))), None)
        if halves := halves or next(_cuts(block, lambda it: (it.y, _CORE * it.height)), None):
            blocks += reversed(halves)
        else:
            yield sorted(block, key=lambda line: line.x)


def _cuts(
    lines: list[Line], extent: Callable[[Line], tuple[float, float]]
) -> Iterator[tuple[list[Line], list[Line]]]:
    """The two sides of each gap, the widest first. `extent` is a line's middle and its reach."""
    ordered = sorted(lines, key=lambda line: extent(line)[0] - extent(line)[1])
    gaps, end = [], sum(extent(ordered[0]))
    for at, (middle, reach) in enumerate(map(extent, ordered[1:]), 1):
        if middle - reach > end:
            gaps.append((middle - reach - end, at))
        end = max(end, middle + reach)
    return ((ordered[:at], ordered[at:]) for _, at in sorted(gaps, reverse=True))


def _is_column(lines: list[Line]) -> bool:
    return len(lines) >= _FEWEST and median(it.length / it.height for it in lines) > _PROSE


def _row_text(row: list[Line]) -> str:
    """Cells far apart are parted by a tab."""
    text = row[0].text
    for left, right in pairwise(row):
        gap = right.x - left.x - (left.length + right.length) / 2
        text += ("\t" if gap > left.height else " ") + right.text
    return text
