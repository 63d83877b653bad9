"""Spans that the input gives: the name in each, and the other names as context."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from namesakes.mentions.span import LabelledSpan, MentionSpan
from namesakes.mentions.spans.boundaries import without_opener, without_titles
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
    doc: DocumentText, spans: Iterable[Span], found: Sequence[LabelledSpan]
) -> list[MentionSpan]:
    """The given spans, then the tagger's other names. `found` is sorted and has no overlaps."""
    starts, ends = [tagged.start for tagged in found], [tagged.end for tagged in found]
    names = []
    touched: dict[LabelledSpan, list[MentionSpan]] = {}
    for span in sorted(set(spans)):
        start, end = _name_inside(doc, span)
        if doc.lang == "en" and " " in doc.text[start:end]:
            following = bisect_left(starts, end)
            start, end = _person_meant(doc, start, end, found[following : following + 1])
        names.append(MentionSpan(start, end, "", span))
        for tagged in found[bisect_right(ends, start) : bisect_left(starts, end)]:
            touched.setdefault(tagged, []).append(names[-1])
    for tagged, inside in touched.items():
        for name in inside:
            _adopt(doc, name, tagged, alone=len(inside) == 1)
    return names + [MentionSpan(*tagged, None) for tagged in found if tagged not in touched]


def _person_meant(
    doc: DocumentText, start: int, end: int, following: Sequence[LabelledSpan]
) -> Span:
    """The span of the person in a given span, or right after a given title: "Chair Ann Lee"."""
    written = doc.text[start:end].split()
    if len(written) < 2 or is_tail(written[-1]):
        return start, end
    if is_title(written[-1]):
        for name in following:
            if name.label == "person" and doc.text[end : name.start].strip() in ("", ","):
                return name.start, name.end
    if len(written) > 2:
        start = without_titles(doc, LabelledSpan(start, end, ""), True).start
    return start, end


def _adopt(doc: DocumentText, name: MentionSpan, tagged: LabelledSpan, alone: bool) -> None:
    """Take the label, or the fuller name, from a tagger's span that overlaps a given one."""
    shared = min(name.end, tagged.end) - max(name.start, tagged.start)
    if shared > 0.7 * max(name.end - name.start, tagged.end - tagged.start):
        name.label = tagged.label
    if shared == name.end - name.start < tagged.end - tagged.start:
        whole = doc.form(tagged.start, tagged.end)
        surname = name.end == tagged.end and " " not in doc.text[name.start : name.end]
        sure = tagged.label == "person" and doc.lang in SHIPPED and len(whole.split()) <= 3
        if sure and alone and surname:
            name.start, name.end, name.label = tagged
        else:
            name.phrases.append(whole)


def _name_inside(doc: DocumentText, span: Span) -> Span:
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
    return without_opener(doc, parts[first].start(), parts[-1].end())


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
