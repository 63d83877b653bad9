"""JSON Lines, for documents and for lists of entities."""

from collections.abc import Iterator
from typing import Any

import orjson

from namesakes.read.encodings import Text
from namesakes.read.errors import Unreadable

JSON_ENDINGS = (".jsonl", ".ndjson")


def json_objects(text: Text) -> Iterator[tuple[int, dict[str, Any] | str]]:
    """Each line that is not empty: its number, and its object or why it has none."""
    first = True
    for number, line in enumerate(text.lines(), 1):
        if line.isspace():
            continue
        if first:
            _check_first(line, text)
            first = False
        try:
            record = orjson.loads(line.removeprefix("\ufeff"))  # joined files keep their marks
        except orjson.JSONDecodeError as error:
            flaw = text.flaw(line)
            column = min(error.pos, len(line.rstrip())) + 1
            yield number, flaw[1] if flaw else f"not valid JSON: {error.msg}, at column {column}"
        else:
            yield number, record if type(record) is dict else "each line must be a JSON object"


def _check_first(line: str, text: Text) -> None:
    """One message does for a file in which every line would fail."""
    if "\0" in line and (flaw := text.flaw(line)):
        raise Unreadable(flaw[1])
    if "".join(line[:100].split())[:2] in ("[", "[{", "[]", "{"):
        raise Unreadable("this is one JSON array or object; write an object on each line instead")
