"""Chinese personal names in letters: 陈志明 is Chen Zhiming, Chan Chi-ming or Tan Chee Beng."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cache, lru_cache
from itertools import chain, product
from pathlib import Path

from namesakes.ml.weights import Arrays, load_weights
from namesakes.names.matches import Key, Match, Variation
from namesakes.names.parse import ParsedName, in_syllables, leading_surnames, parse_name
from namesakes.resources.lexicon import character_grades, name_prior
from namesakes.resources.rarity import rarity
from namesakes.resources.wordlists import choices, words
from namesakes.text.normalize import HAN_RUN, latin, name_key

TABLE = Path(__file__).parents[1] / "resources" / "data" / "readings.npz"
SYSTEMS = ("mandarin", "cantonese", "hokkien", "korean")
_SYLLABLE = re.compile(r"([^aeiouy]*)(.*)")
_SIBILANTS = re.compile(r"t[sz]|[cjqxz]")
_CLASSES = str.maketrans("bdgv", "ptkw", "aeiouyhwlr")
_REPEATS = re.compile(r"(.)\1+")
_HANGUL_NAME = re.compile("[가-힣]{3}")


@cache
def _tables() -> Arrays:
    return load_weights(TABLE)


@cache
def readings_table(system: str) -> dict[str, str]:
    return {row[0]: row[1:] for row in _tables()[system].tobytes().decode().split("\n")}


def readings(character: str, system: str) -> list[str]:
    """How a character is read in one of `SYSTEMS`, or in "japanese" or "vietnamese"."""
    return readings_table(system).get(character, "").split()


def _spellings_of(reading: str, system: str) -> list[str]:
    customs = choices(f"spellings_{system}", "zh")
    initial, final = _SYLLABLE.findall(reading)[0]
    parts = customs.get(f"{initial}-", [initial]), customs.get(f"-{final}", [final])
    found = customs.get(reading) or map("".join, product(*parts))
    return [*found, *[reading] * (system == "mandarin")]


@lru_cache(maxsize=1 << 16)
def spellings(character: str, system: str) -> tuple[str, ...]:
    """The customary spellings of a character in one of `SYSTEMS`, the commonest first."""
    spelled = (_spellings_of(reading, system) for reading in readings(character, system))
    return tuple(dict.fromkeys(chain.from_iterable(spelled)))


@cache
def _surnames() -> dict[str, list[str]]:
    return choices("surname_spellings", "zh")


@cache
def _bearers() -> dict[str, list[str]]:
    """The common surnames that each folded spelling may stand for."""
    found = defaultdict(list)
    for surname, spelled in _surnames().items():
        for spelling in spelled:
            found[name_key(spelling)].append(surname)
    return dict(found)


@cache
def _readings_by_spelling() -> dict[str, set[str]]:
    """The readings that each syllable may spell, each after its system's initial."""
    found = defaultdict(set)
    for system in SYSTEMS:
        for reading in set(" ".join(readings_table(system).values()).split()):
            for spelled in _spellings_of(reading, system):
                found[spelled].add(f"{system[0]}{reading}")
    return dict(found)


@lru_cache(maxsize=1 << 16)
def readings_of(letters: str) -> frozenset[str]:
    """The surnames, and the readings of one or two characters, that a folded word may spell."""
    known = _readings_by_spelling()
    found = {*_bearers().get(letters, ()), *known.get(letters, ())}
    for cut in range(1, len(letters)):
        pairs = product(known.get(letters[:cut], ()), known.get(letters[cut:], ()))
        found.update(f"{first} {second}" for first, second in pairs if first[0] == second[0])
    return frozenset(found)


@lru_cache(maxsize=1 << 16)
def is_pinyin(letters: str) -> bool:
    """Whether a folded word is one or two syllables of pinyin."""
    return any(x[0] == "m" and x[1:].replace(" m", "") == letters for x in readings_of(letters))


def _is_no_person(text: str) -> bool:
    """Whether it names a place or thing, though it starts like a surname: 常熟市."""
    if (famous := name_prior(text)) and famous.kind:
        return famous.kind != "person"
    *_, in_given_names, in_places = character_grades(text[-1])
    return in_places - in_given_names > 1


@lru_cache(maxsize=1 << 16)
def _splits(text: str) -> list[tuple[str, str]]:
    """The surname and the given name, if this can be a Chinese person's name."""
    if len(text) > 4 or not HAN_RUN.fullmatch(text) or (text[2:] and _is_no_person(text)):
        return []
    if text[:2] in _surnames() or len(text) < 4:
        size = 2 if text[:2] in _surnames() else 1
        return [(text[:size], text[size:])]
    married = text[0] in _surnames() and text[1] in _surnames()  # her husband's, then her own
    return [(text[1], text[2:]), (text[0], text[2:])] * married


def is_native(text: str) -> bool:
    """Whether this has the shape of a Chinese person's full name."""
    return any(given and surname in _surnames() for surname, given in _splits(text))


@cache
def _titles() -> frozenset[str]:
    return words("roles", "zh") | words("surname_titles", "zh")


@lru_cache(maxsize=1 << 16)
def surname_and_given(text: str) -> tuple[str, str] | None:
    """The parts of a name with a common surname, of which 老李 and 李先生 have no given name."""
    if text[0] in words("familiar_prefixes", "zh") and text[1:] in _surnames():
        return text[1:], ""
    for surname in (text[:2], text[:1]):
        if surname in _surnames() and text[len(surname) :] in _titles():
            return surname, ""
    return next((split for split in _splits(text) if split[0] in _surnames()), None)


