"""The probability that a chain or an entity is each row of a list: record linkage by Bayes' rule.

A row's odds are set against three others who may be behind a name that fits it: a stranger with the
same words, a relative with the same surname, and somebody whose name only looks alike.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from math import exp, log
from typing import NamedTuple

from rapidfuzz import fuzz, process

from namesakes.kb.entry import Entry
from namesakes.lists.evidence import SAME_EMAIL, Clue, Context, Listed, clues
from namesakes.lists.index import NameIndex
from namesakes.names.matcher import COMPATIBLE, bare_name, is_full, match_probability
from namesakes.names.parse import ACRONYM_RARITY, ParsedName, Word
from namesakes.names.parts import body_parts, personal_parts

FEWEST_STRANGERS = 1000.0  # for each listed person in a pile, however short the list
SHORT_FORM = 0.3  # the most probability of a person by a short form that the row does not give
_NEAR_MISS = 0.1  # the name matcher's least probability that is weighed at all
_MOST_FOR_SHORT = 4  # rows; a short form that fits more says nothing of any
_RELATIVES = 1.0  # for each listed person
_UNIQUE = 6.0  # the rarity that a body's name gains, as it is chosen to be no other's
_OMITTING = log(0.5)  # that a row's name is written without some of its words
_DOUBT = 3  # the power of the name matcher's probability, in the choice among rows
_LEAST_SHARE = 0.02  # of a subject's full names that fit


class Subject(NamedTuple):
    """A chain or an entity."""

    forms: Mapping[ParsedName, int]  # with their counts, the commonest or fullest first
    kind: str | None
    emails: Sequence[str] = ()


class NameMatch(NamedTuple):
    """How a form fits one of a row's names."""

    form: ParsedName
    listed: ParsedName
    probability: float  # the name matcher's
    personal: bool
    full: bool  # whether neither is a short form
    shared: float  # the rarity of what both have
    beyond_surname: float  # the same without the surname
    omitting: bool

    @property
    def fit(self) -> float:
        """The log likelihood of the form, by which rows are ranked."""
        return self.shared + _OMITTING * self.omitting + _DOUBT * log(self.probability)

    def odds(self, strangers: float) -> float:
        others = (1 - self.probability) / self.probability
        if self.personal:
            others += strangers * exp(-self.shared) + _RELATIVES * exp(-self.beyond_surname)
        else:
            others += strangers * exp(-self.shared - _UNIQUE)
        return 1 / (others + 1e-3)


class Candidate(NamedTuple):
    row: int
    names: list[NameMatch]  # the best first; none if only an e-mail address is shared
    share: float  # of the subject's full names, by their counts, that fit the row

    @property
    def is_full(self) -> bool:
        """Whether a full name matches."""
        return any(it.full and it.probability >= COMPATIBLE for it in self.names)


class Match(NamedTuple):
    candidate: Candidate
    probability: float
    clues: list[Clue]


def _partner(word: Word, others: Sequence[Word]) -> Word:
    """The likeliest of the words of a name that is known to align with this word's."""
    if same := [other for other in others if other.letters == word.letters]:
        return same[0]
    whole = {other: other.letters for other in others if other.text[1:]}
    initials = [it for it in others if it not in whole and it.letters[0] == word.letters[0]]
    best = process.extractOne(word.letters, whole, scorer=fuzz.ratio, score_cutoff=60)
    return best[2] if best else initials[0] if initials else word


def _shared(form: ParsedName, listed: ParsedName, personal: bool) -> tuple[float, float, bool]:
    """The last three fields of a NameMatch."""
    ours, theirs = map(personal_parts if personal else body_parts, (form, listed))
    if form.han != listed.han and not personal:
        return min(form.rarity, listed.rarity), 0, False
    short, long = sorted((ours, theirs), key=lambda it: (len(it.words), it.lang == "zh"))
    rarities = [
        ACRONYM_RARITY
        if word.text.isalpha() and min(len(word.letters), len(other.letters)) == 1
        else min(word.rarity, other.rarity)
        for word in short.words
        for other in [_partner(word, long.words) if form.han == listed.han else word]
        if word.text not in short.particles
    ] or [0.0]
    numbers = ACRONYM_RARITY * len({*ours.numbers} & {*theirs.numbers})
    omitting = len(ours.words) + len(ours.numbers) < len(theirs.words) + len(theirs.numbers)
    return sum(rarities) + numbers, sum(rarities[:-1]) + numbers, omitting


