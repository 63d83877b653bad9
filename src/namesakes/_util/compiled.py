"""Hot loops as machine code, which Numba keeps on disk."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba

from namesakes._util.files import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function, cache: bool = True, **options: object) -> Function:
    """Numba keeps the code beside its source or in the home, else in our cache, else nowhere."""

    def jit(cache: bool) -> Function:
        return cast(Function, numba.njit(cache=cache, nogil=True, **options)(function))

    with suppress(RuntimeError):  # raised if it has no folder to write into
        return jit(cache)
    numba.config.CACHE_DIR = str(cache_folder() / "compiled")
    with suppress(RuntimeError):
        return jit(cache)
    return jit(False)
