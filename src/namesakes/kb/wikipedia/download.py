"""Finds a Wikipedia's newest whole dump on a mirror, and fetches it with resume and checksums."""

import hashlib
import logging
import re
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import httpx

from namesakes.errors import NamesakesError
from namesakes.kb.user_agent import user_agent
from namesakes.kb.wikipedia.files import wiki_of
from namesakes.kb.wikipedia.scan import Progress

WIKIMEDIA = "https://dumps.wikimedia.org"
ATTEMPTS = 6  # in a row, with no byte gained
_EXPORTS = "other/mediawiki_content_current"
_PAGE_JOBS = ("articlesmultistreamdump", "articlesdump")
_TABLE_JOBS = ("langlinkstable", "pagepropstable")
_WANTED = re.compile(r"\w[\w-]*\.(xml[\w.-]*\.bz2|sql\.gz)")  # no index, and no path
_DATED_FOLDER = re.compile(r'href="(?:[^"]*/)?(\d{4}-?\d\d-?\d\d)/?"')
_NAMES = {"english": "en", "chinese": "zh", "simple-english": "simple"}
_GO_ON = "Run the command again to go on from here."
_ADVICE = {
    403: "Set NAMESAKES_CONTACT to your e-mail address, or try another --mirror.",
    404: "The site lists a file that it does not have yet. Try later, or another --mirror.",
}

log = logging.getLogger(__name__)
T = TypeVar("T")


def wiki_named(name: str) -> str:
    """The database name for a code such as "en" or "simple", or for "enwiki" or "English"."""
    code = name.strip().lower().replace(" ", "-").removesuffix("wiki")
    if not re.fullmatch(r"[a-z]+([_-][a-z]+)*", code):
        raise NamesakesError(f"{name!r} names no Wikipedia. Give a code such as en, zh or simple.")
    return wiki_of(_NAMES.get(code, code))


@dataclass(frozen=True)
class RemoteFile:
    path: str  # on the mirror
    size: int
    algorithm: str
    digest: str

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    def matches(self, local: Path) -> bool:
        with local.open("rb") as file:
            return hashlib.file_digest(file, self.algorithm).hexdigest() == self.digest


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


