"""The name matcher on labelled pairs of names, beside nomenklatura's logic-v2."""

import argparse
import csv
from collections.abc import Iterator, Sequence
from zlib import crc32

from accuracy_sets import BOTH, READ, UNREAD, Cells, Row, share

from namesakes import compare_names
from namesakes.names.matcher import COMPATIBLE


def f1(outcomes: Sequence[tuple[bool, bool]]) -> float | None:
    """Of pairs of a truth and a verdict."""
    return share(truth and said for truth, said in outcomes for _ in range(truth + said))


def name_rows(name: str, options: argparse.Namespace) -> Iterator[Row]:
    with (options.data / "names" / f"{name}.csv").open(encoding="utf-8") as file:
        pairs = list(csv.DictReader(file))
    for pair in pairs:
        pair["same"], pair["logic_v2"] = pair["same"] == "true", pair["logic_v2"] == "true"
        pair["probability"] = compare_names(pair["name"], pair["other"], pair["kind"])
        pair["said"] = pair["probability"] >= COMPATIBLE
        pair["half"] = READ if crc32(pair["name"].casefold().encode()) % 2 else UNREAD

    def cells(half: str) -> Cells:
        own = [pair for pair in pairs if half in (pair["half"], BOTH)]
        return {
            "Pairs": len(own),
            "Precision": share(pair["same"] for pair in own if pair["said"]),
            "Recall": share(pair["said"] for pair in own if pair["same"]),
            "F1": f1([(pair["same"], pair["said"]) for pair in own]),
            "logic-v2 F1": f1([(pair["same"], pair["logic_v2"]) for pair in own]),
        }

    wrong = [pair for pair in pairs if pair["half"] == READ and pair["same"] != pair["said"]]
    errors = {
        heading: [
            "{name} | {other}: {probability:.2f}".format(**x) for x in wrong if x["said"] == said
        ]
        for heading, said in (("Wrong matches", True), ("Missed matches", False))
    }
    yield Row(name, {half: cells(half) for half in (UNREAD, READ, BOTH)}, errors)
