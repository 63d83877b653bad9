"""A run's mentions against the gold: every measure, overall, by language and for people."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from statistics import fmean
from typing import NamedTuple

from namesakes.errors import NamesakesError
from namesakes.evaluate import measures
from namesakes.evaluate.gold import GoldDocument, GoldMention, has_links
from namesakes.evaluate.measures import Labels, Score
from namesakes.records import Mention

_PERSON_KINDS = {"PER", "person"}


class Pair(NamedTuple):
    """A span, with what each side says of it. One side may lack it."""

    source: GoldDocument
    gold: GoldMention | None
    system: Mention | None

    @property
    def lang(self) -> str | None:
        return self.source.document.lang

    @property
    def is_person(self) -> bool:
        """The gold decides, and the system only for a span that the gold lacks."""
        if self.gold:
            return self.gold.kind in _PERSON_KINDS
        return self.system is not None and "person" in self.system.types

    @property
    def is_right(self) -> bool:
        """Whether the system found the mention and gave it the gold's link, or NIL for NIL."""
        return bool(self.gold and self.system and link_of(self.system, self.gold) == self.gold.kb)


@dataclass(frozen=True, slots=True)
class Scores:
    """`spans` and `end_to_end` count missed and spurious mentions; the rest only those found.

    A measure is None where it has no meaning, as when the gold names no links.
    """

    gold_mentions: int
    system_mentions: int
    found_mentions: int
    spans: Score
    end_to_end: Score | None = None
    b_cubed: Score | None = None
    ceaf_mentions: Score | None = None
    ceaf_entities: Score | None = None
    muc: Score | None = None
    b_cubed_plus: Score | None = None
    nil: Score | None = None
    accuracy: float | None = None


def align(gold: Sequence[GoldDocument], mentions: Iterable[Mention]) -> list[Pair]:
    """Pair mentions by exact span. Those outside the gold's documents and scopes are dropped."""
    documents = {labelled.document.id: labelled for labelled in gold}
    system = {
        (mention.doc, mention.start, mention.end): mention
        for mention in mentions
        if mention.doc in documents and documents[mention.doc].covers(mention.start, mention.end)
    }
    pairs = [
        Pair(labelled, mention, system.pop((id, mention.start, mention.end), None))
        for id, labelled in documents.items()
        for mention in labelled.mentions
        if labelled.covers(mention.start, mention.end)
    ]
    return pairs + [Pair(documents[m.doc], None, m) for m in system.values()]


def clusterings(pairs: Sequence[Pair]) -> tuple[Labels, Labels]:
    """Each span's entity in the gold and in the run, or None where that side lacks the span."""
    return [p.gold and p.gold.entity for p in pairs], [p.system and p.system.entity for p in pairs]


def link_of(system: Mention, gold: GoldMention) -> str | None:
    """The system's link in the gold's terms: an English title or a knowledge-base id."""
    return gold.kb if gold.kb is not None and gold.kb == system.wikipedia else system.kb


def score_pairs(pairs: Sequence[Pair], *, links: bool = True) -> Scores:
    """Every measure on these spans alone."""
    found = [(pair.gold, pair.system) for pair in pairs if pair.gold and pair.system]
    gold_count = sum(pair.gold is not None for pair in pairs)
    system_count = sum(pair.system is not None for pair in pairs)
    spans = Score.of_counts(len(found), system_count, gold_count)
    scores = Scores(gold_count, system_count, len(found), spans)
    all_gold, all_system = clusterings(pairs)
    if all(entity is None for entity in all_gold):
        return scores
    clusters = [gold.entity for gold, _ in found], [system.entity for _, system in found]
    scores = replace(
        scores,
        end_to_end=measures.b_cubed(all_gold, all_system),
        b_cubed=measures.b_cubed(*clusters),
        ceaf_mentions=measures.ceaf_mentions(*clusters),
        ceaf_entities=measures.ceaf_entities(*clusters),
        muc=measures.muc(*clusters),
    )
    if not links:
        return scores
    answers = [gold.kb for gold, _ in found], [link_of(system, gold) for gold, system in found]
    return replace(
        scores,
        b_cubed_plus=measures.b_cubed_plus(*clusters, *answers),
        nil=measures.nil_detection(*answers),
        accuracy=measures.accuracy(*answers),
    )


def by_part(pairs: Sequence[Pair]) -> dict[str, Sequence[Pair]]:
    """The pairs of "all", of each language if there are several, and of "people" if marked."""
    parts = {"all": pairs}
    if len(languages := {pair.lang for pair in pairs}) > 1:
        for lang in sorted(filter(None, languages)):
            parts[lang] = [pair for pair in pairs if pair.lang == lang]
    if any(pair.gold and pair.is_person for pair in pairs):
        parts["people"] = [pair for pair in pairs if pair.is_person]
    return parts


def score(
    gold: Sequence[GoldDocument], mentions: Iterable[Mention], *, links: bool = True
) -> dict[str, Scores]:
    """Scores for "all", for each language if there are several, and for "people" if any is marked.

    Link measures are left out if the gold has no links, or if `links` is false.
    """
    links = links and has_links(gold)
    parts = by_part(align(gold, mentions))
    return {name: score_pairs(part, links=links) for name, part in parts.items()}


@dataclass(frozen=True, slots=True)
class LabelledScores:
    """For a collection with only some names labelled. Other found mentions count neither way."""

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
    main = [whole for id, whole in measures.wholeness(gold, system).items() if id in entities]
    return LabelledScores(
        gold_mentions=sum(scored),
        found_mentions=sum(entity is not None for entity in compress(system, scored)),
        main_entities=len(main),
        b_cubed=measures.b_cubed_by_mention(gold, system).mean(scored),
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
