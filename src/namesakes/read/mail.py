"""E-mail, through the standard library."""

import re
from collections.abc import Iterator
from contextlib import suppress
from email import errors, message_from_bytes
from email.header import decode_header
from email.message import Message
from email.utils import getaddresses
from mimetypes import guess_extension
from typing import BinaryIO, cast

from namesakes.read import sandbox
from namesakes.read.dates import iso_date
from namesakes.read.encodings import codec, detect
from namesakes.read.html import read_html
from namesakes.read.inputs import PARAGRAPH, Content, Input
from namesakes.read.limits import MOST_BYTES, too_large
from namesakes.read.problems import Unreadable

ENVELOPE = re.compile(rb"From \S* .*\d:\d\d.*\d{4}")  # the line before each message of a mailbox
_QUOTED_FROM = re.compile(rb">+From ")
_LINE_BYTES = 1 << 16
_LONGEST_HEADER = 100_000
_BODIES = ("text/plain", "text/html")
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_CUT_OFF = (errors.CloseBoundaryNotFoundDefect, errors.StartBoundaryNotFoundDefect)


def messages(mailbox: BinaryIO) -> Iterator[bytes | Unreadable]:
    """The messages of a mailbox. `mailbox.mbox` cannot read a pipe or a gzipped file."""
    held, size = bytearray(), 0
    while True:
        line = mailbox.readline(_LINE_BYTES)
        if line and not (line.startswith(b"From ") and ENVELOPE.match(line[:200])):
            if (size := size + len(line)) <= MOST_BYTES:
                held += line[1:] if line[0] == ord(">") and _QUOTED_FROM.match(line) else line
            continue
        if size > MOST_BYTES:
            yield Unreadable(too_large(MOST_BYTES))
        elif held and not held.isspace():
            yield bytes(held)
        if not line:
            return
        held, size = bytearray(), 0


def read_message(data: bytes, input: Input) -> Content:
    """A message's text is the names of its writer and readers, its subject and its body."""
    try:
        message = message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"))
        if not message.keys():
            raise Unreadable("it does not start with the headers of an e-mail")
        reader = _Reader(message, input)
        body = reader.body(message)
    except RecursionError:
        raise Unreadable("its parts are nested too deeply") from None
    content = reader.content
    content.title = reader.words(reader.header(message, "Subject"))
    content.date = iso_date(reader.header(message, "Date"))
    people = [f"{role}: {names}" for role in ("From", "To", "Cc") if (names := reader.names(role))]
    content.text = PARAGRAPH.join(filter(None, [*people, content.title, body]))
    if any(isinstance(defect, _CUT_OFF) for part in message.walk() for defect in part.defects):
        content.problems.append("the message is cut off, so its end is missing")
    return content


class _Reader:
    """Gathers the attachments and problems of one message while it reads the body."""

    def __init__(self, message: Message, input: Input) -> None:
        self._message, self._input = message, input
        self._charset = next(filter(None, message.get_charsets()), None)
        self.content = Content()

    def body(self, part: Message) -> str:
        kind = part.get_content_type()
        if kind in _ENCRYPTED:
            self.content.problems.append("its body is encrypted or sealed")
        elif kind.startswith("multipart/") and part.is_multipart():
            return self._joined(cast(list[Message], part.get_payload()), kind)
        elif kind in _BODIES and part.get_content_disposition() != "attachment":
            return self._text(part)
        elif kind.endswith(("-signature", "-status")) or (
            kind.startswith("image/") and "Content-ID" in part
        ):
            self.content.left_out.append(self._file_name(part))
        else:
            self.content.attachments.append((self._file_name(part), self._payload(part)))
        return ""

    def _joined(self, parts: list[Message], kind: str) -> str:
        """Alternatives say the same, but the plain one may be a stub such as "view it online"."""
        texts = list(map(self.body, parts))
        if kind == "multipart/alternative" and texts:
            fullest = max(texts, key=len)
            return texts[0] if len(texts[0]) * 2 > len(fullest) else fullest
        return PARAGRAPH.join(filter(None, texts))

    def _text(self, part: Message) -> str:
        try:
            text = self._decoded(self._payload(part), part.get_content_charset())
            if part.get_content_subtype() == "html":
                return sandbox.parse(read_html, text).text
        except Unreadable as error:
            self.content.problems.append(f"its body: {error}")
            return ""
        text = text.replace("\r\n", "\n")
        if str(part.get_param("format")).lower() == "flowed":  # RFC 3676
            space = "" if str(part.get_param("delsp")).lower() == "yes" else " "
            text = re.sub(r"(?<!^--) \n(?=.)(?:>+ ?)?", space, text, flags=re.MULTILINE)
        return text.strip()

    def _payload(self, part: Message) -> bytes:
        if part.is_multipart():  # a forwarded message
            return cast(list[Message], part.get_payload())[0].as_bytes()
        return cast(bytes, part.get_payload(decode=True) or b"")

    def _file_name(self, part: Message) -> str:
        kind = part.get_content_type()
        bare = Message()  # whose headers are text, as `get_filename` needs
        for header in ("Content-Disposition", "Content-Type"):
            bare[header] = self.header(part, header)
        name = self.words(bare.get_filename(""))
        if kind == "message/rfc822":
            return f"{name.removesuffix('.eml') or 'message'}.eml"
        return name or f"unnamed{guess_extension(kind) or ''}"

    def header(self, part: Message, name: str) -> str:
        """A header as written. Some programs put bytes there that are not ASCII."""
        values = [value for key, value in part.raw_items() if key.lower() == name.lower()]
        written = ", ".join(values)[:_LONGEST_HEADER].encode("ascii", "surrogateescape")
        charset = "ascii" if written.isascii() else self._charset
        return " ".join(self._decoded(written, charset).split())

    def words(self, header: str) -> str:
        """With its "=?gb2312?B?…?=" words decoded."""
        try:
            pieces = decode_header(header)
        except errors.HeaderParseError:
            return header
        return "".join(
            text if isinstance(text, str) else self._decoded(text, charset or "raw-unicode-escape")
            for text, charset in pieces
        )

    def names(self, role: str) -> str:
        people = getaddresses([self.header(self._message, role)])
        names = (self.words(name).strip("'\" ") for name, _ in people)
        return "; ".join(name for name in names if name and "@" not in name)

    def _decoded(self, data: bytes, charset: str | None) -> str:
        """As a mail program shows it. ASCII is what a sender says who does not know."""
        if charset and charset != "us-ascii":
            with suppress(LookupError, ValueError):  # a name that no codec has
                return data.decode(codec(charset), "replace")
        given = self._input.encoding
        return data.decode(codec(given) if given else detect(data, self._input.where), "replace")
