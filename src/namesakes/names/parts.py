"""The parts of a person's name and of a body's, as the matcher compares them."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from namesakes.names.parse import (
    ParsedName,
    Word,
    in_syllables,
    inflects,
    leading_surnames,
    parse_name,
    parse_word,
    roman_value,
)
from namesakes.names.romanize import readings_of, surname_and_given
from namesakes.resources.personal_names import word_use
from namesakes.resources.wordlists import choices, table, words
from namesakes.resources.wordnet import is_common_word
from namesakes.text.normalize import core, fold, latin, name_key, tokens

_MOST_WORDS = 24
_LONG_FORM = 10  # letters
_WESTERN = 6  # the binary log of the bearers that no romanised given name has
_QUALIFIER = re.compile(r"[(（][^()（）]*[)）]|, .*")
_ASIDE = re.compile(r'(?<= )(?:\([^()]*\)|"[^"]*"|“[^”]*”)')  # William "Bill" Smith
_RUN_TOGETHER = re.compile(r"\b[A-Z]{2,3}\b(?=\.? .*[a-z])|^[A-Z]{2,3}$")  # JC Juncker, JFK
_GLOTTAL_STOP = re.compile(r"(?<=[^\W\d]{2})['’](?!s\b)(?=[a-z])")  # Sa'id, but not d'Arcy
_GLUED = re.compile(r"(?!(?:Mac|Fitz|V[ao]n|De[ls])[A-Z])(?:[A-Z][a-z]{2,}){2,}")  # IdaHale
_DEGREE = re.compile(r",? Ph\. ?D\.?$")
_OWN_ACRONYM = re.compile(r"(.+) \(([A-Z]{2,7})\)")
_NUMBER = re.compile(r"0*(\d+)(?:st|nd|rd|th)?")
_NUMBER_SIGN = re.compile(r"(?<= )(?:no|nr|number) (?=\d)")
_ROMAN = re.compile(r"x{0,3}(?:ix|iv|v?i{0,3})")
_ACRONYM = re.compile(r"\b(?:[^\W\d_]\.?){2,6}(?!\w)")
_LETTER_RUN = re.compile(r"\b([^\W\d]) (?=(?:and )?[^\W\d]\b)(?:and )?")  # F.C., O & K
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
    lang: str
    titles: tuple[str, ...] = ()
    surnames: int = 0  # how many words a comma shows to be surnames
    in_syllables: bool = False  # a Chinese, Korean or Vietnamese name, of which no word is spare
    has_legal_form: bool = False
    legal_forms: frozenset[str] = frozenset()  # their classes, of which "Company" has none
    acronyms: tuple[Word, ...] = ()  # those of a body's words that are written as one
    initials: frozenset[str] = frozenset()  # the acronyms of the whole name
    place: tuple[str, ...] = ()  # the words in brackets or after a comma, which are among `words`


def is_patronymic(word: Word) -> bool:
    return _PATRONYMIC.fullmatch(word.letters) is not None


def is_title(word: str) -> bool:
    return word in words("titles", "en") or word in words("personal_titles")


def _title_count(parts: list[str]) -> int:
    """How many of the words are titles that open the name. The last is none."""
    for at, part in enumerate(parts[:-1]):
        if not (is_title(part) or (part in words("honorifics") and len(parts) - at > 2)):
            return at
    return len(parts) - 1


def _is_regnal(numeral: str, name: ParsedName) -> bool:
    """Whether it is the V of Henry V, and not that of Sam V. Hill."""
    return not name.numbers and name.ordinals == (str(roman_value(numeral.upper())),)


def _without_numbers(
    parts: list[str], name: ParsedName, personal: bool
) -> tuple[list[str], tuple[str, ...]]:
    """The other words, and the numbers that were in figures, words or Roman numerals."""
    kept, numbers = list[str](), list[str]()
    for at, part in enumerate(parts):
        if found := _NUMBER.fullmatch(part):
            numbers.append(found[1])
        elif at and part in table("generations"):
            numbers.append(table("generations")[part])
        elif at and _ROMAN.fullmatch(part) and (not personal or _is_regnal(part, name)):
            numbers.append(str(roman_value(part.upper())))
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


def _as_initials(run: re.Match[str]) -> str:
    """Capitals a letter apart, unless they spell a name: JFK, but not LEE."""
    use = word_use(run[0].lower())
    return run[0] if use.surname > 1 or use.given > 4 else " ".join(run[0])


def _chinese_person(name: ParsedName) -> NameParts:
    """The given name and surname of a native name, or the words of a foreign one."""
    parts = [word.text for word in name.words]
    if len(parts) == 1 and (native := surname_and_given(parts[0])):
        parts = [part for part in reversed(native) if part]
    return NameParts(_as_words(parts, "zh"), frozenset(), name.numbers, "zh")


@lru_cache(maxsize=1 << 17)
def personal_parts(name: ParsedName) -> NameParts:
    """A person's name in the Western order: "Dr. Lay, Ken Jr." gives ken, lay and the number 2."""
    if name.han:
        return _chinese_person(name)
    written = _GLOTTAL_STOP.sub("", _DEGREE.sub("", _ASIDE.sub("", name.original)))
    if _GLUED.fullmatch(written) and not word_use(written.lower()).surname:
        written = re.sub(r"\B(?=[A-Z])", " ", written)
    written = _RUN_TOGETHER.sub(_as_initials, written)
    before, after = (tokens(side) for side in written.partition(",")[::2])
    start = _title_count(before)
    titles, before = before[:start], before[start:]
    given = [
        x for x in after if x not in words("personal_suffixes") and x not in table("generations")
    ]
    parts = given + before + [part for part in after if part in table("generations")]
    while len(parts) > 2 and parts[-1] in words("personal_suffixes"):
        parts.pop()
    if len(parts) > 2 and parts[0] == parts[1] and len(parts[0]) > 4:  # a slip of copying
        del parts[0]
    parts = _SERVANT.sub("abdul", " ".join(parts)).split()  # Abd al-Aziz, Abdel Aziz: one name
    parts, numbers = _without_numbers(parts or name.tokens, name, personal=True)
    found = _as_words(parts, name.lang)
    spelled = [word.letters for word in found]
    leads = in_syllables(spelled[:3]) and (
        len(found) < 4 or in_syllables(spelled[:1] + spelled[2:])
    )
    syllabic = leads or in_syllables(spelled[-1:] + spelled[:-1])
    if len(found) > 2 and not given:
        official = is_patronymic(found[-1]) and not is_patronymic(found[-2])
        indexed = len(spelled[0]) > 1 == len(spelled[-1]) == len(spelled[1])  # Hooker J. D.
        if leads or indexed or (official and len(found) == 3 and not _is_given(found[0])):
            found = found[1:] + found[:1]
    particles = frozenset[str]() if syllabic else _personal_particles(parts, written)
    syllabic = syllabic or _is_romanised(spelled)
    surnames = len([part for part in before if part not in particles]) * bool(given)
    return NameParts(found, particles, numbers, name.lang, tuple(titles), surnames, syllabic)


