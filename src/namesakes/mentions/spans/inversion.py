"""Names written as in a register: "Kowalczyk, Marta"."""

import re
from collections.abc import Iterator

from namesakes.mentions.spans.span_set import SpanSet
from namesakes.mentions.words import capital_tells, is_no_name, is_ordinary, is_tail, is_title
from namesakes.names.long_forms import expanded
from namesakes.resources.lexicon import is_given_name, name_prior
from namesakes.text.document import DocumentText
from namesakes.text.normalize import is_acronym, name_key

_SURNAME = r"(?:(?:van|von|de|der|den|di|da|la|le|al) ){0,2}[^\W\d_a-z][\w'-]{1,30}+"
_GIVEN = r"(?:[^\W\d_a-z][\w'-]{1,30}+|[A-Z]\.)(?: ?[A-Z]\b\.?(?<! I)){0,2}"
_INVERTED = re.compile(
    rf"(?<![\w'-])({_SURNAME}), ({_GIVEN})(?= *(?:[,;.:()|/–—\n-]|$)|(?P<more> [a-z\d]))"
)
_BODIES = ("location", "organization", "product")
_COMMA = re.compile(r", [^\W\d_a-z]")
_WHOLE_SURNAME, _LAST_SURNAME = re.compile(_SURNAME), re.compile(rf"(?<![\w'-]){_SURNAME}\Z")
_LIST_GOES_ON = re.compile(r",? (?:and|or) |, [A-Z][a-z]+(?:,| and)")
_OPENS_ENTRY = re.compile(r"(?:^|[:;|•(-]|\d[.)]) *$")


def inverted_names(doc: DocumentText, claims: SpanSet) -> None:
    """Join "Kowalczyk, Marta", but neither "Paris, Texas" nor the items of a list."""
    found = (_INVERTED.match(doc.text, start) for start in _starts(doc))
    for match in filter(None, found):
        (start, end), (surname, given) = match.span(), match.group(1, 2)
        before = doc.before(start, 12)
        if before.endswith(", ") or _LIST_GOES_ON.match(doc.text, end):
            continue
        entry = bool(_OPENS_ENTRY.search(before))
        if (match["more"] and not entry) or not claims.covers_whole(start, end):
            continue
        inside = claims.touching(start, end)
        people = bool(inside) and all(name.label == "person" for name in inside)
        opener = is_ordinary(surname) and not capital_tells(doc, start) and bool(match["more"])
        alone = entry and people and not match["more"] and not is_ordinary(given)
        if not opener and not is_no_name(surname) and is_inverted(surname, given, alone):
            claims.claim(start, end, "person")


def _starts(doc: DocumentText) -> Iterator[int]:
    """Where the surname would start, at each comma that is followed by a capital."""
    for comma in _COMMA.finditer(doc.text):
        if surname := _LAST_SURNAME.search(doc.text, max(0, comma.start() - 40), comma.start()):
            yield surname.start()


def is_inverted(surname: str, given: str, likely: bool = False) -> bool:
    """Whether the sides of a comma are a surname and a given name. Fame overrules `likely`."""
    first, *initials = given.replace(".", ". ").split()
    if not _WHOLE_SURNAME.fullmatch(surname) or any(len(i.rstrip(".")) > 1 for i in initials):
        return False
    if is_tail(given) or expanded(given) != given or is_title(first):
        return False
    if first[1:] == ".":
        return likely or not _is_no_person(surname)
    if _is_no_person(surname) or _is_no_person(first) or (is_acronym(surname) and len(surname) < 4):
        return False
    return likely or (is_given_name(first) and not is_given_name(surname))


def _is_no_person(word: str) -> bool:
    prior = name_prior(name_key(word))
    return bool(prior and prior.level > 1 and prior.whole and prior.kind in _BODIES)
