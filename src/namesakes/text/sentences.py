"""The sentence splitter, for every language."""

import re
from collections.abc import Iterator

from namesakes.resources.wordlists import table, words

_END = re.compile(r"""\n|[。！？]["”」』）]*|[.!?]["'”’)]*(?= +["'“‘(]?[^\sa-z])""")
_LONGEST_ASIDE = 80  # characters
_IN_ASIDE = re.compile(r"\([^()\n]*\Z| [b-z]\Z")  # "(lit. Old Town)", "Holm v. Renner"
_LAST_WORD = re.compile(r"[A-Za-z]*\Z")


def sentence_ends(text: str) -> Iterator[int]:
    """The offsets at which a text's sentences are parted. Every line break parts them."""
    return (end.end() for end in _END.finditer(text) if not _is_abbreviation(end))


def _is_abbreviation(stop: re.Match[str]) -> bool:
    """Whether a full stop ends no sentence: it is in brackets, or ends an abbreviation."""
    if stop[0] != ".":
        return False
    before = stop.string[max(0, stop.start() - _LONGEST_ASIDE) : stop.start()]
    if _IN_ASIDE.search(before):
        return True
    word = "".join(_LAST_WORD.findall(before[-8:]))
    listed = word.lower() in words("abbreviations") or word.lower() in table("title_words")
    numbered = word.istitle() and len(word) <= 4 and stop.string[stop.end() + 1].isdigit()  # Oct. 3
    return word[:1].isupper() and (len(word) == 1 or listed or numbered)
