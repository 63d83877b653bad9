"""The coreference paper's comparisons on our gold sets, and how well confidences are calibrated."""

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from common import gold_set, percent, print_table, project_parser, sample_kb

import namesakes
from namesakes.evaluate import GoldDocument, score
from namesakes.evaluate.scoring import Pair, align
from namesakes.records import Mention

LINKED = ["reuters-128", "meantime:en", "bilingual-news.dev:en"]
UNLINKED = ["weps.dev", "slavic.dev"]
# A project remembers its options, so each run states all that the systems vary.
DEFAULTS = {
    "mode": "inductive",
    "link_features": True,
    "weighted_votes": True,
    "favour_precision": False,
}
SYSTEMS: dict[str, dict[str, Any]] = {
    "Inductive (default)": {},
    "Deductive": {"mode": "deductive"},
    "Without links as features": {"link_features": False},
    "Unweighted votes": {"weighted_votes": False},
    "Favouring precision": {"favour_precision": True},
    "No clustering": {"mode": "link"},
}
BINS = (0.5, 0.7, 0.9)


def run(
    name: str, system: str, options: argparse.Namespace
) -> tuple[list[GoldDocument], list[Mention]]:
    gold = gold_set(options.data, name)
    result = namesakes.run(
        [labelled.document for labelled in gold],
        project=options.work / re.sub(r"[^\w.]+", "-", f"given {name}"),
        kb="none" if name.startswith(("weps", "slavic")) else sample_kb(options).folder,
        workers=options.workers,
        **DEFAULTS | SYSTEMS[system],
    )
    return gold, list(result.mentions)


def calibration(pairs: Sequence[Pair]) -> list[str]:
    """By confidence, the share of mentions with the right link and their cluster's main entity."""
    entities: dict[str, Counter[str]] = defaultdict(Counter)
    for pair in pairs:
        entities[pair.system.entity][pair.gold.entity] += 1
    main = {cluster: counts.most_common(1)[0][0] for cluster, counts in entities.items()}
    right = np.array([p.is_right and main[p.system.entity] == p.gold.entity for p in pairs])
    bins = np.digitize([pair.system.confidence for pair in pairs], BINS)
    groups = (right[bins == at] for at in range(len(BINS) + 1))
    return [
        f"{100 * found.mean():.0f}% of {len(found):,}" if len(found) else "" for found in groups
    ]


def main() -> None:
    parser = project_parser(__doc__)
    parser.add_argument("sets", nargs="*", default=LINKED + UNLINKED)
    options = parser.parse_args()
    trust = []
    for name in options.sets:
        rows, linked = [], not name.startswith(("weps", "slavic"))
        for system in SYSTEMS if linked else ("Inductive (default)", "Favouring precision"):
            gold, mentions = run(name, system, options)
            scores, pairs = score(gold, mentions)["all"], align(gold, mentions)
            rows.append([system, *map(percent, scores.b_cubed_plus if linked else scores.b_cubed)])
            if linked:
                linkable = np.mean([pair.is_right for pair in pairs if pair.gold.kb])
                rows[-1] += map(percent, (scores.b_cubed.f1, scores.accuracy, float(linkable)))
            if not SYSTEMS[system]:
                trust.append([name, *calibration(pairs)])
        header = ["B³+", "B³", "Accuracy", "On linkable"] if linked else ["B³"]
        print_table(["System", "P", "R", *header], rows, name)
    header = ["Set", "Under 0.5", "0.5 to 0.7", "0.7 to 0.9", "0.9 or more"]
    print_table(header, trust, "Mentions that are right, by confidence")


if __name__ == "__main__":
    main()
