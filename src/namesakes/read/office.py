"""What Word and Excel files share: they are zip archives, unless they are old or encrypted."""

import io
from zipfile import BadZipFile, ZipFile

from namesakes.read.errors import Unreadable
from namesakes.read.limits import check_size

OLD_SIGN = b"\xd0\xcf\x11\xe0"
_ZIP_SIGN = b"PK\x03\x04"
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def check_package(data: bytes, room: int) -> None:
    if data.startswith(OLD_SIGN) and _ENCRYPTED in data:
        raise Unreadable("it is encrypted; save a copy with no password")
    if data.startswith(_ZIP_SIGN):
        try:
            members = ZipFile(io.BytesIO(data)).infolist()
        except BadZipFile:
            raise Unreadable("it is cut off or damaged") from None
        check_size(sum(member.file_size for member in members), room)
