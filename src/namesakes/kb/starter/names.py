"""Which strings may stand as an entity's name."""

import re
from functools import cache

from namesakes.kb.entry_types import names_of_people
from namesakes.resources.wordlists import words
from namesakes.resources.wordnet import is_common_word, wordnet
from namesakes.text.normalize import fold, is_acronym, skeleton, tokens

_DEPARTMENT = re.compile(r"(Department|Ministry|Bureau|Office) (of|for) |.* (Department|Ministry)$")


def is_proper(name: str) -> bool:
    """Whether a phrase is written as a name: "Bank of Japan", but not "Sunday school"."""
    first, *rest = name.split()
    small = words("particles") | words("starter_small_words")
    capitals = all(not word.islower() or word in small for word in rest)
    return capitals and not first.islower() and any(map(str.isupper, name))


def is_generic(name: str) -> bool:
    """Whether many countries have a body of this name: Labour Party, Ministry of Justice."""
    generic = words("starter_generic_words") | words("particles")
    own_word = any(not is_common_word(word) and word not in generic for word in tokens(name))
    return set(tokens(name)) <= generic or (bool(_DEPARTMENT.match(name)) and not own_word)


@cache
def personal_words() -> frozenset[str]:
    """The given names and surnames of WordNet's people."""
    names = (name.partition(" of ")[0].split() for name in names_of_people())
    return frozenset(word for name in names if len(name) > 1 for word in name)


def is_ordinary(name: str) -> bool:
    """Whether a name is one word that is also a common word, a given name or a surname."""
    word = "".join(tokens(name))
    return " " not in name and (word.title() in personal_words() or is_common_word(word))


def is_word(name: str) -> bool:
    """Whether WordNet knows a word in any way, even as a part of someone's name."""
    return name.lower() in wordnet() or is_ordinary(name)


def without_surnames(names: list[str]) -> list[str]:
    """A person's full names, and any single name that is nobody's surname or given name: Plato."""
    last_words = {skeleton(tokens(name)[-1]) for name in names if " " in name}

    def is_part(name: str) -> bool:
        if " " not in name:
            return is_ordinary(name) or is_acronym(name) or skeleton(fold(name)) in last_words
        first, *rest = name.lower().split()
        surname = len(rest) == 1 and first in words("particles") | {"da", "saint", "st."}
        return surname and any(other.endswith(f" {name}") for other in names)

    return [name for name in names if not is_part(name)]
