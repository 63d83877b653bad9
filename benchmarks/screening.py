"""Lists: links to the letters' register, the calibration of screening, and its speed."""

import argparse
import csv
import gzip
import random
import shutil
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from accuracy_runs import package_digest
from accuracy_sets import READ, UNREAD, MeasuringSet, measuring_set, share
from common import measured, print_table, project_parser, timed
from rapidfuzz import fuzz, process

import namesakes
from namesakes._util.batches import batches
from namesakes.evaluate.scoring import Pair, align_by_overlap
from namesakes.kb.user_list import read_list
from namesakes.resources.personal_names import word_use
from namesakes.runs import run_job

BINS = (0, 0.1, 0.3, 0.5, 0.8, 0.95, 1.001)
PARTS = 10  # into which the register is dealt, so that most relatives of a row are unlisted
PLANTED = 0.05  # the share of the entities that are on the list
CDIST_ROWS = 10_000  # that RapidFuzz is timed on; its time is proportional to the rows
TRADES = ["Shipping", "Mining", "Trading", "Holdings", "Capital", "Engineering", "Foods", "Bank"]


def aligned(letters: MeasuringSet, folder: Path) -> list[Pair]:
    with namesakes.open_project(folder) as project:
        return align_by_overlap(letters.gold, list(project.mentions()))


def link_rows(letters: MeasuringSet, folder: Path, register: Path) -> Iterator[list[object]]:
    """Precision over the labelled mentions with a link to a row, recall over those of a row."""
    ids, pairs = {entry.id for entry in read_list(register)}, aligned(letters, folder)

    def is_right(pair: Pair) -> bool:
        return bool(pair.system) and pair.system.kb == pair.gold.entity

    for half in (UNREAD, READ):
        own = [pair for pair in pairs if letters.is_read(pair) == (half == READ)]
        linked = [pair for pair in own if pair.system and pair.system.kb in ids]
        listed = [pair for pair in own if pair.gold.entity in ids]
        yield [half, len(listed), share(map(is_right, linked)), share(map(is_right, listed))]


def screening_tables(
    letters: MeasuringSet, folder: Path, lists: Sequence[Path], label: str
) -> None:
    """An answer is right if its entity has a labelled mention of the row's person.

    One whose entity has no labelled mention cannot be judged.
    """
    people, read = defaultdict(set), {}
    for pair in aligned(letters, folder):
        read[pair.gold.entity] = letters.is_read(pair)
        if pair.system:
            people[pair.system.entity].add(pair.gold.entity)
    answers = [answer for path in lists for answer in namesakes.screen(folder, path)]
    judged = [it for it in answers if it.entity in people]
    rows = []
    for low, high in pairwise(BINS):
        own = [it for it in judged if low <= it.score < high]
        right = share(it.id in people[it.entity] for it in own)
        mean = 100 * sum(it.score for it in own) / len(own) if own else None
        rows.append([f"{low} to {min(high, 1)}", len(own), mean, right])
    print_table(["Score", "Answers", "Mean score", "Right"], rows, f"Calibration: {label}")
    rows = []
    for half in (UNREAD, READ):
        statuses = Counter(it.status for it in answers if read.get(it.id) == (half == READ))
        rows.append([half, statuses.total()])
        rows[-1] += [100 * statuses[it] / statuses.total() for it in ("hit", "possible", "absent")]
    header = ["Half", "Rows with a labelled mention", "Hit", "Possible", "Absent"]
    print_table(header, rows, f"Statuses: {label}")


