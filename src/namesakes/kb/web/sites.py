"""The site that each language's names go to."""

import re
from collections.abc import Callable

import httpx

from namesakes.errors import NamesakesError
from namesakes.kb.connection import check_contact, proxy_for, web_address
from namesakes.kb.web.client import Client, NoSiteError, RedirectError
from namesakes.kb.web.wiki import Answers, Wiki
from namesakes.resources.cldr import usual_code

WIKIPEDIA = "https://{lang}.wikipedia.org/w/api.php"
_NO_LANGUAGE = ("xx", "und", "mul", "mis", "zxx")
_SITE_CODE = "[a-z]{2,3}(-[a-z]+)*"  # as in "no" and "zh-min-nan"


def site_url(site: str | None, lang: str | None = None) -> httpx.URL:
    """The API's address for a language. A document's "language" cannot choose the host."""
    url = web_address((WIKIPEDIA if site is None else site).replace("{lang}", _code(lang)))
    if not url or url.userinfo:
        raise NamesakesError(f"--web-site takes an address with no password, such as {WIKIPEDIA}")
    return url


def _code(lang: str | None) -> str:
    """A language's shortest code: "de" for "de-AT", "deu" and "ger"."""
    found = re.match(r"[a-z]{2,3}(?=$|[-_])", (lang or "").lower())
    code = found[0] if found and found[0] not in _NO_LANGUAGE else "en"
    return min(code, usual_code(code), key=len)


def check_site(site: str | None) -> None:
    """Refuse a bad address, a bad proxy or a missing contact, with no request."""
    check_contact(url := site_url(site))
    proxy_for(url)


class Sites:
    """Finds each language's wiki, by requests that hold no name."""

    def __init__(self, site: str | None, answers: Answers, say: Callable[[str], None]) -> None:
        self._site = WIKIPEDIA if site is None else site.strip()
        self._answers, self._say = answers, say
        self._clients: dict[str, Client] = {}

    def close(self) -> None:
        for client in self._clients.values():
            client.close()

    def wiki(self, url: str) -> Wiki:
        if url not in self._clients:
            self._clients[url] = Client(httpx.URL(url), self._say)
        return Wiki(self._clients[url], self._answers)

    def standing_for(self, url: str) -> str:
        """The address that answers for a language's: its own, its redirect's, or English's."""
        english = str(site_url(self._site))
        try:
            return self._after_redirects(url)
        except NoSiteError as error:
            if url == english:
                raise
            self._say(f"No wiki answers at {url} ({error.reason}), so the English one is asked")
            return self._after_redirects(english)

    def _after_redirects(self, url: str) -> str:
        """Only a redirect to another language of the same site is followed."""
        same_site = re.escape(self._site).replace(re.escape("{lang}"), _SITE_CODE)

        def follow(seen: list[str]) -> str:
            try:
                _ = self.wiki(seen[-1]).language
            except RedirectError as moved:
                if moved.target in seen or not re.fullmatch(same_site, moved.target):
                    raise
                return follow([*seen, moved.target])
            return seen[-1]

        return str(self._answers.get("site", [url], lambda urls: {url: follow(urls)}, 1)[url])
