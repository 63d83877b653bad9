"""Pieces of stored documents. None of these reads more than a few parts of a long one."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import groupby

from namesakes.entities.names import one_line
from namesakes.errors import NotFoundError
from namesakes.project.messages import messages
from namesakes.project.results import Results, Row
from namesakes.read.sources import table_of
from namesakes.records import Message, StoredEntity
from namesakes.store import Store
from namesakes.store.tables import PART

SECTION = 20_000  # characters, give or take the way to the end of a line
_SLACK = 1000
_OPENING = 240
_MOST_MARKS = 5000  # in a section; only given mentions that overlap can be more

_MARK = ("start", "end", "entity", "confidence")
_HEADING = ("doc", "lang", "title", "date", "pages", "ocr_pages", "source")

Stretch = tuple[str, int, int]

CONTEXT = 160  # on each side, in bytes, which makes Chinese and English comparable
_LEAST_CONTEXT = 40
_LONGEST_WORD = 20
_PARAGRAPH = re.compile(r"\r?\n[ \t\r]*\n")


@dataclass(frozen=True, slots=True)
class Heading:
    id: str
    lang: str
    title: str | None
    date: str | None
    pages: int | None
    ocr_pages: list[int] | None  # those that OCR read, counted from 1
    file: str | None  # of a row whose id does not tell it


@dataclass(frozen=True, slots=True)
class Listing(Heading):
    opening: str
    message: Message | None


@dataclass(frozen=True, slots=True)
class Mark:
    """A mention in a document."""

    start: int
    end: int
    entity: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Quote(Mark):
    """A mention with the text around it."""

    doc: str
    before: str
    text: str
    after: str
    page: int | None


@dataclass(frozen=True, slots=True)
class Quotes:
    document: Heading
    mentions: list[Quote]


@dataclass(frozen=True, slots=True)
class Section:
    """The text from `start` to `end` of a document. All offsets count from the document's start."""

    document: Heading
    length: int  # of the document
    start: int
    end: int
    text: str
    page_starts: dict[int, int]  # by page number
    mentions: list[Mark]
    entities: list[StoredEntity]
    message: Message | None  # its senders and recipients


def listings(store: Store, ids: list[str]) -> list[Listing]:
    headings, sent = _headings(store, ids), {each.doc: each for each in messages(store, ids)}
    texts = stretches(store, [(id, 0, _OPENING + 1) for id in ids])
    return [
        Listing(**asdict(headings[id][0]), opening=opening(text, _OPENING), message=sent.get(id))
        for id, text in zip(ids, texts, strict=True)
    ]


def files_of(store: Store, ids: list[str]) -> dict[str, str]:
    """For those rows whose ids do not tell their file."""
    return {id: it.file for id, (it, _) in _headings(store, ids).items() if it.file}


def quotes(store: Store, mentions: Sequence[Row]) -> list[Quotes]:
    """Rows of "mentions" in their contexts, grouped where neighbours share a document."""
    headings = _headings(store, [row["doc"] for row in mentions])
    reach = CONTEXT + 1
    around = stretches(store, [(m["doc"], m["start"] - reach, m["end"] + reach) for m in mentions])
    found = []
    for row, text in zip(mentions, around, strict=True):
        start, (_, pages) = min(row["start"], reach), headings[row["doc"]]
        before, after = sides(text, start, start + row["end"] - row["start"])
        quote = Quote(
            *(row["start"], row["end"], row["entity"], round(row["confidence"], 4), row["doc"]),
            *(before, row["text"], after),
            page=bisect_right(pages, row["start"]) or None,
        )
        found.append(quote)
    return [Quotes(headings[doc][0], list(some)) for doc, some in groupby(found, lambda q: q.doc)]


