"""Why an input could not be used."""

import zlib
from dataclasses import dataclass


class Unreadable(Exception):
    """A file, or the rest of it, cannot be read. The message names the cause."""


@dataclass(frozen=True, slots=True)
class Skipped:
    """An input that could not be used."""

    where: str
    reason: str

    def __str__(self) -> str:
        return f"{self.where}: {self.reason}"


READ_ERRORS = (Unreadable, OSError, EOFError, zlib.error)


def cause(error: Exception) -> str:
    """One of `READ_ERRORS`, in words for the user."""
    if isinstance(error, Unreadable):
        return str(error)
    return getattr(error, "strerror", None) or f"the gzip data is damaged or cut off ({error})"
