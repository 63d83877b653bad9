"""Knowledge bases that are built on first use and kept."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from namesakes._util.digests import COMMON_CODE, digest, files_digest
from namesakes._util.files import atomic, cache_folder
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Entry

if TYPE_CHECKING:
    from namesakes.kb.writer import Content

_SOURCE = "source"  # the file beside a list's index that holds the list's state and path
_VERSION = "[0-9a-f]" * 12


def version(*sources: object) -> str:
    """A part of a folder's name that changes with the sources, the code or the rules."""
    return digest(_code(), *sources)[:12]


@cache
def _code() -> str:
    return files_digest("kb", *COMMON_CODE)


def cached_kb(
    folder: Path, make: Callable[[], "list[Entry] | Content"], *, name: str
) -> KnowledgeBase:
    """Open a folder, building it first if need be. Of two builds at once, the first is kept."""
    if not folder.exists():
        from namesakes.kb.writer import entry_content, write

        made = make()
        content = entry_content(made) if isinstance(made, list) else made
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".building-", dir=folder.parent) as scratch:
            draft = write(Path(scratch, "kb"), content, name=name).folder
            try:
                draft.rename(folder)
            except OSError:
                if not folder.exists():
                    raise
    return KnowledgeBase(folder)


def cached_list(path: Path, read: Callable[[], list[Entry]]) -> KnowledgeBase:
    """The index of a list. An index holds its list's names, so those that are outdated go."""
    file = path.resolve()
    home, source = cache_folder() / "lists" / digest(os.fsencode(file))[:16], _source(file)
    folder = home / version(path.name, files_digest(file, "read"))
    for old in home.glob(_VERSION):
        if old != folder:
            shutil.rmtree(old, ignore_errors=True)
    _record(home, source)  # for a build that is killed
    kb = cached_kb(folder, read, name=path.name)
    _record(home, source)  # for one whose folder another process swept meanwhile
    return kb


def _source(file: Path) -> bytes:
    """A list's time of change and its size, and on the next line its path."""
    state = file.stat()
    return b"%d %d\n%s" % (state.st_mtime_ns, state.st_size, os.fsencode(file))


def _record(home: Path, source: bytes) -> None:
    home.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    home.mkdir(mode=0o700, exist_ok=True)
    with atomic(home / _SOURCE) as draft:
        draft.write_bytes(source)


def forget_outdated_lists() -> None:
    """Delete the indexes of lists that are edited or gone, and those that name no list."""
    lists = cache_folder() / "lists"
    for record in list(lists.glob(f"*/{_SOURCE}")):
        with suppress(OSError):  # another process may be deleting it
            source = record.read_bytes()
            file = Path(os.fsdecode(source.partition(b"\n")[2]))
            if not file.exists() or _source(file) != source:
                shutil.rmtree(record.parent)
    for folder in list(lists.glob(_VERSION)):
        shutil.rmtree(folder, ignore_errors=True)
