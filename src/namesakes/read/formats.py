"""Gives each file and attachment to the reader of its format."""

import io
import logging
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from gzip import GzipFile
from itertools import chain
from typing import BinaryIO

from namesakes.errors import NamesakesError
from namesakes.read import sandbox
from namesakes.read.archives import Member, Unpacker, members_of, tar_members, zip_members
from namesakes.read.encodings import Text, as_declared, codec
from namesakes.read.errors import (
    MOST_BYTES,
    MOST_DEPTH,
    MOST_GROWTH,
    READ_ERRORS,
    Skipped,
    Unreadable,
    cause,
    read_whole,
)
from namesakes.read.files import STANDARD_INPUT, File, is_clutter, is_maildir_message
from namesakes.read.formatted import FORMATTED_ENDINGS, read_formatted
from namesakes.read.html import declared_encoding, read_html
from namesakes.read.inputs import Allowance, Content, Input
from namesakes.read.items import Item, accept
from namesakes.read.json_lines import JSON_ENDINGS
from namesakes.read.mail import messages, read_message, unwrapped
from namesakes.read.ocr import Ocr, Scanned, recognised
from namesakes.read.outlook import msg_as_mail, pst_messages
from namesakes.read.pdf import read_pdf
from namesakes.read.pictures import PICTURE_ENDINGS, read_picture
from namesakes.read.rows import read_json_lines, read_table
from namesakes.read.signs import SIGN_BYTES, ending_by_sign
from namesakes.read.streams import ending, peek, unpacked
from namesakes.read.subtitles import spoken_text
from namesakes.read.tables import TABLE_ENDINGS
from namesakes.read.word import read_word
from namesakes.records import Document

Results = Iterator[Item | Skipped | Scanned]
Reader = Callable[[Input, BinaryIO], Results]
Opener = Callable[[], AbstractContextManager[BinaryIO]]

# What programs write where the author gave no title.
_NO_TITLES = ("", "untitled", "untitled document", "(anonymous)", "word document", "(no subject)")
_PACKED_TAR = re.compile(r"(?i)\.(?:tar\.(?:bz2|xz)|tgz|tbz2?|txz)$")
_CONTROLS = re.compile("[\0-\x1f]")

log = logging.getLogger(__name__)


def read_files(
    files: Iterable[File],
    *,
    text_column: str | None = None,
    encoding: str | None = None,
    ocr: Ocr | None = None,
) -> Iterator[Item | Skipped]:
    """The files' documents, one at a time. What cannot be read does not stop the rest.

    `text_column` names the column or field that holds the text, in the files that have it.
    `encoding` is that of the files that are not UTF-8 or UTF-16.
    """
    try:
        codec(encoding or "utf-8")
    except (LookupError, ValueError):
        raise NamesakesError(f"There is no encoding {encoding!r}. Try one like gb18030") from None

    def read(file: File) -> Results:
        path = file.path.absolute()
        input = Input(file.name, str(file.path), file.source, text_column, encoding, path=path)
        if file.path == STANDARD_INPUT:
            input = replace(input, where="standard input", path=None)
            return _read(input, "", lambda: nullcontext(sys.stdin.buffer))
        return _read(input, kind_of(path.as_posix()), lambda: path.open("rb"))

    return recognised(chain.from_iterable(map(read, files)), ocr or Ocr())


def read_file(
    file: File, *, text_column: str | None = None, encoding: str | None = None
) -> Iterator[Item | Skipped]:
    return read_files([file], text_column=text_column, encoding=encoding)


def kind_of(path: str) -> str:
    """The ending of the format that a path suggests."""
    if is_maildir_message(path):
        return ".eml"
    return ".tar" if _PACKED_TAR.search(path) else ending(path.rpartition("/")[2])


def _read(input: Input, kind: str, opener: Opener) -> Results:
    last = None
    try:
        with opener() as stored:
            stream = unpacked(stored)
            if isinstance(stream, GzipFile):
                if input.depth:
                    stream = _unpacked_whole(input, stream)
                if kind != ".tar":
                    input = replace(input, path=None)
            if kind not in _READERS or kind == ".doc":
                head, stream = peek(stream, SIGN_BYTES)
                kind = _told_by_content(input, kind, head)
            for result in _READERS[kind](input, stream):
                last = result.input.where if isinstance(result, Scanned) else result.where
                yield result
    except READ_ERRORS as error:
        if last:
            yield Skipped(last, f"nothing after this can be read: {cause(error)}")
        else:
            yield Skipped(input.where, cause(error))
    else:
        if last is None:
            yield Skipped(input.where, "the file is empty, or has only a header")


def _unpacked_whole(input: Input, stream: BinaryIO) -> BinaryIO:
    try:
        return io.BytesIO(read_whole(stream, input.room))
    finally:
        if input.allowance:
            input.allowance.spend(stream.tell())


def _told_by_content(input: Input, kind: str, head: bytes) -> str:
    """The format of an input with no ending, or with one such as that of "Report v1.2".

    Programs save HTML and more as ".doc", since Word opens it all.
    """
    if kind not in _ADVICE and (signed := ending_by_sign(head)):
        return ".doc" if kind == ".doc" and signed in (".msg", ".xlsx", ".zip") else signed
    if not kind:
        return ".csv" if input.text_column else ".txt"
    if kind == ".doc":
        return ".txt"
    advice = _ADVICE.get(kind, "use text, PDF, Word, HTML, e-mail, CSV, Excel or JSON Lines")
    raise Unreadable(f"unsupported format; {advice}")


