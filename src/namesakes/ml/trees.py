"""Boosted trees as plain arrays: LightGBM fits them, and predicting does without it."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from namesakes._util.compiled import compiled
from namesakes.errors import NamesakesError
from namesakes.ml.weights import Arrays, training_seed

_NODE = np.dtype(
    [
        ("feature", "<i4"),  # -1 in a leaf
        ("value", "<f4"),  # a threshold, or a leaf's output
        ("left", "<i4"),
        ("right", "<i4"),
        ("missing", "<i4"),  # the child that NaN goes to
    ]
)
_FIXED_PARAMETERS = {
    "objective": "binary",
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
}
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


def _floor32(threshold: float) -> float:
    """The greatest float32 that is not above a threshold, and so splits float32 rows alike."""
    nearest = np.float32(threshold)
    return float(np.nextafter(nearest, -np.inf) if float(nearest) > threshold else nearest)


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
        weights: NDArray[np.floating] | None = None,
        **parameters: Any,
    ) -> Self:
        """`parameters` are LightGBM's."""
        try:
            import lightgbm
        except OSError as error:
            raise NamesakesError(
                "Training trees needs the OpenMP library: libgomp1 on Debian, libomp in Homebrew"
            ) from error

        parameters |= _FIXED_PARAMETERS | {"seed": training_seed()}
        examples = lightgbm.Dataset(rows, labels, weight=weights)
        return cls.from_dump(lightgbm.train(parameters, examples).dump_model())

    @classmethod
    def from_dump(cls, dump: dict[str, Any]) -> Self:
        """The forest that a LightGBM booster's `dump_model` describes."""
        nodes: list[tuple[float, ...]] = []

        def add(node: dict[str, Any]) -> int:
            if "leaf_value" in node:
                nodes.append((-1, node["leaf_value"], 0, 0, 0))
            else:
                left, right = add(node["left_child"]), add(node["right_child"])
                threshold = min(node["threshold"], np.finfo(np.float32).max.item())
                # Where training saw no NaN, LightGBM takes it for zero.
                goes_left = (
                    node["default_left"] if node["missing_type"] == "NaN" else threshold >= 0
                )
                missing = left if goes_left else right
                nodes.append((node["split_feature"], _floor32(threshold), left, right, missing))
            return len(nodes) - 1

        roots = [add(tree["tree_structure"]) for tree in dump["tree_info"]]
        return cls(np.array(nodes, _NODE), np.array(roots, np.int32))

    def log_odds(self, rows: NDArray[np.float32]) -> NDArray[np.float64]:
        rows = np.ascontiguousarray(rows, np.float32)
        sums: NDArray[np.float64] = _sum_leaves(self.nodes, self.roots, rows)
        return sums

    def to_arrays(self, name: str) -> Arrays:
        return {f"{name}_nodes": self.nodes, f"{name}_roots": self.roots}

    @classmethod
    def from_arrays(cls, arrays: Arrays, name: str) -> Self:
        return cls(arrays[f"{name}_nodes"], arrays[f"{name}_roots"])
