"""Worker processes, alone or as a pool.

They are loky's processes, which do not import the caller's script, so that it needs no main guard.
loky's own pool is not used: it takes a worker whose caches have grown for a leak, and restarts it.
"""

import gc
import os
import pickle
import signal
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from multiprocessing import Pipe, current_process
from multiprocessing.connection import Connection, wait
from queue import LifoQueue
from threading import RLock, Thread, Timer
from typing import Any, Self, TypeVar

from namesakes._util.garbage import SELDOM
from namesakes.errors import NamesakesError

T = TypeVar("T")
R = TypeVar("R")

_THREADED = ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMBA", "NUMEXPR")
ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in _THREADED} | {"VECLIB_MAXIMUM_THREADS": "1"}
# Or glibc hands the memory of each large array back, and the next one pays for its pages again.
_KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(1 << 25), "MALLOC_TRIM_THRESHOLD_": str(1 << 27)}
_IDLE_SECONDS = 120


class WorkerDied(NamesakesError):
    """A worker ended before it had answered."""


class Worker:
    """A process that starts when it is called, and ends when it has long been idle."""

    def __init__(
        self,
        idle_seconds: float,
        env: Mapping[str, str] | None = None,
        setup: Callable[[], None] | None = None,
    ) -> None:
        self._idle_seconds, self._env, self._setup = idle_seconds, env, setup
        self._process: Any = None
        self._lock, self._cleanup, self._closed = RLock(), ExitStack(), False
        self._idle = Timer(idle_seconds, self.stop)

    def call(self, function: Callable[..., R], *arguments: Any, timeout: float | None = None) -> R:
        """The function's result. A timeout or an interruption ends the process."""
        with self._lock:
            self._idle.cancel()
            try:
                result: R
                result, error = self._exchange(function, arguments, timeout)
            except BaseException:
                self.stop()
                raise
            self._idle = Timer(self._idle_seconds, self.stop)
            self._idle.daemon = True
            self._idle.start()
        if error:
            raise error
        return result

    def stay(self) -> None:
        """Keep the process, and what it holds, until the next call, however late that comes."""
        self._idle.cancel()

    def stop(self) -> None:
        """End the process after any call under way. The next call starts another."""
        with self._lock:
            self._idle.cancel()
            self._process = None
            self._cleanup.close()

    def close(self) -> None:
        """End the process at once and for good."""
        self._closed = True
        if process := self._process:
            process.terminate()
        self.stop()

    def _exchange(self, function: Any, arguments: object, timeout: float | None) -> Any:
        from joblib import wrap_non_picklable_objects

        by_value = wrap_non_picklable_objects(partial(function), keep_wrapper=False)  # a lambda too
        if not (self._closed or (self._process and self._process.is_alive())):
            self.stop()  # it may have been killed while idle
            self._start()
        ready = None
        with suppress(EOFError, OSError):
            if not self._closed:
                self._pipe.send((by_value, arguments))
                if self._pipe in (ready := wait([self._pipe, self._process.sentinel], timeout)):
                    return self._pipe.recv()
        if ready == []:
            raise TimeoutError
        raise WorkerDied(
            "A worker died, perhaps for lack of memory. "
            "Run again with fewer workers: finished work is kept."
        )

    def _start(self) -> None:
        from joblib.externals.loky.backend import get_context

        (self._pipe, pipe), (lifeline, our_end) = Pipe(), Pipe(duplex=False)
        with pipe, lifeline:
            process = get_context("loky").Process(
                target=_serve, args=(pipe, lifeline, self._setup), env=self._env, daemon=True
            )
            process.start()
        for step in (process.join, self._pipe.close, our_end.close, process.terminate):
            self._cleanup.callback(step)
        self._process = process


def _serve(pipe: Connection, lifeline: Connection, setup: Callable[[], None] | None) -> None:
    """Answer calls until the parent ends, however it does. Ctrl-C is the parent's to handle."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    current_process().daemon = False  # so that it may have workers of its own
    Thread(target=lambda: wait([lifeline]) and os._exit(1), daemon=True).start()
    gc.set_threshold(*SELDOM)
    if setup:
        setup()
    with suppress(EOFError, ConnectionError):
        while True:
            _answer(pipe, *pipe.recv())


def _answer(pipe: Connection, function: Callable[..., object], arguments: Any) -> None:
    """Send the result or the error. Of an error that cannot be pickled, send the traceback."""
    try:
        pipe.send((function(*arguments), None))
    except Exception as error:
        error.add_note(trace := f"In a worker:\n{traceback.format_exc()}")
        try:
            portable = pickle.loads(pickle.dumps(error))
        except Exception:
            portable = RuntimeError(trace)
        pipe.send((None, portable))


class Pool:
    """Workers that stay warm from one `map` to the next. `size` may grow in between.

    A pool of one works in this process, as does that of a daemon, which may start no other.
    """

    def __init__(self, size: int = 1) -> None:
        self.size = size
        self._workers: list[Worker] = []
        self._free: LifoQueue[Worker] = LifoQueue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        for worker in self._workers:
            worker.close()

    def map(self, function: Callable[[T], R], tasks: Iterable[T], ahead: int = 0) -> Iterator[R]:
        """The results in order. It takes `ahead` tasks in advance; by default, two a worker."""
        if self.size == 1 or current_process().daemon:
            yield from map(function, tasks)
            return
        while len(self._workers) < self.size:
            self._workers.append(Worker(_IDLE_SECONDS, ONE_THREAD | _KEEP_MEMORY))
            self._free.put(self._workers[-1])
        threads = ThreadPoolExecutor(self.size)
        pending: deque[Future[R]] = deque()
        try:
            for task in tasks:
                pending.append(threads.submit(self._call, function, task))
                if len(pending) > (ahead or 2 * self.size):
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _call(self, function: Callable[[T], R], task: T) -> R:
        worker = self._free.get()
        try:
            return worker.call(function, task)
        finally:
            self._free.put(worker)


_warm: dict[object, Pool] = {}  # by the process and environment that their workers came from


@contextmanager
def warm_pool() -> Iterator[Pool]:
    """A pool that the next block reuses, with the models that it has loaded. An error ends it."""
    pool = _warm.pop((os.getpid(), *os.environ.items()), None) or Pool()
    with ExitStack() as on_error:
        yield on_error.enter_context(pool)
        on_error.pop_all()
    _warm[os.getpid(), *os.environ.items()] = pool
