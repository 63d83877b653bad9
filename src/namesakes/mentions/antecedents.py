"""The chains that a name could be short for, less those that a title or another name rules out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from namesakes.mentions.span import MentionSpan
from namesakes.mentions.spelling import is_part, is_short
from namesakes.names.matcher import COMPATIBLE, match_probability
from namesakes.names.parse import full_names, parse_name
from namesakes.resources.wordlists import table
from namesakes.text.normalize import acronym, is_acronym, tokens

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
        kept = [candidate for candidate in found.values() if not self._clashes(group, candidate)]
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
            fits = bool(fuller.titles) and is_short(name, self._lang, "person")
            return 1.0 if fits else None
        spelled = is_part(name, fuller) or (
            name.key in self._acronyms and name.key in initials(fuller)
        )
        if not spelled and min(name.kinds[0], fuller.kinds[0]) < _MAY_BE_PERSON:
            return None
        probability = self._probability(name, fuller)
        return probability if spelled or probability >= COMPATIBLE else None

    def _probability(self, name: MentionSpan, other: MentionSpan) -> float:
        ours, theirs = (parse_name(it.form, self._lang) for it in (name, other))
        return match_probability(ours, theirs, other.label or name.label)

    def _clashes(self, group: Chain, candidate: Candidate) -> bool:
        """Whether their titles, genders or addresses differ, or two full names of people do."""
        name, chain = group[0], candidate.chain
        for fact in ("courtesy", "gender", "address"):
            ours, theirs = (
                {getattr(it, fact) for it in side} - {None, ""} for side in (group, chain)
            )
            if fact == "gender" and not ours and name.words[:1] == candidate.name.words[:1]:
                ours = {table("given_names").get(name.words[0])} - {None}  # Tom, Mrs. Tom Lee
            if ours and theirs and ours.isdisjoint(theirs):
                return True
        if "person" not in (name.label, candidate.name.label) or is_short(
            name, self._lang, "person"
        ):
            return False
        others = {it.key: it for it in chain if not it.stated or it is candidate.name}.values()
        return any(
            self._probability(name, other) < COMPATIBLE
            for other in others
            if not is_short(other, self._lang, "person")
        )
