"""The format of an input with no known ending, such as standard input, by how it starts."""

import re

from namesakes.read.mail import ENVELOPE

SIGN_BYTES = 1 << 16

_MAIL_HEADERS = rb"Received|Return-Path|Message-ID|MIME-Version|Delivered-To"
_SIGNS = {
    ".pdf": rb"%PDF-",
    ".docx": rb"(?s)PK\x03\x04.*?word/(document|_rels)",
    ".xlsx": rb"(?s)PK\x03\x04.*?(xl/|opendocument\.spreadsheet)",
    ".mbox": ENVELOPE.pattern,
    ".eml": rb"(?i)(?:[\w-]++:.*+\n(?:[ \t].*+\n)*+)*?(%b):" % _MAIL_HEADERS,
    ".jsonl": rb'\s*+(\[\s*+)?\{\s*+"',
    ".html": rb"(?i)\s*+(<\?xml[^>]*+>\s*+)?<(!doctype html|html|head|body)\b",
}


def ending_by_sign(head: bytes) -> str | None:
    """None if it may be plain text, or a table."""
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        head = head.decode("utf-16", "ignore").encode()
    head = head.removeprefix(b"\xef\xbb\xbf")
    return next((ending for ending, sign in _SIGNS.items() if re.match(sign, head)), None)
