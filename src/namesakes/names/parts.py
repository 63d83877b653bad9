"""The parts of a person's name and of a body's, as the matcher compares them."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from namesakes.names.parse import ParsedName, Word, in_syllables, inflects, parse_word
from namesakes.names.romanize import surname_and_given
from namesakes.resources.wordlists import table, words
from namesakes.text.normalize import core, fold, latin, tokens

_MOST_WORDS = 12
_BRACKETED = re.compile(r"[(（]([^()（）]*)[)）]")
_ASIDE = re.compile(r'(?<= )(?:\([^()]*\)|"[^"]*"|“[^”]*”)')  # William "Bill" Smith
_RUN_TOGETHER = re.compile(r"\b[A-Z]{2,3}\b(?=\.? .*[a-z])|^[A-Z]{2,3}$")  # JC Juncker, JFK
_NUMBER = re.compile(r"(\d+)(?:st|nd|rd|th)?")
_ROMAN = re.compile(r"[ivx]+")
_PATRONYMIC = re.compile(r"(?:.+[oe][vw]|ily?)[iy](?:t?ch|cz|c)(?:a|u|em)?|.+(?:[oe]v|ich)n[aeuy]")
_SERVANT = re.compile(r"\babd(?:o?[aeou]l| [aeu]l| [aeu]([drsnz])(?= \1))? ?(?=[a-z]{3})")


@dataclass(slots=True, eq=False)
class NameParts:
    """A person's `words` are the given name, middle names or a patronymic, and then surnames.

    A body's are its core: all but its article, numbers and legal form.
    """

    words: tuple[Word, ...]  # with the particles
    particles: frozenset[str]
    numbers: tuple[str, ...]  # a generation too: "2" of Jr.
    titles: tuple[str, ...] = ()
    surnames: int = 0  # how many words a comma shows to be surnames
    in_syllables: bool = False  # a Chinese, Korean or Vietnamese name, of which no word is spare
    legal_form: str = ""
    place: tuple[str, ...] = ()  # the words in brackets, which are among `words`


def is_patronymic(word: Word) -> bool:
    return _PATRONYMIC.fullmatch(word.letters) is not None


@cache
def _titles() -> frozenset[str]:
    return words("titles", "en") | words("personal_titles")


def _without_numbers(parts: list[str], name: ParsedName) -> tuple[list[str], tuple[str, ...]]:
    """The other words, and the numbers that were in figures, words or Roman numerals."""
    kept, numbers = list[str](), list[str]()
    for at, part in enumerate(parts):
        if found := _NUMBER.fullmatch(part):
            numbers.append(found[1])
        elif at and part in table("generations"):
            numbers.append(table("generations")[part])
        elif at and name.ordinals and not name.numbers and _ROMAN.fullmatch(part):
            numbers += name.ordinals
        else:
            kept.append(part)
    return (kept, tuple(numbers)) if kept else (parts, ())


def _as_words(parts: list[str], lang: str) -> tuple[Word, ...]:
    endings = lang if inflects(lang) else None
    return tuple([parse_word(part, endings) for part in parts[:_MOST_WORDS]])


def _personal_particles(parts: list[str], written: str) -> frozenset[str]:
    """Those of van Gogh and al-Assad, but not the given names of Al Gore and Ben Okri."""
    found = words("personal_particles").intersection(parts[:-1])
    first = parts[0]
    is_name = first in words("particles_or_names") and written.startswith(f"{first.title()} ")
    return found - {first} if is_name else found


def _chinese_person(name: ParsedName) -> NameParts:
    """The given name and surname of a native name, or the words of a foreign one."""
    parts = [word.text for word in name.words]
    if len(parts) == 1 and (native := surname_and_given(parts[0])):
        parts = [part for part in reversed(native) if part]
    return NameParts(_as_words(parts, "zh"), frozenset(), name.numbers)


@lru_cache(maxsize=1 << 17)
def personal_parts(name: ParsedName) -> NameParts:
    """A person's name in the Western order: "Dr. Lay, Ken Jr." gives ken, lay and the number 2."""
    if name.han:
        return _chinese_person(name)
    written = _RUN_TOGETHER.sub(lambda run: " ".join(run[0]), _ASIDE.sub("", name.written))
    before, after = (tokens(side) for side in written.partition(",")[::2])
    start = next((at for at, part in enumerate(before) if part not in _titles()), len(before) - 1)
    titles, before = before[:start], before[start:]
    given = [
        x for x in after if x not in words("personal_suffixes") and x not in table("generations")
    ]
    parts = given + before + [part for part in after if part in table("generations")]
    while len(parts) > 2 and parts[-1] in words("personal_suffixes"):
        parts.pop()
    parts = _SERVANT.sub("abdul", " ".join(parts)).split()  # Abd al-Aziz, Abdel Aziz: one name
    parts, numbers = _without_numbers(parts or name.tokens, name)
    found = _as_words(parts, name.lang)
    spelled = [word.letters for word in found]
    leads = in_syllables(spelled[:3]) and (
        len(found) < 4 or in_syllables(spelled[:1] + spelled[2:])
    )
    syllabic = leads or in_syllables(spelled[-1:] + spelled[:-1])
    if len(found) > 2 and not given:
        official = is_patronymic(found[-1]) and not is_patronymic(found[-2])
        indexed = len(spelled[0]) > 1 == len(spelled[-1]) == len(spelled[1])  # Hooker J. D.
        if leads or indexed or (official and len(found) == 3 and _leads(found)):
            found = found[1:] + found[:1]
    particles = frozenset[str]() if syllabic else _personal_particles(parts, written)
    return NameParts(found, particles, numbers, tuple(titles), len(before) * bool(given), syllabic)


def _leads(found: tuple[Word, ...]) -> bool:
    """Whether the first word is the surname, being rarer than the second: Zavyalov Pyotr Ilyich."""
    return found[0].rarity >= found[1].rarity


@cache
def _legal_phrases() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Patterns for the legal forms that open and that end a folded name."""
    either = sorted(map(fold, words("legal_phrases")), key=lambda form: (-len(form), form))
    forms = "|".join(" ?".join(form.replace(" ", "")) for form in either)
    return re.compile(f"^(?:{forms}) "), re.compile(f" (?:{forms})$")


@lru_cache(maxsize=1 << 17)
def body_parts(name: ParsedName) -> NameParts:
    """The name of anything but a person: "OOO Vega 2 (Omsk)" gives vega, omsk, 2 and its form."""
    opening, ending = _legal_phrases()
    kept = core(ending.sub("", opening.sub("", name.folded)).split())
    form = [latin(part) for part in name.tokens if part not in kept]
    legal_form = "".join([part for part in form if part not in words("articles", "en")])
    if len(max(kept, key=len)) == 1 or (name.acronym and not legal_form):
        kept = ["".join(kept)]
    parts, numbers = _without_numbers([table("number_words").get(x, x) for x in kept], name)
    small = words("particles", "en") | words("name_particles", name.lang)
    place = tuple(tokens(" ".join(_BRACKETED.findall(name.written))))
    found = _as_words(parts, name.lang)
    particles = small.intersection(parts[1:-1])
    return NameParts(found, particles, numbers, legal_form=legal_form, place=place)
