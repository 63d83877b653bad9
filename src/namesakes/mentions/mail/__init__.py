"""What e-mail tells of a document's names: its headers, addresses, sign-offs and greetings.

All is read from the stored text, so a pasted or printed message is read as an .eml file is.
"""

import re
from collections import defaultdict
from typing import Self

from namesakes.mentions.mail.addresses import (
    address_spans,
    is_made_from,
    is_personal,
    shares_a_word,
    spelled_name,
)
from namesakes.mentions.mail.headers import may_have_headers
from namesakes.mentions.mail.parties import Party, untitled, written
from namesakes.mentions.mail.people import are_several, is_full_name, names_a_person, natural, owns
from namesakes.mentions.mail.placed import PlacedNames, within
from namesakes.mentions.mail.salutations import salutations
from namesakes.mentions.mail.thread import Message, Thread
from namesakes.mentions.span import MentionSpan, only
from namesakes.records import Span
from namesakes.text.dewrap import DewrappedText
from namesakes.text.normalize import has_han

# Between a name and its address. The group is what mail programs write.
_BESIDE = re.compile(
    r"""["'”\s]*+(?:(<|\[(?=mailto))|[-–—,:|(（\[\s]*+)\s*+(?:(?:e-?mail|mailto|at)\b:?\s*)?""",
    re.IGNORECASE,
)
_SIGNATURE = 300  # characters from a name to its address


class Mail:
    """One document's mail. Call `names`, apply the corrections, and then call `annotate`."""

    def __init__(self, dewrapped: DewrappedText, thread: Thread) -> None:
        self._dewrapped, self._thread, self._text = dewrapped, thread, thread.text
        self._addresses = {span: self._address(span) for span in address_spans(self._text)}
        self._salutations: list[tuple[Span, Party]] = []

    @classmethod
    def of(cls, dewrapped: DewrappedText) -> Self | None:
        """None for a text with no header and no address."""
        headed = may_have_headers(dewrapped.stored)
        if not (headed or "@" in dewrapped.stored):
            return None
        return cls(dewrapped, Thread(dewrapped.stored, headed))

    def names(self, found: list[MentionSpan], given: bool) -> list[MentionSpan]:
        """The finder's names, with the headers' people, bare addresses and missed salutations."""
        placed = PlacedNames(self._dewrapped, self._text, found, given)
        for span in self._addresses:
            placed.cut_off(span)
        for message in self._thread.messages:
            self._read_header(placed, message)
        for span, address in self._addresses.items():
            if self._is_in_body(span) and is_personal(address) and not self._bearer(placed, span):
                placed.put_person(span)
        self._salutations = list(salutations(self._thread.messages, placed))
        for span, _ in self._salutations:
            title, name = untitled(self._text, span)
            met, is_chinese = placed.at(name), has_han(written(self._text, name))
            if not any(is_chinese or it.title or placed.span(it) == name for it in met):
                placed.put_person(name, title)
        return placed.names

    def annotate(self, names: list[MentionSpan]) -> None:
        """Give the final names their addresses, roles and passages, and bind the salutations."""
        placed = PlacedNames(self._dewrapped, self._text, names)
        parties = [party for message in self._thread.messages for party in message.parties]
        for party in parties:
            for name in _mentions(placed, party):
                name.role = party.role
        for address, owners in self._owners(placed, parties).items():
            _give_address(placed, address, owners)
        for span, party in self._salutations:
            for name, meant in zip(placed.at(span)[-1:], _mentions(placed, party), strict=False):
                _bind(name, meant, is_full_name(placed.written(name)))
        for name in names if self._thread.headers else ():
            span = placed.span(name)
            name.quoted = self._thread.message_at(span[0]).quoted
            name.passage = self._thread.passage(span, is_sender=name.role == "from")

    def _read_header(self, placed: PlacedNames, message: Message) -> None:
        """Its routes and dates hold no names: "HOU/ECT", "PDT"."""
        kept = [message.subject, *message.others]
        kept += [span for party in message.parties for span in (party.name, party.note)]
        placed.keep_only(message.header, [span for span in kept if span])
        for party in message.parties:
            address = self._address(party.address)
            title, name = untitled(self._text, party.name) if party.name else ("", None)
            others = placed.people_at(name) if spelled_name(address) else placed.at(name)
            if name and _is_person(placed, name, address):
                placed.put_person(name, title)
            elif party.address and is_personal(address) and not others:  # or it may be a firm's
                placed.put_person(party.address)

    def _owners(self, placed: PlacedNames, parties: list[Party]) -> dict[str, list[MentionSpan]]:
        """Each address's display names, and its own mentions."""
        owners: dict[str, list[MentionSpan]] = defaultdict(list)
        for party in parties:
            people, address = placed.people_at(party.name), self._address(party.address)
            is_sole = address and len(people) == 1 and not party.relayed
            if is_sole and owns(placed.written(people[0]), address):
                owners[address] += people
        for span, address in self._addresses.items():
            if named := placed.at(span):
                own = [name for name in named if within(placed.span(name), span)]
                owners[address] += own if is_personal(address) else []
            elif self._is_in_body(span):
                owners[address] += self._bearer(placed, span)
        return owners

    def _bearer(self, placed: PlacedNames, span: Span) -> list[MentionSpan]:
        """The person, if any, named just before an address, or above it in a signature."""
        address = self._addresses[span]
        for name in reversed(placed.people_at((max(0, span[0] - _SIGNATURE), span[0]))):
            if is_full_name(form := placed.written(name)) and owns(form, address):
                beside = _BESIDE.fullmatch(self._text, placed.span(name)[1], span[0])
                fits = beside and (beside[1] or shares_a_word(address, form))
                if fits or is_made_from(address, form):
                    return [name]
        return []

    def _is_in_body(self, span: Span) -> bool:
        return not within(span, self._thread.message_at(span[0]).header)

    def _address(self, span: Span | None) -> str:
        return written(self._text, span).lower()


def _is_person(placed: PlacedNames, name: Span, address: str) -> bool:
    """The finder may say that a display name is a firm's, unless the address is made from it."""
    display = written(placed.text, name)
    found = [it.label for it in placed.at(name) if placed.span(it) == name]
    overruled = found and found[0] not in ("person", None) and "," not in display
    if sum(is_full_name(placed.written(it)) for it in placed.people_at(name)) > 1 + (
        "," in display
    ):
        return False
    return names_a_person(display, address) and (not overruled or is_made_from(address, display))


def _mentions(placed: PlacedNames, party: Party) -> list[MentionSpan]:
    """The names that stand for a party: its people, or else its address, or else a body."""
    bodies = [name for name in placed.at(party.name) if name.label == "organization"]
    return placed.people_at(party.name) or placed.at(party.address) or bodies[:1]


def _give_address(placed: PlacedNames, address: str, owners: list[MentionSpan]) -> None:
    """A name that is not full takes the one that the address spells, or the address itself."""
    forms = list(map(placed.written, owners))
    shared = are_several(forms)
    for name, form in zip(owners, forms, strict=True):
        if not (name.address or (shared and not is_made_from(address, form))):
            name.address, name.kinds = address, only("person")
            name.form = natural(form) if is_full_name(form) else spelled_name(address) or address


def _bind(name: MentionSpan, meant: MentionSpan, is_full: bool) -> None:
    """A full name takes the address instead, so that its other mentions stay with it.

    A first name is no name for the chain of a bare address: it would join any of its bearers.
    """
    name.kinds = only("person")
    if is_full and meant.address:
        name.address = name.address or meant.address
    elif not name.address:
        name.antecedent, name.form = meant, meant.form if "@" in meant.form else ""
