"""From the scores of single types to a set: the greedy decoder, and its connected form."""

import numpy as np
from numpy.typing import NDArray

from namesakes._util.ragged import Floats, Ragged
from namesakes.entity_types.typer.loops import Ints, compiled, row
from namesakes.entity_types.typer.set_features import Structure, add_pair_scores, growth_score

COMPLETE = Ragged.of([])  # the constraint graph that allows every set
_NO_GOLD = Ragged.of([])


def decode(scores: Floats, structure: Structure, graph: Ragged, patience: int) -> Ragged:
    """The best set that greedy search finds for each row of scores, connected in `graph`.

    The paper's decoder stops as soon as the score would fall. With `patience`, it tries that many
    further types before it goes back to its best set, since types often pay only together.
    """
    return loss_augmented(scores, structure, graph, patience, _NO_GOLD, 0.0)


def loss_augmented(
    scores: Floats, structure: Structure, graph: Ragged, patience: int, gold: Ragged, margin: float
) -> Ragged:
    """As `decode`, where a set also scores `margin` times its loss: one less its F1 with `gold`."""
    types, sizes = _greedy(scores, structure, graph, patience, gold, margin)
    return Ragged.of_sizes(sizes, types[np.arange(structure.largest) < sizes[:, None]])


def above(scores: Floats, threshold: float) -> Ragged:
    """The unstructured prediction: each type that reaches the threshold, and always the best."""
    kept = scores >= threshold
    kept[np.arange(len(scores)), scores.argmax(1)] = True
    return Ragged.of_sizes(kept.sum(1), kept.nonzero()[1].astype(np.int32))


@compiled
def _greedy(
    scores: Floats, structure: Structure, graph: Ragged, patience: int, gold: Ragged, margin: float
) -> tuple[Ints, NDArray[np.int64]]:
    count, types = scores.shape
    chosen, sizes = np.zeros((count, structure.largest), np.int32), np.zeros(count, np.int64)
    everything = np.arange(types, dtype=np.int32)
    frontier, reached = everything.copy(), np.zeros(types, np.bool_)
    gains, is_gold = np.empty(types, np.float32), np.zeros(types, np.float32)
    for index in range(count):
        gains[:] = scores[index]
        wanted = row(gold, index) if margin else gold.items[:0]
        is_gold[wanted] = 1
        reached[:] = False
        candidates, frontier_size = everything, 0
        score, best, hits = 0.0, -np.inf, 0.0
        for size in range(structure.largest):
            hit_cost = 2 * margin / (size + 1 + len(wanted))
            type, top = -1, -np.inf
            for candidate in candidates:
                gain = gains[candidate] - hit_cost * is_gold[candidate]
                if gain > top:
                    type, top = int(candidate), gain
            if type < 0:
                break
            chosen[index, size] = type
            score += gains[type] + growth_score(structure, size)
            hits += is_gold[type]
            if score - hit_cost * hits > best:
                best, sizes[index] = score - hit_cost * hits, size + 1
            elif size - sizes[index] >= patience:
                break
            gains[type] = -np.inf
            add_pair_scores(structure, type, gains)
            if len(graph.offsets) > 1:
                for neighbour in row(graph, type):
                    if not reached[neighbour]:
                        reached[neighbour], frontier[frontier_size] = True, neighbour
                        frontier_size += 1
                candidates = frontier[:frontier_size]
        is_gold[wanted] = 0
    return chosen, sizes
