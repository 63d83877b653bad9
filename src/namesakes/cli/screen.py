"""`namesakes screen`."""

import argparse
from collections import Counter
from pathlib import Path

from namesakes.cli import OK, Subparsers, add_command, add_project
from namesakes.cli.output import add_output_option, check_output, write_output
from namesakes.cli.terminal import say
from namesakes.errors import NamesakesError


def register(subparsers: Subparsers) -> None:
    summary = "say for each row of a list whether a project names it"
    parser = add_command(subparsers, "screen", summary, _screen)
    add_project(parser)
    about = "a table, one name a line, JSON Lines, FollowTheMoney entities or another project"
    parser.add_argument("list", type=Path, metavar="LIST", help=about)
    add_output_option(parser)


def _screen(options: argparse.Namespace) -> int:
    from namesakes.project import open_project
    from namesakes.screening import STATUSES, as_csv, screen

    if Path(options.output).is_file() and Path(options.output).suffix.lower() != ".csv":
        raise NamesakesError(f"{options.output} exists and is no .csv file, so it was left alone")
    if Path(options.output).suffix.lower() in (".xlsx", ".xls", ".json", ".jsonl", ".gz"):
        raise NamesakesError(f"{options.output} would hold CSV. End its name in .csv")
    with open_project(options.project, options.store) as project:
        lists = filter(Path.is_absolute, map(Path, project.options.kb))
        check_output(options.output, options.list, *lists)
        answers = screen(project, options.list)
    write_output(options.output, as_csv(answers))
    counts = Counter(answer.status for answer in answers)
    say(", ".join(f"{counts[status]:,} {status}" for status in STATUSES))
    return OK
