from pathlib import Path

import pytest

from namesakes.read import Item, Skipped, find_files, read_file


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def read():
    """Save a file and read it: its documents by id, and the messages."""

    def saved_and_read(name, content=None, **options):
        if content is not None:
            Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        files, skipped = find_files([Path(name)], lambda folder: False)
        items = [*skipped, *(item for file in files for item in read_file(file, **options))]
        documents = {item.document.id: item.document for item in items if isinstance(item, Item)}
        return documents, [str(item) for item in items if isinstance(item, Skipped)]

    return saved_and_read