def section(results: Results, doc: str, at: int = 0) -> Section:
    """The section that holds an offset. Sections end at line breaks, and never overlap."""
    store = results.store
    if not (found := _headings(store, [doc])):
        raise NotFoundError(f"The project has no document {doc!r}")
    (heading, pages), length = found[doc], _length(store, doc)
    at = min(at, length - 1)
    origin = max(at // SECTION - 1, 0) * SECTION
    (text,) = stretches(store, [(doc, origin, origin + 3 * SECTION + _SLACK)])
    cuts = [origin + _next_break(text, n * SECTION) if origin + n else 0 for n in range(4)]
    after = bisect_right(cuts, at)
    start, end = cuts[after - 1], cuts[after]

    where = {"doc": doc, "start": slice(start - _SLACK, end)}
    rows = store.find("mentions", _MARK, where, ["start", "end"], _MOST_MARKS)
    marks = [Mark(a, b, id, round(sure, 4)) for a, b, id, sure in rows if b > start]
    return Section(
        *(heading, length, start, end, text[start - origin : end - origin]),
        page_starts={n: offset for n, offset in enumerate(pages, 1) if start <= offset < end},
        mentions=marks,
        entities=list(results.summaries(mark.entity for mark in marks).values()),
        message=next(messages(store, [doc]), None),
    )


def _next_break(text: str, at: int) -> int:
    ends = (text.find(mark, at, at + _SLACK) + 1 for mark in ("\n", "。", " "))
    return next(filter(None, ends), at) if at + _SLACK <= len(text) else len(text)


def _headings(store: Store, docs: list[str]) -> dict[str, tuple[Heading, list[int]]]:
    """Each with the offsets of its pages."""
    rows = store.find("documents", _HEADING, {"doc": docs, "part": 0})
    return {
        id: (
            Heading(id, lang, title, date, pages and len(pages), ocr, table_of(id, source or "")),
            pages or [],
        )
        for id, lang, title, date, pages, ocr, source in rows
    }


def _length(store: Store, doc: str) -> int:
    ((last,),) = store.find("documents", ["part"], {"doc": doc}, ["-part"], 1)
    (text,) = stretches(store, [(doc, last * PART, (last + 1) * PART)])
    return int(last) * PART + len(text)


def stretches(store: Store, spans: Iterable[Stretch]) -> list[str]:
    """The text of each stretch, which may reach past the ends of its document."""
    wanted = [(doc, max(start, 0), end) for doc, start, end in spans]
    numbers = [range(start // PART, (end - 1) // PART + 1) for _, start, end in wanted]
    docs = defaultdict(list)
    for (doc, _, _), some in zip(wanted, numbers, strict=True):
        for part in some:
            docs[part].append(doc)
    parts = {
        (doc, part): text
        for part, ids in docs.items()
        for doc, text in store.find("documents", ["doc", "text"], {"doc": ids, "part": part})
    }
    return [
        "".join(parts.get((doc, n), "")[max(start - n * PART, 0) : end - n * PART] for n in some)
        for (doc, start, end), some in zip(wanted, numbers, strict=True)
    ]


def sides(text: str, start: int, end: int, size: int = CONTEXT) -> tuple[str, str]:
    """The text before and after a span, within its paragraph unless that holds little else."""
    before, after = text[max(start - size - 1, 0) : start], text[end : end + size + 1]
    own = _PARAGRAPH.split(before)[-1], _PARAGRAPH.split(after)[0]
    if len("".join(own).encode()) >= _LEAST_CONTEXT:
        before, after = own
    return opening(before[::-1], size)[::-1], opening(after, size)


def in_context(text: str, start: int, end: int, size: int = CONTEXT) -> str:
    """A span between its sides, on one line."""
    return one_line(text[start:end].join(sides(text, start, end, size)))


def opening(text: str, size: int) -> str:
    """To the end of a word if one is near, with an ellipsis if the text goes on."""
    kept = text[:size].encode()[:size].decode(errors="ignore")
    if len(kept) == len(text):
        return text
    space = kept.rfind(" ", -_LONGEST_WORD)
    return (kept[:space] if space > 0 else kept) + "…"
