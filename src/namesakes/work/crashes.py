"""Finds the documents that make a stage fail, so that the rest can go on without them."""

from collections.abc import Callable
from typing import TypeVar

import pyarrow as pa

from namesakes.arrays import among
from namesakes.errors import NamesakesError

R = TypeVar("R")

_NO_DOCUMENTS_FAULT = (NamesakesError, OSError, MemoryError)


class Crashed(Exception):
    """Documents that a stage failed on, each with its error."""

    def __init__(self, errors: dict[str, str]) -> None:
        super().__init__(errors)
        self.errors = errors


def blaming_documents(stage: Callable[[pa.Table], R], table: pa.Table) -> R:
    """Apply a stage. If it fails on the rows of some documents alone, raise `Crashed` for them."""
    try:
        return stage(table)
    except _NO_DOCUMENTS_FAULT:
        raise
    except Exception as error:
        if "doc" in table.column_names and (errors := _bisect(stage, table, error)):
            raise Crashed(errors) from error
        raise


def _bisect(stage: Callable[[pa.Table], R], table: pa.Table, error: Exception) -> dict[str, str]:
    docs = table["doc"].unique()
    if len(docs) < 2:
        return dict.fromkeys(docs.to_pylist(), f"{type(error).__name__}: {error}")
    errors: dict[str, str] = {}
    for half in (docs[: len(docs) // 2], docs[len(docs) // 2 :]):
        try:
            blaming_documents(stage, among(table, "doc", half))
        except Crashed as crashed:
            errors |= crashed.errors
    return errors
