"""`namesakes remove`."""

import argparse

from namesakes._util.printable import counted
from namesakes.cli import OK, Subparsers, add_command, add_project
from namesakes.cli.terminal import say, show_progress
from namesakes.options import WHOLES


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "remove", "take documents out of a project", _remove)
    add_project(parser)
    parser.add_argument(
        "documents", nargs="+", metavar="DOCUMENT", help="its id, or the path of its file"
    )
    parser.add_argument(
        "--whole",
        choices=WHOLES,
        help="also remove the rest of its table, of its file, or of what the same run added",
    )


def _remove(options: argparse.Namespace) -> int:
    from namesakes.project import open_project
    from namesakes.runs import run_job

    open_project(options.project, options.store).close()
    choices = {"store": options.store}
    names, whole = options.documents, options.whole
    intake = run_job(options.project, choices, remove=names, whole=whole, progress=show_progress)
    say(f"Removed {counted(len(intake.removed), 'document')}.")
    return OK
