"""The default translator: Chinese names and text in English, by dictionary and by sound."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, product
from math import nan
from operator import itemgetter
from typing import Literal, NamedTuple, cast

from rapidfuzz import fuzz, process

from namesakes.names.chinese import Part, dictionary_names, meanings, parts_of, runs_of
from namesakes.names.chinese_endings import short_form
from namesakes.names.cross_script import match_across_scripts
from namesakes.names.parse import ParsedName, parse_name
from namesakes.names.romanize import personal_names
from namesakes.names.transliterate import latin_forms, looks_foreign
from namesakes.records import Kind
from namesakes.resources.cedict import chinese_words, glosses
from namesakes.resources.wordlists import choices
from namesakes.text.normalize import HAN_RUN, has_han, latin, name_key, tokens

Source = Literal["dictionary", "pinyin", "transliteration", "parts", "latin"]

MOST = 14
_MOST_PARTS = 6
_FADING = 0.6  # from one of a word's choices to the next, and to a looser form
_OMISSION = 0.3  # what a nat of words that only one name has takes from their odds

_Choices = list[tuple[str, float]]
_MOST_LOOSENED = 3  # translations by parts
_MOST_COMPARED = 4  # of an entry's names


class Rendering(NamedTuple):
    text: str
    score: float  # from 0 to 1. It ranks; it is no probability
    source: Source

    @property
    def key(self) -> str:
        return name_key(self.text)


def _fading(texts: list[str], first: float) -> _Choices:
    return [(text, first * _FADING**place) for place, text in enumerate(texts)]


@lru_cache(maxsize=1 << 16)
def _sounded(characters: str, limit: int) -> _Choices:
    """What a foreign word may be: as the dictionary has it, then as the model guesses."""
    if not has_han(characters):
        return [(characters.upper() if len(characters) < 5 else characters.title(), 1.0)]
    known = [name for name in dictionary_names(characters) if " " not in name]
    forms = latin_forms(characters) if looks_foreign(characters) else ()
    guessed = [(form.title(), chance**0.5) for form, chance in forms]
    return (_fading(known, 1.0) + [guess for guess in guessed if guess[0] not in known])[:limit]


def _combinations(options: list[_Choices], limit: int = MOST) -> list[tuple[list[str], float]]:
    """The best ways to take one choice for each word, scored by their geometric mean."""
    if len(options) == 1 and len(options[0]) <= limit:
        return [([x], score) for x, score in options[0]]
    best: list[tuple[list[str], float]] = [([], 1.0)]
    for listed in options:
        grown = [([*so_far, x], a * b) for (so_far, a), (x, b) in product(best, listed)]
        best = sorted(grown, key=itemgetter(1), reverse=True)[:limit]
    return [(chosen, score ** (1 / len(options))) for chosen, score in best]


@lru_cache(maxsize=1 << 16)
def _part_choices(part: Part) -> _Choices:
    if part.known:
        return _fading(
            [text if text[0].isupper() else text.title() for text in meanings(part.text)[:4]], 1.0
        )
    sounded = _sounded(part.text, 3)
    if not has_han(part.text) or (sounded and len(part.text) > 3):
        return sounded
    return [(latin(part.text).title(), 0.5 if len(part.text) == 3 and sounded else 0.8), *sounded]


def _is_head(part: Part) -> bool:
    """Whether it says what kind of thing the name's bearer is."""
    return part.known and (
        part.text in choices("name_words", "zh") or meanings(part.text)[0][0].islower()
    )


