"""PDF, through PDFium."""

import re
import unicodedata
from typing import TYPE_CHECKING, Any

from namesakes.read.dates import iso_date
from namesakes.read.errors import Unreadable, check_length, check_size
from namesakes.read.inputs import PAGE_PIXELS, Content, Scan
from namesakes.read.pages import joined, listed

if TYPE_CHECKING:
    from PIL.Image import Image

_STAMP = 100  # characters: a scan may carry a typed page number or a stamp
_MARGIN = 0.1  # of a page's width or height, where a stamp may be of any length
_END_WITHIN = 2048  # bytes
_HYPHEN_AT_LINE_END = re.compile("[\x02\ufffe](?:\r\n)?")  # PDFium's marks
_GLYPHS = re.compile("[\u2f00-\u2fdf\uf900-\ufb06]")  # Chinese radicals and ligatures
_CONTROLS = re.compile("[\0-\x08\x0b\x0e-\x1f]")
_UNMAPPED = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_DATE = re.compile(r"(?:D:)?(\d{8})")


def read_pdf(data: bytes, room: int) -> Content:
    import pypdfium2 as pdfium

    try:
        pdf = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise Unreadable("the PDF is encrypted; save a copy with no password") from None
        raise Unreadable("it is cut off, damaged or not a PDF") from None
    with pdf:
        pdf.init_forms()
        content = _pages(pdf)
        content.title = pdf.get_metadata_value("Title")
        created = _DATE.match(pdf.get_metadata_value("CreationDate"))
        content.date = iso_date(created[1]) if created else None
        for attached in map(pdf.get_attachment, range(pdf.count_attachments())):
            content.attachments.append((attached.get_name(), bytes(attached.get_data())))
            check_size(sum(len(data) for _, data in content.attachments), room)
    if b"%%EOF" not in data.rstrip(b"\0")[-_END_WITHIN:]:  # PDFium mends what it can, silently
        content.problems.append("the PDF is cut off, so its last pages may be missing")
    return content


def _pages(pdf: Any) -> Content:
    from pypdfium2 import PdfiumError

    texts, unread, damaged, length = [], [], [], 0
    for index in range(len(pdf)):
        try:
            text, needs_ocr = _page(pdf, index)
        except PdfiumError:
            text, needs_ocr = "", False
            damaged.append(index + 1)
        check_length(length := length + len(text))
        texts.append(text)
        unread += [index] * needs_ocr
    text, starts = joined(texts)
    content = Content(text, pages=starts, scan=Scan(texts, unread, _render) if unread else None)
    if damaged:
        content.problems.append(f"{listed(damaged)}: damaged")
    return content


def _page(pdf: Any, index: int) -> tuple[str, bool]:
    """A page's text, and whether it shows more than that."""
    if pdf.formenv:  # what is typed into a form is no part of its page until then
        pdf[index].flatten()
    page = pdf[index]
    layer = page.get_textpage()
    text = _HYPHEN_AT_LINE_END.sub("-\n", _typed(layer))
    text = text.replace("\r\n", "\n").strip()
    scanned = len(_within_margins(page, layer)) < _STAMP and _is_picture(page, has_text=bool(text))
    page.close()
    if len(_UNMAPPED.findall(text)) * 2 > len(text):  # its fonts hide which letters they show
        return "", True
    text = _GLYPHS.sub(lambda glyph: unicodedata.normalize("NFKC", glyph[0]), text)
    return _CONTROLS.sub(" ", text), scanned


def _typed(page: Any) -> str:
    """The text within the page's edges, with the line breaks that PDFium drops if it is turned."""
    within, whole = page.get_text_bounded(), page.get_text_range()
    if _bare(within) == _bare(whole):
        return str(whole)
    lines, shown = whole.split("\r\n"), _bare(within)
    kept = "\r\n".join(line for line in lines if _bare(line) in shown)
    return str(kept if _bare(kept) == shown else within)


def _within_margins(page: Any, layer: Any) -> str:
    left, bottom, right, top = page.get_bbox()
    x, y = _MARGIN * (right - left), _MARGIN * (top - bottom)
    return str(layer.get_text_bounded(left + x, bottom + y, right - x, top - y)).strip()


def _bare(text: str) -> str:
    return "".join(_HYPHEN_AT_LINE_END.sub("", text).split())


def _render(data: bytes, index: int) -> "Image":
    import pypdfium2 as pdfium

    with pdfium.PdfDocument(data) as pdf:
        page = pdf[index]
        scale = (PAGE_PIXELS / (page.get_width() * page.get_height())) ** 0.5
        picture: Image = page.render(scale, grayscale=True).to_pil().convert("L")
    return picture


def _is_picture(page: Any, has_text: bool) -> bool:
    """Pictures fill half the page, or it has only pictures and outlines."""
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE, FPDF_PAGEOBJ_PATH

    boxes = [image.get_bounds() for image in page.get_objects([FPDF_PAGEOBJ_IMAGE])]
    if not has_text:
        return bool(boxes) or len(list(page.get_objects([FPDF_PAGEOBJ_PATH]))) > _STAMP
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(area * 2 > page.get_width() * page.get_height())
