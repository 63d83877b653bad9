"""What the typer reads: a mention in its sentence, with its types if they are known."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from namesakes.errors import NamesakesError
from namesakes.records import Document, Span
from namesakes.text.detect import detect_language
from namesakes.text.document import DocumentText

SHORT = 1500  # characters
_REACH = 300
_LONE_LINE_BREAK = re.compile(r"\n(?![ \t\r]*\n)")


@dataclass(frozen=True, slots=True)
class TypedMention:
    """A mention in its sentence. `clues` are the caller's own features, such as stated roles."""

    sentence: str
    start: int
    end: int
    lang: str = "en"
    types: tuple[str, ...] = ()
    entity: str | None = None
    clues: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return self.sentence[self.start : self.end]


def in_sentences(document: Document, spans: Iterable[Span]) -> list[TypedMention]:
    """Each span in its sentence. A short text with given spans counts as one sentence."""
    text, lang = document.text, document.lang or detect_language(document.text)
    if document.spans is not None and len(text) <= SHORT:
        return [TypedMention(text, start, end, lang) for start, end in spans]
    doc, mentions = _document_text(text, lang), []
    for start, end in spans:
        first = max(doc.sentence(start)[0], start - _REACH)
        last = min(doc.sentence(end - 1)[1], end + _REACH)
        before = text[first:start].lstrip()
        sentence = before + text[start:last]
        mentions.append(TypedMention(sentence, len(before), len(before) + end - start, lang))
    return mentions


@lru_cache(maxsize=1)
def _document_text(text: str, lang: str) -> DocumentText:
    return DocumentText(_LONE_LINE_BREAK.sub(" ", text), lang)


def read_typed(path: str | Path) -> list[TypedMention]:
    """The mentions of a labelled JSON Lines file, each of which has a list of "types"."""
    from namesakes.evaluate import read_gold

    mentions = [
        replace(mention, types=label.types, entity=label.entity, clues=label.clues)
        for gold in read_gold(path)
        for mention, label in zip(
            in_sentences(gold.document, gold.document.spans or ()), gold.mentions, strict=True
        )
    ]
    if not any(mention.types for mention in mentions):
        raise NamesakesError(f'{path} has no mention with a list of "types"')
    return mentions
