"""Has the scanned pages of many documents read side by side, and each of them only once."""

import logging
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from rapidfuzz.fuzz import partial_ratio, ratio
from xxhash import xxh3_128_hexdigest

from namesakes._util.batches import batches
from namesakes._util.files import atomic
from namesakes._util.printable import counted
from namesakes.read import sandbox
from namesakes.read.errors import Skipped, Unreadable
from namesakes.read.inputs import Input, Render, Scan
from namesakes.read.items import Item, accept
from namesakes.read.pages import joined, listed
from namesakes.records import Document

_AT_ONCE = 200_000_000  # bytes of files and texts that wait for their turn
_OVERHEAD = 1000  # bytes for each of them
_SAME_LINE = 80  # percent alike

_Page = tuple[str, int]  # its file's hash, and its index

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Ocr:
    """How a run has its scans read."""

    workers: int | None = None  # by default, one for each core
    folder: Path | None = None  # keeps each page's text, so that a run that was killed can resume
    progress: Callable[[Iterable[Any], str, int], Iterable[Any]] | None = None
    earlier: Callable[[str], Document | None] = lambda scan: None  # by `Item.scan`


@dataclass(frozen=True, slots=True)
class Scanned:
    """A document with pages that await OCR."""

    input: Input
    document: Document
    scan: Scan


def recognised(results: Iterable[Item | Skipped | Scanned], ocr: Ocr) -> Iterator[Item | Skipped]:
    """The results in their order. From a scan on they are held back, to gather work for all."""
    rest = iter(results)
    for result in rest:
        if isinstance(result, Scanned):
            yield from _batch(next(batches(chain([result], rest), _AT_ONCE, _size)), ocr)
        else:
            yield result


def _size(result: Item | Skipped | Scanned) -> int:
    if isinstance(result, Scanned):
        return _OVERHEAD + len(result.scan.data)
    return _OVERHEAD + (len(result.document.text) if isinstance(result, Item) else 0)


def _batch(results: list[Item | Skipped | Scanned], ocr: Ocr) -> Iterator[Item | Skipped]:
    hashes = [xxh3_128_hexdigest(it.scan.data) if isinstance(it, Scanned) else "" for it in results]
    scans = {h: it.scan for h, it in zip(hashes, results, strict=True) if isinstance(it, Scanned)}
    earlier = {hash: document for hash in scans if (document := ocr.earlier(hash))}
    texts = _read_pages({hash: it for hash, it in scans.items() if hash not in earlier}, ocr)
    for hash, result in zip(hashes, results, strict=True):
        if not isinstance(result, Scanned):
            yield result
        elif known := earlier.get(hash):
            own = result.document
            yield _item(result.input, replace(known, id=own.id, lang=None, date=own.date), hash)
        else:
            yield from _completed(result, {at: texts[hash, at] for at in result.scan.unread}, hash)


def _read_pages(scans: dict[str, Scan], ocr: Ocr) -> dict[_Page, str | Unreadable]:
    from joblib import cpu_count

    pages = [(hash, index) for hash, scan in scans.items() for index in scan.unread]
    files = {page: ocr.folder / f"ocr-{page[0]}-{page[1]}.txt" for page in pages if ocr.folder}
    texts: dict[_Page, str | Unreadable] = {
        page: file.read_bytes().decode() for page, file in files.items() if file.exists()
    }
    if not (missing := [page for page in pages if page not in texts]):
        return texts

    def read(page: _Page) -> str | Unreadable:
        scan = scans[page[0]]
        try:
            text = sandbox.parse(partial(_page_text, scan.render), scan.data, page[1])
        except Unreadable as error:
            return error
        if page in files:
            with atomic(files[page]) as scratch:
                scratch.write_bytes(text.encode())
        return text

    threads = ThreadPoolExecutor(ocr.workers or cpu_count())  # each waits for a process
    try:
        steps: Iterable[str | Unreadable] = threads.map(read, missing)
        if ocr.progress:
            label = f"Reading {counted(len(missing), 'scanned page')} by OCR"
            steps = ocr.progress(steps, label, len(missing))
        return texts | dict(zip(missing, steps, strict=True))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def _page_text(render: Render, data: bytes, index: int) -> str:
    from namesakes.read.ocr.page import page_text

    return page_text(render(data, index))


def _completed(
    scanned: Scanned, found: dict[int, str | Unreadable], hash: str
) -> Iterator[Item | Skipped]:
    texts, where = list(scanned.scan.texts), scanned.input.where
    read, failed = [], {}
    for index, text in found.items():
        if isinstance(text, Unreadable):
            failed[index + 1] = text
        elif new := _beyond(texts[index], text):
            texts[index] = f"{new}\n\n{texts[index]}".strip()
            read.append(index + 1)
    text, starts = joined(texts)
    if text.strip():
        document = replace(scanned.document, text=text, pages=starts, ocr_pages=tuple(read) or None)
        yield _item(scanned.input, document, None if failed else hash)
    elif not failed:
        yield Skipped(where, "OCR found no text in it")
    if read:
        log.info("Read %s by OCR, which may misspell names", where)
    if text.strip() and (blank := [index + 1 for index, seen in found.items() if seen == ""]):
        log.info("OCR found no text in %s, %s", where, listed(blank))
    if failed:
        pages = f"{listed(list(failed))}: " * (len(texts) > 1)
        yield Skipped(where, f"{pages}{next(iter(failed.values()))}")


def _beyond(typed: str, seen: str) -> str:
    """The lines that OCR saw, less those that were typed onto the page, which are exact."""
    lines = seen.split("\n")
    return "\n".join(line for line in lines if not _is_within(line, typed)).strip()


def _is_within(line: str, text: str) -> bool:
    """`partial_ratio` seeks the shorter in the longer, and so a typed "1" in "1. Li"."""
    return (partial_ratio if len(line) < len(text) else ratio)(line, text) > _SAME_LINE


def _item(input: Input, document: Document, hash: str | None) -> Item | Skipped:
    item = accept(document, input.where, input.source)
    return replace(item, scan=hash) if isinstance(item, Item) else item
