"""The text around a mention. Sizes are in bytes, which makes Chinese and English comparable."""

import re

from namesakes.entities.names import one_line

CONTEXT = 160  # on each side
_LEAST_CONTEXT = 40
_LONGEST_WORD = 20
_PARAGRAPH = re.compile(r"\r?\n[ \t\r]*\n")


def sides(text: str, start: int, end: int, size: int = CONTEXT) -> tuple[str, str]:
    """What stands before and after a span: in its paragraph, unless that holds little else."""
    before, after = text[max(start - size - 1, 0) : start], text[end : end + size + 1]
    own = _PARAGRAPH.split(before)[-1], _PARAGRAPH.split(after)[0]
    if len("".join(own).encode()) >= _LEAST_CONTEXT:
        before, after = own
    return opening(before[::-1], size)[::-1], opening(after, size)


def in_context(text: str, start: int, end: int, size: int = CONTEXT) -> str:
    """A span between its sides, on one line."""
    return one_line(text[start:end].join(sides(text, start, end, size)))


def opening(text: str, size: int) -> str:
    """To the end of a word if one is near, with an ellipsis if the text goes on."""
    kept = text[:size].encode()[:size].decode(errors="ignore")
    if len(kept) == len(text):
        return text
    space = kept.rfind(" ", -_LONGEST_WORD)
    return (kept[:space] if space > 0 else kept) + "…"
