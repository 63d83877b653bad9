"""Counts the words of people's names, and learns nicknames from titles and leads.

The article "Bill Evans" opens with "William John Evans (1929-1980) was", which shows what Bill is
short for. No article on a John opens with Jonathan, whatever lists of nicknames say.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from math import nan
from pathlib import Path
from typing import NamedTuple

import numpy as np
from nicknames import NickNamer

from namesakes.kb.entry import Entry
from namesakes.kb.entry_types import classify
from namesakes.kb.keys import unqualified
from namesakes.ml.weights import save_weights
from namesakes.resources.lexicon import Table
from namesakes.resources.personal_names import WordUse
from namesakes.resources.wordlists import choices, table, words
from namesakes.text.normalize import latin, tokens

_OPENING = re.compile(r"([^(),;\[\d]{5,70}?(?:, [JS]r\.)?)(?: ?[(,\[]| is | was )")
_QUOTED = re.compile(r' ["“][^"”]*["”]')
_LEAST_SHARE = 0.015  # of a nickname's bearers, who must have the formal name
_LISTED, _OWN_SHARE = 0.6, 0.25  # the bearers that a list counts as, and the share for our own list
_SPELLING_SHARE = 0.09  # another spelling counts as a rare formal name, in both directions
_FEWEST, _MANY = 3, 20  # bearers: for a share, and to make a name formal


class Person(NamedTuple):
    name: str  # the title
    full_name: str | None  # as the lead opens
    female: bool | None


def folded_words(name: str) -> list[str]:
    """A name's words in Latin letters, without titles and what follows a name."""
    found = [latin(word) for word in tokens(_QUOTED.sub("", name))]
    while found and (found[0] in words("titles", "en") or found[0] in words("personal_titles")):
        del found[0]
    after = words("personal_suffixes"), table("generations")
    return [word for word in found if word and not any(word in listed for listed in after)]


def person_of(entry: Entry) -> Person | None:
    """The person of an entry, if their title is a plain name of two to four words."""
    name = unqualified(entry.name)
    parts = name.split()
    plain = all(x[0].isupper() or x.partition("-")[0] in words("personal_particles") for x in parts)
    if not (plain and 1 < len(parts) < 5) or {"of", "the", "The"}.intersection(parts):
        return None
    if classify(entry)[0] != "person" or len(own := folded_words(name)) < 2:
        return None
    lead = (entry.text or "")[:600].replace("_'", "").replace("_", "")
    opening = _OPENING.match(lead)
    full = opening[1] if opening and own[-1] in folded_words(opening[1])[1:] else None
    gender = next(filter(None, map(table("pronouns", "en").get, lead.lower().split())), None)
    return Person(name, full, gender == "female" if gender else None)


def _share(marks: Sequence[bool]) -> float:
    return sum(marks) / len(marks) if len(marks) >= _FEWEST else nan


def _uses(people: Iterable[Person]) -> dict[str, int]:
    """A word that one person has is left out, so that in training too some names are unknown."""
    given, surnames = Counter[str](), Counter[str]()
    women, doubled = defaultdict(list), defaultdict(list)
    for person in people:
        own, full = folded_words(person.name), folded_words(person.full_name or "")
        given.update({own[0], *full[:1]})
        surnames[own[-1]] += 1
        if person.female is not None:
            for word in {own[0], *full[:1]}:
                women[word].append(person.female)
        if len(full) > 2:
            for word in set(full):
                doubled[word].append(full[-1] not in own)
    uses = {
        word: WordUse(
            *(max(counts[word].bit_length() - 1, 0) for counts in (given, surnames)),
            *(_share(marks[word]) for marks in (women, doubled)),
        ).code()
        for word in sorted({*given, *surnames, *doubled})
    }
    return {word: code for word, code in uses.items() if code}


def _may_shorten(short: str, formal: str) -> bool:
    """Whether a nickname starts with some letters of the name, as Tina and Etty do."""
    return short[:2] in formal or short[1:3] in formal


def _formal_names(
    people: Iterable[Person], listed: Mapping[str, Set[str]]
) -> dict[str, Counter[str]]:
    """For each given name in titles, those that the leads open with."""
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for person in people:
        own, full = folded_words(person.name), folded_words(person.full_name or "")
        by_middle_name = not {own[0], *listed.get(own[0], ())}.isdisjoint(full[1:])
        if len(full) > 1 and not by_middle_name and full[0] not in own[1:]:
            seen[own[0]][full[0]] += 1
    return seen


def _nickname_share(short: str, formal: str, counts: Counter[str], is_listed: bool) -> float:
    """A name that many bear in full, or that is unlike the other, needs more than a list's word."""
    if counts[short] >= _MANY and counts[formal] < 2:
        return 0
    if not counts.total() and not _may_shorten(short, formal):
        return 0
    return (counts[formal] + (_LISTED if is_listed else -2)) / (counts.total() + 4)


def _nicknames(people: Iterable[Person]) -> Iterator[tuple[str, str, float]]:
    """Each nickname and formal name, with the share of the former's bearers who have the latter."""
    listed, ours = NickNamer().canonical_lookup, defaultdict(set)
    seen = _formal_names(people, listed)
    for formal, familiar in choices("nicknames", "mul").items():
        for short in familiar:
            ours[short].add(formal)
    spellings = {x: group.split() for group in words("given_name_spellings") for x in group.split()}
    for name, group in sorted(spellings.items()):
        yield from ((name, other, _SPELLING_SHARE) for other in group if other != name)
    for short in sorted({*seen, *listed, *ours}):
        offered = {*seen[short], *listed.get(short, ()), *ours[short]}
        for formal in sorted(offered - {short, *spellings.get(short, ())}):
            share = _nickname_share(short, formal, seen[short], formal in listed.get(short, ()))
            share = max(share, _OWN_SHARE * (formal in ours[short]))
            if share >= _LEAST_SHARE and min(len(short), len(formal)) > 1:
                yield short, formal, share


def train_personal_names(entries: Iterable[Entry], out: Path) -> None:
    people = list(filter(None, map(person_of, entries)))
    found = list(_nicknames(people))
    nicknames = {
        "nicknames": np.array([row[:2] for row in found], str),
        "nickname_shares": np.array([row[2] for row in found], np.float16),
    }
    save_weights(out, Table.to_arrays("uses", _uses(people)) | nicknames)
