"""What the matcher knows of two different words that may be forms of one."""

import re
from functools import lru_cache
from itertools import groupby, pairwise, product, starmap
from math import nan
from typing import NamedTuple

from rapidfuzz.distance import OSA, LCSseq, Levenshtein, Postfix, Prefix

from namesakes.names.parse import Word
from namesakes.names.romanize import readings_of
from namesakes.resources.personal_names import formal_names, word_use
from namesakes.resources.rarity import UNSEEN
from namesakes.resources.wordlists import words
from namesakes.resources.wordnet import is_common_word

RAREST = UNSEEN - 2  # one bearer is as good as none, or training would never meet an unknown word
_NEAR = 0.5  # the share of sounds that may differ
_FIRST_ABJAD = "\u0590"  # Hebrew, Arabic and the scripts of India follow
_ALEFS = str.maketrans("أإآىة", "ااايه")  # and other letters that writers of Arabic confuse
_KEYBOARD = "qwertyuiop asdfghjkl zxcvbnm"
_SPELLED_J = re.compile("dzh|dj")
_BROAD = str.maketrans("bfvjgqcxzdrm", "pppkkkksstln", "aeiouyhw")
_NOBODY: dict[str, float] = {}
_VOWELS = str.maketrans("aeiouybcdfghjklmnpqrstvwxz", "V" * 6 + "C" * 20)


class Setting(NamedTuple):
    """Where two words are met."""

    personal: bool
    foreign: bool = False  # in two languages or scripts
    inflected: bool = False  # in a language whose names take endings
    syllabic: bool = False  # in Chinese, Korean or Vietnamese names


class WordFeatures(NamedTuple):
    personal: bool
    foreign: bool
    inflected: bool
    syllabic: bool
    length: int  # of the shorter
    added_length: int
    letter_edits: int
    scanned_edits: int
    sound_edits: int
    stem_edits: int
    stem_distance: float
    consonant_edits: int
    outline_edits: float  # between two scripts
    same_first_sound: bool
    same_opening: int
    same_ending: int
    is_opening: bool  # of the other
    is_abbreviation: bool
    is_contraction: bool  # it keeps only consonants: Mfg
    same_letters: bool  # in another order
    by_next_key: bool  # one letter differs, and the two are neighbours on a keyboard
    has_digit: bool
    lacks_vowels: bool  # in its script, as Arabic does
    nickname_share: float
    share_a_formal_name: float
    share_a_reading: bool
    both_are_readings: bool
    least_rarity: float
    most_rarity: float
    least_given: int
    most_given: int
    least_surname: int
    gender_gap: float
    common_words: int
    compass_words: int


def _nickname_share(a: Word, b: Word) -> float:
    """The share of the bearers of one word who have the other as their formal name."""
    formal = formal_names()
    return max(
        formal.get(a.letters, _NOBODY).get(b.letters, 0),
        formal.get(b.letters, _NOBODY).get(a.letters, 0),
    )


def is_nickname(a: Word, b: Word) -> bool:
    """Whether one is short for the other, and no mere spelling of it."""
    formal = formal_names()
    return (a.letters in formal.get(b.letters, ())) != (b.letters in formal.get(a.letters, ()))


def _shared_formal_name(a: Word, b: Word) -> float:
    """The same for the formal name that both may stand for: Lizzy, Eliza."""
    ours, theirs = (formal_names().get(word.letters, _NOBODY) for word in (a, b))
    return max([min(ours[name], theirs[name]) for name in ours if name in theirs], default=0)


@lru_cache(maxsize=1 << 16)
def _formal_sounds(word: Word) -> frozenset[str]:
    return frozenset([word.letters, *formal_names().get(word.letters, ())])


def _is_abbreviation(short: str, long: str) -> bool:
    return short[0] == long[0] and LCSseq.similarity(short, long) == len(short)


def next_keys(letter: str) -> str:
    """The letters to its left and right on a keyboard."""
    before, found, after = _KEYBOARD.partition(letter)
    return (before[-1:] + after[:1]).strip() if found else ""


def _by_next_key(short: str, long: str) -> bool:
    at = Prefix.similarity(short, long)
    is_one_letter = at < len(short) == len(long) and short[at + 1 :] == long[at + 1 :]
    return is_one_letter and short[at] in next_keys(long[at])


def _share_a_far_script(a: Word, b: Word) -> bool:
    """Whether both are in one script that loses too much in Latin letters, as Arabic does."""
    return a.text >= _FIRST_ABJAD and ord(a.text[0]) >> 8 == ord(b.text[0]) >> 8


@lru_cache(maxsize=1 << 16)
def outline(letters: str) -> str:
    """The broad classes of consonants that any script keeps: George and jwrj give "klk"."""
    return "".join([kind for kind, _ in groupby(_SPELLED_J.sub("j", letters).translate(_BROAD))])


