"""The word vectors of the name finder's taggers, summed over the parts of a mention's sentence.

Chinese gets the English vectors of a word-by-word gloss beside its own, so that what is learned
from either language serves both.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from namesakes._util.ragged import Floats, Ragged
from namesakes.entity_types.typer.examples import TypedMention
from namesakes.entity_types.typer.loops import compiled, row
from namesakes.entity_types.typer.words import Tokens
from namesakes.resources.cedict import chinese_words, glosses
from namesakes.text.normalize import name_key

if TYPE_CHECKING:
    from namesakes.mentions.tagger import Tagger

HEAD = 1  # its place in `Parts.english`
_REACH = 20  # Chinese characters on each side
_LONG_WORD = re.compile(r"[^\W\d]{4,}")

Words = Sequence[str]


class Parts(NamedTuple):
    english: Sequence[Words]  # the name, its head, the words before and after it, and the topic
    chinese: Sequence[Words] = ((), ())  # the name, and the topic


def parts_of(mention: TypedMention, tokens: Tokens) -> Parts:
    before, after = mention.sentence[: mention.start], mention.sentence[mention.end :]
    if mention.lang != "zh":
        topic = _LONG_WORD.findall(f"{before} {after}".lower())
        head = [tokens.name[tokens.head]]
        return Parts((tokens.name, head, tokens.left[:2], tokens.right[:3], topic))
    left, name, right = map(chinese_words, (before[-_REACH:], mention.text, after[:_REACH]))
    head = name[-1:] if "".join(tokens.name).endswith(tuple(name[-1:])) else tokens.name[-1:]
    english = [_glossed(words) for words in (name, head, left[-1:], right[:2], left + right)]
    return Parts(english, ([*name, *head], left + right))


def _glossed(words: Words) -> list[str]:
    return list(chain.from_iterable(map(_gloss, words)))


@lru_cache(maxsize=1 << 16)
def _gloss(word: str) -> list[str]:
    return "".join(glosses(word)[:1]).lower().split()


def part_vectors(parts: Sequence[Parts]) -> tuple[Floats, Floats]:
    """The English and the Chinese vectors, each by mention, part and dimension."""
    english, chinese = (
        unit_sums(list(chain.from_iterable(own)), lang).reshape(len(parts), len(own[0]), -1)
        for lang, own in zip(("en", "zh"), zip(*parts, strict=True), strict=True)
    )
    return english, chinese


def name_vectors(names: Sequence[str]) -> Floats:
    """The English vector of each type's name."""
    words = (re.split(r"[\s_]", name.rstrip("/").rpartition("/")[2]) for name in names)
    return unit_sums([_glossed(own) + own for own in words], "en")


def unit_sums(groups: Sequence[Words], lang: str) -> Floats:
    """The sum of each group's vectors, at length 1; zero where no word has one."""
    rows = np.fromiter(map(_row_finder(lang), chain.from_iterable(groups)), np.int32)
    sizes = np.fromiter(map(len, groups), np.int64)
    return _unit_sums(Ragged.of_sizes(sizes, rows), _tagger(lang).vectors)


def _tagger(lang: str) -> "Tagger":
    from namesakes.mentions.tagger import shipped_tagger  # slow, and browsing does not need it

    return shipped_tagger(lang)


@cache
def _row_finder(lang: str) -> Callable[[str], int]:
    words = _tagger(lang).words
    return lru_cache(maxsize=1 << 16)(lambda word: words.get(name_key(word)))


@compiled
def _unit_sums(groups: Ragged, vectors: NDArray[np.int8]) -> Floats:
    sums = np.zeros((len(groups.offsets) - 1, vectors.shape[1]), np.float32)
    for index in range(len(sums)):
        total, square = sums[index], np.float32(1e-6)
        for word in row(groups, index):
            vector = vectors[word]
            for unit in range(len(total)):
                total[unit] += vector[unit]
        for unit in range(len(total)):
            square += total[unit] * total[unit]
        for unit in range(len(total)):
            total[unit] /= np.sqrt(square)
    return sums