@lru_cache(maxsize=1 << 17)
def _compared(form: ParsedName, text: str, kind: str | None) -> NameMatch | None:
    listed = bare_name(text)
    same = form.tokens == listed.tokens
    probability = 1.0 if same else match_probability(form, listed, kind)
    if probability < _NEAR_MISS:
        return None
    personal = kind == "person"
    full = (is_full(form, kind) and is_full(listed, kind)) or (same and not personal)
    return NameMatch(form, listed, probability, personal, full, *_shared(form, listed, personal))


class ListMatcher:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self._names = [name for entry in entries for name in (entry.name, *entry.aliases)]
        self._rows = [row for row, it in enumerate(entries) for _ in range(1 + len(it.aliases))]
        self._index = NameIndex(self._names)
        self.listed = lru_cache(maxsize=1 << 15)(lambda row: Listed(entries[row]))
        self._by_email = defaultdict(list)
        for row, entry in enumerate(entries):
            for email in self.listed(row).emails if "@" in (entry.text or "") else ():
                self._by_email[email].append(row)

    @property
    def strangers(self) -> float:
        """How many people stand behind each listed one, if half of a pile's are listed."""
        return max(len(self.entries), FEWEST_STRANGERS)

    def candidates(self, subjects: Sequence[Subject]) -> Iterator[list[Candidate]]:
        """For each subject, the rows that one of its names or addresses fits."""
        forms = list({form: None for it in subjects for form in it.forms})
        places = dict(zip(forms, self._index.candidates(forms), strict=True))
        for subject in subjects:
            found: dict[int, list[NameMatch]] = {}
            for form in subject.forms:
                for row, match in self._matches(form, places[form], subject.kind):
                    found.setdefault(row, []).append(match)
            for email in subject.emails:
                found = {row: [] for row in self._by_email.get(email, ())} | found
            yield _summed(subject, found) if found else []

    def _matches(
        self, form: ParsedName, places: list[int], kind: str | None
    ) -> Iterator[tuple[int, NameMatch]]:
        rows, names = self._rows, self._names
        if len({rows[at] for at in places}) > _MOST_FOR_SHORT and len(form.words) == 1:
            alone = [at for at in places if " " not in names[at]]
            places = places if form.han or kind != "person" else alone
        for at in places:
            row = rows[at]
            own = self.entries[row].kind or kind or self.listed(row).kind
            if match := _compared(form, names[at], own):
                yield row, match

    def weigh(
        self, subject: Subject, found: Sequence[Candidate], context: Context, strangers: float
    ) -> list[Match]:
        """The candidates with their probabilities, the likeliest first. These sum to less than 1."""
        evidence = [list(clues(self.listed(it.row), subject.kind, context)) for it in found]
        odds, fits = [], []
        for candidate, own in zip(found, evidence, strict=True):
            weight = sum(clue.weight for clue in own) + log(candidate.share)
            name = next(iter(candidate.names), None)
            odds.append(exp(weight) * (name.odds(strangers) if name else _LEAST_SHARE))
            fits.append(weight + (name.fit if name else 0))
        listed, best = sum(odds) / (1 + sum(odds)), max(fits)
        shares = [exp(fit - best) for fit in fits]
        matches = [
            Match(it, min(listed * share / sum(shares), _most(it, own)), own)
            for it, share, own in zip(found, shares, evidence, strict=True)
        ]
        return sorted(matches, key=lambda it: (-it.probability, self.entries[it.candidate.row].id))


def _most(candidate: Candidate, found: Sequence[Clue]) -> float:
    """A surname alone puts nobody on the list, unless the row gives it as a name."""
    if any(clue.weight >= SAME_EMAIL for clue in found):
        return 1
    named = any(it.full or it.form.tokens == it.listed.tokens for it in candidate.names)
    return 1 if named else SHORT_FORM


def _summed(subject: Subject, found: Mapping[int, list[NameMatch]]) -> list[Candidate]:
    """Another full name of the subject speaks against a row, and a short form not at all."""
    forms = subject.forms.items()
    full = {form: count for form, count in forms if len(forms) > 1 and is_full(form, subject.kind)}
    candidates = []
    for row, names in found.items():
        names.sort(key=lambda it: (not it.full, -it.fit))
        fitting = sum(full.get(form, 0) for form in {it.form for it in names})
        share = fitting / sum(full.values()) if full and names else 1
        if share or names[0].form.tokens == names[0].listed.tokens:
            candidates.append(Candidate(row, names, max(share, _LEAST_SHARE)))
    return candidates
