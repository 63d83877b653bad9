"""Which strings are names that a knowledge base or the lexicon knows."""

from collections.abc import Callable, Iterator, Sequence
from itertools import compress, islice

import numpy as np

from namesakes._util.ragged import ranks_within
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Source
from namesakes.kb.keys import key_hash
from namesakes.records import Span
from namesakes.resources.lexicon import name_prior
from namesakes.text.document import DocumentText
from namesakes.text.normalize import name_key

_MOST_LOOKUPS = 10_000  # at once
_BEST = 4  # hits of a key
_NAMING = (Source.TITLE | Source.ALIAS | Source.UNQUALIFIED).value


def listed(texts: Sequence[str], kbs: Sequence[KnowledgeBase]) -> list[bool]:
    """Whether each is a title or an alias in a knowledge base."""
    found = np.zeros(len(texts), bool)
    if not (kbs and texts):
        return list(found)
    hashes = np.fromiter(map(key_hash, map(name_key, texts)), np.uint64, len(texts))
    for kb in kbs:
        owners, hits = kb.hits(hashes)
        naming = (hits["row"] >= 0) & (hits["sources"] & _NAMING > 0)
        found[owners[naming & (ranks_within(owners) < _BEST)]] = True
    return list(found)


def known(texts: Sequence[str], kbs: Sequence[KnowledgeBase]) -> list[bool]:
    """Whether each is some thing's whole name. The lexicon vetoes what it knows as a concept."""
    prior = [name_prior(name_key(text)) for text in texts]
    unknown = [
        text for text, found in zip(texts, prior, strict=True) if not (found and found.whole)
    ]
    answers = iter(listed(unknown, kbs))
    return [found.kind != "other" if found and found.whole else next(answers) for found in prior]


def found_by(
    test: Callable[[Sequence[str], Sequence[KnowledgeBase]], list[bool]],
    doc: DocumentText,
    spans: Iterator[Span],
    kbs: Sequence[KnowledgeBase],
) -> Iterator[Span]:
    """The spans whose text is `listed`, or `known`."""
    while some := list(islice(spans, _MOST_LOOKUPS)):
        yield from compress(some, test([doc.text[start:end] for start, end in some], kbs))
