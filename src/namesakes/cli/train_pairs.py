"""`namesakes train pairs` and `namesakes train names`."""

import argparse
from pathlib import Path

from namesakes.cli import OK, Subparsers, add_command
from namesakes.cli.output import check_output
from namesakes.cli.terminal import say
from namesakes.options import STARTER


def register(subparsers: Subparsers) -> None:
    """Add to the subcommands of `train`."""
    summary = "the classifiers and thresholds of clustering, for `run --pairs`"
    parser = add_command(subparsers, "pairs", f"make {summary}", _train_pairs)
    parser.add_argument("train", type=Path, metavar="TRAIN", help="labelled JSON Lines documents")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL")
    parser.add_argument(
        "--dev",
        type=Path,
        action="append",
        default=[],
        help="a labelled collection that chooses the thresholds; repeatable (default: TRAIN)",
    )
    parser.add_argument(
        "--kb",
        action="append",
        help="the knowledge base that links TRAIN, as in `run` (default: starter)",
    )
    parser.add_argument("--dev-kb", action="append", help="the same for DEV (default: as --kb)")
    parser.add_argument(
        "--excerpts",
        type=int,
        metavar="N",
        help="cut N excerpts from TRAIN, a corpus of Wikipedia's anchors, and train on those",
    )
    parser.add_argument(
        "--fresh", action="store_true", help="start from nothing, not from the shipped model"
    )
    parser.add_argument(
        "--real", type=Path, metavar="CHAINS", help="what `train identities` has made"
    )
    parser.add_argument("--keep-thresholds", action="store_true", help="learn only the weights")

    summary = "the shipped tables of name rarity and transliteration"
    parser = add_command(subparsers, "names", f"make {summary}", _train_names)
    parser.add_argument("kb", type=Path, metavar="KB", help="a knowledge base, for its names")
    parser.add_argument(
        "spellings", type=Path, metavar="TSV", help="lines of a word and its Chinese spelling"
    )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER")


def _train_pairs(options: argparse.Namespace) -> int:
    from namesakes.cluster.model import SHIPPED, Model
    from namesakes.evaluate import read_gold
    from namesakes.kb.stack import open_stack
    from namesakes.training.anchors import excerpts
    from namesakes.training.identities import news
    from namesakes.training.pairs import labelled_chains, train_pairs
    from namesakes.work import read_shard

    check_output(options.output, options.train, *options.dev)
    gold, dev_gold = read_gold(options.train), list(map(read_gold, options.dev))
    if options.excerpts:
        gold = excerpts(gold, options.excerpts)
    kb_names = options.kb or [STARTER]
    kbs, dev_kbs = open_stack(kb_names), open_stack(options.dev_kb or kb_names)
    say(f"Reading {len(gold) + sum(map(len, dev_gold)):,} documents")
    labelled = labelled_chains(gold, kbs)
    dev = [labelled_chains(collection, dev_kbs) for collection in dev_gold]
    start = None if options.fresh else Model.load(SHIPPED)
    real = news(read_shard(options.real)) if options.real else []
    model = train_pairs(labelled, None if options.keep_thresholds else dev, start, say, kbs, real)
    model.save(options.output)
    say(f"Wrote {options.output}. Use it with: namesakes run --pairs {options.output}")
    return OK


def _train_names(options: argparse.Namespace) -> int:
    from namesakes.kb.base import KnowledgeBase
    from namesakes.training.name_models import (
        names_of,
        read_spellings,
        train_rarity,
        train_transliteration,
    )

    check_output(options.output / "rarity.npz")
    spellings = read_spellings(options.spellings)
    kb = KnowledgeBase(options.kb)
    train_transliteration(spellings, options.output / "transliteration.npz")
    train_rarity(names_of(kb), options.output / "rarity.npz")
    return OK
