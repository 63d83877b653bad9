"""English nouns for Chinese roles, name endings and types."""

from functools import lru_cache

from namesakes.language.dictionary import senses
from namesakes.language.forms import simplified
from namesakes.language.rulebook import table

_LONGEST_WORD = 6


@lru_cache(maxsize=1 << 14)
def english_noun(phrase: str) -> str:
    """The English for the longest word that ends a phrase: 外科医生 gives surgeon."""
    phrase, listed = simplified(phrase), table("type_words")
    endings = (phrase[-size:] for size in range(_LONGEST_WORD, 0, -1))
    return next(filter(None, (listed.get(end) or senses().get(end) for end in endings)), "")
