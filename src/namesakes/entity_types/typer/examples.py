"""What the typer reads: a mention in its sentence, with its types if they are known."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from namesakes.errors import NamesakesError
from namesakes.records import Document, Span

SHORT = 1500  # characters
_REACH = 300
_SENTENCE_END = re.compile(
    r"""(?:[^\sA-Z]{4}|\s[a-z\d]+)[.!?]["'”)]*\s+(?=["'“(]?[^\sa-z\d])|[。！？][”」』]*|\n\s*\n"""
)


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
    from namesakes.text.detect import detect_language

    text, lang = document.text, document.lang or detect_language(document.text)
    if document.spans is not None and len(text) <= SHORT:
        return [TypedMention(text, start, end, lang) for start, end in spans]
    mentions = []
    for start, end in spans:
        first, last = max(0, start - _REACH), end + _REACH
        for stop in _SENTENCE_END.finditer(text, first, last):
            if stop.end() <= start:
                first = stop.end()
            elif stop.end() >= end:
                last = stop.end()
                break
        mentions.append(TypedMention(text[first:last], start - first, end - first, lang))
    return mentions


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
