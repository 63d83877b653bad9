"""`namesakes tac`."""

import argparse
from pathlib import Path

from namesakes._util.printable import counted
from namesakes.cli import OK, SKIPPED_SOME, Subparsers, add_command
from namesakes.cli.output import add_output_option, check_output, write_output
from namesakes.cli.run import add_remembered, choices_of
from namesakes.cli.terminal import say


def register(subparsers: Subparsers) -> None:
    summary = "answer TAC KBP entity linking queries"
    parser = add_command(subparsers, "tac", summary, _answer, argument_default=argparse.SUPPRESS)
    add = parser.add_argument
    add("queries", type=Path, metavar="QUERIES", help="the XML file of queries")
    add("sources", type=Path, nargs="+", metavar="SOURCE", help="files or folders of documents")
    add_output_option(parser)
    add("--project", type=Path, default=None, metavar="DIR", help="also keep the results here")
    add("--workers", type=int, metavar="N", help="default: all cores, if the input is large")
    add_remembered(parser)


def _answer(options: argparse.Namespace) -> int:
    from namesakes.api import run
    from namesakes.integrations.tac import answer_lines, read_task

    check_output(options.output, options.queries, *options.sources)
    task = read_task(options.queries, options.sources)
    queries = counted(len(task.queries), "query", "queries")
    say(f"Linking {queries} in {counted(len(task.documents), 'document')}")
    result = run(task.documents, project=options.project, **choices_of(options))
    write_output(options.output, map(str.encode, answer_lines(task, result.mentions)))
    return SKIPPED_SOME if task.unplaced or result.skipped else OK
