"""The typer's speed on wiki-types with the paper's features, against scikit-learn's."""

import resource
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from common import percent, print_table, timed
from types_common import PAPER, Corpus, typing_parser
from types_paper import decoded_a_second

from namesakes._util.ragged import Ragged
from namesakes.entity_types.typer import Typer
from namesakes.entity_types.typer.decoder import above
from namesakes.entity_types.typer.features import Features
from namesakes.entity_types.typer.measures import set_score
from namesakes.entity_types.typer.model import SHIPPED
from namesakes.entity_types.typer.scorer import numbered
from namesakes.entity_types.typer.training import Examples, fit, frequent, in_numbers

PAIRS = replace(PAPER, structure="pairs")
PAPER_SIZE = 750_000
RARE = 5  # occurrences

Table = Iterator[list[object]]


def against_scikit_learn(corpus: Corpus) -> Table:
    """Ours includes numbering, tuning and calibration; theirs is `fit` alone."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.multiclass import OneVsRestClassifier

    train, dev, test = (corpus.examples(split, PAIRS) for split in ("train", "dev", "test"))
    fit(dev, dev, corpus.types, "en", replace(PAIRS, epochs=1))  # loads the compiled loops
    with timed() as ours:
        typer = fit(train, dev, corpus.types, "en", PAIRS)
    yield ["Pair model", ours.wall, ours.cpu, percent(corpus.per_sentence(typer, "test").f1)]

    hashes, _ = frequent(train.features.indicators)

    def matrix(examples: Examples) -> object:
        found = numbered(examples.features, hashes).indicators
        return Ragged(found.offsets.astype(np.int32), found.items).matrix(len(hashes))

    def f1(scores: np.ndarray, threshold: float, examples: Examples) -> float:
        found = [[corpus.types[type] for type in row] for row in above(scores, threshold).lists()]
        return set_score(found, examples.gold).f1

    inputs = matrix(train)
    labels = in_numbers(train.gold, (), corpus.types)[0].matrix(len(corpus.types)).toarray()
    with timed() as theirs, warnings.catch_warnings(action="ignore"):
        peer = OneVsRestClassifier(LogisticRegression(solver="liblinear")).fit(inputs, labels)
    dev_scores, test_scores = (peer.decision_function(matrix(part)) for part in (dev, test))
    threshold = max(np.arange(-2.5, 0.1, 0.25), key=lambda low: f1(dev_scores, low, dev))
    yield ["scikit-learn", theirs.wall, theirs.cpu, percent(f1(test_scores, threshold, test))]
    speed = decoded_a_second(typer, corpus.scores(typer, "test"))
    print(f"Training is {theirs.cpu / ours.cpu:.1f} times as fast. Decoded a second: {speed:,.0f}")


def at_the_papers_size(corpus: Corpus) -> Table:
    """Copies of the training set. Each has rare features of its own, as new text would."""
    train, dev = corpus.examples("train", PAIRS), corpus.examples("dev", PAIRS)
    indicators = train.features.indicators
    _, places, counts = np.unique(indicators.items, return_inverse=True, return_counts=True)
    copies = -(-PAPER_SIZE // len(train.gold))
    hashes = [indicators.items ^ np.int32(copy) * (counts < RARE)[places] for copy in range(copies)]
    many = Ragged.of_sizes(np.tile(indicators.sizes, copies), np.concatenate(hashes))
    gold, nothing = [*train.gold] * copies, np.zeros(0, np.float32)
    hints, vectors = Ragged.of([()] * len(gold)), np.zeros((len(gold), 0), np.float16)
    with timed() as ours:
        large = Examples(Features(many, hints, nothing, vectors), gold)
        fit(large, dev, corpus.types, "en", PAIRS)
    yield [f"Pair model, {len(gold):,} mentions", ours.wall, ours.cpu, None]
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GB")


def prediction(corpus: Corpus, path: Path) -> None:
    mentions = corpus.mentions("dev")
    with timed() as loading:
        typer = Typer.load(path)
    typer.predict(mentions[:1])
    with timed() as predicting:
        typer.predict(mentions)
    print(
        f"{path.name}: {len(typer.types)} types, {path.stat().st_size / 1e6:.1f} MB, loads in "
        f"{loading.cpu:.2f} s, {1e6 * predicting.cpu / len(mentions):.0f} µs from text to types"
    )


def main() -> None:
    parser = typing_parser(__doc__)
    parser.add_argument("part", choices=["peer", "large", "predict"])
    parser.add_argument("--model", type=Path, default=SHIPPED, help="for predict")
    options = parser.parse_args()
    corpus = Corpus.named("wiki-types", options)
    if options.part == "predict":
        prediction(corpus, options.model)
    else:
        rows = (against_scikit_learn if options.part == "peer" else at_the_papers_size)(corpus)
        print_table(["Training", "Seconds", "CPU seconds", "Set F1"], rows)


if __name__ == "__main__":
    main()
