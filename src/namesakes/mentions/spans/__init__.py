"""From the tagger's spans to a document's names."""

from collections.abc import Iterable, Sequence

from namesakes.kb.base import KnowledgeBase
from namesakes.mentions.span import LabelledSpan, SpanSet
from namesakes.mentions.spans import chinese, english, spotting
from namesakes.mentions.spans.boundaries import parted, repair
from namesakes.mentions.tagger import Tagging
from namesakes.resources.wordlists import words
from namesakes.text.document import DocumentText
from namesakes.text.normalize import has_han

_LONGEST_NAME = 120  # characters


def find_spans(
    doc: DocumentText, tagging: Tagging, kbs: Sequence[KnowledgeBase]
) -> list[LabelledSpan]:
    """A document's names, in order and free of overlaps."""
    claims = first_claims(doc, tagging, kbs)
    if doc.english_rules:
        return finish(doc, claims, tagging.word_starts, kbs)
    if doc.lang not in words("noun_capitals"):
        spotting.known_words(doc, claims, kbs)
    spotting.repeats(doc, claims)
    return _names(claims)


def first_claims(doc: DocumentText, tagging: Tagging, kbs: Sequence[KnowledgeBase]) -> SpanSet:
    """The tagger's spans, and the known names of several words."""
    claims = SpanSet(len(doc.text))
    for tagged in tagging.spans:
        if tagged.label == "other":
            continue
        if doc.english_rules and has_han(doc.text[tagged.start : tagged.end]):
            names = chinese.parted(doc, tagged)
        elif tagging.shipped and doc.lang == "en":
            names = parted(doc, tagged, kbs)
        else:
            names = repair(doc, tagged, kbs)
        for name in names:
            claims.claim(*name)
    spotting.known_names(doc, claims, kbs)
    return claims


def finish(
    doc: DocumentText, claims: SpanSet, word_starts: list[int], kbs: Sequence[KnowledgeBase]
) -> list[LabelledSpan]:
    """The names after the rules for English and Chinese. A text in either may mix in the other."""
    if doc.has_han:
        chinese.add_chinese(doc, claims, word_starts, kbs)
    spotting.honoured(doc, claims)
    english.mend_hyphens(doc, claims)
    english.complete(doc, claims, kbs)
    english.join_heads(doc, claims)
    english.cut_states(doc, claims)
    english.drop_non_names(doc, claims)
    spotting.bare_names(doc, claims)
    spotting.initialled(doc, claims)
    spotting.enclosed(doc, claims)
    spotting.inverted_names(doc, claims)
    spotting.repeats(doc, claims)
    if doc.lang == "zh":
        chinese.join_endings(doc, claims)
    return _names(claims)


def context_spans(doc: DocumentText, tagging: Tagging) -> list[LabelledSpan]:
    """The other names, as context for given spans. Only a spaCy model's go through the rules."""
    return _names(tagging.spans) if tagging.shipped else find_spans(doc, tagging, ())


def _names(spans: Iterable[LabelledSpan]) -> list[LabelledSpan]:
    return [name for name in spans if name.end - name.start <= _LONGEST_NAME]
