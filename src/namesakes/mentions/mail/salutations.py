"""Greetings and sign-offs: the names with which a message addresses its readers and is signed."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from namesakes.mentions.mail.addresses import spelled_name
from namesakes.mentions.mail.headers import Line, one_of
from namesakes.mentions.mail.parties import Party, untitled, written
from namesakes.mentions.mail.people import fits, gender, is_full_name, natural
from namesakes.mentions.mail.placed import PlacedNames
from namesakes.mentions.mail.thread import Message
from namesakes.records import Role, Span
from namesakes.resources.wordlists import words
from namesakes.text.normalize import fold, has_han

_WORD = r"[^\W\d_](?:[^\W\d_]|['’-](?=[^\W\d_]))*+"
_NAME = rf"{_WORD}(?:\.? {_WORD}){{0,3}}"
_LISTED = re.compile(rf"(?<![^\W\d_])(?!and\b)(?:(?!and\b){_WORD}\.? ?){{1,4}}", re.IGNORECASE)
_NAMES_ONLY = re.compile(r"(?:[A-Z][\w'’.-]*+|and|[ ,&/])++(?:[:;!]|-+)?")
_LONGEST_LINE = 60  # that holds a greeting and nothing else
_MOST_SENDERS = 4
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


def salutations(messages: Sequence[Message], placed: PlacedNames) -> Iterator[tuple[Span, Party]]:
    """Each greeting and sign-off that fits one party of its own message, with that party.

    A message that names no recipient went to the sender of the one before or after it.
    """
    messages = [message for message in messages if message.parties or message.body]
    for at, message in enumerate(messages):
        readers = [_in_role(message, "to"), _in_role(message, "cc")]
        if not any(readers):
            near = (*messages[max(0, at - 1) : at], *messages[at + 1 : at + 2])
            readers = [_in_role(other, "from") for other in near]
        for span in _greeted(message):
            found = next(filter(None, (_fitting(span, some, placed) for some in readers)), [])
            if len(found) == 1:
                yield span, found[0]
        senders = _in_role(message, "from")
        for span, in_place in _signed(message) if 0 < len(senders) <= _MOST_SENDERS else ():
            if len(found := _fitting(span, senders, placed, in_place)) == 1:
                yield span, found[0]


def _in_role(message: Message, role: Role) -> list[Party]:
    return [party for party in message.parties if party.role == role]


def _fitting(
    span: Span, parties: list[Party], placed: PlacedNames, in_place: bool = True
) -> list[Party]:
    """One party for each person whom the words may mean."""
    title, own = untitled(placed.text, span)
    name, titled = written(placed.text, own), gender(title)
    if has_han(name) and (found := placed.at(span)):  # no spaces show where a Chinese name is
        name = placed.written(found[-1])
    fitting = {}
    for party in parties:
        address, people = written(placed.text, party.address).lower(), placed.people_at(party.name)
        if len(people) == 1 or placed.at(party.address):
            shown = natural(placed.written(people[0])) if people else ""
            known = [shown] if is_full_name(shown) else [shown, spelled_name(address)]
            its = gender(people[0].title if people else "", known[-1] or shown)
            if titled and its and titled != its:
                continue
            if any(fits(name, it, address, in_place) for it in [*filter(None, known)] or [""]):
                fitting[shown or address] = party
    return list(fitting.values())


def _greeted(message: Message) -> Iterator[Span]:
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


def _signed(message: Message) -> Iterator[tuple[Span, bool]]:
    """What may be a name that stands alone, or after the last sentence of a paragraph.

    With each, whether it ends the message or follows a closing such as "Thanks,".
    """
    lines, blank = message.body, Line(0, 0, 0, "")
    filled = [line for line in lines if line.text]
    for above, line, below in zip([blank, *lines], lines, [*lines[1:], blank], strict=False):
        is_last = not below.text or len(line.text) < _TAIL // 2
        if not (
            found := is_last and _patterns()[2].search(line.text, max(0, len(line.text) - _TAIL))
        ):
            continue
        before = line.text[: found.start(1)]
        runs_on = len(above.text) > _TAIL // 2 and above.text[-1].islower()
        if any(map(str.isalpha, before)) or not (line is filled[0] or runs_on):
            closed = fold(before or above.text) in words("mail_closings")
            span = line.start + found.start(1), line.start + found.end(1)
            yield span, closed or line is filled[-1]
