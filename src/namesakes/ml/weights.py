"""The file format of weights: NumPy archives with a version, never pickles."""

from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from namesakes.errors import NamesakesError

FORMAT = 1
WEIGHTS = Path(__file__).parents[1] / "weights"

Arrays = dict[str, NDArray[Any]]


def save_weights(path: Path, arrays: Arrays) -> None:
    with path.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, format=FORMAT, **arrays)


def load_weights(path: Path) -> Arrays:
    try:
        with np.load(path, allow_pickle=False) as archive:
            arrays: Arrays = dict(archive)
    except OSError as error:
        raise NamesakesError(f"The model {path} cannot be read: {error.strerror}") from error
    except (ValueError, EOFError, TypeError, BadZipFile) as error:
        raise NamesakesError(f"{path} is not a model, or is damaged") from error
    if arrays.pop("format", None) != FORMAT:
        raise NamesakesError(f"{path} is not a model of format {FORMAT}; train it again")
    return arrays
