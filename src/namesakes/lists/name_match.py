"""How a name in the documents fits a listed name. It takes text, so that workers can do it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from rapidfuzz import fuzz, process

from namesakes.names.matcher import bare_name, is_full, match_probability
from namesakes.names.parse import ACRONYM_RARITY, ParsedName, Word, parse_name
from namesakes.names.parts import body_parts, personal_parts

_NEAR_MISS = 0.1  # the name matcher's least probability that is weighed at all
_BY_MIDDLE_NAME = 0.45  # the probability of a name that fits once the first given name is left out
_GIVEN_AS_NAME = 3.0  # the rarity beyond the surname of a lone word that the row gives as a name
_GENERATION = re.compile(r"( (?:[JS]r\.?|I{2,3}|IV))( .+)")  # "Jo Jr. Benk", from "Benk, Jo Jr."

NamePair = tuple[str, str, str, str | None]  # a form, its language, a listed name and their kind
Variation = Literal["same", "shorter", "longer", "respelled"]  # of a form, from the listed name


class NameMatch(NamedTuple):
    form: str
    listed: str
    same: bool  # whether they have the same words
    probability: float  # the name matcher's
    personal: bool
    full: bool  # whether neither is a short form
    shared: float  # the rarity of what both have
    beyond_surname: float  # the same without the surname
    more_words: int  # that the listed name has
    surname: str  # the form's
    variation: Variation


def surname_of(name: ParsedName) -> str:
    """Empty for a name of one word."""
    return name.words[-1].text if name.words[1:] else ""


def name_matches(pairs: Sequence[NamePair]) -> list[NameMatch | None]:
    return [_compared(*pair) for pair in pairs]


@lru_cache(maxsize=1 << 17)
def _compared(written: str, lang: str, text: str, kind: str | None) -> NameMatch | None:
    form, personal = parse_name(written, lang), kind == "person"
    listed = bare_name(_GENERATION.sub(r"\2\1", text) if personal else text)
    same = form.tokens == listed.tokens
    probability = 1.0 if same else match_probability(form, listed, kind)
    if 0 < probability < _BY_MIDDLE_NAME and personal and len(listed.words) > len(form.words) > 1:
        later = bare_name(listed.written.partition(" ")[2])
        probability = max(probability, _BY_MIDDLE_NAME * match_probability(form, later, kind))
    if probability < _NEAR_MISS:
        return None
    full = (is_full(form, kind) and is_full(listed, kind)) or (same and not personal)
    shared, beyond_surname, more_words = _shared(form, listed, personal)
    return NameMatch(
        *(written, listed.original, same, probability, personal, full),
        *(shared, max(beyond_surname, _GIVEN_AS_NAME * same), more_words),
        *(surname_of(form), _variation(form, listed, more_words)),
    )


def _variation(form: ParsedName, listed: ParsedName, more_words: int) -> Variation:
    """Another order or another script is none."""
    if more_words:
        return "shorter" if more_words > 0 else "longer"
    same = sorted(form.tokens) == sorted(listed.tokens)
    return "same" if same or form.text.isascii() != listed.text.isascii() else "respelled"


def _partner(word: Word, others: Sequence[Word]) -> Word:
    """The likeliest of the words of a name that is known to align with this word's."""
    if same := [other for other in others if other.letters == word.letters]:
        return same[0]
    whole = {other: other.letters for other in others if other.text[1:]}
    initials = [it for it in others if it not in whole and it.letters[0] == word.letters[0]]
    best = process.extractOne(word.letters, whole, scorer=fuzz.ratio, score_cutoff=60)
    return best[2] if best else initials[0] if initials else word


def _shared(form: ParsedName, listed: ParsedName, personal: bool) -> tuple[float, float, int]:
    """The `shared`, `beyond_surname` and `more_words` of a NameMatch."""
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
