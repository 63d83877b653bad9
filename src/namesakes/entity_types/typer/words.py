"""The features that need no parse. A token is a word, a mark or one Chinese character."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from namesakes.entity_types.typer.examples import TypedMention
from namesakes.resources.wordlists import words
from namesakes.text.normalize import HAN, simplified

WINDOW = 10  # tokens on each side
BIGRAM_WINDOW = 3
_REACH, _CHINESE_REACH = 10 * WINDOW, 2 * WINDOW  # characters

_TOKEN = re.compile(rf"[^\W{HAN}]+|\S")
_STEM = re.compile(rf"\b[^\W\d{HAN}]{{4,6}}")
_RUN = re.compile(r"(.)\1+")


class Tokens(NamedTuple):
    """A mention and its window in lower case. `left` runs outwards, as `right` does."""

    left: list[str]
    name: list[str]
    right: list[str]
    written: list[str]  # the name in its own case
    head: int


def split(text: str) -> list[str]:
    return _TOKEN.findall(text if text.isascii() else simplified(text.replace("’", "'")))


def tokenize(mention: TypedMention) -> Tokens:
    sentence, start, end = mention.sentence, mention.start, mention.end
    reach = _CHINESE_REACH if mention.lang == "zh" else _REACH
    left = split(sentence[max(0, start - reach) : start].lower())[: -WINDOW - 1 : -1]
    right = split(sentence[end : end + reach].lower())[:WINDOW]
    written = split(mention.text) or [" "]
    name = [token.lower() for token in written]
    return Tokens(left, name, right, written, _head(written, mention.lang))


def _head(name: list[str], lang: str) -> int:
    """The last word before any preposition, clause or aside: the "Bank" of "Bank of Japan"."""
    breaks, head = words("phrase_breaks", lang), 0
    for place, token in enumerate(name[1:], 1):
        if token in breaks or token in ",(:":
            break
        if token[0].isalpha():
            head = place
    return head


@lru_cache(maxsize=1 << 16)
def shape(token: str) -> str:
    """The shape of "McCoy" is XxXx, and that of "B52" is Xd."""
    classes = (
        "X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in token
    )
    return _RUN.sub(r"\1", "".join(classes))


def word_features(tokens: Tokens) -> list[str]:
    """The paper's context unigrams and bigrams, head and non-head tokens, and word shapes."""
    left, name, right, written, head = tokens
    near_left, near_right = ["", *left[:BIGRAM_WINDOW]], ["", *right[:BIGRAM_WINDOW]]
    return [
        *["context " + token for token in left + right],
        *[f"left {second} {first}" for first, second in pairwise(near_left)],
        *[f"right {first} {second}" for first, second in pairwise(near_right)],
        "head " + name[head],
        *["other " + token for token in name[:head] + name[head + 1 :]],
        *["shape " + shape(token) for token in written],
    ]


def spelling_features(tokens: Tokens) -> list[str]:
    """Features that generalise to unseen names: a name's letters, and its exact neighbours."""
    left, name, right, written, head = tokens
    marked = f"^{' '.join(name[:6])}$"
    before, after = "".join(left[:1]), "".join(right[:1])
    outline = " ".join(map(shape, written[:5]))
    return [
        *["letters " + marked[place : place + 4] for place in range(min(len(marked) - 3, 24))],
        *[f"ending {name[head][-size:]}" for size in (2, 3)],
        *["token " + token for token in name],
        *[f"tokens {first} {second}" for first, second in pairwise(name)],
        *["near left " + token for token in left[:4]],
        *["near right " + token for token in right[:4]],
        "name " + marked,
        "first " + name[0],
        "outline " + outline,
        f"between {before} {after}",
        f"outline after {before} {outline}",
    ]


def topic_features(text: str) -> list[str]:
    """A text's longer words, cut to a rough stem."""
    return ["topic " + stem for stem in _STEM.findall(text.lower())]


def gloss_features(name: Sequence[str], context: Sequence[str]) -> list[str]:
    """The features that a Chinese mention's English gloss shares with English mentions."""
    return [
        f"name ^{' '.join(name)}$",
        *["token " + word for word in name],
        *["head " + word for word in name[-1:]],
        *chain.from_iterable(map(_as_context, context)),
    ]


@lru_cache(maxsize=1 << 16)
def _as_context(word: str) -> list[str]:
    return ["context " + word, *topic_features(word)]


class TypeNames:
    """Finds the types that a text names: "river" in "the Yellow River", or in "such rivers as"."""

    def __init__(self, types: Sequence[str]) -> None:
        self._by_last: dict[str, list[tuple[list[str], int]]] = {}
        self._by_name: dict[str, int] = {}
        for number, name in enumerate(types):
            spaced = name.lower().replace("_", " ")
            *others, last = split(spaced) or [""]
            for ending in {last, last + "s", last.removesuffix("y") + "ies"}:
                self._by_last.setdefault(ending, []).append((others, number))
            self._by_name.setdefault(spaced + "s", number)
            self._by_name[spaced] = self._by_name[name] = number

    def get(self, word: str) -> int | None:
        return self._by_name.get(word)

    def within(self, tokens: list[str]) -> Iterator[tuple[int, int]]:
        """Each type that is named, after the place of its last token."""
        for place, token in enumerate(tokens):
            for others, number in self._by_last.get(token, ()):
                if not others or tokens[max(0, place - len(others)) : place] == others:
                    yield place, number
