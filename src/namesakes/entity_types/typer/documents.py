"""From documents to mention rows, typed by a model alone."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from statistics import fmean

import pyarrow as pa

from namesakes._util.digests import digest
from namesakes.entity_types.typer.examples import in_sentences
from namesakes.entity_types.typer.model import Typer
from namesakes.records import DOCUMENTS, Document, Mention, Span
from namesakes.text.detect import detect_language

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class ScoredMention(Mention):
    """`scores` holds each type's probability, and `confidence` their mean. Nothing is linked."""

    scores: tuple[float, ...]


def type_documents(
    batches: Iterable[list[Document]], typer: Typer, per_entity: bool = False
) -> Iterator[ScoredMention]:
    """Type each mention, given or found: from its sentence, or from all those of its chain."""
    known = {typer.lang}
    for batch in batches:
        batch = [replace(each, lang=each.lang or detect_language(each.text)) for each in batch]
        for lang in sorted({str(document.lang) for document in batch} - known):
            log.warning("The model learned from %s text: expect poor types in %s", typer.lang, lang)
            known.add(lang)
        groups = _groups(batch, per_entity)
        entities = [in_sentences(batch[number], spans) for number, spans in groups]
        rows = []
        for (number, spans), types in zip(groups, typer.predict_entities(entities), strict=True):
            document, scores = batch[number], tuple(round(p, 3) for p in types.values())
            entity = f"NIL-{digest(document.id, spans[0])[:12]}"
            typed = entity, None, None, round(fmean(scores), 3), tuple(types), scores
            for start, end in spans:
                row = ScoredMention(document.id, start, end, document.text[start:end], *typed)
                rows.append((number, start, end, row))
        yield from (row for *_, row in sorted(rows, key=lambda row: row[:3]))


def _groups(documents: list[Document], per_entity: bool) -> list[tuple[int, list[Span]]]:
    """The spans that are typed together, after their document's number."""
    groups, unread = [], []
    for number, document in enumerate(documents):
        if per_entity or document.spans is None:
            unread.append((str(number), document.text, document.lang, document.spans))
        else:
            groups += [(number, [span]) for span in document.spans]
    if unread:
        from namesakes.mentions import find_mentions

        rows = [dict(zip(DOCUMENTS.names, row, strict=True)) for row in unread]
        mentions, _ = find_mentions(pa.Table.from_pylist(rows, DOCUMENTS))
        together: dict[tuple[int, object], list[Span]] = {}
        for row in mentions.sort_by("start").to_pylist():
            span = row["start"], row["end"]
            key = int(row["doc"]), row["chain"] if per_entity else span
            together.setdefault(key, []).append(span)
        groups += [(number, spans) for (number, _), spans in together.items()]
    return groups
