"""A document as the finder sees it: with markup blanked and Chinese simplified.

Every character keeps its offset.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator

from namesakes.records import Span
from namesakes.resources.spacy_models import plain_language
from namesakes.text.normalize import HAN, has_han, simplified
from namesakes.text.sentences import sentence_ends

DOTS = "·‧・•．"  # between the parts of a foreign name in Chinese
_MARKS = re.compile(
    r"""(?:https?://|www\.)[!#-(*-;=?-~]+             # addresses
      | \]\([^\s()]{1,300}\) | (?<![\w.+-])[\w.+-]{1,64}@[a-z0-9-]+\.[a-z.]*[a-z]
      | </?[A-Za-z][A-Za-z0-9]*(?:\s[\w-]+="[^"\n]*")*\s?/?>
      | ^[#>]+ | [*`\[] | (?<![A-Za-z0-9])_+ | (?<!_)_++(?![A-Za-z0-9])   # Markdown
      | [\x00-\x08\x0e-\x1f\r\ufeff\u200b\u200e\u200f\xa0\u2000-\u200a\u202f]""",
    re.MULTILINE | re.VERBOSE,
)
_MAY_MARK = re.compile(r"[#>@*`\[_\x00-\x08\x0e-\x1f\r\ufeff\xa0\u2000-\u200f\u202f]")
_PLAINER = {
    **dict.fromkeys("’‘", "'"),
    **dict.fromkeys("\t\v\f\x85\u2028\u2029", "\n"),
    **{chr(wide): chr(wide - 0xFEE0) for wide in range(0xFF10, 0xFF5B) if chr(wide).isalnum()},
}
_UNPLAIN = re.compile(f"[{''.join(_PLAINER)}]")
_WITHIN_CHINESE = re.compile(f"(?<=[{HAN}{DOTS}]) (?=[{HAN}{DOTS}])")


class DocumentText:
    """`plain` keeps the writer's script; `text` is the same with Chinese simplified."""

    def __init__(self, source: str, lang: str) -> None:
        self.source = source
        self.lang = plain_language(lang)
        self.plain = source
        if _MAY_MARK.search(source) or "](" in source or "://" in source or "www." in source:
            self.plain = _MARKS.sub(lambda mark: " " * len(mark[0]), source)
        self.plain = _UNPLAIN.sub(lambda odd: _PLAINER[odd[0]], self.plain)
        self.has_han = has_han(source)
        self.text = simplified(self.plain) if self.has_han else self.plain
        self._stops = [0, *sentence_ends(self.text), len(source)]

    def form(self, start: int, end: int) -> str:
        """A name as written, on one line."""
        form = " ".join(self.plain[start:end].split())
        return _WITHIN_CHINESE.sub("", form) if self.has_han else form

    def before(self, offset: int, size: int = 80) -> str:
        """The text that leads up to an offset, within its line."""
        return self.text[max(0, offset - size) : offset].rpartition("\n")[2]

    def word_before(self, offset: int) -> str:
        return "".join(self.before(offset, 20).split()[-1:])

    def after(self, offset: int, size: int = 80) -> str:
        return self.text[offset : offset + size].partition("\n")[0]

    def sentence(self, offset: int) -> Span:
        index = min(bisect_right(self._stops, offset), len(self._stops) - 1)
        return self._stops[index - 1], self._stops[index]

    def lines(self) -> Iterator[Span]:
        return (line.span() for line in re.finditer("(?m)^.*", self.text))
