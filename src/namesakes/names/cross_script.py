"""How a Chinese name and a name in letters can be one: by romanisation, by sound, or by meaning."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import accumulate, chain, compress, groupby, pairwise
from operator import itemgetter, not_
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel

from namesakes.names.chinese import (
    LONGEST_PART,
    dictionary_names,
    is_known,
    is_place,
    meanings,
    runs_of,
    shortenings,
)
from namesakes.names.chinese_endings import short_form
from namesakes.names.matches import Match, Variation, left_out
from namesakes.names.parse import (
    ACRONYM_RARITY,
    ParsedName,
    Word,
    full_names,
    nicknames,
    parse_name,
    sound,
)
from namesakes.names.romanize import is_native, match_romanised
from namesakes.names.transliterate import (
    USUAL_ODDS,
    doubt,
    latin_forms,
    looks_foreign,
    spelling_odds,
    transliteration_odds,
)
from namesakes.resources.wordlists import choices, words
from namesakes.text.normalize import core, fold, has_han, latin, tokens

_LEAST_ODDS = 3.0  # of a whole name, in nats
_UNSUPPORTED_ODDS = 1.0  # for each character of the first word that is found
_SLIGHT_ODDS = 1.0  # of an initial or a nickname
_MOST_JOINED, _JOINING = 3, 2.0  # words that one stretch may spell, and what each more costs
_LIKENESS = Indel.normalized_similarity
_LEAST_LIKENESS = 0.7  # to a likely original, of a word that no other word supports
_CHARACTER_RARITY, _RAREST_WORD = 3.0, 10.0
_TRANSLATED, _TRANSLITERATED = Variation.TRANSLATED.value, Variation.TRANSLITERATED.value
_ROMANISED = Variation.ROMANISED.value

_Meanings = list[tuple[tuple[str, ...], int]]  # stems and variation
_Stretch = tuple[int, int, bool, _Meanings]  # its start and end, and whether it is a whole word


class _Phrase(NamedTuple):
    """English words that a stretch of a Chinese name may stand for."""

    start: int
    end: int
    stems: tuple[str, ...]
    variation: int
    whole: bool  # the stretch is a whole word of the name


def _stem(letters: str, common: bool) -> str:
    """A word's singular, or a common word's root, so that "judicial" matches "Judiciary"."""
    if letters in words("compass_words"):  # but the south is not the southeast
        return letters.removesuffix("ern")
    singular = letters.removesuffix("s") if len(letters) > 3 else letters
    return f"{singular[:5]}-" if common else singular


@lru_cache(maxsize=1 << 17)
def _stems(characters: str) -> dict[str, _Meanings]:
    """What a stretch may mean or spell, by the first stem."""
    listed: _Meanings = [((spelled := _stem(latin(characters), False),), _ROMANISED)]
    if not is_known(characters):
        return {spelled: listed}
    conventions, small = choices("name_words", "zh").get(characters, ()), words("particles", "en")
    for meaning in meanings(characters):
        common = meaning[0].islower() or meaning in conventions
        kept = [latin(word) for word in core(tokens(meaning)) if word not in small]
        variation = _TRANSLATED if common or len(kept) > 1 else _TRANSLITERATED
        listed.append((tuple(_stem(word, common) for word in kept), variation))
    found: dict[str, _Meanings] = {}
    for stems, variation in filter(itemgetter(0), listed):
        found.setdefault(stems[0], []).append((stems, variation))
    return found


@lru_cache(maxsize=1 << 15)
def _stretches(name: ParsedName) -> tuple[list[str], dict[str, list[_Stretch]]]:
    """A name's runs of one script, and by their first stem the stretches that may be words."""
    runs = runs_of(word.text for word in name.words)
    text, ends = "".join(runs), list(accumulate(map(len, runs), initial=0))
    spans = {*pairwise(ends), (0, len(text))}
    wholes = spans | {(first, first + len(short_form(text[first:last]))) for first, last in spans}
    spans.update(
        (start, end)
        for first, last in pairwise(ends)
        if has_han(text[first])
        for start in range(first, last)
        for end in range(start + 1, min(last, start + LONGEST_PART) + 1)
        if end < start + 4 or is_known(text[start:end])
    )
    found: dict[str, list[_Stretch]] = {}
    for start, end in spans:
        for stem, meant in _stems(text[start:end]).items():
            found.setdefault(stem, []).append((start, end, (start, end) in wholes, meant))
    return runs, found


@lru_cache(maxsize=1 << 16)
def _without_head(text: str) -> str:
    """A name without its head word, such as the 法院 of a court's name."""
    heads = choices("name_words", "zh")
    ends = (end for end in range(2, len(text) - 1) if text[end:] in heads)
    return text[: next(ends, None)] if short_form(text) == text else text


@cache
def _spare() -> frozenset[str]:
    """The words that an English name may lack."""
    return words("name_fillers", "zh") | words("generic_endings", "zh")


