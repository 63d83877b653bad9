"""Knowledge bases that are built on first use and kept."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from namesakes._util.digests import COMMON_CODE, digest, files_digest
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Entry

if TYPE_CHECKING:
    from namesakes.kb.writer import Content


def version(*sources: object) -> str:
    """A part of a folder's name that changes with the sources, the code or the rules."""
    return digest(_code(), *sources)[:12]


@cache
def _code() -> str:
    return files_digest("kb", *COMMON_CODE)


def cached_kb(
    folder: Path, make: Callable[[], "list[Entry] | Content"], *, name: str
) -> KnowledgeBase:
    """Open a folder, building it first if need be. Of two builds at once, the first is kept."""
    if not folder.exists():
        from namesakes.kb.writer import entry_content, write

        made = make()
        content = entry_content(made) if isinstance(made, list) else made
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".building-", dir=folder.parent) as scratch:
            draft = write(Path(scratch, "kb"), content, name=name).folder
            try:
                draft.rename(folder)
            except OSError:
                if not folder.exists():
                    raise
    return KnowledgeBase(folder)
