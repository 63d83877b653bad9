"""Records as they are, one JSON object a line."""

from collections.abc import Iterator

import orjson

from namesakes._util.printable import printable
from namesakes.project import Project


def json_line(record: object) -> bytes:
    """Control codes are escaped, so none can act on a terminal or end the line early."""
    return printable(orjson.dumps(record).decode()).encode() + b"\n"


def entities(project: Project) -> Iterator[bytes]:
    return map(json_line, project.entities())


def mentions(project: Project) -> Iterator[bytes]:
    return map(json_line, project.mentions())


def suggestions(project: Project) -> Iterator[bytes]:
    return map(json_line, project.suggestions())
