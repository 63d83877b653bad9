"""Keeps in memory what only a run can change."""

from collections import OrderedDict
from collections.abc import Callable
from functools import wraps
from threading import Lock
from typing import Any, TypeVar, cast

from namesakes.project.results import Results

_Reader = TypeVar("_Reader", bound=Callable[..., Any])


def until_next_run(most: int) -> Callable[[_Reader], _Reader]:
    """As `lru_cache`, for a function of Results and more. Threads wait for one answer."""

    def decorate(read: _Reader) -> _Reader:
        kept, lock = OrderedDict[object, object](), Lock()

        @wraps(read)
        def cached(results: Results, *asked: object) -> object:
            head = results.store.head
            key = results.folder, head.get("runs"), repr((head.get("additions"), asked))
            with lock:
                kept[key] = kept.pop(key) if key in kept else read(results, *asked)
                if len(kept) > most:
                    kept.popitem(last=False)
                return kept[key]

        return cast(_Reader, cached)

    return decorate
