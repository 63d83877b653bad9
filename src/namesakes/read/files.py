"""Paths to the files that they stand for."""

import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from namesakes.read.errors import Skipped

STANDARD_INPUT = Path("-")

# What file managers leave behind, and Office's lock files.
_CLUTTER = (".ds_store", "._", "__macosx", "thumbs.db", "desktop.ini", "~$")
# A message in a Maildir is named by the time at which it came.
# A message is named by a time, a unique part and a host, which may end like any file.
_MAILDIR_MESSAGE = re.compile(r"(?:^|/)(?:cur|new)/\d{9,}(?:_\d+)?\.[^/.]+\.[^/]+$")
_MAILDIR_INDEXES = ("dovecot", "courier", "maildir", "subscriptions", ".uidvalidity")

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class File:
    path: Path  # as the user would type it
    name: str  # relative to the folder given
    source: str  # absolute


def find_files(
    paths: Iterable[Path], is_project: Callable[[Path], bool]
) -> tuple[list[File], list[Skipped]]:
    """Each file once, in an order that does not depend on that of the paths."""
    files: dict[str, File] = {}
    skipped = []
    for given in sorted(dict.fromkeys(paths), key=os.path.realpath):
        if given == STANDARD_INPUT:  # a source of its own, so that it replaces no earlier input
            files["-"] = File(given, "stdin", f"stdin-{uuid4().hex}")
            continue
        found = list(_walk(given, is_project, set()))
        if not found:
            skipped.append(Skipped(str(given), "the folder holds no files to read"))
        for path in found:
            if isinstance(path, Skipped):
                skipped.append(path)
            else:
                name = path.name if path == given else path.relative_to(given).as_posix()
                file = File(path, _as_text(name), source_of(path))
                files.setdefault(file.source, file)
    return list(files.values()), skipped


def source_of(path: Path) -> str:
    return _as_text(path.resolve().as_posix())


def is_clutter(name: str) -> bool:
    return name.lower().startswith(_CLUTTER)


def is_maildir_message(path: str) -> bool:
    return bool(_MAILDIR_MESSAGE.search(path))


def _is_maildir(folder: Path) -> bool:
    return os.path.isdir(folder / "cur")  # noqa: PTH112, which raises for a folder that is closed


def _walk(
    path: Path, is_project: Callable[[Path], bool], seen: set[Path]
) -> Iterator[Path | Skipped]:
    try:
        if path.is_file():
            yield path
        elif not path.is_dir():
            reason = "not a regular file" if path.exists() else "no such file or folder"
            yield Skipped(str(path), reason)
        elif is_project(path):
            log.info("Left out %s: it is a Namesakes project", path)
        elif path.resolve() not in seen:  # a link may lead back up
            seen.add(path.resolve())
            for child in sorted(path.iterdir()):
                if is_clutter(child.name) or (
                    child.name.startswith(_MAILDIR_INDEXES) and _is_maildir(path)
                ):
                    continue
                if child.name.startswith(".") and not _is_maildir(child):  # such as ".Sent"
                    log.info("Left out %s: it is hidden", child)
                else:
                    yield from _walk(child, is_project, seen)
    except OSError as error:
        yield Skipped(str(path), error.strerror or str(error))


def _as_text(name: str) -> str:
    """A file's name may hold bytes that are no text."""
    return os.fsencode(name).decode(errors="backslashreplace")
