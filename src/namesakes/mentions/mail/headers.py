"""The headers in a text: blocks of fields, Notes' stamps, and lines such as "On…, Jo wrote:"."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from namesakes.mentions.mail.addresses import address_spans
from namesakes.mentions.mail.parties import Party, read_parties
from namesakes.records import ROLES, Span
from namesakes.resources.wordlists import choices, table

_STAMP = re.compile(r"(?:\son)?\s*\b\d{1,4}[/.]\d\d?[/.]\d{2,4} +\d\d?:\d\d[\d:]*(?: [AP]M)?$")
_RUN_ON_HEADER = re.compile(r" ?From: .*")
_RUN_ON_LABEL = re.compile(r" (?=(?:From|Sent|Date|To|C[Cc]|cc|Subject): )")
_STAMP_ENDS = frozenset("0123456789M")
_RESPOND = "Please respond to"
_ROUTED = re.compile(r"@|^\w+/\w+/")
_CLOCK = re.compile(r"\d:\d\d")
_DATE = re.compile(r".*\d(?:\s*(?:[AaPp]\.?[Mm]\b\.?|[A-Z]{2,3}T\b|UTC\b|Uhr\b|\)))*", re.DOTALL)
_GAP = re.compile(r"[\s,，日-]*")
_LAST_COLONS = [re.compile(rf"{colon} ?\r?\n") for colon in ":："]  # one literal each is quicker
_LONGEST_LABELLESS = 300  # characters of a line that is a header with no label
_MOST_BLANKS, _MOST_WRAPPED = 3, 500  # lines between two fields
_NEAR = 8  # lines from a sender to the recipients
_ONCE = ("from", "to", "subject", "date")


class Line(NamedTuple):
    start: int  # after its margin
    end: int
    depth: int  # the ">" in its margin
    text: str


class _Field(NamedTuple):
    kind: str  # a key of `mail_fields`
    start: int  # of its value


@dataclass(frozen=True, slots=True)
class Header:
    lines: range
    parties: list[Party]
    subject: Span | None = None
    others: Sequence[Span] = ()  # the values of fields such as "Attachments:"
    introduces: bool = False  # "… wrote:", after which the message may be quoted one step deeper


def one_of(phrases: Iterable[str]) -> str:
    """A pattern for any of them, the longest first."""
    return "|".join(map(re.escape, sorted(phrases, key=lambda phrase: (-len(phrase), phrase))))


def _attribution_words(kind: str) -> str:
    return one_of(word for word, its in table("mail_attributions").items() if its == kind)


class _Patterns(NamedTuple):
    hint: re.Pattern[str]
    label: re.Pattern[str]
    opener: re.Pattern[str]
    verb: re.Pattern[str]


@cache
def _patterns() -> _Patterns:
    def labels(*kinds: str) -> str:  # Chinese ones are spaced out to one width
        listed = (label for label, kind in table("mail_fields").items() if kind in kinds)
        return re.sub(r"(?<=[一-鿿])(?=[一-鿿])", r"\\s*", one_of(listed))

    verbs, every = _attribution_words("verb"), choices("mail_fields", "*")
    sources = (
        rf"\n[ \t>*\xa0]*+(?:{labels('from', 'to')})[ *\xa0]*+[:：]",
        rf"({labels(*every)}|(?:x|content|thread)-[\w-]{{1,40}}) *[:：]",
        rf"(?:{_attribution_words('opener')}) .*\d",
        rf"(?<![a-z])(?:{verbs})(?![a-z])",
    )
    return _Patterns(*(re.compile(source, re.IGNORECASE) for source in sources))


def may_have_headers(text: str) -> bool:
    """A quick test that nearly all other texts fail."""
    patterns = _patterns()
    if patterns.hint.search(text) or patterns.hint.match(
        "\n" + text[:_LONGEST_LABELLESS].lstrip("\ufeff")
    ):
        return True
    if " From: " in text:
        return True
    ends = (found.start() for colon in _LAST_COLONS for found in colon.finditer(text))
    return any(patterns.verb.search(text, max(0, end - 100), end) for end in ends)


def with_a_field_a_line(text: str) -> str:
    """The text with line breaks for the spaces before the labels of a header that lost its own."""

    def broken(line: re.Match[str]) -> str:
        parted, count = _RUN_ON_LABEL.subn("\n", line[0])
        return parted if count > 1 else line[0]

    return _RUN_ON_HEADER.sub(broken, text)


def read_headers(text: str, lines: Sequence[Line]) -> Iterator[Header]:
    fields, at = _fields(lines), 0
    while at < len(lines):
        if at in fields:
            values, stop = _block(lines, fields, at)
            header = _header(text, values, range(at, stop))
        else:
            header = _attribution(text, lines, at)
            stop = header.lines.stop if header else at + 1
        if header:
            yield header
        at = stop


def _fields(lines: Sequence[Line]) -> dict[int, _Field]:
    """The lines that open a field, by number. Notes has no label for its sender and date."""
    fields: dict[int, _Field] = {}
    label = _patterns().label
    for at, line in enumerate(lines):
        if found := label.match(line.text):
            name = found[1].lower() if found[1].isascii() else "".join(found[1].lower().split())
            kind = table("mail_fields").get(name, "other")
            earlier = (fields[it].kind for it in range(at - _NEAR, at) if it in fields)
            if kind != "to_after_from" or "from" in earlier:
                fields[at] = _Field(kind.removesuffix("_after_from"), line.start + found.end())
        elif line.text.startswith(_RESPOND):
            fields[at] = _Field("other", line.end)
        elif stamp := _stamp(line.text):
            fields[at] = _Field("from" if stamp.start() else "date", line.start)
            above = at - 1 - (at - 1 in fields and fields[at - 1].kind == "agent")
            is_free = above >= 0 and above not in fields and lines[above].text.strip("-")
            if is_free and not stamp.start():
                fields[above] = _Field("from", lines[above].start)
    return fields


def _stamp(line: str) -> re.Match[str] | None:
    may_be = line[-1:] in _STAMP_ENDS and len(line) < _LONGEST_LABELLESS and "---" not in line
    return _STAMP.search(line) if may_be else None


def _block(
    lines: Sequence[Line], fields: dict[int, _Field], first: int
) -> tuple[list[tuple[str, Span]], int]:
    """The kinds and values of the fields that follow one another from a line on, and their end."""
    values, seen = [], set()
    at: int | None = first
    last, spaced = first, False
    while at is not None:
        kind, start = fields[at]
        seen.add(kind)
        following = _next_field(lines, fields, at)
        if following is not None:
            gap = not lines[following - 1].text
            again = fields[following].kind in seen.intersection(_ONCE)
            if again or (gap and "subject" in seen and not spaced):
                following = None
            spaced = gap
        last = following - 1 if following else _last_line(lines, fields, at)
        values.append((kind, (start, max(start, lines[last].end))))
        at = following
    return values, last + 1


def _header(text: str, values: list[tuple[str, Span]], lines: range) -> Header | None:
    """Below a text's first line, it takes more than the "From:" and "To:" of a journey."""
    parties = [
        party
        for kind, span in values
        if kind in (*ROLES, "agent")
        for party in read_parties(text, span, kind if kind in ROLES else None)
    ]
    spans = dict(values)
    kinds = spans.keys() & {*ROLES, "subject", "date"}
    addressed = {party.role for party in parties if party.address}
    is_mail = (len(kinds) > 1 and (addressed or kinds & {"subject", "cc"})) or "from" in addressed
    if kinds & {"from", "to"} and (is_mail or not lines.start):
        others = [span for kind, span in values if kind == "other"]
        return Header(lines, parties, spans.get("subject"), others)
    return None


