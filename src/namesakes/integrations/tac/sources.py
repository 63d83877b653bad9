"""Finds the documents that queries name, and strips their SGML or XML, however ill formed."""

import logging
import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from html import unescape
from pathlib import Path
from typing import NamedTuple

from namesakes.errors import NamesakesError
from namesakes.project import is_project
from namesakes.read import find_files
from namesakes.read.encodings import Text
from namesakes.read.errors import READ_ERRORS, Unreadable, cause
from namesakes.read.streams import unpacked

_DOC = re.compile(r"<doc[\s>].*?</doc>", re.IGNORECASE | re.DOTALL)
_DOC_END = re.compile(r"</doc>", re.IGNORECASE)
_ID = re.compile(
    r"""<doc\s[^<>]*?\bid=["']?([^\s"'<>]+)|<doc(?:id|no)>\s*([^\s<]+)""", re.IGNORECASE
)
_MARKUP = re.compile(
    r"""<(?P<field>docid|docno|doctype|datetime)\b[^<>]*>[^<>]*</(?P=field)>
    | (?P<inline></?(?:a|b|i|u|em|strong|span|font)\b[^<>]*>)
    | <[/?!]?[a-z-][^<>]*>
    | (?P<reference>&\#?\w+;)""",
    re.IGNORECASE | re.VERBOSE,
)
_AUTHOR = re.compile(r'\s(?:orig_)?author="([^"]*)"')  # of a forum post; queries ask about them
_BREAK = "\n\n"

log = logging.getLogger(__name__)


class Source(NamedTuple):
    raw: str
    lead: int = 0  # the characters before `<DOC`, from which some years count


def find_documents(paths: Sequence[Path], ids: Collection[str]) -> Iterator[tuple[str, Source]]:
    """Each id with its source. Files named after an id come first, to spare a large corpus."""
    for path in paths:
        if not path.exists():
            raise NamesakesError(f"{path} does not exist")
    missing = set(ids)
    files = {file.path: _named_id(file.path, missing) for file in find_files(paths, is_project)[0]}
    for path, named in sorted(files.items(), key=lambda item: item[1] is None):
        if not missing:
            return
        try:
            for id, source in _documents(path, named):
                if id in missing:
                    missing.remove(id)
                    yield id, source
        except READ_ERRORS as error:
            log.warning("Skipped %s: %s", path, cause(error))


def _named_id(path: Path, ids: Collection[str]) -> str | None:
    """The id that a file is named after. Ids have dots too: "AFP_ENG_20100314.0466.nw.xml"."""
    name = path.name
    while name and name not in ids:
        name = name.rpartition(".")[0]
    return name or None


def _documents(path: Path, named: str | None) -> Iterator[tuple[str, Source]]:
    with path.open("rb") as file:
        text = Text(unpacked(file), str(path))
        for stretch in [text.whole()] if named else _stretches(text):
            if flaw := text.flaw(stretch):
                raise Unreadable(flaw[1])
            found = list(_DOC.finditer(stretch))
            if named and len(found) < 2:
                yield named, Source(stretch, found[0].start() if found else 0)
                continue
            for document in found:
                if id := _ID.search(document[0]):
                    lead = document.start() if len(found) == 1 else 0
                    raw = stretch[document.start() - lead : document.end()]
                    yield id[1] or id[2], Source(raw, lead)


def _stretches(text: Text) -> Iterator[str]:
    """Runs of lines that end with a document."""
    held = []
    for line in text.lines():
        held.append(line)
        if ends := list(_DOC_END.finditer(line)):
            held[-1], rest = line[: ends[-1].end()], line[ends[-1].end() :]
            yield "".join(held)
            held = [rest.lstrip()]


class Marked:
    """A source's `text` without markup. `place` maps offsets in the source to offsets in it."""

    def __init__(self, source: str) -> None:
        self._starts, self._places, pieces = [], [0], []
        for start, piece in _pieces(source, 0, len(source)):
            self._starts.append(start)
            self._places.append(self._places[-1] + len(piece))
            pieces.append(piece)
        self.text = "".join(pieces)

    def place(self, offset: int) -> int:
        at = max(bisect_right(self._starts, offset) - 1, 0)
        return min(self._places[at] + max(offset - self._starts[at], 0), self._places[at + 1])


def _pieces(source: str, start: int, end: int) -> Iterator[tuple[int, str]]:
    """Where each stretch of the source starts, and the text that it gives."""
    for found in _MARKUP.finditer(source, start, end):
        yield start, source[start : found.start()]
        if found["reference"]:
            yield found.start(), unescape(found[0])
        elif not found["inline"]:
            yield found.start(), _BREAK
            if author := _AUTHOR.search(source, *found.span()):
                yield from _pieces(source, *author.span(1))
                yield author.end(1), _BREAK
        start = found.end()
    yield start, source[start:end]
