"""Chinese names that the tagger alone would miss: listed ones, works, abbreviations and repeats."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import compress, count

from namesakes.kb.base import KnowledgeBase
from namesakes.mentions.span import LabelledSpan, SpanSet
from namesakes.mentions.spans.known import found_by, listed
from namesakes.names.chinese_endings import ending_kind, short_form
from namesakes.names.romanize import is_native
from namesakes.names.transliterate import looks_foreign
from namesakes.records import Span
from namesakes.resources.cedict import senses
from namesakes.resources.lexicon import character_grades, name_prior
from namesakes.resources.wordlists import table, words
from namesakes.text.document import DOTS, DocumentText
from namesakes.text.normalize import HAN, fold, has_han, name_key

HAN_NAME = re.compile(f"[{HAN}](?:[{DOTS}0-9-]*+[{HAN}])*+")
_PAIR = re.compile("(..+?)[和与及](..+)")
_AFTER_PERSON = re.compile(
    f"(.+?)(?:{'|'.join(sorted(words('weekdays', 'zh') | words('honorifics', 'zh')))})"
)
_WORK = re.compile(r"(?<=[《〈])[^《》〈〉\s](?:[^《》〈〉\n]{0,38}[^《》〈〉\s])?(?=[》〉])")
_GLOSS = re.compile(rf"(?<=[{HAN}]) ?[(（]([A-Z][a-z][A-Za-z .&-]{{0,80}})[)）]")
_COUNTRIES = re.compile(
    f"[{''.join(table('country_letters'))}]{{2,4}}(?=(?:的|在)?(?:{'|'.join(sorted(words('country_pair_cues')))}))"
)
_MOST_WORDS = 5
_LONGEST_NAME = 30


@lru_cache(maxsize=1 << 16)
def is_plain_word(text: str) -> bool:
    """Whether the dictionary has it as an ordinary word."""
    sense = senses().get(text, "").strip()
    return sense[:1].islower() or fold(sense).partition(" ")[0] in words("not_names")


def sounds_foreign(text: str, least_grade: int = 2) -> bool:
    return all(character_grades(character)[0] >= least_grade for character in text)


def stands_as_surname(doc: DocumentText, at: int) -> bool:
    """Whether one character is a person: 王先生, or 李 as the subject of a clause."""
    after = doc.after(at + 1, 2)
    if after in words("roles", "zh"):
        return True
    leads = after[:1] in words("subject_followers") or after in words("subject_followers")
    return leads and not has_han(doc.before(at, 1)) and doc.after(at, 2) not in senses()


def parted(doc: DocumentText, tagged: LabelledSpan) -> Iterator[LabelledSpan]:
    """The two names of 北大和清华, the one of 王建国周二 and 陈先生, or else the span itself."""
    start, end, label = tagged
    if doc.text[start:end] in words("generic_endings", "zh"):  # 有限公司
        return
    sides = _PAIR.fullmatch(doc.text, start, end)
    person = label == "person" and _AFTER_PERSON.fullmatch(doc.text, start, end)
    if (sides or person) and name_prior(doc.text[start:end]):
        yield tagged
    elif sides and all(name_prior(side) and not is_plain_word(side) for side in sides.groups()):
        yield from (LabelledSpan(*sides.span(side), label) for side in (1, 2))
    elif label == "person" and not person and (cut := _between_people(doc, start, end)):
        yield from (LabelledSpan(start, cut, label), LabelledSpan(cut, end, label))
    else:
        yield LabelledSpan(start, person.end(1) if person else end, label)


def _between_people(doc: DocumentText, start: int, end: int) -> int | None:
    """Where a by-line's two names part, if nothing stands between them: 记者王磊张建华."""
    text = doc.text[start:end]
    if not doc.before(start, 6).rstrip(" :：").endswith(tuple(words("by_lines", "zh"))):
        return None
    if name_prior(text) or looks_foreign(text):
        return None
    sizes = (size for size in (2, 3) if len(text) - size in (2, 3))
    cuts = [size for size in sizes if is_native(text[:size]) and is_native(text[size:])]
    return start + cuts[0] if len(cuts) == 1 else None


def add_chinese(
    doc: DocumentText, claims: SpanSet, word_starts: list[int], kbs: Sequence[KnowledgeBase]
) -> None:
    if kbs:
        _listed_names(doc, claims, word_starts, kbs)
    _glossed(doc, claims, word_starts)
    _countries(doc, claims)
    for work in _WORK.finditer(doc.text):
        claims.claim(*work.span(), "work")
    _dotted(doc, claims)
    _repeats(doc, claims, word_starts)


