"""PDF, through PDFium."""

import re
import unicodedata
from itertools import accumulate, groupby
from typing import Any

from namesakes.read.dates import iso_date
from namesakes.read.errors import Unreadable, check_length, check_size
from namesakes.read.inputs import PARAGRAPH, Content

_STAMP = 100  # characters: a scan may carry a typed page number or a stamp
_END_WITHIN = 2048  # bytes
_HYPHEN_AT_LINE_END = re.compile("[\x02\ufffe](?:\r\n)?")  # PDFium's marks
_GLYPHS = re.compile("[\u2f00-\u2fdf\uf900-\ufb06]")  # Chinese radicals and ligatures
_CONTROLS = re.compile("[\0-\x08\x0b\x0e-\x1f]")
_UNMAPPED = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_DATE = re.compile(r"(?:D:)?(\d{8})")
_SHOWN_RANGES = 10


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
    texts, length = [], 0
    faulty: dict[str, list[int]] = {}
    for index in range(len(pdf)):
        text, fault = _page(pdf, index)
        check_length(length := length + len(text))
        texts.append(text)
        if fault:
            faulty.setdefault(fault, []).append(index + 1)
    problems = [
        f"{'every page' if len(numbers) == len(texts) else _listed(numbers)}: {fault}"
        for fault, numbers in faulty.items()
    ]
    starts = accumulate((len(text) + len(PARAGRAPH) for text in texts[:-1]), initial=0)
    return Content(PARAGRAPH.join(texts), pages=tuple(starts), problems=problems)


def _page(pdf: Any, index: int) -> tuple[str, str | None]:
    """A page's text, and why it is not all that the page shows."""
    from pypdfium2 import PdfiumError

    try:
        if pdf.formenv:  # what is typed into a form is no part of its page until then
            pdf[index].flatten()
        page = pdf[index]
        text = _HYPHEN_AT_LINE_END.sub("-\n", page.get_textpage().get_text_bounded())
    except PdfiumError:
        return "", "damaged"
    text = text.replace("\r\n", "\n").strip()
    scanned = len(text) < _STAMP and _is_picture(page, has_text=bool(text))
    page.close()
    if len(_UNMAPPED.findall(text)) * 2 > len(text):
        return "", "its fonts hide which letters they show; run OCR on the file"
    text = _GLYPHS.sub(lambda glyph: unicodedata.normalize("NFKC", glyph[0]), text)
    fault = "scanned or a picture, with no text to read; run OCR on the file" if scanned else None
    return _CONTROLS.sub(" ", text), fault


def _is_picture(page: Any, has_text: bool) -> bool:
    """Pictures fill half the page, or it has only pictures and outlines."""
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE, FPDF_PAGEOBJ_PATH

    boxes = [image.get_bounds() for image in page.get_objects([FPDF_PAGEOBJ_IMAGE])]
    if not has_text:
        return bool(boxes) or len(list(page.get_objects([FPDF_PAGEOBJ_PATH]))) > _STAMP
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(area * 2 > page.get_width() * page.get_height())


def _listed(numbers: list[int]) -> str:
    """Such as "pages 2-4, 9"."""
    runs = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    spans = [[number for _, number in run] for _, run in runs]
    shown = [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in spans[:_SHOWN_RANGES]]
    more = f" and others, {len(numbers)} in all" if spans[_SHOWN_RANGES:] else ""
    return f"page{'s' * (len(numbers) > 1)} {', '.join(shown)}{more}"
