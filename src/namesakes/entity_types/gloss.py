"""English nouns for Chinese roles, name endings and types."""

from collections.abc import Iterator
from functools import lru_cache

from namesakes.resources.cedict import LONGEST_WORD, chinese_words, glosses
from namesakes.resources.wordlists import table
from namesakes.resources.wordnet import noun_kind
from namesakes.text.normalize import simplified


def english_nouns(phrase: str) -> Iterator[str]:
    """English for each word that ends a phrase, the longest first, with its modifier."""
    phrase, listed = simplified(phrase), table("type_words", "zh")
    for size in range(min(len(phrase), LONGEST_WORD), 0, -1):
        word, rest = phrase[-size:], phrase[:-size]
        if noun := listed.get(word) or ((size > 1 or not rest) and _noun(word)):
            modifier = "".join(chinese_words(rest[-LONGEST_WORD:])[-1:])
            yield f"{_noun(modifier)} {noun}".strip() if rest.endswith(modifier) else noun


@lru_cache(maxsize=1 << 14)
def english_noun(phrase: str) -> str:
    """The likeliest English for the end of a phrase: 网球运动员 gives tennis player."""
    return next(english_nouns(phrase), "")


@lru_cache(maxsize=1 << 16)
def _noun(word: str) -> str:
    """A word's first sense that can describe a named thing, or else its first noun."""
    kinds = {gloss: noun_kind(gloss.split()[-1]) for gloss in glosses(word) if gloss.islower()}
    nouns = [gloss for gloss, kind in kinds.items() if kind]
    return min(nouns, key=lambda noun: kinds[noun] == "other", default="")
