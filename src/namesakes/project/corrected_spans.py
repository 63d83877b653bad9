"""The table "spans": the words of stored text that each correction was made on.

A span is placed while its offsets are those of the document's present text. When the text changes,
a run moves the span with its words, or else marks it as lost.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from namesakes._util.arrow import with_columns
from namesakes.project.correction_log import Correction, pins_in_force
from namesakes.project.texts import Stretch
from namesakes.records import Span
from namesakes.store import Store
from namesakes.store.tables import TABLES

REMOVED = 0  # the pin of a span that is no mention
DISMISSED = 0  # in `settled`, in place of the number of a correction
UNSEEN = 0.9  # the confidence of a mention that only follows from a correction of another
SPANS = TABLES["spans"].schema


def stretches_of(table: pa.Table) -> list[Stretch]:
    """Each row's document and offsets."""
    return list(zip(*table.select(["doc", "start", "end"]).to_pydict().values(), strict=True))


def places_of(table: pa.Table) -> pa.ChunkedArray:
    """A key for each row's document and offsets."""
    offsets = (table[column].cast(pa.string()) for column in ("start", "end"))
    return pc.binary_join_element_wise(*offsets, table["doc"], " ")


def at_places(table: pa.Table, other: pa.Table) -> pa.Table:
    """For each row of `table`, the first of `other` with its document and offsets, or nulls."""
    return other.take(pc.index_in(places_of(table), places_of(other).combine_chunks()))


def is_among(table: pa.Table, other: pa.Table) -> pa.ChunkedArray:
    """For each row of `table`, whether `other` has its document and offsets."""
    return pc.is_in(places_of(table), places_of(other).combine_chunks())


def placed(spans: pa.Table) -> pa.Table:
    return spans.filter(spans["lost"].is_null())


def held_by(store: Store, labels: Iterable[int | None]) -> pa.Table:
    """The placed spans of some pins."""
    return placed(store.table("spans", {"pin": [label for label in labels if label is not None]}))


def spans_in_force(store: Store, log: Sequence[Correction]) -> pa.Table:
    """Those that must be mentions, and those that were removed. The former win."""
    return held_by(store, [REMOVED, *pins_in_force(log)] if log else [])


def by_document(spans: pa.Table) -> dict[str, dict[Span, dict[str, Any]]]:
    """The `pin` and `checked` of each document's spans. A pin outweighs a removal."""
    found: defaultdict[str, dict[Span, dict[str, Any]]] = defaultdict(dict)
    for row in spans.select(["doc", "start", "end", "pin", "checked"]).sort_by("pin").to_pylist():
        found[row["doc"]][row["start"], row["end"]] = row
    return found


def lost_spans(store: Store) -> pa.Table:
    return store.table("spans", {"lost": slice("", "~")})


def settle(store: Store, lost: Iterable[str], by: int | None) -> None:
    """Note which correction has dealt with some lost spans; None if none has any longer."""
    where = {"lost": list(lost)}
    rows = store.table("spans", where)
    store.delete("spans", where)
    store.insert("spans", with_columns(rows, settled=pa.array([by] * len(rows), pa.int64())))


def span_rows(mentions: pa.Table, correction: int, pins: object, checked: object) -> pa.Table:
    """The record of mentions as they were before a correction. The last two are columns."""
    unset = {name: pa.nulls(len(mentions)) for name in ("lost", "context", "settled")}
    number = pa.repeat(correction, len(mentions))
    rows = with_columns(mentions, correction=number, pin=pins, checked=checked, **unset)
    return rows.select(SPANS.names).cast(SPANS)


def count_checked(store: Store, label: int | None) -> int:
    """How many of a pin's mentions the user vouched for."""
    rows = store.find("spans", ["lost"], {"pin": label, "checked": 1}) if label else ()
    return sum(lost is None for (lost,) in rows)
