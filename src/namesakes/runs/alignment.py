"""Finds a span of a text again in an edited version of it, where that is certain.

Texts are compared as words and punctuation, so spacing and line wrapping do not matter. A span is
found if the words around it in its sentence are still there, and only one place can be theirs:
because those words stand once in each text, or else by a diff of the sentences.
"""

import re
from array import array
from bisect import bisect_left, bisect_right
from functools import cache, cached_property
from itertools import pairwise

from rapidfuzz.distance import Levenshtein, Prefix

from namesakes.records import Span
from namesakes.text.normalize import HAN

_TOKEN = re.compile(
    rf"(?P<paragraph>\n[ \t\r]*\n)|(?P<short>\b[A-Z][a-z]{{0,3}}(?=\.))|(?P<stop>[.!?。！？])"
    rf"|[^\W{HAN}]+|\S"
)
_BREAK = "\0"  # after a sentence or a paragraph, and at each end of the text
_NEAR = 8  # tokens on each side, within the sentence, that must be the same
_ENOUGH = 10  # tokens around a span that identify it, wherever they stand
_ENOUGH_IN_PARAGRAPH = 4  # the same, if they reach back to the start of its paragraph


class _Tokens:
    """A text as a string with one character for each token, which `str.find` can search."""

    def __init__(self, text: str, codes: dict[str, str]) -> None:
        self.text, self.starts, self.paragraphs = text, array("q", [0]), [0]
        coded, abbreviated = [_BREAK], False
        for token in _TOKEN.finditer(text):
            if token.lastgroup != "paragraph":
                coded.append(codes.setdefault(token[0], chr(1 + len(codes) % 0x10FFFF)))
                self.starts.append(token.start())
            ends = token.lastgroup == "paragraph" or (token.lastgroup == "stop" and not abbreviated)
            if ends and coded[-1] != _BREAK:
                coded.append(_BREAK)
                self.starts.append(token.end())
            if token.lastgroup == "paragraph":
                self.paragraphs.append(len(coded) - 1)
            abbreviated = token.lastgroup == "short"  # as "Dr." or "J." may be
        if coded[-1] != _BREAK:
            coded.append(_BREAK)
            self.starts.append(len(text))
        self.coded = "".join(coded)

    @cached_property
    def breaks(self) -> list[int]:
        return [found.start() for found in re.finditer(_BREAK, self.coded)]

    def sentences(self) -> list[str]:
        """The coded sentences, between a marker for the text's start and one for its end."""
        return ["start", *(self.coded[a:b] for a, b in pairwise(self.breaks)), "end"]

    def only_place(self, tokens: str) -> int | None:
        at = self.coded.find(tokens)
        return at if at >= 0 and self.coded.find(tokens, at + 1) < 0 else None


class Alignment:
    def __init__(self, old: str, new: str) -> None:
        codes: dict[str, str] = {}
        self._old, self._new = _Tokens(old, codes), _Tokens(new, codes)
        self._shift_of_block = cache(self._unique_shift)

    def carry(self, start: int, end: int) -> Span | None:
        """The same words in the new text, or None."""
        old, new = self._old, self._new
        first = max(bisect_right(old.starts, start) - 1, 1)
        last = max(bisect_left(old.starts, end) - 1, first)
        opening = old.coded.rfind(_BREAK, 0, first)
        closing = max(old.coded.find(_BREAK, last + 1), last)
        left = max(min(opening + 1, first - 1), first - _NEAR)
        right = min(max(closing - 1, last + 2), last + 1 + _NEAR)  # short of the full stop
        shift = self._shift_by_diff(first, last)
        if shift is None:
            shift = self._unique_shift(left, right)
        if shift is None or not self._is_identified(first, last, shift):
            return None
        span = (
            start + new.starts[first + shift] - old.starts[first],
            end + new.starts[last + shift] - old.starts[last],
        )
        same = new.text[max(span[0], 0) : span[1]].split() == old.text[start:end].split()
        return span if same and 0 <= span[0] < span[1] <= len(new.text) else None

    @cached_property
    def _blocks(self) -> list[tuple[int, int]]:
        """The runs of old sentences that the diff finds unchanged, by their numbers."""
        diff = Levenshtein.editops(self._old.sentences(), self._new.sentences(), score_hint=1)
        return [(block.a, block.a + block.size) for block in diff.as_matching_blocks()]

    def _shift_by_diff(self, first: int, last: int) -> int | None:
        """How far some tokens have moved, if the sentences on both sides of theirs are unchanged.

        At the edge of an unchanged run, the diff may have picked the wrong one of two repeats.
        """
        breaks = self._old.breaks
        sentence, final = bisect_right(breaks, first), bisect_right(breaks, last)
        at = bisect_left(self._blocks, (sentence, 0)) - 1
        if at < 0 or final + 1 >= self._blocks[at][1]:
            return None
        begin, end = self._blocks[at]
        return self._shift_of_block(breaks[max(begin - 1, 0)], breaks[min(end, len(breaks)) - 1])

    def _unique_shift(self, left: int, right: int) -> int | None:
        """How far some old tokens have moved, if they stand once in each text."""
        tokens = self._old.coded[left:right]
        place = self._new.only_place(tokens)
        return None if place is None or self._old.only_place(tokens) is None else place - left

    def _is_identified(self, first: int, last: int, shift: int) -> bool:
        """Whether enough tokens around a span are unchanged to rule out a namesake's sentence."""
        old, new = self._old.coded, self._new.coded
        before = Prefix.similarity(_back(old, first), _back(new, first + shift))
        after = Prefix.similarity(_ahead(old, last), _ahead(new, last + shift))
        paragraph = self._old.paragraphs[bisect_left(self._old.paragraphs, first) - 1]
        if before < first - paragraph - 1:
            return before + after >= _ENOUGH
        whole_text = paragraph == 0 and last + after >= len(old) - 2
        return whole_text or before + after >= _ENOUGH_IN_PARAGRAPH


def _back(coded: str, at: int) -> str:
    return coded[max(at - _ENOUGH, 0) : at][::-1]


def _ahead(coded: str, at: int) -> str:
    return coded[at + 1 : at + 1 + _ENOUGH]
