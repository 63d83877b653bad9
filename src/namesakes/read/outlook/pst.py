"""A .pst mailbox, through libpff, a few messages at a time."""

import ctypes
import io
import sys
from collections.abc import Iterator
from contextlib import closing
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from namesakes._util.batches import batches
from namesakes.errors import NamesakesError
from namesakes.read import sandbox
from namesakes.read.errors import Unreadable, check_size, read_whole
from namesakes.read.inputs import Input
from namesakes.read.outlook.mapi import Attached, MapiMessage, Properties

_AT_ONCE, _BYTES_AT_ONCE = 1000, 50_000_000  # messages for one call of the parser
_METHOD, _DATA = 0x3705, 0x3701  # properties of an attachment
_BY_VALUE, _EMBEDDED = b"\x01\0\0\0", b"\x05\0\0\0"  # its methods


def pst_messages(input: Input, stream: BinaryIO) -> Iterator[bytes | Unreadable]:
    if not find_spec("pypff"):
        raise Unreadable(str(NamesakesError.for_extra("An Outlook mailbox", "pst")))
    mailbox, done = input.path or read_whole(stream, input.room), 0
    while messages := sandbox.parse(_messages_from, mailbox, done):
        yield from messages
        done += len(messages)


def _messages_from(mailbox: Path | bytes, start: int) -> list[bytes | Unreadable]:
    import pypff

    stored = mailbox.open("rb") if isinstance(mailbox, Path) else io.BytesIO(mailbox)
    with stored, closing(pypff.open_file_object(stored)) as file:
        places = islice(_places(file.root_folder), start, start + _AT_ONCE)
        mails = (_as_mail(folder, index) for folder, index in places)
        some = batches(mails, _BYTES_AT_ONCE, lambda it: len(it) if isinstance(it, bytes) else 0)
        return next(some, [])


def _places(folder: Any) -> Iterator[tuple[Any, int]]:
    yield from ((folder, index) for index in range(folder.number_of_sub_messages))
    for inner in folder.sub_folders:
        yield from _places(inner)


def _as_mail(folder: Any, index: int) -> bytes | Unreadable:
    try:
        return _message(folder.get_sub_message(index)).as_mail()
    except Unreadable as error:
        return error
    except Exception as error:  # the RTF decompressor raises no narrower kind
        return Unreadable(f"it is damaged ({error!s:.100})")


def _message(item: Any) -> MapiMessage:
    recipients = item.recipients.record_sets if item.recipients else ()
    message = MapiMessage(_properties(item.record_sets[0]), list(map(_properties, recipients)))
    for attached in item.attachments:
        properties = _properties(attached.record_sets[0])
        method = properties.get(_METHOD, (0, _BY_VALUE))[1]
        message.attachments.append((properties, _content(attached, method)))
    return message


def _content(attached: Any, method: bytes) -> Attached:
    if method == _EMBEDDED and sys.platform != "win32":  # where libpff exports no function
        return _embedded(attached)
    check_size(size := attached.size if method == _BY_VALUE else 0)
    return attached.read_buffer(size) if size else None


def _embedded(attached: Any) -> MapiMessage | None:
    """pypff does not wrap the function of libpff that makes a message its attachment's sub-item."""
    import pypff

    library, found = ctypes.PyDLL(pypff.__file__), ctypes.c_void_p()
    item = ctypes.c_void_p.from_address(id(attached) + object.__basicsize__)  # its first field
    library.libpff_attachment_get_item(item, ctypes.byref(found), None)
    library.libpff_item_free(ctypes.byref(found), None)
    return next((_message(it) for it in attached.sub_items if isinstance(it, pypff.message)), None)


def _properties(record: Any) -> Properties:
    entries = (entry for entry in record.entries if entry.entry_type != _DATA)
    return {entry.entry_type: (entry.value_type, entry.data or b"") for entry in entries}
