"""Who is who in whole collections, from raw text with all defaults, on the labelled people."""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import compress

from accuracy_errors import cluster_errors, grouped
from accuracy_runs import run_raw
from accuracy_sets import CONFIDENT, Cells, Row, measuring_set, share
from common import percent

from namesakes.evaluate.measures import b_cubed_by_mention
from namesakes.evaluate.scoring import Pair, align_by_overlap, clusterings, score_labelled_pairs
from namesakes.records import Mention


def with_entities(pairs: Sequence[Pair], entity: Callable[[Mention], str]) -> list[Pair]:
    """The pairs with new entities, none of which spans two collections."""
    return [
        p._replace(system=replace(p.system, entity=f"{p.source.case} {entity(p.system)}"))
        if p.system
        else p
        for p in pairs
    ]


def joined_across_languages(pairs: Sequence[Pair]) -> Iterator[bool]:
    """For each person labelled in two languages, whether one entity is the commonest in both."""
    for its in grouped(pairs, lambda pair: pair.gold.entity).values():
        commonest = [
            Counter(pair.system.entity for pair in part if pair.system).most_common(1)
            for part in grouped(its, lambda pair: pair.lang).values()
        ]
        if len(commonest) > 1:
            yield all(commonest) and len({entity for [(entity, _)] in commonest}) == 1


def confident_outcomes(pairs: Sequence[Pair], scored: Sequence[bool]) -> Iterator[bool]:
    """For each confident mention, whether most labelled mentions of its entity are its person's."""
    precisions = b_cubed_by_mention(*clusterings(pairs)).precision.tolist()
    for pair, precision in compress(zip(pairs, precisions, strict=True), scored):
        if pair.system and pair.system.confidence >= CONFIDENT:
            yield precision > 0.5


def collection_rows(name: str, options: argparse.Namespace) -> Iterator[Row]:
    labelled = measuring_set(name, options)
    aligned = align_by_overlap(labelled.gold, run_raw(labelled.gold, options))
    pairs = with_entities(aligned, lambda mention: mention.entity)
    equal_names = with_entities(aligned, lambda mention: mention.text.lower())

    def cells(in_half: Callable[[Pair], bool]) -> Cells:
        scored = list(map(in_half, pairs))
        ours, baseline = (score_labelled_pairs(side, scored) for side in (pairs, equal_names))
        return {
            "Mentions": ours.gold_mentions,
            "Main people": ours.main_entities,
            "Whole": percent(ours.whole),
            "Precision": percent(ours.b_cubed.precision),
            "Recall": percent(ours.b_cubed.recall),
            "Name whole": percent(baseline.whole),
            "Name precision": percent(baseline.b_cubed.precision),
            "Right at 0.9": share(confident_outcomes(pairs, scored)),
            "Across languages": share(joined_across_languages(list(compress(pairs, scored)))),
        }

    yield Row(name, labelled.by_half(cells), cluster_errors(pairs, labelled.is_read))
