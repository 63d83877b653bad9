"""Knows a file and its parts again by their content, so that each document keeps its id.

A row or message keeps the number that it was first given, in its source as in its id.
"""

import logging
import pickle
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from itertools import count, groupby, islice, product
from operator import attrgetter
from pathlib import Path, PurePosixPath
from tempfile import SpooledTemporaryFile
from typing import Any, NamedTuple

from namesakes._util.printable import counted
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
from namesakes.runs.row_matching import (
    RIVALS,
    Content,
    RowText,
    are_alike,
    between_neighbours,
    edited_rows,
    same_rows,
)
from namesakes.store import Store

_IN_MEMORY = 50_000_000  # bytes of a file's documents
_MOST_EDITED = 200_000  # changed rows, of which samples are held in memory
_PROBES = 100  # ids of a file's first rows, by which an earlier version of it is sought
_COPY = re.compile(r" ?\(\d+\)(?=\.)")  # as a browser names a second download: "log (1).csv"

log = logging.getLogger(__name__)


@dataclass(slots=True)
class Arrival:
    """A document that was read."""

    holding: dict[str, Any]  # a row of HOLDINGS
    where: str
    has_id: bool  # whether its id is settled: the user's own, or that of a document it is known as

    @property
    def file(self) -> str | None:
        source: str | None = self.holding["source"]
        return source and file_of(source)

    @property
    def part(self) -> "Part":
        return Part._make(self.holding[field] for field in Part._fields)


class Part(NamedTuple):
    """A document of a file, without its text."""

    doc: str
    source: str
    digest: str
    message: str | None

    @property
    def has_given_id(self) -> bool:
        """Whether it is a row that its table gives an id."""
        return self.source != file_of(self.source) and not row_of(self.doc, self.source)


_Texts = dict[str, list[RowText]]
"""The documents of a file, by the hash of their words."""


