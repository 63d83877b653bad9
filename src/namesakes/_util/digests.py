"""Hashes that name work by what made it."""

from hashlib import file_digest
from pathlib import Path

from xxhash import xxh3_128

# The code and rules that every stage builds on.
COMMON_CODE = ("_util", "language", "ml", "names", "resources", "text")

_PACKAGE = Path(__file__).parents[1]


def digest(*parts: object) -> str:
    """A hash of values whose `repr` is the same in every process."""
    return xxh3_128(repr(parts).encode()).hexdigest()


def files_digest(*paths: str | Path) -> str:
    """A hash of the content of files and folders. Relative paths start at this package."""
    total = xxh3_128()
    for path in map(_PACKAGE.joinpath, paths):
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if "__pycache__" not in file.parts and not file.is_dir():
                with file.open("rb") as stream:
                    file_digest(stream, lambda: total)
    return total.hexdigest()