@dataclass
class _Alignment:
    """Which characters and which words are still free, and the evidence of the others."""

    runs: list[str]
    other: ParsedName
    personal: bool
    characters: list[bool]
    free: list[int]
    alike: set[str]  # the only spellings that may be aligned first by their sound
    variations: int = 0
    evidence: float = 0.0
    distance: float = 0.0
    guessed: int = 0  # lone characters that were read as words, which other words must bear out
    common: int = 0  # stretches that were read as one common word
    order: list[tuple[int, int]] = field(default_factory=list)

    def take(self, start: int, end: int, taken: list[int], variation: int, odds: float) -> None:
        self.characters[start:end] = [False] * (end - start)
        self.free = [at for at in self.free if at not in taken]
        self.variations |= variation
        self.evidence += min(odds, sum([self.other.words[at].rarity for at in taken]))
        self.order.append((start, taken[0]))

    def by_meaning(self, phrases: list[_Phrase], places: dict[str, int]) -> None:
        """Aligns each phrase whose characters and words are still free, in the given order."""
        for start, end, stems, variation, whole in phrases:
            taken = [places.get(stem, -1) for stem in stems]
            if all(self.characters[start:end]) and all(at in self.free for at in taken):
                self.take(start, end, taken, variation, _LEAST_ODDS * 2 * (end - start))
                self.guessed += end - start == 1 and not whole
                self.common += len(stems) == 1 and variation == _TRANSLATED

    def stretches(self) -> Iterator[tuple[int, str]]:
        """Each stretch of free characters within a run, and where it starts."""
        if not any(self.characters):
            return
        spare, numbers, text = _spare(), self.other.numbers, "".join(self.runs)
        for first, last in pairwise(accumulate(map(len, self.runs), initial=0)):
            for is_free, group in groupby(range(first, last), self.characters.__getitem__):
                places = list(group)
                stretch = text[places[0] : places[-1] + 1]
                is_initial = len(stretch) == 1 and stretch.isascii()
                if is_free and not (is_initial or stretch in spare or stretch in numbers):
                    yield places[0], stretch

    def _sounds(self, text: str) -> Iterator[tuple[float, list[int], int]]:
        """The odds of each free word, and of free words in a row: 范戴克, van Dijk."""
        names, forms = self.other.words, {text, short_form(text)}
        for first in (at for at in self.free if len(names[at].letters) > 1):
            letters = ""
            for at in range(first, first + (1 if is_native(text) else _MOST_JOINED)):
                if at not in self.free or len(letters) >= 2 * len(text):
                    break
                letters += names[at].letters
                spelled = self.other.surnames if first == len(names) - 1 else [letters]
                if self.order or not self.alike.isdisjoint(spelled):
                    odds = max([spelling_odds(form, it) for form in forms for it in spelled])
                    yield odds - _JOINING * (at - first), list(range(first, at + 1)), 0
        if self.order and self.free[:1] == [0]:  # a given name, once the surname is found
            given = names[0].letters
            if len(given) == 1 and any(form[0] == given for form, _ in latin_forms(text)[:3]):
                yield _SLIGHT_ODDS, [0], Variation.INITIAL.value
            familiar = full_names(given) | nicknames(given)
            if any(transliteration_odds(text, form) > 2 * _LEAST_ODDS for form in familiar):
                yield _SLIGHT_ODDS, [0], Variation.NICKNAME.value

    def _least_odds(self, word: str, foreign: bool) -> float:
        """The odds that a transliteration needs: least where another word supports it."""
        if self.order:
            return 0 if foreign else len(word)
        has_original = dictionary_names(word) and not (self.personal and is_place(word))
        return len(word) * (USUAL_ODDS if has_original else _UNSUPPORTED_ODDS)

    def by_sound(self) -> None:
        """Aligns the free stretches as transliterations, starting with the last: the surname."""
        for start, stretch in reversed([found for found in self.stretches() if has_han(found[1])]):
            text = _without_head(stretch)
            short = short_form(text)
            foreign = looks_foreign(short)
            if not (foreign or self.order):  # other characters need another word's support
                continue
            odds, taken, variation = max(self._sounds(text), default=(0.0, [], 0))
            if odds > self._least_odds(short, foreign):
                self.take(start, start + len(text), taken, variation | _TRANSLITERATED, odds)
                self.distance = max(self.distance, 0 if variation else doubt(odds / len(short)))

    def _is_telling(self, unread: bool, others: list[str]) -> bool:
        """Whether what was aligned may stand for both names, given what each has left over."""
        text = "".join(self.runs)
        read = "".join(compress(text, map(not_, self.characters)))
        if self.common and text.removeprefix(read) in words("silent_heads", "zh"):
            return True
        if self.common == len(self.order) == 1:  # many names have one common word, or its root
            return not unread and self.other.letters in map(fold, meanings(text))
        if unread and len(self.runs) == 1:
            return short_form(read) in shortenings(text) or looks_foreign(text, strictly=True)
        is_plain = self.personal or set(others) <= words("place_words")
        return is_plain or not is_place(text, fame_above=0)

    def result(self) -> Match | None:
        """The match, if the evidence suffices and at most one name has words left over."""
        if self.evidence < _LEAST_ODDS:
            return None
        names, ours = self.other.words, list(self.stretches())
        theirs = [at for at in self.free if len(names[at].letters) > 1]
        if (ours and theirs) or (2 * self.guessed > len(self.order) and (ours or theirs)):
            return None
        if not self._is_telling(bool(ours), [names[at].letters for at in theirs]):
            return None
        size = len(short_form("".join(self.runs)))
        unread = [at for start, text in ours for at in range(start, start + len(text))]
        variations = self.variations | left_out(theirs, len(names)) | left_out(unread, size)
        taken = [at for _, at in sorted(self.order)]
        if taken != sorted(taken) and not variations & _TRANSLATED:
            variations |= Variation.REORDERED.value
        omitted = sum([names[at].rarity for at in theirs])
        omitted += sum([min(_CHARACTER_RARITY * len(text), _RAREST_WORD) for _, text in ours])
        return Match(variations, self.evidence, omitted, self.distance)


