"""What e-mail tells of a document's names: its headers, addresses, sign-offs and greetings.

All is read from the stored text, so a pasted or printed message is read as an .eml file is.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Self

from namesakes.mentions.mail.addresses import (
    address_spans,
    is_made_from,
    is_personal,
    shares_a_word,
    spelled_name,
)
from namesakes.mentions.mail.correspondents import (
    Correspondent,
    fitting,
    is_full_name,
    names_a_person,
    owns,
)
from namesakes.mentions.mail.headers import may_have_headers
from namesakes.mentions.mail.parties import Party, written
from namesakes.mentions.mail.salutations import greeted, signed
from namesakes.mentions.mail.thread import Message, Thread
from namesakes.mentions.span import MentionSpan, only, overlapped
from namesakes.mentions.spelling import in_natural_order
from namesakes.records import Span
from namesakes.resources.wordlists import words
from namesakes.text.dewrap import DewrappedText
from namesakes.text.normalize import has_han, name_key

_FIRST_WORD = re.compile(r"(\w+)\.?\s+(?=\w)")
_BESIDE = re.compile(
    r"""["'”\s]*(?:(<|\[(?=mailto))|[-–—,:|(（\[\s]*)\s*(?:(?:e-?mail|mailto|at)\b:?\s*)?""", re.I
)
_SIGNATURE = 300  # characters from a name to its address


