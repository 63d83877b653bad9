"""Python's cycle collector, tuned for work that builds large tables of small objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

SELDOM = 500_000, 100  # new objects between collections, and those between two of older objects


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """Collect cycles seldom in a block: the usual rate walks large models again and again."""
    usual = gc.get_threshold()
    gc.set_threshold(*SELDOM)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
