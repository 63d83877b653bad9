"""Gives each file and attachment to the reader of its format."""

import io
import logging
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from typing import BinaryIO

from namesakes.errors import NamesakesError
from namesakes.read import sandbox
from namesakes.read.encodings import Text, as_declared, codec
from namesakes.read.errors import MOST_DEPTH, READ_ERRORS, Skipped, Unreadable, cause, read_whole
from namesakes.read.files import STANDARD_INPUT, File
from namesakes.read.html import declared_encoding, read_html
from namesakes.read.inputs import Content, Input
from namesakes.read.items import Item, accept
from namesakes.read.json_lines import JSON_ENDINGS
from namesakes.read.mail import ENVELOPE, messages, read_message
from namesakes.read.office import read_word
from namesakes.read.pdf import read_pdf
from namesakes.read.rows import read_json_lines, read_table
from namesakes.read.streams import ending, peek, unpacked
from namesakes.read.tables import TABLE_ENDINGS
from namesakes.records import Document

Results = Iterator[Item | Skipped]
Reader = Callable[[Input, BinaryIO], Results]

# What programs write where the author gave no title.
_NO_TITLES = ("", "untitled", "untitled document", "(anonymous)", "word document", "(no subject)")

log = logging.getLogger(__name__)

_SIGN_BYTES = 1 << 16

_MAIL_HEADERS = rb"Received|Return-Path|Message-ID|MIME-Version|Delivered-To"
_SIGNS = {
    ".pdf": rb"%PDF-",
    ".docx": rb"(?s)PK\x03\x04.*?word/(document|_rels)",
    ".xlsx": rb"(?s)PK\x03\x04.*?(xl/|opendocument\.spreadsheet)",
    ".mbox": ENVELOPE.pattern,
    ".eml": rb"(?i)(?:[\w-]++:.*+\n(?:[ \t].*+\n)*+)*?(%b):" % _MAIL_HEADERS,
    ".jsonl": rb'\s*+(\[\s*+)?\{\s*+"',
    ".html": rb"(?i)\s*+(<\?xml[^>]*+>\s*+)?<(!doctype html|html|head|body)\b",
}


def read_file(
    file: File, *, text_column: str | None = None, encoding: str | None = None
) -> Results:
    """A file's documents, one at a time. What cannot be read does not stop the rest.

    `text_column` names the column or field that holds the text, in the files that have it.
    `encoding` is that of the files that are not UTF-8 or UTF-16.
    """
    try:
        codec(encoding or "utf-8")
    except (LookupError, ValueError):
        raise NamesakesError(f"There is no encoding {encoding!r}. Try one like gb18030") from None
    piped = file.path == STANDARD_INPUT
    where = "standard input" if piped else str(file.path)
    input = Input(file.name, where, file.source, text_column, encoding)
    if piped:
        return _read(input, "", lambda: nullcontext(sys.stdin.buffer))
    return _read(input, ending(file.path.name), lambda: file.path.open("rb"))


def _read(
    input: Input, kind: str, opener: Callable[[], AbstractContextManager[BinaryIO]]
) -> Results:
    last = None
    try:
        with opener() as stored:
            stream = unpacked(stored)
            if input.depth:
                stream = io.BytesIO(read_whole(stream, input.room))
            if kind not in _READERS:
                head, stream = peek(stream, _SIGN_BYTES)
                kind = _told_by_content(input, kind, head)
            for last in _READERS[kind](input, stream):
                yield last
    except READ_ERRORS as error:
        if last:
            yield Skipped(last.where, f"nothing after this can be read: {cause(error)}")
        else:
            yield Skipped(input.where, cause(error))
    else:
        if last is None:
            yield Skipped(input.where, "the file is empty, or has only a header")


def _told_by_content(input: Input, kind: str, head: bytes) -> str:
    """The format of an input with no ending, or with one such as that of "Report v1.2"."""
    if kind not in _ADVICE and (signed := _ending_by_sign(head)):
        return signed
    if not kind:
        return ".csv" if input.text_column else ".txt"
    advice = _ADVICE.get(kind, "use text, PDF, Word, HTML, e-mail, CSV, Excel or JSON Lines")
    raise Unreadable(f"unsupported format; {advice}")


