"""WordNet 3.0's noun graph, and what it says about English words.

A sense is the number of a synset. `scripts/make-wordnet-table` generates the table.
"""

from functools import cache, cached_property, lru_cache
from itertools import count
from pathlib import Path
from typing import cast

import numpy as np

from namesakes._util.ragged import Ragged
from namesakes.ml.weights import Arrays, load_weights
from namesakes.records import Kind
from namesakes.resources.wordlists import table

TABLE = Path(__file__).parent / "data" / "wordnet.npz"

_PLURALS = [("s", ""), ("ies", "y"), ("ses", "s"), ("xes", "x"), ("hes", "h"), ("men", "man")]


class WordNet:
    """Words are looked up in lower case, with spaces: "prime minister"."""

    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays
        self._words = dict(zip(self._lines("words"), count()))
        self._senses, self._uses, self._hypernyms, self._wholes = (
            Ragged.of_sizes(arrays[f"{name}_sizes"], arrays[name])
            for name in ("senses", "uses", "hypernyms", "wholes")
        )
        self._lemmas = self._lines("lemmas")
        self.irregular_plurals = dict(line.split("|") for line in self._lines("irregular"))

    def _lines(self, name: str) -> list[str]:
        return self._arrays[name].tobytes().decode().split("\n")

    def __len__(self) -> int:
        return len(self._lemmas)

    def __contains__(self, word: str) -> bool:
        return word in self._words

    @cached_property
    def other_words(self) -> dict[str, int]:
        """Adjectives, verbs and adverbs, with their uses in the sense-tagged texts."""
        uses = self._arrays["other_uses"].tolist()
        return dict(zip(self._lines("other_words"), uses, strict=True))

    def senses(self, word: str) -> list[int]:
        """The senses of a noun, the most frequent first."""
        return self._senses.row(self._words[word]) if word in self._words else []

    def uses(self, word: str) -> dict[int, int]:
        """How often the sense-tagged texts use a noun in each of its senses."""
        counts = self._uses.row(self._words[word]) if word in self._words else []
        return dict(zip(self.senses(word), counts, strict=True))

    def sense(self, label: str) -> int:
        """The sense that a label such as "state.1" stands for."""
        word, _, number = label.rpartition(".")
        return self.senses(word)[int(number) - 1]

    def lemmas(self, sense: int) -> list[str]:
        """The words for a sense, in their own case."""
        return self._lemmas[sense].split("|")

    def offset(self, sense: int) -> int:
        """The synset's public number."""
        return int(self._arrays["offsets"][sense])

    def instances(self) -> list[int]:
        """The senses that are named things."""
        return np.flatnonzero(self._arrays["instances"]).tolist()

    def is_instance(self, sense: int) -> bool:
        return bool(self._arrays["instances"][sense])

    def hypernyms(self, sense: int) -> list[int]:
        """What it is a kind, or an instance, of."""
        return self._hypernyms.row(sense)

    def wholes(self, sense: int) -> list[int]:
        """What it is a part of."""
        return self._wholes.row(sense)

    def ancestors(self, sense: int) -> list[int]:
        """The sense itself and all its hypernyms, the nearest first."""
        found = [sense]
        for known in found:
            found += [parent for parent in self.hypernyms(known) if parent not in found]
        return found


@cache
def wordnet() -> WordNet:
    return WordNet(load_weights(TABLE))


def _common_uses(noun: str) -> dict[int, int]:
    """The uses of those senses in which a noun is written in lower case."""
    graph = wordnet()
    return {sense: n for sense, n in graph.uses(noun).items() if noun in graph.lemmas(sense)}


@lru_cache(maxsize=1 << 16)
def singular(word: str) -> str:
    """A noun's singular in lower case: "Cities" gives city. Any other word is only lower-cased."""
    word, graph = word.lower(), wordnet()
    if word in table("noun_kinds") or word.endswith("ss"):
        return word
    regular = [word.removesuffix(end) + stem for end, stem in _PLURALS if word.endswith(end)]
    irregular = graph.irregular_plurals.get(word, word)
    forms = [form for form in (word, irregular, *regular) if form in graph]
    if len(set(forms)) < 2:
        return next(iter(forms), word)
    return max(forms, key=lambda form: sum(graph.uses(form).values()))


@lru_cache(maxsize=1 << 16)
def is_common_noun(word: str) -> bool:
    """Whether a word or phrase, in any case or number, is a noun besides being a name."""
    return bool(_common_uses(word.lower()) or _common_uses(singular(word)))


@lru_cache(maxsize=1 << 16)
def common_uses(word: str) -> int:
    """How often the sense-tagged texts use a word as anything but a name: 0 for a rare word."""
    return sum(_common_uses(singular(word)).values()) + wordnet().other_words.get(word.lower(), 0)


def is_common_word(word: str) -> bool:
    """Whether a word is a common noun, an adjective, a verb or an adverb."""
    return is_common_noun(word) or word.lower() in wordnet().other_words


@cache
def _root_kinds() -> dict[int, Kind]:
    return {wordnet().sense(root): cast(Kind, kind) for root, kind in table("kind_roots").items()}


@cache
def sense_kind(sense: int) -> Kind:
    """The coarse type of the nearest ancestor that has one."""
    roots, parents = _root_kinds(), wordnet().hypernyms(sense)
    if sense not in roots and len(parents) == 1:
        return sense_kind(parents[0])
    return next((roots[above] for above in wordnet().ancestors(sense) if above in roots), "other")


@lru_cache(maxsize=1 << 16)
def noun_kind(word: str) -> Kind | None:
    """The coarse type of a named thing that this noun describes; None if it is no common noun."""
    noun = singular(word)
    if noun in table("noun_kinds"):
        return cast(Kind, table("noun_kinds")[noun])
    uses = _common_uses(noun)
    scores: dict[Kind, float] = {}
    for rank, (sense, times) in enumerate(uses.items(), 1):
        scores[sense_kind(sense)] = scores.get(sense_kind(sense), 0) + times + 1 / rank**2
    return max(scores, key=scores.__getitem__, default=None)


def is_role(word: str) -> bool:
    """Whether a noun mostly means a kind of person: surgeon, spokeswoman, prime minister."""
    return noun_kind(word) == "person"
