"""Finds a wiki's newest pages and tables among a mirror's dated runs and monthly exports."""

import logging
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any

from namesakes.errors import NamesakesError
from namesakes.kb.wikipedia.files import wiki_of
from namesakes.kb.wikipedia.mirror import ForbiddenError, Mirror, RemoteFile

_EXPORTS = "other/mediawiki_content_current"
_PAGE_JOBS = ("articlesmultistreamdump", "articlesdump")
_TABLE_JOBS = ("langlinkstable", "pagepropstable")
_MOST_DATES = 12  # of a folder; an archive has hundreds
_WANTED = re.compile(r"\w[\w-]*\.(xml[\w.-]*\.bz2|sql\.gz)")  # no index, and no path
_DATED_FOLDER = re.compile(r"""(?i)href=["'](?:[^"']*/)?((\d{4})-?(\d\d)-?(\d\d))/?["']""")
_CHECKSUM = re.compile(r"([0-9a-f]{64})\s+\*?(?:\./)?(\S+)")
_NAMES = {"english": "en", "chinese": "zh", "simple-english": "simple"}

log = logging.getLogger(__name__)


def wiki_named(name: str) -> str:
    """The database name for a code such as "en" or "simple", or for "enwiki" or "English"."""
    code = name.strip().lower().replace(" ", "-").removesuffix("wiki")
    if not re.fullmatch(r"[a-z]+([_-][a-z]+)*", code):
        raise NamesakesError(f"{name!r} names no Wikipedia. Give a code such as en, zh or simple.")
    return wiki_of(_NAMES.get(code, code))


@dataclass(frozen=True)
class Release:
    """The pages or the tables of one date."""

    date: str  # as in 2026-03-01
    files: list[RemoteFile]
    is_export: bool = False

    def __str__(self) -> str:
        return f"the {'monthly export' if self.is_export else 'dump'} of {self.date}"


def newest_files(mirror: Mirror, wiki: str, started: Collection[str] = ()) -> list[RemoteFile]:
    """A wiki's newest pages, and its language links and page properties if the mirror has any.

    A release comes first if `started` names one of its files. Page ids last, so tables of another
    date fit the pages.
    """

    def rank(release: Release) -> tuple[bool, str, bool]:
        """Of one date, the export comes last: it also holds talk pages, and is twice the size."""
        begun = any(file.name in started for file in release.files)
        return begun, release.date, not release.is_export

    all_pages, all_tables = _runs(mirror, wiki)
    all_pages += _exports(mirror, wiki)
    pages = _first_whole(mirror, sorted(all_pages, key=rank, reverse=True))
    if not pages:
        raise NamesakesError(
            f"{mirror.url} has no finished dump of {wiki}. Check the name, or try --mirror."
        )
    if rank(pages)[0] and (latest := max(other.date for other in all_pages)) > pages.date:
        log.warning(
            "%s: going on with the download that was begun, though there are pages of %s. "
            "For those, delete the unfinished download.",
            wiki,
            latest,
        )
    all_tables.sort(key=lambda one: (rank(one)[0], one.date == pages.date, one.date), reverse=True)
    if tables := _first_whole(mirror, all_tables):
        log.info("%s: pages from %s, tables from %s", wiki, pages, tables)
        return tables.files + pages.files
    log.warning(
        "%s: pages from %s. This site has no SQL tables for them, so entries get no Wikidata id "
        "and no name in another language. Another --mirror may have them.",
        wiki,
        pages,
    )
    return pages.files


def _dated_folders(mirror: Mirror, *paths: str) -> list[tuple[str, str]]:
    """The newest dates, each with its address, in the first of these folders that lists any.

    A mirror may have `dumps/` and `other/` side by side, and be given by either or by their parent.
    """
    roots = dict.fromkeys([mirror.url, re.sub(r"(?<!/)/(dumps|other)$", "", mirror.url)])
    for folder in dict.fromkeys(f"{root}/{path}" for root in roots for path in paths):
        try:
            listing = mirror.ask(f"{folder}/")
        except ForbiddenError as error:  # as some sites answer for a folder that they lack
            log.warning("%s", error)
            continue
        found = _DATED_FOLDER.findall(listing.text if listing else "")
        if dated := {"-".join(date): f"{folder}/{name}" for name, *date in found}:
            return sorted(dated.items())[-_MOST_DATES:]
    return []


def _job_files(job: dict[str, Any], run: str) -> list[RemoteFile]:
    """The dumps of one job in `dumpstatus.json`: none until it is done and has its checksums."""
    listed = {
        name: facts for name, facts in job.get("files", {}).items() if _WANTED.fullmatch(name)
    }
    if job.get("status") != "done" or not all("sha1" in facts for facts in listed.values()):
        return []
    return [
        RemoteFile(f"{run}/{name}", int(facts["size"]), "sha1", facts["sha1"])
        for name, facts in sorted(listed.items())
    ]


def _runs(mirror: Mirror, wiki: str) -> tuple[list[Release], list[Release]]:
    """The finished pages, and the finished tables, of the dated runs."""
    all_pages, all_tables = [], []
    for date, run in _dated_folders(mirror, wiki, f"dumps/{wiki}"):
        status = mirror.ask(f"{run}/dumpstatus.json")
        try:
            jobs = status.json()["jobs"] if status else {}
            pages = [_job_files(jobs.get(job, {}), run) for job in _PAGE_JOBS]
            tables = [_job_files(jobs.get(job, {}), run) for job in _TABLE_JOBS]
        except (ValueError, KeyError, TypeError, AttributeError):
            log.warning("Skipped %s: its dumpstatus.json is unreadable", run)
            continue
        all_pages += [Release(date, files) for files in pages if files]
        if all(tables):
            all_tables.append(Release(date, [file for files in tables for file in files]))
    return all_pages, all_tables


def _exports(mirror: Mirror, wiki: str) -> Iterator[Release]:
    """The finished monthly exports, which are those with checksums."""
    for date, export in _dated_folders(mirror, f"{_EXPORTS}/{wiki}"):
        folder = f"{export}/xml/bzip2"
        sums = mirror.ask(f"{folder}/SHA256SUMS")
        if files := [
            RemoteFile(f"{folder}/{name}", 0, "sha256", digest)
            for digest, name in _CHECKSUM.findall(sums.text if sums else "")
            if _WANTED.fullmatch(name)
        ]:
            yield Release(date, files, is_export=True)


def _first_whole(mirror: Mirror, releases: list[Release]) -> Release | None:
    """The first release of which the mirror has every file, with their sizes."""
    for release in releases:
        sized = []
        for file in release.files:
            if not (head := mirror.ask(file.url, "HEAD")):
                log.warning("Skipped %s: the site lacks %s", release, file.name)
                break
            size = file.size or int(head.headers.get("Content-Length", 0))
            sized.append(replace(file, size=size))
        else:
            return replace(release, files=sized)
    return None
