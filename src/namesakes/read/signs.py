"""The format that a file's first bytes show."""

import re

from namesakes.read.mail import ENVELOPE
from namesakes.read.office import OLD_SIGN

SIGN_BYTES = 1 << 16

_MAIL_HEADERS = rb"Received|Return-Path|Message-ID|MIME-Version|Delivered-To"
_ZIP = rb"(?s)PK\x03\x04"
_SIGNS = {
    ".pdf": rb"%PDF-",
    ".odt": _ZIP + rb".{26}mimetype.{0,60}?opendocument\.(text|presentation)",
    ".epub": _ZIP + rb".*?META-INF/container\.xml",
    ".docx": _ZIP + rb".*?word/(document|_rels)",
    ".pptx": _ZIP + rb".*?ppt/(presentation|slides|_rels)",
    ".xlsx": _ZIP + rb".*?(xl/|opendocument\.spreadsheet)",
    ".zip": _ZIP,
    ".tar": rb"(?s).{257}ustar[ \0]",
    ".msg": rb"(?s)%b.*?%b" % (OLD_SIGN, re.escape("__substg1.0_".encode("utf-16-le"))),
    ".doc": OLD_SIGN,
    ".rtf": rb"\{\\rtf",
    ".pst": rb"!BDN",
    ".png": rb"\x89PNG\r\n",
    ".jpg": rb"\xff\xd8\xff",
    ".tif": rb"II\*\0|MM\0\*",
    ".vtt": rb"WEBVTT\s",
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
