"""Carries corrections over a run's changes: edited texts, edited lists and removed documents."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import pyarrow as pa

from namesakes._util.arrow import among, with_columns, without
from namesakes._util.digests import digest
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.list_rows import follow, list_row
from namesakes.kb.stack import entries_of
from namesakes.mentions.never_names import NeverNames
from namesakes.project.corrected_spans import (
    DISMISSED,
    REMOVED,
    SPANS,
    by_document,
    placed,
    spans_in_force,
)
from namesakes.project.correction_log import (
    KEEPING_APART,
    Correction,
    Pin,
    last_heirs,
    pins_in_force,
    read_log,
    update_log,
)
from namesakes.project.store_queries import whole_documents
from namesakes.project.texts import in_context
from namesakes.records import CORRECTED_SPANS, FORBIDDEN, Span
from namesakes.runs.alignment import Alignment
from namesakes.runs.erasure import private_names, without_documents, without_names
from namesakes.runs.intake import Intake
from namesakes.store import Store
from namesakes.work import Shards, WorkFiles, read_shard

Row = dict[str, Any]


@dataclass(frozen=True)
class Carried:
    """The corrections as they will stand once the run has published."""

    log: list[Correction]
    spans: pa.Table  # those in force
    new_rows: pa.Table  # of "spans": all of the replaced documents, and any that removals call for
    in_edited_text: bool  # whether a replaced document had corrected spans
    erased: set[str]  # chosen names and never-a-name strings that went with removed documents

    @classmethod
    def over(
        cls, store: Store, documents: Shards, intake: Intake, kbs: Sequence[KnowledgeBase]
    ) -> Self:
        """`documents` has the new text of each replaced document."""
        stored = read_log(store)
        log, anchors = without_documents(store, stored, intake, kbs)
        erased = private_names(store, log, intake, documents)
        log = [without_names(correction, erased) for correction in log] if erased else log
        log = [replace(c, pins=[_following_link(pin, kbs) for pin in c.pins]) for c in log]
        edited = store.table("spans", {"doc": sorted(intake.replaced) if log else []})
        rows = pa.Table.from_pylist(list(_realigned(store, edited, documents, log)), SPANS)
        rows = pa.concat_tables([rows, anchors])
        kept = without(spans_in_force(store, log), "doc", pa.array(intake.gone, pa.string()))
        moved = among(placed(rows), "pin", pa.array([REMOVED, *pins_in_force(log)]))
        return cls(log, pa.concat_tables([kept, moved]), rows, len(edited) > 0, erased)

    @property
    def never(self) -> list[NeverNames]:
        return [correction.rule.never_names() for correction in self.log if correction.rule]

    @property
    def taught(self) -> tuple[str, ...]:
        """The names of the entities that splits and keep-aparts told apart."""
        heirs = last_heirs(self.log)
        labels = [heirs[p.label] for c in self.log if c.action in KEEPING_APART for p in c.pins]
        sides = among(self.spans, "pin", pa.array(labels, pa.int64()))
        return tuple(sorted(sides["text"].unique().to_pylist()))

    def added_to(self, work: WorkFiles, documents: Shards) -> Shards:
        """The documents, with a column of CORRECTED_SPANS in each shard that has any."""
        if not len(self.spans):
            return documents
        shards = []
        for path in documents:
            table = read_shard(path)
            if corrected := _as_corrected(among(self.spans, "doc", table["doc"])):
                column = pa.array(map(corrected.get, table["doc"].to_pylist()), CORRECTED_SPANS)
                name = [path.name, sorted(corrected.items())]
                path = work.put("corrected", name, with_columns(table, corrected=column))
            shards.append(path)
        return shards

    def write(self, store: Store, intake: Intake) -> None:
        """Store them. Call it while the store is writing."""
        store.delete("spans", {"doc": sorted(intake.gone)})
        store.insert("spans", self.new_rows)
        update_log(store, read_log(store), self.log)


def _following_link(pin: Pin, kbs: Sequence[KnowledgeBase]) -> Pin:
    """The pin with its entry's present id, or marked as lapsed if that entry is gone."""
    if not (pin.fixed and pin.kb):
        return pin
    entry = follow(pin.row, kbs) if pin.row else entries_of([pin.kb], kbs).get(pin.kb)
    if entry is None:
        return replace(pin, lapsed=True)
    return replace(pin, kb=entry.id, row=list_row(entry, kbs), lapsed=False)


def _realigned(
    store: Store, spans: pa.Table, documents: Shards, log: Sequence[Correction]
) -> Iterator[Row]:
    """The rows of replaced documents, each on its words in the new text or else lost."""
    rows_of = defaultdict(list)
    for row in spans.to_pylist():
        rows_of[row["doc"]].append(row)
    unmarking = {correction.number for correction in log if correction.action == "unmark"}
    for path in documents if rows_of else ():
        table = among(read_shard(path), "doc", spans["doc"])
        for doc, new in zip(table["doc"].to_pylist(), table["text"].to_pylist(), strict=True):
            (old,) = (row["text"] for row in whole_documents(store, [doc]))
            places = {(r["start"], r["end"]) for r in rows_of[doc] if not r["lost"]}
            found = _carried(places, old, new)
            for row in rows_of[doc]:
                start, end = row["start"], row["end"]
                if row["lost"]:
                    yield row
                elif span := found[start, end]:
                    yield row | {"start": span[0], "end": span[1], "text": new[span[0] : span[1]]}
                else:  # a span that only gave way to another, or to a rule, needs no attention
                    incidental = row["pin"] == REMOVED and row["correction"] not in unmarking
                    yield row | {
                        "lost": digest(doc, start, end, store.head["runs"])[:16],
                        "context": in_context(old, start, end),
                        "settled": DISMISSED if incidental else None,
                    }


def _carried(spans: set[Span], old: str, new: str) -> dict[Span, Span | None]:
    if old == new or not spans:
        return {span: span for span in spans}
    alignment = Alignment(old, new)
    return {span: alignment.carry(*span) for span in spans}


def _as_corrected(spans: pa.Table) -> dict[str, list[Row]]:
    """Each document's CORRECTED_SPANS."""
    found = {}
    for doc, own in by_document(spans).items():
        numbers = {REMOVED: FORBIDDEN}
        found[doc] = [
            {"start": start, "end": end, "entity": numbers.setdefault(row["pin"], len(numbers))}
            for (start, end), row in sorted(own.items())
        ]
    return found
