"""How much one input may take. The figures are stated in docs/files.md."""

from typing import BinaryIO

from namesakes.read.errors import Unreadable

MOST_CHARACTERS = 60_000_000  # of a document, a line or a cell
MOST_BYTES = 500_000_000  # of what is read whole, once unpacked
MOST_DEPTH = 10  # of attachments within attachments
MOST_MEMORY = 4_000_000_000  # to parse one PDF, Word, Excel or HTML file
MOST_SECONDS = 300  # likewise

_BLOCK = 1 << 20


def check_size(size: int, most: int = MOST_BYTES) -> None:
    if size > most:
        raise Unreadable(too_large(most))


def too_large(most: int) -> str:
    return f"unpacked, it is over the limit of {most / 1e6:,.0f} MB; split it"


def check_length(characters: int) -> None:
    if characters > MOST_CHARACTERS:
        raise Unreadable(f"it is over the limit of {MOST_CHARACTERS:,} characters; split it")


def read_whole(stream: BinaryIO, most: int = MOST_BYTES) -> bytes:
    """The rest of a stream, of which no more than the limit is ever unpacked."""
    data = bytearray()
    while block := stream.read(_BLOCK):
        data += block
        check_size(len(data), most)
    return bytes(data)
