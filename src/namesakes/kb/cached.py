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
from namesakes._util.files import cache_folder
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Entry

if TYPE_CHECKING:
    from namesakes.kb.writer import Content

_SOURCE = "source"  # the file beside a list's index that holds the list's path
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
    source = os.fsencode(path.resolve())
    home = cache_folder() / "lists" / digest(source)[:16]
    folder = home / version(path.name, files_digest(path.resolve(), "read"))
    if not folder.exists():
        home.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        home.mkdir(mode=0o700, exist_ok=True)
        (home / _SOURCE).write_bytes(source)
    for old in home.glob(_VERSION):
        if old != folder:
            shutil.rmtree(old, ignore_errors=True)
    return cached_kb(folder, read, name=path.name)


def forget_lost_lists() -> None:
    """Delete the indexes of lists that are gone, and those that do not say whose they are."""
    lists = cache_folder() / "lists"
    for source in list(lists.glob(f"*/{_SOURCE}")):
        with suppress(OSError):  # another process may be deleting it
            if not Path(os.fsdecode(source.read_bytes())).exists():
                shutil.rmtree(source.parent)
    for folder in list(lists.glob(_VERSION)):
        shutil.rmtree(folder, ignore_errors=True)
