"""The typing paper's table 3 and figures 1 and 3, its ablations, and the decoder's check."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from time import process_time
from timeit import repeat

import numpy as np
from common import percent, print_table
from types_common import PAPER, Corpus, typing_parser
from types_exhaustive import exhaustive

from namesakes.entity_types.typer import Settings, Typer
from namesakes.entity_types.typer.decoder import COMPLETE, decode
from namesakes.entity_types.typer.measures import set_score
from namesakes.entity_types.typer.set_features import constraint_graph
from namesakes.entity_types.typer.settings import CONSTRAINTS
from namesakes.entity_types.typer.training import Tuner, in_numbers

Table = Iterator[list[object]]
SIZES = [1, 2, 3, 4, 5, 6, 8, 10, 12]
FREQUENCIES = [0, 300, 500, 1000, 2000, 4000, 10**9]
SMALL, CHECKED = 12, 1000  # types in the small inventories, and mentions


def table_3(corpus: Corpus, settings: Settings, split: str) -> Table:
    unstructured = corpus.typer(settings, structure="unstructured")
    typers = {
        "Unstructured, threshold 0": replace(unstructured, threshold=0.0),
        "Unstructured, tuned": unstructured,
        "+ Pairs": corpus.typer(settings, structure="pairs"),
        "+ Graph": corpus.typer(settings),
    }
    for name, typer in typers.items():
        scores = (*corpus.per_entity(typer, split), *corpus.per_sentence(typer, split))
        yield [name, *map(percent, scores)]


def pair_gain(corpus: Corpus, settings: Settings, split: str) -> Table:
    """Pairs can mend only a set whose types do not fit together."""
    gold = [mention.types for mention in corpus.mentions(split)]
    typers = (corpus.typer(settings, structure=name) for name in ("unstructured", "pairs"))
    plain, paired = (typer.named(corpus.scores(typer, split)) for typer in typers)
    gains = np.array(
        [
            100 * (set_score([after], [true]).f1 - set_score([before], [true]).f1)
            for before, after, true in zip(plain, paired, gold, strict=True)
        ]
    )
    known = {frozenset(mention.types) for mention in corpus.mentions("train")}
    seen = np.array([frozenset(types) in known for types in plain])
    parts = {"Any": gains, "Occurs in training": gains[seen], "Does not": gains[~seen]}
    for name, part in parts.items():
        error = part.std() / np.sqrt(len(part))
        yield [name, percent(len(part) / len(gains)), f"{part.mean():.2f} ± {error:.2f}"]


def ablations(corpus: Corpus, settings: Settings, split: str) -> Table:
    """Each decoder gets its own threshold."""
    typer = corpus.typer(settings)
    train = [mention.types for mention in corpus.mentions("train")]
    gold, links = in_numbers(train, corpus.edges, corpus.types)
    typers = {
        f"Connected in: {name}": replace(
            typer, constraint=constraint_graph(name, gold, len(corpus.types), links)
        )
        for name in CONSTRAINTS
    }
    typers["Stops at the first fall"] = replace(typer, settings=replace(settings, patience=0))
    typers["No set-size feature"] = corpus.typer(settings, set_size=False)
    tuner = Tuner([mention.types for mention in corpus.mentions("dev")], corpus.types)
    for name, changed in typers.items():
        tuned, _ = tuner.tuned(changed, corpus.scores(changed, "dev"))
        speed = decoded_a_second(tuned, corpus.scores(tuned, split))
        yield [name, percent(corpus.per_sentence(tuned, split).f1), f"{round(speed, -4):,.0f}"]


def decoded_a_second(typer: Typer, scores: np.ndarray) -> float:
    return len(scores) / min(repeat(lambda: typer.decode(scores), timer=process_time, number=1))


def exactness(corpus: Corpus, settings: Settings, split: str) -> Table:
    typer = corpus.typer(settings)
    scores = corpus.scores(typer, split)[:CHECKED] - np.float32(typer.threshold)
    inventories = {
        f"The {SMALL} commonest types": np.tile(np.arange(SMALL), (len(scores), 1)),
        f"Each mention's {SMALL} best types": (-scores).argsort(1)[:, :SMALL],
    }
    for name, kept in inventories.items():
        limited = np.full_like(scores, -np.inf)
        np.put_along_axis(limited, kept, np.take_along_axis(scores, kept, 1), 1)
        best = [exhaustive(a, typer.structure, b) for a, b in zip(scores, kept, strict=True)]
        exact = []
        for patience in (0, settings.patience):
            found = decode(limited, typer.structure, COMPLETE, patience).lists()
            exact.append(np.mean([sorted(a) == b for a, b in zip(found, best, strict=True)]))
        yield [name, *map(percent, exact)]


def figure_1(corpus: Corpus) -> list[object]:
    sizes = np.array([len(mention.types) for mention in corpus.mentions("train")])
    return [corpus.name, *(percent(np.mean(sizes <= size)) for size in SIZES), sizes.mean()]


def figure_3(corpus: Corpus, settings: Settings, split: str) -> Table:
    typer, mentions = corpus.typer(settings), corpus.mentions(split)
    predicted = typer.named(corpus.scores(typer, split))
    frequency = Counter(type for mention in corpus.mentions("train") for type in mention.types)
    hits, claims = Counter[str](), Counter[str]()
    for found, mention in zip(predicted, mentions, strict=True):
        hits.update(found.keys() & mention.types)
        claims.update([*found, *mention.types])
    for low, high in pairwise(FREQUENCIES):
        band = [type for type in claims if low <= frequency[type] < high]
        if f1 := sorted((200 * hits[type] / claims[type], type) for type in band):
            ends = (f"{score:.0f} ({type})" for score, type in (f1[0], f1[-1]))
            yield [f"{low:,}+", len(band), float(np.median([score for score, _ in f1])), *ends]


def main() -> None:
    parser = typing_parser(__doc__)
    parser.add_argument("corpus", help="wiki-types, or a folder from `train type-corpus`")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument(
        "--all-features",
        action="store_true",
        help="no ablations or figures, with the default sources",
    )
    options = parser.parse_args()
    corpus = Corpus.named(options.corpus, options)
    given = corpus, Settings() if options.all_features else PAPER, options.split
    header = ["Features", "Entity P", "R", "F1", "Sentence P", "R", "F1"]
    print_table(header, table_3(*given), "Table 3")
    header = ["The unstructured set", "Mentions, %", "Gain and standard error"]
    print_table(header, pair_gain(*given), "Where pairs gain")
    if options.all_features:
        return
    print_table(["Model", "Set F1", "Decoded a second"], ablations(*given), "Ablations")
    header = ["Inventory", "Stops at the first fall", "With patience"]
    print_table(header, exactness(*given), "Exact decoding, %")
    header = ["Corpus", *(f"≤ {size}" for size in SIZES), "Mean"]
    print_table(header, map(figure_1, (corpus, Corpus.named("ufet", options))), "Figure 1")
    header = ["Training mentions", "Types", "Median F1", "Worst", "Best"]
    print_table(header, figure_3(*given), "Figure 3")


if __name__ == "__main__":
    main()
