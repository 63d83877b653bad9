"""Scores for a collection in which only some names are labelled, such as its main people."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from statistics import fmean

from namesakes.errors import NamesakesError
from namesakes.evaluate.gold import GoldDocument, GoldMention
from namesakes.evaluate.measures import Score, b_cubed_by_mention, wholeness
from namesakes.evaluate.scoring import Pair, by_part, clusterings
from namesakes.records import Mention


@dataclass(frozen=True, slots=True)
class LabelledScores:
    """Found mentions that overlap no label count neither way."""

    gold_mentions: int
    found_mentions: int
    main_entities: int  # those with five labelled mentions or more
    b_cubed: Score  # a missed mention costs recall, and no precision
    whole: float | None  # the share of the main entities that is whole, if there are any


def align_by_overlap(gold: Sequence[GoldDocument], mentions: Iterable[Mention]) -> list[Pair]:
    """Each labelled mention, paired with the found mention that overlaps it most, if any does."""
    found = defaultdict(list)
    for mention in mentions:
        found[mention.doc].append(mention)
    return [
        Pair(labelled, mention, _most_overlapping(mention, found[labelled.document.id]))
        for labelled in gold
        for mention in labelled.mentions
        if labelled.covers(mention.start, mention.end)
    ]


def _most_overlapping(gold: GoldMention, mentions: Iterable[Mention]) -> Mention | None:
    """Of two that overlap it equally, the earlier."""
    return max(
        (m for m in mentions if m.start < gold.end and gold.start < m.end),
        key=lambda m: (min(m.end, gold.end) - max(m.start, gold.start), -m.start),
        default=None,
    )


def score_labelled_pairs(
    pairs: Sequence[Pair], scored: Sequence[bool] | None = None
) -> LabelledScores:
    """The scores of all the pairs, or of the `scored` ones. A merge with the others still costs."""
    scored = [True] * len(pairs) if scored is None else scored
    gold, system = clusterings(pairs)
    entities = set(compress(gold, scored))
    main = [whole for entity, whole in wholeness(gold, system).items() if entity in entities]
    return LabelledScores(
        gold_mentions=sum(scored),
        found_mentions=sum(entity is not None for entity in compress(system, scored)),
        main_entities=len(main),
        b_cubed=b_cubed_by_mention(gold, system).mean(scored),
        whole=fmean(main) if main else None,
    )


def score_labelled(
    gold: Sequence[GoldDocument], mentions: Iterable[Mention]
) -> dict[str, LabelledScores]:
    """B³ and the share of whole entities, on the labelled mentions alone, for each of `by_part`."""
    if any(mention.entity is None for labelled in gold for mention in labelled.mentions):
        raise NamesakesError('To score the labelled mentions alone, give each a "gold" or a "kb"')
    parts = by_part(align_by_overlap(gold, mentions))
    return {name: score_labelled_pairs(part) for name, part in parts.items()}
