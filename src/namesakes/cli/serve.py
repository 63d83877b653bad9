"""`namesakes serve`."""

import argparse
import socket
from threading import Thread
from typing import TYPE_CHECKING
from urllib.parse import quote

from namesakes.cli import OK, Subparsers, add_command, add_project
from namesakes.cli.terminal import say
from namesakes.errors import NamesakesError

if TYPE_CHECKING:
    from namesakes.web import Access


def register(subparsers: Subparsers) -> None:
    summary = "browse, search and correct a project in the browser"
    parser = add_command(
        subparsers,
        "serve",
        summary,
        _serve,
        epilog="Every request needs the token in the printed address. It is kept in the project's "
        "serve.token, unless NAMESAKES_TOKEN gives another.",
    )
    add = parser.add_argument
    add_project(parser, "the folder that `run` made, or a new one")
    add("--port", type=int, default=8000, metavar="N", help="default: 8000; 0 takes a free one")
    add(
        "--host", default="127.0.0.1", metavar="ADDRESS", help="where to listen (default: loopback)"
    )
    add(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="another host name to answer to, such as that of a proxy",
    )


def access_for(token: str, host: str, other_names: list[str]) -> "Access":
    from namesakes.web.guard import Access, is_loopback

    if is_loopback(host) and not other_names:
        return Access(token)
    return Access(token, frozenset(n.lower() for n in (host, socket.gethostname(), *other_names)))


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise NamesakesError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another with --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms
    return listener


def _address(host: str, port: int, token: str) -> str:
    shown = socket.gethostname() if host in ("", "0.0.0.0", "::") else host
    base = f"http://[{shown}]:{port}/" if ":" in shown else f"http://{shown}:{port}/"
    return f"{base}?token={quote(token, safe='')}"


def _serve(options: argparse.Namespace) -> int:
    import uvicorn

    from namesakes.project.folder import Folder
    from namesakes.web import Site, create_app
    from namesakes.web.guard import is_loopback
    from namesakes.web.jobs import STOPPING_SECONDS
    from namesakes.web.token import token_of

    site = Site(options.project, options.store)
    token = token_of(Folder(options.project, options.store))
    access = access_for(token, options.host, options.allow_host)
    # No access log: addresses hold the names that were searched for, and perhaps the token.
    config = uvicorn.Config(
        create_app(site, access),
        log_level="warning",
        access_log=False,
        ws="none",
        timeout_keep_alive=60,
        timeout_graceful_shutdown=STOPPING_SECONDS,
    )
    with _listen(options.host, options.port) as listener:
        with site.open() as project:
            if not project.store.head:
                say(f"{options.project} holds no documents yet. Drop some on the page.")
        if not is_loopback(options.host):
            say("Others can reach this address, and HTTP is not encrypted.")
        print(_address(options.host, listener.getsockname()[1], access.token), flush=True)
        say("Open that address in a browser. Ctrl-C stops the server.")
        Thread(target=site.warm_up, daemon=True).start()
        uvicorn.Server(config).run([listener])
    return OK
