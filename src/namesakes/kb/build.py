"""Builds a knowledge base from Wikimedia dumps, lists, or both; or from TAC KBP's XML."""

import logging
import shutil
from collections.abc import Collection, Iterable, Sequence
from contextlib import AbstractContextManager, closing
from pathlib import Path

from rich.filesize import decimal

from namesakes._util.files import locked
from namesakes._util.workers import Pool
from namesakes.errors import NamesakesError
from namesakes.kb import tac, writer
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Entry
from namesakes.kb.user_list import read_list
from namesakes.kb.wikipedia.database import joined_pages
from namesakes.kb.wikipedia.entries import content
from namesakes.kb.wikipedia.files import Dump, is_export
from namesakes.kb.wikipedia.mirror import WIKIMEDIA, Mirror, RemoteFile
from namesakes.kb.wikipedia.releases import newest_files, wiki_named
from namesakes.kb.wikipedia.scan import Progress, no_progress, scan, scope_of
from namesakes.kb.wikipedia.sources import find_sources, worker_count

# Bytes of disk that a build needs at its peak, for each compressed byte of the dumps. Short
# articles need the most, and only a small dump is made of them.
_SPACE, _SPACE_IF_SMALL, _SMALL_BYTES = 3, 8, 4e9
_PLAIN_SHRINKS, _WIKIDATA_SHRINKS = 3, 30  # to the compressed pages that would need as much
_EXPORT_SHRINKS = 2  # the English export is 47 GB, and the dump of its articles 24
_WORKERS_BESIDE_DATABASE = 8  # so that together they stay under 6 GB
# Bytes a second: what Wikimedia's site serves, and what two cores build (benchmarks/kb_scale.py).
_DOWNLOAD_RATE, _BUILD_RATE = 5e6, 2.8e6

log = logging.getLogger(__name__)


def work_folder(folder: Path) -> Path:
    """Where an unfinished build keeps what it has read."""
    target = folder.resolve()
    return target.with_name(f".{target.name}.building")


def _build_lock(folder: Path) -> AbstractContextManager[None]:
    """A lock against a second build of the same folder."""
    work = work_folder(folder)
    work.mkdir(parents=True, exist_ok=True)
    return locked(work / "build.lock", f"Another build of {folder} is at work. Wait for it to end.")


def space_to_build(files: Iterable[tuple[str, int]]) -> int:
    """The disk space that building needs, by the name and size of each dump."""
    total = exported = 0
    for name, size in files:
        plain = 1 if name.endswith((".bz2", ".gz")) else _PLAIN_SHRINKS
        total += size // plain // (_WIKIDATA_SHRINKS if ".json" in name else 1)
        exported += size // plain * is_export(name)
    articles = total - exported + exported // _EXPORT_SHRINKS
    return int(max(articles * _SPACE, min(total, _SMALL_BYTES) * _SPACE_IF_SMALL))


def _size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def check_space(folder: Path, needed: int) -> None:
    """Refuse work that would fill the disk. What the folder already holds counts towards it."""
    nearest = next(path for path in (folder, *folder.resolve().parents) if path.exists())
    free = shutil.disk_usage(nearest).free
    needed -= _size_of(folder)
    if needed > free:
        raise NamesakesError(
            f"This needs about {needed / 1e9:.1f} GB of disk space at {nearest}, "
            f"and {free / 1e9:.1f} GB are free"
        )


def _read_lists(paths: Sequence[Path]) -> list[Entry]:
    entries: dict[str, tuple[Path, Entry]] = {}
    for path in paths:
        for entry in read_list(path):
            other, _ = entries.setdefault(entry.id, (path, entry))
            if other != path:
                raise NamesakesError(f"Both {other} and {path} have the id {entry.id}")
    return [entry for _, entry in entries.values()]


def _name(dumps: Sequence[Dump], lists: Sequence[Path]) -> str:
    codes = ", ".join(wiki.removesuffix("wiki") for wiki in scope_of(dumps).wikis)
    wikimedia = f"Wikipedia ({codes})" if codes else "Wikidata"
    return " + ".join([wikimedia] * bool(dumps) + [path.name for path in lists])


