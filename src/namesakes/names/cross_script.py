"""How a Chinese name and a name in letters can be one: by romanisation, by sound, or by meaning."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, compress, groupby, pairwise
from operator import itemgetter, not_
from typing import NamedTuple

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
_CHARACTER_RARITY, _RAREST_WORD = 3.0, 10.0
_TRANSLATED, _TRANSLITERATED = Variation.TRANSLATED.value, Variation.TRANSLITERATED.value


_Meanings = dict[str, list[tuple[tuple[str, ...], int]]]  # stems and variation, by the first stem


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
def _stems(characters: str) -> _Meanings:
    listed: list[tuple[tuple[str, ...], int]]
    listed = [((_stem(latin(characters), False),), Variation.ROMANISED.value)]
    conventions, small = choices("name_words", "zh").get(characters, ()), words("particles", "en")
    for meaning in meanings(characters):
        common = meaning[0].islower() or meaning in conventions
        kept = [latin(word) for word in core(tokens(meaning)) if word not in small]
        variation = _TRANSLATED if common or len(kept) > 1 else _TRANSLITERATED
        listed.append((tuple(_stem(word, common) for word in kept), variation))
    found: _Meanings = {}
    for stems, variation in filter(itemgetter(0), listed):
        found.setdefault(stems[0], []).append((stems, variation))
    return found


@lru_cache(maxsize=1 << 15)
def _stretches(name: ParsedName) -> tuple[list[str], list[tuple[int, int, bool, _Meanings]]]:
    """A name's runs of one script, and the stretches that may be words, whole or not."""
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
    return runs, [(a, b, (a, b) in wholes, _stems(text[a:b])) for a, b in spans]


def _without_head(text: str) -> str:
    """A name without its head word, such as the 法院 of a court's name."""
    heads = choices("name_words", "zh")
    ends = (end for end in range(2, len(text) - 1) if text[end:] in heads)
    return text[: next(ends, None)] if short_form(text) == text else text


@dataclass
class _Alignment:
    """Which characters and which words are still free, and the evidence of the others."""

    runs: list[str]
    other: ParsedName
    personal: bool
    characters: list[bool]
    free: list[int]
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
        spare = words("name_fillers", "zh"), words("generic_endings", "zh"), self.other.numbers
        text = "".join(self.runs)
        for first, last in pairwise(accumulate(map(len, self.runs), initial=0)):
            for is_free, group in groupby(range(first, last), self.characters.__getitem__):
                places = list(group)
                stretch = text[places[0] : places[-1] + 1]
                is_initial = len(stretch) == 1 and stretch.isascii()
                if is_free and not is_initial and not any(stretch in listed for listed in spare):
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


def _is_numeral(word: Word) -> bool:
    return not word.letters.strip("ivx")


def _match_parts(chinese: ParsedName, other: ParsedName, personal: bool) -> Match | None:
    """The best alignment of two names by meaning and by sound, if there is one.

    Whole words are also tried alone, as the 西 of 西蒙·韦斯特 is not the West of Simon West.
    """
    (runs, stretches), places = _stretches(chinese), _places(other)
    met = [
        _Phrase(start, end, stems, variation, whole)
        for start, end, whole, meant in stretches
        for stem in meant
        if stem in places
        for stems, variation in meant[stem]
    ]
    met.sort(key=lambda phrase: (phrase.start - phrase.end, -len(phrase.stems), phrase))
    numbered = () != chinese.numbers == other.ordinals != other.numbers  # 查理三世, Charles III
    free = [at for at, word in enumerate(other.words) if not (numbered and _is_numeral(word))]
    whole, found = [phrase for phrase in met if phrase.whole], []
    for usable in [whole, met][: 1 + (len(whole) < len(met))]:
        characters = [True] * sum(map(len, runs))
        alignment = _Alignment(runs, other, personal, characters, free)
        alignment.by_meaning(usable, places)
        alignment.by_sound()
        found.append(alignment.result())
    return max(filter(None, found), key=lambda match: match.shared - match.omitted, default=None)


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
    found = filter(None, (romanised, _match_parts(chinese, other, personal)))
    return max(found, key=lambda match: match.shared - match.omitted, default=None)
