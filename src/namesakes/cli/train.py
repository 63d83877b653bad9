"""`namesakes train`: a command for each learned part."""

import argparse
from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from namesakes.cli import (
    OK,
    Subparsers,
    add_command,
    train_matcher,
    train_pairs,
    train_short_forms,
    train_tagger,
    train_typer,
)
from namesakes.cli.output import check_output
from namesakes.cli.terminal import say
from namesakes.errors import NamesakesError

Trainer = Callable[[argparse.Namespace], None]


def register(subparsers: Subparsers) -> None:
    summary = "train the linker, the clustering or a shipped table"
    parser = subparsers.add_parser("train", help=summary, description=summary)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(
        name: str, summary: str, trainer: Trainer, **inputs: str
    ) -> argparse.ArgumentParser:
        added = add_command(commands, name, f"make {summary}", partial(_run, trainer))
        for argument, meaning in inputs.items():
            added.add_argument(argument, type=Path, metavar=argument.upper(), help=meaning)
        added.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")
        return added

    summary = "make every shipped weight whose data, code or seed has changed"
    recipe = add_command(commands, "all", summary, _all)
    recipe.add_argument("data", type=Path, metavar="DATA", help="the folder of training data")
    recipe.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER")
    recipe.add_argument(
        "--step", action="append", default=[], help="only this one and its needs; repeatable"
    )
    recipe.add_argument("--seed", type=int, default=0, metavar="N")
    recipe.add_argument("--workers", type=int, default=1, metavar="N", help="steps at a time")

    labelled, kb = "labelled JSON Lines documents", "a knowledge base built from Wikipedia"
    chinese = "Chinese documents in JSON Lines"
    linker = command(
        "linker", "a ranker and NIL detector for `run --linker`", _linker, train=labelled
    )
    linker.add_argument(
        "--real", type=Path, metavar="FILE", help="more labelled documents, learned as written"
    )
    against = linker.add_mutually_exclusive_group(required=True)
    against.add_argument("--kb", type=Path, help="the knowledge base that TRAIN's labels name")
    against.add_argument(
        "--dumps", type=Path, help="the dumps that TRAIN was made from by `train corpus`"
    )
    train_pairs.register(commands)
    train_short_forms.register(commands)
    train_typer.register(commands)
    command(
        "corpus", "labelled documents from Wikipedia's anchors", _corpus, dumps="a folder or file"
    )
    command("background", "the shipped term table", _background, kb=kb, chinese=chinese)
    english = "English documents in JSON Lines"
    command("lexicon", "the shipped name tables", _lexicon, kb=kb, english=english, chinese=chinese)
    command("usage", "the shipped table of words beside types", _usage, kb=kb, corpus="its anchors")
    command("meaning", "the linker's fit of texts to entries", _meaning, kb=kb, corpus="anchors")
    antecedents = command("antecedents", "the shipped ranker of antecedents", _antecedents, kb=kb)
    antecedents.add_argument(
        "train", type=Path, nargs="+", metavar="TRAIN", help="labelled JSON Lines or marked text"
    )
    antecedents.add_argument(
        "--text", type=Path, action="append", default=[], help="unlabelled documents; repeatable"
    )
    who = "offsets into the texts that say who is who"
    antecedents.add_argument("--identities", type=Path, metavar="LABELS", help=who)
    identities = command(
        "identities", "the chains of real collections, to train on", _identities, labels=who
    )
    identities.add_argument("texts", type=Path, nargs="+", metavar="TEXT", help="their documents")
    command("ocr", "the shipped OCR networks, from RapidOCR's", _ocr)
    train_matcher.register(command)
    train_tagger.register(command)


def _run(train: Trainer, options: argparse.Namespace) -> int:
    given = [value for name, value in vars(options).items() if name != "output"]
    inputs = chain.from_iterable(value if isinstance(value, list) else [value] for value in given)
    check_output(options.output, *(path for path in inputs if isinstance(path, Path)))
    train(options)
    say(f"Wrote {options.output}")
    return OK


