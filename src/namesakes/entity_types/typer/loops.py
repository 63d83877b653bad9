"""What the typer's compiled loops share."""

import numpy as np
from numpy.typing import NDArray

from namesakes._util.compiled import Function
from namesakes._util.compiled import compiled as compile_with
from namesakes._util.ragged import Ragged

Ints = NDArray[np.int32]


def compiled(function: Function) -> Function:
    arithmetic = {"reassoc", "contract", "arcp", "afn", "nsz"}  # infinity keeps its meaning
    return compile_with(function, fastmath=arithmetic, error_model="numpy", forceinline=True)


@compiled
def row(rows: Ragged, index: int) -> Ints:
    return rows.items[rows.offsets[index] : rows.offsets[index + 1]]
