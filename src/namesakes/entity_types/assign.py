"""The types of NIL entities: from their roles, then their names, then the shipped model."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from namesakes.entity_types.from_name import name_type
from namesakes.entity_types.from_role import role_nearby, role_types
from namesakes.entity_types.inventory import is_broad, kind_of, lineage, named_type, with_broader
from namesakes.records import Kind
from namesakes.resources.wordlists import words

STATED, NAMED = 1.0, 0.9  # the scores of a role, and of the head of a name
MODEL_LANGUAGES = ("en", "zh")
_MOST_ROLES = 3
# "B737s" are several machines, which the model takes for a firm.
_MACHINES = re.compile(r"[A-Z]*-?\d{2,}s")

Scores = dict[str, float]


class Subject(NamedTuple):
    """What the documents hold on an entity."""

    kind: Kind | None
    roles: Sequence[str]  # the commonest first
    mentions: Sequence[tuple[str, str, str]]  # text, sentence and language; the fullest name first


def type_entities(subjects: Sequence[Subject]) -> list[Scores]:
    """Each entity's fine types with their scores: what the text says, then the model's guesses."""
    typed = list(map(_stated_types, subjects))
    unsure = [
        (subject.kind, mentions, scores)
        for subject, scores in zip(subjects, typed, strict=True)
        if (not scores or is_broad(next(iter(scores))))
        and (mentions := [it for it in subject.mentions if it[2] in MODEL_LANGUAGES])
        and not _MACHINES.fullmatch(mentions[0][0])
    ]
    if unsure:
        from namesakes.entity_types.from_model import guess_types

        guesses = guess_types([(kind, mentions) for kind, mentions, _ in unsure])
        for (*_, scores), guessed in zip(unsure, guesses, strict=True):
            _add_guesses(scores, guessed)
    return typed


def _add_guesses(scores: Scores, guessed: Scores) -> None:
    """Add the model's types. Where a role or name gave one, add only its subtypes."""
    stated, ceiling = next(iter(scores), None), min(scores.values(), default=1.0)
    for type, chance in guessed.items():
        if not stated or stated in lineage(type):
            for found in with_broader([type]):
                scores.setdefault(found, min(chance, ceiling))


def _stated_roles(subject: Subject, nearby: list[str]) -> list[str]:
    """The stated roles, the weak ones last. "minister" becomes a nearby "prime minister"."""
    roles = sorted(subject.roles, key=words("type_weak_roles").__contains__)
    fuller = {role.rpartition(" ")[2]: role for role in nearby if named_type(role.split())[1] > 1}
    return [fuller.get(role, role) for role in roles]


def _types_of_roles(roles: Iterable[str], kind: Kind | None) -> tuple[list[str], Kind | None]:
    """The types of the first few roles that agree, and the coarse type that they show."""
    readings: dict[tuple[str, ...], None] = {}
    for role in roles:
        if len(readings) < _MOST_ROLES and (types := role_types(role, kind)):
            readings[types] = None
            kind = kind or kind_of(types[-1])
    return with_broader(type for types in readings for type in types), kind


def _stated_types(subject: Subject) -> Scores:
    """The types that an entity's roles give, and then its name, with their scores."""
    nearby = [role for mention in subject.mentions if (role := role_nearby(subject.kind, *mention))]
    types, kind = _types_of_roles(_stated_roles(subject, nearby), subject.kind)
    scores = dict.fromkeys(types, STATED)
    if nearby and not types:
        types, kind = _types_of_roles(nearby, kind)
        scores = dict.fromkeys(types, NAMED)
    named = filter(None, (name_type(text, kind) for text, _, _ in subject.mentions))
    for type in with_broader(islice(named, 1)):
        scores.setdefault(type, NAMED)
    return scores