def _all(options: argparse.Namespace) -> int:
    from namesakes._util.files import cache_folder
    from namesakes.training.recipe import Recipe

    if options.workers < 1 or options.seed < 0:
        raise NamesakesError("--workers must be at least 1, and --seed at least 0")
    recipe = Recipe(
        options.data.absolute(), options.output, cache_folder() / "recipe", options.seed
    )
    ran = recipe.build(options.step, options.workers)
    say(f"Ran {', '.join(ran)}" if ran else f"The weights in {options.output} are up to date")
    return OK


def _linker(options: argparse.Namespace) -> None:
    from namesakes.evaluate import read_gold
    from namesakes.kb.build import build
    from namesakes.kb.stack import open_stack
    from namesakes.link.model import CHINESE, GENERAL
    from namesakes.training.anchors import passages
    from namesakes.training.linker import train_linker

    gold = read_gold(options.train)
    with TemporaryDirectory(dir=options.output.absolute().parent) as scratch:
        if options.dumps:
            gold = passages(gold)
            say(f"Building a knowledge base without the links of {len(gold):,} pages")
            held_out = {page.document.id for page in gold}
            kb = build([options.dumps], Path(scratch, "kb"), hold_out=held_out)
        else:
            (kb,) = open_stack([options.kb])
        say(f"Training on {len(gold):,} documents")
        model = train_linker(gold, kb, read_gold(options.real) if options.real else ())
    model.save(options.output)
    for language in sorted({GENERAL, CHINESE} - model.linkers.keys()):
        say(f"The labels are too few for the {language} linker, so the shipped one will serve")


def _corpus(options: argparse.Namespace) -> None:
    from namesakes.kb.wikipedia.corpus import write_anchor_corpus

    write_anchor_corpus([options.dumps], options.output)


def _background(options: argparse.Namespace) -> None:
    from namesakes.kb.base import KnowledgeBase
    from namesakes.training.tables import train_background
    from namesakes.training.texts import read_texts

    leads = (entry.text for entry in KnowledgeBase(options.kb) if entry.text and entry.wikipedia)
    train_background({"en": leads, "zh": read_texts(options.chinese)}, options.output)


def _lexicon(options: argparse.Namespace) -> None:
    from namesakes.kb.base import KnowledgeBase
    from namesakes.training.lexicon import train_lexicon
    from namesakes.training.texts import read_texts

    texts = {"en": read_texts(options.english), "zh": read_texts(options.chinese)}
    train_lexicon(KnowledgeBase(options.kb), texts, options.output)


def _usage(options: argparse.Namespace) -> None:
    from namesakes.evaluate import read_gold
    from namesakes.kb.base import KnowledgeBase
    from namesakes.training.tables import train_usage

    train_usage(read_gold(options.corpus), KnowledgeBase(options.kb), options.output)


def _ocr(options: argparse.Namespace) -> None:
    from namesakes.training.ocr import convert_ocr

    convert_ocr(options.output)


def _meaning(options: argparse.Namespace) -> None:
    from namesakes.evaluate import read_gold
    from namesakes.kb.base import KnowledgeBase
    from namesakes.training.meaning import train_meaning

    train_meaning(read_gold(options.corpus), KnowledgeBase(options.kb), options.output)


def _antecedents(options: argparse.Namespace) -> None:
    from namesakes.kb.base import KnowledgeBase
    from namesakes.training.antecedents import labelled_documents, train_antecedents
    from namesakes.training.identities import read_identities

    documents = labelled_documents(options.train, options.text, KnowledgeBase(options.kb))
    real = read_identities(options.identities, options.text) if options.identities else []
    train_antecedents(documents, options.output, real)


def _identities(options: argparse.Namespace) -> None:
    from namesakes.kb.starter import open_starter
    from namesakes.training.identities import identified_chains, read_identities
    from namesakes.work.shards import write_shard

    chains = identified_chains(read_identities(options.labels, options.texts), [open_starter()])
    write_shard(options.output, chains.schema, [chains])
