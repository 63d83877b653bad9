"""The executor for Dask distributed, which gives a dead worker's tasks to the others."""

import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from pathlib import Path
from typing import TypeVar

from distributed import Client, KilledWorker

from namesakes._util.digests import files_digest
from namesakes.errors import NamesakesError

T = TypeVar("T")
R = TypeVar("R")

_PATIENCE = 10  # seconds

log = logging.getLogger(__name__)


class DaskCluster:
    def __init__(self, address: str) -> None:
        self._address = address
        try:
            self._client = Client(address, timeout=_PATIENCE, set_as_default=False)
        except (OSError, ValueError) as error:
            raise NamesakesError(f"No Dask scheduler answers at {address}: {error}") from error

    def map(self, function: Callable[[T], R], tasks: Sequence[T]) -> Iterator[R]:
        futures = self._client.map(function, tasks, key="namesakes", pure=False)
        try:
            for future in futures:
                yield self._result(future.result)
        except (KilledWorker, CancelledError) as error:
            raise NamesakesError(
                f"Dask could not finish a task ({error}). Run again: finished work is kept."
            ) from error

    def check_shared(self, folders: Sequence[Path]) -> None:
        self._await_workers()
        ours = files_digest("")
        for worker, (theirs, missing) in self._client.run(_view, folders).items():
            if theirs != ours:
                raise NamesakesError(f"The worker {worker} runs another version of Namesakes")
            if missing:
                raise NamesakesError(
                    f"The worker {worker} cannot see {missing[0]}. The project, the knowledge "
                    "bases and NAMESAKES_CACHE must have the same paths on every machine."
                )

    def close(self) -> None:
        self._client.close()

    def _result(self, wait: Callable[[int], R]) -> R:
        while True:
            try:
                return wait(_PATIENCE)
            except TimeoutError:
                self._await_workers()

    def _await_workers(self) -> None:
        if not self._client.nthreads():
            log.info("Waiting for a worker to join %s", self._address)
            self._client.wait_for_workers(1)


def _view(folders: Sequence[Path]) -> tuple[str, list[Path]]:
    """A worker's code, and the folders that it lacks."""
    return files_digest(""), [folder for folder in folders if not folder.exists()]
