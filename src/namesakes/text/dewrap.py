"""Joins the lines of hard-wrapped text, and maps offsets back to the original."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise

from namesakes.records import Span
from namesakes.resources.lexicon import name_prior
from namesakes.resources.wordlists import words
from namesakes.resources.wordnet import is_common_word
from namesakes.text.normalize import HAN, name_key

_WIDTHS = range(50, 121)  # in columns, of which a Chinese character takes two
_MARGINS = range(20, 161)
_RAGGED = 6  # columns by which full lines of Chinese differ
_FULL = 0.85  # of the margin, which a line and the next word must pass
_UNCLIPPED = r"(?<!\b[A-Z])(?<!\b(?:Mr|Ms|Dr|St))(?<!\bMrs)"
_CLOSED = re.compile(_UNCLIPPED + r"""[.!?:;|。！？：]["'”」』）)]*$""")
_ITEM = re.compile(r"[-+•|#*] |\d+[.)] |[A-Z][\w-]+: |$")
_SMALL_WORD = re.compile(r"(?:^| )[a-z]{2}")
# A new sentence that reaches the end of the line with one capitalised word.
_NEW_SENTENCE = re.compile(r"\b[a-z]{2,}[.!?] +(?:[A-Z].* [a-z]+ )?[A-Z][a-z]+$")
_CLAUSE = re.compile(r"[a-z][,.;](?: |$)")
_WIDE = re.compile(f"[{HAN}\u3000-\u303f\uff01-\uff60·“”]+")
_CLAUSE_END = re.compile("[，。；]")
_LINE = re.compile(r"[ \t>]*+((?:[ \t]*+[^ \t\r\n]++)*+)[ \t]*+(?:\r?\n|\r|$)")  # less its margins
_WORD = re.compile(r"[^\W\d_]+")
_SOFT_HYPHENS = ("¬", "\xad")  # as OCR marks a word that a line's end breaks
_SYLLABLE = 4  # letters, on each side of the hyphen in "Ji-won"
QUOTED_PRINTABLE = re.compile(
    r"=(?:20\r?\n|(?<=:=)09)"
)  # which some exports of mail leave undecoded

Replacement = tuple[int, int, str]  # a span of the text, and what takes its place


class DewrappedText:
    """A text with its wrapped lines joined and no carriage returns.

    With `same_offsets`, removed characters become spaces, so that offsets do not move.
    """

    def __init__(self, stored: str, same_offsets: bool = False) -> None:
        self.stored = stored
        self._places: list[int] = []  # where characters are missing
        self._missing = [0]  # how many, up to each of those places
        self._resumptions: list[int] = []  # where the original goes on after each
        parts, done = [], 0
        for start, end, new in _replacements(stored) if "\n" in stored or "\r" in stored else ():
            parts += [stored[done:start], new.rjust(end - start) if same_offsets else new]
            if cut := end - start - len(parts[-1]):
                self._places.append(end - cut - self._missing[-1])
                self._missing.append(self._missing[-1] + cut)
                self._resumptions.append(end)
            done = end
        self.text = "".join([*parts, stored[done:]])

    def stored_span(self, span: Span) -> Span:
        """The span of the original text for a span of `text`."""
        if not self._places:
            return span
        start, end = span
        before, within = bisect_right(self._places, start), bisect_left(self._places, end)
        return start + self._missing[before], end + self._missing[within]

    def span_of(self, stored: Span) -> Span:
        """The span of `text` for a span of the original, less any edge that was left out."""
        start, end = (self._offset(at) for at in stored) if self._places else stored
        return start, end

    def _offset(self, stored: int) -> int:
        cuts = bisect_right(self._resumptions, stored)
        offset = stored - self._missing[cuts]
        return min(offset, self._places[cuts]) if cuts < len(self._places) else offset


