"""Bytes to text. turbohtml, which follows Firefox's detector, tells the encoding."""

import codecs
import io
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from namesakes.read.errors import MOST_CHARACTERS, Unreadable, check_length
from namesakes.read.streams import peek, reading

_SAMPLE_BYTES = 4 << 20
_BLOCK = 1 << 20
_TOLD_APART = frozenset(
    {"utf-8", "utf-8-sig", "utf-16le", "utf-16be", "gbk", "big5"}
    | {"windows-1252", "windows-1251", "shift_jis"}
)
_TIE, _TIE_IF_FEW = 0.95, 0.1  # of the best encoding's score
_FEW = 12  # bytes beyond ASCII: a Chinese name or two can outscore GBK as Latin or Cyrillic
_ASCII = bytes(range(128))
# What programs really write when they name each of these. ASCII may go on as UTF-8.
_WIDER = {
    "ascii": "utf-8",
    "utf-8-sig": "utf-8",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "iso8859-1": "cp1252",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}
_UNDECODED = re.compile("[\udc80-\udcff]")
_ADVICE = "save the file as UTF-8, or for documents give --encoding"
_BINARY = f"binary data, a NUL, or UTF-16 with no byte order mark; if it is text, {_ADVICE}"

log = logging.getLogger(__name__)


def codec(name: str) -> str:
    """Python's codec for the name of an encoding. An unknown name is a LookupError."""
    "".encode(name)  # "zip" is a codec too, but not of text
    found = codecs.lookup(name).name
    return _WIDER.get(found, found)


def detect(sample: bytes, where: str, given: str | None = None) -> str:
    """The codec of a text that starts so. A guess is reported, and a toss-up refused.

    The user's encoding spares the UTF-8 and UTF-16 files that lie in the same folder.
    """
    from turbohtml.detect import Detection, detect_all

    if sample.isascii():
        return codec(given or "utf-8")
    unmarked = sample.replace(b"<", b" ")  # or a quoted <meta charset> would decide
    best, *others = detect_all(unmarked, Detection(allowed=_TOLD_APART))
    if given and not str(best.encoding).startswith("UTF"):
        return codec(given)
    if best.encoding is None or (b"\0" in sample and not best.bom):
        raise Unreadable(_BINARY)
    doubtful = best.encoding != "GBK" and len(sample.translate(None, _ASCII)) < _FEW
    if others and others[0].confidence > (_TIE_IF_FEW if doubtful else _TIE) * best.confidence:
        raise Unreadable(f"its encoding may be {best.encoding} or {others[0].encoding}; {_ADVICE}")
    if not best.encoding.startswith("UTF"):
        _refuse_damaged_utf8(sample)
        log.info("Read %s as %s. If that is wrong, %s", where, best.encoding, _ADVICE)
    return codec(best.encoding)


def _refuse_damaged_utf8(sample: bytes) -> None:
    """One stray byte would otherwise garble every accent in the file."""
    text, valid = sample.decode(errors="surrogateescape"), sample.decode(errors="ignore")
    stray, sound = len(text) - len(valid), len(valid) - len(valid.encode("ascii", "ignore"))
    if sound > stray and (first := _UNDECODED.search(text)):
        line = text.count("\n", 0, first.start()) + 1
        raise Unreadable(f"it mixes UTF-8 with other bytes, first on line {line}; {_ADVICE}")


def as_declared(
    data: bytes, declared: str | None, where: str, given: str | None
) -> tuple[str, str | None]:
    """The text of a page that may name its encoding, and why any of it is missing."""
    try:
        stated = declared and codec(declared)
    except (LookupError, ValueError):
        stated = None
    if stated and stated.startswith("utf"):  # the name could not have been read in UTF-16
        stated = "utf-8"
    found = detect(data, where, given or stated)
    try:
        text, flaw = data.decode(found), None
    except UnicodeDecodeError:
        text = data.decode(found, "replace")
        flaw = f"some of it is not {found.upper()} text, and is garbled; {_ADVICE}"
    return text.removeprefix("\ufeff"), flaw


class Text:
    """A stream as text, less its byte order mark and with its line ends as written.

    Bytes that its encoding lacks are kept for `flaw` to find, so that one line spoils no other.
    """

    def __init__(self, stream: BinaryIO, where: str, encoding: str | None = None) -> None:
        sample, stream = peek(stream, _SAMPLE_BYTES, to_end_line=MOST_CHARACTERS)
        self._codec = detect(sample, where, encoding)
        self._file = io.TextIOWrapper(stream, self._codec, "surrogateescape", newline="")

    def lines(self) -> Iterator[str]:
        """A line over the limit ends the reading."""
        with self._decoding():
            line = self._file.readline(MOST_CHARACTERS + 1).removeprefix("\ufeff")
            while line:
                if len(line) >= MOST_CHARACTERS:
                    raise Unreadable(f"a line is over the limit of {MOST_CHARACTERS:,} characters")
                yield line
                line = self._file.readline(MOST_CHARACTERS)

    def whole(self) -> str:
        blocks, length = [], 0
        with self._decoding():
            while block := self._file.read(_BLOCK):
                check_length(length := length + len(block))
                blocks.append(block)
        return "".join(blocks).removeprefix("\ufeff")

    def flaw(self, piece: str) -> tuple[int, str] | None:
        """Where a piece of this text is first not text, and why."""
        if (place := piece.find("\0")) >= 0:
            return place, _BINARY
        try:
            if not piece.isascii():
                piece.encode()
        except UnicodeEncodeError as error:
            return error.start, f"not {self._codec.upper()} text; {_ADVICE}"
        return None

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError as error:
            raise Unreadable(f"cut off, or not {self._codec.upper()} text; {_ADVICE}") from error


def lines_of(path: Path) -> list[str]:
    """The lines of a text file that a command cannot do without, less their ends."""
    with reading(path) as stream:
        text = Text(stream, str(path))
        if flaw := text.flaw(whole := text.whole()):
            raise Unreadable(flaw[1])
    return whole.splitlines()
