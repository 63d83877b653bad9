"""The file format of weights: NumPy archives with a version, never pickles."""

import json
import logging
import os
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np
from numpy.typing import NDArray

from namesakes.errors import NamesakesError

# The recipe sets both variables for each of its steps.
WEIGHTS_VARIABLE, SEED_VARIABLE = "NAMESAKES_WEIGHTS", "NAMESAKES_SEED"
WEIGHTS = Path(os.environ.get(WEIGHTS_VARIABLE) or Path(__file__).parents[1] / "weights").absolute()

Arrays = dict[str, NDArray[Any]]


def advise_retraining(path: Path, command: str) -> None:
    note = "%s has another version's features. It works, but retraining will do better: %s"
    logging.getLogger(__name__).warning(note, path, f"`namesakes train {command}`")


def training_seed() -> int:
    """The seed of the random choices in training."""
    return int(os.environ.get(SEED_VARIABLE, 0))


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
    except (ValueError, EOFError, TypeError, BadZipFile, zlib.error) as error:
        raise NamesakesError(f"{path} is not a model, or is damaged") from error
    format = arrays.pop("format", np.array(0)).tolist()
    if format not in range(1, len(migrations) + 2):
        raise NamesakesError(f"{path} is not a model of a format that this version reads")
    for migrate in migrations[int(format) - 1 :]:
        arrays = migrate(arrays)
    return arrays


def write_manifest(path: Path, manifest: dict[str, Any]) -> None:
    """Record how a file of weights was made, as JSON in its archive's comment."""
    with ZipFile(path, "a") as archive:
        archive.comment = json.dumps(manifest, indent=1).encode()


def read_manifest(path: Path) -> dict[str, Any]:
    """How the recipe made a file of weights. Empty for any other file, or a damaged one."""
    with suppress(FileNotFoundError, BadZipFile, ValueError, zlib.error), ZipFile(path) as archive:
        if archive.comment and archive.testzip() is None:
            return dict(json.loads(archive.comment))
    return {}


def checksums(path: Path) -> list[tuple[str, int]]:
    """The name and checksum of each array in a file of weights, whatever its manifest says."""
    with ZipFile(path) as archive:
        return [(member.filename, member.CRC) for member in archive.infolist()]