class Mirror:
    """A site laid out like Wikimedia's. It is sent one request at a time."""

    def __init__(self, url: str) -> None:
        if not re.match(r"https?://[^/\s]", url):
            raise NamesakesError(
                f"A mirror's address starts with https:// or http://, unlike {url}"
            )
        self._url = url.rstrip("/")
        headers = {"User-Agent": user_agent(), "Accept-Encoding": "identity"}
        self._client = httpx.Client(headers=headers, timeout=60, follow_redirects=True)
        self._received = 0

    def close(self) -> None:
        self._client.close()

    def _patiently(self, path: str, request: Callable[[str], T]) -> T:
        """Repeat a request while the connection fails or the server is busy."""
        url, failures = f"{self._url}/{path}", 0
        while True:
            before = self._received
            try:
                return request(url)
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                failures = 1 if self._received > before else failures + 1
                pause, reason = 2.0**failures / 4, str(error)
                passing, advice = isinstance(error, httpx.TransportError), _GO_ON
                if isinstance(error, httpx.HTTPStatusError):
                    status, asked = error.response.status_code, error.response.headers
                    passing, reason = status == 429 or status >= 500, f"HTTP {status}"
                    advice = _ADVICE.get(status, _GO_ON)
                    if asked.get("Retry-After", "").isdecimal():
                        pause = int(asked["Retry-After"])
                if failures == ATTEMPTS or not passing:
                    raise NamesakesError(f"Cannot fetch {url}: {reason}. {advice}") from error
                log.info("%s: %s. Trying again in %.0f s", url, reason, pause)
                time.sleep(pause)

    def _ask(self, path: str, method: str = "GET") -> httpx.Response | None:
        """The response to a small request, or None on a 404."""

        def request(url: str) -> httpx.Response | None:
            response = self._client.request(method, url)
            return None if response.status_code == 404 else response.raise_for_status()

        return self._patiently(path, request)

    def _dates(self, folder: str, started: Collection[str]) -> list[str]:
        """A folder's dated folders, newest first, after any whose download has started."""
        listing = self._ask(f"{folder}/")
        prefix = folder.rpartition("/")[2]
        return sorted(
            set(_DATED_FOLDER.findall(listing.text if listing else "")),
            key=lambda date: (any(name.startswith(f"{prefix}-{date}") for name in started), date),
            reverse=True,
        )

    def _run(self, run: str) -> tuple[list[RemoteFile], list[RemoteFile]]:
        """The pages and the tables of one dated run. Each is empty unless it is whole."""
        status = self._ask(f"{run}/dumpstatus.json")
        try:
            jobs = status.json()["jobs"] if status else {}
            pages = [_job_files(jobs.get(job, {}), run) for job in _PAGE_JOBS]
            tables = [_job_files(jobs.get(job, {}), run) for job in _TABLE_JOBS]
        except (ValueError, KeyError, TypeError, AttributeError):
            log.warning("Skipped %s/%s: its dumpstatus.json is unreadable", self._url, run)
            return [], []
        whole = [file for files in tables for file in files] if all(tables) else []
        return pages[0] or pages[1], whole

    def _export(self, wiki: str, after: str, started: Collection[str]) -> list[RemoteFile]:
        """The pages of a monthly export later than a date. One is whole once it has checksums."""
        for date in self._dates(f"{_EXPORTS}/{wiki}", started):
            folder = f"{_EXPORTS}/{wiki}/{date}/xml/bzip2"
            if date.replace("-", "") > after and (sums := self._ask(f"{folder}/SHA256SUMS")):
                files = []
                for digest, name in re.findall(r"([0-9a-f]{64}) [ *](?:\./)?(\S+)", sums.text):
                    if _WANTED.fullmatch(name):
                        head = self._ask(f"{folder}/{name}", "HEAD")
                        size = int(head.headers.get("Content-Length", 0)) if head else 0
                        files.append(RemoteFile(f"{folder}/{name}", size, "sha256", digest))
                return files
        return []

    def newest(self, wiki: str, started: Collection[str] = ()) -> list[RemoteFile]:
        """The pages, language links and page properties of a wiki.

        They come from the newest whole run, unless a monthly export has newer pages.
        """
        newer_tables: list[RemoteFile] = []
        whole, whole_date = [], ""
        for date in self._dates(wiki, started):
            pages, tables = self._run(f"{wiki}/{date}")
            if pages and tables:
                whole, whole_date = pages + tables, date
                break
            newer_tables = newer_tables or tables
        if newer_tables and (pages := self._export(wiki, whole_date, started)):
            return pages + newer_tables
        if not whole:
            raise NamesakesError(
                f"{self._url} has no finished dump of {wiki}. Check the name, or try --mirror."
            )
        return whole

    def _append(self, url: str, part: Path, advance: Callable[[int], None]) -> None:
        held = part.stat().st_size if part.exists() else 0
        headers = {"Range": f"bytes={held}-"} if held else {}
        with self._client.stream("GET", url, headers=headers) as response:
            if held and response.status_code == httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE:
                return  # nothing is left
            resumed = response.raise_for_status().status_code == httpx.codes.PARTIAL_CONTENT
            with part.open("ab" if resumed else "wb") as file:
                for block in response.iter_raw():
                    file.write(block)
                    self._received += len(block) if resumed or not held else 0
                    advance(file.tell())

    def _fetch_one(self, file: RemoteFile, path: Path, advance: Callable[[int], None]) -> None:
        if path.exists() and file.matches(path):
            return
        part = path.with_name(f"{path.name}.part")
        for _ in range(2):  # the second try starts afresh
            self._patiently(file.path, lambda url: self._append(url, part, advance))
            if file.matches(part):
                part.replace(path)
                return
            part.unlink()
        raise NamesakesError(f"{self._url}/{file.path} fails its checksum. Try another --mirror.")

    def fetch(self, files: Sequence[RemoteFile], folder: Path, progress: Progress) -> list[Path]:
        """Download what the folder lacks. A file gets its name only once its checksum holds."""
        folder.mkdir(parents=True, exist_ok=True)
        done, size = 0, sum(file.size for file in files)
        log.info("Downloading %.2f GB from %s into %s", size / 1e9, self._url, folder)

        def advance(held: int) -> None:
            progress("Downloading", done + held, size)

        for file in files:
            self._fetch_one(file, folder / file.name, advance)
            done += file.size
        return [folder / file.name for file in files]
