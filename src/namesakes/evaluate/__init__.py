"""Measuring a run against labelled documents."""

from namesakes.evaluate.gold import GoldDocument, GoldMention, read_gold
from namesakes.evaluate.measures import Score
from namesakes.evaluate.scoring import LabelledScores, Scores, score, score_labelled

__all__ = [
    "GoldDocument",
    "GoldMention",
    "LabelledScores",
    "Score",
    "Scores",
    "read_gold",
    "score",
    "score_labelled",
]
