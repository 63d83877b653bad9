"""The probability that a chain or an entity is each row of a list: record linkage by Bayes' rule.

A row's odds are set against three others who may be behind a name that fits it: a stranger with the
same words, a relative with the same surname, and somebody whose name only looks alike.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import tee
from math import exp, log, prod
from typing import NamedTuple

from namesakes._util.batches import batches
from namesakes._util.workers import Pool
from namesakes.kb.entry import Entry
from namesakes.lists.evidence import SAME_EMAIL, WIKIDATA_ID, Clue, Context, Listed, Subject, clues
from namesakes.lists.index import NameIndex
from namesakes.lists.name_match import NameMatch, NamePair, name_matches
from namesakes.lists.priors import INDEPENDENCE, Priors
from namesakes.names.matcher import COMPATIBLE, is_full
from namesakes.names.parse import ParsedName

SHORT_FORM = 0.3  # the most probability by a short form that the row does not give
_MOST_FOR_SHORT = 4  # rows; a short form that fits more says nothing of any
_PAIRS_IN_A_TASK, _TASKS_AHEAD = 1000, 50

# Who else may bear a name that fits, for each listed bearer.
_RELATIVES = 3.0  # with its surname, beyond those that the collection shows
_NAMED_AFTER = 0.005  # the chance that a relative has the same given names, however rare
_WITH_OTHER_WORDS = 0.12  # relatives with a name that has a word more or fewer
_NAMESAKES = 0.002  # with the very name, however rare
_UNIQUE = 6.0  # the rarity that a body's name gains, as it is chosen to be no other's
_UNNAMED = 0.05  # the odds of a row that only an id or an address leads to
_LEAST_SHARE = 0.02  # of a subject's full names that fit

# In the choice among rows.
_VARYING = -2.0  # the log odds that a row's name is written otherwise
_DOUBT = 3  # the power of the name matcher's probability

Asked = tuple[ParsedName, str | None]  # a form, and the kind of its subject


def _fit(name: NameMatch) -> float:
    """The log likelihood of the form, by which rows are ranked."""
    return name.shared + _VARYING * (not name.same) + _DOUBT * log(name.probability)


def _odds(name: NameMatch, priors: Priors, unlisted: float) -> float:
    """`unlisted` is the share of the collection's people that the list lacks."""
    others = _NAMESAKES + (1 - name.probability) / name.probability
    if not name.personal:
        return 1 / (others + priors.strangers * exp(-INDEPENDENCE * name.shared - _UNIQUE))
    family = priors.relatives.get(name.surname, 0)
    relatives = (_RELATIVES + family) * exp(-INDEPENDENCE * name.beyond_surname)
    relatives += _NAMED_AFTER * family + _WITH_OTHER_WORDS * (name.more_words != 0)
    return 1 / (others + priors.strangers * exp(-INDEPENDENCE * name.shared) + unlisted * relatives)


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
    usualness: float  # of the way in which the name varies

    @property
    def is_named(self) -> bool:
        """Whether a full name or an e-mail address leads to the row."""
        return self.candidate.is_full or _has_address(self.clues)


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

    def candidates(
        self, subjects: Sequence[Subject], workers: int = 1
    ) -> Iterator[list[Candidate]]:
        """For each subject, the rows that one of its names or addresses fits."""
        asked = {(form, it.kind): None for it in subjects for form in it.forms}
        fitting = self._fitting([*asked], workers)
        for subject in subjects:
            found: dict[int, list[NameMatch]] = {}
            for form in subject.forms:
                for row, match in fitting.get((form, subject.kind), ()):
                    found.setdefault(row, []).append(match)
            for key in (*subject.emails, subject.kb or ""):
                found = {row: [] for row in self._identified.get(key, ())} | found
            yield _summed(subject, found) if found else []

    def _fitting(
        self, asked: list[Asked], workers: int
    ) -> dict[Asked, list[tuple[int, NameMatch]]]:
        """Workers compare the pairs, while this process finds more."""
        ours, theirs = tee(batches(self._pairs(asked), _PAIRS_IN_A_TASK))
        found = defaultdict(list)
        with Pool(workers) as pool:
            tasks = ([pair for _, _, pair in some] for some in theirs)
            compared = pool.map(name_matches, tasks, _TASKS_AHEAD)
            for matches, some in zip(compared, ours, strict=True):
                for (key, row, _), match in zip(some, matches, strict=True):
                    if match:
                        found[key].append((row, match))
        return found

    def _pairs(self, asked: list[Asked]) -> Iterator[tuple[Asked, int, NamePair]]:
        rows, names = self._rows, self._names
        for key, places in zip(asked, self._index.candidates([f for f, _ in asked]), strict=True):
            form, kind = key
            if len(form.words) == 1 and len({rows[at] for at in places}) > _MOST_FOR_SHORT:
                alone = [at for at in places if " " not in names[at]]
                places = places if form.han or kind != "person" else alone
            for at in places:
                row = rows[at]
                yield key, row, (form.original, form.lang, names[at], self._kind(row, kind))

    def _kind(self, row: int, kind: str | None) -> str | None:
        """That of the comparison: the stated one, or a person's if either side suggests it."""
        if (stated := self.entries[row].kind) or kind == "person":
            return stated or kind
        guessed = self.listed(row).kind
        return guessed if guessed == "person" else kind or guessed

    def weigh(
        self, subject: Subject, found: Sequence[Candidate], context: Context, priors: Priors
    ) -> list[Match]:
        """The candidates, the likeliest first. Their probabilities sum to less than 1."""
        rows = (self.listed(it.row) for it in found)
        evidence = [list(clues(row, subject, context)) for row in rows]
        weights = [
            sum(clue.weight for clue in own) + log(it.share)
            for it, own in zip(found, evidence, strict=True)
        ]
        unlisted = priors.strangers / (priors.strangers + len(self.entries))
        by_name = [_odds(it.names[0], priors, unlisted) if it.names else _UNNAMED for it in found]
        usual = [priors.usualness(it.names[0]) if it.names else 1 for it in found]
        odds = sum(map(prod, zip(by_name, usual, map(exp, weights), strict=True)))
        fits = [
            weight + (_fit(it.names[0]) if it.names else 0)
            for it, weight in zip(found, weights, strict=True)
        ]
        shares = [exp(fit - max(fits)) for fit in fits]
        scale = odds / (1 + odds) / sum(shares)
        matches = [
            Match(it, min(scale * share, _most(it, own)), own, *of_name)
            for it, share, own, *of_name in zip(
                found, shares, evidence, by_name, usual, strict=True
            )
        ]
        return sorted(matches, key=lambda it: (-it.probability, self.entries[it.candidate.row].id))


def _most(candidate: Candidate, found: Sequence[Clue]) -> float:
    """A surname alone puts nobody on the list, unless the row gives it as a name."""
    named = any(it.full or it.same for it in candidate.names)
    return 1 if named or _has_address(found) else SHORT_FORM


def _has_address(found: Sequence[Clue]) -> bool:
    return any(clue.weight >= SAME_EMAIL for clue in found)


def _summed(subject: Subject, found: Mapping[int, list[NameMatch]]) -> list[Candidate]:
    """Another full name of the subject speaks against a row, and a short form not at all."""
    forms = subject.forms.items()
    full = {
        form.original: count
        for form, count in forms
        if len(forms) > 1 and is_full(form, subject.kind)
    }
    candidates = []
    for row, names in found.items():
        names.sort(key=lambda it: (not it.full, -_fit(it)))
        fitting = sum(full.get(form, 0) for form in {it.form for it in names})
        share = fitting / sum(full.values()) if full and names else 1
        if share or names[0].same:
            candidates.append(Candidate(row, names, max(share, _LEAST_SHARE)))
    return candidates
