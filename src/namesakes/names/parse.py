"""A name taken apart into words, each with the spellings under which it can match another."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain, takewhile

from namesakes.resources.personal_names import familiar_names, formal_names
from namesakes.resources.rarity import rarity
from namesakes.resources.wordlists import choices, table, words
from namesakes.resources.wordnet import wordnet
from namesakes.text.normalize import HAN_RUN, core, fold, has_han, is_acronym, latin, tokens

ACRONYM_RARITY = 3.0  # for each letter
_LONGEST_ENDING = 5
_SHORTEST_STEM = 3
_MOST_WORDS = 24
_RAREST_CHARACTER = 7.0  # about a thousand characters make up most Chinese names
_PLAIN = re.compile(r"(?:[A-Z]?[a-z]+(?:[ -]|$))+")  # no abbreviation, number or inversion
_INVERTED = re.compile(r"([^,\s]+), (?!.* (?:&|and) )([^,]+)")  # but not Lee, Ross & Co
_ELIDED = re.compile(r"\b(\w+)['’](?=\w)")
_SEPARATE_NUMBER = re.compile(r"(?<=[^\W\d]{3})(?=\d+\b)")
_NUMERAL = re.compile(r"(?<= )X{0,3}(?:IX|IV|V?I{0,3})(?<! )(?=$| of | the )")
_SYLLABLE = re.compile(
    r"(?:ng|[cgknpstz]h|t[rsz]|hs|[^aeiouy]w?)?[aeiouy]+(?:ng|[cn]h|[chklmnptw])?"
)
_DIGITS = "〇一二三四五六七八九"
_CHINESE_NUMERAL = re.compile(f"(?<=.[^{_DIGITS}])(?:[{_DIGITS}十]{{1,3}}世|十[{_DIGITS}])$")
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
_CONSONANTS = bytes.maketrans(b"cqgxzwd", b"kkkssvt"), b"aeiouyhj"  # as `skeleton` does
_SILENT = re.compile(r"(?<=[aeiou])h(?![aeiou])|(\D)(?=\1)")
_DOUBLED = re.compile(r"(\D)(?=\1)")
_MISREADINGS = bytes.maketrans(b"1i058", b"llosb")


@dataclass(slots=True, eq=False)
class Word:
    text: str  # folded
    letters: str  # the same in Latin letters
    scanned: bytes  # the same, with one spelling for the letters that OCR confuses
    sounds: tuple[str, ...]  # how it sounds whole, then without each ending; the shortest last
    consonants: str  # of the shortest stem
    rarity: float


@dataclass(slots=True, eq=False)
class ParsedName:
    """A name's words and numbers. It is never changed and equals only itself: a quick cache key."""

    original: str
    written: str  # in its natural order, and without abbreviations
    lang: str
    tokens: list[str]
    words: tuple[Word, ...]  # without articles, particles, legal forms and numbers
    numbers: tuple[str, ...]  # "2" of "Nord Stream 2" and of "Sam Hill Jr."
    ordinals: tuple[str, ...]  # the same, or else a Roman numeral, which stays among the words
    acronym: bool
    han: bool
    text: str  # this and the next two are those of its words together
    letters: str
    rarity: float
    # What its chain adds, for linking.
    kind: str | None = None
    places: tuple[str, ...] = ()  # "Punjab" of "Lahore, Punjab"
    aliases: tuple[str, ...] = ()

    @property
    def folded(self) -> str:
        return " ".join(self.tokens)

    @property
    def key(self) -> str:
        """Its lookup key in a knowledge base."""
        return "".join(self.tokens)

    @property
    def surnames(self) -> list[str]:
        """The letters of its last word, and the same after its particles: gogh, vangogh."""
        if len(self.words) < 2 or len(self.tokens) <= len(self.words):
            return [self.words[-1].letters]
        small = takewhile(_particles(self.lang).__contains__, self.tokens[-2::-1])
        joined = latin("".join([*small][::-1])) + self.words[-1].letters
        return [*dict.fromkeys([self.words[-1].letters, joined])]

    @property
    def initials(self) -> set[str]:
        """The acronyms that it could have, with particles or a legal form: DOJ, FBI, BBC."""
        if len(self.tokens) < 2 or self.han or self.acronym:
            return set()
        small = _particles(self.lang)
        if len(self.tokens) == len(self.words) < 4 and small.isdisjoint(self.tokens):
            return {latin("".join([token[0] for token in self.tokens]))}
        parts = _parts(self.tokens)[0]
        plain = [part[0] for part in parts if part not in small]
        found = [plain, [part[0] for part in parts], [x[0] for x in self.tokens if x not in small]]
        if len(parts) > 3:  # without whose it is: Kenyan Civil Aviation Board, or the same of Kenya
            head = [part[0] for part in takewhile(lambda part: part not in small, parts)]
            found += [short for short in (plain[1:], head) if len(short) > 2]
        return {latin("".join(initials)) for initials in found if len(initials) > 1}


