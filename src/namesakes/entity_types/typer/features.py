"""A mention's features, from the sources that a model names.

There are three forms. An indicator is conjoined with each type. A vector passes through a hidden
layer first. A hint points at one type, as the word "river" does, and has one weight for all types.
"""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum, auto
from functools import cache, cached_property, lru_cache
from itertools import groupby, tee
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from namesakes._util.batches import batches
from namesakes._util.ragged import Floats, Ragged
from namesakes.entity_types.typer import finder_vectors
from namesakes.entity_types.typer.examples import TypedMention
from namesakes.entity_types.typer.words import (
    Tokens,
    TypeNames,
    gloss_features,
    spelling_features,
    tokenize,
    topic_features,
    word_features,
)
from namesakes.resources.spacy_models import ensure_model
from namesakes.resources.wordnet import singular, wordnet

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Span

NEAR = 3  # tokens
SIMILAR_TYPES = 24
GUESS = 3.0  # its strength: a strong hint learns its weight before conjunctions fit the data
_AT_ONCE = 256  # mentions
_HEAD_VECTOR = 1  # its row in `word_vectors`
_UNUSED = ["tagger", "senter", "attribute_ruler", "lemmatizer", "ner"]


class Hint(IntEnum):
    HEAD = 0  # the type's name is the mention's head
    NAME = auto()  # or another part of the mention
    JUST_BEFORE = auto()
    JUST_AFTER = auto()
    CONTEXT = auto()
    CLUE = auto()
    HYPERNYM = auto()  # of a head that is a common noun
    SIMILAR = auto()  # by word vectors
    GUESS = auto()  # of a masked language model
    GUESS_STRENGTH = auto()


HINTS = len(Hint)


class Features(NamedTuple):
    """A row for each mention."""

    indicators: Ragged  # hashes
    hints: Ragged  # type * HINTS + hint
    strengths: Floats  # one for each hint
    vectors: NDArray[np.float16]


class _Found(NamedTuple):
    """One source's features of one mention."""

    indicators: Sequence[str] = ()
    hints: Sequence[tuple[int, Hint, float]] = ()
    vectors: Sequence[NDArray[np.floating]] = ()


