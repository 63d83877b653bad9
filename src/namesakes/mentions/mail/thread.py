"""The messages in one text: its own, and those that it quotes or forwards."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from xxhash import xxh3_64_intdigest

from namesakes.mentions.mail.addresses import SOFT_BREAK
from namesakes.mentions.mail.headers import Header, Line, read_headers, with_a_field_a_line
from namesakes.mentions.mail.parties import Party, read_parties, written
from namesakes.records import Span
from namesakes.text.dewrap import QUOTED_PRINTABLE

_DEBRIS = re.compile(r"=(?:09|20|01;?)|[*\xa0\u3000\ufeff]|\r(?=\n)")
_SOFT_BREAK = re.compile(r"=\r?\n")
_LINE = re.compile(r"^([ \t>]*+)(.*)", re.MULTILINE)
_MARGIN = re.compile(r"^[ \t>]++", re.MULTILINE)
_DIVIDER = re.compile(r"-{4}|_{5}|^Begin forwarded message")
_FORWARDER = re.compile(r"-- ?Forwarded by ([^\n]{1,200})")
_PROSE = re.compile(r"[a-z][.,!?]$|[。，！？]$")
_NO_LETTER = re.compile(r"[\W_]+")
_LETTERHEAD = 8  # lines that may stand above a text's own header
_CONTEXT, _OPENING = 30, 80  # letters by which a copy of a passage, or of a message, is known
_REACH = 200  # characters, in which those letters are sought


@dataclass(eq=False)
class Message:
    depth: int
    quoted: bool
    header: Span = (0, 0)
    subject: Span | None = None
    others: Sequence[Span] = ()  # as in `Header`
    parties: list[Party] = field(default_factory=list)
    body: list[Line] = field(default_factory=list)  # without what it quotes

    @cached_property
    def letters(self) -> tuple[str, list[int]]:
        """The body's letters and digits, which quoting keeps, and where each line's start."""
        lines = [_letters(line.text) for line in self.body]
        return "".join(lines), [0, *accumulate(map(len, lines))]


class Thread:
    """`text` is the document's with its margins blanked. `messages[0]` is the document's own."""

    def __init__(self, source: str, headed: bool) -> None:
        if QUOTED_PRINTABLE.search(source):
            source = _SOFT_BREAK.sub(lambda found: SOFT_BREAK * len(found[0]), source)
        clean = _DEBRIS.sub(_blanks, source).replace("\r", "\n")
        clean = with_a_field_a_line(clean) if "From: " in clean else clean
        self.text = _MARGIN.sub(_blanks, clean)
        self.messages = [Message(0, quoted=False)]
        self._starts: list[int] = []  # of the stretches that belong to one message
        self._owners: list[Message] = []
        self._by_subject: dict[Message, int] = {}  # the passage of a header, if the body is short
        lines = [_line(found) for found in _LINE.finditer(clean)] if headed else []
        self.headers = list(read_headers(self.text, lines))
        if self.headers:
            self._deal(lines)

    def message_at(self, offset: int) -> Message:
        at = bisect_right(self._starts, offset)
        return self._owners[at - 1] if at else self.messages[0]

    def passage(self, span: Span, is_sender: bool) -> int:
        """A hash of a span's place in its message, which every copy of the message gives it."""
        message = self.message_at(span[0])
        letters, starts = message.letters
        number = bisect_right(message.body, span[0], key=lambda line: line.start) - 1
        if number >= 0 and span[0] < (line := message.body[number]).end:
            at, (first, last) = span[0], starts[number : number + 2]
            before = _letters(self.text[max(line.start, at - _REACH) : at])
            after = _letters(self.text[at : min(line.end, at + _REACH)])
            key = (letters[max(0, first - _CONTEXT) : first] + before)[-_CONTEXT:]
            key += (after + letters[last : last + 2 * _CONTEXT])[: 2 * _CONTEXT]
            return _hash(key)
        # A sender's is known without the subject, which "… wrote:" does not give.
        if len(letters) >= _CONTEXT or (is_sender and letters):
            return _hash(f"{letters[:_OPENING]} ")
        if message not in self._by_subject:  # or each recipient would read it again
            subject = _letters(written(self.text, message.subject))
            self._by_subject[message] = _hash(f"{letters} {subject}")
        return self._by_subject[message]

    def _deal(self, lines: list[Line]) -> None:
        """Give each line to the last message that began at its depth: a reply may stand below."""
        headers = {header.lines.start: header for header in self.headers}
        by_depth, body_start = {0: self.messages[0]}, 0
        for at, line in enumerate(lines):
            if at < body_start or not (line.text or line.depth in by_depth):
                continue
            if line.depth not in by_depth:
                by_depth[line.depth] = Message(line.depth, quoted=True)
                self.messages.append(by_depth[line.depth])
            message = by_depth[line.depth]
            if header := headers.get(at):
                message, body_start = self._opened(header, lines, message), header.lines.stop
                by_depth = {depth: it for depth, it in by_depth.items() if depth < message.depth}
                by_depth[message.depth] = message
            else:
                message.body.append(line)
            if not self._owners or self._owners[-1] is not message:
                start = message.header[0] if header else line.start
                self._starts.append(max([start, *self._starts[-1:]]))
                self._owners.append(message)

    def _opened(self, header: Header, lines: list[Line], outer: Message) -> Message:
        """The message that a header begins: a new one, unless only a letterhead precedes it."""
        first, last = lines[header.lines.start], lines[header.lines.stop - 1]
        divider, depth = _cut_divider(outer.body), first.depth
        above = [line.text for line in outer.body[: 4 * _LETTERHEAD] if line.text]
        is_top = header is self.headers[0] and not (header.introduces or divider or outer.quoted)
        if is_top and len(above) <= _LETTERHEAD and not any(map(_PROSE.search, above)):
            outer.body.clear()
            message = outer
        else:
            if header.introduces:
                after = lines[header.lines.stop : header.lines.stop + 3]
                depth = max(depth, next((line.depth for line in after if line.text), 0))
            self.messages.append(message := Message(depth, quoted=True))
        message.header, message.subject = ((divider or first).start, last.end), header.subject
        forwarder = divider and _FORWARDER.search(self.text, divider.start, divider.end)
        message.parties = read_parties(self.text, forwarder.span(1), None)[:1] if forwarder else []
        message.parties += header.parties
        message.others = header.others
        return message


def _cut_divider(body: list[Line]) -> Line | None:
    """Take "-----Original Message-----" or the like off the end of a body, and return it."""
    last = [at for at in range(max(0, len(body) - 12), len(body)) if body[at].text][-4:]
    cuts = [at for at in last if _FORWARDER.search(body[at].text)]
    cuts = cuts or [at for at in last[-1:] if _DIVIDER.search(body[at].text)]
    if not cuts:
        return None
    divider = body[cuts[-1]]
    del body[cuts[-1] :]
    return divider


def _line(found: re.Match[str]) -> Line:
    text = found[2].rstrip()
    return Line(found.start(2), found.start(2) + len(text), found[1].count(">"), text)


def _blanks(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _hash(key: str) -> int:
    return xxh3_64_intdigest(key.encode()) >> 1


def _letters(text: str) -> str:
    return _NO_LETTER.sub("", text).lower()
