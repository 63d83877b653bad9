"""Parquet files, passed on a row group at a time."""

import io
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from namesakes.project import Project
from namesakes.project.tables import entity_tables, mention_tables


def entities(project: Project) -> Iterator[bytes]:
    return _parquet(entity_tables(project))


def mentions(project: Project) -> Iterator[bytes]:
    return _parquet(mention_tables(project))


def _parquet(tables: Iterator[pa.Table]) -> Iterator[bytes]:
    written = io.BytesIO()
    with pq.ParquetWriter(written, next(tables).schema, compression="zstd") as writer:
        for table in tables:
            writer.write_table(table)
            yield written.getvalue()
            written.seek(0)  # the writer keeps its own count of its place
            written.truncate()
    yield written.getvalue()
