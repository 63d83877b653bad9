"""Counts the words of people's names, and learns nicknames from titles and leads.

The article "Bill Evans" opens with "William John Evans (1929-1980) was", which shows what Bill is
short for. No article on a John opens with Jonathan, whatever lists of nicknames say.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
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
_FEWEST = 3  # bearers, for a share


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


def _nicknames(people: Iterable[Person]) -> Iterator[tuple[str, str, float]]:
    """Each nickname and formal name, with the share of the former's bearers who have the latter."""
    listed, ours = NickNamer().canonical_lookup, defaultdict(set)
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for person in people:
        own, full = folded_words(person.name), folded_words(person.full_name or "")
        by_middle_name = not {own[0], *listed.get(own[0], ())}.isdisjoint(full[1:])
        if len(full) > 1 and not by_middle_name and full[0] not in own[1:]:
            seen[own[0]][full[0]] += 1
    for formal, familiar in choices("nicknames", "mul").items():
        for short in familiar:
            ours[short].add(formal)
    spellings = {x: group.split() for group in words("given_name_spellings") for x in group.split()}
    for name, group in sorted(spellings.items()):
        yield from ((name, other, _SPELLING_SHARE) for other in group if other != name)
    for short in sorted({*seen, *listed, *ours}):
        counts = seen[short]
        for formal in sorted(
            {*counts, *listed.get(short, ()), *ours[short]} - {short, *spellings.get(short, ())}
        ):
            is_listed = formal in listed.get(short, ())
            count = counts[formal] + _LISTED if is_listed else counts[formal] - 2
            share = max(count / (counts.total() + 4), _OWN_SHARE * (formal in ours[short]))
            # A name that many bear in full is a nickname only on more than a list's word.
            unproven = counts[short] >= 20 and counts[formal] < 2
            unproven |= not counts.total() and is_listed and not _may_shorten(short, formal)
            if (
                share >= _LEAST_SHARE
                and (formal in ours[short] or not unproven)
                and min(len(short), len(formal)) > 1
            ):
                yield short, formal, share


def train_personal_names(entries: Iterable[Entry], out: Path) -> None:
    people = list(filter(None, map(person_of, entries)))
    found = list(_nicknames(people))
    nicknames = {
        "nicknames": np.array([row[:2] for row in found], str),
        "nickname_shares": np.array([row[2] for row in found], np.float16),
    }
    save_weights(out, Table.to_arrays("uses", _uses(people)) | nicknames)
