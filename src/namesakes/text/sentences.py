"""The sentence splitter, for every language."""

import re
from collections.abc import Iterator

from namesakes.resources.wordlists import table, words

_END = re.compile(r"""\n|[。！？]["”」』）]*|[.!?]["'”’)]*(?= +["'“‘(]?[^\sa-z])""")
_LAST_WORD = re.compile(r"[A-Za-z]*\Z")


def sentence_ends(text: str) -> Iterator[int]:
    """The offsets at which a text's sentences are parted. Every line break parts them."""
    return (end.end() for end in _END.finditer(text) if not _is_abbreviation(end))


def _is_abbreviation(stop: re.Match[str]) -> bool:
    """Whether a full stop is that of an initial or an abbreviation, and so ends no sentence."""
    if stop[0] != ".":
        return False
    word = "".join(_LAST_WORD.findall(stop.string[max(0, stop.start() - 8) : stop.start()]))
    listed = word.lower() in words("abbreviations") or word.lower() in table("title_words")
    numbered = word.istitle() and len(word) <= 4 and stop.string[stop.end() + 1].isdigit()  # Oct. 3
    return word[:1].isupper() and (len(word) == 1 or listed or numbered)