def _by_parts(parts: list[Part]) -> Iterator[tuple[str, float]]:
    """Scored translations in each word order: "Kenya Water Board", "Kenya Board of Water"."""
    headed = _is_head(parts[-1])
    for (*before, head), score in _combinations(list(map(_part_choices, parts)), MOST // 2):
        yield " ".join([*before, head]), score
        if headed:
            yield " ".join([head, "of", *before]), 0.8 * score
        if headed and len(before) == len(parts[-1].text) == 1:  # Lake Volta, Volta
            yield from ((f"{head} {before[0]}", 0.8 * score), (before[0], 0.8 * score))
        if headed and len(before) > 1:
            yield " ".join([before[0], head, "of", *before[1:]]), 0.7 * score
            yield " ".join([*before[1:], head, "of", before[0]]), 0.7 * score


def _undotted(text: str) -> list[str]:
    """A foreign full name without its dot, cut where the dictionary knows the words best."""
    if len(text) < 5:
        return [text]
    cuts = [[text[:at], text[at:]] for at in range(2, len(text) - 1)]
    known = [[word for word in cut if dictionary_names(word)] for cut in cuts]
    sizes = [len("".join(words)) for words in known]
    return cuts[sizes.index(max(sizes))] if any(known) and not glosses(text) else [text]


def _translated_parts(runs: list[str], kind: Kind | None) -> list[Part]:
    """The name's parts, unless it is only sound: dictionary words occur in that by chance."""
    if kind == "person":
        return []
    parts = parts_of(runs)
    foreign = all(has_han(run) and looks_foreign(run, strictly=True) for run in runs)
    dotted = len(runs) > 1 and all(map(has_han, runs))
    if (foreign or dotted) and not _is_head(parts[-1]):
        return []
    return parts if any(part.known for part in parts) and len(parts) <= _MOST_PARTS else []


def _renderings(runs: list[str], kind: Kind | None) -> list[tuple[str, float, Source]]:
    """The fields of each rendering, which are quicker to make."""
    text, found = "".join(runs), list[tuple[str, float, Source]]()
    if known := dictionary_names(text):
        found += [(*name, "dictionary") for name in _fading(known, 1.0)]
    native = personal_names(text) if len(runs) == 1 and kind in ("person", None) else []
    if native:
        found += [(*name, "pinyin") for name in _fading(native, 0.9)]
    if parts := _translated_parts(runs, kind):
        translated = _by_parts(parts) if len(parts) > 1 else _part_choices(parts[0])
        found += [(name, 0.7 * score, "parts") for name, score in translated]
    if len(runs) == 1 and len(text) < 5 and not native:
        found.append((latin(text).title(), 0.4 if parts else 0.6, "pinyin"))
    if not any(part.known and (len(part.text) > 1 or part.text in runs) for part in parts[1:]):
        weight = 0.4 if native or parts else 0.8
        spelled = _undotted(text) if len(runs) == 1 and kind in ("person", None) else runs
        for chosen, score in _combinations([_sounded(run, 10) for run in spelled[:_MOST_PARTS]]):
            found.append((" ".join(chosen), weight * score, "transliteration"))
    if kind != "person" and len(runs) == 1 and (short := short_form(text)) != text:
        found += [(name, 0.9 * score, by) for name, score, by in english_names(short, kind)]
    return found


@lru_cache(maxsize=1 << 17)
def english_names(name: str, kind: Kind | None = None) -> tuple[Rendering, ...]:
    """What a name may be in English, the likeliest first."""
    if not has_han(name):
        return (Rendering(name, 1.0, "latin"),)
    best: dict[str, tuple[str, float, Source]] = {}
    for found in sorted(_renderings(runs_of(tokens(name)), kind), key=itemgetter(1), reverse=True):
        best.setdefault(found[0].lower(), found)
    return tuple(map(Rendering._make, islice(best.values(), MOST)))


def translation_odds(chinese: str, english: str) -> float:
    """The evidence, in nats, that two names are one: 0 for none, and over 5 for good."""
    found = match_across_scripts(parse_name(chinese, "zh"), parse_name(english, "en"))
    return max(found.shared - _OMISSION * found.omitted, 0.1) if found else 0.0


def is_dotted(name: ParsedName) -> bool:
    """Whether it is written as a foreign person's: 马丁·亨德森."""
    return len(name.tokens) > 1 and name.kind in ("person", None) and all(map(has_han, name.tokens))


def listed_renderings(name: ParsedName) -> list[Rendering]:
    """The dictionary's English forms of a name, which cost far less than guesses."""
    return [Rendering(*each, "dictionary") for each in _fading(dictionary_names(name.key), 1.0)]


@lru_cache(maxsize=1 << 16)
def renderings(name: ParsedName) -> list[Rendering]:
    """A name's English forms: the translator's, the likeliest first, then looser ones."""
    found = english_names(name.written, "person" if is_dotted(name) else cast(Kind, name.kind))
    by_parts = [each for each in found if each.source == "parts"][:_MOST_LOOSENED]
    looser = [(new, _FADING * score, by) for text, score, by in by_parts for new in _looser(text)]
    return [*found, *map(Rendering._make, looser)]


def _looser(text: str) -> list[str]:
    """An English name in the plural, which Chinese does not mark, and with a word left out."""
    words = text.split()
    shorter = [words[:at] + words[at + 1 :] for at in range(len(words) - 1) if len(words) > 3]
    return [f"{text}s", *map(" ".join, shorter)]


@lru_cache(maxsize=1 << 16)
def rendering_fit(name: ParsedName, names: tuple[str, ...]) -> tuple[float, float]:
    """How near an entry's names come to a rendering, and for one by sound, its odds."""
    english = [other for other in names if not has_han(other)][:_MOST_COMPARED]
    guesses = renderings(name)
    if not english or not guesses:
        return nan, nan
    keys = [guess.key for guess in guesses]
    nearest = [process.extract(name_key(it), keys, scorer=fuzz.ratio, limit=1)[0] for it in english]
    (_, similarity, at), other = max(zip(nearest, english, strict=True), key=lambda x: x[0][1])
    by_sound = guesses[at].source != "parts"
    return similarity, translation_odds(name.written, other) if by_sound else nan


@lru_cache(maxsize=1 << 16)
def _first_gloss(word: str) -> str:
    return "".join(glosses(word)[:1])


def english_text(text: str) -> str:
    """A text with its Chinese glossed word by word, in the Chinese order."""

    def glossed(run: re.Match[str]) -> str:
        return f" {' '.join(map(_first_gloss, chinese_words(run[0])))} "

    return " ".join(HAN_RUN.sub(glossed, text).split())
