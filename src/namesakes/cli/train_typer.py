"""`namesakes train typer` and `namesakes train type-corpus`."""

import argparse
from pathlib import Path

from namesakes.cli import OK, Subparsers, add_command
from namesakes.cli.output import check_output
from namesakes.cli.terminal import say
from namesakes.errors import NamesakesError
from namesakes.options import model_path


def register(subparsers: Subparsers) -> None:
    """Add to the subcommands of `train`."""
    summary = "a model of fine types, for `type --model`"
    parser = add_command(subparsers, "typer", f"make {summary}", _train)
    add = parser.add_argument
    add("train", type=Path, metavar="TRAIN", help='JSON Lines documents; mentions have "types"')
    add("--dev", type=Path, required=True, help="the same, to end training and set the threshold")
    add("-o", "--output", type=Path, required=True, metavar="MODEL")
    add(
        "--features",
        choices=["unstructured", "pairs", "graph"],
        default="graph",
        help="single types; with pairs of types; or with graph patterns too (default)",
    )
    add("--graph", type=Path, metavar="FILE", help="lines of child, tab, parent (default: WordNet)")
    add("--encoder", metavar="NAME", help="a Hugging Face encoder's name or folder (an extra)")
    add("--types", type=Path, metavar="FILE", help="more types than TRAIN has, one a line")
    add(
        "--sources",
        metavar="LIST",
        help="some of words,spelling,sentence,wordnet,finder,parse,vectors (default: all). "
        "Without the last two, spaCy is not needed",
    )
    add(
        "--constraint",
        choices=["complete", "co-occurrence", "type-graph"],
        default="complete",
        help="the graph in which a predicted set is connected (default: complete)",
    )
    add("--no-set-size", action="store_true", help="leave out the feature of a set's size")
    add("--epochs", type=int, metavar="N", help="at most N passes over TRAIN (default: 30)")
    add("--most-weights", type=int, metavar="N", help="prune to N conjunctions, of 2 bytes or so")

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
    add(
        "--labelled",
        type=Path,
        metavar="FILE",
        help="with --plain: add the project's own texts, with labels as in training/types.tsv",
    )
    add(
        "--articles",
        type=Path,
        metavar="FILE",
        help="with --plain: add the subjects of these documents, whose ids are their titles",
    )
    add("--workers", type=int, metavar="N", help="processes that read (one for each core)")


def _train(options: argparse.Namespace) -> int:
    from namesakes.entity_types.graph import read_graph, type_graph
    from namesakes.entity_types.typer import Settings
    from namesakes.entity_types.typer.examples import read_typed
    from namesakes.entity_types.typer.training import inventory, train_typer
    from namesakes.read.encodings import lines_of

    if options.features == "unstructured" and options.constraint != "complete":
        raise NamesakesError("--constraint needs a model of sets: --features pairs or graph")
    if options.graph and options.features != "graph" and options.constraint != "type-graph":
        raise NamesakesError("--graph is used only by --features graph or --constraint type-graph")
    inputs = (options.train, options.dev, options.graph, options.types)
    check_output(options.output, *filter(None, inputs))
    chosen = {
        "structure": options.features,
        "encoder": options.encoder and model_path(options.encoder),
        "constraint": options.constraint,
        "set_size": not options.no_set_size,
        "sources": options.sources and tuple(map(str.strip, options.sources.split(","))),
        "epochs": options.epochs,
        "most_weights": options.most_weights,
    }
    settings = Settings(**{name: value for name, value in chosen.items() if value is not None})
    train, dev = read_typed(options.train), read_typed(options.dev)
    more = lines_of(options.types) if options.types else []
    types = inventory(train, filter(None, map(str.strip, more)))
    edges = read_graph(options.graph) if options.graph else type_graph(types)
    needs_edges = options.graph or options.constraint == "type-graph"
    if needs_edges and not any(map({*types}.issuperset, edges)):
        raise NamesakesError(f"No edge of {options.graph or 'WordNet'} joins two of the types")
    train_typer(train, dev, settings, edges, types).save(options.output)
    say(f"Wrote {options.output}. Use it with: namesakes type --model {options.output} INPUT")
    return OK


def _build(options: argparse.Namespace) -> int:
    from dataclasses import fields

    from namesakes.entity_types.corpus.articles import article_mentions
    from namesakes.entity_types.corpus.build import Recipe, build_corpus
    from namesakes.training.texts import read_documents
    from namesakes.training.typed_texts import read_typed_texts

    for name in ("types", "mentions", "per_entity", "workers"):
        if (count := getattr(options, name)) is not None and count < 1:
            raise NamesakesError(f"--{name.replace('_', '-')} must be at least 1")
    if options.output.exists() and not options.output.is_dir():
        raise NamesakesError(f"{options.output} is a file, and the corpus is a folder")
    if (options.labelled or options.articles) and not options.plain:
        raise NamesakesError("--labelled and --articles need --plain, whose inventory they use")
    labelled = list(read_typed_texts(options.labelled)) if options.labelled else []
    labelled += article_mentions(read_documents(options.articles) if options.articles else ())
    recipe = Recipe(**{field.name: getattr(options, field.name) for field in fields(Recipe)})
    build_corpus(options.dumps, options.output, recipe, options.workers, labelled)
    say(f"Wrote {options.output}")
    return OK
