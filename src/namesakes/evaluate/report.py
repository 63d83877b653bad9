"""Scores for people and for programs to read."""

from collections.abc import Mapping
from dataclasses import asdict

from namesakes.evaluate.measures import Score
from namesakes.evaluate.scoring import LabelledScores, Scores

_MEASURES = {
    "accuracy": "Accuracy",
    "nil": "NIL",
    "b_cubed": "B-cubed",
    "b_cubed_plus": "B-cubed+",
    "ceaf_mentions": "CEAF-m",
    "ceaf_entities": "CEAF-e",
    "muc": "MUC",
    "spans": "Spans",
    "end_to_end": "End-to-end B-cubed",
    "whole": "Whole",
}

Parts = Mapping[str, Scores | LabelledScores]


def as_json(parts: Parts) -> dict[str, dict[str, object]]:
    return {
        part: {
            name: value._asdict() if isinstance(value, Score) else value
            for name, value in asdict(scores).items()
        }
        for part, scores in parts.items()
    }


def as_lines(parts: Parts) -> list[str]:
    """A table of percentages for each part."""
    lines = []
    for part, scores in parts.items():
        lines += ["", f"{part}: {_counts(scores)}", _line("", "Precision", "Recall", "Score")]
        for name, title in _MEASURES.items():
            if (value := getattr(scores, name, None)) is not None:
                shares = value if isinstance(value, Score) else [value]
                lines.append(_line(title, *(f"{100 * share:.1f}" for share in shares)))
    return lines[1:]


def _counts(scores: Scores | LabelledScores) -> str:
    found = f"{scores.found_mentions:,} of {scores.gold_mentions:,} labelled mentions found"
    if isinstance(scores, LabelledScores):
        return f"{found}; entities with five or more: {scores.main_entities:,}"
    return f"{found}, and {scores.system_mentions - scores.found_mentions:,} others"


def _line(title: str, *cells: str) -> str:
    return f"  {title:18}" + "".join(cell.rjust(11) for cell in cells).rjust(33)
