"""The files in zip and tar archives. They are unpacked one at a time, and never to disk."""

import bz2
import io
import lzma
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, BinaryIO, NamedTuple, cast

from namesakes.read.encodings import detect
from namesakes.read.errors import Unreadable, check_size, read_whole
from namesakes.read.inputs import Allowance, Input
from namesakes.read.streams import peek

_LONGEST_DIRECTORY = 30_000_000  # bytes of a zip's list of files, which is read whole
_LONGEST_HEADER = 1 << 20  # bytes before a file in a tar
_ENCRYPTED, _UTF8 = 0x1, 0x800  # flags of a zip's member
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # `zipfile` unpacks others without bound
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, lzma.LZMAError, zlib.error, EOFError, OSError),
    *(NotImplementedError, ValueError, OverflowError, RecursionError),  # from damaged headers
)
_DAMAGED = "the archive is cut off or damaged"


class Member(NamedTuple):
    name: str
    open: Callable[[], BinaryIO]  # good only until the next member


def zip_members(input: Input, stream: BinaryIO, allowance: Allowance) -> Iterator[Member]:
    stored = input.path.open("rb") if input.path else io.BytesIO(read_whole(stream, input.room))
    try:
        with _ShortReads(cast(Any, stored)) as file, zipfile.ZipFile(file) as archive:
            members = [it for it in archive.infolist() if not it.filename.endswith("/")]
            allowance.count(len(members))
            allowance.check(sum(member.file_size for member in members))
            for name, member in zip(_names(members, input), members, strict=True):
                yield Member(name, partial(_unzipped, archive, member, allowance))
    except _DAMAGE:
        raise Unreadable(_DAMAGED) from None


def _names(members: list[zipfile.ZipInfo], input: Input) -> list[str]:
    """Windows writes names in its own encoding, and `zipfile` takes that for DOS's."""
    written = {it: it.orig_filename.encode("cp437") for it in members if not it.flag_bits & _UTF8}
    encoding = "cp437"
    with suppress(Unreadable):
        encoding = detect(b"\n".join(written.values()), input.where, input.encoding)
    return [
        written[it].decode(encoding, "replace") if it in written else it.filename for it in members
    ]


def _unzipped(archive: zipfile.ZipFile, member: zipfile.ZipInfo, allowance: Allowance) -> BinaryIO:
    if member.flag_bits & _ENCRYPTED:
        raise Unreadable("it is encrypted; unpack the archive with its password")
    if stat.S_ISLNK(member.external_attr >> 16):
        raise Unreadable("not a regular file")
    if member.compress_type not in _METHODS:
        raise Unreadable("it is packed by an unusual method; unpack the archive first")
    return _unpacked(partial(archive.open, member), member.file_size, allowance)


def tar_members(input: Input, stream: BinaryIO, allowance: Allowance) -> Iterator[Member]:
    sign, stream = peek(stream, 6)
    if re.match(rb"BZh\d1A", sign):  # `tarfile` would unpack each block of it whole
        stream = cast(BinaryIO, bz2.BZ2File(stream))
    elif sign == b"\xfd7zXZ\0":
        stream = cast(BinaryIO, lzma.LZMAFile(stream))  # noqa: SIM115
    metered = _Metered(stream)
    try:
        with tarfile.open(fileobj=cast(Any, metered), mode="r|", errors="replace") as archive:
            for member in archive:
                allowance.count(1)
                allowance.spend(member.offset_data - member.offset + max(member.size, 0))
                metered.most = member.offset_data + member.size + _LONGEST_HEADER
                if not member.isdir():
                    yield Member(member.name, partial(_untarred, archive, member))
            if metered.done < archive.offset + tarfile.BLOCKSIZE:  # it ends with empty blocks
                raise EOFError
    except _DAMAGE:
        raise Unreadable(_DAMAGED) from None


def _untarred(archive: tarfile.TarFile, member: tarfile.TarInfo) -> BinaryIO:
    if not member.isfile():
        raise Unreadable("not a regular file")
    return _unpacked(partial(archive.extractfile, member), member.size, None)


def _unpacked(opener: Callable[[], Any], size: int, allowance: Allowance | None) -> BinaryIO:
    check_size(size)
    if allowance:
        allowance.spend(size)
    try:
        with opener() as file:
            return io.BytesIO(read_whole(file))
    except _DAMAGE:
        raise Unreadable("it is cut off or damaged") from None


class _ShortReads(io.BufferedReader):
    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > _LONGEST_DIRECTORY:
            raise Unreadable(f"its list of files is over {_LONGEST_DIRECTORY // 10**6} MB")
        return super().read(size)


class _Metered:
    """A stream that may be read only so far."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream, self.done, self.most = stream, 0, _LONGEST_HEADER

    def read(self, size: int) -> bytes:
        if self.done > self.most:
            raise EOFError
        block = self._stream.read(size)
        self.done += len(block)
        return block
