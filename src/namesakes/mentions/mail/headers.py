"""The headers in a text: blocks of fields, Notes' stamps, and lines such as "On…, Jo wrote:"."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, cast

from namesakes.mentions.mail.addresses import address_spans
from namesakes.mentions.mail.parties import Party, read_parties
from namesakes.records import ROLES, Role, Span
from namesakes.resources.wordlists import choices, table

_STAMP = re.compile(r"(?:\son)?\s*\b\d{1,4}[/.]\d\d?[/.]\d{2,4} +\d\d?:\d\d[\d:]*(?: [AP]M)?$")
_STAMP_ENDS = frozenset("0123456789M")
_RESPOND = "Please respond to"
_CLOCK = re.compile(r"\d:\d\d")
_DATE = re.compile(r".*\d(?:\s*(?:[AaPp]\.?[Mm]\b\.?|[A-Z]{2,3}T\b|UTC\b|Uhr\b|\)))*", re.DOTALL)
_GAP = re.compile(r"[\s,，日-]*")
_LAST_COLONS = [re.compile(rf"{colon} ?\r?\n") for colon in ":："]  # one literal each is quicker
_LONGEST_LABELLESS = 300  # characters of a line that is a header with no label
_MOST_BLANKS, _MOST_WRAPPED = 3, 500  # lines between two fields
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
    ends = (found.start() for colon in _LAST_COLONS for found in colon.finditer(text))
    return any(patterns.verb.search(text, max(0, end - 100), end) for end in ends)


def read_headers(text: str, lines: Sequence[Line]) -> Iterator[Header]:
    fields, at = _fields(lines), 0
    while at < len(lines):
        header = _block(text, lines, fields, at) if at in fields else _attribution(text, lines, at)
        at = header.lines.stop if header else at + 1
        if header:
            yield header


def _fields(lines: Sequence[Line]) -> dict[int, _Field]:
    """The lines that open a field, by number. Notes has no label for its sender and date."""
    fields, label = {}, _patterns().label
    for at, line in enumerate(lines):
        if found := label.match(line.text):
            name = found[1].lower() if found[1].isascii() else "".join(found[1].lower().split())
            fields[at] = _Field(table("mail_fields").get(name, "other"), line.start + found.end())
        elif line.text.startswith(_RESPOND):
            fields[at] = _Field("other", line.end)
        elif line.text[-1:] in _STAMP_ENDS and "---" not in line.text:
            if len(line.text) > _LONGEST_LABELLESS or not (stamp := _STAMP.search(line.text)):
                continue
            fields[at] = _Field("from" if stamp.start() else "date", line.start)
            above = at - 1 - (fields.get(at - 1, _Field("", 0)).kind == "agent")
            if (
                not stamp.start()
                and above >= 0
                and lines[above].text.strip("-")
                and above not in fields
            ):
                fields[above] = _Field("from", lines[above].start)
    return fields


def _block(
    text: str, lines: Sequence[Line], fields: dict[int, _Field], first: int
) -> Header | None:
    """The fields that follow one another from a line on, if they are enough for a header."""
    values: list[tuple[str, Span]] = []
    seen: set[str] = set()
    at: int | None = first
    last, spaced = first, False
    while at is not None:
        kind, start = fields[at]
        seen.add(kind)
        following = _next_field(lines, fields, at, kind in ROLES)
        if following is not None:
            gap = not lines[following - 1].text
            again = fields[following].kind in seen.intersection(_ONCE)
            if again or (gap and "subject" in seen and not spaced):
                following = None
            spaced = gap
        last = following - 1 if following else _last_line(lines, fields, at, kind in ROLES)
        values.append((kind, (start, max(start, lines[last].end))))
        at = following
    parties = [
        party
        for kind, span in values
        if kind in (*ROLES, "agent")
        for party in read_parties(text, span, cast(Role, kind) if kind in ROLES else None)
    ]
    named = seen.intersection((*ROLES, "subject", "date"))
    sent = any(party.address for party in parties if party.role == "from")
    if not (named & {"from", "to"} and (len(named) > 1 or sent)):
        return None
    return Header(range(first, last + 1), parties, dict(values).get("subject"))


def _next_field(
    lines: Sequence[Line], fields: dict[int, _Field], at: int, is_list: bool
) -> int | None:
    """The line of the next field, if only this one's wrapped lines and a gap lead to it."""
    blanks, most = 0, _MOST_WRAPPED if is_list else 1
    for number in range(at + 1, len(lines)):
        if number in fields:
            return number
        line = lines[number].text
        if not line:
            blanks += 1
        elif (blanks and not line.startswith("[mailto:")) or number - at > most:
            return None
        if blanks > _MOST_BLANKS:
            return None
    return None


def _last_line(lines: Sequence[Line], fields: dict[int, _Field], at: int, is_list: bool) -> int:
    """Where a header's last field ends. A list goes on while it is plainly unfinished."""
    while is_list and at + 1 < len(lines) and at + 1 not in fields and lines[at + 1].text:
        line, following = lines[at].text, lines[at + 1].text
        listing = "@" in following and any(mark in line for mark in ",;")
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
