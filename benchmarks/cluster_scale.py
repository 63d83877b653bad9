"""Stage 2 on generated mentions.

`exact` compares the parts of a large group with clustering it whole.
`peer` times the agglomeration beside scikit-learn's, on the same groups and distances.
"""

import argparse
from itertools import pairwise

import numpy as np
import pyarrow as pa
from cluster_collection import Generator, World, one_name_world, zipf_world
from common import percent, print_table, timed

from namesakes import cluster
from namesakes.cluster.model import model_for
from namesakes.cluster.stage2_polysemy import (
    PART,
    agglomerate,
    batches,
    pair_probabilities,
    pairs_within,
)
from namesakes.evaluate.measures import b_cubed

SETTINGS = cluster.Settings()


def _world(mentions: int, one_name: bool) -> World:
    random = np.random.default_rng(0)
    return one_name_world(mentions // 200) if one_name else zipf_world(mentions, random)


def _grouped(mentions: int, one_name: bool) -> tuple[pa.Table, np.ndarray]:
    generator = Generator(_world(mentions, one_name), np.random.default_rng(1))
    chains, links, entities = generator.shard(0, mentions)
    return cluster.group(chains, links), entities


def _f1(entities: np.ndarray, assigned: pa.Table) -> float | None:
    return percent(b_cubed(entities.tolist(), assigned.sort_by("chain")["cluster"].to_pylist()).f1)


def exact(options: argparse.Namespace) -> None:
    rows = []
    for size in options.exact:
        grouped, entities = _grouped(size, True)
        row: list[object] = [f"{size:,}"]
        for part in (PART, size):
            with timed() as seconds:
                assigned = cluster.assign(grouped, SETTINGS, part=part)
            row += [_f1(entities, assigned), seconds.cpu]
        rows.append(row)
    print_table(["Mentions of one name", "B³ in parts", "CPU s", "B³ exact", "CPU s"], rows)


def peer(options: argparse.Namespace) -> None:
    from scipy.spatial.distance import squareform
    from sklearn.cluster import AgglomerativeClustering

    classifier = model_for(SETTINGS).pairs
    threshold = classifier.thresholds[1]
    theirs = AgglomerativeClustering(
        None, metric="precomputed", linkage="average", distance_threshold=1 - threshold
    )
    agglomerate(np.array([0, 1]), np.zeros(0, np.float32), np.zeros(1, np.float32))
    seconds, agreement = np.zeros(3), []
    for profiles, parts in batches(_grouped(options.size, False)[0], SETTINGS, PART):
        with timed() as features:
            pairs = pairs_within(profiles, parts)
            chances = pair_probabilities(profiles, pairs, classifier, SETTINGS).clip(0)
        with timed() as own:
            ours = agglomerate(parts, chances, np.full(len(parts) - 1, threshold))[0]
        labels, ends = np.arange(len(profiles)), pairs.left.searchsorted(parts)
        with timed() as other:
            for (start, end), (first, last) in zip(pairwise(parts), pairwise(ends), strict=True):
                if end - start > 1:
                    labels[start:end] = start + theirs.fit_predict(
                        squareform(1 - chances[first:last])
                    )
        seconds += [features.wall, own.wall, other.wall]
        agreement.append(b_cubed(labels.tolist(), ours.tolist()).f1)
    header = ["Mentions", "Pair features, s", "Ours, s", "scikit-learn, s", "Agreement, B³"]
    cells = [f"{options.size:,}", *(f"{value:.2f}" for value in seconds)]
    print_table(header, [[*cells, percent(float(np.mean(agreement)))]])


def main() -> None:
    tables = {table.__name__: table for table in (exact, peer)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=tables, help="default: all")
    parser.add_argument("--size", type=int, default=100_000)
    parser.add_argument("--exact", type=int, nargs="*", default=[2000, 8000])
    options = parser.parse_args()
    for name, table in tables.items():
        if options.only in (None, name):
            table(options)


if __name__ == "__main__":
    main()
