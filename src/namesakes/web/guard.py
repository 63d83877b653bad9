"""Decides who may ask what, before any route sees a request."""

import re
from dataclasses import dataclass
from hashlib import sha256
from ipaddress import ip_address
from secrets import compare_digest
from urllib.parse import quote, unquote, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from namesakes.web.limits import most_bytes

_READING = ("GET", "HEAD", "OPTIONS")
_READING_BY_POST = ("/api/annotate", "/reconcile", "/reconcile/kb")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; frame-ancestors "
)
_LOOPBACK_FRAMES = "http://localhost:* http://127.0.0.1:*"
_TOKEN_IN_PATH = re.compile(r"/token/(.+?)(/reconcile/.+)")
_COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow
_NEEDS_TOKEN = "This server needs its token. Open the address that `namesakes serve` printed."


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def _host_of(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    is_plain = parts.scheme in ("http", "https") and url == f"{parts.scheme}://{parts.netloc}"
    return parts.hostname or "" if is_plain and "@" not in url else ""


@dataclass(frozen=True, slots=True)
class Access:
    """Without `hosts`, only loopback is served. With some, so are they and any IP address."""

    token: str
    hosts: frozenset[str] = frozenset()

    @property
    def cookie(self) -> str:
        """Its name. Cookies ignore ports, so each project has its own."""
        return "namesakes-" + sha256(self.token.encode()).hexdigest()[:8]

    @property
    def prefix(self) -> str:
        """Of a path that carries the token, for clients that append their own query."""
        return "/token/" + quote(self.token, safe="")

    def serves(self, host: str) -> bool:
        return is_loopback(host) or host in self.hosts or bool(self.hosts and _is_address(host))

    def opens_for(self, token: str) -> bool:
        return compare_digest(token.encode(errors="replace"), self.token.encode())


class Guard:
    """ASGI middleware. It also gives every answer its protective headers."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        in_path = ""
        if prefixed := _TOKEN_IN_PATH.fullmatch(scope["path"]):
            in_path, scope["path"] = prefixed.groups()
        request = Request(scope)

        async def protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_headers(request))
            await send(message)

        try:
            self._check_host(request)
            _check_origin(request)
            answer = _preflight(request) or self._admit(request, in_path)
            receive = _limited(request, receive)
        except HTTPException as refusal:
            answer = JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
        return await (answer or self._app)(scope, receive, protected)

    def _check_host(self, request: Request) -> None:
        """A page on the web can point its own name at 127.0.0.1, but cannot change this header."""
        if not self._access.serves(_host_of("http://" + request.headers.get("host", ""))):
            raise HTTPException(
                400, "This server does not answer to that host name. See serve's --allow-host."
            )

    def _admit(self, request: Request, in_path: str) -> Response | None:
        """A browser trades the token in its address for a cookie, which its bookmarks use."""
        access, path = self._access, request.scope["path"]
        if path.startswith("/static/"):  # nothing of the project's, and a preview needs its style
            return None
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        in_address = request.query_params.get("token", "")
        in_header = bearer if scheme.lower() == "bearer" else ""
        in_cookie = unquote(request.cookies.get(access.cookie, ""))
        if not any(map(access.opens_for, (in_address, in_header, in_cookie, in_path))):
            challenge = {"WWW-Authenticate": "Bearer"}
            if path == "/":
                return PlainTextResponse(_NEEDS_TOKEN, 401, challenge)
            raise HTTPException(401, _NEEDS_TOKEN, challenge)
        if not in_address or path != "/":
            return None
        entry, value = RedirectResponse("/", 303), quote(access.token, safe="")
        entry.set_cookie(access.cookie, value, _COOKIE_SECONDS, httponly=True, samesite="lax")
        return entry


def _check_origin(request: Request) -> None:
    """Programs send no origin. A browser does, or else says that another site sent it."""
    origin, path = request.headers.get("origin"), request.scope["path"]
    if origin is None:
        if request.headers.get("sec-fetch-site") in (None, "none", "same-origin"):
            return
        is_opened = request.headers.get("sec-fetch-dest") in ("document", "iframe")
        if is_opened and request.method == "GET" and (path == "/" or _is_preview(path)):
            return
    elif origin.partition("://")[2] == request.headers["host"] or (
        is_loopback(_host_of(origin)) and (request.method in _READING or path in _READING_BY_POST)
    ):
        return
    raise HTTPException(
        403, "Only this server's own pages may write, and only local ones may read."
    )


def _is_preview(path: str) -> bool:
    return path in ("/reconcile/preview", "/reconcile/kb/preview")


def _preflight(request: Request) -> Response | None:
    if request.method != "OPTIONS":
        return None
    methods = "GET, POST" if request.scope["path"] in _READING_BY_POST else "GET"
    allowed = {"Methods": methods, "Headers": "Authorization, Content-Type, X-Requested-With"}
    return Response(None, 204, {f"Access-Control-Allow-{k}": v for k, v in allowed.items()})


def _limited(request: Request, receive: Receive) -> Receive:
    """A stated length is refused at once, and any other body as it passes the limit."""
    most, seen = most_bytes(request.scope["path"]), 0
    refusal = HTTPException(
        413, f"The request is over the limit of {most / 1e6:,.0f} MB. Send it in several parts."
    )
    if int(request.headers.get("content-length", 0)) > most:
        raise refusal

    async def counting() -> Message:
        nonlocal seen
        message = await receive()
        seen += len(message.get("body", b""))
        if seen > most:
            raise refusal
        return message

    return counting


def _headers(request: Request) -> dict[str, str]:
    path, origin = request.scope["path"], request.headers.get("origin", "")
    headers = {
        "Content-Security-Policy": _POLICY + (_LOOPBACK_FRAMES if _is_preview(path) else "'none'"),
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "same-origin",
        "Cache-Control": "no-cache" if path.startswith("/static/") else "no-store",
        "Vary": "Origin",
    }
    if is_loopback(_host_of(origin)):
        headers["Access-Control-Allow-Origin"] = origin
    return headers
