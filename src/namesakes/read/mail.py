"""E-mail, through the standard library."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from email import errors, message_from_bytes
from email.header import decode_header
from email.message import Message
from email.utils import getaddresses
from itertools import starmap
from mimetypes import guess_extension
from typing import BinaryIO, cast

from namesakes.read import sandbox
from namesakes.read.dates import iso_date
from namesakes.read.encodings import codec, detect
from namesakes.read.errors import MOST_BYTES, Unreadable, too_large
from namesakes.read.html import read_html
from namesakes.read.inputs import PARAGRAPH, Content, Input
from namesakes.resources.wordlists import words
from namesakes.text.normalize import core, fold, tokens

# The line before each message of a mailbox.
ENVELOPE = re.compile(rb"From \S* [^\r\n]{0,99}\d:\d\d[^\r\n]{0,20}\d{4}[^\r\n]{0,99}\r?\n")
KEPT_APART = "application/x-kept-apart"  # the type of an attachment whose content is missing
_QUOTED_FROM = re.compile(rb">+From ")
_WORD = r"[^\W\d]+(?:['’-][^\W\d]+)*"
_SURNAME_FIRST = re.compile(
    rf"((?:[a-z]{{2,3}} )*{_WORD}), ({_WORD}(?: {_WORD}| [^\W\d]\.){{0,2}})( \([^()]*\))?"
)
_LINE_BYTES = 1 << 16
_LONGEST_HEADER = 100_000
_ROLES = ("From", "To", "Cc", "Bcc")
_SPECIAL = re.compile(r"[,;:<>@\[\]]")
_BODIES = ("text/plain", "text/html")
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_CUT_OFF = (errors.CloseBoundaryNotFoundDefect, errors.StartBoundaryNotFoundDefect)


def messages(mailbox: BinaryIO) -> Iterator[bytes | Unreadable]:
    """The messages of a mailbox. `mailbox.mbox` cannot read a pipe or a gzipped file."""
    held, size = bytearray(), 0
    while True:
        line = mailbox.readline(_LINE_BYTES)
        if line and not ENVELOPE.match(line):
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


def unwrapped(emlx: bytes) -> bytes:
    """The message in a file of Apple Mail, between a line with its length and a property list."""
    if not (length := re.match(rb"(\d{1,12}) *(?:\r?\n|\r)", emlx)):
        return emlx
    rest = emlx[length.end() :]
    if rest.rstrip().endswith(b"</plist>"):  # the length is wrong once line ends were converted
        return rest[: rest.rfind(b"<?xml")]
    if len(rest) < int(length[1]):
        raise Unreadable("it is cut off")
    return rest[: int(length[1])]


def read_message(data: bytes, input: Input) -> Content:
    """A message's text is its sender, recipients and subject, as a header, and its body."""
    try:
        message = message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"))
        if not message.keys():
            raise Unreadable("it does not start with the headers of an e-mail")
        return _Reader(message, input).read()
    except RecursionError:
        raise Unreadable("its parts are nested too deeply") from None
    except (TypeError, ValueError) as error:  # `email` trips over some broken parameters
        raise Unreadable(f"its headers are damaged ({error})") from None


def _labelled(fields: Mapping[str, str]) -> list[str]:
    return [f"{label}: {value}" for label, value in fields.items() if value]


def _is_inline_picture(part: Message) -> bool:
    """Gmail gives an id to attached files too."""
    is_attached = part.get_content_disposition() == "attachment"
    return part.get_content_maintype() == "image" and "Content-ID" in part and not is_attached


def _entry(name: str, address: str) -> str:
    """Unlike `formataddr`, it leaves a name in any script as it is."""
    if not name:
        return address
    return f'"{name}" <{address}>' if _SPECIAL.search(name) else f"{name} <{address}>"


def _surname_last(name: str) -> str:
    """Outlook writes "Benk, Jo" or "Benk, Jo (Legal)". What is less plain stays as it is."""
    if not (found := _SURNAME_FIRST.fullmatch(name)):
        return name
    surname, given, note = found.groups("")
    whole = tokens(f"{surname} {given}")
    plain = core(whole) == whole and all(map(_may_be_given, given.split()))
    return f"{given} {surname}{note}" if plain else name


def _may_be_given(word: str) -> bool:
    """Not "Jr", "PhD" or "MD", nor a word of a script that has no capitals."""
    cased = word[0].isupper() and (word[-1].islower() or len(word.rstrip(".")) == 1)
    return cased and fold(word) not in words("name_suffixes")


