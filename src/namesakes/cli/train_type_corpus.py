"""`namesakes train type-corpus`."""

import argparse
from pathlib import Path

from namesakes.cli import OK, Subparsers, add_command
from namesakes.cli.terminal import say
from namesakes.errors import NamesakesError


def register(subparsers: Subparsers) -> None:
    """Add to the subcommands of `train`."""
    summary = "typed mentions from Wikipedia's anchors and categories, for `train typer`"
    parser = add_command(subparsers, "type-corpus", f"make {summary}", _build)
    add = parser.add_argument
    add("dumps", type=Path, nargs="+", metavar="DUMPS", help="a folder of dumps, or dump files")
    add("-o", "--output", type=Path, required=True, metavar="FOLDER")
    add("--types", type=int, default=100, metavar="N", help="keep the N most frequent (100)")
    add("--mentions", type=int, default=750_000, metavar="N", help="downsample to N (750000)")
    add("--per-entity", type=int, default=30, metavar="N", help="anchors of one entity (30)")
    add("--lang", help="the language of the sentences, where dumps of several are given (en)")
    add(
        "--no-wordnet-links",
        action="store_false",
        dest="wordnet_links",
        help="take ancestors from the dump's category edges alone, as the paper does",
    )
    add(
        "--plain",
        action="store_true",
        help="use the product's inventory, and add the subjects of leads to the training split",
    )
    add("--workers", type=int, metavar="N", help="processes that read (one for each core)")


def _build(options: argparse.Namespace) -> int:
    from dataclasses import fields

    from namesakes.entity_types.corpus.build import Recipe, build_corpus

    for name in ("types", "mentions", "per_entity", "workers"):
        if (count := getattr(options, name)) is not None and count < 1:
            raise NamesakesError(f"--{name.replace('_', '-')} must be at least 1")
    if options.output.exists() and not options.output.is_dir():
        raise NamesakesError(f"{options.output} is a file, and the corpus is a folder")
    recipe = Recipe(**{field.name: getattr(options, field.name) for field in fields(Recipe)})
    build_corpus(options.dumps, options.output, recipe, options.workers)
    say(f"Wrote {options.output}")
    return OK
