"""From the tagger's guesses to a page's names."""

from collections.abc import Sequence

from namesakes.kb.base import KnowledgeBase
from namesakes.mentions.spans import chinese, endings, spotting
from namesakes.mentions.spans.boundaries import parted, repair
from namesakes.mentions.spans.hyphens import mend_hyphens
from namesakes.mentions.spans.inversion import inverted_names
from namesakes.mentions.spans.repeats import repeats
from namesakes.mentions.spans.sifting import drop_non_names
from namesakes.mentions.spans.span_set import SpanSet
from namesakes.mentions.tagger import LabelledSpan, Tagging
from namesakes.resources.wordlists import words
from namesakes.text.document import DocumentText
from namesakes.text.normalize import has_han

_LONGEST_NAME = 120  # characters


def find_spans(
    page: DocumentText, tagging: Tagging, kbs: Sequence[KnowledgeBase]
) -> list[LabelledSpan]:
    """In order and free of overlaps."""
    claims = first_claims(page, tagging, kbs)
    if page.english_rules:
        return finish(page, claims, tagging.word_starts, kbs)
    if page.lang not in words("noun_capitals"):
        spotting.known_words(page, claims, kbs)
    repeats(page, claims)
    return _names(claims)


def first_claims(page: DocumentText, tagging: Tagging, kbs: Sequence[KnowledgeBase]) -> SpanSet:
    """The guesses, and the known names of several words."""
    claims = SpanSet(len(page.text))
    for guess in tagging.guesses:
        if guess.label == "other":
            continue
        if page.english_rules and has_han(page.text[guess.start : guess.end]):
            names = chinese.parted(page, guess)
        elif tagging.shipped and page.lang == "en":
            names = parted(page, guess, kbs)
        else:
            names = repair(page, guess, kbs)
        for name in names:
            claims.claim(*name)
    spotting.known_names(page, claims, kbs)
    return claims


def finish(
    page: DocumentText, claims: SpanSet, word_starts: list[int], kbs: Sequence[KnowledgeBase]
) -> list[LabelledSpan]:
    """The rules for English and Chinese, either of which may have names of the other in it."""
    if page.has_han:
        chinese.add_chinese(page, claims, word_starts, kbs)
    spotting.honoured(page, claims)
    mend_hyphens(page, claims)
    endings.complete(page, claims, kbs)
    endings.join_heads(page, claims)
    endings.cut_states(page, claims)
    drop_non_names(page, claims)
    spotting.bare_names(page, claims)
    spotting.initialled(page, claims)
    spotting.enclosed(page, claims)
    inverted_names(page, claims)
    repeats(page, claims)
    if page.lang == "zh":
        chinese.join_endings(page, claims)
    return _names(claims)


def context_spans(page: DocumentText, tagging: Tagging) -> list[LabelledSpan]:
    """The names beside given spans. They serve only as context, so the tagger's word is enough."""
    if not tagging.shipped:
        return find_spans(page, tagging, ())
    return [name for name in tagging.guesses if name.end - name.start <= _LONGEST_NAME]


def _names(claims: SpanSet) -> list[LabelledSpan]:
    return [name for name in claims if name.end - name.start <= _LONGEST_NAME]