@lru_cache(maxsize=1 << 16)
def sound(letters: str) -> str:
    """One spelling for letters that sound alike: Johnson and Dzhonson both give "ionson"."""
    return _SILENT.sub("", _SPELLED.sub(lambda spelled: _SPELLINGS[spelled[0]], letters)) or letters


def as_scanned(letters: str) -> bytes:
    """One spelling for the letters that OCR confuses."""
    joined = letters.replace("rn", "m").replace("cl", "d").replace("vv", "w")
    return joined.encode(errors="replace").translate(_MISREADINGS)


def in_syllables(parts: Sequence[str]) -> bool:
    """Whether three folded words are a surname and two syllables: Tran Van Minh, Park Min-su.

    None is then a particle or a middle name, which may be left out.
    """
    if len(parts) != 3 or parts[0] not in leading_surnames():
        return False
    return all(part[1:] and _SYLLABLE.fullmatch(part) for part in parts[1:])


@cache
def leading_surnames() -> frozenset[str]:
    """The common Chinese, Korean and Vietnamese surnames, folded."""
    spellings = chain.from_iterable(choices("surname_spellings", "zh").values())
    return words("leading_surnames", "mul").union(map(str.lower, spellings))


@cache
def inflects(lang: str) -> bool:
    return bool(words("inflections", lang))


@cache
def _particles(lang: str) -> frozenset[str]:
    """A language's name particles, and those of English, whose names it may quote."""
    return words("particles", "en") | words("name_particles", lang)


@cache
def _droppable() -> frozenset[str]:
    """The words that `_parts` may take out."""
    return words("articles", "en").union(words("legal_forms"), table("generations"))


@cache
def _character_rarity(character: str) -> float:
    return min(rarity(character), _RAREST_CHARACTER)


@lru_cache(maxsize=1 << 18)
def parse_word(text: str, lang: str | None = None) -> Word:
    """A folded word's spellings and rarity. `lang` is the language whose endings it may carry."""
    letters = latin(text) or text
    if has_han(text):
        return Word(text, letters, b"", (letters,), "", sum(map(_character_rarity, text)))
    sounds, least = [sound(letters)], rarity(letters)
    if lang:
        endings = words("inflections", lang)
        sizes = range(1, min(_LONGEST_ENDING, len(text) - _SHORTEST_STEM) + 1)
        stems = [latin(text[:-size]) or letters for size in sizes if text[-size:] in endings]
        sounds += map(sound, stems)
        least = min([least, *map(rarity, stems)])
    consonants = sounds[-1].encode(errors="replace").translate(*_CONSONANTS).decode()
    consonants = _DOUBLED.sub("", consonants)
    return Word(text, letters, as_scanned(letters), tuple(sounds), consonants, least)


def roman_value(numeral: str) -> int:
    return sum(_NUMERAL_VALUES[sign] for sign in re.findall("|".join(_NUMERAL_VALUES), numeral))


def _numeral(text: str) -> tuple[str, ...]:
    """The value of a Roman numeral that ends the name, if any: "14" of "Louis XIV of France"."""
    return (str(roman_value(found[0])),) if (found := _NUMERAL.search(text)) else ()


def _in_figures(numeral: re.Match[str]) -> str:
    """A Chinese numeral as a separate word in digits: " 14" for the end of 路易十四."""
    tens, ten, units = numeral[0].removesuffix("世").rpartition("十")
    return f" {10 * len(ten) * max(_DIGITS.find(tens), 1) + _DIGITS.find(units)}"


