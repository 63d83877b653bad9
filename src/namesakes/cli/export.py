"""`namesakes export`."""

import argparse
import os
import sys
from pathlib import Path

from namesakes.cli import OK, Subparsers, add_store_option
from namesakes.cli.terminal import say
from namesakes.errors import NamesakesError

_NOT_CSV = (".json", ".jsonl", ".ndjson", ".xls", ".xlsx")


def register(subparsers: Subparsers) -> None:
    summary = "write a project's results as CSV or JSON Lines"
    parser = subparsers.add_parser("export", help=summary, description=summary)
    parser.add_argument("project", type=Path, metavar="PROJECT", help="the folder that `run` made")
    parser.add_argument(
        "--format",
        choices=["csv", "mentions", "entities", "suggestions"],
        default="csv",
        help="csv (the default) is a who's who for spreadsheets; the others are JSON Lines, "
        "and suggestions are pairs of entities that may be one",
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="instead of standard output")
    add_store_option(parser)
    parser.set_defaults(handler=_export)


def _export(options: argparse.Namespace) -> int:
    from namesakes.export import FORMATS
    from namesakes.project import open_project

    ending = Path(options.output or "").suffix.lower()
    if options.format == "csv" and ending in _NOT_CSV:
        raise NamesakesError(
            f"{options.output} would hold CSV, which no program expects of a {ending} file. "
            "End its name in .csv, or choose --format mentions or entities for JSON Lines."
        )
    with open_project(options.project, options.store) as project:
        lines = map(str.encode, FORMATS[options.format](project))
        if options.output in (None, "-"):
            sys.stdout.buffer.writelines(lines)
        else:
            with open(options.output, "wb", opener=_private) as file:
                file.writelines(lines)
            say(f"Wrote {options.output}")
    return OK


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
