"""Keeps a project's documents, results and corrections. `Store` is the one interface."""

from namesakes.store.base import Store
from namesakes.store.sqlite import SqliteStore

__all__ = ["SqliteStore", "Store"]
