"""Old Word files, RTF, OpenDocument, PowerPoint and EPUB, through anydoc's local parsers."""

import io
import re
from collections.abc import Iterable, Iterator
from mimetypes import guess_extension
from typing import TYPE_CHECKING
from zipfile import ZipFile

from namesakes.read.errors import Unreadable
from namesakes.read.inputs import PARAGRAPH, Content
from namesakes.read.name_columns import joined_cells
from namesakes.read.office import OLD_SIGN, check_package
from namesakes.read.old_word import margins

if TYPE_CHECKING:
    from anydoc import Block, Inline, Table

FORMATTED_ENDINGS = (".doc", ".docm", ".rtf", ".odt", ".ppt", ".pptx", ".odp", ".epub")

_OPEN_DOCUMENT_TEXT = b"opendocument.text"
_ODT_MARGINS = "{*}master-styles//{*}p"
_SVG = "{urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0}"
_RTF_SIGN, _RTF_MARGIN = rb"{\rtf", re.compile(rb"\{\\(?:header|footer)[lrf]?(?![a-z])")


def read_formatted(data: bytes, room: int) -> Content:
    """The format is told by the content: many a ".doc" is RTF."""
    import anydoc

    check_package(data, room)
    try:
        document = anydoc.to_document(_mended(data))
    except anydoc.EncryptedError:
        raise Unreadable("it is encrypted; save a copy with no password") from None
    except anydoc.UnsupportedError:
        raise Unreadable("it is damaged, or not what its ending says") from None
    notes = (block for note in document.notes for block in note.blocks)
    content = Content(_text([*document.blocks, *notes]))
    if data.startswith(OLD_SIGN):
        try:
            content.text = PARAGRAPH.join([content.text, *margins(data)]).strip()
        except Unreadable as error:
            content.problems.append(str(error))
    if not content.text:
        for number, asset in enumerate(document.assets, 1):
            name = f"image{number}{guess_extension(asset.media_type) or ''}"
            content.attachments.append((name, asset.data))
    return content


def _mended(data: bytes) -> bytes:
    """anydoc leaves out headers and footers, but reads notes."""
    if data.startswith(_RTF_SIGN):
        return _RTF_MARGIN.sub(rb"{\\footnote", data)
    return _mended_odt(data) if _OPEN_DOCUMENT_TEXT in data[:100] else data


def _mended_odt(data: bytes) -> bytes:
    """With comments, headers and footers last.

    anydoc would run a comment's author and time, and a shape's description, into the words.
    """
    from lxml import etree

    given, saved = ZipFile(io.BytesIO(data)), io.BytesIO()
    if b"<" not in (markup := given.read("content.xml"))[:4]:  # encrypted, as anydoc will say
        return data
    parser = etree.XMLParser(resolve_entities=False, huge_tree=True)
    root = etree.fromstring(markup, parser)
    last = root.findall(".//{*}annotation/{*}p")
    if "styles.xml" in given.namelist():
        last += etree.fromstring(given.read("styles.xml"), parser).findall(_ODT_MARGINS)
    for body in root.iterfind("{*}body/{*}text"):
        body.extend(last)
    etree.strip_elements(root, "{*}annotation", _SVG + "title", _SVG + "desc", with_tail=False)
    with ZipFile(saved, "w") as archive:
        for name in given.namelist():
            part = etree.tostring(root) if name == "content.xml" else given.read(name)
            archive.writestr(name, part)
    return saved.getvalue()


def _text(blocks: Iterable["Block"]) -> str:
    return PARAGRAPH.join(filter(None, map(str.strip, _paragraphs(blocks))))


def _paragraphs(blocks: Iterable["Block"]) -> Iterator[str]:
    for block in blocks:
        if block.table:
            yield from _cells(block.table)
        elif block.list:
            yield from (_text(item.blocks) for item in block.list.items)
        elif block.kind != "math":
            yield block.text or _words(block.content or ()) or _text(block.blocks or ())


def _cells(table: "Table") -> Iterator[str]:
    rows = [[_text(slot.cell.blocks) if slot.cell else "" for slot in row] for row in table.grid]
    for row, column, text in list(joined_cells(rows)):
        rows[row][column] = text
    return (cell for cells in rows for cell in cells)


def _words(inlines: Iterable["Inline"]) -> str:
    return "".join(
        "\n" if it.kind == "line_break" else it.text or _words(it.content or ())
        for it in inlines
        if it.kind != "math"
    )
