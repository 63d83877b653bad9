"""MongoDB, which on a single server has no transactions.

Each publication is a generation. A row is part of those from `_since` up to `_until`, and one
record, the pointer, says which generation is the current one and which collections hold it.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import numpy as np
import orjson
import pyarrow as pa
from pymongo import ASCENDING, DESCENDING, IndexModel, MongoClient, WriteConcern
from pymongo.collection import Collection
from pymongo.errors import PyMongoError

from namesakes.errors import NamesakesError, check_format
from namesakes.store.address import public, scrubbed
from namesakes.store.base import Query, Store, Values, Where
from namesakes.store.full_text import Phrase, Ranks
from namesakes.store.tables import FORMAT, OLDER_FORMATS, TABLES

Record = dict[str, Any]

_FOREVER = 1 << 62
_KEPT_SECONDS = 3600  # for which a reader can go on with a generation that was replaced
_PATIENCE_MS = 10_000
_SEARCHED = ("terms", "texts")  # their words are arrays, under a multikey index


@lru_cache(8)
def _client(url: str) -> MongoClient[Record]:
    if "serverselectiontimeoutms" in url.lower():
        return MongoClient(url)
    return MongoClient(url, serverSelectionTimeoutMS=_PATIENCE_MS)


class MongoStore(Store):
    """`project` names its records and collections, so that a database can hold many."""

    def __init__(self, url: str, project: str) -> None:
        self._url, self._project = url, project
        self._names: dict[str, str] = {}  # of each table's collection
        try:
            self._database = _client(url).get_default_database("namesakes")
        except (PyMongoError, ValueError) as error:
            raise self._error(error) from None
        self._pointers = self._database["projects"]
        self._open()

    @contextmanager
    def writing(self, forget: bool = False) -> Iterator[None]:
        try:
            with self._explained():
                self._begin()
                yield
                self._commit(forget)
        except BaseException:
            self._follow_pointer()
            raise
        self._open()

    def insert(self, table: str, rows: pa.Table) -> None:
        life = {"_since": self._generation, "_until": _FOREVER}
        for batch in rows.select(TABLES[table].schema.names).to_batches(10_000):
            records = [record | life for record in batch.to_pylist()]
            for record in records if table in _SEARCHED else ():
                words = record["words"].split()
                record["words"] = list(dict.fromkeys(words))
                if table == "texts":
                    record["in_order"] = f" {' '.join(words)} "
            if records:
                self._collection(table).insert_many(records, ordered=False)

    def clear(self, table: str) -> None:
        self._names[table] = f"{self._project}.{table}.{self._generation}"
        self._collection(table).drop()

    def upgrade(self) -> None:
        """A record lacks the columns that are newer than it, which read as null."""
        self._names = {table: self._names[table] for table in TABLES}
        for table in TABLES:
            self._collection(table).create_indexes(_indexes(table))
        self.format = FORMAT

    def search(
        self, prefixes: Sequence[str], terms: Sequence[str], limit: int, skip: int
    ) -> list[int]:
        query = Query("terms", ["rank"], ["rank"], limit, skip)
        return [rank for (rank,) in self._find(query, _with_terms(prefixes, terms))]

    def count(self, prefixes: Sequence[str], terms: Sequence[str]) -> int:
        with self._explained():
            where = _with_terms(prefixes, terms) | self._alive()
            return self._collection("terms").count_documents(where)

    def matching(self, phrases: Sequence[Phrase], where: Where) -> Ranks:
        """The index finds the words, and a pattern checks their order."""
        prefixes = [words[-1] for words, open_ended in phrases if open_ended]
        whole = [word for it in phrases for word in it.words[: len(it.words) - it.open_ended]]
        tests = _with_terms(prefixes, whole)
        for words, open_ended in phrases:
            if len(words) > 1:
                pattern = f" {' '.join(words)}" + " " * (not open_ended)
                tests["$and"].append({"in_order": {"$regex": pattern}})
        query = Query("texts", ["rank"], [], None, 0)
        return np.array([rank for (rank,) in self._find(query, tests | _filter(where))], np.int64)

    def close(self) -> None:
        """The connections are shared."""

    def _select(self, query: Query, where: Where) -> Iterator[Values]:
        return self._find(query, _filter(where))

    def _find(self, query: Query, where: Record) -> Iterator[Values]:
        table, columns, order, limit, skip = query
        generation = self._generation
        where |= self._alive()
        wanted = dict.fromkeys(columns, True) | {"_id": False}
        with self._explained():
            found = self._collection(table).find(where, wanted, skip, limit or 0, sort=_keys(order))
            for record in found:
                yield tuple(map(record.get, columns))
            if self._pointers.find_one({"_id": self._project, "oldest": {"$gt": generation}}, []):
                raise NamesakesError("The project changed while it was being read. Try again.")

    def _alive(self) -> Record:
        return {"_since": {"$lte": self._generation}, "_until": {"$gt": self._generation}}

    def _delete(self, table: str, where: Where) -> None:
        current = _filter(where) | {"_until": _FOREVER}
        self._collection(table).update_many(current, {"$set": {"_until": self._generation}})

    def _collection(self, table: str) -> Collection[Record]:
        return self._database[self._names[table]]

    def _open(self) -> None:
        with self._explained():
            found = self._pointers.find_one({"_id": self._project})
            if found and (name := found["names"].get("documents")):  # which is never replaced
                exists = self._database.list_collection_names(filter={"name": name})
                found = found if exists else None
        self._pointer: Record = found or {
            **{"_id": self._project, "format": FORMAT, "generation": 0, "oldest": 0},
            **{"head": "{}", "names": {}, "past": [], "unfinished": False},
        }
        check_format(public(self._url), self._pointer["format"], FORMAT, *OLDER_FORMATS)
        self._follow_pointer()

    def _follow_pointer(self) -> None:
        self.head, self.format = orjson.loads(self._pointer["head"]), self._pointer["format"]
        self._generation, self._names = self._pointer["generation"], self._pointer["names"]

    def _begin(self) -> None:
        """Takes back what a writer that died had done."""
        self._open()
        current = self._generation
        for name in self._names.values() if self._pointer["unfinished"] else ():
            self._database[name].delete_many({"_since": {"$gt": current}})
            ended = {"_until": {"$gt": current, "$lt": _FOREVER}}
            self._database[name].update_many(ended, {"$set": {"_until": _FOREVER}})
        self._save(self._pointer | {"unfinished": True})
        self._generation, self._names = current + 1, dict(self._names)
        for table in TABLES.keys() - self._names.keys():
            self.clear(table)

    def _commit(self, forget: bool) -> None:
        before, now = self._pointer, time.time()
        for table, name in self._names.items():
            if name != before["names"].get(table):
                self._collection(table).create_indexes(_indexes(table))
        last = {"generation": before["generation"], "ended": now, "names": before["names"]}
        past = [
            p for p in (*before["past"], last) if now - p["ended"] < _KEPT_SECONDS and not forget
        ]
        oldest = past[0]["generation"] if past else self._generation
        published = {"generation": self._generation, "names": self._names, "unfinished": False}
        published |= {"head": orjson.dumps(self.head).decode(), "format": self.format}
        self._save(before | published | {"past": past, "oldest": oldest})

        used = {
            name for names in (self._names, *(p["names"] for p in past)) for name in names.values()
        }
        for name in self._database.list_collection_names():
            if name.startswith(f"{self._project}.") and name not in used:
                self._database.drop_collection(name)
        for name in self._names.values() if oldest > before["oldest"] else ():
            self._database[name].delete_many({"_until": {"$lte": oldest}})

    def _save(self, pointer: Record) -> None:
        """Waits for the server's journal, which then has all that was written before it too."""
        concern = WriteConcern("majority", j=True)
        durable = self._pointers.with_options(write_concern=concern)
        durable.replace_one({"_id": self._project}, pointer, upsert=True)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except PyMongoError as error:
            raise self._error(error) from None

    def _error(self, error: Exception) -> NamesakesError:
        cause = scrubbed(str(error).partition(", Timeout:")[0], self._url)
        return NamesakesError(f"Cannot use the store at {public(self._url)}: {cause}")


def _with_terms(prefixes: Sequence[str], terms: Sequence[str]) -> Record:
    ranges = [{"$elemMatch": {"$gte": p, "$lt": p + "\U0010ffff"}} for p in prefixes]
    return {"$and": [{"words": test} for test in (*ranges, *terms)]}


def _filter(where: Where) -> Record:
    return {name: _test(value) for name, value in where.items()}


def _test(value: Any) -> Record:
    if isinstance(value, slice):
        return {"$gte": value.start, "$lt": value.stop}
    return {"$in": value if isinstance(value, list) else [value]}


def _keys(columns: Sequence[str]) -> list[tuple[str, int]] | None:
    return [(c.lstrip("-"), DESCENDING if c[0] == "-" else ASCENDING) for c in columns] or None


def _indexes(table: str) -> list[IndexModel]:
    listed = [["words", "rank"], ["rank"]] if table in _SEARCHED else TABLES[table].indexes
    ended = IndexModel("_until", partialFilterExpression={"_until": {"$lt": _FOREVER}})
    return [ended, *(IndexModel(_keys(columns) or []) for columns in listed)]
