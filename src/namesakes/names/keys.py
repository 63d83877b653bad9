"""Blocking keys, which bring together names that may be forms of one."""

from collections.abc import Sequence
from functools import lru_cache

from namesakes.language.translation import english_names
from namesakes.names.chinese import (
    dictionary_names,
    may_be_abbreviated,
    may_be_abbreviation,
    meanings,
    shortenings,
)
from namesakes.names.chinese_endings import short_form
from namesakes.names.matches import Key
from namesakes.names.parse import (
    ParsedName,
    Word,
    as_scanned,
    full_names,
    nicknames,
    parse_name,
    parse_word,
    sound,
)
from namesakes.names.romanize import korean_in_letters, romanised_keys, surname_and_given
from namesakes.names.sinoxenic import sinoxenic_keys
from namesakes.names.transliterate import latin_forms, looks_foreign, originals
from namesakes.resources.countries import territory
from namesakes.resources.personal_names import word_use
from namesakes.resources.wordlists import words
from namesakes.text.normalize import core, fold, latin, skeleton, tokens

_BORROWED = 8  # keys that a Chinese name takes from its English forms
_OUTLINES, _SOUNDS = 6, 3  # that it takes from its guesses
_REACH = 6  # characters of a name, among which its abbreviation has its second
_CLASSES = bytes.maketrans(b"bfmczgd", b"ppnsskt"), b"aeiouhlrv"


def _pair(word: Word, other: Word, query: bool = True) -> Key:
    text = f"pair {word.consonants[:4]} {other.sounds[0][0]}"
    return Key(text, query, spelling=f"{word.sounds[0]} {other.sounds[0]}")


@lru_cache(maxsize=1 << 16)
def _end(word: Word, alone: bool) -> Key:
    """The key by which a lone word finds the longer names that start or end with it."""
    return Key(f"end {word.consonants[:4]}", alone, not alone, word.sounds[0])


@lru_cache(maxsize=1 << 16)
def _outline(*sounds: str) -> Key:
    """A key of a word's first consonants, so coarse that a transliteration keeps it."""
    classes = sounds[-1].encode(errors="replace").translate(*_CLASSES)
    text = f"outline {bytes(dict.fromkeys(classes))[:3].decode('latin-1')}"
    return Key(text, query=False, spelling=sounds[0])


def _letters(letters: str, indexed: bool = True) -> Key:
    return Key(f"letters {as_scanned(letters).decode()}", indexed=indexed)


@lru_cache(maxsize=1 << 16)
def _formal_initials(given: str) -> list[str]:
    """How the names begin that this one may be short for, if not as it does: Bill, William."""
    formal = full_names(given)
    return sorted({sound(full)[0] for full in formal} - {sound(given)[0]}) if formal else []


def _word_keys(parts: Sequence[Word]) -> list[Key]:
    """Keys from the consonants of a name's first and last words."""
    first, last = parts[0], parts[-1]
    if len(parts) == 1:
        return [Key(f"word {first.consonants[:4]}", spelling=first.sounds[0]), _end(first, True)]
    keys = []
    for word, other in ((last, first), (first, last)):
        if len(word.letters) > 1:
            keys += [_pair(word, other), _end(word, False)]
    return keys


@lru_cache(maxsize=1 << 16)
def _given_keys(given: str, alone: bool) -> list[Key]:
    """By which a lone nickname or given name finds the others: Lizzy, Eliza, Elizabeth Lee."""
    formal = full_names(given) | ({given} if nicknames(given) else set())
    return [Key(f"given {name}", query=alone) for name in sorted(formal)]


def _alphabetic_keys(name: ParsedName) -> list[Key]:
    first, last = name.words[0], name.words[-1]
    keys = [_letters(name.letters), *_word_keys(name.words), _outline(*last.sounds)]
    keys += [_outline(sound(joined)) for joined in name.surnames[1:]]
    keys += _given_keys(first.letters, len(name.words) == 1)
    if len(name.words) == 1:
        keys.append(Key(f"start {first.sounds[-1][:4]}"))
        in_initials = name.acronym or len(name.tokens) == len(first.text)
        return keys + [Key(f"initials {first.letters}", indexed=False)] * in_initials
    keys.append(Key(f"skeleton {skeleton(name.key)}", spelling=sound(name.letters)))  # any spacing
    keys += [Key(f"initials {initials}", query=False) for initials in sorted(name.initials)]
    for initial in _formal_initials(first.letters):
        keys.append(Key(f"pair {last.consonants[:4]} {initial}", indexed=False))
    if len(name.words) > 2:  # Ford Motor Credit, García Márquez
        keys += [_pair(first, name.words[1], False), _pair(last, name.words[-2], False)]
        inner = name.words[-2]
        if name.lang in words("double_surnames") or word_use(inner.letters).second_surname > 0.2:
            keys += [_end(inner, False), _pair(inner, first, False), _outline(*inner.sounds)]
    return keys