def _is_romanised(spelled: list[str]) -> bool:
    """Whether one or two words are a Chinese or Korean name: Zhang Qihua, but not Tom Lee."""
    if len(spelled) > 2 or leading_surnames().isdisjoint(spelled):
        return False
    others = [word for word in spelled if word not in leading_surnames()]
    return all(readings_of(word) and word_use(word).given < _WESTERN for word in others)


def _is_given(word: Word) -> bool:
    """Whether it is a given name, and so not the surname that opens Zavyalov Pyotr Ilyich."""
    return word_use(word.letters).givenness > 0


def _in_any_spacing(phrases: frozenset[str]) -> str:
    longest_first = sorted(map(name_key, phrases), key=lambda form: (-len(form), form))
    return "|".join(map(" ?".join, longest_first))


@cache
def _legal_phrases() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Patterns for the legal forms that open and that end a folded name."""
    opening = _in_any_spacing(words("legal_phrases"))
    closing = _in_any_spacing(words("legal_phrases") | words("closing_legal_phrases"))
    return re.compile(f"^(?:{opening}) "), re.compile(f" (?:{closing})$")


@lru_cache(maxsize=1 << 16)
def _as_legal_form(word: str) -> str:
    """The long legal form that a word misspells, or else the word."""
    if len(word) < _LONG_FORM:
        return word
    forms = sorted(words("legal_forms") | words("legal_phrases"))
    found = process.extractOne(word, forms, scorer=OSA.distance, score_cutoff=1)
    return found[0] if found and not is_common_word(word) else word


def _classes(forms: list[str]) -> frozenset[str]:
    """The classes of the legal forms among some words. The longest form has its words to itself."""
    known, found, start = table("legal_form_classes"), set(), 0
    while start < len(forms):
        ends = range(len(forms), start, -1)
        end = next((end for end in ends if "".join(forms[start:end]) in known), start + 1)
        found.add("".join(forms[start:end]))
        start = end
    classes = choices("legal_form_classes", "mul") if found else {}
    return frozenset([name for name, listed in classes.items() if not found.isdisjoint(listed)])


def _in_figures(parts: list[str]) -> list[str]:
    """The words, with those for numbers as figures: "39" for thirty and nine."""
    found, tens = list[str](), False
    for part in parts:
        figures = table("number_words").get(part, part)
        if tens and len(figures) == 1 and figures.isdigit():
            figures = found.pop()[0] + figures
        found.append(figures)
        tens = figures != part and part.endswith("ty")
    return found


def _acronyms(name: ParsedName, found: tuple[Word, ...]) -> tuple[Word, ...]:
    """The words in capitals, unless all of several are."""
    if name.written.isupper() and len(found) > 1 and " " in name.written:
        return ()
    capitals = {name_key(word) for word in _ACRONYM.findall(name.written) if word.isupper()}
    return tuple([word for word in found if name.acronym or word.text in capitals])


@lru_cache(maxsize=1 << 17)
def body_parts(name: ParsedName) -> NameParts:
    """The name of anything but a person: "OOO Vega 2 (Omsk)" gives vega, omsk, 2 and its form."""
    if both := _OWN_ACRONYM.fullmatch(name.original):  # Office of Harbour Works (OHW)
        spelled_out = parse_name(both[1], name.lang)
        if both[2].lower() in spelled_out.initials:
            return body_parts(spelled_out)
    opening, ending = _legal_phrases()
    folded = " ".join([*name.tokens[:-1], _as_legal_form(name.tokens[-1])])
    kept = " ".join(core(ending.sub("", opening.sub("", folded)).split())) or folded
    around = " ".join(folded.split(kept, 1)).split()
    forms = [latin(part) for part in around if part not in words("articles", "en")]
    kept = _NUMBER_SIGN.sub("", kept)
    spelled = [kept.replace(" ", "")] if name.acronym else _LETTER_RUN.sub(r"\1", kept).split()
    parts, numbers = _without_numbers(_in_figures(spelled or name.tokens), name, personal=False)
    small = words("particles", "en") | words("name_particles", name.lang)
    found = _as_words(parts, name.lang)
    acronyms = _acronyms(name, found)
    return NameParts(
        found,
        small.intersection(parts[1:-1]),
        numbers,
        name.lang,
        has_legal_form=bool(forms),
        legal_forms=_classes(forms),
        acronyms=acronyms,
        initials=frozenset(name.initials if found != acronyms else ()),
        place=tuple(
            _LETTER_RUN.sub(r"\1", fold(" ".join(_QUALIFIER.findall(name.original)))).split()
        ),
    )
