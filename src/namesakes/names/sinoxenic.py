"""Japanese and Vietnamese names, whose characters Chinese keeps: 山本茂 is Yamamoto Shigeru."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise, permutations, product

from namesakes.names.chinese_endings import ending_kind
from namesakes.names.matches import FARTHEST, Key, Match, Variation
from namesakes.names.parse import ParsedName, leading_surnames
from namesakes.names.romanize import readings, readings_table, spells
from namesakes.text.normalize import HAN_RUN

_LONG_VOWEL = re.compile(r"(?<=o)[ou]|(?<=u)u|(?<=o)h(?![aeiou])")
_MORA = r"(?:(?:[bghkmnpr]y?|[dfjstwyz]|[cs]h|ts)?[aeiou]|n)"
_JAPANESE, _STEM = re.compile(f"{_MORA}{{2,}}"), re.compile(f"{_MORA}{{2}}")
_ONSET = re.compile("^[^aeiou]+")
_UNVOICED = str.maketrans("gzjdb", "kssth")  # within a name, ta becomes da and hashi bashi
_OPENING = 4  # letters in a key
_SHORTEST_SURNAME = 5  # letters, of one that stands alone


def _plain(letters: str) -> str:
    """One spelling for long vowels and voiced consonants: Satō, Satou and Sadoh give "sato"."""
    return _LONG_VOWEL.sub("", letters).translate(_UNVOICED).replace("sh", "s").replace("f", "h")


@lru_cache(maxsize=1 << 14)
def _japanese(character: str) -> frozenset[str]:
    """Its readings, and the stems that names take of the longer ones: taka of takai."""
    whole = readings(character, "japanese")
    stems = (stem[0] for stem in map(_STEM.match, whole) if stem)
    return frozenset(map(_plain, [*whole, *stems]))


def _opens(given: str, letters: str) -> bool:
    """Whether a given name starts with a reading. Many end in their own, as brothers' end alike."""
    return any(letters.startswith(it) for it in _japanese(given[0]) if it[1:])


@lru_cache(maxsize=1 << 16)
def _japanese_words(name: ParsedName) -> list[str]:
    letters = [word.letters for word in name.words]
    fits = len(letters) < 3 and all(map(_JAPANESE.fullmatch, letters))
    return list(map(_plain, letters)) if fits else []


def _as_japanese(text: str, other: ParsedName) -> Iterator[tuple[int, float]]:
    """For each reading of its start as the other's surname: what one lacks, and what is unread."""
    written = _japanese_words(other)
    for surname, *rest in permutations(written) if written else ():
        for size in range(1, min(len(text), 3) + 1):
            if not spells(text[:size], surname, _japanese):
                continue
            if rest and text[size:]:
                if spells(text[size:], rest[0], _japanese):
                    yield 0, 0
                elif _opens(text[size:], rest[0]):
                    yield 0, 0.5
                elif size > 1:
                    yield 0, 1
            elif size > 1 and len(surname) >= _SHORTEST_SURNAME:
                yield Variation.NO_FIRST.value * bool(rest or text[size:]), 0


def _rhymes(character: str) -> set[str]:
    return {_ONSET.sub("", reading) for reading in readings(character, "cantonese")}


@cache
def _rhymes_by_reading() -> dict[str, set[str]]:
    """For each Vietnamese reading, the Cantonese rhymes of the characters that have it."""
    found = defaultdict[str, set[str]](set)
    for character, listed in readings_table("vietnamese").items():
        for reading in listed.split():
            found[reading] |= _rhymes(character)
    return dict(found)


def _as_vietnamese(text: str, other: ParsedName) -> Iterator[tuple[int, float]]:
    """The same. The dictionary lacks many readings, so one word of three need only rhyme."""
    if len(other.tokens) != len(text) or other.tokens[0] not in leading_surnames():
        return
    pairs = zip(text, other.tokens, strict=True)
    unread = [(own, word) for own, word in pairs if word not in readings(own, "vietnamese")]
    is_other = any(readings(own, "vietnamese") for own, _ in unread if own != text[0])
    if is_other or len(unread) > (len(text) > 2):
        return
    if all(_rhymes(own).intersection(_rhymes_by_reading().get(word, ())) for own, word in unread):
        yield 0, len(unread) / 4


@lru_cache(maxsize=1 << 16)
def _may_be_read(name: ParsedName) -> bool:
    text = name.text
    is_plain = len(name.words) == 1 < len(text) < 6 and HAN_RUN.fullmatch(text)
    return bool(is_plain) and not (text[2:] and ending_kind(text))


def match_sinoxenic(chinese: ParsedName, other: ParsedName) -> Match | None:
    """How a person's name in characters is one in letters, if it is."""
    is_asian = _japanese_words(other) or other.tokens[0] in leading_surnames()
    if not (is_asian and _may_be_read(chinese)):
        return None
    found = [*_as_japanese(chinese.text, other), *_as_vietnamese(chinese.text, other)]
    if not found:
        return None
    lacks, unread = min(found, key=lambda it: it[::-1])
    shared, whole = sorted((chinese.rarity, other.rarity))
    omitted = (whole - shared) * bool(lacks)
    return Match(Variation.SINOXENIC.value | lacks, shared, omitted, FARTHEST * unread)


def sinoxenic_keys(name: ParsedName) -> list[Key]:
    """A name in characters looks up how its surname opens, or each two of its syllables."""
    if not name.han:
        openings = [word[:_OPENING] for word in _japanese_words(name)]
        syllables = [[word] for word in name.tokens if name.tokens[0] in leading_surnames()]
    elif _may_be_read(name):
        pairs = product(*map(_japanese, name.text[:2]))
        openings = [(first + second)[:_OPENING] for first, second in pairs]
        syllables = [readings(character, "vietnamese") for character in name.text]
    else:
        return []
    texts = {f"japanese {opening}" for opening in openings}
    for sides in pairwise(syllables):
        texts.update(f"vietnamese {first} {second}" for first, second in product(*sides))
    return [Key(text, name.han, not name.han) for text in sorted(texts)]
