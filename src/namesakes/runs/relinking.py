"""After the user's lists have changed: links the stored chains again, and finds few names again."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

import pyarrow as pa

from namesakes._util.arrow import Lookup, sorted_by
from namesakes.analysis import with_lists
from namesakes.kb.base import KnowledgeBase
from namesakes.mentions.listed import listed_spans
from namesakes.pipeline import ROWS
from namesakes.store import Store
from namesakes.text.dewrap import DewrappedText
from namesakes.text.document import DocumentText
from namesakes.text.normalize import has_han, tokens
from namesakes.work import Shards, WorkFiles, read_shard

_COLUMNS = ["doc", "start", "end", "text", "probability", "role", "address"]

Row = dict[str, Any]


def relinked(work: WorkFiles, chains: Shards, lists: Sequence[KnowledgeBase]) -> Shards:
    """The chains with their new links, and those of each pack together."""
    by_document = work.sort(chains, "doc").parts(ROWS["chains"])
    stage = partial(with_lists, lists=lists)
    (linked,) = work.map(stage, by_document, into=["relinked"], label="Linking to the lists")
    return work.map(_in_packs, work.sort(linked, "pack").parts(ROWS["chains"]), into=["packed"])[0]


def _in_packs(chains: pa.Table) -> pa.Table:
    return sorted_by(chains, "pack", "doc", "start", "chain")


def to_find_again(
    work: WorkFiles, store: Store, documents: Shards, kbs: Sequence[KnowledgeBase]
) -> set[str]:
    """The documents with a listed name that the finder missed, or with one that is off the list."""
    tables = enumerate(store.tables("mentions", columns=_COLUMNS, order=_COLUMNS[:3]))
    mentions = work.sort([work.put("found", number, table) for number, table in tables], "doc")
    (found,) = work.map(partial(_to_find_again, kbs=kbs), documents, mentions, into=["to-find"])
    return {doc for path in found for doc in read_shard(path)["doc"].to_pylist()}


def _to_find_again(documents: pa.Table, mentions: Lookup, kbs: Sequence[KnowledgeBase]) -> pa.Table:
    found = defaultdict(list)
    for row in sorted_by(mentions(documents), "start").to_pylist():
        found[row["doc"]].append(row)
    rows = documents.select(["doc", "text", "lang"]).filter(documents["spans"].is_null())
    ids = [row["doc"] for row in rows.to_pylist() if _differs(row, found[row["doc"]], kbs)]
    return pa.table({"doc": pa.array(ids, pa.string())})


def _differs(document: Row, mentions: list[Row], kbs: Sequence[KnowledgeBase]) -> bool:
    dewrapped = DewrappedText(document["text"])
    spans = listed_spans(DocumentText(dewrapped.text, document["lang"]), kbs)
    listed = set(map(dewrapped.stored_span, spans))
    starts = [row["start"] for row in mentions]
    for start, end in listed:
        before = bisect_right(starts, start)
        if not before or mentions[before - 1]["end"] < end:
            return True
    return any(_may_be_listed(row) and (row["start"], row["end"]) not in listed for row in mentions)


def _may_be_listed(mention: Row) -> bool:
    """Whether a list may have made it: the finder is hardly ever certain."""
    certain = mention["probability"] == 1 and not (mention["role"] or mention["address"])
    return certain and (has_han(mention["text"]) or len(tokens(mention["text"])) > 1)
