"""Why an input cannot be used, and the limits on its size, which docs/files.md states."""

import zlib
from dataclasses import dataclass
from typing import BinaryIO

MOST_CHARACTERS = 60_000_000  # of a document, a line or a cell
MOST_BYTES = 500_000_000  # of what is read whole, once unpacked
MOST_DEPTH = 10  # of attachments and archives within one another
MOST_MEMBERS = 100_000  # files in an archive, with those of the archives in it
MOST_GROWTH = 100  # times its own size, to which an archive may unpack if that is over MOST_BYTES
MOST_PAGES = 10_000  # of a TIFF file
MOST_MEMORY = 4_000_000_000  # to parse one file in a second process, or to read one page by OCR
MOST_SECONDS = 300  # likewise; and to unpack an archive, for each MOST_BYTES that it may hold

_BLOCK = 1 << 20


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


def check_size(size: int, most: int = MOST_BYTES) -> None:
    if size > most:
        raise Unreadable(too_large(most))


def too_large(most: int) -> str:
    return f"unpacked, it is over the limit of {most / 1e6:,.0f} MB; split it"


def too_slow(seconds: float) -> str:
    return f"it takes over the limit of {seconds:,} seconds to read"


def check_length(characters: int) -> None:
    if characters > MOST_CHARACTERS:
        raise Unreadable(f"it is over the limit of {MOST_CHARACTERS:,} characters; split it")


def read_whole(stream: BinaryIO, most: int = MOST_BYTES) -> bytes:
    """The rest of a stream, of which no more than the limit is ever unpacked."""
    data = bytearray()
    while block := stream.read(_BLOCK):
        data += block
        check_size(len(data), most)
    return bytes(data)
