"""`namesakes train typer`."""

import argparse
from pathlib import Path

from namesakes.cli import OK, Subparsers
from namesakes.cli.output import check_output
from namesakes.cli.terminal import say
from namesakes.errors import NamesakesError


def register(subparsers: Subparsers) -> None:
    """Add to the subcommands of `train`."""
    summary = "a model of fine types, for `type --model`"
    parser = subparsers.add_parser("typer", help=summary, description=f"Train {summary}")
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
        help="some of words,spelling,sentence,wordnet,parse,vectors (default: all). "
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
    parser.set_defaults(handler=_train)


def _train(options: argparse.Namespace) -> int:
    from namesakes.entity_types.graph import read_graph, type_graph
    from namesakes.entity_types.typer import Settings
    from namesakes.entity_types.typer.examples import read_typed
    from namesakes.entity_types.typer.training import inventory, train_typer

    if options.features == "unstructured" and options.constraint != "complete":
        raise NamesakesError("--constraint needs a model of sets: --features pairs or graph")
    if options.graph and options.features != "graph" and options.constraint != "type-graph":
        raise NamesakesError("--graph is used only by --features graph or --constraint type-graph")
    inputs = (options.train, options.dev, options.graph, options.types)
    check_output(options.output, *filter(None, inputs))
    chosen = {
        "structure": options.features,
        "encoder": options.encoder and _from_anywhere(options.encoder),
        "constraint": options.constraint,
        "set_size": not options.no_set_size,
        "sources": options.sources and tuple(map(str.strip, options.sources.split(","))),
        "epochs": options.epochs,
        "most_weights": options.most_weights,
    }
    settings = Settings(**{name: value for name, value in chosen.items() if value is not None})
    train, dev = read_typed(options.train), read_typed(options.dev)
    types = inventory(train, _lines(options.types) if options.types else ())
    edges = read_graph(options.graph) if options.graph else type_graph(types)
    needs_edges = options.graph or options.constraint == "type-graph"
    if needs_edges and not any(map({*types}.issuperset, edges)):
        raise NamesakesError(f"No edge of {options.graph or 'WordNet'} joins two of the types")
    train_typer(train, dev, settings, edges, types).save(options.output)
    say(f"Wrote {options.output}. Use it with: namesakes type --model {options.output} INPUT")
    return OK


def _from_anywhere(encoder: str) -> str:
    """The model will be used from other folders than this one."""
    return str(Path(encoder).resolve()) if Path(encoder).is_dir() else encoder


def _lines(path: Path) -> list[str]:
    try:
        return [*filter(None, map(str.strip, path.read_text("utf-8-sig").splitlines()))]
    except UnicodeError as error:
        raise NamesakesError(f"{path} is not text in UTF-8") from error
