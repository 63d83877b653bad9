"""Asks a MediaWiki site's API, by its etiquette: one request at a time, and no faster than told."""

import time
from collections.abc import Callable, Iterator
from typing import Any

import httpx

from namesakes.errors import NamesakesError
from namesakes.kb.connection import (
    FORBIDDEN_ADVICE,
    LOOPBACK,
    connect,
    is_busy,
    is_wikimedia,
    retry_after,
)

Json = dict[str, Any]

MAXLAG = 5  # seconds of replication lag at which the site asks clients to wait
ATTEMPTS = 5
LONGEST_WAIT = 120  # seconds; a site that asks for more is treated as out of service
_PER_MINUTE = 200
SLOW, _REST = 1, 5  # seconds; Wikimedia's robot policy asks for a rest after a slow request
_PASSING = (
    "maxlag",
    "ratelimited",
    "readonly",
    "internal_api_error",
    "cirrussearch-too-busy",
    "cirrussearch-backend-error",
)
_MOST_CONTINUATIONS = 1000
_PROGRESS_EVERY = 100  # requests


class ApiError(NamesakesError):
    """The site understood the request and refused it."""

    def __init__(self, url: httpx.URL, error: Json) -> None:
        self.code = str(error.get("code"))
        super().__init__(f"{url} refused a request: {error.get('info')} ({self.code})")


class OutageError(NamesakesError):
    """Every attempt at a request failed."""


class NoSiteError(NamesakesError):
    """No MediaWiki API answers at the address."""

    def __init__(self, message: str, reason: str) -> None:
        super().__init__(message)
        self.reason = reason


class RedirectError(NoSiteError):
    def __init__(self, url: httpx.URL, target: str) -> None:
        reason = f"redirects to {target}"
        super().__init__(f"{url} {reason}; give that as --web-site", f"it {reason}")
        self.target = target


def requests_per_minute(host: str) -> float:
    return float("inf") if host in LOOPBACK else _PER_MINUTE


class Client:
    def __init__(self, url: httpx.URL, say: Callable[[str], None]) -> None:
        self.url = url
        self.requests = 0
        self.say = say
        self._interval = 60 / requests_per_minute(url.host)
        self._next_turn = 0.0
        self._has_answered = False
        self._http = connect(url, {"Promise-Non-Write-API-Action": "true"})

    def close(self) -> None:
        self._http.close()

    def query(self, **parameters: str | int) -> Iterator[Json]:
        """Each part of an answer, for as long as the site says that there is more."""
        continuation: Json = {}
        for _ in range(_MOST_CONTINUATIONS):
            answer = self._ask(parameters | continuation)
            yield answer.get("query", {})
            if not (continuation := answer.get("continue", {})):
                return
        raise NamesakesError(f"{self.url} never came to the end of an answer")

    def _ask(self, parameters: Json) -> Json:
        form = {"action": "query", "format": "json", "formatversion": 2, "maxlag": MAXLAG}
        for attempt in range(1, ATTEMPTS + 1):
            wait = None
            try:
                response = self._post(form | parameters)
            except httpx.RequestError as error:
                trouble = str(error) or type(error).__name__
            else:
                answer = self._read(response)
                if isinstance(answer, dict):
                    return answer
                trouble, wait = answer, retry_after(response)
            message = (
                f"{self.url} is not answering ({trouble}). What it sent so far is kept: "
                "run the same command later to go on, or leave out --web."
            )
            wait = 2.0 ** (attempt - 1) if wait is None else wait
            if wait > LONGEST_WAIT:
                raise NamesakesError(message)
            self._hold(wait)
            if attempt < ATTEMPTS:
                self.say(f"{self.url.host}: {trouble}; trying again in {wait:.0f} s")
        raise OutageError(message) if self._has_answered else NoSiteError(message, trouble)

    def _post(self, form: Json) -> httpx.Response:
        time.sleep(max(self._next_turn - time.monotonic(), 0))
        self._hold(self._interval)
        self.requests += 1
        if self.requests % _PROGRESS_EVERY == 0:
            self.say(f"{self.url.host}: {self.requests} requests so far")
        response = self._http.post(self.url, data=form)
        self._has_answered = True
        if is_wikimedia(self.url) and response.elapsed.total_seconds() > SLOW:
            self._hold(_REST)
        return response

    def _hold(self, seconds: float) -> None:
        """Send nothing for this long."""
        self._next_turn = max(self._next_turn, time.monotonic() + seconds)

    def _read(self, response: httpx.Response) -> Json | str:
        """The API's answer, or the message of a transient error."""
        status = f"HTTP {response.status_code}"
        if is_busy(response):
            return status
        if response.next_request:  # names go only where the user sent them
            raise RedirectError(self.url, str(response.next_request.url))
        if response.status_code == httpx.codes.FORBIDDEN:
            raise NamesakesError(f"{self.url} refuses access ({status}). {FORBIDDEN_ADVICE}.")
        try:
            answer = response.json()
        except ValueError:
            answer = None
        if not isinstance(answer, dict) or not answer.keys() & {"query", "error", "batchcomplete"}:
            raise NoSiteError(
                f"{self.url} did not answer as a MediaWiki API does ({status}). "
                "--web-site takes the address that ends in api.php.",
                status,
            )
        if not isinstance(error := answer.get("error"), dict):
            return answer
        if str(error.get("code")).startswith(_PASSING):
            return str(error.get("info") or error["code"])
        raise ApiError(self.url, error)
