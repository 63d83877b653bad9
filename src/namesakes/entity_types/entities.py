"""The types of entities that the knowledge base lacks."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from namesakes.entity_types.inventory import kind_of, with_broader
from namesakes.entity_types.stated import name_type, role_types
from namesakes.entity_types.wording import role_nearby
from namesakes.records import Kind

STATED, NAMED = 1.0, 0.9  # the scores of a role, and of the head of a name
_MOST_ROLES = 3


class Subject(NamedTuple):
    """What the documents hold on an entity."""

    kind: Kind | None
    roles: Sequence[str]  # the commonest first
    mentions: Sequence[tuple[str, str, str]]  # text, sentence and language; the fullest name first


def type_entities(subjects: Sequence[Subject]) -> list[dict[str, float]]:
    """Each entity's fine types with their scores, the best first."""
    return [_outright(subject) for subject in subjects]


def _outright(subject: Subject) -> dict[str, float]:
    """What its roles say, and then its name."""
    kind, score = subject.kind, STATED
    roles: Iterable[str] = subject.roles
    if not roles and kind != "location":
        nearby = (role_nearby(*it) for it in subject.mentions if kind == "person" or it[2] != "en")
        roles, score = filter(None, nearby), NAMED
    readings: dict[tuple[str, ...], None] = {}
    for role in roles:
        if len(readings) < _MOST_ROLES and (types := role_types(role, kind)):
            readings[types] = None
            kind = kind or kind_of(types[-1])
    scores = dict.fromkeys(with_broader(type for types in readings for type in types), score)
    named = filter(None, (name_type(text, kind) for text, _, _ in subject.mentions))
    for type in with_broader(islice(named, 1)):
        scores.setdefault(type, NAMED)
    return scores
