"""Reads the pages of an XML dump into rows."""

import html
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import pyarrow as pa

from namesakes.errors import NamesakesError
from namesakes.kb.keys import key_hash
from namesakes.kb.wikipedia import variants, wikitext
from namesakes.kb.wikipedia.files import Piece
from namesakes.kb.wikipedia.site import ARTICLE, CATEGORY, LANGUAGE, Site, site_of
from namesakes.resources.wordlists import words
from namesakes.text.normalize import name_key
from namesakes.text.sentences import sentence_ends

LEAD_CHARACTERS = 1000

_STRINGS = pa.list_(pa.string())
PAGES = pa.schema(
    [
        ("id", pa.int64()),
        ("title", pa.string()),
        ("role", pa.string()),  # see `_Reader.row`
        ("redirect", pa.string()),
        ("length", pa.int32()),
        ("description", pa.string()),
        ("text", pa.string()),
        ("names", _STRINGS),
        ("categories", _STRINGS),
        ("translations", _STRINGS),  # language links in the text, as older dumps have them
        ("targets", _STRINGS),
        ("anchors", pa.list_(pa.uint64())),  # the key of each link's text
    ]
)
_NOTHING_MORE = (None,) * (len(PAGES) - 4)

_HEADER = re.compile(
    r"\s*<title>([^<]*)</title>\s*(?:<ns>(-?\d+)</ns>\s*)?(?:<id>(\d+)</id>\s*)?"
    r'(?:<redirect title="([^"]*)")?'
)
_REDIRECT = re.compile(r"\s*#\s*(\w+)\s*+:?\s*+\[\[([^\]|]+)")
_DESCRIPTION = re.compile(r"\{\{\s*[Ss]hort description\s*\|(?:1=)?([^|{}]*)")
_LISTED = re.compile(r"^[*#][*#: \t\u00a0\u3000'\"“《「]*+(\[\[[^\]\n]*\]\])", re.MULTILINE)


class Page(NamedTuple):
    id: int
    namespace: int
    title: str
    redirect: str | None
    text: str


def _unescape(text: str) -> str:
    if "&" not in text:
        return text
    text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", '"')
    if "&#" in text or "&apos;" in text:
        return html.unescape(text)
    return text.replace("&amp;", "&")


def read_pages(piece: Piece) -> Iterator[Page]:
    """The articles and categories of a piece, each at its last revision."""
    site = site_of(piece.dump.wiki, piece.dump.head)
    for run in piece.texts():
        if "\r" in run:
            run = run.replace("\r\n", "\n").replace("\r", "\n")  # as XML demands
        for record in run.split("<page>")[1:]:
            header = _HEADER.match(record)
            if not header or record.rfind("</page>") < 0:
                raise NamesakesError(
                    f"{piece.dump.path} is damaged or cut short at: {record.strip()[:80]!r}"
                )
            title, number, id, redirect = header.groups()
            title = _unescape(title)
            namespace = int(number) if number else site.locate(title)[0]
            if namespace != ARTICLE and namespace != CATEGORY:
                continue
            start = record.find(">", record.rfind("<text")) + 1
            text = _unescape(record[start : max(record.rfind("</text>"), start)])
            yield Page(int(id or 0), namespace, title, redirect and _unescape(redirect), text)


@cache
def _disambiguation_sign() -> re.Pattern[str]:
    names = "|".join(sorted(words("wiki_disambiguation")))
    return re.compile(rf"\{{\{{\s*+(?i:{names})\s*[|}}]")


