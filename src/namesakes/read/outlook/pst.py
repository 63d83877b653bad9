"""A .pst mailbox, through libpff, a few messages at a time."""

import io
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
from namesakes.read.outlook.mapi import MapiMessage, Properties

_AT_ONCE, _BYTES_AT_ONCE = 1000, 50_000_000  # messages for one call of the parser
_METHOD, _BY_VALUE, _DATA = 0x3705, b"\x01\0\0\0", 0x3701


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
        is_file = properties.get(_METHOD, (0, _BY_VALUE))[1] == _BY_VALUE  # libpff gives no other
        check_size(size := attached.size if is_file else 0)
        message.attachments.append((properties, attached.read_buffer(size) if size else None))
    return message


def _properties(record: Any) -> Properties:
    entries = (entry for entry in record.entries if entry.entry_type != _DATA)
    return {entry.entry_type: (entry.value_type, entry.data or b"") for entry in entries}
