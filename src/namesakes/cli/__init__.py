"""The command line. Each command is a module with `register(subparsers)`, which sets `handler`.

Nothing heavy is imported before a handler runs, so that `--help` answers at once.
"""

import argparse
import atexit
import gc
import io
import logging
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol

from namesakes import __version__
from namesakes._util.garbage import collecting_rarely
from namesakes.cli.terminal import Messages, say
from namesakes.errors import NamesakesError

COMMANDS: list[str] = [
    # One line each, in the order of `--help`.
    "run",
    "remove",
    "screen",
    "export",
    "evaluate",
    "explain",
    "type",
    "serve",
    "tac",
    "kb",
    "train",
]

# Exit statuses. argparse gives 2 for wrong usage; the last two are the shell's for the signals.
OK, FAILED, SKIPPED_SOME, INTERRUPTED, BROKEN_PIPE = 0, 1, 3, 130, 141
STATUSES = "exit status: 0 done, 1 failed, 2 wrong usage, 3 done but some input was skipped"


class Subparsers(Protocol):
    """What `ArgumentParser.add_subparsers` returns."""

    def add_parser(self, name: str, **options: Any) -> argparse.ArgumentParser: ...


def add_command(
    commands: Subparsers,
    name: str,
    summary: str,
    handler: Callable[[argparse.Namespace], int],
    **more: Any,
) -> argparse.ArgumentParser:
    """`more` goes to the command's ArgumentParser."""
    added = commands.add_parser(name, help=summary, **{"description": summary, **more})
    added.set_defaults(handler=handler)
    return added


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    """For the commands that read documents."""
    add = parser.add_argument
    add("--text-column", metavar="NAME", help="the column of a table that holds the text")
    add("--encoding", metavar="NAME", help="that of text files, where it cannot be detected")


def add_project(parser: argparse.ArgumentParser, about: str = "the folder that `run` made") -> None:
    """For the commands that open a project."""
    parser.add_argument("project", type=Path, metavar="PROJECT", help=about)
    store = "the project's MongoDB URL, if it needs a password or its address has changed"
    parser.add_argument("--store", metavar="URL", help=store)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="namesakes", description="Who is who in a pile of documents."
    )
    parser.add_argument("--version", action="version", version=f"namesakes {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in COMMANDS:
        import_module(f"{__name__}.{command}").register(subparsers)
    return parser


@collecting_rarely()
def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows could not carry Chinese
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads slow small products down
    atexit.register(gc.freeze)  # or Python's last collections walk all the caches
    given = sys.argv[1:] if arguments is None else arguments
    options = _parser().parse_args(given or ["--help"])
    log, messages = logging.getLogger("namesakes"), Messages()
    log.setLevel(logging.INFO)
    log.addHandler(messages)
    try:
        status: int = options.handler(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit
        return BROKEN_PIPE
    except (NamesakesError, OSError) as error:
        say("namesakes: error: " + _explained(error))
        return FAILED
    finally:
        log.removeHandler(messages)
    return status


def _explained(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename and error.strerror:
        return f"{error.filename}: {error.strerror}"
    return str(error).replace("\n", " ")
