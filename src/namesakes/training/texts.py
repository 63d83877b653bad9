"""Unlabelled text to train on."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from namesakes.errors import NamesakesError
from namesakes.read import Skipped, find_files, read_file
from namesakes.records import Document


def read_documents(path: Path) -> Iterator[Document]:
    """One that cannot be read is an error."""
    files, skipped = find_files([path], is_project=lambda folder: False)
    for item in chain(skipped, *map(read_file, files)):
        if isinstance(item, Skipped):
            raise NamesakesError(str(item))
        yield item.document


def read_texts(path: Path) -> Iterator[str]:
    return (document.text for document in read_documents(path))
