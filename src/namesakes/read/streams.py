"""Byte streams that can be looked into before they are read, though they may be pipes."""

import gzip
import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

from namesakes.errors import NamesakesError
from namesakes.read.errors import READ_ERRORS, cause

_GZIP_SIGN = b"\x1f\x8b"
_BLOCK = 1 << 16


class _Rewound(io.RawIOBase):
    """What was read of a stream, then the error that ended it, or else the rest."""

    def __init__(self, head: bytes, error: Exception | None, rest: BinaryIO) -> None:
        self._head, self._error, self._rest = io.BytesIO(head), error, rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if count := self._head.readinto(buffer):
            return count
        if self._error:
            raise self._error
        block = _some(self._rest, len(buffer))
        buffer[: len(block)] = block
        return len(block)


def _some(stream: BinaryIO, most: int) -> bytes:
    """Unlike `read`, this loses nothing that came before a damaged place."""
    return cast(io.BufferedIOBase, stream).read1(most)


def peek(stream: BinaryIO, size: int, to_end_line: int = 0) -> tuple[bytes, BinaryIO]:
    """The first bytes of a stream, and a stream that starts with them again.

    Up to `to_end_line` more bytes are taken so as to end with a line.
    """
    head, error = bytearray(), None
    try:
        while len(head) < size and (block := _some(stream, min(_BLOCK, size - len(head)))):
            head += block
        if len(head) == size:
            head += stream.readline(to_end_line)
    except READ_ERRORS as met:
        error = met
    start = bytes(head)
    return start, io.BufferedReader(_Rewound(start, error, stream))


def unpacked(stream: BinaryIO) -> BinaryIO:
    """The content of a stream, gzipped or not. Browsers unpack a download and keep its name."""
    sign, stream = peek(stream, len(_GZIP_SIGN))
    return cast(BinaryIO, gzip.GzipFile(fileobj=stream)) if sign == _GZIP_SIGN else stream


@contextmanager
def reading(path: Path) -> Iterator[BinaryIO]:
    """The content of a file that a command cannot do without, so that any fault ends it."""
    try:
        with path.open("rb") as stored:
            yield unpacked(stored)
    except READ_ERRORS as error:
        raise NamesakesError(f"{path}: {cause(error)}") from None


def ending(name: str) -> str:
    """What a file's name says of its format: "A.CSV.gz" gives ".csv"."""
    _, dot, last = name.lower().removesuffix(".gz").rpartition(".")
    return dot + last if dot and last else ""
