"""Readings of a store that runs, corrections and queries share."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import Any

import pyarrow as pa

from namesakes._util.arrow import among
from namesakes._util.batches import batches
from namesakes._util.digests import digest
from namesakes.errors import NotFoundError
from namesakes.options import Whole
from namesakes.read.sources import file_of, holders, parent, parts_of, row_of
from namesakes.records import Document
from namesakes.store import Store
from namesakes.store.tables import unpack_chains

ERASED = "erased:"
_MENTIONS_AT_ONCE = 500_000
_THREADS = 4
_HASHES = slice("0", "g")  # the range of all hexadecimal strings
_SAMPLED_PACKS = 32


def erased(id: str) -> str:
    """What a redirect has in place of an id that the project must not hold."""
    return ERASED + digest(id)


def heirs_of(store: Store, ids: Iterable[str]) -> dict[str, str]:
    """The next id of each retired one, erased or not."""
    asked = {old: id for id in ids for old in (id, erased(id))}
    found = store.mapping("redirects", "old", "new", {"old": list(asked)})
    return {asked[old]: new for old, new in found.items()}


def current_ids(store: Store, ids: Iterable[str]) -> dict[str, str]:
    """Each id, or that of its last heir. Redirects cannot loop: an id in use has none."""
    leads = {id: id for id in ids}
    asked = list(leads)
    while heirs := heirs_of(store, asked):
        leads = {id: heirs.get(lead, lead) for id, lead in leads.items()}
        asked = list(heirs.values())
    return leads


def existing(store: Store, ids: Iterable[str]) -> set[str]:
    return {id for (id,) in store.find("entities", ["id"], {"id": list(ids)})}


def by_size(store: Store, ids: Iterable[str]) -> Iterator[list[str]]:
    """Entities in batches whose mentions are few enough to hold. There is at least one batch."""
    ids = sorted(ids)
    sizes = store.mapping("entities", "id", "mentions", {"id": ids})
    return batches(ids, _MENTIONS_AT_ONCE, lambda id: sizes.get(id, 0) + 20) if ids else iter([[]])


def packed_chains(
    store: Store, wanted: pa.Table, columns: Sequence[str] = ()
) -> Iterator[pa.Table]:
    """The chains of rows that have a `chain` and its `pack`, a pack at a time."""
    wanted = wanted.select(["pack", "chain"]).group_by("pack").aggregate([("chain", "list")])
    chains = dict(zip(wanted["pack"].to_pylist(), wanted["chain_list"], strict=True))
    packs = store.find("chains", ["pack", "data"], {"pack": list(chains)})

    def chosen(pack: Sequence[Any]) -> pa.Table:
        return among(unpack_chains(pack[1], columns), "chain", chains[pack[0]].values)

    with ThreadPoolExecutor(min(os.cpu_count() or 1, _THREADS)) as threads:  # Arrow frees the GIL
        for some in batches(packs, 16 * _THREADS):
            yield from threads.map(chosen, some)


def some_chains(store: Store, columns: Sequence[str]) -> list[pa.Table]:
    """A bounded sample of the packs of chains: the first by their hashes."""
    packs = store.find("chains", ["data"], order=["pack"], limit=_SAMPLED_PACKS)
    return [unpack_chains(data, columns) for (data,) in packs]


def whole_documents(store: Store, ids: Iterable[str] | None = None) -> Iterator[dict[str, Any]]:
    """HOLDINGS rows, with their parts joined."""
    where = None if ids is None else {"doc": sorted(ids)}
    rows = store.rows("documents", where, order=["doc", "part"])
    for _, (first, *others) in groupby(rows, lambda row: row["doc"]):
        yield first | {"text": "".join([first["text"], *(row["text"] for row in others)])}


def as_document(row: Mapping[str, Any]) -> Document:
    """One of `whole_documents`."""
    spans = None if row["spans"] is None else tuple(map(tuple, row["spans"]))
    pages = [row[column] and tuple(row[column]) for column in ("pages", "ocr_pages")]
    return Document(row["doc"], row["text"], row["lang"], spans, row["title"], row["date"], *pages)


def scans(store: Store) -> Callable[[str], Document | None]:
    """What finds the document that OCR made of a file, by that file's hash."""
    ids = cache(lambda: store.mapping("documents", "scan", "doc", {"scan": _HASHES}))

    def find(scan: str) -> Document | None:
        return as_document(next(whole_documents(store, [ids()[scan]]))) if scan in ids() else None

    return find


@dataclass(frozen=True, slots=True)
class Addition:
    """The documents that one run added, and that the project still has."""

    time: str  # ISO 8601
    documents: int
    document: str  # the first by id


def additions(store: Store, limit: int | None = None, skip: int = 0) -> list[Addition]:
    """The newest first."""
    held = sorted(store.head.get("additions", {}).items(), key=lambda item: -int(item[0]))
    return [
        Addition(addition["time"], addition["documents"], first)
        for number, addition in held[skip:][:limit]
        for (first,) in store.find("documents", ["doc"], {"addition": int(number)}, ["doc"], 1)
    ]


def read_from(store: Store, source: str) -> set[str]:
    """The documents with this source, and their parts. Ids do not tell whose a part is."""
    tests = {"source": source}, {"source": parts_of(source)}
    return {id for test in tests for (id,) in store.find("documents", ["doc"], test)}


def documents_with(store: Store, id: str, whole: Whole | None = None) -> set[str]:
    """A document with its attachments, or with all of its table, file or addition."""
    found = list(store.find("documents", ["source", "addition"], {"doc": id, "part": 0}))
    if not found:
        raise NotFoundError(f"The project has no document {id!r}")
    source, addition = found[0]
    if whole == "addition" and addition:
        return _added_by(store, addition)
    if source and whole:
        source = parent(row_of(id, source) or source) if whole == "table" else file_of(source)
    return read_from(store, source) if source else {id}


def _added_by(store: Store, run: int) -> set[str]:
    """With the attachments that later runs read."""
    own = store.mapping("documents", "doc", "source", {"addition": run})
    sources = set(own.values())
    later = store.find("documents", ["doc", "source"], {"addition": slice(run + 1, 1 << 62)})
    return own.keys() | {
        id for id, source in later if source and any(h in sources for h, _ in holders(source))
    }
