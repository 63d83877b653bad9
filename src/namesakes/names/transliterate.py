"""Foreign names in Chinese characters: 亨德森 is likely Henderson, and may be Hendersen."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from math import exp

import numpy as np

from namesakes.ml.weights import WEIGHTS, load_weights
from namesakes.names.matches import FARTHEST
from namesakes.names.transliterate_loops import Ints, SpellingModel, beam_search, log_odds
from namesakes.resources.lexicon import character_grades
from namesakes.resources.rarity import UNSEEN, rarity
from namesakes.text.normalize import latin

LONGEST = 12  # characters of a transliterated word
_POINTS = (-3, 0, 1, 2)  # towards looking foreign, for each grade of a character
_NEVER = -99.0
USUAL_ODDS = 2.8  # for each character of a right transliteration
_MOST_LETTERS = 4  # for each character
_MOST = 10
_BEAM = 24
_FAMILIARITY = 0.45  # how much it counts that names in Wikipedia have the word
_SILENT = re.compile(r"(?<=[iu])gh|(?<=[a-z]{4}[glu]e)s$")  # Wright, Charles
_SYLLABLE = r"(?:[zcs]h|[b-df-hj-np-tw-z])(?:[iu]?(?:a[io]?|ei?|ou?)|iu|ui|[iu])(?:ng?)?"
_ONLY_IN_PINYIN = re.compile(r"zh|[xq][iu]|[aeo]ng(?![aeiou])|ao")


def as_letters(letters: str) -> Ints:
    return np.array([letter & 31 for letter in letters.encode()], np.int64)


def as_word(characters: str, syllables: Mapping[str, int]) -> Ints:
    """What the model reads. A character with no known syllable gets the empty one."""
    sounds = zip(characters, map(latin, characters), strict=True)
    rows = [(ord(own), syllables.get(sound, 0), ord(sound[:1] or " ")) for own, sound in sounds]
    return np.array(rows, np.int64)


@cache
def _model() -> tuple[SpellingModel, dict[str, int]]:
    """The shipped model, and the number of each syllable."""
    arrays = load_weights(WEIGHTS / "transliteration.npz")
    syllables = {sound: number for number, sound in enumerate(arrays.pop("syllables").tolist())}
    return SpellingModel(**arrays), syllables


@lru_cache(maxsize=1 << 18)
def looks_foreign(characters: str, strictly: bool = False) -> bool:
    """Whether the characters are those that spell foreign names. A long word may have one other."""
    grades = [character_grades(character)[0] for character in characters]
    spare = len(grades) > 2 and not strictly
    points = sum([_POINTS[grade] for grade in grades])
    needed = 0 if spare else min(len(grades), 1 + strictly)
    return grades.count(0) <= spare and points >= needed


@lru_cache(maxsize=1 << 16)
def _word(characters: str) -> Ints:
    return as_word(characters, _model()[1])


def _is_other_pinyin(characters: str, letters: str) -> bool:
    """Whether the letters are the pinyin of other characters: Qihua is no spelling of 志华."""
    if not _ONLY_IN_PINYIN.search(letters) or letters == latin(characters):
        return False
    return bool(re.fullmatch(f"(?:{_SYLLABLE}){{1,{len(characters)}}}", letters))


@lru_cache(maxsize=1 << 18)
def transliteration_odds(characters: str, letters: str) -> float:
    """The log of how much likelier these folded letters are as the original than as any name."""
    if not (0 < len(characters) <= LONGEST and letters.isascii() and letters.isalpha()):
        return _NEVER
    if len(letters) > _MOST_LETTERS * len(characters) + 2 or _is_other_pinyin(characters, letters):
        return _NEVER
    odds = float(log_odds(_model()[0], _word(characters), as_letters(letters)))
    if (sounded := _SILENT.sub("", letters.replace("augh", "o"))) != letters:
        return max(odds, transliteration_odds(characters, sounded))
    return odds


@lru_cache(maxsize=1 << 16)
def latin_forms(characters: str) -> tuple[tuple[str, float], ...]:
    """The likeliest originals of one folded Chinese word, each with its chance."""
    if not 0 < len(characters) <= LONGEST:
        return ()
    spelled, chances = beam_search(_model()[0], _word(characters), _BEAM)
    found: dict[str, float] = {}
    rows = spelled.view(f"S{spelled.shape[1]}").ravel().tolist()
    for row, chance in zip(rows, chances.tolist(), strict=True):
        if len(form := row.decode().rstrip()) > len(characters):
            found[form] = found.get(form, 0) + chance * exp(_FAMILIARITY * (UNSEEN - rarity(form)))
    total = sum(found.values())
    best = sorted(found, key=found.__getitem__, reverse=True)[:_MOST]
    return tuple((form, found[form] / total) for form in best)


def doubt(odds_per_character: float) -> float:
    """How far a transliteration falls short of a usual one, on the scale of a match's distance."""
    return FARTHEST * min(max(1 - odds_per_character / USUAL_ODDS, 0), 1)
