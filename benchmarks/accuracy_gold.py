"""Linking and clustering on the sets in which every mention is labelled."""

import argparse
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from accuracy_errors import cluster_errors, link_errors, span_errors
from accuracy_runs import run_given, run_raw
from accuracy_sets import CONFIDENT, Cells, Row, measuring_set, share
from baselines import name_baseline, prior_baseline
from common import percent, sample_kb

from namesakes.evaluate import Score
from namesakes.evaluate.measures import b_cubed_by_mention
from namesakes.evaluate.scoring import Pair, align, by_part, clusterings, score_pairs

BILINGUAL = "bilingual-news.dev"
COMPARED = ["reuters-128", "meantime:en", f"{BILINGUAL}:en"]
SYSTEMS = {
    "Inductive (default)": {},
    "Deductive": {"mode": "deductive"},
    "Without links as features": {"link_features": False},
    "Unweighted votes": {"weighted_votes": False},
    "Favouring precision": {"favour_precision": True},
    "No clustering": {"mode": "link"},
}

InHalf = Callable[[Pair], bool]


def b_cubed(pairs: Sequence[Pair], in_half: InHalf, *, plus: bool = False) -> Score:
    """B³ or B³+ of a half's mentions. A merge with the other half's still costs."""
    credited = [pair.is_right for pair in pairs] if plus else None
    return b_cubed_by_mention(*clusterings(pairs), credited).mean(list(map(in_half, pairs)))


def f1(pairs: Sequence[Pair], in_half: InHalf, *, plus: bool = False) -> float:
    return percent(b_cubed(pairs, in_half, plus=plus).f1)


def accuracy(pairs: Sequence[Pair], in_half: InHalf) -> float | None:
    return share(pair.is_right for pair in filter(in_half, pairs))


def linking_cells(
    pairs: Sequence[Pair], prior: Sequence[Pair], names: Sequence[Pair], in_half: InHalf
) -> Cells:
    half = list(filter(in_half, pairs))
    compared = [pair for pair in half if pair.gold.kb and "refined" in pair.gold.peers]
    confident = [pair for pair in half if pair.system.kb and pair.system.confidence >= CONFIDENT]
    return {
        "Mentions": len(half),
        "Accuracy": accuracy(pairs, in_half),
        "Prior": accuracy(prior, in_half),
        "B³+": f1(pairs, in_half, plus=True),
        "Prior B³+": f1(prior, in_half, plus=True),
        "B³": f1(pairs, in_half),
        "Name B³": f1(names, in_half),
        "Right at 0.9": accuracy(confident, in_half),
        "On ReFinED's": accuracy(compared, in_half),
        "ReFinED": share(pair.gold.peers["refined"] for pair in compared),
    }


def linking_rows(name: str, options: argparse.Namespace) -> Iterator[Row]:
    labelled = measuring_set(name, options)
    gold, is_read = labelled.gold, labelled.is_read
    runs = (
        run_given(gold, options, kb="sample"),
        prior_baseline(gold, sample_kb(options)),
        name_baseline(gold),
    )
    sides = [by_part(align(gold, mentions)) for mentions in runs]

    def cells(part: str) -> dict[str, Cells]:
        return labelled.by_half(partial(linking_cells, *(side[part] for side in sides)))

    pairs = sides[0]["all"]
    yield Row(name, cells("all"), link_errors(pairs, is_read) | cluster_errors(pairs, is_read))
    for lang in sorted(sides[0].keys() - {"all", "people"}):
        yield Row(f"{name}, {lang}", cells(lang))


def clustering_rows(name: str, options: argparse.Namespace) -> Iterator[Row]:
    labelled = measuring_set(name, options)
    pairs = align(labelled.gold, run_given(labelled.gold, options, kb="none"))
    names = align(labelled.gold, name_baseline(labelled.gold))

    def cells(in_half: InHalf) -> Cells:
        ours = map(percent, b_cubed(pairs, in_half))
        return {
            "Mentions": sum(map(in_half, pairs)),
            **dict(zip(("Precision", "Recall", "B³"), ours, strict=True)),
            "Name B³": f1(names, in_half),
        }

    yield Row(name, labelled.by_half(cells), cluster_errors(pairs, labelled.is_read))


def raw_rows(name: str, options: argparse.Namespace) -> Iterator[Row]:
    labelled = measuring_set(name, options)

    def cells(pairs: Sequence[Pair], in_half: InHalf) -> Cells:
        scores = score_pairs(list(filter(in_half, pairs)), links=False)
        return {"Span F1": percent(scores.spans.f1), "End-to-end B³": f1(pairs, in_half)}

    pairs = align(labelled.gold, run_raw(labelled.gold, options))
    errors = span_errors(pairs, labelled.is_read) | cluster_errors(pairs, labelled.is_read)
    for part, its in by_part(pairs).items():
        halves = labelled.by_half(partial(cells, its))
        yield Row(name, halves, errors) if part == "all" else Row(f"{name}, {part}", halves)
    pairs = align(labelled.gold, run_raw(labelled.gold, options, kb="sample"))
    yield Row(f"{name}, with the sample", labelled.by_half(partial(cells, pairs)))


def mode_rows(system: str, options: argparse.Namespace) -> Iterator[Row]:
    """B³+ of one of the systems that Monahan et al. compare, with a column for each set."""
    cells = {}
    for name in COMPARED:
        labelled = measuring_set(name, options)
        mentions = run_given(labelled.gold, options, kb="sample", **SYSTEMS[system])
        scores = labelled.by_half(partial(f1, align(labelled.gold, mentions), plus=True))
        for half, value in scores.items():
            cells.setdefault(half, {})[name] = value
    yield Row(system, cells)


def route_rows(route: str, options: argparse.Namespace) -> Iterator[Row]:
    """The accuracy of one route on the Chinese mentions, without and with clustering."""
    labelled, chinese = measuring_set(BILINGUAL, options), {}
    translator = None if route == "native" else options.translator
    for column, mode in ("The linker alone", "link"), ("With clustering", "inductive"):
        choices = {"kb": "sample", "mode": mode, "route": route, "translator": translator}
        mentions = run_given(labelled.gold, options, **choices)
        chinese[column] = by_part(align(labelled.gold, mentions))["zh"]
    yield Row(
        route, labelled.by_half(lambda half: {c: accuracy(p, half) for c, p in chinese.items()})
    )
