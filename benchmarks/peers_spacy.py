"""spaCy's own EntityLinker, with the knowledge base and the training data that ours has."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np
import spacy
from baselines import priors
from spacy.kb import InMemoryLookupKB
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import filter_spans, fix_random_seed, minibatch

from namesakes.evaluate import GoldDocument, GoldMention
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Entry, Source
from namesakes.resources.spacy_models import ensure_model, load_tagger
from namesakes.text.normalize import name_key

_ALIASES = Source.TITLE | Source.ALIAS | Source.ANCHOR | Source.DISAMBIGUATION | Source.UNQUALIFIED
_LEAD_WORDS = 60
_ENCODER = {"tok2vec": {"pretrained_vectors": True}}  # else spaCy's defaults

Passage = tuple[str, Sequence[GoldMention]]


def marked(nlp: Language, text: str, mentions: Sequence[GoldMention]) -> tuple[Doc, list[Span]]:
    """A Doc whose tokens break at the mentions' edges, so that no given mention is lost."""
    edges = sorted({0, len(text), *(at for m in mentions for at in (m.start, m.end))})
    tokens = [token for a, b in pairwise(edges) for token in nlp.make_doc(text[a:b])]
    doc = Doc(nlp.vocab, [t.text for t in tokens], [bool(t.whitespace_) for t in tokens])
    nlp.get_pipe("sentencizer")(doc)
    spans = [doc.char_span(m.start, m.end, "NAME", alignment_mode="expand") for m in mentions]
    doc.ents = filter_spans(spans)
    return doc, spans


def link(nlp: Language, gold: Sequence[GoldDocument]) -> list[str]:
    """An id or "NIL" for each given mention."""
    docs = [marked(nlp, g.document.text, g.mentions) for g in gold]
    for doc, _ in docs:
        nlp.get_pipe("entity_linker")(doc)
    return [span[0].ent_kb_id_ for _, spans in docs for span in spans]


def paragraphs(page: GoldDocument) -> Iterator[Passage]:
    """The paragraphs that link to the knowledge base, with offsets from their own start."""
    lines = page.document.text.splitlines(keepends=True)
    for start, end in pairwise(accumulate(map(len, lines), initial=0)):
        if links := [m for m in page.mentions if m.kb and start <= m.start and m.end <= end]:
            shifted = [replace(m, start=m.start - start, end=m.end - start) for m in links]
            yield page.document.text[start:end], shifted


def entity_vectors(nlp: Language, entries: Sequence[Entry]) -> np.ndarray:
    """Mean word vectors of the leads. Centring them keeps all cosines from being near 1."""
    table = nlp.vocab.vectors
    vectors = np.zeros((len(entries), table.shape[1]), np.float32)
    for vector, entry in zip(vectors, entries, strict=True):
        lead = " ".join(filter(None, (entry.name, entry.description, entry.text)))
        words = re.findall(r"[^\W\d]+", lead)[:_LEAD_WORDS]
        rows = table.find(keys=[w for w in words if w.lower() not in nlp.Defaults.stop_words])
        if len(rows := rows[rows >= 0]):
            vector[:] = table.data[rows].mean(axis=0)
    vectors -= vectors.mean(axis=0)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def lookup_kb(
    nlp: Language, kb: KnowledgeBase, names: Sequence[str], titles: set[str]
) -> InMemoryLookupKB:
    """The part of `kb` that these names and titles reach. Its answers are those of the whole."""
    shares = [priors(hits, _ALIASES) for hits in kb.lookup([name_key(name) for name in names])]
    entries = kb.entries([*kb.rows(titles).values(), *(row for share in shares for row in share)])
    lookup = InMemoryLookupKB(nlp.vocab, nlp.vocab.vectors.shape[1])
    vectors = entity_vectors(nlp, list(entries.values()))
    for entry, vector in zip(entries.values(), vectors, strict=True):
        lookup.add_entity(entry.id, entry.inlinks or 0, vector)
    for name, share in zip(names, shares, strict=True):
        if share:
            lookup.add_alias(name, [entries[row].id for row in share], list(share.values()))
    return lookup


def train(kb: KnowledgeBase, passages: Sequence[Passage], names: Sequence[str]) -> Language:
    """Train on the passages, once each. The linker will be asked only about `names`."""
    fix_random_seed(0)
    nlp = spacy.blank("en", vocab=load_tagger(ensure_model("en")).vocab)
    nlp.add_pipe("sentencizer")
    linker = nlp.add_pipe(
        "entity_linker",
        config={"entity_vector_length": nlp.vocab.vectors.shape[1], "model": _ENCODER},
    )
    titles = {m.kb for _, mentions in passages for m in mentions}
    ids = {title: entry.id for title, entry in kb.get(titles).items()}
    anchors = {text[m.start : m.end] for text, mentions in passages for m in mentions[:1]}
    linker.set_kb(lambda _: lookup_kb(nlp, kb, sorted({*names, *anchors}), titles))

    def example(text: str, mentions: Sequence[GoldMention]) -> Example:
        doc, spans = marked(nlp, text, mentions)
        for span, mention in zip(spans, mentions, strict=True):
            span.kb_id_ = ids.get(mention.kb, "")
        reference = doc.copy()
        reference.ents = filter_spans(spans)
        return Example(doc, reference)

    optimizer = nlp.initialize(lambda: [example(*passage) for passage in passages[:10]])
    for batch in minibatch(passages, 8):
        linker.update([example(*passage) for passage in batch], drop=0.1, sgd=optimizer)
    return nlp
