"""E-mail addresses: where they stand, whether they are a person's, and the name that they spell."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import exp

from namesakes.mentions.words import is_ordinary
from namesakes.records import Span
from namesakes.resources.lexicon import kind_odds, lower_share
from namesakes.resources.personal_names import word_use
from namesakes.resources.wordlists import table, words
from namesakes.resources.wordnet import is_common_word
from namesakes.text.normalize import latin, name_key, tokens

SOFT_BREAK = "\0"  # stands for each character of a line break that quoted-printable made

# Not one that is part of a URL or of a Notes route, nor the name of a picture.
_ADDRESS = re.compile(
    r"(?<![\w/])(?<!cid:)([a-z0-9][\w.+'%\0-]{0,200}+)@(?:[a-z0-9\0-]{1,63}+\.){1,8}"
    r"(?!png|jpe?g|gif)[a-z\0]{1,24}[a-z]",
    re.ASCII | re.IGNORECASE,
)
_ENCAPSULATED = re.compile(r"^imcea|\+40", re.IGNORECASE)  # by Exchange, around another address
_LIST_HOST = re.compile(r"@(?:lists?\.|listserv\.|groups\.|\w+groups\.)")
_SPELLING = re.compile(r"[a-z][a-z']*+(?:[._-][a-z][a-z']*+){1,4}\d{0,4}")
_LETTERS = re.compile(r"[a-z]+")
_LONGEST_MAILBOX = 64
_PERSONAL, _PERSONAL_WITH_GIVEN_NAME = 0.4, 0.05  # by its spelling, that a name is a person's
_PLAIN = 0.9  # the share of lower-case uses above which a word is no surname
_CLEARLY = 2  # doublings in the number of a word's bearers
_STEM = 4  # letters of a name that an address must keep


def address_spans(text: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    for found in _ADDRESS.finditer(text, start, len(text) if end is None else end):
        if len(found[1]) <= _LONGEST_MAILBOX and not _ENCAPSULATED.search(found[1]):
            yield found.span()


def _mailbox(address: str) -> str:
    """What stands before the "@", less a tag such as "+news"."""
    return address.partition("@")[0].partition("+")[0]


@lru_cache(maxsize=1 << 14)
def is_shared(address: str) -> bool:
    """Whether it is a list's or an office's: staff@, sales-emea@, no-reply@."""
    parts = _LETTERS.findall(_mailbox(address))
    is_role = not words("role_mailboxes").isdisjoint(parts) and not spelled_name(address)
    return is_role or bool(_LIST_HOST.search(address))


@lru_cache(maxsize=1 << 14)
def is_personal(address: str) -> bool:
    """Whether an address with no name beside it stands for a person. Plain words do not."""
    parts = _LETTERS.findall(_mailbox(address))
    plain = [is_common_word(part) and lower_share(part) > _PLAIN for part in parts]
    is_phrase = bool(plain) and plain[-1] and len(parts[0]) > 1 and not is_first_name(parts[0])
    return not is_shared(address) and bool(spelled_name(address) or not is_phrase)


@lru_cache(maxsize=1 << 14)
def spelled_name(address: str) -> str:
    """Greg Tolland for greg.tolland@ or tolland_greg@, G. Tolland for g.tolland@, or nothing."""
    found = _SPELLING.fullmatch(_mailbox(address))
    parts = re.split("[._]", found[0].rstrip("0123456789")) if found else []
    if len(parts) == 1 and not all(map(is_first_name, halves := parts[0].split("-"))):
        parts = halves  # greg-tolland, but not anne-marie
    if len(parts) == 2 and _is_surname_first(*(word_use(part).givenness for part in parts)):
        parts.reverse()
    if len(parts) < 2 or len(parts[-1]) < 2:
        return ""
    folded = tokens(" ".join(parts))
    is_role = not words("role_mailboxes").isdisjoint(folded) and not is_first_name(parts[0])
    initialled = len(parts[0]) == 1 and not is_ordinary(parts[-1])
    if is_role or not (initialled or is_personal_name(folded)):
        return ""
    return " ".join(_capitalised(part) for part in parts)


def _is_surname_first(first: float, second: float) -> bool:
    return first <= -_CLEARLY and second >= _CLEARLY


@lru_cache(maxsize=1 << 14)
def is_first_name(word: str) -> bool:
    """Whether many people are called so, even if as many have it as a surname."""
    use = word_use(key := name_key(word))
    return key in table("given_names") or (use.given > _CLEARLY and use.givenness > -_CLEARLY)


def _capitalised(word: str) -> str:
    if word in words("personal_particles") and word not in words("particles_or_names"):
        return word
    return re.sub("^Mc.", lambda found: "Mc" + found[0][2].upper(), word.title()) + "." * (
        len(word) == 1
    )


def is_personal_name(folded: Sequence[str]) -> bool:
    """Whether words in their natural order are spelled as people's names are."""
    chance = exp(kind_odds(tuple(folded))[0])
    known = is_first_name(folded[0]) or not any(map(is_ordinary, folded))
    return chance >= (_PERSONAL_WITH_GIVEN_NAME if known else _PERSONAL)


def shares_a_word(address: str, name: str) -> bool:
    """Whether the address holds a word of the name, or the start of one."""
    letters = "".join(_LETTERS.findall(_mailbox(address)))
    return any(word[:_STEM] in letters for word in tokens(latin(name.lower())) if len(word) > 1)


def is_made_from(address: str, name: str) -> bool:
    """Whether it abbreviates the whole name, as gtolland@, gregt@ and tollandg@ do Greg Tolland."""
    letters, parts = "".join(_LETTERS.findall(_mailbox(address))), tokens(latin(name.lower()))
    if len(parts) < 2 or len(letters) < _STEM:
        return letters == "".join(parts)
    given, *middle, surname = parts
    initials = "".join(word[0] for word in (given, *middle))
    starts = {given, given[0], initials, "".join(parts[:-1]), given + initials[1:]}
    forms = {*(start + surname for start in starts), *(surname + start for start in starts)}
    cut = len(letters) > _STEM + 1 and any(form.startswith(letters) for form in forms)
    return cut or letters in {*forms, given, surname, given + surname[0]}
