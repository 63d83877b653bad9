"""Where a document came from: its file's absolute path, then each step into that file.

A mark that no name holds stands before each step, so a source begins only those of its own parts.
"""

import re
from collections.abc import Iterator
from uuid import uuid4

_STEP = "\x1f"
_NUMBER = re.compile(":[0-9]+")
_UPLOAD = "upload-"
UPLOADS = slice(_UPLOAD, "upload.")  # the range of the sources of uploaded files and their parts


def upload_source(name: str) -> str:
    """Each upload has its own, since two may have one name."""
    return f"{_UPLOAD}{uuid4().hex}/{name.replace(_STEP, ' ')}"


def is_upload(source: str) -> bool:
    return source.startswith(_UPLOAD)


def file_of(source: str) -> str:
    return source.partition(_STEP)[0]


def suffix_of(source: str) -> str:
    """All its steps, as they end an id that was made from it."""
    return source.partition(_STEP)[2].replace(_STEP, "")


def parent(source: str) -> str:
    """What it is a part of. A file is its own."""
    return source.rpartition(_STEP)[0] or source


def table_of(id: str, source: str) -> str | None:
    """The name of the table that gave a row its id, as such an id does not tell it."""
    _, slash, name = file_of(source).replace("\\", "/").rpartition("/")
    is_told = id.endswith(suffix_of(source))
    return name + suffix_of(parent(source)) if slash and not is_told else None


def row_of(id: str, source: str) -> str | None:
    """The source of the numbered row or message that a document is, or is attached to.

    A sheet may have a number as its name, and then numbered rows or rows with ids follow.
    """
    steps = source.split(_STEP)
    for at, step in enumerate(steps[1:], 1):
        rest = steps[at + 1 :]
        is_sheet = rest and (
            rest[0].startswith(":") or (len(rest) == 1 and not id.endswith(rest[0]))
        )
        if _NUMBER.fullmatch(step) and not is_sheet:
            return _STEP.join(steps[: at + 1])
    return None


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
    file, suffix = file_of(source), suffix_of(source)
    if id.endswith(suffix):
        return id.removesuffix(suffix), file, suffix
    return id, file + suffix, ""
