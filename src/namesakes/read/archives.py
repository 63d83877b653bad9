"""The files in zip and tar archives. They are unpacked in the sandbox, and never to disk."""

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
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, cast

from namesakes.read import sandbox
from namesakes.read.encodings import detect
from namesakes.read.errors import Unreadable, check_size, read_whole
from namesakes.read.inputs import Allowance, Input
from namesakes.read.streams import peek, unpacked

_BYTES_AT_ONCE = 20_000_000  # for one call of the sandbox
_LONGEST_DIRECTORY = 30_000_000  # bytes of a zip's list of files, which is read whole
_LONGEST_HEADER = 1 << 20  # bytes before a file in a tar
_ENCRYPTED, _UTF8 = 0x1, 0x800  # flags of a zip's member
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # `zipfile` unpacks others without bound
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, lzma.LZMAError, zlib.error, EOFError, OSError),
    *(NotImplementedError, ValueError, OverflowError, RecursionError),  # from damaged headers
)


class Member(NamedTuple):
    name: str
    content: bytes | Unreadable

    def open(self) -> BinaryIO:
        if isinstance(self.content, Unreadable):
            raise self.content
        return io.BytesIO(self.content)


Unpacker = Callable[[Input, BinaryIO, Allowance], Iterator[Member]]
_Step = list[tuple[Member, int] | Unreadable]  # members with their cost in bytes; a final fault


def members_of(
    unpacker: Unpacker, input: Input, stream: BinaryIO, allowance: Allowance
) -> Iterator[Member]:
    """The sandbox keeps to a copy of the allowance, and each member is charged here as well."""
    archive = input.path or read_whole(stream, input.room)
    for step in sandbox.parse_in_steps(
        _steps, allowance.clock, unpacker, input, archive, allowance
    ):
        for found in step:
            if isinstance(found, Unreadable):
                raise found
            member, cost = found
            allowance.count(1)
            allowance.spend(cost)
            yield member


def _steps(
    unpacker: Unpacker, input: Input, archive: Path | bytes, allowance: Allowance
) -> Iterator[tuple[_Step, bool]]:
    step: _Step = []
    charged = sent = allowance.spent
    try:
        with archive.open("rb") if isinstance(archive, Path) else io.BytesIO(archive) as stored:
            for member in unpacker(input, stored, allowance):
                step.append((member, allowance.spent - charged))
                if (charged := allowance.spent) - sent > _BYTES_AT_ONCE:
                    yield step, False
                    step, sent = [], charged
    except Unreadable as error:
        step.append(error)
    except _DAMAGE:
        step.append(Unreadable("the archive is cut off or damaged"))
    yield step, True


def zip_members(input: Input, stored: BinaryIO, allowance: Allowance) -> Iterator[Member]:
    with zipfile.ZipFile(_ShortReads(cast(Any, stored))) as archive:
        members = [it for it in archive.infolist() if not it.filename.endswith("/")]
        allowance.count(len(members))
        allowance.check(sum(member.file_size for member in members))
        for name, member in zip(_names(members, input), members, strict=True):
            yield _member(name, partial(_unzipped, archive, member, allowance))


def _names(members: list[zipfile.ZipInfo], input: Input) -> list[str]:
    """Windows writes names in its own encoding, and `zipfile` takes that for DOS's."""
    written = {it: it.orig_filename.encode("cp437") for it in members if not it.flag_bits & _UTF8}
    encoding = "cp437"
    with suppress(Unreadable):
        encoding = detect(b"\n".join(written.values()), input.where, input.encoding)
    return [
        written[it].decode(encoding, "replace") if it in written else it.filename for it in members
    ]


def _unzipped(archive: zipfile.ZipFile, member: zipfile.ZipInfo, allowance: Allowance) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise Unreadable("it is encrypted; unpack the archive with its password")
    if stat.S_ISLNK(member.external_attr >> 16):
        raise Unreadable("not a regular file")
    if member.compress_type not in _METHODS:
        raise Unreadable("it is packed by an unusual method; unpack the archive first")
    check_size(member.file_size)
    allowance.spend(member.file_size)
    with archive.open(member) as file:
        return read_whole(cast(BinaryIO, file))


def tar_members(input: Input, stored: BinaryIO, allowance: Allowance) -> Iterator[Member]:
    sign, stream = peek(unpacked(stored), 6)
    if re.match(rb"BZh\d1A", sign):  # `tarfile` would unpack each block of it whole
        stream = cast(BinaryIO, bz2.BZ2File(stream))
    elif sign == b"\xfd7zXZ\0":
        stream = cast(BinaryIO, lzma.LZMAFile(stream))  # noqa: SIM115
    metered = _Metered(stream)
    with tarfile.open(fileobj=cast(Any, metered), mode="r|", errors="replace") as archive:
        for member in archive:
            allowance.count(1)
            allowance.spend(member.offset_data - member.offset + max(member.size, 0))
            metered.most = member.offset_data + member.size + _LONGEST_HEADER
            if not member.isdir():
                yield _member(member.name, partial(_untarred, archive, member))
        if metered.done < archive.offset + tarfile.BLOCKSIZE:  # it ends with empty blocks
            raise EOFError


def _untarred(archive: tarfile.TarFile, member: tarfile.TarInfo) -> bytes:
    if not member.isfile():
        raise Unreadable("not a regular file")
    check_size(member.size)
    return read_whole(cast(BinaryIO, archive.extractfile(member)))


def _member(name: str, unpack: Callable[[], bytes]) -> Member:
    try:
        return Member(name, unpack())
    except Unreadable as error:
        return Member(name, error)
    except _DAMAGE:
        return Member(name, Unreadable("it is cut off or damaged"))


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
