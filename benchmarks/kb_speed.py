"""Times a whole build of the Wikipedia sample beside wikiextractor, on the same bzip2 files.

Needs `pip install wikiextractor`, which is only run, as a program. It expands no templates here,
which is its fastest setting, and it writes only text and links.
"""

import argparse
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from common import Cost, argument_parser, measured, print_table

from namesakes.kb.wikipedia import bzip2


def sample_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argument_parser(description)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--only", default="*", help="a pattern for the sample's files to use")
    return parser


def sample_files(options: argparse.Namespace) -> list[Path]:
    return sorted((options.data / "wikipedia").glob(options.only))


def xml_megabytes(files: Sequence[Path]) -> float:
    pages = [path for path in files if ".xml" in path.name]
    return sum(len(block) for path in pages for _, block in bzip2.blocks(path, 0)) / 1e6


def measure_build(files: Sequence[Path], scratch: Path, workers: int) -> Cost:
    """Build into `scratch / "kb"`."""
    command = ["namesakes", "kb", "build", *files, "-o", scratch / "kb", "--workers", workers]
    return measured([sys.executable, "-m", *command], scratch)


def measure_wikiextractor(files: Sequence[Path], scratch: Path, workers: int) -> Cost:
    program = [sys.executable, "-m", "wikiextractor.WikiExtractor", "--processes", workers]
    program += ["-q", "--links", "--no-templates"]
    pages = [path for path in files if ".xml" in path.name]
    costs = [measured([*program, "-o", scratch / path.name, path]) for path in pages]
    seconds, cpu, peak, disk = zip(*costs, strict=True)
    return Cost(sum(seconds), sum(cpu), max(peak), max(disk))


def main() -> None:
    options = sample_parser(__doc__).parse_args()
    if not find_spec("wikiextractor"):
        sys.exit("This benchmark needs: pip install wikiextractor")
    files, rows = sample_files(options), []
    size = xml_megabytes(files)
    for name, run in (
        ("namesakes kb build", measure_build),
        ("wikiextractor", measure_wikiextractor),
    ):
        with TemporaryDirectory() as scratch:
            wall, cpu, peak, _ = run(files, Path(scratch), options.workers)
        rows.append([name, wall, cpu, size / wall, size / cpu, peak])
    header = ["", "Seconds", "CPU seconds", "MB a second", "MB a CPU second", "Peak memory, GB"]
    print_table(header, rows, f"{size:.0f} MB of XML, {options.workers} workers")


if __name__ == "__main__":
    main()