def _results(input: Input, content: Content) -> Results:
    """A document, what is missing from it, and the documents attached to it."""
    title, date = _title(content.title), content.date or input.date
    document = Document(input.name, content.text, title=title, date=date, pages=content.pages)
    if content.scan:
        yield Scanned(input, document, content.scan)
    elif content.text.strip() or not (content.problems or content.attachments):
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
        # A share of the room, or archives within archives could multiply without bound.
        room = max(input.room * len(data) // size, len(data))
        holder = replace(input, date=date, room=room)
        yield from _inner(holder, Member(name, data), seen, "attachment ")


def _inner(holder: Input, member: Member, seen: Counter[str], label: str = "") -> Results:
    """The documents of an attachment, or of a file in an archive."""
    name = _CONTROLS.sub(" ", member.name)
    seen[name] += 1
    unique = name if seen[name] == 1 else f"{name} ({seen[name]})"
    part = replace(holder.part(f"/{unique}", label + unique), depth=holder.depth + 1)
    if part.depth > MOST_DEPTH:
        yield Skipped(part.where, f"it is nested over the limit of {MOST_DEPTH} deep")
    else:
        yield from _read(part, kind_of(name), member.open)


def _archive(unpacker: Unpacker, input: Input, stream: BinaryIO) -> Results:
    grown = MOST_GROWTH * input.path.stat().st_size if input.path else 0
    allowance = input.allowance or Allowance(max(input.room, grown))
    holder = replace(input, allowance=allowance, room=min(allowance.size, MOST_BYTES))
    seen: Counter[str] = Counter()
    for member in members_of(unpacker, input, stream, allowance):
        steps = [step for step in re.split(r"[/\\]", member.name) if step not in ("", ".", "..")]
        name = "/".join(steps) or "unnamed"
        if any(map(is_clutter, steps)):
            continue
        if any(step.startswith(".") for step in steps) and not is_maildir_message(name):
            log.info("Left out %s: it is hidden", f"{input.where}, {name}")
        else:
            yield from _inner(holder, member._replace(name=name), seen)


def _title(written: str | None) -> str | None:
    title = " ".join((written or "").split())
    return None if title.lower() in _NO_TITLES else title


def _text(input: Input, stream: BinaryIO, reader: Callable[[str], str] = str) -> Results:
    text = Text(stream, input.where, input.encoding)
    whole = text.whole()
    if flaw := text.flaw(whole):
        line = whole.count("\n", 0, flaw[0]) + 1
        yield Skipped(f"{input.where}, line {line}", flaw[1])
    else:
        yield from _results(input, Content(reader(whole)))


def _packed(parser: Callable[[bytes, int], Content], input: Input, stream: BinaryIO) -> Results:
    data = read_whole(stream, input.room)
    content = sandbox.parse(parser, data, input.room)
    content.scan = content.scan and replace(content.scan, data=data)
    if input.allowance:
        input.allowance.spend(len(content.text) + sum(len(it) for _, it in content.attachments))
    return _results(input, content)


def _html(input: Input, stream: BinaryIO) -> Results:
    data = read_whole(stream, input.room)
    markup, flaw = as_declared(data, declared_encoding(data), input.where, input.encoding)
    content = sandbox.parse(read_html, markup)
    if flaw and "\ufffd" in content.text:  # a stray byte in a script harms nothing
        content.problems.append(flaw)
    return _results(input, content)


def _message(input: Input, stream: BinaryIO, as_mail: Callable[[bytes], bytes] = bytes) -> Results:
    return _results(input, read_message(as_mail(read_whole(stream, input.room)), input))


def _mailbox(input: Input, held: Iterable[bytes | Unreadable]) -> Results:
    for number, message in enumerate(held, 1):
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
    **dict.fromkeys(FORMATTED_ENDINGS, partial(_packed, read_formatted)),
    **dict.fromkeys(PICTURE_ENDINGS, partial(_packed, read_picture)),
    **dict.fromkeys((".srt", ".vtt"), partial(_text, reader=spoken_text)),
    ".eml": _message,
    ".emlx": partial(_message, as_mail=unwrapped),
    ".msg": partial(_message, as_mail=partial(sandbox.parse, msg_as_mail)),
    ".mbox": lambda input, stream: _mailbox(input, messages(stream)),
    ".pst": lambda input, stream: _mailbox(input, pst_messages(input, stream)),
    ".zip": partial(_archive, zip_members),
    **dict.fromkeys((".tar", ".tgz"), partial(_archive, tar_members)),
}
ENDINGS = tuple(_READERS)

_ADVICE = {
    **dict.fromkeys((".dotx", ".pages"), "save it as .docx"),
    **dict.fromkeys((".key", ".numbers"), "save it as PDF"),
    **dict.fromkeys((".7z", ".rar", ".bz2", ".xz"), "unpack it first"),
    **dict.fromkeys((".gif", ".bmp", ".heic", ".webp"), "save the picture as PNG"),
}