def personal_names(text: str) -> list[str]:
    """The usual spellings of a name with a common surname: pinyin in both orders, then others."""
    found = []
    for surname, given in _splits(text)[:1] * is_native(text):
        pinyin = _surnames()[surname][0], latin(given).title()
        found += [" ".join(pinyin), " ".join(reversed(pinyin))]
        for system in SYSTEMS:
            own = (x for x in _surnames()[surname] if x.lower() in spellings(surname, system))
            usual = [x for character in given for x in spellings(character, system)[:1]]
            if len(usual) == len(given) and (spelled := [*own][-(system == "mandarin") :][:1]):
                found.append(f"{spelled[0]} {'-'.join(usual).capitalize()}")
    return list(dict.fromkeys(found))


def korean_in_letters(name: ParsedName) -> ParsedName | None:
    """A Korean person's name in Hangul as it is often spelled: 김민수 gives Kim Min-su."""
    if not _HANGUL_NAME.fullmatch(name.text):
        return None
    surnames, *given = (_spellings_of(latin(syllable), "korean") for syllable in name.text)
    usual = [spelled for spelled in surnames if spelled in leading_surnames()]
    written = f"{usual[0].title()} {given[0][0].title()}-{given[1][0]}" if usual else None
    return parse_name(written, "en") if written else None


def spells(characters: str, letters: str, choices: Callable[[str], Iterable[str]]) -> bool:
    """Whether the letters are one of the `choices` for each character in turn."""
    if not characters:
        return not letters
    starts = filter(letters.startswith, choices(characters[0]))
    return any(spells(characters[1:], letters[len(it) :], choices) for it in starts)


def _is_spelled(characters: str, letters: str, system: str) -> bool:
    return spells(characters, letters, lambda character: spellings(character, system))


@lru_cache(maxsize=1 << 14)
def _surname_spellings(surname: str) -> frozenset[str]:
    pinyin = product(*[spellings(character, "mandarin") for character in surname])
    return frozenset([*map(name_key, _surnames().get(surname, ())), *map("".join, pinyin)])


def _latin_splits(
    name: ParsedName, surnames: Container[str]
) -> Iterator[tuple[str, str, list[str]]]:
    """Each way to read one of these surnames, a given name and other words: Peter Chan Tai-man."""
    written = list(map(latin, name.tokens))
    if len(written) > 5:
        return
    for start, size in product(range(len(written)), (1, 2)):
        if (surname := "".join(written[start : start + size])) not in surnames:
            continue
        before, after = written[:start], written[start + size :]
        if after:
            yield surname, "".join(after), before
        elif start + size == len(written):
            yield from ((surname, "".join(before[at:]), before[:at]) for at in range(start or 1))


def match_romanised(chinese: ParsedName, other: ParsedName) -> Match | None:
    """A person's name in any system and either order, or a bare surname in either script."""
    for surname, given in _splits(chinese.text):
        for last, first, extra in _latin_splits(other, _surname_spellings(surname)):
            shared, whole = sorted((chinese.rarity, other.rarity))
            if any(_is_spelled(given, first, system) for system in SYSTEMS):
                return Match(Variation.ROMANISED, shared - min(sum(map(rarity, extra)), shared) / 2)
            if not (given and first) and surname in _bearers().get(last, ()):
                shared = min(shared, rarity(last))
                return Match(Variation.ROMANISED | Variation.NO_FIRST, shared, whole - shared)
    return None


@lru_cache(maxsize=1 << 14)
def _outline(letters: str) -> str:
    """The consonants that all spellings in one system share."""
    return _REPEATS.sub(r"\1", _SIBILANTS.sub("s", letters.replace("ck", "k")).translate(_CLASSES))


def _native_keys(name: ParsedName) -> set[tuple[str, str | None]]:
    """Each common surname that a name may have, with the outline of its given name, if any."""
    if name.han:
        return {
            (surname, _outline("".join(spelled)) if given else None)
            for surname, given in _splits(name.text)
            if surname in _surnames()
            for system in SYSTEMS
            for spelled in product(*(spellings(character, system)[:3] for character in given))
        }
    return {
        (surname, _outline(first) if first else None)
        for last, first, _ in _latin_splits(name, _bearers())
        for surname in _bearers()[last]
    }


def romanised_keys(name: ParsedName) -> list[Key]:
    """Blocking keys of a Chinese personal name. One in letters looks up only its respellings."""
    if not name.han and _bearers().keys().isdisjoint(name.tokens):
        return []
    keys = set()
    for surname, given in _native_keys(name):
        if given is not None:
            keys.add(f"given {surname} {given}")
        if name.han or given is None:  # a bare surname in letters meets any bearer in Chinese
            keys.add(f"surname {surname}")
        if not name.han or given is None:  # and the other way round
            keys.add(f"bearer {surname}")
    is_whole = in_syllables(name.tokens[-3:]) or in_syllables(name.tokens[-1:] + name.tokens[:-1])
    asks = {text: name.han or (is_whole and text.startswith("given")) for text in keys}
    return [Key(text, asks[text], not name.han) for text in sorted(keys)]