def _better(a: Match | None, b: Match | None) -> Match | None:
    return b if not a or (b and b.shared - b.omitted > a.shared - a.omitted) else a


def _is_numeral(word: Word) -> bool:
    return not word.letters.strip("ivx")


@lru_cache(maxsize=1 << 16)
def _guessed_sounds(chinese: ParsedName) -> list[str]:
    """How the likely originals of its foreign words sound."""
    texts = map(_without_head, filter(has_han, runs_of(word.text for word in chinese.words)))
    foreign = {
        x for text in texts if looks_foreign(short := short_form(text)) for x in (text, short)
    }
    return [sound(form) for text in foreign for form, _ in latin_forms(text)]


@lru_cache(maxsize=1 << 16)
def _spoken(name: ParsedName) -> dict[str, str]:
    """How each word sounds, alone and with those after it."""
    letters = [word.letters for word in name.words]
    runs = (accumulate(letters[at : at + _MOST_JOINED]) for at in range(len(letters)))
    return {spelled: sound(spelled) for spelled in chain(name.surnames, *runs)}


def _sound_alikes(chinese: ParsedName, other: ParsedName) -> set[str]:
    """Those of the other's words that sound like one of its own: in most pairs, none."""
    if not (guesses := _guessed_sounds(chinese)):
        return set()
    return {
        spelled
        for spelled, spoken in _spoken(other).items()
        if process.extractOne(spoken, guesses, scorer=_LIKENESS, score_cutoff=_LEAST_LIKENESS)
    }


def _match_parts(chinese: ParsedName, other: ParsedName, personal: bool) -> Match | None:
    """The best alignment of two names by meaning and by sound, if there is one.

    Whole words are also tried alone, as the 西 of 西蒙·韦斯特 is not the West of Simon West.
    """
    (runs, stretches), places = _stretches(chinese), _places(other)
    met = [
        _Phrase(start, end, stems, variation, whole)
        for stem in stretches.keys() & places.keys()
        for start, end, whole, meant in stretches[stem]
        for stems, variation in meant
        if all(map(places.__contains__, stems))
    ]
    met.sort(key=lambda phrase: (phrase.start - phrase.end, -len(phrase.stems), phrase))
    numbered = () != chinese.numbers == other.ordinals != other.numbers  # 查理三世, Charles III
    whole, found = [phrase for phrase in met if phrase.whole], None
    for usable in [whole, met][: 1 + (len(whole) < len(met))]:
        alike = set() if usable else _sound_alikes(chinese, other)
        if not (usable or alike):
            continue
        characters = [True] * sum(map(len, runs))
        free = [at for at, word in enumerate(other.words) if not (numbered and _is_numeral(word))]
        alignment = _Alignment(runs, other, personal, characters, free, alike)
        alignment.by_meaning(usable, places)
        alignment.by_sound()
        found = _better(found, alignment.result())
    return found


@lru_cache(maxsize=1 << 16)
def _places(name: ParsedName) -> dict[str, int]:
    """Which word has each stem."""
    numbered = enumerate(name.words)
    return {_stem(word.letters, common): at for at, word in numbered for common in (False, True)}


def match_across_scripts(
    chinese: ParsedName, other: ParsedName, personal: bool = False
) -> Match | None:
    if other.letters in (chinese.letters, latin(short_form(chinese.text))):
        return Match(Variation.ROMANISED, min(chinese.rarity, other.rarity))
    if other.acronym:
        known = [parse_name(name, "en") for name in dictionary_names(chinese.text)]
        derived = {initials for name in known for initials in name.initials if len(initials) > 2}
        if other.letters in derived or any(other.letters == name.letters for name in known):
            return Match(
                Variation.ACRONYM | Variation.TRANSLATED, ACRONYM_RARITY * len(other.letters)
            )
        if len(other.letters) < 5 and other.letters not in chinese.text:
            return None
    romanised = match_romanised(chinese, other)
    if romanised and not romanised.omitted:
        return romanised
    return _better(romanised, _match_parts(chinese, other, personal))
