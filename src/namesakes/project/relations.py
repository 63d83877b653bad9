"""The relations that documents state. They are read when asked for, and so follow corrections."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise
from operator import itemgetter

from namesakes._util.batches import batches
from namesakes.entities.names import one_line
from namesakes.project.entity_documents import sample_of_documents
from namesakes.project.relation_phrases import (
    EMBEDDING,
    GOING_ON,
    VERB,
    WORDINGS,
    Predicate,
    Wording,
)
from namesakes.project.results import TEXT_ORDER, Results
from namesakes.records import Document, StoredEntity
from namesakes.text.document import DocumentText

_LONGEST_GAP = 70
_MOST_AROUND = 300  # characters of a sentence, on each side of the two names
_BATCH = 200  # documents
_MOST_DOCUMENTS = 300
_PERSON, _BODY = ("person",), ("organization",)
_KINDS = {  # of the subject and the object, unless both are people
    "works for": (_PERSON, _BODY),
    "heads": (_PERSON, _BODY),
    "owns": (_PERSON + _BODY, _BODY),
}
_MUTUAL = ("married to", "sibling of")


@dataclass(frozen=True, slots=True)
class Statement:
    doc: str
    start: int  # of the first name
    end: int  # of the second
    sentence: str


@dataclass(frozen=True, slots=True)
class Relation:
    """It holds, or once held."""

    subject: StoredEntity
    predicate: Predicate
    object: StoredEntity
    statements: list[Statement]


_Claim = tuple[str, Predicate, str]


def relations(results: Results, *entities: str) -> list[Relation]:
    """All, or those of one entity or between two, in up to 300 of their documents.

    The most often stated come first.
    """
    asked = [results.entity(id) for id in entities]
    docs = sample_of_documents(results, asked, _MOST_DOCUMENTS) if asked else None
    stated: defaultdict[_Claim, list[Statement]] = defaultdict(list)
    for some in batches(results.documents(docs), _BATCH):
        for claim, statement in _statements(results, some):
            if all(entity.id in (claim[0], claim[2]) for entity in asked):
                stated[claim].append(statement)
    known = results.summaries(id for subject, _, other in stated for id in (subject, other))
    return [
        Relation(known[subject], predicate, known[other], statements)
        for (subject, predicate, other), statements in sorted(
            stated.items(), key=lambda it: -len(it[1])
        )
        if _fits(known[subject], predicate, known[other])
    ]


def _fits(subject: StoredEntity, predicate: Predicate, other: StoredEntity) -> bool:
    subjects, objects = _KINDS.get(predicate, (_PERSON, _PERSON))
    real = "ignored" not in (subject.status, other.status)
    return real and subject.kind in subjects and other.kind in objects


def _statements(
    results: Results, documents: Iterable[Document]
) -> Iterator[tuple[_Claim, Statement]]:
    by_id = {document.id: document for document in documents}
    rows = results.store.find("mentions", [*TEXT_ORDER, "entity"], {"doc": list(by_id)}, TEXT_ORDER)
    for doc, mentions in groupby(rows, itemgetter(0)):
        text, sentences = by_id[doc].text, None
        for (_, start, gap, first), (_, gap_end, end, second) in pairwise(mentions):
            if first == second or not 0 < gap_end - gap <= _LONGEST_GAP:
                continue
            between = text[gap:gap_end]
            if not (wording := _wording(between)) or GOING_ON.match(text, end):
                continue
            if VERB.match(between) and EMBEDDING.search(text[max(start - 30, 0) : start]):
                continue
            sentences = sentences or DocumentText(text, by_id[doc].lang or "en")
            opening, closing = sentences.sentence(start)[0], sentences.sentence(end - 1)[1]
            sentence = text[max(opening, start - _MOST_AROUND) : min(closing, end + _MOST_AROUND)]
            inverse = first > second if wording.predicate in _MUTUAL else wording.inverse
            subject, other = (second, first) if inverse else (first, second)
            yield (
                (subject, wording.predicate, other),
                Statement(doc, start, end, one_line(sentence)),
            )


@lru_cache(1 << 12)
def _wording(between: str) -> Wording | None:
    if between.count("\n") > 1:
        return None
    between = between.replace("\r", "").replace("\n", " ")
    return next((it for it in WORDINGS if it.between.fullmatch(between)), None)