class Featurizer:
    """Extracts features. `lang` fixes spaCy's model, as two models' vectors do not compare."""

    def __init__(
        self, types: Sequence[str], sources: Sequence[str], lang: str, encoder: str | None = None
    ) -> None:
        self.types, self.sources, self.lang, self.encoder = types, sources, lang, encoder
        self._names = TypeNames(types)

    def __call__(self, mentions: Sequence[TypedMention]) -> Features:
        tokens, again = tee(map(tokenize, mentions))
        streams: list[Iterator[_Found]] = [map(self._from_words, mentions, tokens)]
        if {"parse", "vectors"} & {*self.sources}:
            spans = spacy_spans(mentions, self.lang, "parse" in self.sources)
            streams.append(map(self._from_spacy, spans))
        if "finder" in self.sources:
            streams.append(self._from_finder(mentions, again))
        del again  # or it would keep every mention's tokens
        if self.encoder:
            from namesakes.entity_types.typer.encoder import load_encoder

            streams.append(map(self._from_encoder, *load_encoder(self.encoder).encode(mentions)))
        hashes, hints, strengths, vectors = array("I"), array("i"), array("f"), array("H")
        hash_starts, hint_starts = [0], [0]
        for parts in zip(*streams, strict=True):
            for found in parts:
                hashes.extend(set(map(crc32, map(str.encode, found.indicators))))
                for type, hint, strength in found.hints:
                    hints.append(type * HINTS + hint)
                    strengths.append(strength)
                for vector in found.vectors:
                    vectors.frombytes(vector.astype(np.float16, copy=False).tobytes())
            hash_starts.append(len(hashes))
            hint_starts.append(len(hints))
        width = len(vectors) // max(len(mentions), 1)
        return Features(
            Ragged(np.array(hash_starts), np.frombuffer(hashes, np.int32)),
            Ragged(np.array(hint_starts), np.frombuffer(hints, np.int32)),
            np.frombuffer(strengths, np.float32),
            np.frombuffer(vectors, np.float16).reshape(len(mentions), width),
        )

    def _from_words(self, mention: TypedMention, tokens: Tokens) -> _Found:
        indicators = ["clue " + clue for clue in mention.clues]
        hints = self._named(mention.clues, Hint.CLUE)
        if "words" in self.sources:
            indicators += word_features(tokens)
        if "spelling" in self.sources:
            indicators += spelling_features(tokens)
            hints += [(type, hint, 1.0) for type, hint in set(self._stated(tokens))]
        if "sentence" in self.sources:
            rest = mention.sentence[: mention.start], mention.sentence[mention.end :]
            indicators += topic_features(" ".join(rest))
        if "wordnet" in self.sources and mention.lang == "en":
            above = _hypernyms(tokens.written[tokens.head])
            indicators += ["hypernym " + word for word in above]
            hints += self._named(above, Hint.HYPERNYM)
        return _Found(indicators, hints)

    def _named(self, words: Sequence[str], hint: Hint) -> list[tuple[int, Hint, float]]:
        return [(type, hint, 1.0) for type in map(self._names.get, words) if type is not None]

    def _stated(self, tokens: Tokens) -> Iterator[tuple[int, Hint]]:
        start = len(tokens.left)
        end = start + len(tokens.name)
        for place, type in self._names.within(tokens.left[::-1] + tokens.name + tokens.right):
            if start <= place < end:
                yield type, Hint.HEAD if place == start + tokens.head else Hint.NAME
            elif start - NEAR <= place < start:
                yield type, Hint.JUST_BEFORE
            else:
                yield type, Hint.JUST_AFTER if end <= place < end + 2 * NEAR else Hint.CONTEXT

    @cached_property
    def _type_vectors(self) -> Floats:
        """A unit vector for each type's name; zero where it has none."""
        names = (_pipeline(self.lang).make_doc(name.replace("_", " ")) for name in self.types)
        return _unit(np.array([name.vector for name in names]))

    def _from_spacy(self, span: "Span") -> _Found:
        indicators, hints = [], []
        vectors: list[Floats] = []
        parsed = "parse" in self.sources and span.doc.has_annotation("DEP")
        if parsed:
            indicators = parse_features(span)
        if "vectors" in self.sources and span.vocab.vectors_length:
            means = word_vectors(span, parsed)
            vectors = [means.ravel(), parse_states(span)] if parsed else [means.ravel()]
            hints = _similar(self._type_vectors @ means[_HEAD_VECTOR])
        return _Found(indicators, hints, vectors)

    @cached_property
    def _name_vectors(self) -> Floats:
        return finder_vectors.name_vectors(self.types)

    def _from_finder(
        self, mentions: Sequence[TypedMention], tokens: Iterable[Tokens]
    ) -> Iterator[_Found]:
        for batch in batches(zip(mentions, tokens, strict=True), _AT_ONCE):
            parts = [finder_vectors.parts_of(*each) for each in batch]
            english, chinese = finder_vectors.part_vectors(parts)
            rows = np.hstack([it.reshape(len(batch), -1) for it in (english, chinese)], dtype="f2")
            for at, (mention, own) in enumerate(batch):
                name, *_, topic = parts[at].english
                shared = gloss_features(name, topic) if mention.lang == "zh" else ()
                is_noun = own.written[own.head].islower()
                head = english[at, finder_vectors.HEAD]
                hints = _similar(self._name_vectors @ head) if is_noun else []
                yield _Found(shared, hints, [rows[at]])

    def _from_encoder(self, states: NDArray[np.float16], guesses: dict[str, float]) -> _Found:
        chances: dict[int, float] = {}
        for word, chance in guesses.items():
            if (type := self._names.get(word)) is not None:
                chances[type] = chances.get(type, 0) + chance
        hints = [(type, Hint.GUESS, GUESS) for type in chances]
        hints += [(type, Hint.GUESS_STRENGTH, 2 * GUESS * p**0.3) for type, p in chances.items()]
        return _Found((), hints, [states])


