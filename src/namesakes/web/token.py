"""The secret that opens a project's server. It is kept, so that bookmarks go on working."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from secrets import token_urlsafe

from namesakes._util.digests import digest
from namesakes._util.files import atomic, cache_folder
from namesakes.errors import NamesakesError
from namesakes.project.folder import TOKEN, Folder

VARIABLE = "NAMESAKES_TOKEN"
_SHORTEST = 16


def token_of(folder: Folder) -> str:
    """The variable's, or else the project's own. That of a read-only project is in the cache."""
    if chosen := os.environ.get(VARIABLE, "").strip():
        if not _is_sound(chosen):
            raise NamesakesError(f"{VARIABLE} needs at least {_SHORTEST} ASCII characters")
        return chosen
    path = folder.path / TOKEN
    if folder.is_read_only:
        path = cache_folder() / "tokens" / digest(os.fsencode(folder.path.resolve()))
    with suppress(OSError, UnicodeError):
        if _is_private(path) and _is_sound(kept := path.read_text("ascii").strip()):
            return kept
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    with atomic(path) as scratch:
        scratch.write_text(token := token_urlsafe(24), "ascii")
    return token


def _is_sound(token: str) -> bool:
    return len(token) >= _SHORTEST and token.isascii()


def _is_private(path: Path) -> bool:
    """A token that others could read or have written is no secret."""
    if sys.platform == "win32":  # where a file has its folder's access list
        return True
    status = path.stat()
    return status.st_uid == os.getuid() and not status.st_mode & 0o077
