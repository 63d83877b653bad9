"""A MongoDB URL, and the form of it that may be shown or saved."""

import os
import re
from urllib.parse import quote, unquote

from namesakes.errors import NamesakesError

PASSWORD_VARIABLE = "NAMESAKES_STORE_PASSWORD"

# Up to the last "@", so that a password with marks that should have been escaped is still hidden.
_CREDENTIALS = re.compile(r"(?<=://)([^:@/]*):(.*)@", re.DOTALL)
_USER = re.compile(r"(?<=://)([^:@/]+)@")
_SECRET_OPTION = re.compile(r"(?<=[?&;])\w*(?:password|properties)=([^&;]*)[&;]?", re.IGNORECASE)


def check(url: str) -> None:
    if not url.startswith(("mongodb://", "mongodb+srv://")):
        raise NamesakesError("--store takes a URL such as mongodb://127.0.0.1:27017/namesakes")
    if (found := _CREDENTIALS.search(url)) and re.search(r"[@/?:]|%(?![\da-fA-F]{2})", found[2]):
        raise NamesakesError(
            "The password in the store's URL has marks that need escaping. "
            f"Leave it out, and put it in {PASSWORD_VARIABLE} as it is."
        )


def public(url: str) -> str:
    """Without any password."""
    return _SECRET_OPTION.sub("", _CREDENTIALS.sub(r"\1@", url)).rstrip("?&;")


def with_password(url: str) -> str:
    """A URL that names only a user gets the password in the environment."""
    password = quote(os.environ.get(PASSWORD_VARIABLE, ""), safe="")
    return _USER.sub(lambda user: f"{user[1]}:{password}@", url, 1) if password else url


def scrubbed(message: str, url: str) -> str:
    secrets = [*(found[1] for found in _CREDENTIALS.findall(url)), *_SECRET_OPTION.findall(url)]
    for secret in filter(None, secrets):
        message = message.replace(secret, "…").replace(unquote(secret), "…")
    return message
