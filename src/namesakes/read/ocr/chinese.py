"""Settles by the whole page what the recogniser cannot see in one Chinese character."""

import re
from collections import Counter

from opencc import OpenCC

from namesakes.text.normalize import HAN, has_han

_NARROW_MARK = re.compile(rf"(?<=[{HAN}])[,;:?!](?=[{HAN}\n]|\Z)")
_WIDE = 0xFEE0  # from an ASCII character to its full-width form
_MOSTLY = 4  # times as many characters of one script as of the other


def in_one_script(text: str) -> str:
    """With wide punctuation, and on a traditional page 內 for its look-alike 内."""
    if not has_han(text):
        return text
    text = _NARROW_MARK.sub(lambda mark: chr(ord(mark[0]) + _WIDE), text)
    counts = Counter(filter(has_han, text))
    simplified = [it for it in counts if _is_only_in(it, "gb2312", "big5")]
    traditional = sum(counts[it] for it in counts if _is_only_in(it, "big5", "gb2312"))
    if traditional <= _MOSTLY * sum(counts[it] for it in simplified):
        return text
    converter = OpenCC("s2tw")
    return text.translate({ord(it): converter.convert(it) for it in simplified})


def _is_only_in(character: str, encoding: str, other: str) -> bool:
    return bool(character.encode(encoding, "ignore")) and not character.encode(other, "ignore")
