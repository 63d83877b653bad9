"""Users' text where a terminal may show it."""

import re

# Control codes, line separators and the marks that reverse the direction of what follows.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """One line in which every control code is spelled out as in JSON, so that none can act."""
    return _UNSAFE.sub(lambda code: f"\\u{ord(code[0]):04x}", text)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """A number with its noun: "1 entity", "1,200 entities"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
