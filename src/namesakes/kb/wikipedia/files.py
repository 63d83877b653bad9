"""Tells what each dump file is, and cuts it into pieces that workers read on their own."""

import bz2
import gzip
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date
from io import BufferedIOBase
from pathlib import Path
from typing import Literal

from namesakes.errors import NamesakesError
from namesakes.kb.wikipedia import bzip2

PIECE_BYTES = 8 << 20  # of a bzip2 file as stored, or of any other once decompressed
_HEAD_BYTES = 1 << 16

Layout = Literal["pages", "table", "wikidata"]
_SIGNS: dict[Layout, re.Pattern[str]] = {
    "pages": re.compile(r"\A\s*(<\?xml[^>]*>\s*)?<(mediawiki|page)[\s>]"),
    "wikidata": re.compile(r'\A\s*\[?\s*\{.*"type": ?"(item|property)".*"(labels|claims)": ?[{\[]'),
    "table": re.compile(r"^CREATE TABLE (IF NOT EXISTS )?`", re.MULTILINE),
}
_WIKI_IN_NAME = re.compile(r"([a-z_]+wiki)-")
_WIKI_IN_HEAD = re.compile(r"(?:<dbname>|Database: )(\w+)")
_LANGUAGE_IN_HEAD = re.compile(r'<base>\w+://([a-z-]+)\.wikipedia|xml:lang="([a-z-]+)"')
_DATE_IN_NAME = re.compile(r"-(20\d\d)-?([01]\d)-?([0-3]\d)\b")
_EXPORT_NAME = re.compile(r"\w+-\d{4}-\d\d-\d\d-p\d+")


def wiki_of(code: str) -> str:
    """The database name of a Wikipedia: "zh-yue" gives "zh_yuewiki"."""
    return code.replace("-", "_") + "wiki"


def language_of(wiki: str) -> str:
    return "en" if wiki == "simplewiki" else wiki.removesuffix("wiki").replace("_", "-")


def is_export(name: str) -> bool:
    """Whether a file is part of a monthly export, which also holds talk pages and users' pages."""
    return bool(_EXPORT_NAME.match(name))


@dataclass(frozen=True)
class Dump:
    """One file of pages, of an SQL table or of Wikidata."""

    path: Path
    layout: Layout
    wiki: str  # empty for Wikidata, and where the file does not say
    head: str  # its first lines, which name the namespaces or the columns

    @property
    def separator(self) -> bytes:
        """What comes before each record, and never within one."""
        return b"<page>" if self.layout == "pages" else b"\n"

    @property
    def date(self) -> str:
        """The date in the file's name, else the day that it was saved."""
        if found := _DATE_IN_NAME.search(self.path.name):
            return "-".join(found.groups())
        return date.fromtimestamp(self.path.stat().st_mtime).isoformat()


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error) as error:
        raise NamesakesError(f"Cannot read {path}: {error}") from error


def _open(path: Path) -> BufferedIOBase:
    if path.suffix == ".bz2":
        return bz2.open(path)
    return gzip.open(path) if path.suffix == ".gz" else path.open("rb")


def recognise(path: Path) -> Dump | None:
    """What a file is, by its first lines. None if it is no dump."""
    with _reading(path), _open(path) as file:
        head = file.read(_HEAD_BYTES).decode("utf-8-sig", "replace")
        if path.suffix == ".bz2":
            bzip2.check_whole(path)
    layout = next((layout for layout, sign in _SIGNS.items() if sign.search(head)), None)
    if layout is None:
        return None
    head = re.split(r"<page>|\nINSERT INTO", head, maxsplit=1)[0]
    if layout == "wikidata":
        return Dump(path, layout, "", "")
    if found := _WIKI_IN_NAME.match(path.name) or _WIKI_IN_HEAD.search(head):
        return Dump(path, layout, found[1], head)
    found = _LANGUAGE_IN_HEAD.search(head)
    return Dump(path, layout, wiki_of(found[1] or found[2]) if found else "", head)


def with_wikis(dumps: Sequence[Dump]) -> list[Dump]:
    """Give a file that names no wiki the one that the others name, or else English."""
    named = {dump.wiki for dump in dumps if dump.wiki} or {"enwiki"}
    unnamed = [dump for dump in dumps if not dump.wiki and dump.layout != "wikidata"]
    if unnamed and len(named) > 1:
        path = unnamed[0].path
        raise NamesakesError(
            f"{path} does not say which wiki it is from. Name it like enwiki-{path.name}"
        )
    return [replace(dump, wiki=min(named)) if dump in unnamed else dump for dump in dumps]


@dataclass(frozen=True)
class Piece:
    """The records that start in one stretch of a file."""

    dump: Dump
    number: int
    size: int  # bytes of the stored file
    start: int = 0  # where it starts in a bzip2 file
    content: bytes | None = None  # other files cannot be entered midway, so it comes along

    def texts(self) -> Iterator[str]:
        """Its text, in runs of whole records."""
        with _reading(self.dump.path):
            for run in self._runs() if self.content is None else [self.content]:
                yield run.decode("utf-8", "replace")

    def _runs(self) -> Iterator[bytes]:
        """A bzip2 piece's records in runs, from its first separator to the next piece's first."""
        separator, end = self.dump.separator, self.start + self.size
        started, held, beyond = self.start == 0, b"", b""
        for offset, block in bzip2.blocks(self.dump.path, self.start):
            if offset >= end:
                beyond += block
                if (cut := beyond.find(separator)) >= 0:
                    beyond = beyond[:cut]
                    break
                continue
            held += block
            if not started and (cut := held.find(separator)) >= 0:
                started, held = True, held[cut:]
            if started and (cut := held.rfind(separator)) > 0:
                yield held[:cut]
                held = held[cut:]
        held += beyond
        if not started:  # a separator may straddle the end
            held = b"".join(held.partition(separator)[1:])
        yield held


def pieces(dump: Dump) -> Iterator[Piece]:
    """Pieces that hold each record once."""
    size = dump.path.stat().st_size
    if dump.path.suffix == ".bz2":
        step = size // (size // PIECE_BYTES + 1) + 1
        for number, start in enumerate(range(0, size, step)):
            yield Piece(dump, number, min(step, size - start), start)
        return
    with _reading(dump.path), dump.path.open("rb") as stored:
        file = gzip.GzipFile(fileobj=stored) if dump.path.suffix == ".gz" else stored
        number, position, held = 0, 0, b""
        while (block := file.read(PIECE_BYTES)) or held:
            held += block
            cut = held.rfind(dump.separator) if len(block) == PIECE_BYTES else len(held)
            if cut > 0:
                yield Piece(dump, number, stored.tell() - position, content=held[:cut])
                number, position, held = number + 1, stored.tell(), held[cut:]
