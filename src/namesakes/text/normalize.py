"""Normal forms of a name. They make keys; the text itself is never changed."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

import opencc
from anyascii import anyascii

from namesakes.resources.wordlists import words

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
HAN_RUN, _HAN = re.compile(f"[{HAN}]+"), re.compile(f"[{HAN}]")


class _CharacterMap(dict[int, str]):
    """A `str.translate` table that works out each character when it first meets it."""

    def __init__(self, convert: Callable[[str], str]) -> None:
        self._convert = convert

    def __missing__(self, code: int) -> str:
        self[code] = self._convert(chr(code))
        return self[code]


def has_han(text: str) -> bool:
    return not text.isascii() and _HAN.search(text) is not None


@cache
def _converter() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")


def _simplify_character(character: str) -> str:
    simple: str = _converter().convert(character) if has_han(character) else character
    return simple if len(simple) == 1 else character


def _fold_character(character: str) -> str:
    if character in "'’ʼʻ`":
        return ""
    if character in "&＆":
        return " and "
    category = unicodedata.category(character)
    if category == "Cf" or "\u0300" <= character <= "\u036f":  # invisible marks, loose accents
        return ""
    if category[0] not in "LNM":
        return " "
    if "LATIN" in unicodedata.name(character, ""):
        return "".join(filter(str.isalnum, anyascii(character))).lower()
    return simplified(unicodedata.normalize("NFKC", character)).casefold()


_SIMPLIFIED = _CharacterMap(_simplify_character)
_FOLDED = _CharacterMap(_fold_character)
_LATIN = _CharacterMap(lambda character: re.sub(r"[^a-z0-9 ]", "", anyascii(character).lower()))


def simplified(text: str) -> str:
    """Chinese in simplified script, character by character, so that offsets still hold."""
    return text.translate(_SIMPLIFIED)


def tokens(name: str) -> list[str]:
    """Words without case, accents or punctuation: "José O'Neil" gives jose, oneil."""
    return name.translate(_FOLDED).split()


def fold(name: str) -> str:
    """The tokens as one string."""
    return " ".join(tokens(name))


def name_key(name: str) -> str:
    """One key for a name however it is cased, accented, spaced or dotted. Indexes store it."""
    return "".join(tokens(name))


def latin(folded: str) -> str:
    """A folded name in Latin letters, whatever its script: 张启华 gives zhangqihua."""
    return folded if folded.isascii() else folded.translate(_LATIN)


def _before_legal_form(name_tokens: list[str], end: int) -> int:
    """Where the legal form starts that ends here, if any: Ltd, S.p.A., & Co."""
    start = end - 1
    while start and len(name_tokens[start]) == len(name_tokens[start - 1]) == 1:
        start -= 1
    if "".join(name_tokens[start:end]) not in words("legal_forms"):
        return end
    return start - (start > 1 and name_tokens[start - 1] == "and")


def core(name_tokens: list[str]) -> list[str]:
    """Tokens without a leading article and trailing legal forms; never empty if given any."""
    start = int(len(name_tokens) > 1 and name_tokens[0] in words("articles", "en"))
    end = len(name_tokens)
    while end - start > 1 and start < (before := _before_legal_form(name_tokens, end)) < end:
        end = before
    return name_tokens[start:end]


def acronym(name_tokens: list[str]) -> str:
    """The initials of the words that carry meaning: "bank of east asia" gives bea."""
    particles = words("particles", "en")
    return "".join([token[0] for token in name_tokens if token not in particles])


def is_acronym(name: str) -> bool:
    letters = name.replace(".", "")
    return 2 <= len(letters) <= 7 and letters.isupper() and " " not in letters


_DIGRAPHS = re.compile(r"ph|ck|sch|[cstzkgd]h")
_SOUNDS = str.maketrans("cqgxzwd", "kkkssvt", "aeiouyhj ")
_REPEATS = re.compile(r"(\D)(?=\1)")


def skeleton(folded: str) -> str:
    """The consonant sounds of a name, which most respellings keep: Gaddafi, Qadhafi, Каддафи."""
    spelled = _DIGRAPHS.sub(lambda pair: "f" if pair[0] == "ph" else pair[0][0], latin(folded))
    return _REPEATS.sub("", spelled.translate(_SOUNDS))