class Recogniser:
    """`reading` has the sources of the run's files. `moved` gains the new source of documents."""

    def __init__(
        self, store: Store, scratch: Path, reading: Collection[str], moved: dict[str, str | None]
    ) -> None:
        self._store, self._scratch, self._moved = store, scratch, moved
        self._claimed = set(reading)
        self._texts_of = lru_cache(4)(self._stored_texts)
        self._moves: Counter[tuple[str, str]] = Counter()  # of files, by their folders
        self._namesakes: dict[str, str] = {}  # of new files: the stored one, now gone, of each name

    def recognised(self, arrivals: Iterable[Arrival]) -> Iterator[Arrival]:
        """The documents, with the ids and sources that the project knows them by."""
        with closing(_Spool(self._scratch)) as postponed:
            for file, some in groupby(arrivals, attrgetter("file")):
                yield from self._of_file(file, some, postponed)
            changed = Counter(_move(old, new) for new, old in self._namesakes.items())
            moves = self._moves.copy()
            for file, some in groupby(postponed, attrgetter("file")):
                move = _move(self._namesakes[file], file)
                yield from self._edited_and_moved(file, list(some), moves[move], changed[move])

    def _edited_and_moved(
        self, file: str, arrivals: list[Arrival], unchanged: int, changed: int
    ) -> Iterator[Arrival]:
        """A file is its gone namesake if the files around it show that their folder has moved.

        Most of those must be unchanged, or else one, and most of its own text.
        """
        earlier, new = self._namesakes[file], [arrival.part for arrival in arrivals]
        stored = next(whole_documents(self._store, [new[0].doc]))
        alike = are_alike(RowText.of(stored), RowText.of(arrivals[0].holding))
        if earlier not in self._claimed and (unchanged > changed or (unchanged and alike)):
            return self._matched(file, self._parts(earlier), new, arrivals)
        return iter(arrivals)

    def _gone_namesake(self, first: Part) -> str | None:
        """The stored file whose document has this id, if it is no longer on disk."""
        where = {"doc": first.doc, "part": 0}
        (source,) = next(iter(self._store.find("documents", ["source"], where)), [None])
        files = [Path(it) for it in (source or "", first.source) if it == file_of(it)]
        is_gone = len(files) == 2 and all(map(Path.is_absolute, files)) and not files[0].exists()
        return source if is_gone else None

    def _of_file(
        self, file: str | None, arrivals: Iterable[Arrival], postponed: "_Spool"
    ) -> Iterator[Arrival]:
        if not (file and self._store.head):
            yield from arrivals
            return
        with closing(_Spool(self._scratch)) as spool:
            new, settled = [], set()
            for arrival in arrivals:
                part = arrival.part
                if arrival.has_id and not row_of(part.doc, part.source):
                    settled.add(part.doc)
                    yield arrival
                else:
                    new.append(part)
                    spool.add(arrival)
            old = (self._parts(file) or self._predecessor(new, spool)) if new else []
            old = [part for part in old if part.doc not in settled]
            if old:
                yield from self._matched(file, old, new, spool)
            elif new and (namesake := self._gone_namesake(new[0])):
                self._namesakes[file] = namesake
                for arrival in spool:
                    postponed.add(arrival)
            else:
                yield from spool

    def _matched(
        self, file: str, old: list[Part], new: list[Part], spool: Iterable[Arrival]
    ) -> Iterator[Arrival]:
        earlier = file_of(old[0].source)
        self._claimed.add(earlier)
        may_edit = earlier == file or not _both_exist(earlier, file)  # a copy replaces nothing
        home = earlier if is_upload(file) else file
        old = [part._replace(source=home + part.source[len(earlier) :]) for part in old]
        new = [part._replace(source=home + part.source[len(file) :]) for part in new]
        if home != earlier:
            self._moves[_move(earlier, home)] += 1
            self._moved |= {part.doc: part.source for part in old}

        rows = self._rows(old, new, spool, may_edit)
        name = _name(old)
        new = [_renumbered(part, rows, name) for part in new]
        known = _counterparts(old, new, may_edit)
        for at, (part, arrival) in enumerate(zip(new, spool, strict=True)):
            arrival.holding["source"] = part.source
            if not arrival.has_id:
                arrival.holding["doc"], arrival.has_id = known.get(at, part).doc, at in known
            yield arrival
        if may_edit and (missing := sorted({p.doc for p in set(old) - set(known.values())})):
            note = "The project keeps %s that %s no longer has, until you remove them: %s"
            shown = ", ".join(missing[:5]) + ", …" * (len(missing) > 5)
            log.info(note, counted(len(missing), "document"), name or "its file", shown)

    def _rows(
        self, old: list[Part], new: list[Part], spool: Iterable[Arrival], may_edit: bool
    ) -> dict[str, str]:
        """For each row by its place in the file, the source that it is to have."""
        held, read = _first_parts(old), _first_parts(new)
        contents = ({r: Content(p.digest, p.message) for r, p in s.items()} for s in (held, read))
        rows = same_rows(*contents)
        went = {held[row].doc: row for row in held.keys() - rows.values()}
        came = {part: row for row, part in read.items() if row not in rows}
        if went and came and may_edit:
            sampled = len(went) + len(came) <= _MOST_EDITED
            texts: dict[str, RowText] = {}
            unchanged: list[str] = []
            for part, arrival in zip(new, spool, strict=True):
                if part in came:
                    texts[came[part]] = RowText.of(arrival.holding, sampled)
                elif len(unchanged) < RIVALS:
                    unchanged.append(RowText.of(arrival.holding).sample)
            stored = whole_documents(self._store, went)
            earlier = {went[row["doc"]]: RowText.of(row, sampled) for row in stored}
            order = sorted(held, key=lambda row: (parent(row), _number(row)))
            enclosed = between_neighbours(order, list(read), rows)
            earlier = {row: earlier[row] for row in order if row in earlier}
            rows |= edited_rows(earlier, texts, enclosed, unchanged)
        return rows | _free_sources([row for row in read if row not in rows], held.keys())

    def _parts(self, file: str) -> list[Part]:
        span = {"source": slice(file, parts_of(file).stop)}
        found = map(Part._make, self._store.find("documents", Part._fields, span))
        return sorted(part for part in found if file_of(part.source) == file)

    def _predecessor(self, new: list[Part], spool: "_Spool") -> list[Part]:
        """The parts of the stored file that this one is, though moved, copied or uploaded again.

        That is one which shares most of the smaller one's texts.
        """
        own = _outermost(new)
        if not (candidates := self._candidates(own)):
            return []
        outer = set(own)
        ours = _by_words(a.holding for part, a in zip(new, spool, strict=True) if part in outer)
        for other in candidates:
            theirs = self._texts_of(other)
            shared = sum(_overlap(theirs[key], ours[key]) for key in ours.keys() & theirs.keys())
            if 2 * shared > min(len(ours), len(theirs)):
                return self._parts(other)
        return []

    def _candidates(self, own: list[Part]) -> list[str]:
        """The few stored files that share most contents or rows' ids with these parts."""
        rows = (part for part in own if part.source != file_of(part.source))
        shared: Counter[str] = Counter()
        by_id = {id: p for p in islice(rows, _PROBES) for id in (p.doc, _COPY.sub("", p.doc))}
        for column, sought in (("digest", {part.digest: part for part in own}), ("doc", by_id)):
            where, most = {column: list(sought)}, 4 * len(sought) + 100
            found = map(Part._make, self._store.find("documents", Part._fields, where, (), most))
            shared.update(
                file_of(part.source)
                for part in found
                if part.source and _may_be_one(part, sought[getattr(part, column)])
            )
        return sorted(shared.keys() - self._claimed, key=lambda file: (-shared[file], file))[:3]

    def _stored_texts(self, file: str) -> _Texts:
        ids = [part.doc for part in _outermost(self._parts(file))]
        return _by_words(whole_documents(self._store, ids))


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


