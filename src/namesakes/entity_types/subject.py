"""What the typing of a new entity starts from."""

from collections.abc import Sequence
from typing import NamedTuple

from namesakes.records import Kind


class Subject(NamedTuple):
    """What the documents hold on an entity."""

    kind: Kind | None
    roles: Sequence[str]  # the commonest first
    mentions: Sequence[tuple[str, str, str]]  # text, sentence and language; the fullest name first
