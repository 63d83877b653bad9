"""What the documents say of an entity, as the shipped model's input. Training uses it too."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from namesakes.entity_types.from_name import name_type
from namesakes.entity_types.from_role import role_nearby, role_types
from namesakes.entity_types.inventory import named_type, with_broader
from namesakes.entity_types.subject import Subject
from namesakes.entity_types.typer.examples import TypedMention
from namesakes.records import Kind
from namesakes.resources.wordlists import words

MODEL_LANGUAGES = ("en", "zh")
BLANK = "Qxzq"  # a name that says nothing
_MOST_ROLES = 3

Role = tuple[str, ...]
"""A role as a person would say it, then the inventory's type if that is another."""


class Clues(NamedTuple):
    """What is known of an entity beside its sentences."""

    kind: Kind | None
    roles: tuple[Role, ...] = ()
    head: str | None = None  # the type that its name shows
    stated: bool = True  # false: the roles only stand beside its name
    in_wikipedia: bool = False  # where far more people are athletes than in other documents

    def told(self, mention: TypedMention) -> TypedMention:
        """The mention with these clues."""
        sentence, start, end = mention.sentence, mention.start, mention.end
        if self.kind == "person":  # a guess from somebody's name would be a prejudice
            sentence, end = sentence[:start] + BLANK + sentence[end:], start + len(BLANK)
        return replace(mention, sentence=sentence, end=end, clues=_features(self))

    def alone(self) -> TypedMention:
        """These clues, on a blank name in no context."""
        return self.told(TypedMention(BLANK, 0, len(BLANK)))


@lru_cache(maxsize=1 << 14)
def _features(clues: Clues) -> tuple[str, ...]:
    """A feature that is a type's bare name is also a hint at that type."""
    roles = with_broader(chain.from_iterable(clues.roles))
    heads = with_broader([clues.head] if clues.head else [])
    return (
        *([f"kind={clues.kind}"] if clues.kind else []),
        *([] if clues.in_wikipedia else [f"{clues.kind} in documents"]),
        *[f"role={type}" for type in roles],
        *[f"role word={role[0].split()[-1]}" for role in clues.roles],
        *[f"head={type}" for type in heads],
        *dict.fromkeys(roles + heads),
    )


def clues_of(subject: Subject) -> Clues:
    """An entity's stated roles, or failing those the roles beside its name, and its name's head."""
    kind = subject.kind
    nearby = [role for mention in subject.mentions if (role := role_nearby(kind, *mention))]
    fuller = {role.rpartition(" ")[2]: role for role in nearby if named_type(role.split())[1] > 1}
    stated = sorted(subject.roles, key=words("type_weak_roles").__contains__)
    roles = _read((fuller.get(role, role) for role in stated), kind)
    heads = (name_type(text, kind) for text, _, _ in subject.mentions)
    return Clues(kind, roles or _read(nearby, kind), next(filter(None, heads), None), bool(roles))


def _read(roles: Iterable[str], kind: Kind | None) -> tuple[Role, ...]:
    distinct = dict.fromkeys(filter(None, (role_types(role, kind) for role in roles)))
    return tuple(islice(distinct, _MOST_ROLES))


def told_mentions(subject: Subject, clues: Clues) -> Iterator[TypedMention]:
    """The mentions in a language that the model reads, each with the clues."""
    readable = (it for it in dict.fromkeys(subject.mentions) if it[0] and it[2] in MODEL_LANGUAGES)
    return (clues.told(_placed(*mention)) for mention in readable)


def _placed(name: str, sentence: str, lang: str) -> TypedMention:
    sentence = sentence if name in sentence else name
    start = sentence.index(name)
    return TypedMention(sentence, start, start + len(name), lang)
