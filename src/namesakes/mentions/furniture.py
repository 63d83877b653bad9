"""Page furniture: the lines that open or close most documents, such as stamps and routing codes.

A mistake in such a line would be made in every document, so a name there must be nearly certain.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from heapq import nsmallest

from xxhash import xxh3_64_intdigest

from namesakes.mentions.span import MentionSpan
from namesakes.text.document import DocumentText

_LEAST_PROBABILITY = 0.9
_FEWEST, _SAMPLE = 10, 200  # documents
_EDGE = 2000  # characters at each end of a document
_LONGEST_LINE = 100
_NUMBER = re.compile(r"\d+")


def furniture_of(texts: Iterable[str]) -> frozenset[int]:
    """The hashes of the lines that most of a sample of the texts have near their start or end."""
    sample = set(nsmallest(_SAMPLE, texts, key=_hash))
    edges = (f"{text[:_EDGE]}\n{text[-_EDGE:]}".splitlines() for text in sample)
    counts = Counter(key for lines in edges for key in set(map(_line_key, lines)))
    return frozenset(key for key, n in counts.items() if key and n >= max(_FEWEST, len(sample) / 2))


def without_furniture(
    furniture: Collection[int], doc: DocumentText, names: Iterable[MentionSpan]
) -> list[MentionSpan]:
    """The names, less the doubtful ones in lines of furniture."""

    def line_of(name: MentionSpan) -> str:
        before = doc.source[max(0, name.start - _LONGEST_LINE) : name.start].rpartition("\n")[2]
        return before + doc.source[name.start : name.end + _LONGEST_LINE].partition("\n")[0]

    return [
        name
        for name in names
        if name.probability >= _LEAST_PROBABILITY or _line_key(line_of(name)) not in furniture
    ]


def _line_key(line: str) -> int:
    """One hash for a short line whatever its numbers and spaces; 0 for a long or blank one."""
    words = _NUMBER.sub("0", line).split() if len(line) < _LONGEST_LINE else []
    return _hash(" ".join(words)) if words else 0


def _hash(text: str) -> int:
    return xxh3_64_intdigest(text.encode()) >> 1