def _replacements(text: str) -> Iterator[Replacement]:
    margin = _margin(_LINE.findall(text))
    vocabulary: set[str] = set()
    is_encoded = bool(QUOTED_PRINTABLE.search(text))
    for left, right in pairwise(_LINE.finditer(text)):
        line, following = left[1], right[1]
        start, end = left.end(1), right.start(1)
        if is_encoded and line.endswith("=20"):
            line, start = line[:-3], start - 3
        if is_encoded and line.endswith("="):
            yield start - 1, left.end(), ""
        elif line.endswith(_SOFT_HYPHENS) and following:
            yield start - 1, end, ""
        elif not line or _ITEM.match(following) or not _runs_on(line, following, margin):
            if "\r" in text[start : left.end()] or start < left.end(1):
                yield start, left.end(), "\n"
        elif _WIDE.match(line[-1]) and _WIDE.match(following):
            yield start, end, ""
        elif line[-1] == "-" and line[-2:-1].isalnum():
            vocabulary = vocabulary or set(_WORD.findall(text))
            yield start - _parts_word(line, following, vocabulary), end, ""
        else:
            yield start, end, " "


def _margin(lines: list[str]) -> int:
    """The width at which a text is wrapped; 0 unless its longest lines end within sentences."""
    widths = [_width(line) for line in lines]
    written = sorted(filter(None, widths))
    margin = written[len(written) * 9 // 10] if written else 0
    if margin not in _MARGINS:
        return 0
    pairs = zip(pairwise(lines), widths, strict=False)
    full = [pair for pair, width in pairs if pair[1] and width > 0.7 * margin]
    broken = sum(_breaks_sentence(*pair) for pair in full)
    tight = len(full) > 2 and all(_reach(*pair) > margin for pair in full)
    return margin if broken >= (1 if tight else max(2, 0.3 * len(full))) else 0


def _reach(line: str, following: str) -> int:
    """How wide a line would be with the next word, or the next Chinese character."""
    return _width(line) + (2 if _WIDE.match(following) else 1 + len(following.partition(" ")[0]))


def _breaks_sentence(line: str, following: str) -> bool:
    if _WIDE.match(following):
        return bool(_CLAUSE_END.search(line)) and not _CLOSED.search(line[-6:])
    unended = following[0].islower() or line.rpartition(" ")[2] in words("stop_words")
    return unended and bool(_SMALL_WORD.search(line))


def _runs_on(line: str, following: str, margin: int) -> bool:
    if len(line) > _MARGINS.stop or line[0] in "#|" or following[0].isspace():
        return False
    chinese, width = bool(_WIDE.match(line[-1]) and _WIDE.match(following)), _width(line)
    if margin and _reach(line, following) > _FULL * margin:
        return True
    if _CLOSED.search(line[-6:]):
        return False
    excess = _width(following) - width
    if chinese:
        prose = _CLAUSE_END.search(line) or (excess >= -_RAGGED and _CLAUSE_END.search(following))
        return width >= 36 and width < _WIDTHS.stop and excess <= _RAGGED and bool(prose)
    running = len(_SMALL_WORD.findall(line))
    full = not margin and width in _WIDTHS and excess < 15
    if full and running > 1:
        return True
    return running > 0 and (following[0].islower() or _stops_in_prose(line, following))


def _stops_in_prose(line: str, following: str) -> bool:
    """Whether a line of any width ends within a name: a known one, or one in a new sentence."""
    if not (_SMALL_WORD.search(following) and _CLAUSE.search(following)):
        return False
    last, first = line.rpartition(" ")[2], following.partition(" ")[0]
    prior = last.istitle() and last.isalpha() and name_prior(name_key(f"{last} {first}"))
    return bool(_NEW_SENTENCE.search(line) or (prior and prior.whole and prior.kind != "other"))


def _parts_word(line: str, following: str, vocabulary: set[str]) -> bool:
    """Whether the hyphen that ends a line is a printer's ("Hender-son"), not the writer's."""
    head, tail = "".join(_WORD.findall(line[-30:])[-1:]), _WORD.match(following)
    if not tail or not tail[0].islower():
        return False
    whole = head + tail[0]
    if whole in vocabulary or is_common_word(whole):
        return True
    if max(len(head), len(tail[0])) <= _SYLLABLE + head.istitle():
        return False
    return bool(name_prior(whole.lower())) or not (
        tail[0] in words("hyphen_words") or (len(tail[0]) > 3 and is_common_word(tail[0]))
    )


def _width(line: str) -> int:
    return len(line) if line.isascii() else len(line) + len("".join(_WIDE.findall(line)))
