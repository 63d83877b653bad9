"""Finds the documents that make a stage fail, so that the rest can go on without them."""

from collections.abc import Callable
from typing import TypeVar

import pyarrow as pa
import pyarrow.compute as pc

from namesakes.errors import NamesakesError

R = TypeVar("R")

_NO_DOCUMENTS_FAULT = (NamesakesError, OSError, MemoryError)


class Crashed(Exception):
    """Documents that a stage failed on, each with its error. In stage 3, pairs of profiles."""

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
        if errors := _bisect(stage, table, error):
            raise Crashed(errors) from error
        raise


def _bisect(stage: Callable[[pa.Table], R], table: pa.Table, error: Exception) -> dict[str, str]:
    owners = _owners(table)
    suspects = owners.unique()
    if len(suspects) < 2:
        return dict.fromkeys(suspects.to_pylist(), f"{type(error).__name__}: {error}")
    errors: dict[str, str] = {}
    for half in (suspects[: len(suspects) // 2], suspects[len(suspects) // 2 :]):
        try:
            blaming_documents(stage, table.filter(pc.is_in(owners, half)))
        except Crashed as crashed:
            errors |= crashed.errors
    return errors


def _owners(table: pa.Table) -> pa.ChunkedArray:
    """What each row is blamed on: its document, or its two profiles with a space between."""
    if "doc" in table.column_names:
        return table["doc"]
    if "other_slot" in table.column_names:
        ends = (table[end].cast(pa.string()) for end in ("profile", "other"))
        return pc.binary_join_element_wise(*ends, " ")
    return pa.chunked_array([], pa.string())
