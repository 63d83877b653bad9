"""The chains that a name could be short for, less those that a title or another name rules out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from namesakes.mentions.span import MentionSpan
from namesakes.mentions.spelling import is_part, is_short
from namesakes.mentions.titles import is_wife
from namesakes.names.matcher import COMPATIBLE, match_probability
from namesakes.names.parse import full_names, parse_name
from namesakes.text.normalize import acronym, has_han, is_acronym, tokens

_MOST_READ, _MOST_CANDIDATES = 200, 12  # of the names that share a word with one
_LONGEST_NAME = 24  # words, or Chinese characters
_MAY_BE_PERSON = 0.25

Chain = list[MentionSpan]


class Candidate(NamedTuple):
    chain: Chain
    name: MentionSpan  # its fullest that fits
    match: float  # the matcher's probability for that name


def initials(name: MentionSpan) -> set[str]:
    """A name's acronyms, with and without its small words and legal form."""
    if len(name.words) < 2:
        return set()
    every = "".join([word[0] for word in name.words])
    return {every, acronym(list(name.words)), acronym(tokens(name.form))}


class ChainIndex:
    """A document's chains so far, under their names' pieces and acronyms."""

    def __init__(self, lang: str, groups: Sequence[Chain]) -> None:
        self._lang = lang
        self._acronyms = {group[0].key for group in groups if is_acronym(group[0].form)}
        self._filed: dict[str, list[tuple[Chain, MentionSpan]]] = defaultdict(list)

    def add(self, chain: Chain, names: Chain) -> None:
        """Extend a chain, which may be new."""
        chain += names
        for name in {name.key: name for name in reversed(names)}.values():
            if "@" not in name.form and len(name.pieces) <= _LONGEST_NAME:
                acronyms = self._acronyms and self._acronyms & initials(name)
                for key in {*name.pieces, *acronyms}:
                    self._filed[key].append((chain, name))

    def candidates(self, group: Chain) -> tuple[list[Candidate], int]:
        """A group's possible antecedents, and how many others bear its name but cannot be it."""
        name = group[0]
        found: dict[int, Candidate] = {}
        for chain, fuller in self._sharing(name):
            if id(chain) not in found and (match := self._match(name, fuller)) is not None:
                found[id(chain)] = Candidate(chain, fuller, match)
                if len(found) == _MOST_CANDIDATES:
                    break
        fitting = (it for it in found.values() if not _clashes(group, it))
        kept = [it for it in fitting if not self._is_incompatible(name, it)]
        return kept, len(found) - len(kept)

    def _sharing(self, name: MentionSpan) -> Iterator[tuple[Chain, MentionSpan]]:
        """The names filed under a person's surname or nickname, or a body's rarest piece."""
        if not name.pieces or "@" in name.form:
            return
        if name.kinds[0] < _MAY_BE_PERSON:
            keys = [min(name.pieces, key=lambda piece: len(self._filed.get(piece, ())))]
        elif len(name.pieces) == 1:
            keys = [name.pieces[0], *sorted(full_names(name.key))]
        else:
            keys = [max(reversed(name.pieces), key=lambda piece: len(piece) > 1)]
        for key in keys + [name.key] * (name.key in self._acronyms):
            yield from self._filed.get(key, ())[:_MOST_READ]

    def _match(self, name: MentionSpan, fuller: MentionSpan) -> float | None:
        """The matcher's probability, or None if the one name cannot stand for the other."""
        if name.key == fuller.key:  # only a short name's titles part it from its equals
            return 1.0 if fuller.titles and self._is_short(name) else None
        spelled = is_part(name, fuller) or name.key in self._acronyms & initials(fuller)
        personal = min(name.kinds[0], fuller.kinds[0]) >= _MAY_BE_PERSON
        if not spelled and (not personal or (has_han(name.form) and len(name.words) == 1)):
            return None
        probability = self._probability(name, fuller)
        return probability if spelled or probability >= COMPATIBLE else None

    def _probability(self, name: MentionSpan, other: MentionSpan) -> float:
        ours, theirs = (parse_name(it.form, self._lang) for it in (name, other))
        return match_probability(ours, theirs, other.label or name.label)

    def _is_incompatible(self, name: MentionSpan, candidate: Candidate) -> bool:
        """Whether a person's full name cannot go with one in the chain that is no stated alias."""
        if "person" not in (name.label, candidate.name.label) or self._is_short(name):
            return False
        others = {it.key: it for it in candidate.chain if not it.stated or it is candidate.name}
        full = (other for other in others.values() if not self._is_short(other))
        return any(self._probability(name, other) < COMPATIBLE for other in full)

    def _is_short(self, name: MentionSpan) -> bool:
        return is_short(name, self._lang, "person")


def _clashes(group: Chain, candidate: Candidate) -> bool:
    """Whether their courtesy titles, genders or addresses differ."""
    first = group[0].words[:1]
    for fact in map(attrgetter, ("courtesy", "gender", "address")):
        ours, theirs = (set(filter(None, map(fact, side))) for side in (group, candidate.chain))
        if ours and theirs and ours.isdisjoint(theirs):
            return True
    his = bool(first) and first == candidate.name.words[:1] and is_wife(candidate.name)
    return his and not is_wife(group[0])  # Tom is not Mrs. Tom Lee
