"""Asks the user for the contact that Wikimedia wants."""

import os
import sys
from typing import TYPE_CHECKING

from namesakes.cli.terminal import say

if TYPE_CHECKING:
    import httpx


def ask_for_contact(url: "httpx.URL") -> None:
    """Ask where someone can answer. With no contact, the command later stops and says why."""
    from namesakes.kb.connection import CONTACT, WHY_CONTACT, lacks_contact

    if lacks_contact(url) and sys.stdin.isatty() and sys.stderr.isatty():
        say(f"{WHY_CONTACT} Set {CONTACT} to be spared this question.")
        print("Your e-mail or web address: ", end="", file=sys.stderr, flush=True)
        os.environ[CONTACT] = sys.stdin.readline().strip()
