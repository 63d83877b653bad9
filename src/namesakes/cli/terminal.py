"""Messages and progress, on standard error."""

import logging
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TypeVar

from namesakes._util.printable import printable

T = TypeVar("T")

_MOST_REPEATS = 2


def say(message: str) -> None:
    """Tell the user something."""
    print(printable(message), file=sys.stderr, flush=True)


class Messages(logging.Handler):
    """Shows what the library logs. A reader's note on many files must not bury the warnings."""

    def __init__(self) -> None:
        super().__init__()
        self._notes: Counter[str] = Counter()

    def emit(self, record: logging.LogRecord) -> None:
        repeats = 0
        if record.name.startswith("namesakes.read") and record.levelno == logging.INFO:
            note = repr([record.msg, *list(record.args or ())[1:]])  # all but the file's name
            self._notes[note] += 1
            repeats = self._notes[note]
        if repeats <= _MOST_REPEATS:
            say(record.getMessage())
        elif repeats == _MOST_REPEATS + 1:
            say(f"{record.getMessage()}. Further notes like this one are not shown.")


def show_progress(steps: Iterable[T], label: str, total: int) -> Iterator[T]:
    """A line for a stage, or a bar where it has several steps and someone is watching."""
    if total > 1 and sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import track

        yield from track(steps, label, total, console=Console(stderr=True))
    else:
        say(label)
        yield from steps
