"""Maps a function over tasks: in this process, in a pool, or on Dask. It knows nothing else."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Protocol, TypeVar

from namesakes.errors import NamesakesError

T = TypeVar("T")
R = TypeVar("R")

_IDLE_SECONDS = 120
_TASKS_THAT_REPAY_A_WORKER = 2  # each has to start Python and load the models


class Executor(Protocol):
    def map(self, function: Callable[[T], R], tasks: Sequence[T]) -> Iterator[R]:
        """The results, in the order of the tasks."""

    def check_shared(self, folders: Sequence[Path]) -> None:
        """Fail unless every worker sees these folders."""


@contextmanager
def open_executor(workers: int | None, scheduler: str | None) -> Iterator[Executor]:
    if scheduler is None:
        yield Pool(workers)
        return
    try:
        from namesakes.work.dask_cluster import DaskCluster
    except ModuleNotFoundError as error:
        raise NamesakesError.for_extra("--scheduler", "dask") from error
    with closing(DaskCluster(scheduler)) as cluster:
        yield cluster


def _in_worker(function: Callable[[T], R], task: T) -> R:
    """Our caches are bounded, so loky need neither walk them nor take them for a leak."""
    from joblib.externals.loky import process_executor

    process_executor._MAX_MEMORY_LEAK_SIZE = 1 << 62
    result = function(task)
    gc.collect()
    gc.freeze()
    return result


class Pool:
    """With `workers=None`, it grows with the work from this process alone to all cores."""

    def __init__(self, workers: int | None = None) -> None:
        if workers is not None and workers < 1:
            raise NamesakesError(f"The number of workers must be 1 or more, not {workers}")
        self._automatic = workers is None
        self._workers = workers or 1

    def map(self, function: Callable[[T], R], tasks: Sequence[T]) -> Iterator[R]:
        if self._automatic and (repaid := len(tasks) // _TASKS_THAT_REPAY_A_WORKER) > self._workers:
            from joblib import cpu_count

            self._workers = min(repaid, cpu_count())
        if self._workers == 1 or len(tasks) < 2:
            return map(function, tasks)
        return self._map_in_pool(function, tasks)

    def check_shared(self, folders: Sequence[Path]) -> None:
        """They are on this machine."""

    def _map_in_pool(self, function: Callable[[T], R], tasks: Sequence[T]) -> Iterator[R]:
        """loky's workers do not import the caller's script, which so needs no main guard."""
        from concurrent.futures.process import BrokenProcessPool

        from joblib import Parallel, delayed, parallel_config

        with parallel_config("loky", inner_max_num_threads=1, idle_worker_timeout=_IDLE_SECONDS):
            pool = Parallel(self._workers, return_as="generator", batch_size=1, max_nbytes=None)
        try:
            yield from pool(delayed(_in_worker)(function, task) for task in tasks)
        except BrokenProcessPool as error:
            raise NamesakesError(
                "A worker died, perhaps for lack of memory. "
                "Run again with fewer workers: finished work is kept."
            ) from error
