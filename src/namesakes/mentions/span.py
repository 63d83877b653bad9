"""One occurrence of a name, with the attributes that its context gives."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import partial

from namesakes.records import KINDS, Kind, Span


@dataclass(slots=True, eq=False)
class MentionSpan:
    """`start` and `end` bound the name itself, which a given span may exceed or fall short of."""

    start: int
    end: int
    label: str  # the tagger's; empty where it saw no name
    reported: Span | None  # None: it serves only as context
    form: str = ""  # as written, in natural order
    words: tuple[str, ...] = ()  # folded, without article or legal form
    stems: tuple[str, ...] = ()  # the words, without their inflection
    key: str = ""  # the stems as one string
    legal_form: str = ""  # folded: "ltd", "bv"
    prior: tuple[float, ...] = (0.0,) * len(KINDS)  # by kind, from the form
    scores: dict[str, float] = field(default_factory=partial(defaultdict, float))  # from context
    placed: bool = False  # a preposition or a region shows it to be a place's
    titled: bool = False  # a title or a role shows it to be a person's
    gender: str | None = None  # from such a title or role
    relative: bool = False  # brought in as somebody's wife, son and so on
    roles: dict[str, Kind | None] = field(default_factory=dict)  # with the kind that each implies
    qualifiers: list["MentionSpan"] = field(default_factory=list)
    phrases: list[str] = field(default_factory=list)
    region: "MentionSpan | None" = None  # "Illinois" of "Springfield, Illinois"
    gloss: "MentionSpan | None" = None  # the name in brackets right after it
