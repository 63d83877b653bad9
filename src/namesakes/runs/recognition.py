"""Knows a file and its parts again by their content, so that each document keeps its id.

A row or message keeps the number that it was first given, in its source as in its id.
"""

import pickle
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path, PurePosixPath
from tempfile import SpooledTemporaryFile
from typing import Any, NamedTuple

from namesakes.project.store_queries import whole_documents
from namesakes.read.sources import (
    file_of,
    holders,
    is_upload,
    parent,
    part_of,
    parts_of,
    row_of,
    stem,
    suffix_of,
)
from namesakes.runs.row_matching import MOST_COMPARED, Content, Gist, edited_rows, same_rows
from namesakes.store import Store

_IN_MEMORY = 50_000_000  # bytes of a file's documents


@dataclass(slots=True)
class Arrival:
    """A document that was read."""

    holding: dict[str, Any]  # a row of HOLDINGS
    where: str
    has_id: bool  # whether its id is settled: the user's own, or that of a document it is known as


class Part(NamedTuple):
    """A document of a file, without its text."""

    doc: str
    source: str
    digest: str
    message: str | None


class Recogniser:
    """`reading` has the sources of the run's files. `moved` gains the new source of documents."""

    def __init__(
        self, store: Store, scratch: Path, reading: Collection[str], moved: dict[str, str | None]
    ) -> None:
        self._store, self._scratch, self._moved = store, scratch, moved
        self._claimed = set(reading)

    def recognised(self, file: str | None, arrivals: Iterable[Arrival]) -> Iterator[Arrival]:
        """One file's documents, with the ids and sources that the project knows them by."""
        if not (file and self._store.head):
            yield from arrivals
            return
        with closing(_Spool(self._scratch)) as spool:
            new = []
            for arrival in arrivals:
                part = Part._make(arrival.holding[field] for field in Part._fields)
                if arrival.has_id and not row_of(part.doc, part.source):
                    yield arrival
                else:
                    new.append(part)
                    spool.add(arrival)
            old = (self._parts(file) or self._predecessor(file, new)) if new else []
            yield from self._matched(file, old, new, spool) if old else spool

    def _matched(
        self, file: str, old: list[Part], new: list[Part], spool: "_Spool"
    ) -> Iterator[Arrival]:
        earlier = file_of(old[0].source)
        self._claimed.add(earlier)
        may_edit = earlier == file or not _both_exist(earlier, file)  # a copy replaces nothing
        home = earlier if is_upload(file) else file
        old = [part._replace(source=home + part.source[len(earlier) :]) for part in old]
        new = [part._replace(source=home + part.source[len(file) :]) for part in new]
        if home != earlier:
            self._moved |= {part.doc: part.source for part in old}

        rows = self._rows(old, new, spool, may_edit)
        name = _name(old)
        new = [_renumbered(part, rows, name) for part in new]
        held, present = defaultdict(list), {(part.source, part.digest) for part in new}
        for part in old:
            held[part.source].append(part)
        for part, arrival in zip(new, spool, strict=True):
            arrival.holding["source"] = part.source
            if not arrival.has_id:
                rivals = held[part.source]
                known = [was for was in rivals if was.digest == part.digest]
                if not known and may_edit:
                    edited = [was for was in rivals if (was.source, was.digest) not in present]
                    known = edited if len(edited) == 1 else []
                if known:
                    rivals.remove(known[0])
                arrival.holding["doc"] = known[0].doc if known else part.doc
                arrival.has_id = bool(known)
            yield arrival

    def _rows(
        self, old: list[Part], new: list[Part], spool: "_Spool", may_edit: bool
    ) -> dict[str, str]:
        """For each row by its place in the file, the source that it is to have."""
        held, read = _first_parts(old), _first_parts(new)
        contents = ({r: Content(p.digest, p.message) for r, p in s.items()} for s in (held, read))
        rows = same_rows(*contents)
        went = {held[row].doc: row for row in held.keys() - rows.values()}
        came = read.keys() - rows.keys()
        if went and came and may_edit:
            sampled = max(len(went), len(came)) <= MOST_COMPARED
            texts = zip(new, (arrival.holding for arrival in spool), strict=True)
            gists: dict[str, Gist] = {}
            others: list[str] = []
            for part, holding in texts:
                if (row := row_of(part.doc, part.source)) in came and read[row] == part:
                    gists[row] = Gist.of(holding, sampled)
                elif len(others) < MOST_COMPARED:
                    others.append(Gist.of(holding, sampled).sample)
            stored = whole_documents(self._store, went)
            rows |= edited_rows(
                {went[h["doc"]]: Gist.of(h, sampled) for h in stored}, gists, others
            )
        return rows | _free_sources([row for row in read if row not in rows], held.keys())

    def _parts(self, file: str) -> list[Part]:
        span = {"source": slice(file, parts_of(file).stop)}
        found = map(Part._make, self._store.find("documents", Part._fields, span))
        return sorted(part for part in found if file_of(part.source) == file)

    def _predecessor(self, file: str, new: list[Part]) -> list[Part]:
        """The parts of the stored file that this one is, though moved, copied or uploaded again.

        That is one which shares most of the smaller one's rows, or the whole of a single text.
        """
        own = _outermost(new)
        by_digest = {part.digest: part for part in own}
        where, most = {"digest": list(by_digest)}, 4 * len(own) + 100
        shared = Counter(
            file_of(part.source)
            for part in map(
                Part._make, self._store.find("documents", Part._fields, where, (), most)
            )
            if part.source and _may_be_one(part, by_digest[part.digest])
        )
        unclaimed = (other for other in sorted(shared) if other not in self._claimed)
        for other in islice(sorted(unclaimed, key=lambda other: -shared[other]), 3):
            theirs = _outermost(old := self._parts(other))
            same = Counter(p.digest for p in own) & Counter(p.digest for p in theirs)
            if 2 * same.total() > min(len(own), len(theirs)):
                return old
        return []


