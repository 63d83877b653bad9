"""Where some words stand in a text."""

import re
from collections.abc import Iterator

from namesakes.records import Span
from namesakes.text.normalize import HAN

_LETTER = rf"[^\W{HAN}]"


def occurrences(words: str, text: str) -> Iterator[Span]:
    """The spans of these words, in this case and not within a longer word."""
    parts = words.split()
    if parts[0] not in text:
        return
    opening, closing = (bool(re.match(_LETTER, edge)) for edge in (words[0], words[-1]))
    body = r"\s+".join(map(re.escape, parts))
    pattern = f"(?<!{_LETTER})" * opening + body + f"(?!{_LETTER})" * closing
    yield from (found.span() for found in re.finditer(pattern, text))
