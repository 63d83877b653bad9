"""`namesakes remove`."""

import argparse
from pathlib import Path

from namesakes.cli import OK, Subparsers, add_store_option
from namesakes.cli.terminal import say, show_progress
from namesakes.printable import counted


def register(subparsers: Subparsers) -> None:
    summary = "take documents out of a project"
    parser = subparsers.add_parser("remove", help=summary, description=summary)
    parser.add_argument("project", type=Path, metavar="PROJECT", help="the folder that `run` made")
    parser.add_argument(
        "documents", nargs="+", metavar="DOCUMENT", help="its id, or the path of its file"
    )
    add_store_option(parser)
    parser.set_defaults(handler=_remove)


def _remove(options: argparse.Namespace) -> int:
    from namesakes.project import open_project
    from namesakes.runs import run_job

    open_project(options.project, options.store).close()
    choices = {"store": options.store}
    intake = run_job(options.project, choices, remove=options.documents, progress=show_progress)
    say(f"Removed {counted(len(intake.removed), 'document')}.")
    return OK