class _Spool:
    """Arrivals in order, in a private and nameless file once they are many."""

    def __init__(self, folder: Path) -> None:
        self._file = SpooledTemporaryFile(_IN_MEMORY, dir=str(folder))  # noqa: SIM115
        self._count = 0

    def add(self, arrival: Arrival) -> None:
        pickle.dump(arrival, self._file)
        self._count += 1

    def __iter__(self) -> Iterator[Arrival]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._count))

    def close(self) -> None:
        self._file.close()


def _may_be_one(old: Part, new: Part) -> bool:
    """Whether two parts with the same content may be of one file, to judge by names and places."""
    names = [stem(part.doc, part.source)[0] for part in (old, new)]
    files = file_of(old.source), file_of(new.source)
    are_whole = {part.source == file_of(part.source) for part in (old, new)}
    if len(are_whole) > 1 or names[0] == names[1]:
        return len(are_whole) == 1
    same_name = len({PurePosixPath(name).name for name in names}) == 1
    return (same_name or are_whole == {False}) and not _both_exist(*files)


def _both_exist(one: str, other: str) -> bool:
    return all(Path(file).is_absolute() and Path(file).is_file() for file in (one, other))


def _outermost(parts: Sequence[Part]) -> list[Part]:
    """Those that are not attached to another."""
    sources = {part.source for part in parts}
    return [p for p in parts if sum(source in sources for source, _ in holders(p.source)) == 1]


def _first_parts(parts: Iterable[Part]) -> dict[str, Part]:
    """Each row or message with its own document, or else with its first attachment."""
    firsts: dict[str, Part] = {}
    for part in parts:
        if row := row_of(part.doc, part.source):
            firsts[row] = min(part, firsts.get(row, part), key=lambda part: part.source)
    return firsts


def _name(parts: Iterable[Part]) -> str | None:
    """What the ids that were made for a file's parts begin with."""
    made = (part for part in parts if part.doc.endswith(suffix_of(part.source)))
    return next((stem(part.doc, part.source)[0] for part in made), None)


def _renumbered(part: Part, rows: Mapping[str, str], name: str | None) -> Part:
    """With its row's lasting number, and an id that begins like those of its file's other parts."""
    row, suffix = row_of(part.doc, part.source), suffix_of(part.source)
    source = rows[row] + part.source[len(row) :] if row else part.source
    if not part.doc.endswith(suffix):
        return part._replace(source=source)
    id = (name or part.doc.removesuffix(suffix)) + suffix_of(source)
    return part._replace(doc=id, source=source)


def _free_sources(rows: Sequence[str], taken: Collection[str]) -> dict[str, str]:
    """A new row has the number of its place, or if that is taken, the next above all in use."""
    if not (clashing := [row for row in rows if row in taken]):
        return {row: row for row in rows}
    numbers = count(1 + max(int(row.rpartition(":")[2]) for row in (*rows, *taken)))
    renumbered = {row: part_of(parent(row), f":{next(numbers)}") for row in clashing}
    return {row: renumbered.get(row, row) for row in rows}
