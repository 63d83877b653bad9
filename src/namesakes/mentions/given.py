"""Spans that the input gives: the name in each, and the other names as context."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from namesakes.mentions.span import Kinds, MentionSpan, overlapped
from namesakes.mentions.words import is_title
from namesakes.names.parse import inflects
from namesakes.records import Span
from namesakes.resources.lexicon import name_prior
from namesakes.resources.wordlists import words
from namesakes.text.document import DocumentText
from namesakes.text.normalize import fold, name_key

_PLAIN_NAME = re.compile(r"([A-Z][a-z]++)(?: [A-Z][a-z]++)?")
_FIRST_WORD = re.compile(r"[A-Za-z]{1,5}(?:' ?| )(?=\w)")
_WORD = re.compile(r"\S+")
_ASIDE = re.compile(r" ?, (?:[a-z]|C[EFOT]O\b)| \( | (?:who|which|that) | ?'s?$(?<= 's)")


def given_names(
    doc: DocumentText,
    spans: Iterable[Span],
    found: Sequence[MentionSpan],
    kinds_of: Callable[[int, int], Kinds],
) -> list[MentionSpan]:
    """The given spans, then the finder's other names. `found` is sorted and has no overlaps."""
    names = []
    touched: dict[MentionSpan, list[MentionSpan]] = {}
    for span in sorted(set(spans)):
        start, end = name_inside(doc, span)
        met = overlapped(found, start, end)
        if doc.lang == "en" and len(doc.text[start:end].split()) > 1:
            start, end = _person_meant(doc, start, end, found[met.start : met.stop + 1])
        names.append(MentionSpan(start, end, kinds_of(start, end), span))
        for other in found[overlapped(found, start, end)]:
            touched.setdefault(other, []).append(names[-1])
    for other, inside in touched.items():
        for name in inside:
            _adopt(doc, name, other, alone=len(inside) == 1)
    return names + [replace(other, reported=None) for other in found if other not in touched]


def _person_meant(doc: DocumentText, start: int, end: int, near: Sequence[MentionSpan]) -> Span:
    """The span of the person in a given span, or right after a given title: "Chair Ann Lee"."""
    for person in (name for name in near if name.label == "person"):
        titled = any(map(is_title, person.title.split()))
        if person.end == end and titled and len(doc.text[start:end].split()) > 2:
            return person.start, person.end
        follows = person.start >= end and doc.text[end : person.start].strip() in ("", ",")
        if follows and is_title(doc.text[start:end].split()[-1]):
            return person.start, person.end
    return start, end


def _adopt(doc: DocumentText, name: MentionSpan, found: MentionSpan, alone: bool) -> None:
    """Take the title, or the fuller name, from a found name that overlaps a given one."""
    if name.end == found.end:
        name.title = found.title
    inside = found.start <= name.start and name.end <= found.end
    if inside and name.end - name.start < found.end - found.start:
        whole = doc.form(found.start, found.end)
        surname = name.end == found.end and " " not in doc.text[name.start : name.end]
        if found.label == "person" and len(whole.split()) <= 3 and alone and surname:
            name.start, name.kinds = found.start, found.kinds
        else:
            name.phrases.append(whole)


def name_inside(doc: DocumentText, span: Span) -> Span:
    """The span of the name in a noun phrase: "Ann Lee" of "Dr Ann Lee, a surgeon"."""
    start, end = span
    plain = doc.lang == "en" and _PLAIN_NAME.fullmatch(doc.text, start, end)
    if plain and plain[1].lower() not in words("honorifics"):
        return span
    if not doc.text[start:end].istitle() and (aside := _ASIDE.search(doc.text, start + 1, end)):
        end = aside.start()
    parts = list(_WORD.finditer(doc.text, start, end))
    if not parts:
        return span
    first = len(parts)
    while first and (not parts[first - 1][0].islower() or _is_particle(parts[first - 1][0])):
        first -= 1
    if (
        not 0 < first < len(parts)
        or not _describes(doc, parts[0][0], parts[first - 1][0])
        or _is_particle(parts[first][0])
    ):
        first = 0
    while first < len(parts) - 1 and _is_prefix(parts[first][0], parts[first + 1][0]):
        first += 1
    return _without_opener(doc, parts[first].start(), parts[-1].end())


def _without_opener(doc: DocumentText, start: int, end: int) -> Span:
    """A span without its article: "La Boeing" loses it, "El Salvador" keeps it as its own."""
    opener = _FIRST_WORD.match(doc.text, start, end)
    if not opener or name_key(opener[0]) not in words("openers", doc.lang):
        return start, end
    whole = name_prior(name_key(doc.text[start:end]))
    within_sentence = any(map(str.isalpha, doc.text[doc.sentence(start)[0] : start]))
    own = opener[0][0].isupper() and (
        within_sentence or (whole and whole.kind != "work" and whole.level)
    )
    return start if own else opener.end(), end


def _is_particle(word: str) -> bool:
    return word in words("particles")


def _describes(doc: DocumentText, opening: str, noun: str) -> bool:
    """Whether the lower-case word before a name describes it, and is not part of a longer name."""
    if doc.lang == "en":
        return noun not in words("stop_words") | words("compass_words") and len(noun) > 3
    opens = opening.islower() or fold(opening) in words("openers", doc.lang)
    return opens and len(noun) > 4 and not inflects(doc.lang)


def _is_prefix(word: str, following: str) -> bool:
    return word == "the" or (fold(word) in words("honorifics") and following[0].isupper())