class Mail:
    """One document's mail. Its own offsets are the stored text's, and its names' are not."""

    def __init__(self, dewrapped: DewrappedText, thread: Thread) -> None:
        self._dewrapped, self._thread, self._text = dewrapped, thread, thread.text
        self._addresses = list(address_spans(self._text))
        self._names: list[MentionSpan] = []  # in order
        self._given = False

    @classmethod
    def of(cls, dewrapped: DewrappedText) -> Self | None:
        """None for a text with no header and no address."""
        headed = may_have_headers(dewrapped.stored)
        if not (headed or "@" in dewrapped.stored):
            return None
        return cls(dewrapped, Thread(dewrapped.stored, headed))

    def names(self, found: list[MentionSpan], given: bool) -> list[MentionSpan]:
        """The finder's names, with the headers' parties, bare addresses and missed salutations.

        Beside given spans, those that it adds serve only as context.
        """
        self._names, self._given = sorted(found, key=attrgetter("start", "end")), given
        for address in self._addresses:
            self._keep_out(address)
        for message in self._thread.messages:
            self._read_header(message)
        for address in filter(self._is_in_body, self._addresses):
            if is_personal(self._address(address)) and not self._bearer(address):
                self._force(address)
        for span, _ in list(self._salutations()):
            title, own = self._untitled(span)
            met = [self._stored(name) for name in self._at(own)]
            if not (met == [own] or (met and has_han(written(self._text, own)))):
                self._force(own, title)
        return self._names

    def annotate(self, names: Sequence[MentionSpan]) -> None:
        """Give the final names their roles, addresses and passages, and bind the salutations."""
        self._names = sorted(names, key=attrgetter("start", "end"))
        for address in self._addresses:
            self._give_address(address)
        for message in self._thread.messages:
            self._give_roles(message)
        for span, person in list(self._salutations()):
            for name in self._at(span)[-1:]:
                self._bind(name, person)
        for name in self._names if self._thread.headers else ():
            span = self._stored(name)
            name.quoted = self._thread.message_at(span[0]).quoted
            name.passage = self._thread.passage(span)

    def _keep_out(self, address: Span) -> None:
        """Of a name that runs into an address, only what stands before it is left."""
        for name in filter(self._may_drop, self._at(address)):
            start = self._stored(name)[0]
            before = self._text[start : max(start, address[0])].rstrip(" \n<[(\"':,-")
            name.end = name.start + len(before)
            name.reported = name.reported and (name.start, name.end)
            if not before:
                self._names.remove(name)

    def _is_in_body(self, span: Span) -> bool:
        return not _within(span, self._thread.message_at(span[0]).header)

    def _read_header(self, message: Message) -> None:
        """Keep only its parties and its subject's names: "HOU/ECT" and "PDT" are none."""
        kept = [span for span in (message.subject, *(p.name for p in message.parties)) if span]
        for name in self._at(message.header):
            span = self._stored(name)
            if not any(_within(span, other) for other in kept) and self._may_drop(name):
                self._names.remove(name)
        for party in message.parties:
            address = self._address(party.address)
            title, span = self._untitled(party.name) if party.name else ("", None)
            if span and names_a_person(written(self._text, span), address):
                self._force(span, title)
            elif party.address and is_personal(address) and not self._people(party):
                is_body = party.name and self._at(party.name)
                if spelled_name(address) or not is_body:
                    self._force(party.address)

    def _give_roles(self, message: Message) -> None:
        owners: dict[str, list[MentionSpan]] = {}
        for party in message.parties:
            people, address = self._people(party), self._address(party.address)
            named = self._at(party.name) if party.name else []
            for name in people or named[:1] or (self._at(party.address) if party.address else ()):
                name.role = party.role
            for name in people:
                name.form = written(self._text, self._stored(name))
            if address and len(people) == 1 and not party.relayed and owns(people[0].form, address):
                owners.setdefault(address, []).append(people[0])
        for address, people in owners.items():
            keys = Counter(name_key(name.form) for name in people if name.role != "from")
            for name in people if len(keys) < 2 else ():  # not a couple's or a family's
                name.address = address
                if not is_full_name(name.form):
                    name.form = spelled_name(address) or address

    def _give_address(self, span: Span) -> None:
        """To the name beside it, or to a mention of the address itself, with the name it spells."""
        address = self._address(span)
        for name in self._at(span):
            if _within(self._stored(name), span):
                name.address, name.form = address, spelled_name(address) or address
                name.kinds = only("person")
        bearer = self._is_in_body(span) and not self._at(span) and self._bearer(span)
        if bearer and not bearer.address:
            bearer.address = address

    def _bearer(self, span: Span) -> MentionSpan | None:
        """The person named just before an address in the body, or above it in a signature."""
        address, near = self._address(span), self._at((max(0, span[0] - _SIGNATURE), span[0]))
        for name in reversed(near):
            start, end = self._stored(name)
            form = written(self._text, (start, end))
            if name.label != "person" or end > span[0] or not is_full_name(form):
                continue
            beside = _BESIDE.fullmatch(self._text, end, span[0]) if owns(form, address) else None
            if is_made_from(address, form) or (
                beside and (beside[1] or shares_a_word(address, form))
            ):
                return name
        return None

    def _salutations(self) -> Iterator[tuple[Span, Correspondent]]:
        """Each greeting and sign-off that fits one person of its own message.

        Where a quoted message names no recipient, that is whoever replied to it.
        """
        messages = [
            message for message in self._thread.messages if message.header[1] or message.body
        ]
        people = [self._correspondents(message) for message in messages]
        for at, (message, own) in enumerate(zip(messages, people, strict=True)):
            near = [p["from"] for p in (*people[max(0, at - 1) : at], *people[at + 1 : at + 2])]
            for span in greeted(message):
                readers = [own["to"], own["cc"]] if own["to"] or own["cc"] else near
                fits = (fitting(self._saluted(span), some) for some in readers)
                if len(found := next(filter(None, fits), [])) == 1:
                    yield span, found[0]
            for span in signed(message) if own["from"] else ():
                if len(found := fitting(self._saluted(span), own["from"], signs=True)) == 1:
                    yield span, found[0]

    def _saluted(self, span: Span) -> str:
        """The name in a salutation. Chinese has no spaces, so the finder says where it is."""
        name = written(self._text, self._untitled(span)[1])
        found = self._at(span) if has_han(name) else []
        return written(self._text, self._stored(found[-1])) if found else name

    def _correspondents(self, message: Message) -> dict[str | None, list[Correspondent]]:
        found: dict[str | None, list[Correspondent]] = {"from": [], "to": [], "cc": []}
        for party in message.parties:
            address = self._address(party.address)
            named = [(n, written(self._text, self._stored(n))) for n in self._people(party)]
            bare = [(n, spelled_name(address)) for n in self._at(party.address or (0, 0))]
            for mention, name in named or bare:
                natural = in_natural_order(name) if "," in name else name
                fullest = natural if is_full_name(natural) else spelled_name(address) or natural
                found.setdefault(party.role, []).append(Correspondent(mention, fullest, address))
        return found

    def _bind(self, name: MentionSpan, person: Correspondent) -> None:
        """A full name takes the address instead, so that its other mentions stay with it."""
        name.kinds = only("person")
        if person.mention.address and is_full_name(written(self._text, self._stored(name))):
            name.address = name.address or person.mention.address
        elif not name.address:
            name.antecedent = person.mention

    def _people(self, party: Party) -> list[MentionSpan]:
        return [name for name in self._at(party.name or (0, 0)) if name.label == "person"]

    def _untitled(self, span: Span) -> tuple[str, Span]:
        """The honorifics that open a name, and the rest of it."""
        start, end = span
        while (word := _FIRST_WORD.match(self._text, start, end)) and (
            word[1].lower() in words("honorifics")
        ):
            start = word.end()
        return written(self._text, (span[0], start)), (start, end)

    def _force(self, stored: Span, title: str = "") -> None:
        """Put a person in place of the names at a span, unless the user gave one of those."""
        if all(map(self._may_drop, self._at(stored))):
            span = self._dewrapped.span_of(stored)
            name = MentionSpan(*span, only("person"), span, title=title)
            self._names[self._place(stored)] = [
                replace(name, reported=None) if self._given else name
            ]

    def _may_drop(self, name: MentionSpan) -> bool:
        return not (self._given and name.reported)

    def _place(self, stored: Span) -> slice:
        return overlapped(self._names, *self._dewrapped.span_of(stored))

    def _at(self, stored: Span) -> list[MentionSpan]:
        return self._names[self._place(stored)]

    def _stored(self, name: MentionSpan) -> Span:
        return self._dewrapped.stored_span((name.start, name.end))

    def _address(self, span: Span | None) -> str:
        return written(self._text, span).lower()


def _within(inner: Span, outer: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]
