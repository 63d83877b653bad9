"""Which parties of a header are people, and which names fit them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from namesakes.mentions.mail.addresses import (
    is_made_from,
    is_personal_name,
    is_shared,
    shares_a_word,
    spelled_name,
)
from namesakes.mentions.span import MentionSpan
from namesakes.mentions.spelling import in_natural_order
from namesakes.mentions.words import is_ordinary, is_tail
from namesakes.names.matcher import compatible, is_full
from namesakes.names.parse import ParsedName, parse_name
from namesakes.names.romanize import surname_and_given
from namesakes.resources.lexicon import is_given_name
from namesakes.resources.wordlists import words
from namesakes.text.normalize import core, has_han, tokens

_ONE_NAME = re.compile(r"[^\W\d_](?:[^\W\d_]|[ ,.'’·-]){1,50}")
_MOST_WORDS = 5


@dataclass(frozen=True, slots=True)
class Correspondent:
    """A person in a header. `name` is the display name, or else the one that the address spells."""

    mention: MentionSpan
    name: str
    address: str


def _parsed(name: str) -> ParsedName:
    return parse_name(name, "zh" if has_han(name) else "en")


def is_full_name(name: str) -> bool:
    return "@" not in name and is_full(_parsed(name), "person")


@lru_cache(maxsize=1 << 14)
def names_a_person(display: str, address: str) -> bool:
    """Whether a display name is plainly one person's, whatever the finder makes of it."""
    if not _ONE_NAME.fullmatch(display):
        return False
    if has_han(display):
        return len(display) < 4 and bool(surname_and_given(display)) and not is_shared(address)
    folded = tokens(in_natural_order(display) if "," in display else display)
    if not 0 < len(folded) <= _MOST_WORDS or core(folded) != folded or "and" in folded:
        return False
    if " " not in display and "," not in display:
        return bool(address) and is_given_name(display) and not is_shared(address)
    if not words("role_mailboxes").isdisjoint(folded) and not is_given_name(folded[0]):
        return False
    before, _, after = (side.split() for side in display.partition(","))
    if not after or is_tail(after[0]):
        return is_personal_name(folded)
    is_whole = len(before) > 1 and is_given_name(before[0])  # "Jo Benk, Vega"
    return is_given_name(after[0]) or not (is_whole or all(map(is_ordinary, folded)))


@lru_cache(maxsize=1 << 14)
def owns(name: str, address: str) -> bool:
    """Whether an address beside a name is that person's own, and no list's or colleague's."""
    if is_shared(address):
        return is_made_from(address, name)
    is_another = spelled_name(address) and is_full_name(name) and not has_han(name)
    return not is_another or shares_a_word(address, name)


def fitting(name: str, people: Sequence[Correspondent], signs: bool = False) -> list[Correspondent]:
    """Those whom a greeting or sign-off may mean, each once."""
    fit = [person for person in people if _fits(name, person.name, person.address, signs)]
    return list({person.name or person.address: person for person in fit}.values())


@lru_cache(maxsize=1 << 14)
def _fits(name: str, full: str, address: str, signs: bool) -> bool:
    folded = tokens(name)
    if not folded or (name[0].islower() and len(name) > 3 and is_ordinary(folded[0])):
        return False
    if not full:  # only its address is known
        mailbox, first = address.partition("@")[0], folded[0]
        if len(folded) > 1:
            return is_made_from(address, name)
        begins = mailbox.startswith(first) or (signs and mailbox[0] == first[0])
        return mailbox == first or (begins and is_given_name(first))
    letters, initials = "".join(folded), "".join(word[0] for word in tokens(full))
    if letters in (initials, initials[0] + initials[-1], initials[0]) and not has_han(name):
        return signs or (name.isupper() and len(letters) > 1)
    return len(letters) > 1 - has_han(name) and compatible(_parsed(name), _parsed(full), "person")
