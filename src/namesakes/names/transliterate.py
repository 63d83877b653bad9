"""Foreign names in Chinese characters: 亨德森 is likely Henderson, and may be Hendersen.

Each character stands for the next few letters, its piece. A softmax over the pieces that its
syllable can stand for looks at the characters around it and at the letters so far.
In the compiled loops, a run of letters is one number: five bits a letter, the last letter lowest.
"""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from math import exp
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Indel

from namesakes._util.compiled import compiled
from namesakes._util.ragged import Floats, Ints
from namesakes.ml.weights import WEIGHTS, load_weights
from namesakes.names.matches import FARTHEST
from namesakes.names.parse import sound
from namesakes.resources.lexicon import character_grades
from namesakes.resources.rarity import UNSEEN, rarity
from namesakes.text.normalize import latin

LONGEST_PIECE = 6
SLOTS = 1 << 21
STEPS = 24  # weights are stored in 24ths
_NEW_PIECE, _NEW_LETTER = 0.01, 0.025  # the chance of a piece that the syllable never stood for
_NEGLIGIBLE = 2e-3  # as the chance of a piece, or as a share of the best spelling's

LONGEST = 12  # characters of a transliterated word
_POINTS = (-3, 0, 1, 2)  # towards looking foreign, for each grade of a character
_NEVER = -99.0
USUAL_ODDS = 2.8  # for each character of a right transliteration
_MOST_LETTERS = 4  # for each character
_MOST = 10
_BEAM = 24
_EDIT, _MOST_EDITS = 2.5, 0.45  # what a lost or added sound costs in nats; how many for each sound
_FAMILIARITY = 0.45  # how much it counts that names in Wikipedia have the word
_SILENT = re.compile(r"(?<=[iu])gh|(?<=[a-z]{4}[glu]e)s$")  # Wright, Charles
_SYLLABLE = r"(?:[zcs]h|[b-df-hj-np-tw-z])(?:[iu]?(?:a[io]?|ei?|ou?)|iu|ui|[iu])(?:ng?)?"
_ONLY_IN_PINYIN = re.compile(r"zh|[xq][iu]|[aeo]ng(?![aeiou])|ao")


class SpellingModel(NamedTuple):
    starts: Ints  # of each syllable's choices
    choices: Ints  # rows of `pieces`
    pieces: Ints
    weights: NDArray[Any]  # a piece's weight in a context is at the context's slot plus its row
    background: NDArray[np.float32]  # the log chance of a letter after two others, in any name


@compiled
def slot(kind: int, a: int, b: int) -> int:
    mixed = (((kind * 1000003 + a) * 998244353 + b) * 0x2545F4914F6CDD1D) >> 30
    return mixed & (SLOTS - 1)


@compiled
def size_of(piece: int) -> int:
    size = 0
    while piece >> 5 * size:
        size += 1
    return size


@compiled
def piece_of(letters: Ints, start: int, end: int) -> int:
    piece = 0
    for at in range(max(start, 0), end):
        piece = piece << 5 | letters[at]
    return piece


@compiled
def around(word: Ints, at: int) -> tuple[int, ...]:
    """The contexts in the word, which has a row for each character: code, syllable, onset."""
    character, syllable = word[at, 0], word[at, 1]
    before = word[at - 1, 1] if at else -1
    following = after = onset = -1
    if at + 1 < len(word):
        following, after, onset = word[at + 1]
    return (
        slot(0, character, 0),
        slot(1, syllable, 0),
        slot(2, character, following),
        slot(3, syllable, after),
        slot(4, syllable, before),
        slot(5, syllable, onset),
        slot(6, after, 0),
        slot(7, onset, 0),
    )


@compiled
def behind(word: Ints, at: int, history: int) -> tuple[int, ...]:
    """The contexts in the last four letters."""
    last = at + 1 == len(word)
    return (
        slot(8, history & 31, word[at, 0]),
        slot(9, history & 31, last),
        slot(10, history & 1023, last),
        slot(11, history & 32767, 0),
        slot(12, history & 1048575, 0),
    )


@compiled
def weigh(
    weights: NDArray[Any], slots: tuple[int, ...], rows: Ints, priors: Floats, chances: Floats
) -> None:
    """Fills in the chance of each of these pieces, given its chance without these contexts."""
    total = 0.0
    for choice in range(len(rows)):
        score = 0.0
        for context in slots:
            score += weights[(context + rows[choice]) & (SLOTS - 1)]
        chances[choice] = priors[choice] * np.exp(score / STEPS)
        total += chances[choice]
    for choice in range(len(rows)):
        chances[choice] /= total


@compiled
def options(model: SpellingModel, word: Ints, at: int, least: float) -> tuple[Ints, Floats]:
    """The pieces that a character may stand for, and their chances by the word alone."""
    rows = model.choices[model.starts[word[at, 1]] : model.starts[word[at, 1] + 1]]
    priors = np.ones(len(rows))
    weigh(model.weights, around(word, at), rows, priors, priors)
    return rows[priors >= least], priors[priors >= least]


@compiled
def _chance_as_any_name(model: SpellingModel, letters: Ints) -> float:
    total = float(model.background[piece_of(letters, len(letters) - 2, len(letters)) << 5])
    for end in range(1, len(letters) + 1):
        total += model.background[piece_of(letters, end - 3, end)]
    return float(np.exp(total))


