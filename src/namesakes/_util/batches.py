"""A stream cut into lists that are small enough to hold."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def batches(
    items: Iterable[T], size: float, weight: Callable[[T], int] = lambda item: 1
) -> Iterator[list[T]]:
    """The items in lists. Each ends with the item that brings its total weight to `size`."""
    batch: list[T] = []
    total = 0
    for item in items:
        batch.append(item)
        total += weight(item)
        if total >= size:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
