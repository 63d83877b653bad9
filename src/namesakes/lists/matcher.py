"""The probability that a chain or an entity is each row of a list: record linkage by Bayes' rule.

A row's odds are set against three others who may be behind a name that fits it: a stranger with the
same words, a relative with the same surname, and somebody whose name only looks alike.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from math import exp, log
from operator import mul
from typing import NamedTuple

from rapidfuzz import fuzz, process

from namesakes.kb.entry import Entry
from namesakes.lists.evidence import SAME_EMAIL, WIKIDATA_ID, Clue, Context, Listed, Subject, clues
from namesakes.lists.index import NameIndex
from namesakes.names.matcher import COMPATIBLE, bare_name, is_full, match_probability
from namesakes.names.parse import ACRONYM_RARITY, ParsedName, Word
from namesakes.names.parts import body_parts, personal_parts

SHORT_FORM = 0.3  # the most probability by a short form that the row does not give
_NEAR_MISS = 0.1  # the name matcher's least probability that is weighed at all
_BY_MIDDLE_NAME = 0.45  # the probability of a name that fits once the first given name is left out
_MOST_FOR_SHORT = 4  # rows; a short form that fits more says nothing of any
_GENERATION = re.compile(r"( (?:[JS]r\.?|I{2,3}|IV))( .+)")  # "Jo Jr. Benk", from "Benk, Jo Jr."

# Who else may bear a name that fits, for each listed bearer.
FEWEST_STRANGERS = 200.0  # people with any name, however short the list
_RELATIVES = 3.0  # with its surname
_WITH_OTHER_WORDS = 0.12  # relatives with a name that has a word more or fewer
_NAMESAKES = 0.002  # with the very name, however rare
_INDEPENDENCE = 0.8  # the share of the words' rarities that counts, as names go together
_GIVEN_AS_NAME = 3.0  # the rarity beyond the surname of a lone word that the row gives as a name
_UNIQUE = 6.0  # the rarity that a body's name gains, as it is chosen to be no other's
_UNNAMED = 0.05  # the odds of a row that only an id or an address leads to
_LEAST_SHARE = 0.02  # of a subject's full names that fit

# In the choice among rows.
_OMITTING = -2.0  # the log odds that a row's name is written without some of its words
_DOUBT = 3  # the power of the name matcher's probability


class NameMatch(NamedTuple):
    """How a form fits one of a row's names."""

    form: ParsedName
    listed: ParsedName
    probability: float  # the name matcher's
    personal: bool
    full: bool  # whether neither is a short form
    shared: float  # the rarity of what both have
    beyond_surname: float  # the same without the surname
    more_words: int  # that the listed name has

    @property
    def fit(self) -> float:
        """The log likelihood of the form, by which rows are ranked."""
        return self.shared + _OMITTING * (self.more_words > 0) + _DOUBT * log(self.probability)

    def odds(self, strangers: float, unlisted: float) -> float:
        """`unlisted` is the share of the pile's people that the list lacks."""
        others = _NAMESAKES + (1 - self.probability) / self.probability
        if not self.personal:
            return 1 / (others + strangers * exp(-_INDEPENDENCE * self.shared - _UNIQUE))
        relatives = _RELATIVES * exp(-_INDEPENDENCE * self.beyond_surname)
        relatives += _WITH_OTHER_WORDS * (self.more_words != 0)
        return 1 / (others + strangers * exp(-_INDEPENDENCE * self.shared) + unlisted * relatives)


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
    name_odds: float  # by the name alone

    @property
    def is_named(self) -> bool:
        """Whether a full name or an e-mail address leads to the row."""
        return self.candidate.is_full or _has_address(self.clues)


def _partner(word: Word, others: Sequence[Word]) -> Word:
    """The likeliest of the words of a name that is known to align with this word's."""
    if same := [other for other in others if other.letters == word.letters]:
        return same[0]
    whole = {other: other.letters for other in others if other.text[1:]}
    initials = [it for it in others if it not in whole and it.letters[0] == word.letters[0]]
    best = process.extractOne(word.letters, whole, scorer=fuzz.ratio, score_cutoff=60)
    return best[2] if best else initials[0] if initials else word


def _shared(form: ParsedName, listed: ParsedName, personal: bool) -> tuple[float, float, int]:
    """The last three fields of a NameMatch."""
    ours, theirs = map(personal_parts if personal else body_parts, (form, listed))
    if form.han != listed.han and not personal:
        return min(form.rarity, listed.rarity), 0, 0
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
    more_words = len(theirs.words) + len(theirs.numbers) - len(ours.words) - len(ours.numbers)
    return sum(rarities) + numbers, sum(rarities[:-1]) + numbers, more_words


