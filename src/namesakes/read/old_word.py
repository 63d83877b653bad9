"""The headers, comments and text boxes of a .doc file ([MS-DOC]), which anydoc leaves out."""

import io
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate, pairwise

from namesakes.read.errors import Unreadable, check_length

_WORD_97 = 0xC1  # the first version with this layout
_SECOND_TABLE, _NARROW = 0x200, 1 << 30  # flags of the file, and of a piece in Windows-1252
_STORIES, _PIECE_TABLE = 0x4C, 0x1A2  # offsets of the stories' lengths, and of the table's place
_LEFT_OUT = (2, 4, 6, 7)  # among the stories: headers, comments, text boxes, those in headers
_UNSEEN = re.compile("\x13[^\x13\x14\x15]*+|[\0-\x06\x08\x0e-\x1d\x1f]")  # a field's code, marks
_BREAK = re.compile("[\r\x07\x0b\x0c]")


def margins(data: bytes) -> list[str]:
    """Their distinct paragraphs. Any other compound file has none."""
    from olefile import OleFileIO

    with _unless_damaged(), OleFileIO(io.BytesIO(data)) as file:
        main = file.openstream("WordDocument").read() if file.exists("WordDocument") else bytes(12)
        version, flags = struct.unpack_from("<2xH6xH", main)
        if version < _WORD_97:
            return []
        table = file.openstream("1Table" if flags & _SECOND_TABLE else "0Table").read()
    return stories_left_out(main, table)


@contextmanager
def _unless_damaged() -> Iterator[None]:
    try:
        yield
    except (struct.error, IndexError, ValueError, OSError):
        raise Unreadable("its headers, comments and text boxes are damaged") from None


@_unless_damaged()
def stories_left_out(main: bytes, table: bytes) -> list[str]:
    """The same, from the file's two streams."""
    text = _characters(main, table)
    stories = list(pairwise(accumulate(struct.unpack_from("<8I", main, _STORIES), initial=0)))
    parts = (text[2 * start : 2 * end] for start, end in map(stories.__getitem__, _LEFT_OUT))
    words = _UNSEEN.sub("", "\r".join(part.decode("utf-16-le", "replace") for part in parts))
    return list(
        dict.fromkeys(filter(None, map(str.strip, _BREAK.split(words.replace("\x1e", "-")))))
    )


def _characters(main: bytes, table: bytes) -> bytes:
    """All the stories in UTF-16, from the pieces in which they are stored."""
    (at,) = struct.unpack_from("<I", main, _PIECE_TABLE)
    while table[at] == 1:  # formatting comes first
        at += 3 + struct.unpack_from("<H", table, at + 1)[0]
    count = struct.unpack_from("<I", table, at + 1)[0] // 12
    edges = struct.unpack_from(f"<{count + 1}I", table, at + 5)
    check_length(max(edges))
    places = struct.iter_unpack("<2xI2x", table[at + 9 + 4 * count :][: 8 * count])
    pieces = []
    for (start, end), (place,) in zip(pairwise(sorted(edges)), places, strict=True):
        if place & _NARROW:
            first = (place - _NARROW) // 2
            narrow = main[first : first + end - start].decode("cp1252", "replace")
            pieces.append(narrow.encode("utf-16-le"))
        else:
            pieces.append(main[place : place + 2 * (end - start)])
    return b"".join(pieces)
