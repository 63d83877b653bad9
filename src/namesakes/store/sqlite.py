"""One SQLite file. A reader holds a snapshot of its write-ahead log; a writer, a transaction."""

import logging
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import pyarrow as pa

from namesakes._util.files import atomic
from namesakes.errors import NamesakesError, check_format
from namesakes.store.base import Query, Store, Values, Where
from namesakes.store.full_text import Phrase, Ranks
from namesakes.store.tables import FORMAT, OLDER_FORMATS, TABLES

_FTS5 = """fts5(words, tokenize = "ascii tokenchars '_'", columnsize = 0, {})"""
_SEARCHED = {  # the tables that FTS5 holds, each with its options
    "terms": "prefix = '1 2 3', detail = none",
    "texts": "detail = full",
}
# With an exclusive lock the index of the log is in memory, and with this VFS no lock is taken.
_PRIVATE_INDEX = f"?mode=ro&vfs={'win32' if os.name == 'nt' else 'unix'}-none"
_UNERASED = "unerased"  # in the head, from a removal until the file has been rewritten
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)
_NESTED = {
    name: {field.name for field in table.schema if pa.types.is_nested(field.type)}
    for name, table in TABLES.items()
}


class SqliteStore(Store):
    def __init__(self, path: Path) -> None:
        self._path = path
        self._database: sqlite3.Connection | None = None
        self._open()

    @contextmanager
    def writing(self, forget: bool = False) -> Iterator[None]:
        try:
            with self._explained(), ExitStack() as stack:
                if self._database is None:
                    self._create(stack)
                else:
                    self._run("COMMIT", "PRAGMA secure_delete = ON", "BEGIN IMMEDIATE")
                self._run("PRAGMA cache_size = -200000")
                yield
                self._commit(forget)
        finally:
            self.close()  # which rolls back what was not committed
            self._open()

    def insert(self, table: str, rows: pa.Table) -> None:
        columns = TABLES[table].schema.names
        names = ", ".join(_column(table, name) for name in columns)
        sql = f"INSERT INTO {table} ({names}) VALUES ({', '.join('?' * len(columns))})"
        for batch in rows.select(columns).to_batches(10_000):
            self._connection.executemany(sql, zip(*map(_values, batch.columns), strict=True))

    def clear(self, table: str) -> None:
        columns = ", ".join(f'"{name}"' for name in TABLES[table].schema.names)
        create = f"CREATE TABLE {table} ({columns})"
        if table in _SEARCHED:
            create = f"CREATE VIRTUAL TABLE {table} USING {_FTS5.format(_SEARCHED[table])}"
        self._run(f"DROP TABLE IF EXISTS {table}", create)

    def upgrade(self) -> None:
        held = self._connection.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")
        tables = {name for (name,) in held if name != "head" and not name.startswith((*_SEARCHED,))}
        self._run(*(f"DROP TABLE {table}" for table in tables - TABLES.keys()))
        for table in TABLES.keys() - tables - _SEARCHED.keys():
            self.clear(table)
        for table in tables & TABLES.keys():
            columns = {row[1] for row in self._connection.execute(f"PRAGMA table_info({table})")}
            missing = (name for name in TABLES[table].schema.names if name not in columns)
            self._run(*(f'ALTER TABLE {table} ADD "{name}"' for name in missing))
        self._run(f"PRAGMA user_version = {FORMAT}")

    def search(
        self, prefixes: Sequence[str], terms: Sequence[str], limit: int, skip: int
    ) -> list[int]:
        query = _with_terms(prefixes, terms)
        sql = "SELECT rowid FROM terms WHERE terms MATCH ? ORDER BY rowid LIMIT ? OFFSET ?"
        with self._explained():
            return [rank for (rank,) in self._connection.execute(sql, (query, limit, skip))]

    def count(self, prefixes: Sequence[str], terms: Sequence[str]) -> int:
        sql = "SELECT count(*) FROM terms WHERE terms MATCH ?"
        with self._explained():
            return int(*self._connection.execute(sql, [_with_terms(prefixes, terms)]).fetchone())

    def matching(self, phrases: Sequence[Phrase], where: Where) -> Ranks:
        """They come in one string, as a row for each would take longer than the search."""
        condition, values = _condition("texts", where)
        sql = f"SELECT group_concat(rowid) FROM texts WHERE texts MATCH ? AND {condition}"
        with self._explained():
            (ranks,) = self._connection.execute(sql, [_all(phrases), *values]).fetchone()
        return np.fromstring(ranks or "", np.int64, sep=",")

    def close(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    def __del__(self) -> None:
        """A connection outlives its last reference, and its snapshot would keep removed text."""
        self.close()

    def _select(self, query: Query, where: Where) -> Iterator[Values]:
        table, columns, order, limit, skip = query
        condition, values = _condition(table, where)
        names = ", ".join(_column(table, name) for name in columns)
        ordering = f"ORDER BY {_ordering(order)}" if order else ""
        sql = f"SELECT {names} FROM {table} WHERE {condition} {ordering} LIMIT ? OFFSET ?"
        nested = [at for at, name in enumerate(columns) if name in _NESTED.get(table, ())]
        with self._explained():
            cursor = self._connection.execute(sql, [*values, limit or -1, skip])
            while rows := cursor.fetchmany(64):
                yield from (_decoded(row, nested) for row in rows) if nested else rows

    def _delete(self, table: str, where: Where) -> None:
        condition, values = _condition(table, where)
        self._connection.execute(f"DELETE FROM {table} WHERE {condition}", values)

    @property
    def _connection(self) -> sqlite3.Connection:
        if self._database is None:
            raise NamesakesError(f"The project at {self._path.parent} is closed")
        return self._database

    def _connect(self, path: Path) -> None:
        options = _options(path)
        address = path.absolute().as_uri() + options
        self._database = sqlite3.connect(
            address, 60, isolation_level=None, check_same_thread=False, uri=True
        )
        if options == _PRIVATE_INDEX:
            self._run("PRAGMA locking_mode = EXCLUSIVE")

    def _open(self) -> None:
        self.head, self.format = {}, FORMAT
        if self._path.exists():
            with self._explained():
                self._connect(self._path)
                self._run("BEGIN")
                ((self.format,),) = self._connection.execute("PRAGMA user_version")
                check_format(self._path, self.format, FORMAT, *OLDER_FORMATS)
                self.head = orjson.loads(*self._connection.execute("SELECT * FROM head").fetchone())

    def _create(self, stack: ExitStack) -> None:
        """With no journal, as nobody sees the first file before it is whole."""
        self._connect(stack.enter_context(atomic(self._path)))
        stack.callback(self.close)
        self._run("PRAGMA journal_mode = OFF", "PRAGMA synchronous = OFF", "BEGIN")
        self._run(f"PRAGMA user_version = {FORMAT}", "CREATE TABLE head (json)")
        for table in TABLES:
            self.clear(table)

    def _commit(self, forget: bool) -> None:
        for name, table in TABLES.items():
            for number, index in enumerate(table.indexes):
                self._run(
                    f"CREATE INDEX IF NOT EXISTS {name}{number} ON {name}({_ordering(index)})"
                )
        forget = self.head.pop(_UNERASED, False) or forget
        if forget:
            self._run(*(f"INSERT INTO {name} ({name}) VALUES ('optimize')" for name in _SEARCHED))
        self._write_head(self.head | {_UNERASED: True} if forget else self.head)
        self._run("COMMIT", "PRAGMA journal_mode = WAL")
        try:  # the change is made, whatever happens now
            if forget:  # a page keeps stray copies of the rows that it handed to another
                self._run("VACUUM")
                self._write_head(self.head)
            self._run(f"PRAGMA busy_timeout = {2000 * forget}", "PRAGMA wal_checkpoint(TRUNCATE)")
        except sqlite3.OperationalError as error:
            if forget:
                note = "Traces of removed text may stay in %s (%s). Its next change erases them"
                logging.getLogger(__name__).warning(note, self._path.parent, error)

    def _write_head(self, head: dict[str, Any]) -> None:
        self._connection.execute("REPLACE INTO head (rowid, json) VALUES (1, ?)", [_json(head)])

    def _run(self, *statements: str) -> None:
        for statement in statements:
            self._connection.execute(statement).fetchall()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            full = getattr(error, "sqlite_errorcode", None) in _NO_ROOM
            cause = "its disk is full" if full else error
            raise NamesakesError(f"Cannot use the results in {self._path}: {cause}") from error


def _options(path: Path) -> str:
    """How to open a database. A reader of a write-ahead log makes its index in a file beside it."""
    if os.access(path, os.W_OK) and os.access(path.parent, os.W_OK):
        return ""
    if not Path(f"{path}-wal").exists():
        return "?immutable=1"
    return "?mode=ro" if Path(f"{path}-shm").exists() else _PRIVATE_INDEX


def _all(phrases: Sequence[Phrase]) -> str:
    return " ".join(f'"{" ".join(words)}"' + "*" * open_ended for words, open_ended in phrases)


def _with_terms(prefixes: Sequence[str], terms: Sequence[str]) -> str:
    return _all([*(Phrase([p], True) for p in prefixes), *(Phrase([term]) for term in terms)])


def _column(table: str, name: str) -> str:
    return "rowid" if table in _SEARCHED and name == "rank" else f'"{name}"'


def _ordering(columns: Sequence[str]) -> str:
    return ", ".join(f'"{name[1:]}" DESC' if name[0] == "-" else f'"{name}"' for name in columns)


def _condition(table: str, where: Where) -> tuple[str, list[Any]]:
    tests, values = ["TRUE"], []
    for name, value in where.items():
        column = _column(table, name)
        if isinstance(value, slice):
            tests.append(f"{column} >= ? AND {column} < ?")
            values += [value.start, value.stop]
        else:
            listed = value if isinstance(value, list) else [value]
            tests.append(f"{column} IN ({', '.join('?' * len(listed))})")
            values += listed
    return " AND ".join(tests), values


def _values(column: pa.Array) -> list[Any]:
    values: list[Any] = column.to_pylist()
    if pa.types.is_nested(column.type):
        return [None if value is None else _json(value) for value in values]
    return values


def _json(value: object) -> str:
    return orjson.dumps(value).decode()


def _decoded(row: Values, nested: Sequence[int]) -> Values:
    values = list(row)
    for at in nested:
        values[at] = values[at] and orjson.loads(values[at])
    return tuple(values)
