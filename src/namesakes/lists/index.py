"""Blocking: finds the few names of a long list that the name matcher need compare with a name.

Names in letters meet under pairs of words, in arrays, and each distinct word is parsed once.
Chinese names meet under the usual blocking keys, which cost far more.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from namesakes._util.arrow import MIX
from namesakes._util.ragged import Ints, Mask, Ragged, runs, spread
from namesakes.lists.countries import english_names
from namesakes.names.keys import blocking_keys
from namesakes.names.matcher import bare_name
from namesakes.names.parse import ParsedName, Word, full_names, inflects, nicknames, parse_word
from namesakes.names.parts import body_parts
from namesakes.resources.countries import territory
from namesakes.resources.wordlists import table, words
from namesakes.text.normalize import acronym, core, has_han, tokens

_MOST_WORDS = 6  # of a name that make keys: its first and its last
_BATCH = 5000  # names that are looked up at once
_END = 3  # sounds at each end of a word, of which one slip leaves one end whole
# The sizes, in sounds, from which on two words may differ in one sound, in two, and so on.
_EDITS, _VOWEL_EDITS = (5, 8), (2, 6, 8)
_MOST_VOWELS = 3  # that a script such as Arabic leaves out of a word
_FIRST_ABJAD = "\u0590"
_LIKENESS = 66  # per cent, of a guessed spelling and one that is worth comparing
_FULLEST_BLOCK = 40  # a part of a name that more names have leads to none

Codes = NDArray[np.int64]


class _Postings(NamedTuple):
    keys: NDArray[np.uint64]
    names: Ints

    @classmethod
    def of(cls, parts: Iterable["_Postings"]) -> "_Postings":
        keys, names = map(np.concatenate, zip(*parts, strict=True))
        order = np.argsort(keys)
        return cls(keys[order], names[order])

    def join(self, asked: "_Postings", most: float = np.inf) -> Codes:
        """The distinct pairs that share a key, each as one number."""
        starts, ends = (self.keys.searchsorted(asked.keys, side) for side in ("left", "right"))
        sizes = ends - starts
        owners, places = spread(starts, sizes * (sizes <= most))
        return _distinct(asked.names[owners] << 32 | self.names[places])


def _distinct(codes: Codes) -> Codes:
    codes = np.sort(codes)
    return codes[runs(codes)[:-1]]


def _keyed(sort: int, names: Ints, one: Codes, other: Codes | int = 0) -> _Postings:
    keys = (np.asarray(one, np.int64) + sort).astype(np.uint64) * MIX
    return _Postings((keys ^ keys >> np.uint64(29)) + np.asarray(other).astype(np.uint64), names)


@cache
def _spare_words() -> frozenset[str]:
    """Words that a name may gain or lose, though some are also names: King, Ben."""
    small = words("particles", "en") | words("personal_particles")
    titles = words("titles", "en") | words("personal_titles") | words("personal_suffixes")
    return frozenset(word for word in small.union(titles, table("generations")) if word[1:])


@cache
def _legal_words() -> frozenset[str]:
    phrases = (word for form in words("legal_phrases") for word in tokens(form))
    return words("legal_forms").union(phrases, words("articles", "en"))


class _Words:
    """Some names as rows of numbered words."""

    def __init__(self, names: Iterable[tuple[str, str | None]]) -> None:
        """Each name comes with the language whose endings it may carry."""
        numbers: defaultdict[str | None, dict[str, int]] = defaultdict(dict)
        self.words: list[Word] = []
        self.tokens: list[list[str]] = []
        self.spelled: list[list[str]] = []  # the sounds of all of each name's words
        kept, spare, legal = [], _spare_words(), _legal_words()
        for text, lang in names:
            known, parts = numbers[lang], [] if has_han(text) else tokens(text)
            for part in parts:
                if part not in known:
                    known[part] = len(self.words)
                    self.words.append(parse_word(part, lang))
            self.tokens.append(parts)
            self.spelled.append([self.words[known[part]].sounds[0] for part in parts])
            if not legal.isdisjoint(parts):
                parts = _without_legal_form(text, parts)
            if len(parts) > 2 and not spare.isdisjoint(parts):
                left = [part for part in parts if part not in spare]
                parts = left if len(left) > 1 else parts
            if len(parts) > _MOST_WORDS:
                parts = [*parts[: _MOST_WORDS - 1], parts[-1]]
            kept.append([known[part] for part in parts])
        self.kept = Ragged.of(kept, np.int64)
        self.sounds = np.array([word.sounds[-1] for word in self.words], object)
        self.lacking = np.array(list(map(_lacking, self.words)), np.int64)
        spelled = np.array(list(map(_spelled, self.words)), np.int64).reshape(-1, 6)
        self.consonants, self.sound, self.opening, self.ending, self.first, self.size = spelled.T

    def pairs(self) -> tuple[Ints, Ints, Ints]:
        """Each name with each two of its words, in both orders, of which the first is whole."""
        rows = self.kept
        one, other = spread(rows.offsets[rows.owners], rows.sizes[rows.owners])
        wanted = (one != other) & (self.size[rows.items[one]] > 1)
        return rows.owners[one[wanted]], rows.items[one[wanted]], rows.items[other[wanted]]

    def alone(self) -> tuple[Ints, Ints]:
        """The names of one word, and that word."""
        names = np.flatnonzero(self.kept.sizes == 1)
        return names, self.kept.items[self.kept.offsets[names]]

    def ends(self) -> tuple[Ints, Ints]:
        """The longer names, with their first and their last words."""
        names = np.flatnonzero(self.kept.sizes > 1)
        places = np.append(self.kept.offsets[names], self.kept.offsets[names + 1] - 1)
        return np.tile(names, 2), self.kept.items[places]

    def whole(self, turns: Sequence[int]) -> _Postings:
        """Keys of the names however they are spaced, with so many first words moved to the end."""
        names = np.flatnonzero(self.kept.sizes)
        rows = list(filter(None, self.spelled))
        keys = [hash("".join(row[turn:] + row[:turn])) for turn in turns for row in rows]
        return _keyed(0, np.tile(names, len(turns)), np.array(keys, np.int64))

    def initials(self, sort: int, of_acronyms: bool) -> _Postings:
        """Keys of the names that may be acronyms, or else of the initials of long names."""
        if of_acronyms:
            found = {at: "".join(it) for at, it in enumerate(self.tokens) if sum(map(len, it)) < 8}
        else:
            found = {at: acronym(core(it)) for at, it in enumerate(self.tokens) if len(it) > 2}
        found = {at: letters for at, letters in found.items() if len(letters) > 2}
        keys = np.fromiter(map(hash, found.values()), np.int64)
        return _keyed(sort, np.fromiter(found, np.int64), keys)


def _without_legal_form(text: str, parts: list[str]) -> list[str]:
    """Only a legal form at the start, or of several words, needs the whole name parsed."""
    if _legal_words().isdisjoint(short := core(parts)):
        return short
    kept = {word.text for word in body_parts(bare_name(text)).words}
    return [part for part in parts if part in kept or part not in _legal_words()] or parts


def _lacking(word: Word) -> int:
    """How many vowels its script, or the loss of its ending, may have taken."""
    return _MOST_VOWELS if word.text >= _FIRST_ABJAD else len(word.sounds) > 1


def _spelled(word: Word) -> tuple[int, ...]:
    """Hashes of its consonants, sound, ends and first letter; and its size, 1 for an initial."""
    sound = word.sounds[-1]
    hashes = map(hash, (word.consonants, sound, sound[:_END], sound[-_END:], word.letters[0]))
    return *hashes, 1 if len(word.text) == 1 else max(len(sound), 2)


@lru_cache(maxsize=1 << 16)
def _other_forms(word: Word) -> list[Word]:
    """The names that it is short for, and those that are short for it or for one of these."""
    formal = full_names(word.letters)
    return list(map(parse_word, formal.union(nicknames(word.letters), *map(nicknames, formal))))


def _language(name: ParsedName) -> str | None:
    return name.lang if inflects(name.lang) else None


class NameIndex:
    """Its hashes hold in this process only."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._words = own = _Words((name, None) for name in names)
        owners, one, other = own.pairs()
        initial, (alone, word), (longer, end) = own.size[other] == 1, own.alone(), own.ends()
        self._near = _Postings.of([
            *_by_whole_words(own),
            _keyed(6, owners[initial], own.consonants[one[initial]], own.first[other[initial]]),
            _keyed(7, owners[~initial], own.consonants[one[~initial]], own.first[other[~initial]]),
            _keyed(8, alone, own.sound[word]),
        ])  # fmt: skip
        self._same = _Postings.of([own.whole([0])])
        self._partial = _Postings.of(
            [_keyed(9, longer, own.sound[end]), own.initials(10, False), own.initials(11, True)]
        )

    def candidates(self, names: Sequence[ParsedName]) -> Iterator[list[int]]:
        """For each name, the places of the listed ones that it may be a form of."""
        for start in range(0, len(names), _BATCH):
            some = names[start : start + _BATCH]
            codes = self._in_letters(some)
            found = Ragged.of_pairs(codes >> 32, codes & 0xFFFFFFFF, len(some)).lists()
            for name, places in zip(some, found, strict=True):
                more = self._by_keys(name)
                yield sorted({*places, *more}) if more else places

    def _in_letters(self, names: Sequence[ParsedName]) -> Codes:
        asked = _Words((name.written, _language(name)) for name in names)
        others = list(map(_other_forms, asked.words))
        owners, one, other = asked.pairs()
        first, (alone, word), (longer, end) = asked.first[other], asked.alone(), asked.ends()
        initial = asked.size[other] == 1
        forms = Ragged.of([[hash(it.consonants) for it in its] for its in others], np.int64)
        forms = forms.take(other)
        by_form = owners[forms.owners], asked.consonants[one][forms.owners], forms.items
        near = _Postings.of([
            *_by_whole_words(asked),
            _by_consonants(*by_form),
            _keyed(6, owners, asked.consonants[one], first),
            _keyed(7, owners[initial], asked.consonants[one[initial]], first[initial]),
            _keyed(8, longer, asked.sound[end]),
        ])  # fmt: skip
        partial = [asked.initials(10, True), asked.initials(11, False)]
        partial.append(_keyed(9, alone, asked.sound[word]))
        codes = self._near.join(near)
        found = [
            codes[self._may_align(asked, others, codes)],
            self._same.join(asked.whole([0, 1, -1])),
            self._partial.join(_Postings.of(partial), _FULLEST_BLOCK),
        ]
        return _distinct(np.concatenate(found))

    def _may_align(self, asked: _Words, forms: list[list[Word]], codes: Codes) -> Mask:
        """Whether each word of the shorter name of a pair has one like it in the other."""
        own = self._words
        ours, theirs = asked.kept.take(codes >> 32), own.kept.take(codes & 0xFFFFFFFF)
        left, right = spread(theirs.offsets[ours.owners], theirs.sizes[ours.owners])
        a, b = ours.items[left], theirs.items[right]
        alike = _are_alike(asked, own, a, b, forms)

        def met(side: Ragged, places: Ints) -> Ints:
            reached = np.zeros(len(side.items), bool)
            reached[places[alike]] = True
            return np.bincount(side.owners[reached], minlength=len(codes))

        paired = np.minimum(met(ours, left), met(theirs, right))
        return np.asarray(paired >= np.minimum(ours.sizes, theirs.sizes))

    def _by_keys(self, name: ParsedName) -> list[int]:
        """What no spelling leads to: a name across scripts, or a country's in another language."""
        blocks = [self._chinese, self._lettered] if name.han else [self._chinese]
        found = []
        for key in blocking_keys(name) if any(blocks) else ():
            listed = [it for block in blocks for it in block.get(key.text, ())] * key.query
            if key.spelling:
                listed = [it for it in listed if _is_near(key.spelling, it[1])]
            found += [place for place, _ in listed] * (len(listed) <= _FULLEST_BLOCK)
        country = self._territories and territory(name)
        return found + self._territories.get(country, []) if country else found

    @cached_property
    def _chinese(self) -> dict[str, list[tuple[int, str]]]:
        return self._blocks(han=True)

    @cached_property
    def _lettered(self) -> dict[str, list[tuple[int, str]]]:
        return self._blocks(han=False)

    @cached_property
    def _territories(self) -> dict[str, list[int]]:
        """The listed countries, by their codes."""
        names, found = english_names(), defaultdict(list)
        for place, parts in enumerate(self._words.tokens):
            if code := names.get("".join(parts)):
                found[code].append(place)
        return dict(found)

    def _blocks(self, han: bool) -> dict[str, list[tuple[int, str]]]:
        """The names in one script under their blocking keys, with the keys' spellings."""
        blocks = defaultdict(list)
        for place, text in enumerate(self._names):
            for key in blocking_keys(bare_name(text)) if has_han(text) == han else ():
                if key.indexed:
                    blocks[key.text].append((place, key.spelling))
        return dict(blocks)