class _Reader:
    """Gathers the attachments and problems of one message while it reads the body."""

    def __init__(self, message: Message, input: Input) -> None:
        self._message, self._input = message, input
        self._charset = next(filter(None, message.get_charsets()), None)
        self._content = Content()

    def read(self) -> Content:
        message, content = self._message, self._content
        content.title = self._words(self._header(message, "Subject"))
        content.date = iso_date(self._header(message, "Date"))
        content.message_id = self._header(message, "Message-ID")
        fields, body = {role: self._field(role) for role in _ROLES}, self._body(message)
        header = "\n".join(_labelled(fields | {"Subject": content.title}))
        content.text = PARAGRAPH.join(filter(None, [header, body]))
        names = {role: "; ".join(n for n, _ in self._people(role) if n) for role in _ROLES[:3]}
        content.former_text = PARAGRAPH.join(filter(None, [*_labelled(names), content.title, body]))
        if any(isinstance(defect, _CUT_OFF) for part in message.walk() for defect in part.defects):
            content.problems.append("the message is cut off, so its end is missing")
        return content

    def _body(self, part: Message) -> str:
        kind = part.get_content_type()
        if kind in _ENCRYPTED:
            self._content.problems.append("its body is encrypted or sealed")
        elif kind.startswith("multipart/") and part.is_multipart():
            return self._joined(cast(list[Message], part.get_payload()), kind)
        elif kind in _BODIES and part.get_content_disposition() != "attachment":
            return self._text(part)
        elif kind == KEPT_APART or "X-Apple-Content-Length" in part:
            name = self._file_name(part)
            self._content.problems.append(
                f"its attachment {name} cannot be reached; save it as a file"
            )
        elif kind.endswith(("-signature", "-status")) or _is_inline_picture(part):
            self._content.left_out.append(self._file_name(part))
        else:
            self._content.attachments.append((self._file_name(part), self._payload(part)))
        return ""

    def _joined(self, parts: list[Message], kind: str) -> str:
        """Alternatives say the same, but the plain one may be a stub such as "view it online"."""
        texts = list(map(self._body, parts))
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
            self._content.problems.append(f"its body: {error}")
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
            bare[header] = self._header(part, header)
        name = self._words(bare.get_filename("")).encode(errors="replace").decode()
        if kind == "message/rfc822":
            return f"{name.removesuffix('.eml') or 'message'}.eml"
        return name or f"unnamed{guess_extension(kind) or ''}"

    def _header(self, part: Message, name: str) -> str:
        """A header as written. Some programs put bytes there that are not ASCII."""
        values = [value for key, value in part.raw_items() if key.lower() == name.lower()]
        written = ", ".join(values)[:_LONGEST_HEADER].encode("ascii", "surrogateescape")
        charset = "ascii" if written.isascii() else self._charset
        return " ".join(self._decoded(written, charset).split())

    def _words(self, header: str) -> str:
        """With its "=?gb2312?B?…?=" words decoded."""
        try:
            pieces = decode_header(header)
        except errors.HeaderParseError:
            return header
        return "".join(
            text if isinstance(text, str) else self._decoded(text, charset or "raw-unicode-escape")
            for text, charset in pieces
        )

    def _field(self, role: str) -> str:
        """One that breaks the standard, as Outlook's "Lay, Ken; Mara, Sue" does, stays as it is."""
        people = self._people(role)
        if people and all("@" in address for _, address in people):
            return "; ".join(starmap(_entry, people))
        return self._words(self._header(self._message, role))

    def _people(self, role: str) -> list[tuple[str, str]]:
        """Each one's display name and address. A name that is an address is left out."""
        people = getaddresses([self._header(self._message, role)])
        named = ((self._words(name).strip("'\" "), address) for name, address in people)
        found = (("" if "@" in name else _surname_last(name), address) for name, address in named)
        return list(filter(any, found))

    def _decoded(self, data: bytes, charset: str | None) -> str:
        """As a mail program shows it. ASCII is what a sender says who does not know."""
        if charset and charset != "us-ascii":
            with suppress(LookupError, ValueError):  # a name that no codec has
                return data.decode(codec(charset), "replace")
        return data.decode(detect(data, self._input.where, self._input.encoding), "replace")
