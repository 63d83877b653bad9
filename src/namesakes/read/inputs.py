"""What the readers of all formats take and give."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from math import ceil
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Self

from namesakes.read.errors import (
    MOST_BYTES,
    MOST_MEMBERS,
    MOST_SECONDS,
    Unreadable,
    too_large,
    too_slow,
)
from namesakes.read.sources import part_of

if TYPE_CHECKING:
    from PIL.Image import Image

PARAGRAPH = "\n\n"
PAGE_PIXELS = 6_000_000  # at which a page is read: 250 to the inch on A4

Render = Callable[[bytes, int], "Image"]  # a file's page in shades of grey, by its index


@dataclass
class Clock:
    """A limit on the time that several steps take together."""

    seconds: float
    used: float = 0

    @contextmanager
    def running(self) -> Iterator[float]:
        """Time a step, which is told the seconds that are left."""
        started = monotonic()
        try:
            yield self.seconds - self.used
        finally:
            self.used += monotonic() - started


@dataclass
class Allowance:
    """What an archive may unpack to, and how slowly, with all that is packed within it."""

    size: int
    spent: int = 0
    members: int = 0

    def __post_init__(self) -> None:
        self.clock = Clock(MOST_SECONDS * max(1, ceil(self.size / MOST_BYTES)))

    def count(self, members: int) -> None:
        self.members += members
        self.check()

    def spend(self, size: int) -> None:
        self.spent += size
        self.check()

    def check(self, more: int = 0) -> None:
        if self.members > MOST_MEMBERS:
            raise Unreadable(f"the archive is over the limit of {MOST_MEMBERS:,} files; unpack it")
        if self.spent + more > self.size:
            raise Unreadable(too_large(self.size))
        if self.clock.used > self.clock.seconds:
            raise Unreadable(too_slow(self.clock.seconds))


@dataclass(frozen=True, slots=True)
class Input:
    """A file, a message in a mailbox, or an attachment, with the user's choices for it."""

    name: str  # its document's id
    where: str  # for messages
    source: str  # see `Item`
    text_column: str | None = None
    encoding: str | None = None
    date: str | None = None  # of the message that it came with
    depth: int = 0
    room: int = MOST_BYTES  # what it may unpack to: attachments share their file's room
    path: Path | None = None  # where it lies on disk just as it is read, if it does
    allowance: Allowance | None = None  # of the archive that it is in

    def part(self, suffix: str, place: str) -> Self:
        where, source = f"{self.where}, {place}", part_of(self.source, suffix)
        return replace(self, name=self.name + suffix, source=source, where=where, path=None)


@dataclass(frozen=True, slots=True)
class Scan:
    """The pages of a file that needs OCR."""

    texts: list[str]  # what is typed on each
    unread: list[int]  # the indexes of those that need it
    render: Render
    data: bytes = b""  # the file


@dataclass
class Content:
    """What was found in a file that is one document."""

    text: str = ""
    title: str | None = None
    date: str | None = None
    pages: tuple[int, ...] | None = None
    scan: Scan | None = None
    message_id: str | None = None  # as in `Item`
    former_text: str | None = None  # the same
    attachments: list[tuple[str, bytes]] = field(default_factory=list)  # with their files' names
    problems: list[str] = field(default_factory=list)  # why each missing part is missing
    left_out: list[str] = field(default_factory=list)  # parts that hold no prose, such as logos
