"""Asks a MediaWiki site's API, by its etiquette: one request at a time, and no faster than told."""

import os
import time
from collections.abc import Callable, Iterator
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from namesakes.errors import NamesakesError
from namesakes.kb.user_agent import user_agent

Json = dict[str, Any]

MAXLAG = 5  # seconds of replication lag at which the site asks clients to wait
ATTEMPTS = 5
LONGEST_WAIT = 120  # seconds; a site that asks for more is treated as out of service
_PER_MINUTE, _PER_MINUTE_WITHOUT_CONTACT = 200, 10
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_PASSING = ("maxlag", "ratelimited", "readonly", "internal_api_error", "cirrussearch-too-busy")
_MOST_CONTINUATIONS = 1000
_PROGRESS_EVERY = 100  # requests


class ApiError(NamesakesError):
    """The site understood the request and refused it."""

    def __init__(self, url: httpx.URL, error: Json) -> None:
        self.code = str(error.get("code"))
        super().__init__(f"{url} refused a request: {error.get('info')} ({self.code})")


def requests_per_minute(host: str) -> float:
    if host in _LOOPBACK:
        return float("inf")
    anonymous = host.endswith(".wikipedia.org") and not os.environ.get("NAMESAKES_CONTACT")
    return _PER_MINUTE_WITHOUT_CONTACT if anonymous else _PER_MINUTE


class Client:
    def __init__(self, url: httpx.URL, say: Callable[[str], None]) -> None:
        self.url = url
        self.requests = 0
        self._say = say
        self._interval = 60 / requests_per_minute(url.host)
        self._next_turn = 0.0
        headers = {"User-Agent": user_agent(), "Promise-Non-Write-API-Action": "true"}
        self._http = httpx.Client(headers=headers, timeout=60, trust_env=url.host not in _LOOPBACK)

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
            time.sleep(max(self._next_turn - time.monotonic(), 0))
            self._next_turn = time.monotonic() + self._interval
            self.requests += 1
            if self.requests % _PROGRESS_EVERY == 0:
                self._say(f"{self.url.host}: {self.requests} requests so far")
            wait = None
            try:
                response = self._http.post(self.url, data=form | parameters)
            except httpx.RequestError as error:
                trouble = str(error) or type(error).__name__
            else:
                answer = self._read(response)
                if isinstance(answer, dict):
                    return answer
                trouble, wait = answer, _retry_after(response)
            wait = 2.0 ** (attempt - 1) if wait is None else wait
            if attempt == ATTEMPTS or wait > LONGEST_WAIT:
                break
            self._say(f"{self.url.host}: {trouble}; trying again in {wait:.0f} s")
            self._next_turn = max(self._next_turn, time.monotonic() + wait)
        raise NamesakesError(
            f"{self.url} is not answering ({trouble}). What it sent so far is kept: "
            "run the same command later to go on, or leave out --web."
        )

    def _read(self, response: httpx.Response) -> Json | str:
        """The API's answer, or the message of a transient error."""
        status = f"HTTP {response.status_code}"
        if response.status_code == httpx.codes.TOO_MANY_REQUESTS or response.is_server_error:
            return status
        if response.is_redirect:  # names go only where the user sent them
            moved = response.headers.get("Location")
            raise NamesakesError(f"{self.url} redirects to {moved}; give that as --web-site")
        if response.status_code == httpx.codes.FORBIDDEN:
            raise NamesakesError(f"{self.url} refuses access ({status}). Set NAMESAKES_CONTACT.")
        try:
            answer = response.json()
        except ValueError:
            answer = None
        if not isinstance(answer, dict) or not answer.keys() & {"query", "error", "batchcomplete"}:
            raise NamesakesError(
                f"{self.url} did not answer as a MediaWiki API does ({status}). "
                "--web-site takes the address that ends in api.php."
            )
        if not isinstance(error := answer.get("error"), dict):
            return answer
        if str(error.get("code")).startswith(_PASSING):
            return str(error.get("info") or error["code"])
        raise ApiError(self.url, error)


def _retry_after(response: httpx.Response) -> float | None:
    """The seconds to wait that a Retry-After header gives, as a number or as a date."""
    value = response.headers.get("Retry-After", "").strip()
    try:
        if value.isdecimal():
            return float(value)
        return max(parsedate_to_datetime(value).timestamp() - time.time(), 0)
    except ValueError:
        return None
