"""Which parties of a header are people, and which names fit them."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations, islice

from namesakes.mentions.mail.addresses import (
    is_first_name,
    is_made_from,
    is_personal_name,
    is_shared,
    shares_a_word,
    spelled_name,
)
from namesakes.mentions.spelling import in_natural_order
from namesakes.mentions.words import is_ordinary, is_tail
from namesakes.names.matcher import compatible, is_full
from namesakes.names.parse import ParsedName, parse_name
from namesakes.names.romanize import surname_and_given
from namesakes.resources.wordlists import table, words
from namesakes.text.normalize import core, has_han, latin, tokens

_ONE_NAME = re.compile(r"[^\W\d_](?:[^\W\d_]|[ ,.'’·-]){1,50}")
_MOST_WORDS = 5
_MOST_NAMES = 8  # of one address, that are compared


def _parsed(name: str) -> ParsedName:
    return parse_name(name, "zh" if has_han(name) else "en")


def _compatible(one: str, other: str) -> bool:
    return compatible(_parsed(one), _parsed(other), "person")


def natural(name: str) -> str:
    return in_natural_order(name) if "," in name else name


@lru_cache(maxsize=1 << 14)
def is_full_name(name: str) -> bool:
    return bool(name) and "@" not in name and is_full(_parsed(name), "person")


@lru_cache(maxsize=1 << 14)
def names_a_person(display: str, address: str) -> bool:
    """Whether a display name is plainly one person's, whatever the finder makes of it."""
    if not _ONE_NAME.fullmatch(display):
        return False
    if has_han(display):
        return len(display) < 4 and bool(surname_and_given(display)) and not is_shared(address)
    folded = tokens(natural(display))
    if not 0 < len(folded) <= _MOST_WORDS or core(folded) != folded or "and" in folded:
        return False
    if " " not in display and "," not in display:
        return bool(address) and is_first_name(display) and not is_shared(address)
    small = {word for word in display.split()[1:] if word.islower()} - words("personal_particles")
    if small and not display.islower():
        return False
    if not words("role_mailboxes").isdisjoint(folded) and not is_first_name(folded[0]):
        return False
    before, _, after = (side.split() for side in display.partition(","))
    if not after or is_tail(after[0]):
        return is_personal_name(folded)
    is_whole = len(before) > 1 and is_first_name(before[0])  # "Jo Benk, Vega"
    return is_first_name(after[0]) or not (is_whole or all(map(is_ordinary, folded)))


@lru_cache(maxsize=1 << 14)
def owns(name: str, address: str) -> bool:
    """Whether an address beside a name is that person's own, and no list's or colleague's."""
    if is_shared(address):
        return is_made_from(address, name)
    if not ((spelled := spelled_name(address)) and is_full_name(name)) or has_han(name):
        return True
    first, own = tokens(spelled)[0], tokens(natural(name))
    if is_first_name(first):  # a surname alone may be a relative's
        return first in own or first[0] == own[0] or _compatible(first, own[0])
    return shares_a_word(address, name)


def are_several(names: Iterable[str]) -> bool:
    """Whether the names that go with one address are several people's, as a couple's are.

    A new surname alone is no other person, and nor is a name in another script.
    """
    full = dict.fromkeys(map(natural, filter(is_full_name, dict.fromkeys(names))))
    return any(
        has_han(one) == has_han(other)
        and not _compatible(one, other)
        and not _compatible(one.split()[0], other.split()[0])
        for one, other in combinations(islice(full, _MOST_NAMES), 2)
    )


@lru_cache(maxsize=1 << 14)
def fits(name: str, full: str, address: str, in_place: bool) -> bool:
    """Whether a greeting or sign-off may mean the person with this name, or only this address.

    An initial is enough only `in_place`: where hardly anything else stands.
    """
    folded = tokens(name)
    letters, own = "".join(folded), tokens(full)
    by_initial = in_place and is_first_name(name)
    is_word = folded and name[0].islower() and len(name) > 3 and is_ordinary(folded[0])
    if not folded or (is_word and not by_initial):
        return False
    if not own:
        mailbox = address.partition("@")[0]
        if len(folded) > 1 or has_han(name):
            return is_made_from(address, name)
        begins = mailbox.startswith(letters) and is_first_name(name)
        return mailbox == letters or begins or (by_initial and mailbox[0] == letters[0])
    if has_han(full):
        return letters == latin(full[1:]) or _compatible(name, full)
    initials = "".join(word[0] for word in own)
    if letters in (initials, initials[0] + initials[-1], initials[0]):
        return in_place and letters not in words("stop_words") | words("mail_greetings")
    is_called = letters in own or (by_initial and own[0] == letters[0])  # the matcher doubts these
    return len(letters) > 1 and (is_called or _compatible(name, full))


def gender(title: str, name: str = "") -> str | None:
    """By the last word of a title, or else by a name's first."""
    stated = table("genders").get("".join(tokens(title)[-1:]))
    return stated or table("given_names").get("".join(tokens(name)[:1]))
