"""Measuring a run against labelled documents."""

from namesakes.evaluate.gold import GoldDocument, GoldMention, read_gold
from namesakes.evaluate.measures import Score
from namesakes.evaluate.partial import LabelledScores, score_labelled
from namesakes.evaluate.scoring import Scores, score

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