def _outline_edits(a: Word, b: Word) -> float:
    """NaN unless one word is in a far script, and the other not."""
    if (a.text >= _FIRST_ABJAD) == (b.text >= _FIRST_ABJAD):
        return nan
    return OSA.distance(outline(a.letters), outline(b.letters))


def is_same(a: Word, b: Word) -> bool:
    if a.letters != b.letters:
        return False
    return not _share_a_far_script(a, b) or a.text.translate(_ALEFS) == b.text.translate(_ALEFS)


def may_be_one(a: Word, b: Word, setting: Setting) -> bool:
    """A quick test, which most pairs of words fail. `a` is not the longer."""
    if _share_a_far_script(a, b):
        return False
    if OSA.normalized_distance(a.sounds[-1], b.sounds[-1]) <= _NEAR or a.scanned == b.scanned:
        return True
    if a.consonants == b.consonants or OSA.normalized_distance(a.letters, b.letters) <= _NEAR:
        return True
    if _is_abbreviation(a.letters, b.letters) or not set(a.sounds).isdisjoint(b.sounds):
        return True
    if setting.foreign and _outline_edits(a, b) == 0:
        return True
    if setting.syllabic and not readings_of(a.letters).isdisjoint(readings_of(b.letters)):
        return True
    return setting.personal and not _formal_sounds(a).isdisjoint(_formal_sounds(b))


@lru_cache(maxsize=16)
def _compared(a: Word, b: Word, setting: Setting) -> list[str]:
    """The words' letters, or where they take endings their nearest stems; the shorter first."""
    if not setting.inflected:
        return [a.letters, b.letters]
    stems = product(a.sounds, b.sounds)
    return sorted(min(stems, key=lambda pair: OSA.normalized_distance(*pair)), key=len)


def edits(a: Word, b: Word, setting: Setting) -> list[str]:
    """Each stretch of letters that differs, alone and with its surroundings: "o>a$" is Mario's."""
    ours, theirs = (f"^{letters}$" for letters in _compared(a, b, setting))
    found = []
    blocks = Levenshtein.editops(ours, theirs).as_matching_blocks()
    for (at, other_at, size), (end, other_end, _) in pairwise(blocks[:-1]):
        edit = ">".join(sorted([ours[at + size : end], theirs[other_at + size : other_end]]))
        before, after = ours[at + size - 1], ours[end]
        shape = f"{before}{edit}{after}".translate(_VOWELS)
        found += [edit, f"{before} {edit} ", f" {edit} {after}", shape]
    return found


_is_common = lru_cache(maxsize=1 << 16)(is_common_word)


def word_features(a: Word, b: Word, setting: Setting) -> WordFeatures:
    """`a` is not the longer."""
    short, long = _compared(a, b, setting)
    stems = list(product(a.sounds, b.sounds))
    uses = word_use(a.letters), word_use(b.letters)
    readings = (readings_of(short), readings_of(long)) if setting.syllabic else (set(), set())
    rarities = min(a.rarity, RAREST), min(b.rarity, RAREST)
    compass = words("compass_words")
    return WordFeatures(
        *setting,
        length=len(short),
        added_length=len(long) - len(short),
        letter_edits=OSA.distance(short, long),
        scanned_edits=OSA.distance(a.scanned, b.scanned),
        sound_edits=OSA.distance(*stems[0]),
        stem_edits=min(starmap(OSA.distance, stems)),
        stem_distance=min(starmap(OSA.normalized_distance, stems)),
        consonant_edits=OSA.distance(a.consonants, b.consonants),
        outline_edits=_outline_edits(a, b),
        same_first_sound=a.sounds[0][0] == b.sounds[0][0],
        same_opening=Prefix.similarity(short, long),
        same_ending=Postfix.similarity(short, long),
        is_opening=long.startswith(short),
        is_abbreviation=_is_abbreviation(short, long),
        is_contraction="V" not in short[1:].translate(_VOWELS),
        same_letters=sorted(short) == sorted(long),
        by_next_key=_by_next_key(short, long),
        has_digit=not (short.isalpha() and long.isalpha()),
        lacks_vowels=max(a.text[0], b.text[0]) >= _FIRST_ABJAD,
        nickname_share=_nickname_share(a, b) if setting.personal else 0,
        share_a_formal_name=_shared_formal_name(a, b) if setting.personal else 0,
        share_a_reading=not readings[0].isdisjoint(readings[1]),
        both_are_readings=all(readings),
        least_rarity=min(rarities),
        most_rarity=max(rarities),
        least_given=min(uses[0].given, uses[1].given),
        most_given=max(uses[0].given, uses[1].given),
        least_surname=min(uses[0].surname, uses[1].surname),
        gender_gap=abs(uses[0].female - uses[1].female) if setting.personal else nan,
        common_words=_is_common(a.text) + _is_common(b.text),
        compass_words=(a.letters in compass) + (b.letters in compass),
    )