def _next_field(lines: Sequence[Line], fields: dict[int, _Field], at: int) -> int | None:
    """The line of the next field, if only this one's value and a gap lead to it.

    The value may be wrapped, or stand below its label as a table's next cell does.
    """
    blanks, room = 0, _MOST_WRAPPED if fields[at].kind in ROLES else 1
    awaited = fields[at].start >= lines[at].end
    for number in range(at + 1, len(lines)):
        if number in fields:
            return number
        if line := lines[number].text:
            if not room or (blanks and not awaited and not line.startswith("[mailto:")):
                return None
            blanks, room, awaited = 0, room - 1, False
        elif (blanks := blanks + 1) > _MOST_BLANKS:
            return None
    return None


def _last_line(lines: Sequence[Line], fields: dict[int, _Field], at: int) -> int:
    """Where a header's last field ends. A list goes on while it is plainly unfinished."""
    is_list = fields[at].kind in ROLES
    while is_list and at + 1 < len(lines) and at + 1 not in fields and lines[at + 1].text:
        line, following = lines[at].text, lines[at + 1].text
        listing = _ROUTED.search(following) and any(mark in line for mark in ",;")
        if not (line.endswith((",", ";", "<")) or following[0] == "<" or listing):
            break
        at += 1
    return at


def _attribution(text: str, lines: Sequence[Line], first: int) -> Header | None:
    """A line or two such as "On 3 May 2024, at 09:00, Jo Benk <jo@example.org> wrote:".

    Prose says "wrote:" too, so it needs an address, a time of day or a quotation after it.
    """
    patterns, last = _patterns(), first
    if not lines[first].text.endswith((":", "：")):
        last += 1
        if last == len(lines) or not lines[last].text.endswith((":", "：")):
            return None
        if not patterns.opener.match(lines[first].text) or patterns.opener.match(lines[last].text):
            return None
    start, end = lines[first].start, lines[last].end - 1
    verb = end - start < _LONGEST_LABELLESS and patterns.verb.search(text, start, end)
    if not verb:
        return None
    address = next(address_spans(text, start, end), None)
    after = next((line for line in lines[last + 1 : last + 4] if line.text), lines[last])
    if not (address or _CLOCK.search(text, start, end) or after.depth > lines[last].depth):
        return None
    if not text[verb.end() : end].strip():
        end = verb.start()
    elif _DATE.match(text, start, verb.start()):  # "Am … schrieb Jo Benk:"
        start = verb.end()
    else:
        return None
    if date := _DATE.match(text, start, address[0] if address else end):
        start = date.end()
    gap = _GAP.match(text, start, end)
    parties = read_parties(text, (gap.end() if gap else start, end), "from")
    return Header(range(first, last + 1), parties[:1], introduces=True)
