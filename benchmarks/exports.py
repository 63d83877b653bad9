"""The time, memory and size of each export of a project, such as one that scale.py made."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from common import measured, print_table

import namesakes
from namesakes.export import FORMATS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--format", action="append", choices=FORMATS, help="default: all")
    options = parser.parse_args()
    with namesakes.open_project(options.project) as project:
        title = ", ".join(f"{count:,} {name}" for name, count in project.counts.items())
        names = [name for name in FORMATS if name != "training" or project.corrections.history()]
    rows = []
    with TemporaryDirectory() as folder:
        for name in options.format or names:
            file = Path(folder, FORMATS[name].file_name)
            export = ["export", options.project, "--format", name, "-o", file]
            cost = measured([sys.executable, "-m", "namesakes", *export])
            megabytes = round(1000 * cost.peak), file.stat().st_size / 1e6
            rows.append([f"`{name}`", cost.seconds, cost.cpu, *megabytes])
    print_table(["Format", "Seconds", "CPU seconds", "Peak memory, MB", "File, MB"], rows, title)


if __name__ == "__main__":
    main()
