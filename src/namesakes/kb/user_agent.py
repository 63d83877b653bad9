"""How Namesakes introduces itself to Wikimedia's servers."""

import os
from urllib.parse import quote

from namesakes import __version__


def user_agent() -> str:
    """The product and, from `NAMESAKES_CONTACT`, its operator's e-mail or web address."""
    contact = quote(os.environ.get("NAMESAKES_CONTACT", "").strip(), safe="@:/+;,?=&# ")
    return f"Namesakes/{__version__}" + (f" ({contact})" if contact else "")
