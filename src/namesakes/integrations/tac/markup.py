"""A source's text without its SGML or XML, which is often not well formed."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from html import unescape

_MARKUP = re.compile(
    r"""<(?P<field>docid|docno|doctype|datetime)\b[^<>]*>[^<>]*</(?P=field)>
    | (?P<inline></?(?:a|b|i|u|em|strong|span|font)\b[^<>]*>)
    | <[/?!]?[a-z-][^<>]*>
    | (?P<reference>&\#?\w+;)""",
    re.IGNORECASE | re.VERBOSE,
)
_AUTHOR = re.compile(r'\s(?:orig_)?author="([^"]*)"')  # of a forum post; queries ask about them
_BREAK = "\n\n"


class Marked:
    """`text` is what a reader would see, and `place` leads to it from offsets in the source."""

    def __init__(self, source: str) -> None:
        self._starts, self._places, pieces = [], [0], []
        for start, piece in _pieces(source, 0, len(source)):
            self._starts.append(start)
            self._places.append(self._places[-1] + len(piece))
            pieces.append(piece)
        self.text = "".join(pieces)

    def place(self, offset: int) -> int:
        at = max(bisect_right(self._starts, offset) - 1, 0)
        return min(self._places[at] + max(offset - self._starts[at], 0), self._places[at + 1])


def _pieces(source: str, start: int, end: int) -> Iterator[tuple[int, str]]:
    """Where each stretch of the source starts, and the text that it gives."""
    for found in _MARKUP.finditer(source, start, end):
        yield start, source[start : found.start()]
        if found["reference"]:
            yield found.start(), unescape(found[0])
        elif not found["inline"]:
            yield found.start(), _BREAK
            if author := _AUTHOR.search(source, *found.span()):
                yield from _pieces(source, *author.span(1))
                yield author.end(1), _BREAK
        start = found.end()
    yield start, source[start:end]
