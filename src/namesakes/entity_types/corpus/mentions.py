"""Mention identification: anchors that are names in prose, and an article's subject in its lead."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from namesakes.kb.entry import Entry
from namesakes.kb.keys import unqualified
from namesakes.resources.wordnet import is_common_noun
from namesakes.text.document import DocumentText
from namesakes.text.normalize import has_han
from namesakes.text.noun_phrases import without_asides

_MARKUP = re.compile(r"[|{}<>=\\]|\[\[|\]\]|''|https?:|Category:|\.(?:jpe?g|png|svg)\b")
_ENDED = re.compile(r"""[.!?。！？]["'”’」)]*$""")
_MONTH = "January|February|March|April|May|June|July|August|September|October|November|December"
_DATE = re.compile(rf"[\d\W]*+(?:{_MONTH}|BCE?|AD|[年月])[\d\W]*+日?")
_SHORTEST, _LONGEST = 20, 600  # bytes of a sentence
_DEFINITION = re.compile(r"(?P<article>The )?(?P<subject>.*?)(?P<rest> (?:is|was|are|were) .*)")
_PRONOUN = r"He|She|It|They|he|she|(?P<owner>His|Her|Its|Their)"
_OPENING = r"(?P<lead>(?:[^,]{2,60}, )?)"  # "In 1990, she"
_LATER = re.compile(rf"{_OPENING}(?:{_PRONOUN}|(?P<word>[A-Z][\w-]+))(?P<rest>[ '’].*)")
_MOST_LATER = 3


class Occurrence(NamedTuple):
    """A name in its sentence, and the title of the article that it means."""

    entity: str
    sentence: str
    start: int
    end: int


def is_name(anchor: str) -> bool:
    """Whether an anchor is a proper name, and neither a common noun nor a date."""
    return (anchor != anchor.lower() or has_han(anchor)) and not _DATE.fullmatch(anchor)


def _owes_its_capital(anchor: str) -> bool:
    """Whether an anchor that opens a sentence is a common noun: "Web mapping", "Racism"."""
    return anchor[1:].islower() and (" " in anchor or is_common_noun(anchor))


def is_prose(sentence: str) -> bool:
    """Whether a sentence is one, and no heading, caption, table row or stray markup."""
    is_whole = _ENDED.search(sentence) and not sentence[0].islower() and not sentence.istitle()
    fits = _SHORTEST <= len(sentence.encode()) <= _LONGEST
    return bool(is_whole) and fits and not _MARKUP.search(sentence)


def occurrences(text: str, lang: str, anchors: list[dict[str, Any]]) -> Iterator[Occurrence]:
    """Those of an article's anchors that are names in prose."""
    names = [anchor for anchor in anchors if is_name(text[anchor["start"] : anchor["end"]])]
    if not names:
        return
    page = DocumentText(text, lang)
    for anchor in names:
        first, last = page.sentence(anchor["start"])[0], page.sentence(anchor["end"] - 1)[1]
        sentence = text[first:last].lstrip()
        offset = last - len(sentence)
        start, end = anchor["start"] - offset, anchor["end"] - offset
        if is_prose(sentence.rstrip()) and (start or not _owes_its_capital(sentence[:end])):
            yield Occurrence(anchor["gold"], sentence.rstrip(), start, end)


def subject_occurrences(entry: Entry) -> Iterator[Occurrence]:
    """Mentions of an entry in its description and lead, with its name for pronoun or surname."""
    name = unqualified(entry.name)

    def occurrence(before: str, after: str) -> Occurrence:
        return Occurrence(entry.name, before + name + after, len(before), len(before + name))

    if entry.description:
        yield occurrence("", f", {entry.description}.")
    first, *later = sentences(entry.text or "", "en") or [""]
    found = _DEFINITION.fullmatch(first)
    if not found or name.rpartition(" ")[2].lower() not in found["subject"].lower():
        return
    if is_prose(name + found["rest"]):
        yield occurrence(found["article"] or "", found["rest"])
    about = (said for sentence in later if is_prose(sentence) and (said := _LATER.match(sentence)))
    own = [said for said in about if said["word"] in (None, name.rpartition(" ")[2])]
    for said in own[:_MOST_LATER]:
        yield occurrence(said["lead"], "'s" * bool(said["owner"]) + said["rest"])


def sentences(lead: str, lang: str) -> list[str]:
    """An article's sentences, without their asides."""
    text = without_asides(lead)
    page, found, end = DocumentText(text, lang), [], 0
    while end < len(text):
        start, end = page.sentence(end)
        found.append(" ".join(text[start:end].split()))
    return list(filter(None, found))
