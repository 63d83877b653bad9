"""Whose an e-mail address is, by the display names that go with it."""

from collections.abc import Sequence

from namesakes.cluster.full_names import given_gender, is_address
from namesakes.names.matcher import compatible, is_full
from namesakes.names.parse import ParsedName
from namesakes.names.parts import personal_parts

ADDRESS_CONFIDENCE = 0.999  # that chains which share a personal address are one person
MOST_NAMES = 2  # incompatible ones of one person, such as a maiden name and a married one
_TELLING = 3  # letters of a word that is found in an address by no mere chance


def _words(name: ParsedName) -> set[str]:
    return {word.letters for word in name.words if len(word.letters) >= _TELLING}


def spells(address: str, name: ParsedName) -> bool:
    mailbox = address.partition("@")[0]
    return not is_address(name) and any(word in mailbox for word in _words(name))


def _are_two_people(a: ParsedName, b: ParsedName) -> bool:
    """Whether incompatible names have no word in common, or two known given names."""
    if a.han != b.han or not (is_full(a, "person") and is_full(b, "person")):
        return False
    givens = {personal_parts(name).words[0].letters for name in (a, b)}
    return not _words(a) & _words(b) or (len(givens) > 1 and all(map(given_gender, (a, b))))


def owners_names(names: Sequence[ParsedName], spelled: Sequence[ParsedName]) -> set[ParsedName]:
    """The display names of an address's owner. A shared mailbox or a list has no owner.

    A stranger to the names that the address `spelled` only writes on the owner's behalf.
    """
    written = [name for name in dict.fromkeys(names) if not is_address(name)]
    strangers = {
        name
        for name in written
        if spelled
        and is_full(name, "person")
        and not any(_words(name) & _words(it) or compatible(name, it, "person") for it in spelled)
    }
    different: list[ParsedName] = []
    for name in sorted(set(written) - strangers, key=lambda name: (-name.rarity, name.written)):
        if not any(compatible(name, other, "person") for other in different):
            different.append(name)
        if len(different) > MOST_NAMES:
            return set()
    if len(different) == MOST_NAMES and _are_two_people(*different):
        return set()
    return set(names) - strangers