def _keys_within_chinese(name: ParsedName) -> list[Key]:
    text, last = name.text, short_form(name.words[-1].text)
    keys = [Key(f"part {last}"), *[Key(f"sound {each}") for each in originals(last)]]
    if len(name.words) > 1:
        others = name.words[0], name.words[-2]  # a given name, and a first surname
        return keys + [Key(f"part {word.text}", query=False) for word in others]
    keys += [Key(f"part {part}", indexed=False) for part in shortenings(text)]
    if native := surname_and_given(text):  # 魏总 and 建军 find 魏建军
        surname, given = native
        keys.append(Key(f"native {surname}", query=not given))
        keys.append(
            Key(f"part {given}", query=False) if given else Key(f"bearer {surname}", True, False)
        )
    if may_be_abbreviation(text):
        keys.append(Key(f"abbreviation {text[:2]}", indexed=False))
    if may_be_abbreviated(text):
        keys += [Key(f"abbreviation {text[0]}{second}", query=False) for second in text[1:_REACH]]
    return keys


def _guesses(name: ParsedName) -> list[str]:
    """The originals that its last word may have, if that is a transliteration."""
    short = short_form(name.words[-1].text)
    return [form for form, _ in latin_forms(short)] if looks_foreign(short) else []


def _guessed_keys(name: ParsedName) -> list[Key]:
    """The keys of a Chinese name's likely English forms. French ones may have a silent end."""
    borrowed: dict[str, Key] = {}
    unnumbered = "·".join(word.text for word in name.words) if name.numbers else name.written
    for english in english_names(unnumbered):
        if len(borrowed) >= _BORROWED:
            break
        if english.source != "pinyin" and (parts := core(tokens(english.text))):
            for key in _word_keys([*map(parse_word, parts[:1] + parts[1:][-1:])]):
                borrowed.setdefault(key.text, key)
    forms, outlines = _guesses(name), dict[str, Key]()
    for form in forms + [form + ending for form in forms[:1] for ending in "ts"]:
        key = _outline(sound(form))
        outlines.setdefault(key.text, key)
    guessed = [key for key in borrowed.values() if key.query] + [*outlines.values()][:_OUTLINES]
    for word in name.words[2:-1]:  # a first surname
        guessed += [_outline(sound(form)) for form in [*originals(word.text).values()][-1:]]
    # Not indexed, or Chinese names would crowd out others. But a lone word must find its bearer.
    lone = forms[:_SOUNDS] * (len(name.words) > 1)
    if name.text[-1] in words("silent_heads", "zh"):
        lone += map(fold, meanings(name.text[:-1])[:_SOUNDS])
    indexed = [_end(parse_word(form), False) for form in lone if form]
    return [Key(key.text, True, False, key.spelling) for key in guessed] + indexed


def _chinese_keys(name: ParsedName) -> list[Key]:
    text = name.text
    keys = list(map(_letters, sorted({name.letters, latin(short_form(text))})))
    if 1 < len(text) < 4:  # a person's name in the other order, whatever the surname
        keys.append(_letters(latin(text[1:] + text[0]), indexed=False))
    for known in (parse_name(known, "en") for known in dictionary_names(text)[:3]):
        keys.append(_letters(known.letters))
        keys += [Key(f"initials {x}", query=False) for x in sorted(known.initials)[:1]]
    return keys + _keys_within_chinese(name) + _guessed_keys(name)


def _is_for_surnames(key: Key, name: ParsedName) -> bool:
    """Whether it leads a mere sound to a longer name with such a word: 博世 to Ann Bosch."""
    if key.text.startswith("end "):
        return key.query and (name.han or name.acronym)
    return key.text.startswith("outline ") and not name.han and len(name.words) > 1


def blocking_keys(name: ParsedName, personal: bool = True) -> list[Key]:
    """A name's blocking keys, with those that only people need if it may be `personal`.

    A surname finds full names, which do not find others by it alone.
    """
    keys = _chinese_keys(name) if name.han else _alphabetic_keys(name)
    if code := territory(name):
        keys.append(Key(f"territory {code}"))
    if personal and (romanised := korean_in_letters(name)):
        keys += blocking_keys(romanised)
    if personal:
        return keys + romanised_keys(name) + sinoxenic_keys(name)
    return [key for key in keys if not _is_for_surnames(key, name)]
