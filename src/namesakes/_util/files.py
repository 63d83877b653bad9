"""The cache folder, atomic writes and lock files."""

import errno
import os
import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import platformdirs

from namesakes.errors import BusyError, NamesakesError

PARTIAL = ".partial"


def cache_folder() -> Path:
    """The user's cache: language models, the starter knowledge base, downloads.

    With no home to write into, as in many containers, it lies in the temporary folder.
    """
    if chosen := os.environ.get("NAMESAKES_CACHE"):
        return Path(chosen)
    with suppress(OSError, RuntimeError):  # the second, if the user has no home at all
        folder = platformdirs.user_cache_path("namesakes").expanduser()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder
    return _temporary_cache()


def _temporary_cache() -> Path:
    """It holds the user's lists and code that we run, so nobody else may have made it."""
    if sys.platform == "win32":  # where each user has a temporary folder
        return Path(tempfile.gettempdir(), "namesakes")
    folder = Path(tempfile.gettempdir(), f"namesakes-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    if status.st_uid != os.getuid() or status.st_mode & 0o077:
        raise NamesakesError(
            f"The home folder cannot be written, and {folder} is not private. "
            "Set NAMESAKES_CACHE to a folder of your own."
        )
    return folder


@contextmanager
def needing_room(folder: Path) -> Iterator[None]:
    """A write to a full disk names no file, so name the folder."""
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        cause = os.strerror(error.errno)
        raise NamesakesError(f"There is no room to write into {folder}: {cause}") from error


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """A scratch file, private to the user, that becomes `path` when the block ends well."""
    path.parent.mkdir(mode=0o700, exist_ok=True)
    handle, name = tempfile.mkstemp(PARTIAL, dir=path.parent)
    os.close(handle)
    scratch = Path(name)
    try:
        with needing_room(path.parent):
            yield scratch
            with scratch.open("r+b") as written:
                os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def locked(path: Path, busy: str, patience: float = 0, shared: bool = False) -> Iterator[None]:
    """Hold a lock file, or fail with the message `busy` after some seconds of waiting.

    Many may hold it `shared`. SQLite's lock works on every system, and ends with the process.
    """
    if not path.exists():
        path.touch(0o600)
    begin = "BEGIN; SELECT * FROM sqlite_master" if shared else "BEGIN EXCLUSIVE"
    with closing(sqlite3.connect(path, timeout=patience, check_same_thread=False)) as lock:
        try:
            lock.executescript(f"PRAGMA journal_mode = OFF; {begin}")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise BusyError(busy) from error
            raise NamesakesError(f"Cannot write into {path.parent}: {error}") from error
        yield
