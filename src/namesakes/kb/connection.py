"""What `kb download` and `--web` share: the operator's contact, the proxy, and when to wait."""

import os
import re
import time
from email.utils import parsedate_to_datetime
from urllib.parse import quote
from urllib.request import getproxies, proxy_bypass

import httpx
from socksio import SOCKSError

from namesakes import __version__
from namesakes.errors import NamesakesError

CONTACT = "NAMESAKES_CONTACT"
WHY_CONTACT = (
    "Wikimedia serves only programs that give their operator's e-mail or web address. "
    "It is sent with every request."
)
FORBIDDEN_ADVICE = f"Check that {CONTACT} holds your e-mail address"
LOOPBACK = ("localhost", "127.0.0.1", "::1")
WIKIMEDIA_DOMAINS = ("wikipedia.org", "wikimedia.org")
_REACHABLE = re.compile(r"\S@\S+\.\w|https?://\S|User:\S")  # the last is an account on a wiki
_PROXY_SCHEMES = {
    "http": "http",
    "https": "https",
    "socks": "socks5",  # as GNOME writes it
    "socks5": "socks5",
    "socks5h": "socks5",  # httpx always leaves it to the proxy to look up the host
}


def web_address(text: str) -> httpx.URL | None:
    """The address, if it is a well-formed one of a web site."""
    try:
        url = httpx.URL(text.strip())
    except httpx.InvalidURL:
        return None
    return url if url.scheme in ("http", "https") and url.host else None


def is_wikimedia(url: httpx.URL) -> bool:
    return any(f".{url.host}".endswith(f".{domain}") for domain in WIKIMEDIA_DOMAINS)


def lacks_contact(url: httpx.URL) -> bool:
    """Whether the site wants a contact, and there is none at which anyone could be reached."""
    return is_wikimedia(url) and not _REACHABLE.search(os.environ.get(CONTACT, ""))


def check_contact(url: httpx.URL) -> None:
    if lacks_contact(url):
        raise NamesakesError(
            f"Nothing was sent to {url.host}. {WHY_CONTACT} Put yours in the environment variable "
            f"{CONTACT}, as with `export {CONTACT}=you@example.org`, and run the command again."
        )


def _user_agent() -> str:
    contact = quote(os.environ.get(CONTACT, "").strip(), safe="@:/+;,?=&# ")
    return f"Namesakes/{__version__}" + (f" ({contact})" if contact else "")


def proxy_for(url: httpx.URL) -> httpx.URL | None:
    """The system's proxy for a site. httpx's own choice fails on `socks://`, even if unused."""
    proxies = getproxies()
    scheme = url.scheme if proxies.get(url.scheme) else "all"
    written = proxies.get(scheme, "").strip()
    if not written or url.host in LOOPBACK or proxy_bypass(url.netloc.decode()):
        return None
    try:
        proxy = httpx.URL(written if "://" in written else f"http://{written}")
    except httpx.InvalidURL:
        proxy = httpx.URL()
    if proxy.scheme not in _PROXY_SCHEMES or not proxy.host:
        raise NamesakesError(  # which leaves out the address, since it may hold a password
            f"The proxy that {scheme.upper()}_PROXY or the system names cannot be used. "
            "Write it as socks5://HOST:PORT or http://HOST:PORT."
        )
    return proxy.copy_with(scheme=_PROXY_SCHEMES[proxy.scheme])


class _Proxied(httpx.HTTPTransport):
    """Names the proxy when it fails. A SOCKS error would otherwise escape as none of httpx's."""

    def __init__(self, proxy: httpx.URL) -> None:
        super().__init__(proxy=proxy)
        self._address = proxy.netloc.decode()

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        try:
            return super().handle_request(request)
        except (httpx.ConnectError, httpx.ProxyError, SOCKSError) as error:
            raise httpx.ProxyError(f"through the proxy {self._address}: {error}") from error


def connect(url: httpx.URL, headers: dict[str, str]) -> httpx.Client:
    """A client for one site. Nothing is sent yet."""
    check_contact(url)
    proxy = proxy_for(url)
    transport = _Proxied(proxy) if proxy else httpx.HTTPTransport()
    headers = headers | {"User-Agent": _user_agent()}
    return httpx.Client(transport=transport, headers=headers, timeout=60)


def is_busy(response: httpx.Response) -> bool:
    return response.status_code == httpx.codes.TOO_MANY_REQUESTS or response.is_server_error


def retry_after(response: httpx.Response) -> float | None:
    """The seconds to wait that a Retry-After header gives, as a number or as a date."""
    value = response.headers.get("Retry-After", "").strip()
    try:
        if value.isdecimal():
            return float(value)
        return max(parsedate_to_datetime(value).timestamp() - time.time(), 0)
    except ValueError:
        return None
