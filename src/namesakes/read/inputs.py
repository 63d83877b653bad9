"""What the readers of all formats take and give."""

from dataclasses import dataclass, field, replace
from typing import Self

from namesakes.read.errors import MOST_BYTES
from namesakes.read.sources import part_of

PARAGRAPH = "\n\n"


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

    def part(self, suffix: str, place: str) -> Self:
        where, source = f"{self.where}, {place}", part_of(self.source, suffix)
        return replace(self, name=self.name + suffix, source=source, where=where)


@dataclass
class Content:
    """What was found in a file that is one document."""

    text: str = ""
    title: str | None = None
    date: str | None = None
    pages: tuple[int, ...] | None = None
    message_id: str | None = None  # as in `Item`
    former_text: str | None = None  # the same
    attachments: list[tuple[str, bytes]] = field(default_factory=list)  # with their files' names
    problems: list[str] = field(default_factory=list)  # why each missing part is missing
    left_out: list[str] = field(default_factory=list)  # parts that hold no prose, such as logos
