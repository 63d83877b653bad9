"""Greetings and sign-offs: the names with which a message addresses its readers and is signed."""

import re
from collections.abc import Iterator
from functools import cache

from namesakes.mentions.mail.headers import Line, one_of
from namesakes.mentions.mail.thread import Message
from namesakes.records import Span
from namesakes.resources.wordlists import words

_WORD = r"[^\W\d_](?:[^\W\d_]|['’-](?=[^\W\d_]))*+"
_NAME = rf"{_WORD}(?:\.? {_WORD}){{0,3}}"
_LISTED = re.compile(rf"(?<![^\W\d_])(?!and\b)(?:(?!and\b){_WORD}\.? ?){{1,4}}", re.IGNORECASE)
_NAMES_ONLY = re.compile(r"(?:[A-Z][\w'’.-]*+|and|[ ,&/])++(?:[:;!]|-+)?")
_LONGEST_LINE = 60  # that holds a greeting and nothing else
_TAIL = 70  # characters at a line's end that may hold a sign-off


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    greetings, closings = (one_of(words(name)) for name in ("mail_greetings", "mail_closings"))
    return (
        re.compile(rf"(?:(?:{greetings})(?![a-z])[ ,，]*)?", re.IGNORECASE),
        re.compile(
            r"[^,:;!?，：！–—]{1,40}?"
            r"(?=[,:;!?，：！–—]|\s?-+(?:\s|$)|\.?$|\.\s\s|\. [A-Z]\w* [a-z])"
        ),
        re.compile(
            rf"(?:^|[.!?。！]\s+|(?<![a-z])(?:{closings})[ ,，.!]+|\s[-–—]+)"
            rf"[-–—~/ ]*({_NAME})[. ]*$",
            re.IGNORECASE,
        ),
    )


def greeted(message: Message) -> Iterator[Span]:
    """What may be names in the first line: "Hi Ann,", "Ann and Bob:", "Ann - see below"."""
    line = next((line for line in message.body if line.text), None)
    if not line:
        return
    greeting, phrase, _ = _patterns()
    start = found.end() if (found := greeting.match(line.text)) else 0
    whole = len(line.text) < _LONGEST_LINE and _NAMES_ONLY.fullmatch(line.text, start)
    if found := whole or phrase.match(line.text, start):
        for name in _LISTED.finditer(line.text, *found.span()):
            yield line.start + name.start(), line.start + name.start() + len(name[0].rstrip(". "))


def signed(message: Message) -> Iterator[Span]:
    """What may be a name that stands alone, or after the last sentence of a paragraph."""
    closing = _patterns()[2]
    lines, blank = message.body, Line(0, 0, 0, "")
    written = 0
    for above, line, below in zip([blank, *lines], lines, [*lines[1:], blank], strict=False):
        written += bool(line.text)
        if not (found := closing.search(line.text, max(0, len(line.text) - _TAIL))):
            continue
        if any(map(str.isalpha, line.text[: found.start(1)])):
            stands_out = not below.text or len(line.text) < _TAIL // 2
        else:
            runs_on = len(above.text) > _TAIL // 2 and above.text[-1].islower()
            stands_out = written > 1 and not runs_on
        if stands_out:
            yield line.start + found.start(1), line.start + found.end(1)
