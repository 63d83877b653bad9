"""What reading gives: sound documents."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from numbers import Real

from namesakes.read.dates import iso_date
from namesakes.read.errors import Skipped, Unreadable, check_length
from namesakes.records import Document, Span
from namesakes.resources.cldr import language_names, usual_code

_LANGUAGE_TAG = re.compile(r"([a-z]{2,3})([-_][a-z0-9]+)*")
_LONGEST_TAG = 50


@dataclass(frozen=True, slots=True)
class Item:
    """A document that was read."""

    document: Document
    where: str  # its file and line, for messages
    source: str | None = None  # see `sources`; None if it is from no file
    own_id: bool = True  # whether its id is the user's, and must stay so
    message_id: str | None = None  # of an e-mail; empty if it has none
    former_text: str | None = None  # of an e-mail, as release 0.1.0 stored it: with no addresses
    scan: str | None = None  # a hash of its file, if OCR has been through that


def accept(
    document: Document,
    where: str,
    source: str | None = None,
    own_id: bool = False,
    message_id: str | None = None,
    former_text: str | None = None,
) -> Item | Skipped:
    """Check a document, and give its language, spans and date their standard form."""
    try:
        _check_strings(document)
        standard = _language(document.lang), _spans(document), _date(document.date)
        if document.pages is not None:
            _check_pages(document.pages, len(document.text))
        _check_ocr_pages(document.ocr_pages or ())
    except (ValueError, Unreadable) as error:
        return Skipped(where, str(error))
    lang, spans, date = standard
    if spans is not None or lang != document.lang or date != document.date:
        document = replace(document, lang=lang, spans=spans, date=date)
    return Item(document, where, source, own_id or source is None, message_id, former_text)


def _check_strings(document: Document) -> None:
    _check_string("id", document.id)
    _check_string("text", document.text)
    if document.title is not None:
        _check_string("title", document.title)
    if not document.id:
        raise ValueError('"id" is empty')
    if not document.text or document.text.isspace():
        raise ValueError("the document is empty")
    check_length(len(document.text))


def _check_string(field: str, value: object) -> None:
    if not isinstance(value, str):
        raise ValueError(f'"{field}" is missing or is not a string')
    try:
        if not value.isascii():
            value.encode()
    except UnicodeEncodeError:
        raise ValueError(f'"{field}" is not valid Unicode: it has half a surrogate pair') from None


def _check_ocr_pages(numbers: object) -> None:
    if not (isinstance(numbers, tuple | list) and all(type(it) is int for it in numbers)):
        raise ValueError('"ocr_pages" must be the numbers of pages')


def _check_pages(pages: tuple[int, ...], length: int) -> None:
    whole = isinstance(pages, tuple | list) and all(type(start) is int for start in pages)
    if not (whole and all(a <= b for a, b in pairwise([0, *pages, length]))):
        raise ValueError('"pages" must be offsets within the text, in order')


def _date(written: object) -> str | None:
    if written is None:
        return None
    if (date := iso_date(written)) is None:
        raise ValueError(f'"date" is {written!r:.40}, not a date such as "2024-03-09"')
    return date


def _language(tag: object) -> str | None:
    if tag is None or tag == "":
        return None
    if isinstance(tag, str) and (code := _language_code(tag[:_LONGEST_TAG])):
        return None if code == "und" else code
    raise ValueError(f'"lang" is {tag!r:.40}, not a language code such as "en" or "zh-TW"')


@lru_cache(1000)
def _language_code(tag: str) -> str | None:
    """The code of "en", "eng", "en-GB" or "English"."""
    tag, names = tag.strip().lower(), language_names()
    if match := _LANGUAGE_TAG.fullmatch(tag):
        code = usual_code(match[1])
        return code if len(code) > 2 or code in names else None  # "cn" is a country's code
    return next((key.partition("_")[0] for key in names if names[key].lower() == tag), None)


def _is_whole(number: object) -> bool:
    """Data frames write 7 as 7.0."""
    if type(number) is int:
        return True
    return isinstance(number, Real) and not isinstance(number, bool) and number % 1 == 0


def _spans(document: Document) -> tuple[Span, ...] | None:
    if document.spans is None:
        return None
    for start, end in document.spans:
        whole = _is_whole(start) and _is_whole(end)
        if not (whole and 0 <= start < end <= len(document.text)):
            raise ValueError(
                f"a mention runs from {start!r:.20} to {end!r:.20}, but start and end must be "
                f"whole numbers with 0 <= start < end <= {len(document.text)}, the text's length"
            )
    return tuple(sorted({(int(start), int(end)) for start, end in document.spans}))
