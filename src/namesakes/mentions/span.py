"""A name's span, with what the finder and the text around it say of it."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from namesakes.records import KINDS, Kind, Role, Span

Kinds = tuple[float, ...]  # the probability of each of KINDS but "other"
_LIKELY = 0.6  # later stages refuse to mix kinds, so a less likely one is left unknown


def only(kind: Kind | None) -> Kinds:
    """The probabilities of a name of this kind, or of any."""
    named = KINDS[:-1]
    return tuple(float(it == kind) if kind else 1 / len(named) for it in named)


def likely_kind(kinds: Sequence[float]) -> Kind | None:
    best = max(kinds)
    return KINDS[kinds.index(best)] if best >= _LIKELY else None


@dataclass(slots=True, eq=False)
class MentionSpan:
    """`start` and `end` bound the name itself, which a given span may exceed or fall short of."""

    start: int
    end: int
    kinds: Kinds
    reported: Span | None  # None: it serves only as context
    probability: float = 1.0  # that exactly this span is a name
    title: str = ""  # or office, as written beside a person's name
    address: str = ""  # of e-mail, lower-cased. Names with one address are one chain
    role: Role | None = None  # in a message's header
    quoted: bool = False  # in a message that the document quotes or forwards
    passage: int | None = None  # in e-mail: a hash of its place, the same wherever it is quoted
    antecedent: "MentionSpan | None" = None  # a name whose chain it joins whatever else fits
    form: str = ""  # as written, in natural order
    words: tuple[str, ...] = ()  # folded, without article or legal form
    stems: tuple[str, ...] = ()  # the words, without their inflection
    key: str = ""  # the stems as one string
    pieces: tuple[str, ...] = ()  # the stems, with "Calif." spelled out; in Chinese, characters
    legal_form: str = ""  # folded: "ltd", "bv"
    placed: bool = False  # a preposition or a region shows it to be a place's
    titled: bool = False  # a title or a role shows it to be a person's
    titles: tuple[str, ...] = ()  # its titles and offices, folded
    courtesy: str | None = None  # the title that tells a family apart: "mr", "mrs", "miss"
    stated: "MentionSpan | None" = None  # another name that the text says is its entity's
    gender: str | None = None  # from such a title or role, or from a full name's given name
    relative: bool = False  # brought in as somebody's wife, son and so on
    roles: dict[str, Kind | None] = field(default_factory=dict)  # with the kind that each implies
    qualifiers: list["MentionSpan"] = field(default_factory=list)
    country: str = ""  # that an adjective before its role stands for: "Peru" of "Peruvian judge"
    phrases: list[str] = field(default_factory=list)
    region: "MentionSpan | None" = None  # "Illinois" of "Springfield, Illinois"
    gloss: "MentionSpan | None" = None  # the name in brackets right after it

    @property
    def label(self) -> Kind | None:
        return likely_kind(self.kinds)


def overlapped(names: Sequence[MentionSpan], start: int, end: int) -> slice:
    """Where a span falls among names that are in order and do not overlap."""
    first = bisect_right(names, start, key=attrgetter("end"))
    return slice(first, bisect_left(names, end, key=attrgetter("start")))
