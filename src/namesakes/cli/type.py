"""`namesakes type`."""

import argparse
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from namesakes.cli import FAILED, OK, SKIPPED_SOME, Subparsers
from namesakes.cli.output import write_output
from namesakes.cli.terminal import say


def register(subparsers: Subparsers) -> None:
    summary = "give each mention its fine types"
    parser = subparsers.add_parser(
        "type",
        help=summary,
        description=f"{summary}, as JSON Lines on standard output. "
        "Mentions that a document gives are typed as given; otherwise they are found.",
        epilog="exit status: 0 done, 1 failed, 2 wrong usage, 3 done but some input was skipped",
    )
    add = parser.add_argument
    add("inputs", nargs="+", type=Path, metavar="INPUT", help="files, folders or -")
    add("--model", type=Path, help="your own model from `train typer` (default: the shipped one)")
    add(
        "--per",
        choices=["sentence", "entity"],
        default="sentence",
        help="type a mention from its own sentence (default), "
        "or from all of its entity's mentions in the document",
    )
    add("--text-column", metavar="NAME", help="the column of a table that holds the text")
    add("--encoding", metavar="NAME", help="that of text files, where it cannot be detected")
    parser.set_defaults(handler=_type)


def _type(options: argparse.Namespace) -> int:
    from namesakes.entity_types.typer import Typer
    from namesakes.entity_types.typer.documents import type_documents
    from namesakes.export.json_lines import json_line
    from namesakes.project.folder import is_project
    from namesakes.read import Skipped, find_files, read_file
    from namesakes.records import Document

    typer = Typer.load(options.model) if options.model else Typer.load()
    files, missing = find_files(options.inputs, is_project)
    how = {"text_column": options.text_column, "encoding": options.encoding}
    read = skipped = False

    def documents() -> Iterator[Document]:
        nonlocal read, skipped
        for item in chain(missing, chain.from_iterable(read_file(file, **how) for file in files)):
            if isinstance(item, Skipped):
                say(f"Skipped {item}")
                skipped = True
            else:
                read = True
                yield item.document

    rows = type_documents(documents(), typer, options.per == "entity")
    write_output("-", map(json_line, rows))
    return (SKIPPED_SOME if read else FAILED) if skipped else OK
