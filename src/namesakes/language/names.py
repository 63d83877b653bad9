"""A name taken apart into words, each with the spellings under which it can meet another."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import takewhile

from namesakes.language.forms import acronym, core, has_han, is_acronym, latin, skeleton, tokens
from namesakes.language.long_forms import expanded
from namesakes.language.rarity import rarity
from namesakes.language.rulebook import table, words

ACRONYM_RARITY = 3.0  # for each letter
_LONGEST_ENDING = 5
_SHORTEST_STEM = 3
_MOST_WORDS = 12
_RAREST_CHARACTER = 7.0  # about a thousand characters make up most Chinese names
_INVERTED = re.compile(r"([^,\s]+), ([^,]+)")
_SEPARATE_NUMBER = re.compile(r"(?<=[^\W\d]{3})(?=\d+\b)")
_NUMERAL = re.compile(r"(?<= )X{0,3}(?:IX|IV|V?I{0,3})(?<! )(?=$| of | the )")
_NUMERAL_VALUES = {"IX": 9, "IV": 4, "X": 10, "V": 5, "I": 1}

# Spellings of one sound in the languages that use Latin letters, and in romanisations.
_SPELLINGS = {
    **dict.fromkeys(["shch", "szcz", "sch", "sh", "sz"], "s"),
    **dict.fromkeys(["tch", "ch", "cz", "ts", "tz"], "c"),
    **dict.fromkeys(["dzh", "j", "y", "ee"], "i"),
    **dict.fromkeys(["ck", "q", "c"], "k"),
    **{"zh": "z", "kh": "h", "ph": "f", "th": "t", "w": "v", "x": "ks", "ou": "u", "oo": "u"},
    **{"eu": "ev", "au": "av"},
}
_SPELLED = re.compile("|".join(sorted(_SPELLINGS.keys() - {"c"}, key=len)[::-1]) + "|c(?![eiy]|$)")
_SILENT = re.compile(r"(?<=[aeiou])h(?![aeiou])|(\D)(?=\1)")


@dataclass(frozen=True, slots=True, eq=False)
class Word:
    text: str  # folded
    letters: str  # the same in Latin letters
    sounds: tuple[str, ...]  # how it sounds whole, then without each ending; the shortest last
    consonants: str  # of the shortest stem
    rarity: float


@dataclass(frozen=True, slots=True, eq=False)
class Name:
    """Equal only to itself, which makes it a quick key for caches."""

    written: str
    lang: str
    words: tuple[Word, ...]  # without articles, particles, legal forms and numbers
    numbers: tuple[str, ...]  # "2" of "Nord Stream 2" and of "Sam Hill Jr."
    ordinals: tuple[str, ...]  # the same, or else a Roman numeral, which stays among the words
    initials: tuple[str, ...]  # the acronyms that it could have: "doj" and "dj"
    acronym: bool
    han: bool
    text: str  # this and the next two are those of its words together
    letters: str
    rarity: float


def sound(letters: str) -> str:
    """One spelling for letters that sound alike: Johnson and Dzhonson both give "ionson"."""
    return _SILENT.sub("", _SPELLED.sub(lambda spelled: _SPELLINGS[spelled[0]], letters)) or letters


@cache
def inflects(lang: str) -> bool:
    return bool(words("inflections", lang))


@lru_cache(maxsize=1 << 18)
def _word(text: str, lang: str | None) -> Word:
    """`lang` is the language whose endings the word may carry."""
    letters = latin(text) or text
    if has_han(text):
        return Word(
            text,
            letters,
            (letters,),
            skeleton(letters),
            sum([min(rarity(character), _RAREST_CHARACTER) for character in text]),
        )
    stems = [letters]
    if lang:
        endings = words("inflections", lang)
        sizes = range(1, min(_LONGEST_ENDING, len(text) - _SHORTEST_STEM) + 1)
        stems += [latin(text[:-size]) or letters for size in sizes if text[-size:] in endings]
    sounds = tuple(map(sound, stems))
    return Word(text, letters, sounds, skeleton(sounds[-1]), min(map(rarity, stems)))


def _initials(parts: list[str], written: list[str]) -> tuple[str, ...]:
    """With and without particles, and with the legal form: DOJ, FBI, BBC."""
    found = {"".join([part[0] for part in parts]), acronym(parts), acronym(written)}
    if len(parts) > 3:  # without whose it is: Kenyan Civil Aviation Board, or the same of Kenya
        head = takewhile(lambda part: part not in words("particles"), parts)
        found |= {short for short in (acronym(parts[1:]), acronym(list(head))) if len(short) > 2}
    return tuple(sorted(latin(initials) for initials in found if len(initials) > 1))


def _numeral(text: str) -> tuple[str, ...]:
    """The value of a Roman numeral that ends the name, if any: "14" of "Louis XIV of France"."""
    if not (found := _NUMERAL.search(text)):
        return ()
    signs = re.findall("|".join(_NUMERAL_VALUES), found[0])
    return (str(sum(_NUMERAL_VALUES[sign] for sign in signs)),)


def _spelled_out(text: str, lang: str) -> str:
    """In its natural order, and without the common abbreviations of English."""
    if lang == "en":
        text = " ".join([expanded(w) if "." in w or w.isupper() else w for w in text.split()])
    if inverted := _INVERTED.fullmatch(text):
        suffix = "".join(tokens(inverted[2]))
        if suffix not in words("legal_forms") and suffix not in table("generations"):
            return f"{inverted[2]} {inverted[1]}"
    return text


@lru_cache(maxsize=1 << 18)
def parse_name(text: str, lang: str) -> Name:
    """The parts of a name as a document in this language spells it."""
    lang = lang if lang.isalpha() else "und"  # it names a folder of rules
    text = _spelled_out(text, lang)
    han = has_han(text)
    written = tokens(_SEPARATE_NUMBER.sub(" ", text))[:_MOST_WORDS] or [text.strip() or "?"]
    parts = core(written)
    numbered = [parts[0], *[table("generations").get(part, part) for part in parts[1:]]]
    numbers = tuple([part for part in numbered if part.isdigit()])
    parts = [part for part in numbered if not part.isdigit()] or parts
    abbreviated = not han and is_acronym(text)
    if abbreviated or all(len(part) == 1 for part in parts):
        parts = ["".join(parts)]
    initials = _initials(parts, written) if len(written) > 1 and not (han or abbreviated) else ()
    if len(parts) > 2:
        parts[1:-1] = [part for part in parts[1:-1] if part not in words("particles")]
    endings = lang if inflects(lang) and not (abbreviated and len(parts[0]) < 5) else None
    found = tuple([_word(part, endings) for part in parts])
    texts, letters, rarities = zip(*[(w.text, w.letters, w.rarity) for w in found], strict=True)
    whole = "".join(texts), "".join(letters), sum(rarities)
    ordinals = numbers or _numeral(text)
    return Name(text, lang, found, numbers, ordinals, initials, abbreviated, han, *whole)


def plain_key(name: Name) -> str:
    """One key for a name in any order, case or inflection, with or without middle initials."""
    if name.han:
        return " ".join([*[word.text for word in name.words], *name.numbers])
    ends = (0, len(name.words) - 1)
    stems = [w.sounds[-1] for at, w in enumerate(name.words) if len(w.text) > 1 or at in ends]
    return " ".join([*sorted(stems), *name.numbers])
