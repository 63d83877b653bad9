"""The file format of weights: NumPy archives with a version, never pickles."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from namesakes.errors import NamesakesError

WEIGHTS = Path(__file__).parents[1] / "weights"

Arrays = dict[str, NDArray[Any]]


def advise_retraining(path: Path, command: str) -> None:
    note = "%s has another version's features. It works, but retraining will do better: %s"
    logging.getLogger(__name__).warning(note, path, f"`namesakes train {command}`")


def save_weights(path: Path, arrays: Arrays, format: int = 1) -> None:
    with path.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, format=format, **arrays)


def load_weights(path: Path, migrations: Sequence[Callable[[Arrays], Arrays]] = ()) -> Arrays:
    """A file's arrays in their newest format. The first migration turns format 1 into 2."""
    try:
        with np.load(path, allow_pickle=False) as archive:
            arrays: Arrays = dict(archive)
    except OSError as error:
        raise NamesakesError(f"The model {path} cannot be read: {error.strerror}") from error
    except (ValueError, EOFError, TypeError, BadZipFile) as error:
        raise NamesakesError(f"{path} is not a model, or is damaged") from error
    format = arrays.pop("format", np.array(0)).tolist()
    if format not in range(1, len(migrations) + 2):
        raise NamesakesError(f"{path} is not a model of a format that this version reads")
    for migrate in migrations[int(format) - 1 :]:
        arrays = migrate(arrays)
    return arrays
