"""What a common noun says about the name that it describes."""

from functools import lru_cache

from namesakes.records import Kind
from namesakes.resources import wordnet
from namesakes.resources.cedict import senses
from namesakes.resources.wordlists import table, words
from namesakes.text.normalize import has_han
from namesakes.text.noun_phrases import described


@lru_cache(maxsize=1 << 16)
def noun_kind(word: str) -> Kind | None:
    """The kind of thing that a folded noun describes: "surgeon" a person, "firm" a company."""
    if word in words("titles") or word in words("roles") or word in table("genders"):
        return "person"
    if has_han(word):
        sense = senses().get(word, "").strip()
        is_noun = sense[:1].islower() and not sense.startswith("to ")
        return "person" if is_noun and described(sense).kind == "person" else None
    if word in words("modifiers") or word in words("stop_words"):
        return None
    kind = wordnet.noun_kind(word)
    return None if kind == "other" else kind


def role_at_end(text: str) -> str:
    """The longest Chinese word for a person that ends a text."""
    endings = (text[-size:] for size in (4, 3, 2))
    return next((ending for ending in endings if noun_kind(ending) == "person"), "")


@lru_cache(maxsize=1 << 16)
def is_plain_noun(word: str) -> bool:
    """Whether an English word is a singular noun, and is one more often than it is a verb."""
    if word in words("titles") or word in words("roles") or word in table("noun_kinds"):
        return True
    other_uses = wordnet.wordnet().other_words.get(word, 0)
    is_singular = wordnet.is_common_noun(word) and wordnet.singular(word) == word
    return is_singular and wordnet.common_uses(word) >= 1.5 * other_uses
