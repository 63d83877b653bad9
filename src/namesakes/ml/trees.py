"""Boosted trees as plain arrays: scikit-learn fits them, and predicting does without it."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from namesakes._util.compiled import compiled
from namesakes.ml.weights import Arrays

_NODE = np.dtype(
    [
        ("feature", "<i4"),  # -1 in a leaf
        ("value", "<f4"),  # a threshold, or a leaf's output
        ("left", "<i4"),
        ("right", "<i4"),
        ("missing", "<i4"),  # the child that NaN goes to
    ]
)
_BLOCK = 256  # rows, which stay in the processor's cache while all the trees pass over them


@compiled
def _sum_leaves(nodes: NDArray[Any], roots: NDArray[Any], rows: NDArray[Any]) -> NDArray[Any]:
    sums = np.zeros(len(rows))
    for start in range(0, len(rows), _BLOCK):
        for root in roots:
            for at in range(start, min(start + _BLOCK, len(rows))):
                node = nodes[root]
                while node["feature"] >= 0:
                    value = rows[at, node["feature"]]
                    if value <= node["value"]:
                        node = nodes[node["left"]]
                    else:
                        node = nodes[node["right"] if value > node["value"] else node["missing"]]
                sums[at] += node["value"]
    return sums


@dataclass(frozen=True)
class Forest:
    """A two-class model over rows of numbers, in which NaN means "not known"."""

    nodes: NDArray[Any]
    roots: NDArray[np.int32]

    @classmethod
    def fit(
        cls,
        rows: NDArray[np.float32],
        labels: NDArray[np.bool_],
        weights: NDArray[Any] | None = None,
        **options: Any,
    ) -> Self:
        """`options` are those of scikit-learn's HistGradientBoostingClassifier."""
        from sklearn.ensemble import HistGradientBoostingClassifier

        model = HistGradientBoostingClassifier(early_stopping=False, random_state=0, **options)
        model.fit(np.where(np.isnan(rows).all(axis=0), 0, rows), labels, weights)
        trees = [predictor.nodes for (predictor,) in model._predictors]
        sizes = [len(tree) for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]], dtype=np.int32)
        fitted, offsets = np.concatenate(trees), np.repeat(roots, sizes)
        leaf = fitted["is_leaf"].astype(bool)
        nodes = np.empty(len(fitted), _NODE)
        nodes["feature"] = np.where(leaf, -1, fitted["feature_idx"])
        outputs = fitted["value"] + np.where(offsets == 0, model._baseline_prediction.item(), 0)
        nodes["value"] = np.where(leaf, outputs, fitted["num_threshold"])
        nodes["left"], nodes["right"] = fitted["left"] + offsets, fitted["right"] + offsets
        nodes["missing"] = np.where(fitted["missing_go_to_left"], nodes["left"], nodes["right"])
        return cls(nodes, roots)

    def log_odds(self, rows: NDArray[np.float32]) -> NDArray[np.float64]:
        rows = np.ascontiguousarray(rows, np.float32)
        sums: NDArray[np.float64] = _sum_leaves(self.nodes, self.roots, rows)
        return sums

    def to_arrays(self, name: str) -> Arrays:
        return {f"{name}_nodes": self.nodes, f"{name}_roots": self.roots}

    @classmethod
    def from_arrays(cls, arrays: Arrays, name: str) -> Self:
        return cls(arrays[f"{name}_nodes"], arrays[f"{name}_roots"])
