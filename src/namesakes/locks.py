"""One process at a time."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from namesakes.errors import BusyError, NamesakesError


@contextmanager
def locked(path: Path, busy: str, patience: float = 0) -> Iterator[None]:
    """Hold a lock file, or fail with the message `busy` after some seconds of waiting.

    SQLite's lock works on every system, and ends with the process however that dies.
    """
    if not path.exists():
        path.touch(0o600)
    with closing(sqlite3.connect(path, timeout=patience)) as lock:
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise BusyError(busy) from error
            raise NamesakesError(f"Cannot write into {path.parent}: {error}") from error
        yield
