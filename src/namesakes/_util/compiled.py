"""Hot loops as machine code, which Numba keeps on disk."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function, cache: bool = True, **options: object) -> Function:
    return cast(Function, numba.njit(cache=cache, nogil=True, **options)(function))


def frozen(values: Any, dtype: type) -> NDArray[Any]:
    """A read-only view, as Arrow gives, so that each loop is compiled for one signature."""
    view: NDArray[Any] = np.ascontiguousarray(values, dtype).view()
    view.flags.writeable = False
    return view
