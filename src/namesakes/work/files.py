"""Work files: immutable shards, named by their input and by what made them.

A file that exists is finished and right, so a run that stopped resumes where it was, and a task
that is done twice does no harm. Stages see tables, and nothing of this.
"""

import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

import pyarrow as pa

from namesakes._util.digests import digest
from namesakes._util.garbage import collecting_rarely
from namesakes.work.crashes import Crashed, blaming_documents
from namesakes.work.executor import Executor
from namesakes.work.shards import (
    Part,
    Shards,
    Sorted,
    batched,
    in_order,
    read_shard,
    read_shards,
    write_shard,
)

Progress = Callable[[Iterable[Any], str, int], Iterable[Any]]
"""Passes on a stage's steps, given its label and their number."""

Source = Path | Shards | Part | Sorted

_QUERY_MEMORY = "512MB"  # beyond which DuckDB spills to disk
_QUERY_ROWS = 1 << 20


@dataclass(frozen=True)
class _Task:
    inputs: Sequence[Source]
    outputs: Shards


def _name(source: Source) -> object:
    return [path.name for path in source] if isinstance(source, list) else source.name


def _open(source: Source) -> pa.Table | Sorted:
    match source:
        case Path():
            return read_shard(source)
        case list():
            return read_shards(source)
        case Part():
            return source.read()
    return source


def _perform(stage: Callable[..., Any], task: _Task) -> dict[str, str]:
    """Run a task and write its outputs. Returns the error of each document that crashed it."""
    first, *others = map(_open, task.inputs)
    try:
        with collecting_rarely():
            result = blaming_documents(lambda table: stage(table, *others), first)
    except Crashed as crashed:
        return crashed.errors
    tables = result if len(task.outputs) > 1 else [result]
    for path, table in zip(task.outputs, tables, strict=True):
        write_shard(path, table.schema, [table])
    pa.default_memory_pool().release_unused()  # an idle worker should hold little
    return {}


def _sort(table: pa.Table, key: str, columns: Sequence[str] | None) -> pa.Table:
    return in_order(table.select(columns) if columns else table, key)


@dataclass(frozen=True)
class WorkFiles:
    """The work folder of a run. `made_by` covers all but their inputs that stages depend on."""

    folder: Path
    executor: Executor
    progress: Progress | None = None
    made_by: str = ""

    def by(self, *makers: object) -> Self:
        return replace(self, made_by=digest(*makers))

    def put(self, table: str, made_from: object, rows: pa.Table) -> Path:
        """The path of a shard with these rows, written by this process unless it exists."""
        path = self._path(table, made_from)
        if not path.exists():
            write_shard(path, rows.schema, [rows])
        return path

    def map(
        self,
        stage: Callable[..., Any],
        *inputs: Sequence[Source] | Sorted,
        into: Sequence[str],
        label: str | None = None,
    ) -> list[Shards]:
        """Apply a stage to its inputs' first shards, then to their second ones, and so on.

        Every task gets the whole of a sorted input, as a `Lookup`.
        """
        tasks = self._tasks(inputs, into)
        list(self._finished(stage, tasks, label))
        return [[task.outputs[at] for task in tasks] for at in range(len(into))]

    def stream(
        self,
        stage: Callable[..., Any],
        *inputs: Sequence[Source] | Sorted,
        into: Sequence[str],
        label: str | None = None,
    ) -> Iterator[Shards]:
        """As `map`, but gives each task's outputs once it is done, while the workers go on."""
        return self._finished(stage, self._tasks(inputs, into), label)

    def _finished(
        self, stage: Callable[..., Any], tasks: Sequence[_Task], label: str | None
    ) -> Iterator[Shards]:
        missing = []
        for task in tasks:
            if all(path.exists() for path in task.outputs):
                yield task.outputs
            else:
                missing.append(task)
        steps: Iterable[dict[str, str]] = self.executor.map(partial(_perform, stage), missing)
        if self.progress and label and missing:
            steps = self.progress(steps, label, len(missing))
        errors: dict[str, str] = {}
        for step, task in zip(steps, missing, strict=True):
            errors |= step
            if not errors:
                yield task.outputs
        if errors:
            raise Crashed(errors)

    def sort(self, shards: Shards, key: str, columns: Sequence[str] | None = None) -> Sorted:
        stage = partial(_sort, key=key, columns=columns)
        (runs,) = self.map(stage, batched(shards), into=[f"by-{key}-{digest(columns)[:4]}"])
        return Sorted(runs, key)

    def query(self, table: str, sql: str, key: str, **inputs: Sequence[Path]) -> Sorted:
        """What an SQL query makes of whole tables, in bounded memory."""
        from pyarrow.dataset import dataset

        from namesakes._util.sql import open_database

        path = self._path(table, [sql, [_name(list(shards)) for shards in inputs.values()]])
        if not path.exists():
            with open_database(_QUERY_MEMORY, self.folder / "spill") as database:
                for name, shards in inputs.items():
                    database.register(name, dataset(shards, format="arrow"))
                batches = database.sql(sql).to_arrow_reader(_QUERY_ROWS)
                runs = (in_order(pa.table(batch), key) for batch in batches)
                write_shard(path, in_order(batches.schema.empty_table(), key).schema, runs)
        return Sorted([path], key)

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _tasks(
        self, inputs: Sequence[Sequence[Source] | Sorted], into: Sequence[str]
    ) -> list[_Task]:
        count = next(len(sources) for sources in inputs if not isinstance(sources, Sorted))
        columns = [[given] * count if isinstance(given, Sorted) else given for given in inputs]
        return [
            _Task(row, [self._path(table, list(map(_name, row))) for table in into])
            for row in zip(*columns, strict=True)
        ]

    def _path(self, table: str, made_from: object) -> Path:
        return self.folder / f"{table}-{digest(self.made_by, made_from)}.arrow"
