"""`namesakes remove`."""

import argparse
from pathlib import Path

from namesakes.cli import OK, Subparsers, add_command, add_store_option
from namesakes.cli.terminal import say, show_progress
from namesakes.printable import counted


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "remove", "take documents out of a project", _remove)
    parser.add_argument("project", type=Path, metavar="PROJECT", help="the folder that `run` made")
    parser.add_argument(
        "documents", nargs="+", metavar="DOCUMENT", help="its id, or the path of its file"
    )
    add_store_option(parser)


def _remove(options: argparse.Namespace) -> int:
    from namesakes.project import open_project
    from namesakes.runs import run_job

    open_project(options.project, options.store).close()
    choices = {"store": options.store}
    intake = run_job(options.project, choices, remove=options.documents, progress=show_progress)
    say(f"Removed {counted(len(intake.removed), 'document')}.")
    return OK