def dealt(register: Path, folder: Path) -> list[Path]:
    with gzip.open(register, "rt", encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    random.Random(0).shuffle(rows)
    return [written(folder / f"part-{n}.csv", [header, *rows[n::PARTS]]) for n in range(PARTS)]


def written(path: Path, rows: Sequence[Sequence[str]]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def accuracy(options: argparse.Namespace) -> None:
    letters = measuring_set("letters", options)
    register = options.data / "collections" / "letters-register.csv.gz"
    plain, linked = (options.work / "screening" / name for name in ("letters", "relinked"))
    documents = [replace(labelled.document, spans=None) for labelled in letters.gold]
    run_job(plain, {"workers": options.workers}, documents=documents)
    screening_tables(letters, plain, [register], "the whole register")
    screening_tables(letters, plain, dealt(register, plain.parent), "a tenth of it at a time")
    shutil.rmtree(linked, ignore_errors=True)
    with timed() as seconds:
        run_job(shutil.copytree(plain, linked), {"kb": [register, "starter"], "workers": 1})
    title = f"Links, after {seconds.cpu:.0f} CPU seconds of linking again"
    header = ["Half", "Mentions", "Precision", "Recall"]
    print_table(header, link_rows(letters, linked, register), title)


def inventor(data: Path, pick: random.Random) -> Callable[[], tuple[str, str]]:
    """Gives a name and its kind. Its words are as common as in Wikipedia's titles."""
    with gzip.open(data / "gold" / "sample-titles.tsv.gz", "rt", encoding="utf-8") as lines:
        titles = (line.rstrip("\n").split("\t")[0].split() for line in lines)
        pairs = [it for it in titles if len(it) == 2 and all(map(str.istitle, it))]
    people = [it for it in pairs if it[1].isalpha() and word_use(it[0].lower()).givenness > 0]
    given, surnames = zip(*people, strict=True)

    def invent() -> tuple[str, str]:
        if pick.random() < 0.2:
            return f"{pick.choice(surnames)} {pick.choice(TRADES)} Ltd", "organization"
        return " ".join(
            [*pick.sample(given, 1 + (pick.random() < 0.3)), pick.choice(surnames)]
        ), "person"

    return invent


def varied(name: str, kind: str, pick: random.Random) -> str:
    """As it is, without its middle name or legal form, or with a doubled letter."""
    words, how = name.split(), pick.randrange(3)
    if how == 1:
        return " ".join([words[0], words[-1]] if kind == "person" else words[:-1])
    at = pick.randrange(1, max(len(words[0]), 2))
    return name[: at + 1] + name[at:] if how == 2 else name


def documents_naming(names: Sequence[str]) -> Iterator[namesakes.Document]:
    for number, some in enumerate(batches(names, 10)):
        text, spans = "", []
        for name in some:
            text += "The auditors wrote to "
            spans.append((len(text), len(text) + len(name)))
            text += f"{name} about the invoices. "
        yield namesakes.Document(str(number), text, "en", tuple(spans))


def speed(options: argparse.Namespace) -> None:
    pick, home = random.Random(0), options.work / "screening"
    invent = inventor(options.data, pick)
    rows = [(f"r{number}", *invent()) for number in range(options.rows)]
    planted = pick.sample(rows, int(PLANTED * options.entities))
    names = [varied(name, kind, pick) for _, name, kind in planted]
    names += [invent()[0] for _ in range(options.entities - len(names))]
    pick.shuffle(names)
    listed = written(home / "list.csv", [("id", "name", "type"), *rows])
    folder = options.project or home / f"{options.rows}-{options.entities}-{package_digest()[:8]}"
    if not folder.exists():
        choices = {"kb": "none", "mode": "link", "workers": options.workers}
        run_job(folder, choices, documents=list(documents_naming(names)))
    answers = home / "answers.csv"
    cost = measured([sys.executable, "-m", "namesakes", "screen", folder, listed, "-o", answers])
    with answers.open(encoding="utf-8-sig", newline="") as file:
        statuses = {row["id"]: row["status"] for row in csv.DictReader(file)}
    some = [name for _, name, _ in rows[:CDIST_ROWS]]
    with timed() as seconds:
        for batch in batches(some, 2000):
            process.cdist(batch, names, scorer=fuzz.ratio, score_cutoff=80, dtype=np.uint8)
    with namesakes.open_project(folder) as project:
        title = f"{len(rows):,} rows against {project.counts['entities']:,} entities"
    found = share(statuses[id] != "absent" for id, _, _ in planted)
    table = [
        ["namesakes screen", cost.seconds, cost.cpu, cost.peak, found],
        ["cdist with fuzz.ratio, projected", None, seconds.cpu * len(rows) / len(some), None, None],
    ]
    print_table(["", "Seconds", "CPU seconds", "Peak GB", "Planted rows found"], table, title)
    print(dict(Counter(statuses.values())))


def main() -> None:
    parser = project_parser(__doc__)
    parser.add_argument("part", choices=["accuracy", "speed"])
    parser.add_argument("--rows", type=int, default=500_000)
    parser.add_argument("--entities", type=int, default=100_000)
    parser.add_argument("--project", type=Path, help="where to keep the project that is timed")
    options = parser.parse_args()
    {"accuracy": accuracy, "speed": speed}[options.part](options)


if __name__ == "__main__":
    main()
