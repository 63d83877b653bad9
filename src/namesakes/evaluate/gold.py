"""Labelled documents: the JSON Lines input format with labels, and whether a run fits them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from namesakes.errors import NamesakesError
from namesakes.kb.base import KnowledgeBase
from namesakes.read import Skipped, accept
from namesakes.read.encodings import Text
from namesakes.read.json_lines import json_objects
from namesakes.read.streams import reading
from namesakes.records import Document, Span

_LEAST_AGREEMENT = 0.9  # titles drift between dumps, so a knowledge base may be a little off


@dataclass(frozen=True, slots=True)
class GoldMention:
    start: int
    end: int
    entity: str | None  # the `gold` field, else `kb`; None where only spans are labelled
    kb: str | None  # an English Wikipedia title or a knowledge-base id; None is NIL
    kind: str | None = None
    peers: dict[str, bool] = field(default_factory=dict)  # whether other linkers got it right
    types: tuple[str, ...] = ()
    clues: tuple[str, ...] = ()  # extra features for the typer


@dataclass(frozen=True, slots=True)
class GoldDocument:
    """A document whose given spans are those of `mentions`, in the same order."""

    document: Document
    mentions: tuple[GoldMention, ...]
    scope: Span | None = None  # the part of the text that is labelled, if not all
    case: str | None = None  # the collection that it belongs to, where a file holds several

    def covers(self, start: int, end: int) -> bool:
        return self.scope is None or (self.scope[0] <= start and end <= self.scope[1])


def read_gold(path: str | Path) -> list[GoldDocument]:
    """Read a `.jsonl` or `.jsonl.gz` file. Any bad line is an error, as it would skew a score."""
    documents: dict[str, GoldDocument] = {}
    for number, record in _records(Path(path)):
        try:
            if isinstance(record, str):
                raise ValueError(record)
            labelled = _gold_document(record)
            if documents.setdefault(labelled.document.id, labelled) is not labelled:
                raise ValueError(f"the id {labelled.document.id!r} is used twice")
        except ValueError as error:
            raise NamesakesError(f"{path}, line {number}: {error}") from error
    identified = {m.entity is not None for gold in documents.values() for m in gold.mentions}
    if not identified:
        raise NamesakesError(f"{path} has no labelled mentions")
    if len(identified) > 1:
        raise NamesakesError(f'{path}: some mentions have "gold" or "kb", and some have neither')
    return list(documents.values())


def _records(path: Path) -> Iterator[tuple[int, dict[str, Any] | str]]:
    with reading(path) as stream:
        yield from json_objects(Text(stream, str(path)))


def _gold_document(record: Any) -> GoldDocument:
    match record:
        case {"id": str() | int() as id, "text": text, "mentions": list(labels)}:
            mentions = tuple(map(_gold_mention, labels))
        case _:
            raise ValueError('a labelled document needs "id", "text" and a list of "mentions"')
    spans = tuple((mention.start, mention.end) for mention in mentions)
    checked = accept(Document(str(id), text, record.get("lang"), spans), where="")
    if isinstance(checked, Skipped):
        raise ValueError(checked.reason)
    by_span = dict(zip(spans, mentions, strict=True))
    if any(by_span[mention.start, mention.end] != mention for mention in mentions):
        raise ValueError("a span is labelled twice, in different ways")
    document = replace(checked.document, spans=tuple(by_span))  # in the order of the labels
    case = _label(record, "case") or _label(record, "collection")
    return GoldDocument(document, tuple(by_span.values()), _scope(record.get("scope")), case)


def _gold_mention(record: Any) -> GoldMention:
    match record:
        case {"start": start, "end": end}:
            kb, kind = _label(record, "kb"), _label(record, "kind")
            entity = _label(record, "gold") or kb
            types, clues = _labels(record, "types"), _labels(record, "clues")
            return GoldMention(start, end, entity, kb, kind, record.get("peers", {}), types, clues)
    raise ValueError('every mention must be an object with "start" and "end"')


def _scope(offsets: Any) -> Span | None:
    match offsets:
        case None:
            return None
        case [int(start), int(end)] if start <= end:
            return start, end
    raise ValueError('"scope" must be [start, end]')


def _label(record: dict[str, Any], name: str) -> str | None:
    return None if record.get(name) in (None, "") else str(record[name])


def _labels(record: dict[str, Any], name: str) -> tuple[str, ...]:
    labels = record.get(name) or []
    if not isinstance(labels, list) or not all(isinstance(label, str) for label in labels):
        raise ValueError(f'"{name}" must be a list of strings')
    return tuple(labels)


def absent_documents(gold: Sequence[GoldDocument], documents: Iterable[Document]) -> list[str]:
    """The ids of the gold documents that the run lacks. Lacking all, or a changed text, fails."""
    absent = {labelled.document.id: labelled.document.text for labelled in gold}
    for document in documents:
        if absent.pop(document.id, document.text) != document.text:
            raise NamesakesError(
                f"The text of {document.id!r} differs between the project and the labels, "
                "so their offsets cannot be compared"
            )
    if len(absent) == len(gold):
        raise NamesakesError(
            "The project has none of the labelled documents' ids. "
            "Make one that does with: namesakes run GOLD -o PROJECT"
        )
    return list(absent)


def has_links(gold: Sequence[GoldDocument]) -> bool:
    return any(mention.kb for labelled in gold for mention in labelled.mentions)


def shares_kb(gold: Sequence[GoldDocument], kbs: Sequence[KnowledgeBase]) -> bool:
    """Whether these knowledge bases hold what the gold links to, and lack what it calls NIL.

    If they do not, right answers count as wrong, and the link measures mislead.
    """
    mentions = [mention for labelled in gold for mention in labelled.mentions]
    linked = {mention.kb for mention in mentions if mention.kb}
    nil = {mention.entity for mention in mentions if mention.entity and not mention.kb}
    known = {id for kb in kbs for id in kb.rows(linked | nil)}
    holds_links = len(linked & known) >= _LEAST_AGREEMENT * len(linked)
    return holds_links and len(nil - known) >= _LEAST_AGREEMENT * len(nil)
