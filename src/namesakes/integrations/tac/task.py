"""Turns queries and their sources into documents with given mentions, and those into answers."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from unicodedata import normalize

from namesakes._util.printable import counted, printable
from namesakes.errors import NamesakesError
from namesakes.integrations.tac.queries import Query, read_queries
from namesakes.integrations.tac.sources import Marked, Source, find_documents
from namesakes.kb.tac import KIND_OF_TYPE
from namesakes.records import Document, Mention, Span

_WORD = "[0-9A-Za-zÀ-ɏ]"  # Chinese has no word boundaries
_TYPES: dict[str, str] = {kind: type for type, kind in KIND_OF_TYPE.items()}
_UNKNOWN = "UKN"
_LEAST_SCORE = 0.0001  # a score lies above 0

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
        """The name's span: at the query's offset, else nearest to it, else the first one."""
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
    """The queries with their documents. A name that is not found is appended to the text."""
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
    """A regular expression for a name, with its accents composed or decomposed."""
    forms = dict.fromkeys([name, normalize("NFC", name), normalize("NFD", name)])
    return f"(?:{'|'.join(map(_wrapped, forms))})"


def _wrapped(name: str) -> str:
    """A regular expression for a name that may be wrapped, in Chinese at any character."""
    words = (
        "".join(re.escape(c) + r"\s*" * (not c.isascii()) for c in word[:-1]) + re.escape(word[-1])
        for word in name.split()
    )
    return r"\s+".join(words)


def _whole(pattern: str, name: str) -> str:
    """The pattern, kept from matching within a longer word."""
    before, after = (bool(re.match(_WORD, end)) for end in (name[0], name[-1]))
    return f"(?<!{_WORD})" * before + pattern + f"(?!{_WORD})" * after


def answer_lines(task: Task, mentions: Iterable[Mention]) -> Iterator[str]:
    """For each query, a line: its id, its entry's id or NIL cluster, a type and a score."""
    found = {(mention.doc, (mention.start, mention.end)): mention for mention in mentions}
    clusters: dict[object, int] = {}
    for query in task.queries:
        mention = found.get((query.doc, task.spans[query.id]))
        if mention and mention.kb:
            id = printable("_".join(mention.kb.split()))
        else:
            number = clusters.setdefault(mention.entity if mention else query, len(clusters) + 1)
            id = f"NIL{number:04}"
        type = _TYPES.get(mention.types[-1], _UNKNOWN) if mention else _UNKNOWN
        score = max(mention.confidence if mention else 0, _LEAST_SCORE)
        yield f"{query.id}\t{id}\t{type}\t{score:.4f}\n"
