"""Text as terms: hashed word stems, in one space for all languages.

A Chinese word gives its own term and those of its English senses, so contexts compare across the
two languages.
"""

import re
from functools import lru_cache
from itertools import chain
from zlib import crc32

from namesakes.resources.cedict import chinese_words, senses
from namesakes.resources.wordlists import words
from namesakes.text.normalize import HAN_RUN, has_han, latin, tokens

_ENDING = re.compile(r"(?<=...)(?:ies|ied|ing|ed|es|(?<!s)s|e|y)$")
_STEM_LENGTH = 7


def _stem(letters: str) -> str:
    if len(letters) > _STEM_LENGTH + 2 or not letters.endswith(("s", "d", "g", "e", "y")):
        return letters[:_STEM_LENGTH]
    return _ENDING.sub("", letters)[:_STEM_LENGTH]


@lru_cache(maxsize=1 << 18)
def _word_terms(word: str) -> tuple[int, ...]:
    stop_words = words("stop_words")
    if word.isascii() and word.isalpha():  # most words, which need no folding
        word = word.lower()
        return (crc32(_stem(word).encode()),) if len(word) > 1 and word not in stop_words else ()
    kept = [latin(token) for token in tokens(word) if len(token) > 1 and token not in stop_words]
    return tuple([crc32(_stem(token).encode()) for token in kept])


@lru_cache(maxsize=1 << 16)
def _chinese_terms(word: str) -> tuple[int, ...]:
    translated = dict.fromkeys(terms(HAN_RUN.sub(" ", senses()[word])))
    return (crc32(word.encode()), *list(translated)[:4])


def terms(text: str) -> list[int]:
    """The terms of a text, with repeats."""
    found: list[int] = []
    if has_han(text):
        found = [term for word in chinese_words(text) for term in _chinese_terms(word)]
        text = HAN_RUN.sub(" ", text)
    found += chain.from_iterable(map(_word_terms, text.split()))
    return found
