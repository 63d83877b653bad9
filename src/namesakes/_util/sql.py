"""DuckDB, for queries over tables that may not fit in memory."""

from pathlib import Path

import duckdb

Database = duckdb.DuckDBPyConnection


def open_database(memory: str, spill: Path, **settings: int) -> Database:
    """A silent, offline database that writes into `spill` what outgrows `memory`, as "250MB"."""
    limits = {"memory_limit": memory, "temp_directory": str(spill)}
    database = duckdb.connect(config={**limits, "autoinstall_known_extensions": False, **settings})
    return database.execute("SET enable_progress_bar = false")
