"""A .msg file, which is a folder tree of properties ([MS-OXMSG]), through olefile."""

import io
import re
import struct
from typing import Any

from namesakes.read.errors import Unreadable
from namesakes.read.outlook.mapi import MapiMessage, Properties

_VALUE = re.compile(r"__substg1\.0_([0-9A-F]{4})([0-9A-F]{4})", re.IGNORECASE)
_NUMBERS = "__properties_version1.0"
_NUMBER = struct.Struct("<HH4x8s")
_NUMBER_TYPES = (0x3, 0x40)  # whole numbers and times
_DATA, _EMBEDDED = 0x3701, "__substg1.0_3701000D"
_TOP, _INNER, _PART = 32, 24, 8  # bytes before the numbers of a message, one within it, or a part


def msg_as_mail(data: bytes) -> bytes:
    from olefile import OleFileIO

    with OleFileIO(io.BytesIO(data)) as file:
        if not file.exists(_NUMBERS):
            raise Unreadable("it is not an Outlook message")
        return _message(file, file.root, [], _TOP).as_mail()


def _message(file: Any, folder: Any, path: list[str], header: int) -> MapiMessage:
    message = MapiMessage(_properties(file, folder, path, header))
    for child in folder.kids:
        place = [*path, child.name]
        if child.name.startswith("__recip"):
            message.recipients.append(_properties(file, child, place, _PART))
        elif child.name.startswith("__attach"):
            properties = _properties(file, child, place, _PART)
            if file.exists([*place, _EMBEDDED, _NUMBERS]):
                inner = child.kids_dict[_EMBEDDED.lower()]
                attached = _message(file, inner, [*place, _EMBEDDED], _INNER)
                message.attachments.append((properties, attached))
            else:
                data = properties[_DATA][1] if _DATA in properties else None
                message.attachments.append((properties, data))
    return message


def _properties(file: Any, folder: Any, path: list[str], header: int) -> Properties:
    table = file.openstream([*path, _NUMBERS]).read()[header:]
    numbers = _NUMBER.iter_unpack(table[: len(table) - len(table) % _NUMBER.size])
    found = {tag: (kind, value) for kind, tag, value in numbers if kind in _NUMBER_TYPES}
    for child in folder.kids:
        if (name := _VALUE.fullmatch(child.name)) and child.name != _EMBEDDED:
            found[int(name[1], 16)] = int(name[2], 16), file.openstream([*path, child.name]).read()
    return found