@lru_cache(maxsize=1 << 17)
def _compared(form: ParsedName, text: str, kind: str | None) -> NameMatch | None:
    personal = kind == "person"
    listed = bare_name(_GENERATION.sub(r"\2\1", text) if personal else text)
    same = form.tokens == listed.tokens
    probability = 1.0 if same else match_probability(form, listed, kind)
    if probability < _BY_MIDDLE_NAME and personal and len(listed.words) > len(form.words) > 1:
        later = bare_name(listed.written.partition(" ")[2])
        probability = max(probability, _BY_MIDDLE_NAME * match_probability(form, later, kind))
    if probability < _NEAR_MISS:
        return None
    full = (is_full(form, kind) and is_full(listed, kind)) or (same and not personal)
    shared, beyond_surname, more_words = _shared(form, listed, personal)
    beyond_surname = max(beyond_surname, _GIVEN_AS_NAME * same)
    return NameMatch(form, listed, probability, personal, full, shared, beyond_surname, more_words)


class ListMatcher:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self._names = [name for entry in entries for name in (entry.name, *entry.aliases)]
        self._rows = [row for row, it in enumerate(entries) for _ in range(1 + len(it.aliases))]
        self._index = NameIndex(self._names)
        self.listed = lru_cache(maxsize=1 << 15)(lambda row: Listed(entries[row]))
        self._identified = defaultdict(list)  # rows, by Wikidata id and by e-mail address
        for row, entry in enumerate(entries):
            if WIKIDATA_ID.fullmatch(entry.id):
                self._identified[entry.id].append(row)
            for email in Listed(entry).emails if "@" in (entry.text or "") else ():
                self._identified[email].append(row)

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
            for key in (*subject.emails, subject.kb or ""):
                found = {row: [] for row in self._identified.get(key, ())} | found
            yield _summed(subject, found) if found else []

    def _matches(
        self, form: ParsedName, places: list[int], kind: str | None
    ) -> Iterator[tuple[int, NameMatch]]:
        rows, names = self._rows, self._names
        if len(form.words) == 1 and len({rows[at] for at in places}) > _MOST_FOR_SHORT:
            alone = [at for at in places if " " not in names[at]]
            places = places if form.han or kind != "person" else alone
        for at in places:
            row = rows[at]
            if match := _compared(form, names[at], self._kind(row, kind)):
                yield row, match

    def _kind(self, row: int, kind: str | None) -> str | None:
        """That of the comparison: the stated one, or a person's if either side suggests it."""
        if (stated := self.entries[row].kind) or kind == "person":
            return stated or kind
        guessed = self.listed(row).kind
        return guessed if guessed == "person" else kind or guessed

    def weigh(
        self, subject: Subject, found: Sequence[Candidate], context: Context, strangers: float
    ) -> list[Match]:
        """The candidates, the likeliest first. Their probabilities sum to less than 1."""
        rows = (self.listed(it.row) for it in found)
        evidence = [list(clues(row, subject, context)) for row in rows]
        weights = [
            sum(clue.weight for clue in own) + log(it.share)
            for it, own in zip(found, evidence, strict=True)
        ]
        unlisted = strangers / (strangers + len(self.entries))
        by_name = [it.names[0].odds(strangers, unlisted) if it.names else _UNNAMED for it in found]
        odds = sum(map(mul, by_name, map(exp, weights)))
        fits = [
            weight + (it.names[0].fit if it.names else 0)
            for it, weight in zip(found, weights, strict=True)
        ]
        shares = [exp(fit - max(fits)) for fit in fits]
        scale = odds / (1 + odds) / sum(shares)
        matches = [
            Match(it, min(scale * share, _most(it, own)), own, name_odds)
            for it, share, own, name_odds in zip(found, shares, evidence, by_name, strict=True)
        ]
        return sorted(matches, key=lambda it: (-it.probability, self.entries[it.candidate.row].id))


def _most(candidate: Candidate, found: Sequence[Clue]) -> float:
    """A surname alone puts nobody on the list, unless the row gives it as a name."""
    named = any(it.full or it.form.tokens == it.listed.tokens for it in candidate.names)
    return 1 if named or _has_address(found) else SHORT_FORM


def _has_address(found: Sequence[Clue]) -> bool:
    return any(clue.weight >= SAME_EMAIL for clue in found)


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
