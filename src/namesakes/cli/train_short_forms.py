"""`namesakes train short-forms`."""

import argparse
from pathlib import Path

from namesakes.cli import OK, Subparsers, add_command
from namesakes.cli.output import check_output
from namesakes.cli.terminal import say


def register(subparsers: Subparsers) -> None:
    """Add to the subcommands of `train`."""
    summary = "make the shipped rankers that link short forms to a collection's entities"
    parser = add_command(subparsers, "short-forms", summary, _train)
    parser.add_argument(
        "texts", type=Path, nargs="+", metavar="TEXT", help="unlabelled collections"
    )
    parser.add_argument(
        "--spellings",
        type=Path,
        required=True,
        metavar="TSV",
        help="lines of a name's word and its Chinese spelling, from which names are invented",
    )
    parser.add_argument("--labelled", type=Path, help="stories whose people have identities")
    parser.add_argument(
        "--real", type=Path, metavar="CHAINS", help="what `train identities` has made"
    )
    parser.add_argument("--piles", type=int, default=420, help="how many to invent (default: 420)")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL")


def _train(options: argparse.Namespace) -> int:
    from itertools import chain

    from namesakes.evaluate import read_gold
    from namesakes.training.identities import collections
    from namesakes.training.name_models import read_spellings
    from namesakes.training.short_forms.fitting import train_rankers
    from namesakes.training.short_forms.piles import Sources, labelled_piles
    from namesakes.training.texts import read_texts
    from namesakes.work import read_shard

    check_output(options.output, options.spellings, *options.texts)
    labelled = labelled_piles(read_gold(options.labelled) if options.labelled else [])
    sources = Sources.read(map(read_texts, options.texts), read_spellings(options.spellings))
    real = collections(read_shard(options.real)) if options.real else []
    train_rankers(chain(sources.piles(options.piles), labelled), say, real).save(options.output)
    say(f"Wrote {options.output}")
    return OK
