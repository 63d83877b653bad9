"""Runs the parsers of packed formats in a second process, with bounded memory and time.

A few kilobytes of PDF or Excel can make a native parser take all memory or abort, and PDFium
may not be called from two threads. Here such a file costs one message and a new process.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from queue import Empty, LifoQueue
from typing import TypeVar

from namesakes._util.workers import ONE_THREAD, Worker, WorkerDied
from namesakes.read import errors
from namesakes.read.errors import Unreadable
from namesakes.read.inputs import Clock

_IDLE_SECONDS = 10
_TOO_HEAVY = "it is damaged, or takes over the limit of {:g} GB of memory to read"

_Result = TypeVar("_Result")
_under_way: list[Iterator[tuple[object, bool]]] = []  # in a worker: its generator, if any


def parse(parser: Callable[..., _Result], data: bytes | str | Path, *more: object) -> _Result:
    """What a parser makes of a file's data. However it fails, that is `Unreadable`."""
    with _borrowed() as worker:
        result: _Result = worker.call(_guarded, parser, data, *more, timeout=errors.MOST_SECONDS)
    return result


def parse_in_steps(
    parser: Callable[..., Iterator[tuple[_Result, bool]]], clock: Clock, *arguments: object
) -> Iterator[_Result]:
    """What a generator yields, each with whether it is the last. The clock runs while it works."""
    with _borrowed(clock.seconds) as worker:
        step: Callable[[], object] = partial(_begin, parser, *arguments)
        while True:
            with clock.running() as left:
                result, is_last = worker.call(_guarded, step, timeout=left)
            if is_last:
                break
            worker.stay()
            try:
                yield result
            except GeneratorExit:
                worker.stop()
                raise
            step = _resume
    yield result  # with the worker free, for the files in it


def _begin(parser: Callable[..., Iterator[tuple[object, bool]]], *arguments: object) -> object:
    _under_way[:] = [parser(*arguments)]
    return _resume()


def _resume() -> object:
    result, is_last = next(_under_way[0])
    if is_last:
        _under_way.clear()
    return result, is_last


@contextmanager
def _borrowed(seconds: float | None = None) -> Iterator[Worker]:
    free = _free_workers(os.getpid())
    try:
        worker = free.get_nowait()
    except Empty:
        worker = Worker(_IDLE_SECONDS, ONE_THREAD, partial(_confine, errors.MOST_MEMORY))
    try:
        yield worker
    except TimeoutError:
        raise Unreadable(errors.too_slow(seconds or errors.MOST_SECONDS)) from None
    except (WorkerDied, MemoryError):
        worker.stop()
        raise Unreadable(_TOO_HEAVY.format(errors.MOST_MEMORY / 1e9)) from None
    finally:
        free.put(worker)


@cache
def _free_workers(process: int) -> LifoQueue[Worker]:
    """As many as threads have needed at once. A forked process cannot use its parent's."""
    return LifoQueue()


def _confine(memory: int) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # libraries print their own last words
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError, OSError):  # a lower limit holds already
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))


def _guarded(parser: Callable[..., _Result], *arguments: object) -> _Result:
    try:
        return parser(*arguments)
    except (Unreadable, MemoryError, ImportError):
        raise
    except BaseException as error:  # a panic in Rust is no `Exception`
        raise Unreadable(f"it is cut off or damaged ({error!s:.100})") from None
