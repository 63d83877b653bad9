"""A command's product, on standard output or in a file."""

import argparse
import errno
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from namesakes.cli.terminal import say
from namesakes.errors import NamesakesError


def add_output_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", default="-", metavar="FILE", help="instead of standard output"
    )


def check_output(name: str | Path, *inputs: Path) -> None:
    """Fails before the work does, and names the user's file and not the scratch one."""
    if name == "-" or _is_stream(Path(name)):
        return
    target = Path(name).resolve()
    if target.exists() and any(path.exists() and path.samefile(target) for path in inputs):
        raise NamesakesError(f"{name} is also an input. Name another file.")
    faults = {
        errno.EISDIR: target.is_dir(),
        errno.ENOENT: not target.parent.is_dir(),
        errno.EACCES: any(
            p.exists() and not os.access(p, os.W_OK) for p in (target.parent, target)
        ),
    }
    if code := next(filter(faults.get, faults), None):
        raise OSError(code, os.strerror(code), str(name))


def write_output(name: str, chunks: Iterable[bytes]) -> None:
    """A file is private, and replaces an earlier one only when it is whole."""
    from namesakes._util.files import atomic

    check_output(name)
    if name == "-":
        sys.stdout.buffer.writelines(chunks)
    elif _is_stream(Path(name)):
        _write(Path(name), chunks)
    else:
        with atomic(Path(name).resolve()) as scratch:  # a link stays a link
            _write(scratch, chunks)
        say(f"Wrote {name}")


def _is_stream(path: Path) -> bool:
    return path.is_fifo() or path.is_char_device()


def _write(path: Path, chunks: Iterable[bytes]) -> None:
    with path.open("wb") as file:
        file.writelines(chunks)
