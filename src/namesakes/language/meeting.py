"""The keys that bring together names that may be forms of one."""

from functools import lru_cache

from namesakes.language.chinese_names import short_form
from namesakes.language.exonyms import territory
from namesakes.language.forms import latin
from namesakes.language.long_forms import full_names
from namesakes.language.name_parts import dictionary_names
from namesakes.language.names import Name, Word, as_scanned, parse_name, sound
from namesakes.language.romanisation import romanised_keys
from namesakes.language.rulebook import words
from namesakes.language.translation import english_names
from namesakes.language.transliteration import latin_forms, looks_foreign

Key = tuple[str, bool, bool]  # with whether the name seeks others under it and whether it is sought

_BORROWED = 8  # keys that a Chinese name takes from its English forms
_OUTLINES = 6
_CLASSES = bytes.maketrans(b"bfmczgd", b"ppnsskt"), b"aeiouhlrv"


def _pair(word: Word, other: Word) -> str:
    return f"pair {word.consonants[:4]} {other.sounds[0][0]}"


@lru_cache(maxsize=1 << 16)
def _outline(word: Word) -> str:
    """The first consonants, so coarsely that a transliteration keeps them."""
    classes = word.sounds[-1].encode(errors="replace").translate(*_CLASSES)
    return f"outline {bytes(dict.fromkeys(classes))[:3].decode('latin-1')}"


def _letters(letters: str) -> Key:
    return f"letters {as_scanned(letters).decode()}", True, True


@lru_cache(maxsize=1 << 16)
def _formal_initials(given: str) -> list[str]:
    """How the names begin that this one may be short for, if not as it does: Bill, William."""
    formal = full_names(given)
    return sorted({sound(full)[0] for full in formal} - {sound(given)[0]}) if formal else []


def _word_keys(name: Name) -> list[Key]:
    """By the consonants of its first and last words."""
    first, last = name.words[0], name.words[-1]
    if len(name.words) == 1:
        start = first.consonants[:4]
        return [(f"word {start}", True, True), (f"end {start}", True, False)]
    keys = []
    for word, other in ((last, first), (first, last)):
        if len(word.letters) > 1:
            keys += [(_pair(word, other), True, True), (f"end {word.consonants[:4]}", False, True)]
    return keys


def _alphabetic_keys(name: Name) -> list[Key]:
    first, last = name.words[0], name.words[-1]
    keys = [_letters(name.letters), *_word_keys(name), (_outline(last), False, True)]
    if len(name.words) == 1:
        keys.append((f"start {first.sounds[-1][:4]}", True, True))
        return keys + [(f"initials {first.letters}", True, False)] * name.acronym
    keys += [(f"initials {initials}", False, True) for initials in sorted(name.initials)]
    for initial in _formal_initials(first.letters):
        keys.append((f"pair {last.consonants[:4]} {initial}", True, False))
    if len(name.words) > 2:  # Ford Motor Credit, García Márquez
        keys.append((_pair(first, name.words[1]), False, True))
        keys.append((_pair(last, name.words[-2]), False, True))
        if name.lang in words("double_surnames", "mul"):
            keys.append((f"end {name.words[-2].consonants[:4]}", False, True))
    return keys


def _outlines(characters: str) -> list[str]:
    """Those that a transliteration's original may have. A French one may end in a silent letter."""
    short = short_form(characters)
    forms = [form for form, _ in latin_forms(short)] if looks_foreign(short) else []
    french = [form + ending for form in forms[:1] for ending in "ts"]
    found = (_outline(parse_name(form, "en").words[-1]) for form in [*forms, *french])
    return list(dict.fromkeys(found))[:_OUTLINES]


def _chinese_keys(name: Name) -> list[Key]:
    text, short = name.text, short_form(name.text)
    keys = [
        *map(_letters, sorted({name.letters, latin(short)})),
        (f"head {text[:2]}", True, True),
        (f"tail {short[-2:]}", True, True),
        (f"abbreviation {text[0]}", len(text) < 5, len(text) > 3),
    ]
    if 1 < len(text) < 4:  # a person's name in the other order, whatever the surname
        keys.append(_letters(latin(text[1:] + text[0])))
    for known in (parse_name(known, "en") for known in dictionary_names(text)[:3]):
        keys.append(_letters(known.letters))
        keys += [(f"initials {initials}", False, True) for initials in sorted(known.initials)[:1]]
    borrowed: dict[Key, None] = {}
    for english in english_names(name.written):
        if english.source != "pinyin" and len(borrowed) < _BORROWED:
            borrowed |= dict.fromkeys(_word_keys(parse_name(english.text, "en")))
    return [*keys, *borrowed, *[(key, True, False) for key in _outlines(name.words[-1].text)]]


def meeting_keys(name: Name) -> list[Key]:
    """A surname seeks full names, but full names do not seek all that share their surname."""
    keys = _chinese_keys(name) if name.han else _alphabetic_keys(name)
    if code := territory(name):
        keys.append((f"territory {code}", True, True))
    return keys + romanised_keys(name)
