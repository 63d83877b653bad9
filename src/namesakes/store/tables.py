"""What a store holds. A change here, or to the packed chains or block index, is a new FORMAT."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from namesakes._util.arrow import places
from namesakes.records import ASSIGNMENTS, CHAINS, DETAILS, DOCUMENTS, ENTITIES, UNLISTED

FORMAT = 7
OLDER_FORMATS = (1, 2, 3, 4, 5, 6)  # see `project.migration`
PART = 100_000  # characters in one row of a document

# A document as it is taken in.
HOLDINGS = pa.schema(
    [
        *DOCUMENTS,
        ("title", pa.string()),
        ("date", pa.string()),
        ("pages", pa.list_(pa.int32())),
        ("digest", pa.string()),  # of all that was given, to tell whether it has changed
        ("source", pa.string()),  # see `read.sources`
        ("message", pa.string()),  # of an e-mail: a hash of its Message-ID, or empty
        ("ocr_pages", pa.list_(pa.int32())),
        ("scan", pa.string()),  # a hash of its file, which OCR need not go through again
    ]
)

_NEWER_CHAIN_COLUMNS = {  # each with the one before it
    **{"titles": "gender", "stated": "titles", "addresses": "stated"},
    "alongside": "phrases",
    **{"passage": "quotes", "quoted": "passage", "unlisted": "quoted"},
}
_CHAIN_TYPES = {field.name: field.type for field in (*DETAILS, *CHAINS)} | {"unlisted": UNLISTED}
_ID, _TEXT, _NUMBER = pa.int64(), pa.string(), pa.float64()


class Table(NamedTuple):
    schema: pa.Schema
    indexes: Sequence[Sequence[str]]  # "-" before a column makes it descend


def _table(*indexes: str, base: pa.Schema = (), **columns: pa.DataType) -> Table:
    return Table(pa.schema([*base, *columns.items()]), [index.split() for index in indexes])


ENTITY_ORDER = ("-document_count", "-mentions", "sort_name", "id")

TABLES = {
    # Part 0 has the first piece of the text, and all the other fields.
    "documents": _table(
        *("doc part", "part doc", "source", "digest", "addition doc"),
        base=HOLDINGS,
        part=pa.int32(),
        addition=_ID,  # the number of the run that added it
    ),
    "mentions": _table("doc start end", "entity doc start end", base=ASSIGNMENTS),
    "entities": _table(
        *("id", "rank", "pin", "-doubt", " ".join(ENTITY_ORDER)),
        base=ENTITIES,
        sort_name=_TEXT,
        rank=_ID,
    ),
    # Each entity's search terms, with spaces between. A store indexes them in its own way.
    "terms": _table(rank=_ID, words=_TEXT),
    # Each document's place in the order of dates, and its rows of words: see `full_text`.
    "catalogue": _table("doc rank parts", "rank doc", doc=_TEXT, rank=_ID, parts=_ID),
    "texts": _table(rank=_ID, words=pa.large_string()),
    "suggestions": _table(
        *("-probability entity other", "-weight entity other", "entity", "other"),
        entity=_TEXT,
        other=_TEXT,
        probability=_NUMBER,
        weight=_NUMBER,  # how much a review of it is worth
    ),
    "redirects": _table("old", old=_TEXT, new=_TEXT),
    # What later runs need: packs of chains, and of the block index, which leads to entities.
    "chains": _table("pack", pack=_ID, data=pa.large_binary()),
    "filings": _table("pack", pack=_ID, data=pa.large_binary()),
    # Documents whose corrections changed their mentions or chains, with packs that hold chains of
    # theirs. They are read again when everything is next clustered.
    "outdated": _table("doc", doc=_TEXT, pack=_ID),
    # What the user decided, apart from what was computed. See `project.correction_log`.
    "corrections": _table("number", number=_ID, json=_TEXT),
    "verdicts": _table("key", key=_TEXT, entity=_TEXT, accepted=pa.int8()),  # on screening's hits
    # Each mention that a correction was made on, as it was before; with no entity if it was none.
    "spans": _table(
        *("correction", "doc", "pin", "lost"),
        base=ASSIGNMENTS,
        correction=_ID,
        pin=_ID,
        checked=pa.int8(),  # 1 if the user vouched for it
        lost=_TEXT,  # an id for the loss, if a change of the text lost the span
        context=_TEXT,  # in which it last stood
        settled=_ID,  # the correction that has dealt with the loss
    ),
}


def pack(table: pa.Table) -> bytes:
    """Rows that are only ever read together, as compressed Arrow."""
    sink = pa.BufferOutputStream()
    options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
    with pa.ipc.new_file(sink, table.schema, options=options) as writer:
        writer.write_table(table.combine_chunks())
    return bytes(sink.getvalue())


def unpack(data: bytes, columns: Sequence[str] | None = None) -> pa.Table:
    names = pa.ipc.open_file(data).schema.names if columns else []
    fields = [names.index(column) for column in columns or ()]
    options = pa.ipc.IpcReadOptions(included_fields=fields, use_threads=False)
    return pa.ipc.open_file(data, options=options).read_all()


def unpack_chains(data: bytes, columns: Sequence[str] = ()) -> pa.Table:
    """A pack of chains. The columns that an older format did not store are empty."""
    if _NEWER_CHAIN_COLUMNS.keys() <= set(pa.ipc.open_file(data).schema.names):
        return unpack(data, columns)
    chains = unpack(data)
    for name, before in _NEWER_CHAIN_COLUMNS.items():
        type = _CHAIN_TYPES[name]
        empty = pa.array([[] if pa.types.is_list(type) else None] * len(chains), type)
        if name not in chains.column_names:
            chains = chains.add_column(chains.column_names.index(before) + 1, name, empty)
    return chains.select(columns or chains.column_names)


def as_packs(table: str, packs: Iterator[tuple[int, pa.Table]]) -> pa.Table:
    rows = [{"pack": id, "data": pack(rows)} for id, rows in packs]
    return pa.Table.from_pylist(rows, TABLES[table].schema)


def chain_packs(chains: pa.Table) -> pa.Table:
    """The rows of "chains" for chains that stand together by their `pack`."""
    place, size = places(chains, "pack")
    firsts = np.flatnonzero(place == 0).tolist()
    return as_packs(
        "chains", ((chains["pack"][at].as_py(), chains.slice(at, size[at])) for at in firsts)
    )
