"""Mention identification: Wikipedia's anchors, less common nouns and formatting debris."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from namesakes.resources.wordnet import is_common_noun
from namesakes.text.document import DocumentText
from namesakes.text.normalize import has_han

_MARKUP = re.compile(r"[|{}<>=\\]|\[\[|\]\]|''|https?:|Category:|\.(?:jpe?g|png|svg)\b")
_ENDED = re.compile(r"""[.!?。！？]["'”’」)]*$""")
_MONTH = "January|February|March|April|May|June|July|August|September|October|November|December"
_DATE = re.compile(rf"[\d\W]*+(?:{_MONTH}|BCE?|AD|[年月])[\d\W]*+日?")
_SHORTEST, _LONGEST = 20, 600  # bytes of a sentence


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
