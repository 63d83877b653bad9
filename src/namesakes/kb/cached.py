"""Knowledge bases that are built on first use and kept."""

import os
import shutil
import weakref
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, ExitStack, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from namesakes._util.digests import COMMON_CODE, digest, files_digest
from namesakes._util.files import cache_folder, locked
from namesakes.errors import NamesakesError
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Entry

if TYPE_CHECKING:
    from namesakes.kb.writer import Content

# In the folder of each list: its index, its path, and the lock that its readers share.
_INDEX, _SOURCE, _IN_USE = "index", "source", "use.lock"
_PATIENCE = 60  # seconds
_BUSY = "Another process is holding the cached indexes of lists. Try again."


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
    """The index of a list, which no process deletes while the returned object lives."""
    file = path.resolve()
    state = _state(file)
    home = _lists() / f"{state}-{version(path.name, files_digest(file, 'read'))}"
    home.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with ExitStack() as in_use:
        with _turn():
            home.mkdir(mode=0o700, exist_ok=True)
            in_use.enter_context(locked(home / _IN_USE, _BUSY, shared=True))
            if not (home / _INDEX).exists():
                (home / _SOURCE).write_bytes(os.fsencode(file))
        _delete(other for other in home.parent.glob(f"{state}-*") if other != home)
        kb = cached_kb(home / _INDEX, read, name=path.name)
        weakref.finalize(kb, in_use.pop_all().close)
    return kb


def forget_outdated_lists() -> None:
    """An index holds its list's names. So delete it once the list is edited or gone."""
    _delete(home for home in _lists().glob("*/") if not _is_current(home))


def _lists() -> Path:
    return cache_folder() / "lists"


def _state(file: Path) -> str:
    status = file.stat()
    return digest(os.fsencode(file), status.st_mtime_ns, status.st_size)[:16]


def _is_current(home: Path) -> bool:
    try:
        return home.name.startswith(_state(Path(os.fsdecode((home / _SOURCE).read_bytes()))))
    except OSError:
        return False


def _turn() -> AbstractContextManager[None]:
    """Held to open or delete an index, so that no lock is taken on a file that is about to go."""
    return locked(_lists() / "turn.lock", _BUSY, _PATIENCE)


def _delete(homes: Iterable[Path]) -> None:
    """Those that are not in use."""
    for home in list(homes):
        with suppress(OSError, NamesakesError), _turn():
            with locked(home / _IN_USE, _BUSY):
                pass  # Windows deletes no open file
            shutil.rmtree(home)
