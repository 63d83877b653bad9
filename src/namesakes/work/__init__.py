"""Runs stages over shards of tables, in this process, in a pool or on Dask."""

from namesakes.work.crashes import Crashed
from namesakes.work.executor import Executor, open_executor
from namesakes.work.files import Progress, WorkFiles
from namesakes.work.shards import Shards, Sorted, batched, count_rows, read_shard, read_shards

__all__ = [
    "Crashed",
    "Executor",
    "Progress",
    "Shards",
    "Sorted",
    "WorkFiles",
    "batched",
    "count_rows",
    "open_executor",
    "read_shard",
    "read_shards",
]
