"""Fetches files from a site of dumps, with resume and checksums, and through its outages."""

import hashlib
import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import httpx

from namesakes.errors import NamesakesError
from namesakes.kb.connection import FORBIDDEN_ADVICE, connect, is_busy, retry_after, web_address
from namesakes.kb.wikipedia.scan import Progress

WIKIMEDIA = "https://dumps.wikimedia.org"
PATIENCE = 30 * 60  # seconds of pauses in a row, with no byte gained
_FIRST_PATIENCE = 15  # for a site that has never answered, whose address may be mistyped
_LONGEST_PAUSE = 60
_GO_ON = "Run the command again to go on from here."
_ADVICE = {
    403: f"{FORBIDDEN_ADVICE}, or try another --mirror.",
    404: "The site lists a file that it does not have yet. Try later, or another --mirror.",
}

log = logging.getLogger(__name__)
T = TypeVar("T")


class ForbiddenError(NamesakesError):
    """The site refuses access to an address."""


@dataclass(frozen=True)
class RemoteFile:
    url: str
    size: int  # 0 if it is not known
    algorithm: str
    digest: str

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]

    def matches(self, local: Path) -> bool:
        with local.open("rb") as file:
            return hashlib.file_digest(file, self.algorithm).hexdigest() == self.digest

    def part_in(self, folder: Path) -> Path:
        return folder / f"{self.name}.part"

    def bytes_in(self, folder: Path) -> int:
        """How much of it a folder holds already."""
        return _size(folder / self.name) or _size(self.part_in(folder))


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def mirror_url(mirror: str) -> httpx.URL:
    if not (url := web_address(mirror)):
        raise NamesakesError(f"A mirror's address starts with https:// or http://, unlike {mirror}")
    return url


class Mirror:
    """Wikimedia's site or a copy of it. It is sent one request at a time."""

    def __init__(self, address: str) -> None:
        url = mirror_url(address)
        self.url = str(url).rstrip("/")
        self._client = connect(url, {"Accept-Encoding": "identity"})
        self._client.follow_redirects = True
        self._patience = _FIRST_PATIENCE
        self._received = 0

    def close(self) -> None:
        self._client.close()

    def _patiently(self, url: str, request: Callable[[], T]) -> T:
        """Repeat a request while the connection fails or the server is busy."""
        waited = 0.0
        while True:
            before = self._received
            try:
                answer = request()
            except httpx.HTTPStatusError as error:
                status, asked = error.response.status_code, retry_after(error.response)
                self._patience, reason = PATIENCE, f"HTTP {status}"
                if not is_busy(error.response):
                    refusal = ForbiddenError if status == httpx.codes.FORBIDDEN else NamesakesError
                    advice = _ADVICE.get(status, _GO_ON)
                    raise refusal(f"Cannot fetch {url}: {reason}. {advice}") from error
            except httpx.TransportError as error:
                asked, reason = None, str(error).rstrip(".") or type(error).__name__
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                raise NamesakesError(f"Cannot fetch {url}: {error}") from error
            else:
                self._patience = PATIENCE
                return answer
            if self._received > before:
                waited = 0
            pause = max(asked or min(waited + 1, _LONGEST_PAUSE), 1)  # 1, 2, 4 and so on
            waited += pause
            if waited > self._patience:
                raise NamesakesError(f"Cannot fetch {url}: {reason}. {_GO_ON}")
            log.info("%s: %s. Trying again in %.0f s", url, reason, pause)
            time.sleep(pause)

    def ask(self, url: str, method: str = "GET") -> httpx.Response | None:
        """The response to a small request, or None on a 404."""

        def request() -> httpx.Response | None:
            response = self._client.request(method, url)
            return None if response.status_code == 404 else response.raise_for_status()

        return self._patiently(url, request)

    def _append(self, file: RemoteFile, part: Path, advance: Callable[[int], None]) -> None:
        held = _size(part)
        headers = {"Range": f"bytes={held}-"} if held else {}
        with self._client.stream("GET", file.url, headers=headers) as response:
            if held and response.status_code == httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE:
                return  # nothing is left
            resumed = response.raise_for_status().status_code == httpx.codes.PARTIAL_CONTENT
            with part.open("ab" if resumed else "wb") as local:
                for block in response.iter_raw():
                    local.write(block)
                    self._received += len(block) if resumed or not held else 0
                    advance(local.tell())
        if "Content-Length" not in response.headers and _size(part) < file.size:
            raise httpx.ReadError("the connection ended early")

    def _fetch_one(self, file: RemoteFile, folder: Path, advance: Callable[[int], None]) -> None:
        path, part = folder / file.name, file.part_in(folder)
        if path.exists() and file.matches(path):
            return
        for _ in range(2):  # the second try starts afresh
            self._patiently(file.url, lambda: self._append(file, part, advance))
            if file.matches(part):
                part.replace(path)
                return
            part.unlink()
        raise NamesakesError(f"{file.url} fails its checksum. Try another --mirror.")

    def fetch(self, files: Sequence[RemoteFile], folder: Path, progress: Progress) -> list[Path]:
        """Download what the folder lacks. A file gets its name only once its checksum holds."""
        folder.mkdir(parents=True, exist_ok=True)
        done, size = 0, sum(file.size for file in files)

        def advance(held: int) -> None:
            progress("Downloading", done + held, size)

        for file in files:
            self._fetch_one(file, folder, advance)
            done += file.size
        return [folder / file.name for file in files]
