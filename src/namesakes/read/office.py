"""Word files and spreadsheets, which are zip archives unless they are old or encrypted."""

import io
from datetime import date
from itertools import pairwise
from posixpath import basename
from typing import Any
from zipfile import BadZipFile, ZipFile

from namesakes.read.dates import iso_date
from namesakes.read.errors import Unreadable, check_size
from namesakes.read.inputs import PARAGRAPH, Content

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
# Settings, text that was deleted or moved away, a second copy of a text box, phonetic guides.
_UNSEEN = {_FALLBACK, *(_W + tag for tag in ("pPr", "rPr", "del", "moveFrom", "rt"))}
_SIGNS = {_W + "tab": "\t", _W + "ptab": "\t", _W + "br": "\n", _W + "cr": "\n"}
_SIGNS |= {_W + "noBreakHyphen": "-"}
_MARGINS = ("footnotes", "endnotes", "comments", "header", "footer")
_EMBEDDED = ("package", "aFChunk", "oleObject")
_FULLEST_PAGE = 8000  # characters

EXCEL_ENDINGS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")

OLD_SIGN = b"\xd0\xcf\x11\xe0"
_ZIP_SIGN = b"PK\x03\x04"
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def read_word(data: bytes, room: int) -> Content:
    import docx
    from docx.oxml import parse_xml

    check_package(data, room)
    if data.startswith(OLD_SIGN):
        raise Unreadable("it is in the old .doc format; save it as .docx")
    document = docx.Document(io.BytesIO(data))
    text, starts = _text(document.element.body)
    # Only Word records where a page overflows. Typed breaks alone would give wrong numbers.
    paged = all(end - start < _FULLEST_PAGE for start, end in pairwise([*starts, len(text)]))
    margins = [_text(parse_xml(part.blob))[0] for part in _parts(document.part, _MARGINS)]
    content = Content(PARAGRAPH.join([text, *filter(None, dict.fromkeys(margins))]))
    content.pages = tuple(starts) if paged else None
    for part in _parts(document.part, _EMBEDDED):
        content.attachments.append((basename(part.partname), part.blob))
    for part in _parts(document.part.package, ("core-properties",)):
        content.title = part.core_properties.title
        created = part.core_properties.created
        content.date = iso_date(created.date()) if created else None
    if not content.text.strip() and _parts(document.part, ("image",)):
        content.problems.append("it holds only pictures; run OCR on them")
    return content


def _parts(owner: Any, kinds: tuple[str, ...]) -> list[Any]:
    """The parts of these kinds that lie within the file. Links to others are not followed."""
    inner = [link for link in owner.rels.values() if not link.is_external]
    return [link.target_part for kind in kinds for link in inner if basename(link.reltype) == kind]


def _text(root: Any) -> tuple[str, list[int]]:
    """The text as it reads with all changes accepted, and the offset of each page."""
    from lxml import etree

    text, starts = io.StringIO(), [0]
    gap, new_pages = "", 0  # what is due before the next words
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag = element.tag
        if tag == _W + "p":
            gap = PARAGRAPH
        elif event == "end":
            continue
        elif tag in _UNSEEN:
            walk.skip_subtree()
        elif tag == _W + "t" and element.text:
            text.write(gap if text.tell() else "")
            starts += [text.tell()] * new_pages
            text.write(element.text)
            gap, new_pages = "", 0
        elif tag == _W + "lastRenderedPageBreak":  # Word repeats a typed break so
            new_pages = new_pages or 1
        elif tag == _W + "br" and element.get(_W + "type") == "page":
            gap, new_pages = PARAGRAPH, new_pages + 1
        elif tag in _SIGNS and gap != PARAGRAPH:
            gap += _SIGNS[tag]
    return text.getvalue(), starts


def read_sheets(data: bytes, room: int) -> dict[str, list[tuple[int, list[str]]]]:
    """The rows that are not empty, with their numbers, by sheet. A formula gives its last value."""
    from python_calamine import CalamineError, CalamineWorkbook

    check_package(data, room)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except CalamineError:
        raise Unreadable("it is damaged, encrypted or not a workbook") from None
    sheets, size = {}, 0
    for name in book.sheet_names:
        try:
            sheet, rows = book.get_sheet_by_name(name, load_merged_cells=False), []
        except CalamineError as error:
            raise Unreadable(f"sheet {name} is damaged or spans too many cells ({error})") from None
        for number, values in enumerate(sheet.iter_rows() if sheet.start else [], 1):
            cells = list(map(_cell_text, values))
            check_size(size := size + sum(map(len, cells)), room)  # cells may share one string
            if any(map(str.strip, cells)):
                rows.append((number, cells))
        if rows:
            sheets[name] = rows
    return sheets


def _cell_text(value: object) -> str:
    if isinstance(value, float):  # a sheet keeps the id 7 as 7.0
        return str(value).removesuffix(".0")
    return (isinstance(value, date) and iso_date(value)) or str(value)


def check_package(data: bytes, room: int) -> None:
    if data.startswith(OLD_SIGN) and _ENCRYPTED in data:
        raise Unreadable("it is encrypted; save a copy with no password")
    if data.startswith(_ZIP_SIGN):
        try:
            members = ZipFile(io.BytesIO(data)).infolist()
        except BadZipFile:
            raise Unreadable("it is cut off or damaged") from None
        check_size(sum(member.file_size for member in members), room)