def _are_alike(asked: _Words, own: _Words, a: Ints, b: Ints, forms: list[list[Word]]) -> Mask:
    """For pairs of words, whether one may be the other, its initial, nickname or respelling."""
    least, same_first = np.minimum(asked.size[a], own.size[b]), asked.first[a] == own.first[b]
    alike: Mask = (asked.sound[a] == own.sound[b]) | (least == 1) & same_first
    known = [at + hash(form.sounds[-1]) for at, its in enumerate(forms) for form in its]
    alike |= np.asarray(pc.is_in(a + own.sound[b], pa.array(known, pa.int64())))
    same_consonants = asked.consonants[a] == own.consonants[b]
    at = np.flatnonzero(~alike & (least > 1) & (same_consonants | same_first))
    lacking = np.maximum(asked.lacking[a[at]], own.lacking[b[at]])
    in_vowels = np.searchsorted(_VOWEL_EDITS, least[at], "right") + lacking
    most = np.where(same_consonants[at], in_vowels, np.searchsorted(_EDITS, least[at], "right"))
    near = np.abs(asked.size[a[at]] - own.size[b[at]]) <= most
    at, most = at[near], most[near]
    codes, pair = np.unique(a[at] << 32 | b[at], return_inverse=True)
    sounds = asked.sounds[codes >> 32].tolist(), own.sounds[codes & 0xFFFFFFFF].tolist()
    alike[at] = process.cpdist(*sounds, scorer=OSA.distance)[pair] <= most
    return alike


def _is_near(spelling: str, other: str) -> bool:
    return not other or fuzz.ratio(spelling, other) >= _LIKENESS


def _by_consonants(names: Ints, one: Codes, other: Codes) -> _Postings:
    return _keyed(1, names, np.minimum(one, other), np.maximum(one, other))


def _by_whole_words(some: _Words) -> Iterator[_Postings]:
    """Keys of two words by their consonants, and of one with either end of the other."""
    names, one, other = some.pairs()
    names, one, other = (column[some.size[other] > 1] for column in (names, one, other))
    once = one <= other
    yield _by_consonants(names[once], some.consonants[one[once]], some.consonants[other[once]])
    yield _keyed(2, names, some.sound[one], some.opening[other])
    yield _keyed(3, names, some.sound[one], some.ending[other])
    names, word = some.alone()
    yield _keyed(4, names, some.consonants[word])
    yield _keyed(5, names, some.opening[word], some.ending[word])
