"""Whole runs: time, memory and B-cubed on generated short documents, and the cost of adding 1%."""

import argparse
import gzip
import multiprocessing
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import orjson
from common import Cost, Seconds, argument_parser, measured, percent, print_table, timed
from short_documents import write_documents

import namesakes
from namesakes._util.garbage import collecting_rarely
from namesakes.evaluate.measures import b_cubed
from namesakes.runs import run_job

_PASSED_ON = ("workers", "store", "scheduler")
_MOST_COMPARED = 200_000  # documents, beyond which clustering afresh takes long


def run(project: Path, options: argparse.Namespace, *arguments: object) -> Cost:
    extra = [f"--{name}={value}" for name in _PASSED_ON if (value := getattr(options, name))]
    return measured([sys.executable, "-m", "namesakes", "run", *arguments, "-o", project, *extra])


def entities(project: Path) -> dict[tuple[str, int], str]:
    with namesakes.open_project(project) as opened:
        found = opened.store.find("mentions", ["doc", "start", "entity"])
        return {(doc, start): entity for doc, start, entity in found}


def agreement(first: dict, second: dict) -> float | None:
    return percent(b_cubed(list(first.values()), [second[key] for key in first]).f1)


def _added_when_warm(folder: Path) -> Seconds:
    """In one process, which has loaded its models by reading the example."""
    namesakes.run(namesakes.EXAMPLE, workers=1)
    with timed() as seconds, collecting_rarely():
        run_job(folder / "project", {"workers": 1}, paths=[folder / "more.jsonl"])
    return seconds


def growth(folder: Path, whole: Cost, options: argparse.Namespace, compare: bool) -> list[object]:
    project = folder / "project"
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        added = fresh.submit(_added_when_warm, folder).result()
    row: list[object] = [
        added.wall,
        percent(added.cpu / whole.cpu),
        percent(added.wall / whole.seconds),
    ]
    if not compare:
        return [*row, None]
    extended = entities(project)
    run(project, options, "--recluster")
    return [*row, f"{agreement(extended, entities(project)):.2f}"]


def generated(folder: Path, size: int, one_name: bool, options: argparse.Namespace) -> list[list]:
    first, project = folder / "first.jsonl", folder / "project"
    write_documents(options.data, {first: size, folder / "more.jsonl": size // 100}, one_name)
    whole = run(project, options, first)
    with first.open("rb") as lines:
        rows = map(orjson.loads, lines)
        gold = {(row["id"], m["start"]): m["gold"] for row in rows for m in row["mentions"]}
    stored = sum(path.stat().st_size for path in project.iterdir()) / 1e9
    row = [f"{len(gold):,}", *whole[:3], f"{stored:.2f}", agreement(gold, entities(project))]
    return [row, growth(folder, whole, options, size <= _MOST_COMPARED)]


def real_text(folder: Path, options: argparse.Namespace) -> list[list]:
    with gzip.open(options.data / "text" / "en.jsonl.gz") as file:
        lines = list(file)
    (folder / "more.jsonl").write_bytes(b"".join(lines[::100]))
    del lines[::100]
    (folder / "first.jsonl").write_bytes(b"".join(lines))
    whole = run(folder / "project", options, folder / "first.jsonl")
    row = [f"{len(entities(folder / 'project')):,}", *whole[:3], None, None]
    return [row, growth(folder, whole, options, True)]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--sizes", type=int, nargs="*", default=[100_000, 1_000_000])
    parser.add_argument("--one-name", type=int, nargs="*", default=[], metavar="SIZE")
    parser.add_argument("--text", action="store_true", help="also text/en, less every 100th")
    parser.add_argument("--keep", type=Path, help="a new folder in which the projects stay")
    for name in _PASSED_ON:
        parser.add_argument(f"--{name}", help="as for `namesakes run`")
    options = parser.parse_args()
    jobs = {f"{size:,}": partial(generated, size=size, one_name=False) for size in options.sizes}
    jobs |= {
        f"{n:,} of one name": partial(generated, size=n, one_name=True) for n in options.one_name
    }
    jobs |= {"Wikipedia articles": real_text} if options.text else {}
    results = {}
    with tempfile.TemporaryDirectory() as scratch:
        root = options.keep or Path(scratch)
        run(root / "example", options, "--example")  # builds and compiles, once
        for label, job in jobs.items():
            (root / label).mkdir()
            results[label] = job(root / label, options=options)
            print(label, results[label], file=sys.stderr)
    headers = [
        ["Mentions", "Seconds", "CPU seconds", "Peak GB", "GB in folder", "B³"],
        ["Seconds to add 1%", "% of the CPU time", "% of the wall time", "B³ with afresh"],
    ]
    for at, header in enumerate(headers):
        print_table(["Documents", *header], [[label, *rows[at]] for label, rows in results.items()])


if __name__ == "__main__":
    main()
