"""Word's .docx files, through python-docx."""

import io
from itertools import pairwise
from posixpath import basename
from typing import Any

from namesakes.read.dates import iso_date
from namesakes.read.formatted import read_formatted
from namesakes.read.inputs import PARAGRAPH, Content
from namesakes.read.name_columns import joined_cells
from namesakes.read.office import OLD_SIGN, check_package

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
# Settings, text that was deleted or moved away, a second copy of a text box, phonetic guides.
_UNSEEN = {_FALLBACK, *(_W + tag for tag in ("pPr", "rPr", "del", "moveFrom", "rt"))}
_SIGNS = {_W + "tab": "\t", _W + "ptab": "\t", _W + "br": "\n", _W + "cr": "\n"}
_SIGNS |= {_W + "noBreakHyphen": "-"}
_MARGINS = ("footnotes", "endnotes", "comments", "header", "footer")
_EMBEDDED = ("package", "aFChunk", "oleObject")
_FULLEST_PAGE = 8000  # characters


def read_word(data: bytes, room: int) -> Content:
    import docx
    from docx.oxml import parse_xml

    check_package(data, room)
    if data.startswith(OLD_SIGN):
        return read_formatted(data, room)
    document = docx.Document(io.BytesIO(data))
    for table in document.element.body.iter(_W + "tbl"):
        _join_names(table)
    text, starts = _text(document.element.body)
    # Only Word records where a page overflows. Typed breaks alone would give wrong numbers.
    paged = all(end - start < _FULLEST_PAGE for start, end in pairwise([*starts, len(text)]))
    margins = [_text(parse_xml(part.blob))[0] for part in _parts(document.part, _MARGINS)]
    charts = [box for part in _parts(document.part, ("diagramData",)) for box in _boxes(part.blob)]
    content = Content(PARAGRAPH.join([text, *charts, *filter(None, dict.fromkeys(margins))]))
    content.pages = tuple(starts) if paged else None
    for part in _parts(document.part, _EMBEDDED):
        content.attachments.append((basename(part.partname), part.blob))
    for part in _parts(document.part.package, ("core-properties",)):
        content.title = part.core_properties.title
        created = part.core_properties.created
        content.date = iso_date(created.date()) if created else None
    for part in () if text.strip() or charts else _parts(document.part, ("image",)):
        content.attachments.append((basename(part.partname), part.blob))
    return content


def _join_names(table: Any) -> None:
    cells = [row.findall(_W + "tc") for row in table.findall(_W + "tr")]
    for row, column, name in joined_cells([[_text(it)[0] for it in row] for row in cells]):
        runs = cells[row][column].xpath(".//w:t[not(ancestor::w:moveFrom or ancestor::w:rt)]")
        for place, run in enumerate(runs):
            run.text = "" if place else name


def _boxes(smart_art: bytes) -> list[str]:
    """The paragraphs of a diagram, such as an organisation chart."""
    from docx.oxml import parse_xml

    texts = (
        "".join(it.text or "\n" * (it.tag == _A + "br") for it in box.iter(_A + "t", _A + "br"))
        for box in parse_xml(smart_art).iter(_A + "p")
    )
    return list(filter(str.strip, texts))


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