def _spelled_out(text: str, lang: str) -> str:
    """The name in its natural order, without elisions or the common abbreviations of English."""
    if lang == "en":
        text = " ".join([expanded(w) if "." in w or w.isupper() else w for w in text.split()])
    if elisions := words("name_elisions", lang):
        text = _ELIDED.sub(lambda found: "" if found[1] in elisions else found[0], text)
    if inverted := _INVERTED.fullmatch(text):
        suffix = "".join(tokens(inverted[2]))
        if suffix not in words("legal_forms") and suffix not in table("generations"):
            return f"{inverted[2]} {inverted[1]}"
    return text


def _parts(written: list[str]) -> tuple[list[str], tuple[str, ...]]:
    """The tokens without an article or a legal form, and apart from them the numbers."""
    if len(written) == 1:
        return written, tuple(filter(str.isdigit, written))
    first, *rest = core(written)
    generations = table("generations")
    numbered = [first, *[generations.get(part, part) for part in rest]]
    numbers = tuple(filter(str.isdigit, numbered))
    parts = [part for part in numbered if not part.isdigit()] if numbers else numbered
    return parts or numbered, numbers


@lru_cache(maxsize=1 << 18)
def parse_name(text: str, lang: str) -> ParsedName:
    """The parts of a name as a document in this language spells it."""
    original, han = text, has_han(text)
    if lang == "zh" and not han:  # Chinese text quotes English names
        return parse_name(text, "en")
    if lang == "zh" and HAN_RUN.fullmatch(text) and not _CHINESE_NUMERAL.search(text):
        word = parse_word(fold(text), None)  # most Chinese names are one word and nothing else
        whole = word.text, word.letters, word.rarity
        return ParsedName(text, text, lang, [word.text], (word,), (), (), False, True, *whole)
    lang = lang if lang.isalpha() else "und"  # it names a file of rules
    if articles := words("name_articles", lang):
        article, _, rest = text.partition(" ")
        if rest and article.lower() in articles and text.lower() not in wordnet():
            text = rest  # but Los Angeles keeps its article in every language
    if plain := len(text) < 99 and _PLAIN.fullmatch(text):
        written = text.lower().replace("-", " ").split()[:_MOST_WORDS]
    else:
        text = _spelled_out(text, lang)
        parted = _SEPARATE_NUMBER.sub(" ", _CHINESE_NUMERAL.sub(_in_figures, text) if han else text)
        written = tokens(parted)[:_MOST_WORDS] or [text.strip() or "?"]
    bare = plain and len(written[-1]) > 1 and _droppable().isdisjoint(written)
    parts, numbers = (written, ()) if bare else _parts(written)
    abbreviated = not (plain or han) and is_acronym(text)
    if abbreviated or len(max(parts, key=len)) == 1:
        parts = ["".join(parts)]
    if len(parts) > 2 and not in_syllables(parts):
        small = _particles(lang)
        parts = [parts[0], *[part for part in parts[1:-1] if part not in small], parts[-1]]
    endings = lang if inflects(lang) and not (abbreviated and len(parts[0]) < 5) else None
    found = tuple([parse_word(part, endings) for part in parts])
    joined = "".join(parts)
    letters = joined if joined.isascii() else "".join([word.letters for word in found])
    whole = joined, letters, sum([word.rarity for word in found])
    ordinals = numbers if numbers or plain else _numeral(text)
    return ParsedName(
        original, text, lang, written, found, numbers, ordinals, abbreviated, han, *whole
    )


def plain_key(name: ParsedName) -> str:
    """One key for a name in any order, case or inflection, with or without middle initials."""
    if name.han:
        return " ".join([*[word.text for word in name.words], *name.numbers])
    ends = 0, len(name.words) - 1
    kept = [word for at, word in enumerate(name.words) if len(word.text) > 1 or at in ends]
    return " ".join([*sorted([word.sounds[-1] for word in kept]), *name.numbers])


def expanded(name: str) -> str:
    """What a whole name abbreviates, else the name: "Calif." gives "California"."""
    return table("expansions").get(name.removesuffix("."), name)


def full_names(first_name: str) -> frozenset[str]:
    """What a folded first name may be short for: "bill" gives "william"."""
    return frozenset(formal_names().get(first_name, ()))


def nicknames(first_name: str) -> frozenset[str]:
    return familiar_names().get(first_name, frozenset())
