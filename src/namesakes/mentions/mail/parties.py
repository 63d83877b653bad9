"""The senders or recipients in one field of a header, with their places in the text.

`email.utils.getaddresses` gives no offsets, and reads neither "Lay, Ken; Mara, Sue" nor Notes.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from namesakes.mentions.mail.addresses import SOFT_BREAK, address_spans, is_first_name
from namesakes.mentions.words import is_ordinary, is_tail, is_title
from namesakes.records import Role, Span
from namesakes.resources.wordlists import words
from namesakes.text.normalize import has_han

_ENCLOSED = r'"[^"]{0,200}"|“[^”]{0,200}”|<[^<>]{0,400}>|\[[^\[\]]{0,400}\]|\([^()]{0,200}\)'
_SEPARATOR = re.compile(
    rf"{_ENCLOSED}|(?<![\w'])'[^'\n@]{{1,60}}'(?!\w)"
    r"|([,;，；、\n]| / |(?i:\bon\s+behalf\s+of\b))"
)
_WHOLE_ENTRY = re.compile(r""" *+(?:["']?[^\W\d][\w'’.-]*,? [^\W\d]|[\w.+-]+@\w+\.|[一-鿿])""")
_UNFINISHED = re.compile(r"(?:\b[^\W\d]\.?|[,;:<\[/@]) *$")
_WRAPPED = 50  # characters, from which a line's end may be a wrap
_LEAD = re.compile(r"""[\s"'“‘\\\0]*+(?:[^\s:"<@]{1,30}: *+(?=\S))?[\s"'“‘\\\0]*+""")  # "Team: Jo…"
# What ends a display name: an address, a route such as /HOU/ECT@ECT, a note or a date.
_NAME_END = re.compile(r"""[<\[(（/@\\|”]|"(?!\w)|\s(?:on\s+)?\d|\s(?:via|-+)\s|\Z""")
_COMMENT = re.compile(r"\s+\(([^()@]{1,80})\)")  # jo@example.org (Jo Benk)
_FIRST_WORD = re.compile(r"(\w+)\.?\s+(?=\w)")
_MOST_WORDS = 6
_VIA = re.compile(r"\svia\s")
_GIVEN_NAMES = re.compile(r"[^\W\d_][\w'’.-]*(?: [^\W\d_][\w'’.-]*){0,2}")


@dataclass(frozen=True, slots=True)
class Party:
    """A display name, an address, or both. It need not be a person."""

    role: Role | None  # None: someone who only passed the message on
    name: Span | None
    address: Span | None
    note: Span | None  # what follows the name, unless that is a route or a date: "(Vega Ltd)"
    relayed: bool = False  # "Jo Benk via Users <…>": the address is not the writer's


def written(text: str, span: Span | None) -> str:
    """A span on one line, without the soft line breaks of quoted-printable."""
    return " ".join(text[slice(*span)].replace(SOFT_BREAK, "").split()) if span else ""


def untitled(text: str, span: Span) -> tuple[str, Span]:
    """The titles that open a name, and the rest of it. Dean Smith may be a man's whole name."""
    start, end = span
    while (word := _FIRST_WORD.match(text, start, end)) and is_title(word[1]):
        is_short = len(word[1]) < 3 or "." in word[0] or word[1].lower() in words("honorifics")
        if not (is_short or " " in text[word.end() : end]):
            break
        start = word.end()
    return written(text, (span[0], start)), (start, end)


def read_parties(text: str, field: Span, role: Role | None) -> list[Party]:
    """A comma parts two entries, unless it stands between a surname and its given names."""
    groups = list(_entries(text, field))
    alone = len(groups) > 1 or role in ("from", None)  # so a comma is unlikely to part entries
    parties = []
    for group in groups:
        entries = [(span, party) for span in group if (party := _party(text, span, role))]
        size = len(entries)
        for at in range(size):
            (span, party), following = entries[at], entries[at + 1 : at + 2]
            if following and _are_one(text, span, party, following[0][1], size, alone):
                whole = span[0], following[0][0][1]
                entries[at + 1] = whole, _party(text, whole, role) or party
            else:
                parties.append(party)
    return parties


def _entries(text: str, field: Span) -> Iterator[list[Span]]:
    """The stretches between commas, grouped by the other separators."""
    start, group = field[0], []
    for found in _SEPARATOR.finditer(text, *field):
        if found[1] and (found[1] != "\n" or _parts_entries(text, found.start(), field)):
            group.append((start, found.start()))
            start = found.end()
            if found[1] != ",":
                yield group
                group = []
    yield [*group, (start, field[1])]


def _parts_entries(text: str, at: int, field: Span) -> bool:
    """Whether a line break stands between two entries, as in a memo, and is no wrap."""
    line = text[max(field[0], at - 2 * _WRAPPED) : at].rpartition("\n")[2].strip()
    is_whole = line.endswith(">") or (0 < len(line) < _WRAPPED and not _UNFINISHED.search(line))
    return is_whole and "/" not in line and bool(_WHOLE_ENTRY.match(text, at + 1, field[1]))


def _party(text: str, entry: Span, role: Role | None) -> Party | None:
    address = next(address_spans(text, *entry), None)
    lead = _LEAD.match(text, *entry)
    start = lead.end() if lead else entry[0]
    stop = _NAME_END.search(text, start, entry[1])
    end = stop.start() if stop else entry[1]
    if address and address[0] <= end:
        end = address[0]
        if end <= start and (comment := _COMMENT.match(text, address[1], entry[1])):
            start, end = comment.span(1)
    end = start + len(text[start:end].removesuffix("mailto:").rstrip(" \t\n\0'’:-"))
    name = (start, end) if end > start else None
    display = written(text, name)
    if not display.istitle() and display.lower() == written(text, address).lower().split("@")[0]:
        name = None  # a program's stand-in for a display name
    relayed = bool(_VIA.search(text, *entry))
    note = (end, entry[1]) if stop and stop[0].strip()[:1] in ("(", "（", "|", "-") else None
    return Party(role, name, address, note, relayed) if name or address else None


def _are_one(text: str, entry: Span, left: Party, right: Party, size: int, alone: bool) -> bool:
    """Whether two of `size` neighbours are one name: "Lay, Ken" or "Ken Lay, Jr."."""
    surname, given = written(text, left.name), written(text, right.name)
    if not (given and surname == written(text, entry)) or has_han(surname + given):
        return False
    first, second = surname.split(), given.split()
    if len(first) > _MOST_WORDS:
        return False
    if len(second) == 1 and is_tail(given) and (len(first) > 1 or size > 2):
        return True
    if "," in surname and not is_tail(first[-1]):
        return False
    if not _GIVEN_NAMES.fullmatch(given) or (_is_office(second) and (first[1:] or not alone)):
        return False
    first = [word for word in first if word.lower() not in words("personal_particles")] or first
    further = [word for word in second[1:] if len(word.strip(".")) > 1]  # than initials
    only_given, is_pair = all(map(is_first_name, further)), alone and size == 2
    if is_first_name(first[0]):  # "Scott, Susan", but not "Ann, Bob, Carl" or "Ann Lee, Bob Ray"
        return len(first) == 1 and only_given and (is_pair or size % 2 == 0)
    if len(first) > 1:  # "García Ruiz, Ana María"
        return only_given if is_pair else is_first_name(second[0]) and not further
    return only_given or (size == 2 and first[0].lower() not in words("role_mailboxes"))


def _is_office(name_words: list[str]) -> bool:
    """Whether the words after a comma are no given names: "Director", "Human Resources"."""
    plain = (is_title(word) or is_ordinary(word) for word in name_words if len(word) > 2)
    return all(plain) and len(name_words[0]) > 2 and not is_first_name(name_words[0])
