"""What a capitalised word is besides a name."""

from functools import lru_cache

from namesakes.resources.lexicon import lower_share, name_prior
from namesakes.resources.wordlists import words
from namesakes.resources.wordnet import is_common_word, sense_kind, singular, wordnet
from namesakes.text.normalize import name_key


@lru_cache(maxsize=1 << 16)
def is_ordinary(word: str) -> bool:
    """Whether an English word is mostly no name. A hyphenated one goes by its first part."""
    first = word.partition("-")[0].lower()
    if first in words("connectors"):
        return False
    if first.endswith("'t") or first in words("stop_words"):
        return True
    prior = name_prior(first)
    if prior and prior.level > 1 and prior.kind not in (None, "other"):
        return lower_share(first) > 0.7
    only_a_word = not prior and is_common_word(first) and not is_demonym(first)
    return only_a_word or lower_share(first) > 0.4


@lru_cache(maxsize=1 << 16)
def is_title(word: str) -> bool:
    """Whether it is a title, or a compound of titles such as "Secretary-General"."""
    compound = "-" in word and all(map(is_title, word.split("-")))
    return compound or name_key(word) in words("titles")


@lru_cache(maxsize=1 << 16)
def is_demonym(word: str) -> bool:
    """Whether a word is an adjective that always has its capital: "Korean", "Methodists"."""
    last = word.rpartition("-")[2].lower()
    stem = last.removesuffix("s")
    if len(stem) < 4:  # "Li" and "Xi" are adjectives too, as Roman numerals
        return False
    if not stem.endswith(("an", "ese", "ish", "i", "ic", "ist", "ch", "ant", "eek", "ab", "im")):
        return False
    adjectives = wordnet().other_words
    adjective = last in adjectives or singular(last) in adjectives
    named = filter(wordnet().is_instance, wordnet().senses(last)[:1])
    is_place = "location" in map(sense_kind, named)  # "Pacific"
    return adjective and lower_share(stem) < 0.2 and not is_place and not is_party(last)


def is_tail(word: str) -> bool:
    """Whether a word such as "Inc." or "Jr." ends names."""
    return name_key(word) in words("legal_forms") or name_key(word) in words("name_suffixes")


def is_party(word: str) -> bool:
    return word.lower() in words("party_words")
