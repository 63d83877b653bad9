"""The features that need spaCy: the dependency parse, and word vectors."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np

from namesakes._util.ragged import Floats
from namesakes.entity_types.typer.examples import TypedMention
from namesakes.resources.spacy_models import ensure_model

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Span

HEAD = 1  # its row in `word_vectors`
_UNUSED = ["tagger", "senter", "attribute_ruler", "lemmatizer", "ner"]


@cache
def _pipeline(lang: str) -> "Language":
    import spacy

    return spacy.load(ensure_model(lang), exclude=_UNUSED)


def spans(mentions: Sequence[TypedMention], lang: str, parse: bool) -> Iterator["Span"]:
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


def type_vectors(types: Sequence[str], lang: str) -> Floats:
    """A unit vector for each type's name; zero where it has none."""
    names = (_pipeline(lang).make_doc(name.replace("_", " ")) for name in types)
    return _unit(np.array([name.vector for name in names]))


def _unit(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6
    return np.asarray(vectors / lengths, np.float32)
