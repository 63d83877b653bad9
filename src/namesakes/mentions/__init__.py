"""Documents to mentions and chains, with coarse type, stated roles and context."""

from collections.abc import Mapping, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from namesakes._util.digests import COMMON_CODE, files_digest
from namesakes._util.garbage import collecting_rarely
from namesakes.kb.base import KnowledgeBase
from namesakes.mentions.attributes import describe
from namesakes.mentions.coarse_type import score
from namesakes.mentions.coreference import make_chains
from namesakes.mentions.given import given_names
from namesakes.mentions.span import MentionSpan
from namesakes.mentions.spans import context_spans, find_spans
from namesakes.mentions.spelling import spell
from namesakes.mentions.tables import Rows
from namesakes.mentions.tagger import Tagging
from namesakes.mentions.tagging import tag
from namesakes.records import CHAINS, MENTIONS, Span
from namesakes.text.detect import detect_language
from namesakes.text.dewrap import DewrappedText
from namesakes.text.document import DocumentText
from namesakes.text.pieces import batches

_WEIGHTS = ("weights/background.npz", "weights/lexicon.npz", "weights/tagger.npz")


def find_mentions(
    documents: pa.Table, kbs: Sequence[KnowledgeBase] = (), models: Mapping[str, str] | None = None
) -> tuple[pa.Table, pa.Table]:
    """The MENTIONS and CHAINS of a table of DOCUMENTS. Each document is read on its own.

    `models` names the spaCy model to use for some languages.
    """
    lengths = pc.utf8_length(documents["text"]).to_pylist()
    found = [(MENTIONS.empty_table(), CHAINS.empty_table())]
    with collecting_rarely():
        found += [_read_batch(documents[batch], kbs, models or {}) for batch in batches(lengths)]
    mentions, chains = (
        pa.concat_tables(parts).combine_chunks() for parts in zip(*found, strict=True)
    )
    return mentions, chains


def _read_batch(
    documents: pa.Table, kbs: Sequence[KnowledgeBase], models: Mapping[str, str]
) -> tuple[pa.Table, pa.Table]:
    ids, texts, langs, given = (documents[c].to_pylist() for c in ("doc", "text", "lang", "spans"))
    joined = list(map(DewrappedText, texts, [spans is not None for spans in given]))
    docs = [
        DocumentText(dewrapped.text, lang or detect_language(dewrapped.text))
        for dewrapped, lang in zip(joined, langs, strict=True)
    ]
    rows, taggings = Rows(), tag(docs, models)
    for id, spans, dewrapped, doc, tagging in zip(ids, given, joined, docs, taggings, strict=True):
        names = _read_names(doc, tagging, spans and [(a, b) for a, b in spans], kbs)
        rows.add(id, dewrapped, doc, names, make_chains(doc, names))
    return rows.tables()


def _read_names(
    doc: DocumentText, tagging: Tagging, spans: list[Span] | None, kbs: Sequence[KnowledgeBase]
) -> list[MentionSpan]:
    if spans is None:
        names = [MentionSpan(*tagged, tagged[:2]) for tagged in find_spans(doc, tagging, kbs)]
    else:
        names = given_names(doc, spans, context_spans(doc, tagging))
    return described(doc, names)


def described(doc: DocumentText, names: list[MentionSpan]) -> list[MentionSpan]:
    """The names in text order, with their normal forms, attributes and coarse type scores."""
    names.sort(key=lambda name: (name.start, name.end))
    spell(doc, names)
    describe(doc, names)
    score(doc, names)
    return names


def fingerprint() -> str:
    """Changes whenever the rules, the weights or the code that make mentions do."""
    return files_digest("mentions", *COMMON_CODE, *_WEIGHTS)
