"""A row's dates of birth, countries and addresses, which its entry keeps as lines of its text."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from namesakes.kb.entry import Entry

FACTS = {"born": "Born: ", "countries": "Country: ", "addresses": "Address: "}  # by field
_SEPARATOR = re.compile(r"[|;；]")


class Facts(NamedTuple):
    """As the list writes them."""

    affiliation: str
    born: list[str]
    countries: list[str]
    addresses: list[str]  # postal and e-mail


def as_text(fields: Mapping[str, Sequence[str]]) -> str | None:
    lines = ["; ".join(fields["affiliation"])] if fields.get("affiliation") else []
    for field, label in FACTS.items():
        if cells := fields.get(field):
            lines.append(label + "; ".join(cells))
    return "\n".join(lines) or None


def facts_of(entry: Entry) -> Facts:
    lines = (entry.text or "").split("\n")
    affiliation = "" if lines[0].startswith(tuple(FACTS.values())) else lines[0]
    values = (
        next((line.removeprefix(label) for line in lines if line.startswith(label)), "")
        for label in FACTS.values()
    )
    items = ([*filter(None, map(str.strip, _SEPARATOR.split(value)))] for value in values)
    return Facts(affiliation, *items)
