"""Which strings are names that a knowledge base or the lexicon knows."""

from collections.abc import Callable, Iterator, Sequence
from itertools import compress, islice

from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Source
from namesakes.kb.keys import name_key
from namesakes.language.lexicon import fame
from namesakes.mentions.page import Page
from namesakes.records import Span

_MOST_LOOKUPS = 10_000  # at once
_NAMING = (Source.TITLE | Source.ALIAS | Source.UNQUALIFIED).value


def listed(texts: Sequence[str], kbs: Sequence[KnowledgeBase]) -> list[bool]:
    """Whether each is a title or an alias in a knowledge base."""
    found = [False] * len(texts)
    keys = [name_key(text) for text in texts] if kbs else []
    for kb in kbs if keys else ():
        for index, hits in enumerate(kb.lookup(keys)):
            if hits and any(hit.row >= 0 and hit.sources & _NAMING for hit in hits[:4]):
                found[index] = True
    return found


def known(texts: Sequence[str], kbs: Sequence[KnowledgeBase]) -> list[bool]:
    """Whether each is some thing's whole name. The lexicon vetoes what it knows as a concept."""
    famous = [fame(name_key(text)) for text in texts]
    unknown = [
        text for text, found in zip(texts, famous, strict=True) if not (found and found.whole)
    ]
    answers = iter(listed(unknown, kbs))
    return [found.kind != "other" if found and found.whole else next(answers) for found in famous]


def found_by(
    test: Callable[[Sequence[str], Sequence[KnowledgeBase]], list[bool]],
    page: Page,
    spans: Iterator[Span],
    kbs: Sequence[KnowledgeBase],
) -> Iterator[Span]:
    """The spans whose text is `listed`, or `known`."""
    while some := list(islice(spans, _MOST_LOOKUPS)):
        yield from compress(some, test([page.text[start:end] for start, end in some], kbs))
