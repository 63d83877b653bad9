"""Whole runs on generated short documents: time, memory, B-cubed, and the cost of adding 1%."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import orjson
from common import argument_parser, measured, percent, print_table
from short_documents import write_documents

import namesakes
from namesakes.evaluate.measures import b_cubed


def run(documents: Path, project: Path, options: argparse.Namespace):
    extra = [
        f"--{name}={value}"
        for name in ("workers", "store", "scheduler")
        if (value := getattr(options, name))
    ]
    command = [sys.executable, "-m", "namesakes", "run", documents, "-o", project, *extra]
    return measured(command)


def entities(project: Path) -> dict[tuple[str, int], str]:
    with namesakes.open_project(project) as opened:
        found = opened.store.find("mentions", ["doc", "start", "entity"])
        return {(doc, start): entity for doc, start, entity in found}


def agreement(first: dict, second: dict) -> float | None:
    return percent(b_cubed(list(first.values()), [second[key] for key in first]).f1)


def measure(size: int, one_name: bool, options: argparse.Namespace, folder: Path) -> list[object]:
    first, more, project = folder / "first.jsonl", folder / "more.jsonl", folder / "project"
    write_documents(options.data, {first: size, more: size // 100}, one_name)
    whole = run(first, project, options)
    with first.open("rb") as lines:
        rows = map(orjson.loads, lines)
        gold = {(row["id"], m["start"]): m["gold"] for row in rows for m in row["mentions"]}
    found = entities(project)
    stored = sum(path.stat().st_size for path in project.iterdir()) / 1e9
    row = [f"{size:,}{' of one name' * one_name}", f"{len(gold):,}", *whole, f"{stored:.2f}"]
    row.append(agreement(gold, found))
    del gold, found
    return [*row, run(more, project, options).seconds]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--sizes", type=int, nargs="*", default=[100_000, 1_000_000])
    parser.add_argument("--one-name", type=int, nargs="*", default=[], metavar="SIZE")
    parser.add_argument("--keep", type=Path, help="a new folder in which the projects stay")
    for name in ("--workers", "--store", "--scheduler"):
        parser.add_argument(name, help="as for `namesakes run`")
    options = parser.parse_args()
    jobs = [(size, False) for size in options.sizes] + [(size, True) for size in options.one_name]
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        warm_up = [
            sys.executable,
            "-m",
            "namesakes",
            "run",
            "--example",
            "-o",
            f"{scratch}/example",
        ]
        subprocess.run(warm_up, capture_output=True, check=True)  # builds and compiles, once
        for size, one_name in jobs:
            folder = (options.keep or Path(scratch)) / f"{size}{'-one-name' * one_name}"
            folder.mkdir(parents=True)
            rows.append(measure(size, one_name, options, folder))
            print(*rows[-1], sep=" | ", file=sys.stderr)
    header = ["Documents", "Mentions", "Seconds", "CPU seconds", "Peak GB", "GB in folder", "B³"]
    print_table([*header, "Seconds to add 1%"], rows)


if __name__ == "__main__":
    main()