def word_sequences(doc: DocumentText, word_starts: list[int], shortest: int) -> Iterator[Span]:
    """The runs of a few whole words that could be a name, the longest first at each start."""
    for run in HAN_NAME.finditer(doc.text):
        first, last = (bisect_left(word_starts, offset) for offset in run.span())
        edges = [*word_starts[first:last], run.end()]
        for index, start in enumerate(edges):
            for end in edges[index + _MOST_WORDS : index : -1]:
                if shortest <= end - start <= _LONGEST_NAME:
                    yield start, end


def _listed_names(
    doc: DocumentText, claims: SpanSet, word_starts: list[int], kbs: Sequence[KnowledgeBase]
) -> None:
    """Claim a knowledge base's names. The tagger has weighed those that the lexicon knows."""
    for start, end in found_by(listed, doc, word_sequences(doc, word_starts, 3), kbs):
        text = doc.text[start:end]
        if not name_prior(name_key(text)) and not is_plain_word(text):
            claims.extend(start, end, "")


def _countries(doc: DocumentText, claims: SpanSet) -> None:
    """Claim each country of 中美关系 on its own."""
    for found in _COUNTRIES.finditer(doc.text):
        start, end = found.span()
        while end - start > 2 and doc.text[start - 1 : start + 1] in senses():
            start += 1  # 今日中美
        letters = doc.text[start:end]
        plain = is_plain_word(letters) or is_plain_word(doc.text[start - 1 : start + 1])
        if not plain and len(set(letters)) == len(letters) and claims.covers_whole(start, end):
            for at in range(start, end):
                claims.claim(at, at + 1, "location")


def _glossed(doc: DocumentText, claims: SpanSet, word_starts: list[int]) -> None:
    """Claim as many words before a name in brackets as it has: 微软研究 (Microsoft Research)."""
    for gloss in _GLOSS.finditer(doc.text):
        start = end = gloss.start()
        index = bisect_left(word_starts, end)
        earlier = word_starts[max(0, index - 12) : index]
        for taken, at in enumerate(reversed(earlier)):
            word = doc.text[at:start]
            enough = taken >= len(gloss[1].split()) and end - start > 1
            if enough or not HAN_NAME.fullmatch(word) or word in words("function_words"):
                break
            start = at
        if end - start > 1 and claims.is_free(end - 1, end):
            claims.extend(start, end, "")


def _dotted(doc: DocumentText, claims: SpanSet) -> None:
    """Join the parts of a foreign name that a dot or a hyphen links."""
    for name in claims:
        before = claims.touching(name.start - 2, name.start - 1) if name.start > 1 else []
        linked = before and doc.text[before[0].end : name.start] in (*DOTS, "-")
        personal = linked and "person" in (before[0].label, name.label)
        if personal and name.end - before[0].start < _LONGEST_NAME:
            claims.claim(before[0].start, name.end, "person")


def _repeats(doc: DocumentText, claims: SpanSet, word_starts: list[int]) -> None:
    """Claim the other occurrences of the document's names, and of the parts of people's."""
    labels: dict[str, str] = {}
    for start, end, label in claims:
        form = doc.text[start:end]
        parts = re.split(f"[{DOTS}-]", form) if label == "person" else []
        if ending_kind(form) == "organization" and len(short := short_form(form)) > 3:
            parts = [short]
        glossed = _GLOSS.match(doc.text, end)
        for part in [form, *parts]:
            if len(part) > 1 and has_han(part) and (glossed or not is_plain_word(part)):
                labels.setdefault(part, label)
        if label == "person" and len(form) <= 3 and not sounds_foreign(form):
            labels.setdefault(form[0], label)
    lengths: dict[str, set[int]] = {}
    for form in labels:
        lengths.setdefault(form[0], set()).add(len(form))
    if not lengths:
        return
    edges = {*word_starts, len(doc.text)}
    for start in compress(count(), map(lengths.__contains__, doc.text)):
        for length in sorted(lengths[doc.text[start]], reverse=True):
            form, end = doc.text[start : start + length], start + length
            found = len(form) == length and form in labels
            whole = length > 2 or (start in edges and end in edges)
            if found and (stands_as_surname(doc, start) if length == 1 else whole):
                claims.extend(start, end, labels[form])
                break


def join_endings(doc: DocumentText, claims: SpanSet) -> None:
    """Give a name in Latin letters its Chinese head: "Titicaca 湖"."""
    for start, end, _ in claims:
        if not doc.text[start:end].isascii():
            continue
        at = end + doc.text.startswith(" ", end)
        for size in (3, 2, 1):
            head = doc.text[at : at + size]
            alone = size > 1 or doc.after(at, 2) not in senses()
            if head in words("heads_after_latin") and alone and claims.is_free(at, at + size):
                claims.claim(start, at + size, "")
                break
