"""A knowledge base: one immutable, memory-mapped folder.

- `info.json`: the format version, a name, a date, counts and a fingerprint of the content.
- `entries.arrow`: the entries, in record batches of a fixed size.
- `keys.npy`, `hits.npy`: the name index, sorted by the hash of each key.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from namesakes._util.ragged import spread
from namesakes.errors import NamesakesError, check_format
from namesakes.kb.entry import BATCH_ROWS, ENTRIES, FORMAT, Entry
from namesakes.kb.keys import id_key, key_hash

HITS = np.dtype([("row", "<i4"), ("sources", "<u2"), ("anchors", "<i4")])


class Hit(NamedTuple):
    """An entry that a key leads to."""

    row: int
    sources: int  # Source flags
    anchors: int  # links to the entry with this text


class KnowledgeBase:
    """Opens at once, answers in batches, and is shared by all workers."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            self.info: dict[str, Any] = json.loads((folder / "info.json").read_bytes())
            check_format(folder, self.info.get("format"), FORMAT)
            self._keys = np.load(folder / "keys.npy", mmap_mode="r")
            self._hits = np.load(folder / "hits.npy", mmap_mode="r")
            self._entries = pa.ipc.open_file(pa.memory_map(str(folder / "entries.arrow")))
        except (OSError, ValueError) as error:
            raise NamesakesError(
                f"{folder} is not a knowledge base ({error}). "
                "Make one with: namesakes kb build SOURCE -o FOLDER"
            ) from error

    def __reduce__(self) -> tuple[type[Self], tuple[Path]]:
        """A worker is sent the path, and maps the same files."""
        return type(self), (self.folder,)

    def __len__(self) -> int:
        return int(self.info["entries"])

    def __iter__(self) -> Iterator[Entry]:
        for start in range(0, len(self), BATCH_ROWS):
            yield from self.entries(range(start, min(start + BATCH_ROWS, len(self)))).values()

    @property
    def fingerprint(self) -> str:
        return str(self.info["fingerprint"])

    def hits(self, hashes: NDArray[np.uint64]) -> tuple[NDArray[np.int64], NDArray[np.void]]:
        """The HITS of these hashed keys, and for each the position of its key."""
        keys, order = np.asarray(self._keys), np.argsort(hashes)  # sorted keys are found sooner
        starts, ends = np.empty((2, len(hashes)), np.int64)
        starts[order] = keys.searchsorted(hashes[order], "left")
        ends[order] = keys.searchsorted(hashes[order], "right")
        owners, places = spread(starts, ends - starts)
        return owners, np.asarray(self._hits).take(places)

    def lookup(self, keys: Sequence[str]) -> list[list[Hit]]:
        """What each key leads to. See `kb.keys` for how names become keys."""
        owners, hits = self.hits(np.fromiter(map(key_hash, keys), np.uint64, len(keys)))
        listed = list(map(Hit._make, hits.tolist()))
        bounds = owners.searchsorted(np.arange(len(keys) + 1)).tolist()
        return [listed[start:end] for start, end in pairwise(bounds)]

    def entries(self, rows: Iterable[int]) -> dict[int, Entry]:
        """The entries at these rows."""
        wanted = np.unique(np.fromiter(rows, np.int64))
        parts = [
            self._entries.get_batch(batch).take(wanted[wanted // BATCH_ROWS == batch] % BATCH_ROWS)
            for batch in np.unique(wanted // BATCH_ROWS).tolist()
        ]
        table = pa.Table.from_batches(parts, ENTRIES).combine_chunks()
        columns = {name: table[name].to_pylist() for name in ENTRIES.names}
        columns["labels"] = list(map(dict, columns["labels"]))
        return dict(zip(wanted.tolist(), map(Entry, *columns.values()), strict=True))

    def names(self, rows: NDArray[np.int64]) -> list[str]:
        """The names of the entries at these rows, far sooner than whole entries."""
        batches, names = rows // BATCH_ROWS, np.empty(len(rows), object)
        for batch in np.unique(batches).tolist():
            column = self._entries.get_batch(batch)["name"]
            names[batches == batch] = column.take(rows[batches == batch] % BATCH_ROWS).to_pylist()
        return list(names)

    def prominences(self, rows: NDArray[np.int64]) -> NDArray[np.float32]:
        """The prominence of the entries at these rows; NaN where one has none."""
        return self._prominences[rows]

    @cached_property
    def _prominences(self) -> NDArray[np.float32]:
        return np.asarray(self._entries.read_all()["prominence"])

    def rows(self, ids: Iterable[str]) -> dict[str, int]:
        """The rows of those ids, or English Wikipedia titles, that are here."""
        ids = list(ids)
        hits = self.lookup([id_key(id) for id in ids])
        return {id: found[0].row for id, found in zip(ids, hits, strict=True) if found}

    def get(self, ids: Iterable[str]) -> dict[str, Entry]:
        """The entries of those ids, or English Wikipedia titles, that are here."""
        rows = self.rows(ids)
        entries = self.entries(rows.values())
        return {id: entries[row] for id, row in rows.items()}
