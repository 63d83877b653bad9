"""A spaCy component that links and types a Doc's entities: `nlp.add_pipe("namesakes")`.

spaCy imports this module for every pipeline, by its entry point, so the rest is imported on use.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans, minibatch

if TYPE_CHECKING:
    from namesakes.annotator import Annotator
    from namesakes.records import Entity, Mention

NIL = "NIL"
EXTENSIONS = ("fine_types", "type_scores", "entity_id", "entity_name", "wikipedia", "confidence")

# The labels of spaCy's English and Chinese models.
_NOT_NAMES = ["CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"]
_LABELS = {
    "person": "PERSON",
    "organization": "ORG",
    "location": "LOC",
    "event": "EVENT",
    "work": "WORK_OF_ART",
    "product": "PRODUCT",
    "other": "MISC",
}
_GOVERNED = frozenset({"country", "settlement", "administrative division"})


@Language.factory(
    "namesakes",
    default_config={"kb": "starter", "mode": "link", "options": {}, "labels_discard": _NOT_NAMES},
    assigns=["doc.ents", "token.ent_kb_id", *(f"span._.{name}" for name in EXTENSIONS)],
)
def make_component(
    nlp: Language,
    name: str,
    kb: str | list[str],
    mode: str,
    options: dict[str, Any],
    labels_discard: list[str],
) -> "Component":
    """The component. Its whole state is this config, which `nlp.to_disk` saves."""
    from namesakes.annotator import Annotator

    choices: dict[str, Any] = {"kb": kb, "mode": mode, **options}
    return Component(Annotator(**choices), labels_discard)


class Component:
    def __init__(self, annotator: "Annotator", labels_discard: Collection[str]) -> None:
        self._annotator, self._discarded = annotator, labels_discard
        for name in EXTENSIONS:
            if not Span.has_extension(name):
                Span.set_extension(name, default=None)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):  # type: ignore[no-untyped-call]
            self._annotate(batch)
            yield from batch

    def _annotate(self, docs: list[Doc]) -> None:
        from namesakes.records import Document

        documents = [
            Document(str(at), doc.text, None if doc.lang_ == "xx" else doc.lang_, self._spans(doc))
            for at, doc in enumerate(docs)
        ]
        asked = [d for d in documents if d.text.strip() and d.spans != ()]
        found: defaultdict[str, Found] = defaultdict(dict)
        if asked:
            result = self._annotator(*asked)
            entities = {entity.id: entity for entity in result.entities}
            for mention in result.mentions:
                found[mention.doc][mention.start, mention.end] = mention, entities[mention.entity]
        for at, doc in enumerate(docs):
            _mark(doc, found[str(at)])

    def _spans(self, doc: Doc) -> tuple[tuple[int, int], ...] | None:
        names = (_offsets(span) for span in doc.ents if span.label_ not in self._discarded)
        return tuple(names) if doc.ents else None


Found = dict[tuple[int, int], tuple["Mention", "Entity"]]


def _offsets(span: Span) -> tuple[int, int]:
    return span.start_char, span.end_char


def _mark(doc: Doc, found: Found) -> None:
    if not doc.ents:
        found = _set_entities(doc, found)
    for span in doc.ents:
        kb = None
        if answer := found.get(_offsets(span)):
            mention, entity = answer
            kb = entity.kb
            span._.wikipedia, span._.confidence = entity.wikipedia, mention.confidence
            span._.entity_id, span._.entity_name = entity.id, entity.name
            span._.fine_types, span._.type_scores = list(entity.types), dict(entity.scores)
        for token in span:
            token.ent_kb_id_ = kb or NIL


def _set_entities(doc: Doc, found: Found) -> Found:
    """Set `doc.ents`, and return the mentions by their new offsets.

    Mentions are widened to whole tokens. Of those that then overlap, the longest stays.
    """
    spans = []
    widened: Found = {}
    for (start, end), (mention, entity) in found.items():
        label = "GPE" if _GOVERNED.intersection(entity.types) else _LABELS[entity.kind]
        if span := doc.char_span(start, end, label, alignment_mode="expand"):
            spans.append(span)
            widened.setdefault(_offsets(span), (mention, entity))
    doc.set_ents(filter_spans(spans))
    return widened
