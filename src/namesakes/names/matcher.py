"""The name matcher: the probability that two names can be one entity's.

Words are aligned by a model of their forms, and a model of names weighs the alignment.
"""

import re
from functools import lru_cache
from itertools import chain, repeat

from rapidfuzz.distance import LCSseq

from namesakes.errors import NamesakesError
from namesakes.names.chinese import dictionary_names
from namesakes.names.model import in_order, shipped_model
from namesakes.names.parse import ParsedName, full_names, parse_name
from namesakes.names.parts import body_parts, is_title, personal_parts
from namesakes.names.romanize import korean_in_letters, surname_and_given
from namesakes.names.transliterate import looks_foreign
from namesakes.records import KINDS
from namesakes.resources.countries import territory
from namesakes.resources.lexicon import character_grades, kind_odds, name_prior
from namesakes.resources.personal_names import word_use
from namesakes.resources.wordlists import words
from namesakes.resources.wordnet import is_common_word
from namesakes.text.normalize import has_han

COMPATIBLE = 0.5
_HANGUL_NAME = re.compile("[가-힣]{3,4}")
_CUT_SHORT = re.compile(r"(?!(?:Mrs?|Ms|Dr|St)\b)([A-Z][a-z]{1,5}(?=\.)|[CPT]h)\.?")
_CYRILLIC, _LATIN = "АВСЕНІКМОРТХасеіорху", "ABCEHIKMOPTXaceiopxy"  # letters that look the same
_IN_TWO_SCRIPTS = re.compile(rf"\b(?=\w*[A-Za-z])[A-Za-z{_CYRILLIC}]+\b")
_AS_LATIN = str.maketrans(_CYRILLIC, _LATIN)
_SCRIPTS = {"uk": re.compile("[іїєґ]", re.IGNORECASE), "ru": re.compile("[а-я]", re.IGNORECASE)}


def compare_names(a: str, b: str, kind: str | None = None, *, lang: str | None = None) -> float:
    """The probability that two names can be one entity's.

    `kind` is "person", "organization", "location" and so on; by default the names suggest it.
    `lang` is the language whose endings they may carry; by default their script suggests it.
    """
    if kind is not None and kind not in KINDS:
        raise NamesakesError(f"The kinds are {', '.join(KINDS)}, not {kind!r}")
    if not all(any(map(str.isalnum, name)) for name in (a, b)):
        return 0.0
    return match_probability(bare_name(a, lang), bare_name(b, lang), kind)


def bare_name(text: str, lang: str | None = None) -> ParsedName:
    """A name that has no document to tell its language."""
    if text.isascii():
        return parse_name(text.strip(), lang or "en")
    text = _IN_TWO_SCRIPTS.sub(lambda word: word[0].translate(_AS_LATIN), text)
    by_script = (code for code, letters in _SCRIPTS.items() if letters.search(text))
    return parse_name(text.strip(), "zh" if has_han(text) else lang or next(by_script, "en"))


def _written_out(name: ParsedName, other: ParsedName) -> ParsedName:
    """A person's name in the other's letters, and with its given names for those cut short: Jos."""
    if other.text.isascii() and (romanised := korean_in_letters(name)):
        return romanised
    *ours, surname = name.original.split(" ")
    pairs = zip(ours, chain(other.original.split(" ")[:-1], repeat("")), strict=False)
    written = [theirs if _abbreviates(word, theirs) else word for word, theirs in pairs]
    return name if written == ours else parse_name(" ".join([*written, surname]), name.lang)


def _abbreviates(word: str, other: str) -> bool:
    """Whether a word is another cut short, or contracted in no usual way: Jos., Rd."""
    short, full = _CUT_SHORT.fullmatch(word), other.removesuffix(".").title()
    if not (short and full.isalpha()):
        return False
    if full.startswith(short[1]):
        return True
    has_its_ends = full[0] == short[1][0] and full[-1] == short[1][-1]
    is_contraction = has_its_ends and LCSseq.similarity(short[1], full) == len(short[1])
    folded = short[1].lower()
    has_usual_sense = full_names(folded) or is_title(folded) or folded in words("honorifics")
    return is_contraction and not has_usual_sense


