"""Turns queries and their sources into documents with given mentions."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from unicodedata import normalize

from namesakes._util.printable import counted
from namesakes.errors import NamesakesError
from namesakes.integrations.tac.markup import Marked
from namesakes.integrations.tac.queries import Query, read_queries
from namesakes.integrations.tac.sources import Source, find_documents
from namesakes.records import Document, Span

_WORD = "[0-9A-Za-zÀ-ɏ]"  # Chinese has no word boundaries

log = logging.getLogger(__name__)


@dataclass
class Task:
    queries: list[Query]
    documents: list[Document] = field(default_factory=list)
    spans: dict[str, Span] = field(default_factory=dict)  # by query, in the text without markup
    moved: list[Query] = field(default_factory=list)  # to where the name is
    unplaced: list[Query] = field(default_factory=list)  # the name was added to the text

    def add(self, doc: str, source: Source, queries: Sequence[Query]) -> None:
        marked = Marked(source.raw)
        text = marked.text
        for query in queries:
            if not (span := self._span(query, marked, source.lead)):
                self.unplaced.append(query)
                text += f"\n\n{query.name}"
                span = len(text) - len(query.name), len(text)
            self.spans[query.id] = span
        spans = tuple(self.spans[query.id] for query in queries)
        self.documents.append(Document(doc, text, spans=spans))

    def _span(self, query: Query, marked: Marked, lead: int) -> Span | None:
        """At its offset; else the nearest place where the name is, or with no offset the first."""
        name, starts = _pattern(query.name), []
        if query.start is not None:
            starts = [marked.place(query.start + origin) for origin in (0, lead)]
        for start in starts:
            if found := re.compile(name, re.IGNORECASE).match(marked.text, start):
                return found.span()
        whole = _whole(name, query.name)
        for flags in (re.NOFLAG, re.IGNORECASE):
            if spans := [found.span() for found in re.finditer(whole, marked.text, flags)]:
                if starts:
                    self.moved.append(query)
                return min(spans, key=lambda span: abs(span[0] - max(starts, default=0)))
        return None


def read_task(queries: Path, sources: Sequence[Path]) -> Task:
    """Every query gets a mention. One whose document or name is not found has only its name."""
    task = Task(read_queries(queries))
    asked: defaultdict[str, list[Query]] = defaultdict(list)
    for query in task.queries:
        asked[query.doc].append(query)
    for doc, source in find_documents(sources, list(asked)):
        task.add(doc, source, asked.pop(doc))
    if not task.documents:
        raise NamesakesError(
            f"The sources hold none of the queries' documents, such as {task.queries[0].doc!r}"
        )
    _warn(task.moved, "the name is not at its offset, so the nearest one was taken")
    _warn(task.unplaced, "the name is not in its document, so it was added at the end")
    absent = [query for some in asked.values() for query in some]
    _warn(absent, "the document is not among the sources, so only the name was linked")
    for doc, some in asked.items():
        task.add(doc, Source(""), some)
    return task


def _warn(queries: Sequence[Query], fault: str) -> None:
    if queries:
        count = counted(len(queries), "query", "queries")
        log.warning("In %s, such as %s, %s", count, queries[0].id, fault)


def _pattern(name: str) -> str:
    """An accent may be part of its letter, or follow it."""
    forms = dict.fromkeys([name, normalize("NFC", name), normalize("NFD", name)])
    return f"(?:{'|'.join(map(_wrapped, forms))})"


def _wrapped(name: str) -> str:
    """Sources wrap their lines, in Chinese also within a name."""
    words = (
        "".join(re.escape(c) + r"\s*" * (not c.isascii()) for c in word[:-1]) + re.escape(word[-1])
        for word in name.split()
    )
    return r"\s+".join(words)


def _whole(pattern: str, name: str) -> str:
    """Not as part of a longer word."""
    before, after = (bool(re.match(_WORD, end)) for end in (name[0], name[-1]))
    return f"(?<!{_WORD})" * before + pattern + f"(?!{_WORD})" * after
