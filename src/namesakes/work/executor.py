"""Maps a function over tasks: in this process, in a pool, or on Dask. It knows nothing else."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Protocol, TypeVar

from namesakes._util.workers import Pool, warm_pool
from namesakes.errors import NamesakesError

T = TypeVar("T")
R = TypeVar("R")

_TASKS_THAT_REPAY_A_WORKER = 2  # each has to start Python and load the models


class Executor(Protocol):
    def map(self, function: Callable[[T], R], tasks: Sequence[T]) -> Iterator[R]:
        """The results, in the order of the tasks."""

    def check_shared(self, folders: Sequence[Path]) -> None:
        """Fail unless every worker sees these folders."""


@contextmanager
def open_executor(workers: int | None, scheduler: str | None) -> Iterator[Executor]:
    if scheduler is None:
        with warm_pool() as pool:
            yield LocalExecutor(pool, workers)
        return
    try:
        from namesakes.work.dask_cluster import DaskCluster
    except ModuleNotFoundError as error:
        raise NamesakesError.for_extra("--scheduler", "dask") from error
    with closing(DaskCluster(scheduler)) as cluster:
        yield cluster


class LocalExecutor:
    """Runs tasks on this machine. With `workers=None`, more tasks start more workers.

    Once they have started, they take a lone task too: they hold the models and the parsed names.
    """

    def __init__(self, pool: Pool, workers: int | None = None) -> None:
        if workers is not None and workers < 1:
            raise NamesakesError(f"The number of workers must be 1 or more, not {workers}")
        self._pool, self._automatic = pool, workers is None
        self._started = False
        pool.size = workers or 1

    def map(self, function: Callable[[T], R], tasks: Sequence[T]) -> Iterator[R]:
        self._started |= len(tasks) > 1
        if not self._started:
            return map(function, tasks)
        repaid = len(tasks) // _TASKS_THAT_REPAY_A_WORKER
        if self._automatic and repaid > self._pool.size:
            from joblib import cpu_count

            self._pool.size = min(repaid, cpu_count())
        return self._pool.map(function, tasks, ahead=len(tasks))

    def check_shared(self, folders: Sequence[Path]) -> None:
        """Nothing to check: the workers are on this machine."""
