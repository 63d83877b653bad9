"""The two baselines, which give mentions as the pipeline does."""

from collections.abc import Sequence

from namesakes.evaluate import GoldDocument
from namesakes.kb.base import Hit, KnowledgeBase
from namesakes.kb.entry import Entry, Source
from namesakes.records import Mention
from namesakes.text.normalize import name_key, simplified

_STATED = Source.TITLE | Source.ALIAS | Source.ANCHOR


def given_names(gold: Sequence[GoldDocument]) -> list[str]:
    return [g.document.text[m.start : m.end] for g in gold for m in g.mentions]


def answers(gold: Sequence[GoldDocument], entries: Sequence[Entry | None]) -> list[Mention]:
    """The given mentions with a link each. Of those with none, equal names are one entity."""
    spans = [(g.document.id, m.start, m.end) for g in gold for m in g.mentions]
    mentions = []
    for span, name, entry in zip(spans, given_names(gold), entries, strict=True):
        kb, title = (entry.id, entry.wikipedia) if entry else (None, None)
        entity = kb or f"NIL {' '.join(simplified(name).lower().split())}"
        mentions.append(Mention(*span, name, entity, kb, title, 1.0, ()))
    return mentions


def name_baseline(gold: Sequence[GoldDocument]) -> list[Mention]:
    """Merge names that are equal but for case, spacing and Chinese script."""
    return answers(gold, [None] * len(given_names(gold)))


def priors(hits: Sequence[Hit], sources: Source = _STATED) -> dict[int, float]:
    """Each entry's share of the links with this name. A title or redirect counts as one link."""
    named = Source.TITLE | Source.ALIAS
    counts = {
        hit.row: hit.anchors + (1.0 if hit.sources & named else 0.1)
        for hit in hits
        if hit.sources & sources
    }
    total = sum(counts.values())  # with row -1, the pages outside the knowledge base
    return {row: count / total for row, count in counts.items() if row >= 0}


def prior_baseline(gold: Sequence[GoldDocument], kb: KnowledgeBase) -> list[Mention]:
    """Link each name to its most linked page."""
    shares = map(priors, kb.lookup([name_key(name) for name in given_names(gold)]))
    rows = [max(share, key=share.get, default=None) for share in shares]
    entries = kb.entries(row for row in rows if row is not None)
    return answers(gold, [entries.get(row) for row in rows])
