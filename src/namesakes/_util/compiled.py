"""Hot loops as machine code, which Numba keeps on disk."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function, cache: bool = True, **options: object) -> Function:
    return cast(Function, numba.njit(cache=cache, nogil=True, **options)(function))