def _results(input: Input, content: Content) -> Results:
    """A document, what is missing from it, and the documents attached to it."""
    title, date = _title(content.title), content.date or input.date
    if content.text.strip() or not (content.problems or content.attachments):
        document = Document(input.name, content.text, title=title, date=date, pages=content.pages)
        yield accept(
            document, input.where, input.source, False, content.message_id, content.former_text
        )
    for problem in content.problems:
        yield Skipped(input.where, problem)
    if content.left_out:
        log.info("Left out %s in %s: no prose", ", ".join(content.left_out), input.where)
    seen: Counter[str] = Counter()
    size = sum(len(data) for _, data in content.attachments) or 1
    for name, data in content.attachments:
        seen[name] += 1
        unique = name if seen[name] == 1 else f"{name} ({seen[name]})"
        part = input.part(f"/{unique}", f"attachment {unique}")
        # A share of the room, or archives within archives could multiply without bound.
        room = max(input.room * len(data) // size, len(data))
        part = replace(part, date=date, depth=input.depth + 1, room=room)
        if part.depth > MOST_DEPTH:
            yield Skipped(part.where, f"it is nested over the limit of {MOST_DEPTH} deep")
        else:
            yield from _read(part, ending(name), partial(io.BytesIO, data))


def _title(written: str | None) -> str | None:
    title = " ".join((written or "").split())
    return None if title.lower() in _NO_TITLES else title


def _text(input: Input, stream: BinaryIO) -> Results:
    text = Text(stream, input.where, input.encoding)
    whole = text.whole()
    if flaw := text.flaw(whole):
        line = whole.count("\n", 0, flaw[0]) + 1
        yield Skipped(f"{input.where}, line {line}", flaw[1])
    else:
        yield from _results(input, Content(whole))


def _packed(parser: Callable[[bytes, int], Content], input: Input, stream: BinaryIO) -> Results:
    return _results(input, sandbox.parse(parser, read_whole(stream, input.room), input.room))


def _html(input: Input, stream: BinaryIO) -> Results:
    data = read_whole(stream, input.room)
    markup, flaw = as_declared(data, declared_encoding(data), input.where, input.encoding)
    content = sandbox.parse(read_html, markup)
    if flaw and "\ufffd" in content.text:  # a stray byte in a script harms nothing
        content.problems.append(flaw)
    return _results(input, content)


def _message(input: Input, stream: BinaryIO) -> Results:
    return _results(input, read_message(read_whole(stream, input.room), input))


def _mailbox(input: Input, stream: BinaryIO) -> Results:
    for number, message in enumerate(messages(stream), 1):
        part = input.part(f":{number}", f"message {number}")
        try:
            if isinstance(message, Unreadable):
                raise message
            yield from _results(part, read_message(message, part))
        except Unreadable as error:
            yield Skipped(part.where, str(error))


_READERS: dict[str, Reader] = {
    **dict.fromkeys((".txt", ".text", ".md", ".markdown"), _text),
    **dict.fromkeys((*JSON_ENDINGS, ".json"), read_json_lines),
    **{kind: partial(read_table, ending=kind) for kind in TABLE_ENDINGS},
    **dict.fromkeys((".html", ".htm", ".xhtml"), _html),
    ".pdf": partial(_packed, read_pdf),
    ".docx": partial(_packed, read_word),
    ".eml": _message,
    ".mbox": _mailbox,
}
ENDINGS = tuple(_READERS)

_ADVICE = {
    **dict.fromkeys((".doc", ".docm", ".dotx", ".rtf", ".odt", ".pages"), "save it as .docx"),
    **dict.fromkeys((".ppt", ".pptx", ".odp", ".epub"), "save it as PDF"),
    **dict.fromkeys((".msg", ".pst"), "export it as .eml or .mbox"),
    **dict.fromkeys((".zip", ".tar", ".tgz", ".7z", ".rar", ".bz2", ".xz"), "unpack it first"),
    **dict.fromkeys(
        (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff"), "run OCR on the picture"
    ),
}


def _ending_by_sign(head: bytes) -> str | None:
    """The format that a file's first bytes show. None if it may be plain text, or a table."""
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        head = head.decode("utf-16", "ignore").encode()
    head = head.removeprefix(b"\xef\xbb\xbf")
    return next((ending for ending, sign in _SIGNS.items() if re.match(sign, head)), None)
