"""Documents to mentions and chains, with coarse type, stated roles and context."""

from collections.abc import Collection, Mapping, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from namesakes._util.garbage import collecting_rarely
from namesakes.kb.base import KnowledgeBase
from namesakes.mentions.attributes import describe
from namesakes.mentions.coreference import make_chains
from namesakes.mentions.corrected import (
    dewrapped_with_spans,
    with_taught_names,
    without_never_names,
)
from namesakes.mentions.finder import Finder
from namesakes.mentions.furniture import without_furniture
from namesakes.mentions.given import given_names
from namesakes.mentions.mail import Mail
from namesakes.mentions.never_names import NeverNames
from namesakes.mentions.spacy_finder import spacy_names
from namesakes.mentions.span import MentionSpan
from namesakes.mentions.spelling import spell
from namesakes.mentions.tables import Rows
from namesakes.records import CHAINS, MENTIONS, Span
from namesakes.resources.spacy_models import model_for
from namesakes.text.detect import detect_language
from namesakes.text.document import DocumentText
from namesakes.text.pieces import batches


def find_mentions(
    documents: pa.Table,
    kbs: Sequence[KnowledgeBase] = (),
    models: Mapping[str, str] | None = None,
    never: NeverNames | None = None,
    taught: Collection[str] = (),
    furniture: Collection[int] = (),
) -> tuple[pa.Table, pa.Table]:
    """The MENTIONS and CHAINS of a table of DOCUMENTS. Each document is read on its own.

    `models` names the spaCy model to use for some languages. The table may have a column
    `corrected` of CORRECTED_SPANS, which overrule the finder and `never`. No name in `taught` is
    found only in part. `furniture` is what `furniture_of` gives for the whole collection.
    """
    lengths = pc.utf8_length(documents["text"]).to_pylist()
    found = [(MENTIONS.empty_table(), CHAINS.empty_table())]
    with collecting_rarely():
        for at in batches(lengths):
            found.append(_read_batch(documents[at], kbs, models or {}, never, taught, furniture))
    mentions, chains = (
        pa.concat_tables(parts).combine_chunks() for parts in zip(*found, strict=True)
    )
    return mentions, chains


def _read_batch(
    documents: pa.Table,
    kbs: Sequence[KnowledgeBase],
    models: Mapping[str, str],
    never: NeverNames | None,
    taught: Collection[str],
    furniture: Collection[int],
) -> tuple[pa.Table, pa.Table]:
    batch = documents.to_pylist()
    joined = [
        dewrapped_with_spans(row["text"], row["spans"] is not None, row.get("corrected"))
        for row in batch
    ]
    docs = [
        DocumentText(dewrapped.text, row["lang"] or detect_language(dewrapped.text))
        for row, (dewrapped, _) in zip(batch, joined, strict=True)
    ]
    found = [
        _find_names(doc, row["spans"] and [(a, b) for a, b in row["spans"]], kbs, models)
        for row, doc in zip(batch, docs, strict=True)
    ]
    mails = [Mail.of(dewrapped) for dewrapped, _ in joined]
    found = [
        mail.names(names, given=row["spans"] is not None) if mail else names
        for row, mail, names in zip(batch, mails, found, strict=True)
    ]
    if never:
        found = without_never_names(never, [dewrapped.text for dewrapped, _ in joined], found)
    rows = Rows()
    each = zip(batch, joined, docs, mails, found, strict=True)
    for row, (dewrapped, corrected), doc, mail, names in each:
        if furniture:
            names = without_furniture(furniture, doc, names)
        if taught and row["spans"] is None:
            names = with_taught_names(taught, doc.text, names)
        if corrected:
            names = corrected.applied(names, given=row["spans"] is not None)
        if mail:
            mail.annotate(names)
        chains = make_chains(doc, described(doc, names))
        rows.add(
            row["doc"], dewrapped, doc, names, corrected.parted(chains) if corrected else chains
        )
    return rows.tables()


def _find_names(
    doc: DocumentText,
    spans: list[Span] | None,
    kbs: Sequence[KnowledgeBase],
    models: Mapping[str, str],
) -> list[MentionSpan]:
    """The names that the finder, or the user's spaCy model, finds; or those of given spans."""
    model = model_for(doc.lang, models)
    if spans is None:
        return list(spacy_names(doc, model)) if model else Finder(doc).names(kbs)
    finder = Finder(doc)
    found = list(spacy_names(doc, model)) if model else finder.names()
    return given_names(doc, spans, found, finder.kinds)


def described(doc: DocumentText, names: list[MentionSpan]) -> list[MentionSpan]:
    """The names in text order, with their normal forms and attributes."""
    names.sort(key=lambda name: (name.start, name.end))
    spell(doc, names)
    describe(doc, names)
    return names