def _similar(cosines: Floats) -> list[tuple[int, Hint, float]]:
    """Hints at the types whose names are nearest to a head, given all their cosines with it."""
    nearest = np.argpartition(-cosines, min(SIMILAR_TYPES, len(cosines) - 1))
    return [
        (type, Hint.SIMILAR, cosine**2)
        for type in nearest[:SIMILAR_TYPES].tolist()
        if (cosine := cosines.item(type)) > 0
    ]


@lru_cache(maxsize=1 << 16)
def _hypernyms(word: str) -> list[str]:
    """What a common noun is a kind of. A name is never looked up."""
    graph = wordnet()
    senses = graph.senses(singular(word)) if word.islower() else []
    senses = [sense for sense in senses if not graph.is_instance(sense)]
    above = graph.ancestors(senses[0]) if senses else []
    return list(dict.fromkeys(lemma for sense in above for lemma in graph.lemmas(sense)[:2]))


@cache
def _pipeline(lang: str) -> "Language":
    model = ensure_model(lang)  # first, as it names the extra if spaCy is missing
    import spacy

    return spacy.load(model, exclude=_UNUSED)


def spacy_spans(mentions: Sequence[TypedMention], lang: str, parse: bool) -> Iterator["Span"]:
    """Each mention as spaCy's tokens. A sentence is read once for the mentions that it holds."""
    groups = groupby(mentions, lambda mention: mention.sentence)
    sentences = ((sentence, list(group)) for sentence, group in groups)
    nlp = _pipeline(lang)
    skipped = [] if parse else nlp.pipe_names
    for doc, group in nlp.pipe(sentences, as_tuples=True, batch_size=64, disable=skipped):
        for mention in group:
            yield doc.char_span(mention.start, mention.end, alignment_mode="expand") or doc[:1]


def parse_features(span: "Span") -> list[str]:
    """The paper's lexical parent and children of the head, with their dependency types."""
    head = span.root
    features = [
        "parsed head " + head.lower_,
        "dependency " + head.dep_,
        f"parent {head.dep_} {head.head.lower_}",
        f"grandparent {head.head.lower_} {head.head.head.lower_}",
    ]
    for child in head.children:
        features += ["child by " + child.dep_, f"child {child.dep_} {child.lower_}"]
    return features


def parse_states(span: "Span") -> Floats:
    """The parser's hidden states for the mention's head, first word and parent."""
    places = [span.root.i, span.start, span.root.head.i]
    return np.asarray(span.doc.tensor)[places].ravel()


def word_vectors(span: "Span", parsed: bool) -> Floats:
    """Mean vectors of the name, its head, its first word, each side, and the whole sentence."""
    doc, table = span.doc, span.vocab.vectors
    rows = table.find(keys=doc.to_array("ORTH").tolist())
    vectors = _unit(np.asarray(table.data)[rows] * (rows >= 0)[:, None])
    head = span.root.i if parsed else span.end - 1
    telling = doc.to_array("IS_ALPHA") > doc.to_array("IS_STOP")
    telling[span.start : span.end] = False
    nearness = telling / np.sqrt(1 + np.abs(np.arange(len(doc)) - head))
    sums = np.stack(
        [
            vectors[span.start : span.end].sum(0),
            vectors[head],
            vectors[span.start],
            vectors[max(0, span.start - 2) : span.start].sum(0),
            vectors[span.end : span.end + 3].sum(0),
            nearness @ vectors,
        ]
    )
    return _unit(sums)


def _unit(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6
    return np.asarray(vectors / lengths, np.float32)
