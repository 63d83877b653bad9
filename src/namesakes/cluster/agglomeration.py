"""Average-link agglomerative clustering of many small parts at once."""

from typing import Any

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from namesakes._util.compiled import compiled
from namesakes._util.ragged import Floats, Ints, offsets_of, owners, ranks

NEVER = -np.inf  # as a pair's probability: no cluster may hold both


def all_pairs(parts: Ints) -> tuple[Ints, Ints]:
    """Every pair of rows within each part, in the order in which `agglomerate` reads them."""
    rows = np.arange(parts[0], parts[-1])
    offsets = offsets_of(np.repeat(parts[1:], np.diff(parts)) - rows - 1)
    left = rows[owners(offsets)]
    return left, left + 1 + ranks(offsets)


@compiled
def _cluster(means: Any, threshold: float, labels: Ints) -> None:
    """Fills `labels` by the nearest-neighbour chain algorithm, which takes quadratic time."""
    count = len(labels)
    sizes = np.ones(count)  # 0 once a cluster is absorbed or complete
    trail, depth = np.zeros(count, np.int64), 0
    for start in range(count):
        while sizes[start] > 0:
            if depth == 0:
                trail[0], depth = start, 1
            last = trail[depth - 1]
            nearest = trail[depth - 2] if depth > 1 else -1
            best = means[last, nearest] if depth > 1 else threshold
            for other in range(count):
                if means[last, other] > best and sizes[other] > 0 and other != last:
                    nearest, best = other, means[last, other]
            if nearest < 0:
                sizes[last], depth = 0, 0
            elif depth == 1 or nearest != trail[depth - 2]:
                trail[depth], depth = nearest, depth + 1
            else:
                kept, gone = min(last, nearest), max(last, nearest)
                share = sizes[kept] / (sizes[kept] + sizes[gone])
                for other in range(count):
                    mean = share * means[kept, other] + (1 - share) * means[gone, other]
                    means[kept, other] = means[other, kept] = mean
                    if labels[other] == gone:
                        labels[other] = kept
                sizes[kept], sizes[gone], depth = sizes[kept] + sizes[gone], 0, depth - 2


@compiled
def agglomerate(parts: Ints, probabilities: Floats, thresholds: Floats) -> tuple[Ints, Floats]:
    """Merges while the mean probability between two clusters is above the part's threshold.

    That is the paper's mean distance under tau. Gives each row's cluster, as its first row,
    and the row's mean probability with the rest of that cluster, or 1 if it is alone.
    """
    clusters = np.zeros(parts[-1], np.int64)
    sums, others = np.zeros(parts[-1], np.float32), np.zeros(parts[-1], np.int64)
    read = 0
    for part in range(len(parts) - 1):
        start, count = parts[part], parts[part + 1] - parts[part]
        means, at = np.zeros((count, count)), read
        for i in range(count):
            clusters[start + i] = i
            for j in range(i + 1, count):
                means[i, j] = means[j, i] = probabilities[at]
                at += 1
        _cluster(means, thresholds[part], clusters[start : start + count])
        for i in range(start, start + count):
            for j in range(i + 1, start + count):
                if clusters[i] == clusters[j]:
                    sums[i], sums[j] = sums[i] + probabilities[read], sums[j] + probabilities[read]
                    others[i], others[j] = others[i] + 1, others[j] + 1
                read += 1
            clusters[i] += start
            sums[i] = sums[i] / others[i] if others[i] else 1
    return clusters, sums


def components(count: int, left: Ints, right: Ints) -> Ints:
    """For each of `count` rows, a label that it shares with the rows that edges lead to."""
    graph = coo_array((np.ones(len(left), bool), (left, right)), (count, count))
    labels: Ints = connected_components(graph, directed=False)[1].astype(np.int64)
    return labels
