"""A picture of a page to its text: find the lines, set the page upright, and read them."""

from dataclasses import replace
from math import atan2, cos, degrees, pi, sin

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from namesakes.read.ocr.chinese import in_one_script
from namesakes.read.ocr.layout import Line, in_reading_order
from namesakes.read.ocr.networks import LINE_HEIGHT, read_line, text_pixels

_SIDE = 1280  # pixels of a page's longer side, at which its lines are sought
_MOST_ENLARGED = 2
_PIXEL, _CORE = 0.3, 0.5  # least probabilities: of a pixel in a line's core, and their mean
_MARGIN = 1.6  # times a core's area over its perimeter, as the detector learned to shrink lines
_THINNEST = 2  # pixels of a core
_LONG = 4  # times as long as high: a line that shows its own direction
_TURNED = pi / 36  # a slant from which the lines are sought again
_SAMPLE, _SAMPLE_LENGTH = 3, 10  # the lines, and their length in heights, that tell up from down
_LEGIBLE = 0.6  # mean probability of a line's characters
_LONGEST = 6000  # pixels of a line as it is read

_Points = NDArray[np.float64]


def page_text(picture: Image.Image) -> str:
    """`picture` is in shades of grey."""
    cores = _cores(picture)
    if abs(slant := _slant(cores)) > _TURNED:
        picture = picture.rotate(degrees(slant), Image.Resampling.BICUBIC, True, fillcolor=255)
        slant = _slant(cores := _cores(picture))
    lines = [_line(core, slant) for core in cores]
    if _is_upside_down(picture, lines):
        lines, slant = [replace(line, angle=line.angle + pi) for line in lines], slant + pi
    read = ((line, *read_line(_cut_out(picture, line))) for line in lines)
    legible = [replace(line, text=text) for line, text, sure in read if sure >= _LEGIBLE]
    return in_one_script(in_reading_order(legible, slant))


def _cores(picture: Image.Image) -> list[_Points]:
    """The x and y of the pixels along the middle of each line."""
    long, short = max(picture.size), min(picture.size)
    side = _SIDE * max(1, (long / short / 2) ** 0.5)  # a strip gets as many pixels as a page
    probabilities = text_pixels(picture, round(min(side, 4 * _SIDE, _MOST_ENLARGED * long)))
    scale = np.divide(picture.size, probabilities.shape[::-1])
    labels, _ = ndimage.label(probabilities > _PIXEL)
    return [
        (np.column_stack([xs, ys]) + 0.5) * scale
        for ys, xs in ndimage.value_indices(labels, ignore_value=0).values()
        if min(np.ptp(xs), np.ptp(ys)) >= _THINNEST and probabilities[ys, xs].mean() > _CORE
    ]


def _axis(core: _Points) -> tuple[float, bool]:
    """The direction in which it is longest, and whether it is long enough to go by."""
    spreads, axes = np.linalg.eigh(np.cov(core.T))
    return atan2(axes[1, 1], axes[0, 1]), bool(spreads[1] > _LONG**2 * spreads[0])


def _off(angle: float | _Points, other: float | _Points) -> _Points:
    """The angle between two axes, which have no front and back."""
    return np.asarray((angle - other + pi / 2) % pi - pi / 2)


def _slant(cores: list[_Points]) -> float:
    """The median direction of the lines, clockwise from the level."""
    if not cores:
        return 0.0
    angles = np.array([_axis(core)[0] for core in cores])
    distances = np.abs(_off(angles[:, None], angles)) @ list(map(len, cores))
    return float(_off(angles[distances.argmin()], 0))


def _line(core: _Points, slant: float) -> Line:
    own, is_long = _axis(core)
    angle = slant + float(_off(own, slant)) * is_long
    axes = np.array([[cos(angle), sin(angle)], [-sin(angle), cos(angle)]])
    turned = core @ axes.T
    low, high = turned.min(0), turned.max(0)
    length, height = (high - low) + (high - low)[1] / 4
    margin = _MARGIN * length * height / (2 * (length + height))
    x, y = (low + high) / 2 @ axes
    return Line(x, y, length + 2 * margin, height + 2 * margin, angle)


def _is_upside_down(picture: Image.Image, lines: list[Line]) -> bool:
    lead = 0.0
    for line in sorted(lines, key=lambda line: -line.length)[:_SAMPLE]:
        part = replace(line, length=min(line.length, _SAMPLE_LENGTH * line.height))
        sample = _cut_out(picture, part)
        lead += read_line(sample.rotate(180))[1] - read_line(sample)[1]
    return lead > 0


def _cut_out(picture: Image.Image, line: Line) -> Image.Image:
    """The line alone and level, at the size at which it is read."""
    length, height = max(1, round(line.length)), max(1, round(line.height))
    a, b = cos(line.angle), sin(line.angle)
    left, top = line.x - (a * length - b * height) / 2, line.y - (b * length + a * height) / 2
    level = picture.transform(
        (length, height),
        Image.Transform.AFFINE,
        (a, -b, left, b, a, top),
        Image.Resampling.BICUBIC,
        fillcolor=255,
    )
    width = min(max(LINE_HEIGHT * length // height, LINE_HEIGHT // 2), _LONGEST)
    return level.resize((width, LINE_HEIGHT), Image.Resampling.BILINEAR)