def build(
    sources: Sequence[str | Path],
    folder: str | Path,
    *,
    languages: Sequence[str] = (),
    hold_out: Collection[str] = (),
    workers: int | None = None,
    progress: Progress = no_progress,
) -> KnowledgeBase:
    """Build a knowledge base, going on from where an interrupted build of that folder stopped.

    Labels are kept in English, Chinese, the language of each dump, and `languages`. The articles
    in `hold_out` ("Title" in English, else "zhwiki:Title") stay entries, but their links are not
    counted: a model can train on them.
    """
    folder = Path(folder)
    writer.check_destination(folder)
    found = find_sources(sources)
    if found.tac:
        return writer.write(folder, tac.content(found.tac, progress), name="TAC KBP")
    listed, dumps, name = _read_lists(found.lists), found.dumps, _name(found.dumps, found.lists)
    if not dumps:
        return writer.write_entries(folder, listed, name=name)
    work, scope = work_folder(folder), scope_of(dumps, languages)
    parts_folder, scratch = work / "parts", work / "scratch"
    sizes = ((dump.path.name, dump.path.stat().st_size) for dump in dumps)
    check_space(parts_folder, space_to_build(sizes) - _size_of(scratch))
    with _build_lock(folder):
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir(parents=True)
        count = worker_count(dumps, workers)
        with Pool(count) as readers:
            parts = scan(dumps, scope, parts_folder, readers, progress)
        progress("Joining pages", 0, 0)
        date = max(
            dump.date for dump in [dump for dump in dumps if dump.layout == "pages"] or dumps
        )
        count = min(count, _WORKERS_BESIDE_DATABASE)
        with joined_pages(parts, scope, scratch, count) as database, Pool(count) as indexers:
            entries = content(
                database, date=date, listed=listed, hold_out=hold_out, progress=progress
            )
            built = writer.write(folder, entries, name=name, workers=indexers, scratch=scratch)
    shutil.rmtree(work)
    return built


def _announce(files: Sequence[RemoteFile], mirror: Mirror, store: Path, for_build: int) -> None:
    def duration(seconds: float) -> str:
        if seconds >= 7200:
            return f"{round(seconds / 3600)} hours"
        return f"{round(seconds / 60)} minutes" if seconds >= 120 else "a minute"

    size = sum(file.size for file in files)
    left = max(size - sum(file.bytes_in(store) for file in files), 0)
    log.info(
        "To download from %s into %s: %s, about %s at Wikimedia's %s/s. A mirror is often faster.",
        mirror.url,
        store,
        decimal(size) if left == size else f"the last {decimal(left)} of {decimal(size)}",
        duration(left / _DOWNLOAD_RATE),
        decimal(int(_DOWNLOAD_RATE), precision=0),
    )
    log.info(
        "To build: about %s on two cores, and %s more of disk.",
        duration(size / _BUILD_RATE),
        decimal(for_build),
    )


def download_and_build(
    names: Sequence[str],
    folder: str | Path,
    *,
    mirror: str = WIKIMEDIA,
    keep: Path | None = None,
    languages: Sequence[str] = (),
    workers: int | None = None,
    progress: Progress = no_progress,
) -> KnowledgeBase:
    """Build from the newest dumps of named Wikipedias. They are deleted, unless kept in `keep`."""
    folder = Path(folder)
    writer.check_destination(folder)
    if keep and keep.resolve().is_relative_to(folder.resolve()):
        raise NamesakesError(f"The dumps cannot be kept inside {folder}, which a build replaces")
    wikis = dict.fromkeys(map(wiki_named, names))
    work = work_folder(folder)
    store = keep or work / "dumps"
    # Kept dumps were finished long ago, and must not hold back a newer one.
    started = [path.name.removesuffix(".part") for path in store.glob("*.part" if keep else "*")]
    with closing(Mirror(mirror)) as source:
        files = [file for wiki in wikis for file in newest_files(source, wiki, started)]
        size = sum(file.size for file in files)
        for_build = space_to_build((file.name, file.size) for file in files)
        _announce(files, source, store, for_build)
        check_space(store, size)
        check_space(work, for_build if keep else for_build + size)
        with _build_lock(folder):
            paths = source.fetch(files, store, progress)
    return build(paths, folder, languages=languages, workers=workers, progress=progress)
