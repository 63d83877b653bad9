"""What the matcher knows of two different words that may be forms of one."""

from functools import lru_cache
from itertools import pairwise, product, starmap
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
    same_first_sound: bool
    same_opening: int
    same_ending: int
    is_opening: bool  # of the other
    is_abbreviation: bool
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


def _share_a_far_script(a: Word, b: Word) -> bool:
    """Whether both are in one script that loses too much in Latin letters, as Arabic does."""
    return a.text >= _FIRST_ABJAD and ord(a.text[0]) >> 8 == ord(b.text[0]) >> 8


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
        same_first_sound=a.sounds[0][0] == b.sounds[0][0],
        same_opening=Prefix.similarity(short, long),
        same_ending=Postfix.similarity(short, long),
        is_opening=long.startswith(short),
        is_abbreviation=_is_abbreviation(short, long),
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
