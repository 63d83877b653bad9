"""Runs the parsers of packed formats in a second process, with bounded memory and time.

A few kilobytes of PDF or Excel can make a native parser take all memory or abort, and PDFium
may not be called from two threads. Here such a file costs one message and a new process.
"""

import atexit
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from namesakes.read import limits
from namesakes.read.errors import Unreadable

_IDLE_SECONDS = 10
_TOO_HEAVY = "it is damaged, or takes over the limit of {:g} GB of memory to read"

_Result = TypeVar("_Result")
_lock = threading.Lock()


def parse(parser: Callable[..., _Result], data: bytes | str, *more: object) -> _Result:
    """What a parser makes of a file's data. However it fails, that is `Unreadable`."""
    from concurrent.futures.process import BrokenProcessPool

    with _lock:
        pool = _pool(os.getpid())
        try:
            result: _Result = pool.submit(_guarded, parser, data, *more).result(limits.MOST_SECONDS)
        except Unreadable:
            raise
        except BaseException as error:  # an interruption, too, must not leave it at work
            _pool.cache_clear()
            pool.shutdown(kill_workers=True)
            if isinstance(error, TimeoutError):
                reason = f"it takes over the limit of {limits.MOST_SECONDS} seconds to read"
            elif isinstance(error, BrokenProcessPool | MemoryError):
                reason = _TOO_HEAVY.format(limits.MOST_MEMORY / 1e9)
            else:
                raise
            raise Unreadable(reason) from None
    return result


@cache
def _pool(process: int) -> Any:
    """One for each process, since a forked one cannot use its parent's."""
    from joblib.externals.loky import ProcessPoolExecutor

    atexit.register(_pool.cache_clear)  # loky cannot let go once modules are being torn down
    return ProcessPoolExecutor(
        1,
        timeout=_IDLE_SECONDS,
        initializer=_confine,
        initargs=(limits.MOST_MEMORY,),
        env={"OPENBLAS_NUM_THREADS": "1"},
    )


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
    except (Unreadable, MemoryError, ImportError, KeyboardInterrupt):
        raise
    except BaseException as error:  # a panic in Rust is no `Exception`
        raise Unreadable(f"it is cut off or damaged ({error!s:.100})") from None