def _counterparts(old: Sequence[Part], new: Sequence[Part], may_edit: bool) -> dict[int, Part]:
    """By their positions, the stored part that each new part is, or is an edit of."""
    held, present = defaultdict(list), {(part.source, part.digest) for part in new}
    for part in old:
        held[part.source].append(part)
    known: dict[int, Part] = {}
    for at, part in enumerate(new):
        rivals = held[part.source]
        same = [was for was in rivals if was.digest == part.digest]
        edited = [was for was in rivals if (was.source, was.digest) not in present]
        if same or (may_edit and len(edited) == 1):
            rivals.remove(known.setdefault(at, (same or edited)[0]))
    spare = defaultdict(list)  # for a table that has gained or lost its column of ids
    for was in reversed([was for rivals in held.values() for was in rivals]):
        spare[was.digest, was.has_given_id].append(was)
    for at, part in enumerate(new if spare else ()):
        if at not in known and (same := spare[part.digest, not part.has_given_id]):
            known[at] = same.pop()
    return known


def _by_words(holdings: Iterable[Mapping[str, Any]]) -> _Texts:
    texts = defaultdict(list)
    for holding in holdings:
        text = RowText.of(holding, sampled=False)
        texts[text.words].append(text)
    return texts


def _overlap(old: Sequence[RowText], new: Sequence[RowText]) -> bool:
    """Of documents with the same words, whether two agree in title and date as well."""
    pairs = product(old[:RIVALS], new[:RIVALS])
    return any(text.agrees_with(was, "title", "date") for was, text in pairs)


def _may_be_one(old: Part, new: Part) -> bool:
    """Whether two parts may be of one file, to judge by their names and by what is on disk."""
    names = [stem(part.doc, part.source)[0] for part in (old, new)]
    files = file_of(old.source), file_of(new.source)
    are_whole = {part.source == file_of(part.source) for part in (old, new)}
    if len(are_whole) > 1 or names[0] == names[1]:
        return len(are_whole) == 1
    same_name = len({PurePosixPath(name).name for name in names}) == 1
    on_disk = all(Path(file).is_absolute() for file in files)
    return (same_name or on_disk or are_whole == {False}) and not _both_exist(*files)


def _move(old: str, new: str) -> tuple[str, str]:
    """Two paths, less the folders and the name with which both end."""
    olds, news = old.split("/"), new.split("/")
    while olds and olds[-1:] == news[-1:]:
        del olds[-1], news[-1]
    return "/".join(olds), "/".join(news)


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
    numbers = count(1 + max(map(_number, (*rows, *taken))))
    renumbered = {row: part_of(parent(row), f":{next(numbers)}") for row in clashing}
    return {row: renumbered.get(row, row) for row in rows}


def _number(row: str) -> int:
    return int(row.rpartition(":")[2])
