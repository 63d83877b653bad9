"""`namesakes type`."""

import argparse
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from namesakes._util.batches import batches
from namesakes.cli import (
    FAILED,
    OK,
    SKIPPED_SOME,
    STATUSES,
    Subparsers,
    add_command,
    add_reading_options,
)
from namesakes.cli.output import write_output
from namesakes.cli.terminal import say, show_progress
from namesakes.errors import NamesakesError

if TYPE_CHECKING:
    from namesakes.records import Document

_AT_ONCE = 500_000  # characters

Batches = Iterable[list["Document"]]


def register(subparsers: Subparsers) -> None:
    summary = "give each mention its fine types"
    parser = add_command(
        subparsers,
        "type",
        summary,
        _type,
        description=f"{summary}, as JSON Lines on standard output. "
        "Mentions that a document gives are typed as given; otherwise they are found.",
        epilog=STATUSES,
    )
    add = parser.add_argument
    add("inputs", nargs="+", type=Path, metavar="INPUT", help="files, folders or -")
    add(
        "--model",
        help="type by a model alone: a file from `train typer`, or `shipped` "
        "(default: as `run` does, with the knowledge base and stated roles)",
    )
    add(
        "--per",
        choices=["sentence", "entity"],
        help="with --model: type a mention from its own sentence (default), "
        "or from all of its entity's mentions in the document",
    )
    add_reading_options(parser)


def _type(options: argparse.Namespace) -> int:
    from namesakes.export.json_lines import json_line
    from namesakes.project.folder import is_project
    from namesakes.read import Ocr, Skipped, find_files, read_files

    if options.per == "sentence" and not options.model:
        raise NamesakesError("--per sentence needs --model: a file of your own, or `shipped`")
    files, missing = find_files(options.inputs, is_project)
    how = {"text_column": options.text_column, "encoding": options.encoding}
    ids: set[str] = set()
    skipped = False

    def documents() -> Iterator["Document"]:
        nonlocal skipped
        for item in chain(missing, read_files(files, **how, ocr=Ocr(progress=show_progress))):
            if isinstance(item, Skipped):
                say(f"Skipped {item}")
                skipped = True
                continue
            document = item.document
            if document.id in ids:
                say(f"{item.where} is known by that name: the id {document.id!r} is already used")
                document = replace(document, id=item.where)
            ids.add(document.id)
            yield document

    read = batches(documents(), _AT_ONCE, lambda document: len(document.text))
    rows = _by_model(read, options.model, options.per) if options.model else _as_run_does(read)
    write_output("-", map(json_line, rows))
    return (SKIPPED_SOME if ids else FAILED) if skipped else OK


def _by_model(read: Batches, model: str, per: str | None) -> Iterator[object]:
    from namesakes.entity_types.typer import Typer
    from namesakes.entity_types.typer.documents import type_documents

    typer = Typer.load() if model == "shipped" else Typer.load(Path(model))
    return type_documents(read, typer, per == "entity")


def _as_run_does(read: Batches) -> Iterator[object]:
    from namesakes.annotator import Annotator

    annotate = Annotator()
    for batch in read:
        result = annotate(*batch)
        places = {document.id: place for place, document in enumerate(batch)}
        scores = {entity.id: list(entity.scores.values()) for entity in result.entities}
        for mention in sorted(result.mentions, key=lambda mention: places[mention.doc]):
            yield asdict(mention) | {"scores": scores[mention.entity]}
