"""The types of entities that the knowledge base lacks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from namesakes.entity_types.inventory import kind_of, with_broader
from namesakes.entity_types.stated import name_type, role_before, role_types
from namesakes.language.rulebook import words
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


def _roles(subject: Subject) -> Iterator[str]:
    yield from sorted(subject.roles, key=words("relatives").__contains__)
    for text, sentence, lang in subject.mentions:
        if lang not in ("en", "zh") and (role := role_before(sentence.partition(text)[0], lang)):
            yield role


def _outright(subject: Subject) -> dict[str, float]:
    kind = subject.kind
    readings: dict[tuple[str, ...], None] = {}
    for role in _roles(subject):
        if len(readings) < _MOST_ROLES and (types := role_types(role, kind)):
            readings[types] = None
            kind = kind or kind_of(types[-1])
    scores = dict.fromkeys(with_broader(type for types in readings for type in types), STATED)
    if kind and kind != "person":
        named = (name_type(text, kind) for text, _, _ in subject.mentions)
        for type in with_broader(filter(None, [next(filter(None, named), None)])):
            scores.setdefault(type, NAMED)
    return scores
