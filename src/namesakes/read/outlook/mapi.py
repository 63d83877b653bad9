"""A message as Outlook keeps it, in numbered properties ([MS-OXPROPS]), to an Internet message."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email import message_from_string
from email.message import Message
from email.mime.application import MIMEApplication
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.utils import format_datetime, quote
from mimetypes import guess_type

from namesakes.read.encodings import codec
from namesakes.read.formatted import read_formatted
from namesakes.read.mail import KEPT_APART

UNICODE, BYTES = 0x1F, 0x102  # types of values. Others are 8-bit text, or numbers

_SUBJECT, _HEADERS, _MESSAGE_ID = 0x37, 0x7D, 0x1035
_PLAIN, _RTF, _HTML = 0x1000, 0x1009, 0x1013
_TIMES = (0x39, 0xE06, 0x3007)  # sent, delivered, created
_AUTHOR, _SENDER = (0x42, 0x5D02, 0x65), (0xC1A, 0x5D01, 0xC1F)  # a name, and two addresses
_RECIPIENT, _ROLE = (0x3001, 0x39FE, 0x3003), 0xC15
_ROLES = {"To": (1, 0xE04), "Cc": (2, 0xE03), "Bcc": (3, 0xE02)}  # its number, and its names
_FILE_NAMES = (0x3707, 0x3704, 0x3001)
_FLAGS, _IN_BODY = 0x3714, 0x4  # of an attachment: the message's HTML shows it
_CODE_PAGE, _INTERNET_CODE_PAGE, _LOCALE = 0x3FFD, 0x3FDE, 0x3FF1
_CODECS = {
    **{936: "gb18030", 20127: "cp1252", 20866: "koi8-r", 50220: "iso2022_jp", 51932: "euc_jp"},
    **{51949: "cp949", 54936: "gb18030", 65001: "utf-8"},
    **{28590 + part: f"iso8859-{part}" for part in range(1, 16)},
}
_LOCALE_CODE_PAGES = {0x404: 950, 0xC04: 950, 0x804: 936, 0x411: 932, 0x412: 949, 0x419: 1251}
_BANNER = re.compile(r"\AMicrosoft Mail Internet Headers.*\n")
_PREFIX_LENGTH = re.compile(r"\A\x01.", re.DOTALL)
_EPOCH = datetime(1601, 1, 1, tzinfo=UTC)

Properties = Mapping[int, tuple[int, bytes]]  # the type and the value, by number


@dataclass
class MapiMessage:
    properties: Properties
    recipients: list[Properties] = field(default_factory=list)
    attachments: list[tuple[Properties, "Attached"]] = field(default_factory=list)

    def as_mail(self) -> bytes:
        parts = MIMEMultipart()
        parts.attach(self._body())
        for properties, content in self.attachments:
            parts.attach(self._attachment(properties, content))
        parts.set_param("charset", "utf-8")  # of the headers
        headers = (f"{name}: {' '.join(it.split())}\n" for name, it in self._headers().items())
        return "".join(headers).encode(errors="replace") + parts.as_bytes()

    def _headers(self) -> dict[str, str]:
        own = self.properties
        sent = message_from_string(_BANNER.sub("", self._text(own, _HEADERS)))
        fields = {"From": [self._person(own, _AUTHOR) or self._person(own, _SENDER)]}
        for role, (number, names) in _ROLES.items():
            its = [it for it in self.recipients if _number(it, _ROLE) & 0xF == number]
            fields[role] = [self._person(it, _RECIPIENT) for it in its] or [self._text(own, names)]
        headers = {  # within Exchange people have no Internet addresses, but they had when sent
            role: ", ".join(people)
            if all("@" in person for person in people)
            else str(sent[role] or "; ".join(people))
            for role, people in fields.items()
        }
        return headers | {
            "Subject": _PREFIX_LENGTH.sub("", self._text(own, _SUBJECT)),
            "Message-ID": self._text(own, _MESSAGE_ID),
            "Date": str(sent["Date"] or self._date()),
        }

    def _person(self, properties: Properties, tags: tuple[int, ...]) -> str:
        name, *addresses = (" ".join(self._text(properties, tag).split()) for tag in tags)
        address = next((it for it in addresses if "@" in it), "")
        return f'"{quote(name)}" <{address}>' if address else name

    def _date(self) -> str:
        ticks = next(filter(None, (_number(self.properties, tag, 8) for tag in _TIMES)), 0)
        with suppress(OverflowError):
            return format_datetime(_EPOCH + timedelta(microseconds=ticks // 10)) if ticks else ""
        return ""

    def _body(self) -> Message:
        from compressed_rtf import decompress

        own = self.properties
        if (plain := self._text(own, _PLAIN)).strip() or not own.keys() & {_HTML, _RTF}:
            return MIMEText(plain, "plain", "utf-8")
        if _HTML in own:
            return MIMEText(self._text(own, _HTML), "html", "utf-8")
        rtf = decompress(own[_RTF][1])
        return MIMEText(read_formatted(rtf, len(rtf)).text, "plain", "utf-8")

    def _attachment(self, properties: Properties, content: "Attached") -> Message:
        name = " ".join(self._text(properties, *_FILE_NAMES).split())
        if isinstance(content, MapiMessage):
            name, content = f"{name or 'message'}.eml", content.as_mail()
        part = MIMEApplication(content or b"")
        if content is None:
            part.replace_header("Content-Type", KEPT_APART)
        disposition = "attachment"
        is_picture = (guess_type(name)[0] or "").startswith("image/")
        if is_picture and _number(properties, _FLAGS) & _IN_BODY:
            part.replace_header("Content-Type", "image/x-inline")
            disposition, part["Content-ID"] = "inline", "<inline>"
        part.add_header("Content-Disposition", disposition, filename=("utf-8", "", name))
        return part

    def _text(self, properties: Properties, *tags: int) -> str:
        """The first of these properties that there is."""
        kind, value = next((properties[tag] for tag in tags if tag in properties), (UNICODE, b""))
        encoding = "utf-16-le" if kind == UNICODE else self._codec(is_html=kind == BYTES)
        return value.decode(encoding, "replace").replace("\0", "")

    def _codec(self, is_html: bool) -> str:
        own = self.properties
        local = _number(own, _CODE_PAGE) or _LOCALE_CODE_PAGES.get(_number(own, _LOCALE))
        sent = _number(own, _INTERNET_CODE_PAGE)
        page = (sent or local) if is_html else (local or (sent != 65001 and sent))
        with suppress(LookupError):
            return codec(_CODECS.get(page or 0, f"cp{page}"))
        return "cp1252"


Attached = bytes | MapiMessage | None  # None if it is a link, or an object that cannot be read


def _number(properties: Properties, tag: int, size: int = 4) -> int:
    return int.from_bytes(properties.get(tag, (0, b""))[1][:size], "little")