def _cut(text: str) -> str:
    """The start of a lead, ending with a sentence where one ends late enough."""
    if len(text) <= LEAD_CHARACTERS:
        return text
    end = max(sentence_ends(text[:LEAD_CHARACTERS]), default=0)
    return text[: end if end > LEAD_CHARACTERS // 2 else LEAD_CHARACTERS]


class _Reader:
    """Makes the rows of one piece, remembering the links that it has met."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._links: dict[tuple[str, str, str], tuple[int | None, str, int]] = {}
        self._sign = _disambiguation_sign()
        self._endings = tuple(f"({word})" for word in words("wiki_disambiguation_titles"))

    def row(self, page: Page) -> tuple[Any, ...]:
        """A page's row of PAGES.

        Its role is article, disambiguation, redirect, section (a redirect to one), category or
        hidden (a hidden category).
        """
        id, namespace, title, redirect, source = page
        if namespace == CATEGORY:
            hidden = "__HIDDENCAT__" in source or "{{hidden category" in source.lower()
            role = "hidden" if hidden else "category"
            parents = self._read_links(wikitext.visible(source))[0]
            return id, title.partition(":")[2], role, *(None,) * 5, parents, None, None, None
        if not source and not redirect and not title.endswith(self._endings):
            return id, title, "article", None, *_NOTHING_MORE
        written = _REDIRECT.match(source)
        if redirect or (written and written[1].lower() in words("wiki_redirects")):
            role = "section" if written and "#" in written[2] else "redirect"
            target = redirect or self._site.title(written[2] if written else "")
            return id, title, role, target, *_NOTHING_MORE
        text = wikitext.visible(source)
        if title.endswith(self._endings) or "__DISAMBIG__" in text or self._sign.search(text):
            links = self._read_links(" ".join(_LISTED.findall(text)))
            return id, title, "disambiguation", None, None, None, None, None, *links
        lead, names = self._read_lead(text, title)
        links = self._read_links(text)
        return id, title, "article", None, len(source), self._describe(text), lead, names, *links

    def _describe(self, text: str) -> str | None:
        found = _DESCRIPTION.search(text)
        description = wikitext.plain(found[1], self._site) if found else ""
        return None if description.lower() in ("", "none") else description

    def _read_lead(self, text: str, title: str) -> tuple[str | None, list[str] | None]:
        site, lead = self._site, ""
        opening = text.partition("\n==")[0]
        names = variants.title_variants(opening, title) if site.has_variants else []
        for paragraph in wikitext.paragraphs(opening, site):
            if not lead and "'''" in paragraph:
                names += wikitext.bold_names(paragraph, site)
            lead = f"{lead}\n{wikitext.plain(paragraph, site)}".strip()
            if len(lead) >= LEAD_CHARACTERS:
                break
        return _cut(lead) or None, names or None

    def _read_links(self, text: str) -> tuple[Any, ...]:
        """Categories, language links, and the target and anchor of each distinct link."""
        if "[[" not in text:
            return None, None, None, None
        categories, translations, targets, anchors = [], [], [], []
        known = self._links
        for link in dict.fromkeys(self._site.link.findall(text)):
            namespace, title, anchor = known.get(link) or known.setdefault(link, self._parse(*link))
            if namespace == ARTICLE:
                targets.append(title)
                anchors.append(anchor)
            elif namespace == CATEGORY:
                categories.append(title)
            elif namespace == LANGUAGE:
                translations.append(title)
        return categories, translations, targets, anchors

    def _parse(self, written: str, label: str, trail: str) -> tuple[int | None, str, int]:
        namespace, title = self._site.locate(written)
        if namespace != ARTICLE or not title:
            return namespace if title and written[0] != ":" else None, title, 0
        label = (label or written) + trail
        if "{" in label or "<" in label or "&" in label:
            label = wikitext.plain(label, self._site)
        return namespace, title, key_hash(name_key(label))


def page_table(piece: Piece) -> tuple[pa.Table, int]:
    """The rows of a piece, and how many pages it read."""
    reader = _Reader(site_of(piece.dump.wiki, piece.dump.head))
    rows = [reader.row(page) for page in read_pages(piece)]
    columns = list(zip(*rows, strict=True))
    return pa.table(columns, schema=PAGES) if columns else PAGES.empty_table(), len(rows)
