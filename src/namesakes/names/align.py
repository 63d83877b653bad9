"""Which word of one name in letters stands for which of another."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from namesakes.names.parse import Word, parse_word, sound
from namesakes.names.parts import NameParts
from namesakes.names.word_features import Setting, is_same
from namesakes.resources.personal_names import formal_names

WordScorer = Callable[[Word, Word, Setting], float]  # the probability that two words are one

LEAST_PROBABILITY = 0.03  # of two words that are aligned
_LONGEST_RUN = 3  # words that are written as one
_USUAL_NICKNAME = 0.1  # the share of a nickname's bearers whose initial it may go with


class Alignment(NamedTuple):
    """Each word of `short` has a place in `long`. Particles are out, and runs are joined."""

    short: Sequence[Word]
    long: Sequence[Word]
    places: list[int]
    probabilities: list[float]  # 1 for an initial
    short_parts: NameParts
    long_parts: NameParts
    abbreviated: int  # the words that an acronym among the others stands for

    @property
    def omitted(self) -> list[int]:
        """The places of the words that only the longer name has."""
        return [at for at in range(len(self.long)) if at not in self.places]

    @property
    def disorder(self) -> int:
        """0 in the same order, 1 if the last words come first, and more if they are shuffled."""
        places = self.places
        falls = sum(map(int.__gt__, places, places[1:]))
        return falls + (falls > 0 and places[-1] > places[0])


def is_initial(word: Word) -> bool:
    return len(word.text) == 1 and word.text.isalpha()


@lru_cache(maxsize=1 << 16)
def _runs(parts: NameParts) -> dict[str, tuple[int, int]]:
    """The start and end of each run of words, by its sound: van Gogh, Jong-un, but not Paul A."""
    found = {}
    for start, first in enumerate(parts.words):
        letters = first.letters
        for end, word in enumerate(parts.words[start + 1 : start + _LONGEST_RUN], start + 2):
            if is_initial(word) and not parts.in_syllables:
                break
            letters += word.letters
            if sound(letters) != word.sounds[0]:  # C. Kemp is no spelling of Kemp
                found[sound(letters)] = start, end
    return found


@lru_cache(maxsize=1 << 16)
def _acronyms(parts: NameParts) -> dict[str, tuple[int, int]]:
    """The same by the run's initials, with and without its particles."""
    found: dict[str, tuple[int, int]] = {}
    for start in range(len(parts.words)):
        every = bare = ""
        for end, word in enumerate(parts.words[start:], start + 1):
            every += word.letters[0]
            if word.text not in parts.particles:
                bare += word.letters[0]
                found |= {letters: (start, end) for letters in (every, bare) if bare[1:]}
    return found | dict.fromkeys(parts.initials, (0, len(parts.words)))


def _joined(parts: NameParts, other: NameParts) -> tuple[Sequence[Word], int]:
    """The words, with each run that the other name has as one word; and how many it abbreviates."""
    own, runs = parts.words, _runs(parts)
    if len(own) == 1 and not parts.initials:
        return own, 0
    found = [(*runs[word.sounds[0]], word, False) for word in other.words if word.sounds[0] in runs]
    for word in other.acronyms:
        if word not in own and (run := _acronyms(parts).get(word.letters)):
            found.append((*run, word, True))
    if not found:
        return own, 0
    kept, free, abbreviated = list(own), len(own), 0
    for start, end, word, is_acronym in sorted(found, key=lambda run: run[:2], reverse=True):
        if end <= free:
            joined = word if is_acronym else _as_one(own[start:end])
            kept[start:end], free = [joined], start
            abbreviated += (end - start) * is_acronym
    return kept, abbreviated


def _as_one(run: Sequence[Word]) -> Word:
    return parse_word("".join([word.text for word in run]))


def _fits(initial: Word, word: Word, setting: Setting) -> bool:
    """Whether one is the other's initial, or that of its formal name: W. of Bill."""
    if not is_initial(initial):
        initial, word = word, initial
        if not is_initial(initial):
            return False
    if word.letters.startswith(initial.letters):
        return True
    if setting.foreign and initial.sounds[0][0] == word.sounds[0][0]:
        return True
    formal = formal_names().get(word.letters, {}) if setting.personal else {}
    return any(name[0] == initial.letters and formal[name] > _USUAL_NICKNAME for name in formal)


def _paired(
    short: Sequence[Word], long: Sequence[Word], setting: Setting, score: WordScorer
) -> tuple[list[int], list[float]]:
    """Each word's place or -1, and its probability. The likeliest choose first, initials last."""
    places, probabilities = [-1] * len(short), [1.0] * len(short)
    options, shift = [], len(long) - len(short)
    for at, word in enumerate(short):
        if len(word.text) > 1 or len(word.letters) > 1:
            home = at + shift * (0 < at == len(short) - 1)
            for place, other in enumerate(long):
                if is_same(word, other):
                    options.append((-1.0, abs(place - home), at, place))
                elif (found := score(word, other, setting)) > LEAST_PROBABILITY:
                    options.append((-found, abs(place - home), at, place))
    for probability, _, at, place in sorted(options):
        if places[at] < 0 and place not in places:
            places[at], probabilities[at] = place, -probability
    for at, word in enumerate(short):
        if places[at] < 0:
            after = max(places[:at], default=-1) + 1
            for place in [*range(after, len(long)), *range(after)]:
                if place not in places and (
                    word is long[place] or _fits(word, long[place], setting)
                ):
                    places[at] = place
                    break
    return places, probabilities


def _respelled_run(
    word: Word, long: Sequence[Word], taken: list[int], setting: Setting, score: WordScorer
) -> Sequence[Word] | None:
    """The longer name, with the two free words as one that `word` respells: Tse-tung, Zedong."""
    for at in range(len(long) - 1):
        run = long[at : at + 2]
        is_free = at not in taken and at + 1 not in taken and not any(map(is_initial, run))
        if is_free and abs(len(run[0].letters + run[1].letters) - len(word.letters)) < 4:
            joined = _as_one(run)
            if score(word, joined, setting) > LEAST_PROBABILITY:
                return [*long[:at], joined, *long[at + 2 :]]
    return None


def align(a: NameParts, b: NameParts, setting: Setting, score: WordScorer) -> Alignment | None:
    """The alignment of two names, or None if each has a word that the other lacks."""
    (short, ours), (long, theirs) = _joined(a, b), _joined(b, a)
    if particles := a.particles | b.particles:
        short, long = ([x for x in it if x.text not in particles] or it for it in (short, long))
    if len(short) > len(long):
        a, b, short, long = b, a, long, short
    places, probabilities = _paired(short, long, setting, score)
    if len(short) < len(long) and (weakest := _weakest(places, probabilities)) is not None:
        taken = places[:weakest] + places[weakest + 1 :]
        if joined := _respelled_run(short[weakest], long, taken, setting, score):
            again = _paired(short, joined, setting, score)
            if -1 in places or (-1 not in again[0] and again[1][weakest] > probabilities[weakest]):
                long, (places, probabilities) = joined, again
    return (
        None if -1 in places else Alignment(short, long, places, probabilities, a, b, ours + theirs)
    )


def _weakest(places: list[int], probabilities: list[float]) -> int | None:
    """The one word that has no place, or else the least likely of those that differ."""
    if -1 in places:
        return places.index(-1) if places.count(-1) == 1 else None
    least = min(probabilities)
    return probabilities.index(least) if least < 1 else None
