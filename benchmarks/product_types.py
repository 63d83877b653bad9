"""The shipped typer on the unseen entities of its corpus, and what typing costs in a run.

CORPUS is the folder that the recipe makes with `train type-corpus --plain`.
"""

import argparse
import gc
import time
from collections import defaultdict
from pathlib import Path

from common import percent, print_table

from namesakes.entity_types import Subject, type_entities
from namesakes.entity_types.typer import Typer
from namesakes.entity_types.typer.examples import read_typed
from namesakes.entity_types.typer.measures import set_score
from namesakes.records import KINDS


def fine(sets):
    return [[type for type in types if type not in KINDS] for types in sets]


def print_scores(typer, mentions) -> None:
    entities = defaultdict(list)
    for mention in mentions:
        entities[mention.entity].append(mention)
    rows = []
    for level, groups in (("Entity", [*entities.values()]), ("Mention", [[it] for it in mentions])):
        predicted, gold = typer.predict_entities(groups), [own[0].types for own in groups]
        figures = (*set_score(predicted, gold), set_score(fine(predicted), fine(gold)).f1)
        rows.append((level, len(groups), *map(percent, figures)))
    header = ("Level", "Count", "Precision", "Recall", "Set F1", "Set F1 without coarse types")
    print_table(header, rows, f"{len(typer.types)} types")


def print_speed(mentions) -> None:
    """Each mention as an entity of its own, with its coarse type and no stated role."""
    subjects = [
        Subject(it.types[-1] if it.types[-1] in KINDS else None, [], [(it.text, it.sentence, "en")])
        for it in mentions
    ]
    type_entities(subjects[:100])
    gc.freeze()
    start = time.process_time()
    type_entities(subjects)
    print(f"{(time.process_time() - start) / len(subjects) * 1e6:.0f} CPU microseconds an entity")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, metavar="CORPUS")
    test = read_typed(parser.parse_args().corpus / "test.jsonl.gz")
    start = time.process_time()
    shipped = Typer.load()
    print(f"The model loads in {time.process_time() - start:.2f} CPU seconds\n")
    print_scores(shipped, test)
    print_speed(test)