@lru_cache(maxsize=1 << 18)
def match_probability(a: ParsedName, b: ParsedName, kind: str | None = None) -> float:
    """The same for parsed names. A short form matches each full name that it can stand for."""
    if a.original == b.original:
        return 1.0
    if "@" in a.original[1:] or "@" in b.original[1:]:  # an address is its owner's alone
        return float(a.original.casefold() == b.original.casefold())
    a, b = in_order(a, b)
    kind = kind or _likeliest_kind(a, b)
    if (ours := territory(a)) and (theirs := territory(b)) and (ours == theirs or kind != "person"):
        return float(ours == theirs)
    if kind == "person" and not a.han:
        a, b = in_order(_written_out(a, b), _written_out(b, a))
    model = shipped_model()
    found = model.row(a, b, kind)
    return model.probability(*found) if found else 0.0


def compatible(a: ParsedName, b: ParsedName, kind: str | None = None) -> bool:
    """Whether one entity may bear both names."""
    return match_probability(a, b, kind) >= COMPATIBLE


@lru_cache(maxsize=1 << 17)
def _kind_odds(name: ParsedName) -> list[float]:
    """The log odds of each of KINDS by a name's spelling, its parts, and its use in Wikipedia."""
    odds = dict(zip(KINDS, kind_odds(tuple(name.tokens)), strict=True))
    if (known := name_prior(name.key)) and known.kind:
        odds[known.kind] += 3 + known.level
    if territory(name):
        odds["location"] += 6
    if not name.han:
        person = personal_parts(name)
        given = max(word_use(word.letters).givenness > 1 for word in person.words[:2])
        odds["person"] += 2 * (given or person.in_syllables) + 2 * bool(person.titles)
        last = person.words[-1].letters
        odds["person"] -= 3 * (is_common_word(last) and not word_use(last).surname)
        odds["organization"] += 12 * body_parts(name).has_legal_form
    weight = 1 if name.han or len(name.tokens) > 1 else 0.4  # one word says little
    return [weight * value for value in odds.values()]


def _likeliest_kind(*names: ParsedName) -> str:
    odds = [*map(sum, zip(*map(_kind_odds, names), strict=True))]
    return KINDS[odds.index(max(odds))]


def _is_only_sound(text: str) -> bool:
    """Whether two characters spell a foreign name, though the first is a surname too: 罗斯."""
    (first, *_), (second, _, given, _) = map(character_grades, text)
    return first >= second > given


@lru_cache(maxsize=1 << 17)
def is_full(name: ParsedName, kind: str | None = None) -> bool:
    """Whether a name is no short form, as Emma, van Gogh, J. D., NSC, 老李 and 拜登 are."""
    if (kind or _likeliest_kind(name)) != "person":
        return not name.acronym
    if name.han and len(name.words) == 1 and not name.numbers:
        if known := dictionary_names(name.text)[:1] * (len(name.text) > 1):
            return is_full(parse_name(known[0], "en"), "person")
        native = surname_and_given(name.text)
        if len(name.text) > 2:
            return (not native or bool(native[1])) and not looks_foreign(name.text, bool(native))
        return bool(native and native[1]) and not _is_only_sound(name.text)
    if _HANGUL_NAME.fullmatch(name.text):
        return True
    parts = personal_parts(name)
    kept = [word for word in parts.words if word.text not in parts.particles]
    if len(kept) < 2:  # Henry VIII, but not Bush Jr.
        return bool(parts.numbers) and name.tokens[-1][0] not in "js"
    return len(kept[-1].letters) > 1 and (name.han or " " in name.written or "." in name.written)
