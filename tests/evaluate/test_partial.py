"""Scores where only some names are labelled."""

import pytest

from namesakes.errors import NamesakesError
from namesakes.evaluate import GoldDocument, GoldMention, report, score_labelled
from namesakes.evaluate.scoring import align_by_overlap, score_labelled_pairs
from namesakes.records import Document, Mention


def labelled(*mentions):
    """One document. Each mention is (start, end, entity)."""
    return [GoldDocument(Document("d", ""), tuple(GoldMention(*it, None) for it in mentions))]


def found(start, end, entity, doc="d"):
    return Mention(doc, start, end, "", entity, None, None, 1.0, ())


def in_a_row(people, entities):
    """A character for each mention. A dash is one that this side lacks."""
    gold = labelled(*((at, at + 1, who) for at, who in enumerate(people) if who != "-"))
    return gold, [found(at, at + 1, entity) for at, entity in enumerate(entities) if entity != "-"]


def test_a_label_is_paired_with_the_mention_that_overlaps_it_most():
    gold = labelled((0, 10, "a"), (20, 24, "b"), (30, 34, "c"))
    mentions = [found(0, 3, "less"), found(4, 15, "most"), found(24, 30, "between")]
    mentions += [found(20, 24, "elsewhere", doc="e"), found(32, 34, "late"), found(30, 32, "early")]
    pairs = align_by_overlap(gold, mentions)
    assert [pair.system and pair.system.entity for pair in pairs] == ["most", None, "early"]


def test_a_missed_mention_costs_recall_and_an_unlabelled_one_nothing():
    parts = score_labelled(*in_a_row("aaaaabbbbb---", "xxxxxyyyy-xxx"))
    scores = parts["all"]
    assert (scores.gold_mentions, scores.found_mentions, scores.main_entities) == (10, 9, 2)
    assert scores.b_cubed[:2] == pytest.approx((1, (5 + 4 * 4 / 5) / 10))
    assert ["Whole", "50.0"] in map(str.split, report.as_lines(parts))


def test_a_merge_with_somebody_who_is_not_scored_still_costs():
    pairs = align_by_overlap(*in_a_row("aaaaabbbbbccccc", "xxxxxxxxxxyyyyy"))
    scores = score_labelled_pairs(pairs, [pair.gold.entity == "a" for pair in pairs])
    assert (scores.main_entities, scores.whole, scores.b_cubed.precision) == (1, 0, 0.5)


def test_spans_without_identities_are_refused():
    with pytest.raises(NamesakesError, match='"gold"'):
        score_labelled(labelled((0, 1, None)), [found(0, 1, "x")])
