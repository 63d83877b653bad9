"""A measuring set, and a row of its figures for each half."""

import argparse
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from accuracy_errors import Errors
from accuracy_halves import IsRead, split
from common import percent

from namesakes.evaluate import GoldDocument, read_gold
from namesakes.evaluate.scoring import Pair

UNREAD, READ, BOTH = "unread", "read", "both"
CONFIDENT = 0.9

Cells = dict[str, object]  # by column


@dataclass(frozen=True)
class Row:
    label: str
    cells: dict[str, Cells]  # by half
    errors: Errors = field(default_factory=dict)  # of the read half


@dataclass(frozen=True)
class MeasuringSet:
    gold: Sequence[GoldDocument]
    is_read: IsRead

    def by_half(self, measure: Callable[[Callable[[Pair], bool]], Cells]) -> dict[str, Cells]:
        """What `measure` gives for each half and for both. It gets the test of a span's half."""
        return {
            UNREAD: measure(lambda pair: not self.is_read(pair)),
            READ: measure(self.is_read),
            BOTH: measure(lambda _: True),
        }


@cache
def _whole_set(data: Path, name: str) -> MeasuringSet:
    folders = f"collections/{name}", f"spans/{name}.dev", f"gold/{name}"
    paths = [data / f"{stem}.jsonl.gz" for stem in folders]
    gold = read_gold(next(filter(Path.exists, paths), paths[-1]))
    return MeasuringSet(gold, split(name, gold))


def measuring_set(name: str, options: argparse.Namespace) -> MeasuringSet:
    """A set, or a part that keeps the set's halves: "meantime:en", "letters:tenth"."""
    stem, _, part = name.partition(":")
    whole = _whole_set(options.data, stem)
    if part == "tenth":
        return MeasuringSet(whole.gold[::10], whole.is_read)
    return MeasuringSet([g for g in whole.gold if part in ("", g.document.lang)], whole.is_read)


def share(outcomes: Iterable[bool]) -> float | None:
    """The percentage that is true, or None of nothing."""
    outcomes = list(outcomes)
    return percent(sum(outcomes) / len(outcomes) if outcomes else None)
