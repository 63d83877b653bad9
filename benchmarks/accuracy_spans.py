"""Finding people, organisations and places in raw text, by exact span."""

import argparse
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from accuracy_errors import in_context, span_errors
from accuracy_runs import run_raw
from accuracy_sets import Cells, Row, measuring_set, share
from common import percent

from namesakes.evaluate import GoldDocument, GoldMention
from namesakes.evaluate.scoring import Pair, align, score_pairs
from namesakes.records import Mention

KINDS = {"PER": "person", "ORG": "organization", "LOC": "location"}
UNLABELLED_KINDS = {"event", "work", "product"}
# The measure's own list, so that no change to the product's word lists moves it.
TITLES = """
    mr mrs ms miss mister master madam madame mme monsieur dr doctor prof professor sir dame lord
    lady capt captain col colonel gen general maj major lieut lt lieutenant rev hon aunt uncle
    president senator
    """
_BEFORE = re.compile(rf"@\s*|(?:(?:the|an?)\s+|(?:{'|'.join(TITLES.split())})\b\.?\s+)+", re.I)
_AFTER = re.compile(r"\s*['’]s?$", re.I)

Marked = TypeVar("Marked", GoldMention, Mention)


def trimmed(mention: Marked, text: str) -> Marked:
    """The mention without its article, titles, possessive and @."""
    before = _BEFORE.match(text, mention.start, mention.end)
    start = before.end() if before else mention.start
    after = _AFTER.search(text, start, mention.end)
    return replace(mention, start=start, end=after.start() if after else mention.end)


def kind_of(mention: Mention) -> str:
    return mention.types[-1]


def span_pairs(gold: Sequence[GoldDocument], mentions: Iterable[Mention]) -> list[Pair]:
    """The trimmed spans that count, paired exactly.

    A found name does not count if it starts inside an OTHER span, or is an event, work or product
    that matches nothing.
    """
    texts = {g.document.id: g.document.text for g in gold}
    others = {g.document.id: [m for m in g.mentions if m.kind not in KINDS] for g in gold}
    names = [
        replace(g, mentions=[trimmed(m, g.document.text) for m in g.mentions if m.kind in KINDS])
        for g in gold
    ]
    found = [
        trimmed(mention, texts[mention.doc])
        for mention in mentions
        if not any(other.start <= mention.start < other.end for other in others[mention.doc])
    ]
    return [p for p in align(names, found) if p.gold or kind_of(p.system) not in UNLABELLED_KINDS]


def has_right_kind(pair: Pair) -> bool:
    return kind_of(pair.system) == KINDS[pair.gold.kind]


def span_rows(name: str, options: argparse.Namespace) -> Iterator[Row]:
    labelled = measuring_set(name, options)
    pairs = span_pairs(labelled.gold, run_raw(labelled.gold, options))
    matched = [pair for pair in pairs if pair.gold and pair.system]

    def cells(in_half: Callable[[Pair], bool]) -> Cells:
        scores = score_pairs(list(filter(in_half, pairs)), links=False)
        return {
            "Mentions": scores.gold_mentions,
            **dict(zip(("Precision", "Recall", "F1"), map(percent, scores.spans), strict=True)),
            "Kinds right": share(map(has_right_kind, filter(in_half, matched))),
        }

    wrong_kinds = in_context(
        (pair for pair in matched if labelled.is_read(pair) and not has_right_kind(pair)),
        lambda pair: f": {kind_of(pair.system)}, not {KINDS[pair.gold.kind]}",
    )
    errors = span_errors(pairs, labelled.is_read) | {"Wrong kinds": wrong_kinds}
    yield Row(name, labelled.by_half(cells), errors)
