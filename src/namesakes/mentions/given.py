"""Spans that the input gives: the name in each, and the other names as context."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from namesakes.mentions.span import MentionSpan
from namesakes.mentions.spans.boundaries import without_opener, without_titles
from namesakes.mentions.tagger import LabelledSpan
from namesakes.mentions.words import is_tail, is_title
from namesakes.names.parse import inflects
from namesakes.records import Span
from namesakes.resources.spacy_models import SHIPPED
from namesakes.resources.wordlists import words
from namesakes.text.document import DocumentText
from namesakes.text.normalize import fold

_PLAIN_NAME = re.compile(r"([A-Z][a-z]++)(?: [A-Z][a-z]++)?")
_WORD = re.compile(r"\S+")
_ASIDE = re.compile(r" ?, (?:[a-z]|C[EFOT]O\b)| \( | (?:who|which|that) | ?'s?$(?<= 's)")


def given_names(
    page: DocumentText, spans: Iterable[Span], found: Sequence[LabelledSpan]
) -> list[MentionSpan]:
    """`found` is in order and free of overlaps."""
    starts, ends = [guess.start for guess in found], [guess.end for guess in found]
    names = []
    touched: dict[LabelledSpan, list[MentionSpan]] = {}
    for span in sorted(set(spans)):
        start, end = _name_inside(page, span)
        if page.lang == "en" and " " in page.text[start:end]:
            following = bisect_left(starts, end)
            start, end = _person_meant(page, start, end, found[following : following + 1])
        names.append(MentionSpan(start, end, "", span))
        for guess in found[bisect_right(ends, start) : bisect_left(starts, end)]:
            touched.setdefault(guess, []).append(names[-1])
    for guess, inside in touched.items():
        for name in inside:
            _compare(page, name, guess, alone=len(inside) == 1)
    return names + [MentionSpan(*guess, None) for guess in found if guess not in touched]


def _person_meant(
    page: DocumentText, start: int, end: int, following: Sequence[LabelledSpan]
) -> Span:
    """The "Ann Lee" of "Acme Chairman Ann Lee", whether the span has it all or only her post."""
    written = page.text[start:end].split()
    if len(written) < 2 or is_tail(written[-1]):
        return start, end
    if is_title(written[-1]):
        for name in following:
            if name.label == "person" and page.text[end : name.start].strip() in ("", ","):
                return name.start, name.end
    return without_titles(page, LabelledSpan(start, end, ""), True).start if written[
        2:
    ] else start, end


def _compare(page: DocumentText, name: MentionSpan, guess: LabelledSpan, alone: bool) -> None:
    """Learn from a found name that overlaps a given one."""
    shared = min(name.end, guess.end) - max(name.start, guess.start)
    if shared > 0.7 * max(name.end - name.start, guess.end - guess.start):
        name.label = guess.label
    if shared == name.end - name.start < guess.end - guess.start:
        whole = page.form(guess.start, guess.end)
        surname = name.end == guess.end and " " not in page.text[name.start : name.end]
        sure = guess.label == "person" and page.lang in SHIPPED and len(whole.split()) <= 3
        if sure and alone and surname:
            name.start, name.end, name.label = guess
        else:
            name.phrases.append(whole)


def _name_inside(page: DocumentText, span: Span) -> Span:
    """The "Airbus" of "European airframer Airbus", and "Ann Lee" of "Dr Ann Lee, a surgeon"."""
    start, end = span
    plain = page.lang == "en" and _PLAIN_NAME.fullmatch(page.text, start, end)
    if plain and plain[1].lower() not in words("honorifics"):
        return span
    if not page.text[start:end].istitle() and (aside := _ASIDE.search(page.text, start + 1, end)):
        end = aside.start()
    parts = list(_WORD.finditer(page.text, start, end))
    if not parts:
        return span
    first = len(parts)
    while first and (not parts[first - 1][0].islower() or _is_particle(parts[first - 1][0])):
        first -= 1
    if (
        not 0 < first < len(parts)
        or not _describes(page, parts[0][0], parts[first - 1][0])
        or _is_particle(parts[first][0])
    ):
        first = 0
    while first < len(parts) - 1 and _is_prefix(parts[first][0], parts[first + 1][0]):
        first += 1
    return without_opener(page, parts[first].start(), parts[-1].end())


def _is_particle(word: str) -> bool:
    return word in words("particles")


def _describes(page: DocumentText, opening: str, noun: str) -> bool:
    """Whether the small word before a name describes it, and is not part of a longer name."""
    if page.lang == "en":
        return noun not in words("stop_words") | words("compass_words") and len(noun) > 3
    opens = opening.islower() or fold(opening) in words("openers", page.lang)
    return opens and len(noun) > 4 and not inflects(page.lang)


def _is_prefix(word: str, following: str) -> bool:
    return word == "the" or (fold(word) in words("honorifics") and following[0].isupper())
