"""Where a document came from: its file's absolute path, then each step into that file.

A mark that no name holds stands before each step, so a source begins only those of its own parts.
"""

from collections.abc import Iterator

_STEP = "\x1f"


def part_of(source: str, suffix: str) -> str:
    """The source of a sheet, row, message or attachment, such as ":7" or "/report.pdf"."""
    return source + _STEP + suffix


def parts_of(source: str) -> slice:
    """The range of its parts' sources, at any depth."""
    return slice(source + _STEP, source + chr(ord(_STEP) + 1))


def holders(source: str) -> Iterator[tuple[str, str]]:
    """The file first and the source itself last, each with the suffix that leads on from it."""
    steps = source.split(_STEP)
    for size in range(1, len(steps) + 1):
        yield _STEP.join(steps[:size]), "".join(steps[size:])


def stem(id: str, source: str) -> tuple[str, str, str]:
    """What to change if an id is taken, the path that it is from, and the rest of the id.

    That is the name of its file, or all of an id that a table gave it.
    """
    file, suffix = next(holders(source))
    if id.endswith(suffix):
        return id.removesuffix(suffix), file, suffix
    return id, file + suffix, ""