@compiled
def log_odds(model: SpellingModel, word: Ints, letters: Ints) -> float:
    """The log chance of the letters over all alignments, less their log chance in any name.

    An alignment is dropped once it is too unlikely to give odds worth knowing.
    """
    reached, chances = np.zeros((len(word) + 1, len(letters) + 1)), np.empty(len(model.pieces))
    reached[0, 0], as_any_name = 1, _chance_as_any_name(model, letters)
    for at in range(len(word)):
        least = max(reached[at].max() * _NEGLIGIBLE**2, as_any_name * _NEGLIGIBLE)
        if reached[at].max() <= least:
            break
        rows, priors = options(model, word, at, 0.0)
        for start in range(len(letters) + 1):
            if reached[at, start] <= least:
                continue
            weighed = False  # most places start no piece, and need no chances
            for end in range(start, min(start + LONGEST_PIECE, len(letters)) + 1):
                piece = piece_of(letters, start, end)
                step = _NEW_PIECE * _NEW_LETTER ** max(end - start, 1)
                for choice in range(len(rows)):
                    if model.pieces[rows[choice]] != piece:
                        continue
                    if not weighed:
                        slots = behind(word, at, piece_of(letters, start - 4, start))
                        weigh(model.weights, slots, rows, priors, chances)
                        weighed = True
                    step += chances[choice]
                reached[at + 1, end] += reached[at, start] * step
    return float(np.log(reached[-1, -1] / as_any_name + 1e-40))


@compiled
def beam_search(model: SpellingModel, word: Ints, width: int) -> tuple[NDArray[np.uint8], Floats]:
    """The likeliest spellings, each as a row of ASCII that spaces fill up, and their chances."""
    spelled = np.full((1, LONGEST_PIECE * len(word) + 1), ord(" "), np.uint8)
    sizes, histories, so_far = np.zeros(1, np.int64), np.zeros(1, np.int64), np.ones(1)
    for at in range(len(word)):
        rows, priors = options(model, word, at, _NEGLIGIBLE)
        chances = np.empty((len(so_far), len(rows)))
        for beam in range(len(so_far)):
            weigh(model.weights, behind(word, at, histories[beam]), rows, priors, chances[beam])
        flat = (chances * so_far.reshape(-1, 1)).ravel()
        kept = np.flatnonzero(flat > flat.max() * _NEGLIGIBLE)
        kept = kept[np.argsort(-flat[kept])[:width]]
        beams, so_far = kept // len(rows), flat[kept]
        spelled, sizes, histories = spelled[beams], sizes[beams], histories[beams]
        for beam in range(len(kept)):
            piece = model.pieces[rows[kept[beam] % len(rows)]]
            for place in range(size_of(piece) - 1, -1, -1):
                letter = piece >> 5 * place & 31
                spelled[beam, sizes[beam]] = letter + 96
                histories[beam] = (histories[beam] << 5 | letter) & 1048575
                sizes[beam] += 1
    return spelled, so_far


def as_letters(letters: str) -> Ints:
    return np.array([letter & 31 for letter in letters.encode()], np.int64)


def as_word(characters: str, syllables: Mapping[str, int]) -> Ints:
    """A row of code, syllable and onset for each character. An unknown syllable is 0."""
    sounds = zip(characters, map(latin, characters), strict=True)
    rows = [(ord(own), syllables.get(sound, 0), ord(sound[:1] or " ")) for own, sound in sounds]
    return np.array(rows, np.int64)


@cache
def _model() -> tuple[SpellingModel, dict[str, int]]:
    """The shipped model, and the number of each syllable."""
    arrays = load_weights(WEIGHTS / "transliteration.npz")
    syllables = {sound: number for number, sound in enumerate(arrays.pop("syllables").tolist())}
    return SpellingModel(**arrays), syllables


@cache
def _foreign_grade(character: str) -> int:
    return character_grades(character)[0]


@lru_cache(maxsize=1 << 18)
def looks_foreign(characters: str, strictly: bool = False) -> bool:
    """Whether the characters are those that spell foreign names. A long word may have one other."""
    grades = [*map(_foreign_grade, characters)]
    spare = len(grades) > 2 and not strictly
    points = sum(map(_POINTS.__getitem__, grades))
    needed = 0 if spare else min(len(grades), 1 + strictly)
    return grades.count(0) <= spare and points >= needed


@cache
def _row(character: str) -> list[int]:
    return list(as_word(character, _model()[1])[0].tolist())


@lru_cache(maxsize=1 << 16)
def _word(characters: str) -> Ints:
    return np.array([*map(_row, characters)], np.int64)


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


@lru_cache(maxsize=1 << 18)
def spelling_odds(characters: str, letters: str) -> float:
    """The `transliteration_odds` of the letters, or of a likely original that sounds much as they.

    The model rules out a spelling that it never met, as a language that it hardly knows has.
    """
    odds = transliteration_odds(characters, letters)
    too_short = len(characters) < 2 or len(letters) < 5  # so that anything would sound alike
    if too_short or odds > USUAL_ODDS * len(characters):
        return odds
    guesses, heard = originals(characters), sound(letters)
    near = process.extractOne(
        heard, [*guesses], scorer=Indel.distance, score_cutoff=int(_MOST_EDITS * len(heard))
    )
    if near is None or _is_other_pinyin(characters, letters):
        return odds
    return max(odds, transliteration_odds(characters, guesses[near[0]]) - _EDIT * (1 + near[1]))


@lru_cache(maxsize=1 << 16)
def originals(word: str) -> dict[str, str]:
    """The likeliest original of each sound that a word may stand for."""
    forms = latin_forms(word) if len(word) > 1 and looks_foreign(word) else ()
    return {sound(form): form for form, _ in reversed(forms)}


def doubt(odds_per_character: float) -> float:
    """How far a transliteration falls short of a usual one, on the scale of a match's distance."""
    return FARTHEST * min(max(1 - odds_per_character / USUAL_ODDS, 0), 1)
