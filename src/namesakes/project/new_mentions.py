"""Mentions at spans that the user chose, made at once and without finding names again."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from secrets import randbits
from threading import Lock

import numpy as np
import pyarrow as pa

from namesakes._util.arrow import matching, sorted_by, with_columns
from namesakes.project.corrected_spans import UNSEEN, stretches_of
from namesakes.project.results import Results
from namesakes.project.store_queries import whole_documents
from namesakes.project.texts import Stretch, stretches
from namesakes.records import ASSIGNMENTS, CORRECTED_SPANS, DETAILS, DOCUMENTS
from namesakes.store import Store
from namesakes.store.tables import chain_packs
from namesakes.text.dewrap import DewrappedText
from namesakes.text.occurrences import occurrences

ANALYSING = Lock()  # the stages share their caches, so a process analyses one batch at a time

_CONTEXT = 300  # characters on each side of a span
_FROM_MAIL = ("address", "role", "quoted", "passage")
_PASSAGES = DOCUMENTS.append(pa.field("corrected", CORRECTED_SPANS))


def analysed_mentions(results: Results, spans: Sequence[Stretch]) -> pa.Table:
    """ASSIGNMENTS with no entity. Each has a chain made from the text around it, now stored."""
    from namesakes.analysis import Analyser

    if not spans:
        return ASSIGNMENTS.empty_table()
    kbs, passages = results.knowledge_bases(), _passages(results.store, spans)
    with ANALYSING:
        found, chains = Analyser(kbs, kbs, spacy_models=results.options.spacy_models)(passages)
    found = matching(passages, found, "doc")
    docs, starts, ends = map(pa.array, zip(*spans, strict=True))
    packs = {pack: randbits(63) for pack in chains["pack"].unique().to_pylist()}

    def in_project(table: pa.Table) -> pa.Table:
        own_packs = pa.array([packs[pack] for pack in table["pack"].to_pylist()])
        return with_columns(table, doc=docs.take(table["doc"].cast(pa.int64())), pack=own_packs)

    results.store.insert("chains", chain_packs(sorted_by(in_project(chains), "pack")))
    mentions = with_columns(
        in_project(found),
        mention=pa.array([randbits(63) for _ in spans]),
        start=starts,
        end=ends,
        profile=found["chain"],
        cluster=found["chain"],
        confidence=np.full(len(spans), UNSEEN, np.float32),
        entity=pa.nulls(len(spans)),
        **_details(results.store, spans),
    )
    return mentions.select(ASSIGNMENTS.names).cast(ASSIGNMENTS)


def _details(store: Store, spans: Sequence[Stretch]) -> dict[str, pa.ChunkedArray]:
    """What e-mail tells of people at these spans. A passage would not show their messages."""
    from namesakes.mentions.mail import Mail
    from namesakes.mentions.span import MentionSpan, only
    from namesakes.mentions.tables import details

    names = [MentionSpan(start, end, only("person"), None) for _, start, end in spans]
    in_doc = defaultdict(list)
    for (doc, _, _), name in zip(spans, names, strict=True):
        in_doc[doc].append(name)
    for row in whole_documents(store, in_doc):
        if mail := Mail.of(DewrappedText(row["text"], same_offsets=True)):
            mail.annotate(in_doc[row["doc"]])
    found = pa.table(list(zip(*map(details, names), strict=True)), schema=DETAILS)
    return {column: found[column] for column in _FROM_MAIL}


def stored_occurrences(store: Store, words: str) -> Iterator[Stretch]:
    """Where these words stand in the project's documents, in this case and not within a word."""
    for row in whole_documents(store):
        yield from ((row["doc"], *span) for span in occurrences(words, row["text"]))


def overlapping(rows: pa.Table, spans: Sequence[Stretch]) -> Iterator[tuple[Stretch, int]]:
    """Each span with the number of each row that it overlaps. The spans do not overlap."""
    ordered = sorted(spans)
    for number, (doc, start, end) in enumerate(stretches_of(rows)):
        at = bisect_left(ordered, (doc, end, 0)) - 1
        while at >= 0 and ordered[at][0] == doc and ordered[at][2] > start:
            yield ordered[at], number
            at -= 1


def _passages(store: Store, spans: Sequence[Stretch]) -> pa.Table:
    """A document for each span, whose id is the span's position, and whose one mention it is."""
    where = {"doc": [doc for doc, _, _ in spans], "part": 0}
    languages = store.mapping("documents", "doc", "lang", where)
    texts = stretches(store, [(doc, start - _CONTEXT, end + _CONTEXT) for doc, start, end in spans])
    rows = []
    for position, ((doc, start, end), text) in enumerate(zip(spans, texts, strict=True)):
        lead = min(start, _CONTEXT)
        forced = {"start": lead, "end": lead + end - start, "entity": 0}
        row = {"doc": str(position), "text": text, "lang": languages[doc], "spans": []}
        rows.append(row | {"corrected": [forced]})
    return pa.Table.from_pylist(rows, _PASSAGES)
