"""The narrow interface to a database. The tables are those of `tables`."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from itertools import chain
from typing import Any, NamedTuple

import pyarrow as pa

from namesakes._util.batches import batches
from namesakes.store.full_text import Phrase, Ranks
from namesakes.store.tables import TABLES

Where = Mapping[str, Any]
"""Columns with the value that each must have, or a slice that it must lie in.

One of them may have a list of values.
"""

Values = tuple[Any, ...]

_LONGEST_LIST = 10_000
_ROWS_AT_ONCE = 100_000


class Query(NamedTuple):
    table: str
    columns: Sequence[str]
    order: Sequence[str]
    limit: int | None
    skip: int


class Store(ABC):
    """It shows what was published when it was opened, whatever others publish meanwhile."""

    head: dict[str, Any]
    """The settings and totals that were published with it; empty before the first run."""

    format: int
    """That of its tables, which is older than FORMAT until `upgrade`."""

    @abstractmethod
    def writing(self, forget: bool = False) -> AbstractContextManager[None]:
        """Publishes the block's changes and `head` all at once, or not at all.

        Only one store of a project may write at a time. With `forget`, no trace of deleted rows
        stays behind, even if that ends a reading that is under way.
        """

    @abstractmethod
    def insert(self, table: str, rows: pa.Table) -> None: ...

    @abstractmethod
    def clear(self, table: str) -> None:
        """Empty a table for a bulk load. It has no indexes until the writing ends."""

    @abstractmethod
    def upgrade(self) -> None:
        """While writing: add the tables and columns that FORMAT has, and drop other tables."""

    @abstractmethod
    def search(
        self, prefixes: Sequence[str], terms: Sequence[str], limit: int, skip: int
    ) -> list[int]:
        """The least ranks that have all these terms, and a term with each prefix."""

    @abstractmethod
    def count(self, prefixes: Sequence[str], terms: Sequence[str]) -> int:
        """How many ranks `search` has."""

    @abstractmethod
    def matching(self, phrases: Sequence[Phrase], where: Where) -> Ranks:
        """In any order, the ranks of the rows of "texts" that have all these phrases."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _select(self, query: Query, where: Where) -> Iterator[Values]: ...

    @abstractmethod
    def _delete(self, table: str, where: Where) -> None: ...

    def find(
        self,
        table: str,
        columns: Sequence[str],
        where: Where | None = None,
        order: Sequence[str] = (),
        limit: int | None = None,
        skip: int = 0,
    ) -> Iterator[Values]:
        """Order, limit and skip hold only for lists of values up to 10,000."""
        for some in _in_chunks(where or {}) if self.head and limit != 0 else ():
            yield from self._select(Query(table, columns, order, limit, skip), some)

    def mapping(self, table: str, key: str, value: str, where: Where) -> dict[Any, Any]:
        return dict(self.find(table, [key, value], where))

    def rows(self, table: str, where: Where | None = None, **how: Any) -> Iterator[dict[str, Any]]:
        columns = TABLES[table].schema.names
        return (dict(zip(columns, r, strict=True)) for r in self.find(table, columns, where, **how))

    def table(
        self, table: str, where: Where | None = None, columns: Sequence[str] = (), **how: Any
    ) -> pa.Table:
        return pa.concat_tables(self.tables(table, where, columns, **how)).combine_chunks()

    def tables(
        self,
        table: str,
        where: Where | None = None,
        columns: Sequence[str] = (),
        **how: Any,
    ) -> Iterator[pa.Table]:
        """At least one, which may be empty."""
        whole = TABLES[table].schema
        schema = pa.schema([whole.field(name) for name in columns]) if columns else whole
        found = batches(self.find(table, schema.names, where, **how), _ROWS_AT_ONCE)
        tables = (pa.table(list(zip(*rows, strict=True)), schema=schema) for rows in found)
        return chain([next(tables, schema.empty_table())], tables)

    def delete(self, table: str, where: Where) -> None:
        for some in _in_chunks(where):
            self._delete(table, some)


def _in_chunks(where: Where) -> Iterator[Where]:
    listed = next((name for name, value in where.items() if isinstance(value, list)), None)
    if listed is None:
        yield where
    else:
        for values in batches(dict.fromkeys(where[listed]), _LONGEST_LIST):
            yield {**where, listed: values}
