"""What the benchmark scripts share."""

import argparse
import gzip
import os
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import orjson

from namesakes._util.files import cache_folder
from namesakes.evaluate import GoldDocument, read_gold
from namesakes.kb.base import KnowledgeBase

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    """A parser that already has `--data`."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, default=DATA, help="default: ../shared/data")
    return parser


def project_parser(description: str | None) -> argparse.ArgumentParser:
    """A parser that has `--workers` and the options of `sample_kb`, too."""
    parser = argument_parser(description)
    parser.add_argument("--kb", type=Path, help="the sample's knowledge base (default: build it)")
    parser.add_argument(
        "--work",
        type=Path,
        default=cache_folder() / "benchmarks",
        help="where to keep what is slow to build (default: %(default)s)",
    )
    parser.add_argument("--workers", type=int, default=1)
    return parser


def sample_kb(options: argparse.Namespace) -> KnowledgeBase:
    """The knowledge base of the Wikipedia sample, built for this code unless `--kb` names it."""
    from namesakes.kb.build import build
    from namesakes.kb.cached import version

    folder = options.kb or options.work / f"sample-{version()}"
    if not options.kb and not (folder / "info.json").exists():
        build([options.data / "wikipedia"], folder)
    return KnowledgeBase(folder)


def gold_set(data: Path, name: str) -> list[GoldDocument]:
    """A gold set by name, such as "msnbc", or its part in one language: "meantime:en"."""
    stem, _, lang = name.partition(":")
    path = data / "gold" / f"{stem}.jsonl"
    gold = read_gold(path if path.exists() else f"{path}.gz")
    return [labelled for labelled in gold if not lang or labelled.document.lang == lang]


def plain_texts(data: Path, lang: str, count: int | None = None) -> list[str]:
    """The unlabelled articles of a language, or the first few."""
    with gzip.open(data / "text" / f"{lang}.jsonl.gz") as lines:
        return [orjson.loads(line)["text"] for line in islice(lines, count)]


def folder_bytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


@dataclass
class Seconds:
    wall: float = 0.0
    cpu: float = 0.0  # of this process and its finished children


@contextmanager
def timed() -> Iterator[Seconds]:
    """Time a block. The figures are set when it ends."""
    seconds, wall, cpu = Seconds(), time.perf_counter(), sum(os.times()[:4])
    yield seconds
    seconds.wall, seconds.cpu = time.perf_counter() - wall, sum(os.times()[:4]) - cpu


class Cost(NamedTuple):
    seconds: float
    cpu: float
    peak: float  # GB resident in all its processes together
    disk: float  # GB in its scratch folder, at most


def measured(command: Sequence[object], scratch: Path | None = None) -> Cost:
    """Run a command, and sample its memory and that of its workers."""
    import psutil

    peak, disk, quiet = 0, 0, {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with timed() as seconds, psutil.Popen(list(map(str, command)), **quiet) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess, FileNotFoundError):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                disk = max(disk, folder_bytes(scratch) if scratch else 0)
            time.sleep(0.1)
    if process.returncode:
        sys.exit(f"Failed: {' '.join(map(str, command))}")
    return Cost(seconds.wall, seconds.cpu, peak / 1e9, disk / 1e9)


def markdown_table(
    header: Sequence[str], rows: Iterable[Sequence[object]], padded: bool = True
) -> str:
    """A table in which floats have one decimal, and None no text."""
    cells = [list(header), *([_cell(value) for value in row] for row in rows)]
    widths = [max(3, *map(len, column)) if padded else 0 for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * max(3, width) for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    if title:
        print(f"{title}\n")
    print(markdown_table(header, rows), end="\n\n", flush=True)


def _cell(value: object) -> str:
    return "" if value is None else f"{value:.1f}" if isinstance(value, float) else str(value)


def percent(share: float | None) -> float | None:
    return None if share is None else 100.0 * share
