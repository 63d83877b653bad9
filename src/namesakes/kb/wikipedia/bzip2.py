"""Reads a bzip2 file from any offset, so that many processes can share one file.

A bzip2 stream is a row of independent blocks. Each starts with a 48-bit mark, at any bit, and
decompresses alone once it is wrapped as a stream. So plain and multistream files split alike.
"""

from collections.abc import Iterator
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import BinaryIO

try:
    from indexed_bzip2 import IndexedBzip2File as Decoder  # five times as fast, but 18 MB
except ModuleNotFoundError:
    from bz2 import BZ2File as Decoder

_BLOCK, _END = 0x314159265359, 0x177245385090
_MARK_BITS, _CHECKSUM_BITS = 48, 32
_WINDOW = 1 << 20


def _bits(data: bytes, start: int, count: int) -> int:
    chosen = data[start // 8 : (start + count + 7) // 8]
    return int.from_bytes(chosen) >> (-(start + count) % 8) & ((1 << count) - 1)


def _find(data: bytes, mark: int) -> Iterator[int]:
    """The bit positions of a mark. At each shift, five of its bytes are whole."""
    for shift in range(8):
        whole = (mark << (8 - shift)).to_bytes(7)[1:6]
        at = 0
        while (at := data.find(whole, at + 1)) > 0:
            if _bits(data, (at - 1) * 8 + shift, _MARK_BITS) == mark:
                yield (at - 1) * 8 + shift


def _marks(file: BinaryIO, offset: int) -> Iterator[tuple[int, int]]:
    """The bit position and value of every mark from a byte offset on."""
    while file.seek(offset) >= 0 and (data := file.read(_WINDOW + 6)):
        found = sorted((bit, mark) for mark in (_BLOCK, _END) for bit in _find(data, mark))
        yield from ((offset * 8 + bit, mark) for bit, mark in found if bit < _WINDOW * 8)
        offset += _WINDOW


def _decompress(file: BinaryIO, start: int, end: int) -> bytes | None:
    """The block between two bit positions, or None if they hold no sound block."""
    file.seek(start // 8)
    data = file.read((end - start) // 8 + 2)
    checksum = _bits(data, start % 8 + _MARK_BITS, _CHECKSUM_BITS)
    ending = _END << _CHECKSUM_BITS | checksum
    stream = _bits(data, start % 8, end - start) << (_MARK_BITS + _CHECKSUM_BITS) | ending
    size = end - start + _MARK_BITS + _CHECKSUM_BITS
    wrapped = BytesIO(b"BZh9" + (stream << (-size % 8)).to_bytes((size + 7) // 8))
    try:
        with Decoder(wrapped) as decoder:
            return bytes(decoder.read())
    except (RuntimeError, ValueError, OSError, EOFError):
        return None


def check_whole(path: Path) -> None:
    """Fail at once on a file whose last stream has no end."""
    with path.open("rb") as file:
        marks = [mark for _, mark in _marks(file, max(path.stat().st_size - _WINDOW, 0))]
    if marks[-1:] != [_END]:
        raise EOFError("the file is cut short")


def blocks(path: Path, offset: int) -> Iterator[tuple[int, bytes]]:
    """The byte offset and content of each block that starts at or after an offset."""
    with path.open("rb") as file:
        marks = _marks(file, offset)
        start, mark = next(marks, (0, _END))
        may_be_chance = offset > 0  # compressed data can spell a mark; the reader before us checks
        while following := next(marks, None):
            if mark == _BLOCK:
                content = _decompress(file, start, following[0])
                if content is None and (after := next(marks, None)):
                    if content := _decompress(file, start, after[0]):
                        following = after
                    else:
                        marks = chain([after], marks)
                if content is not None:
                    yield start // 8, content
                elif not may_be_chance:
                    raise OSError(f"damaged data at byte {start // 8}")
            (start, mark), may_be_chance = following, False
