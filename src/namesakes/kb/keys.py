"""The keys under which the index files a name. Changing them changes the format."""

import re
from collections.abc import Iterator

from xxhash import xxh3_64_intdigest

from namesakes.kb.entry import Source
from namesakes.names.chinese_endings import short_form
from namesakes.text.normalize import acronym, core, has_han, latin, skeleton, tokens

_QUALIFIER = re.compile(r"\s*[(（][^()（）]*[)）]$|, .*")
_TITLE, _ALIAS = Source.TITLE.value, Source.ALIAS.value
_UNQUALIFIED, _SHORT_FORM = Source.UNQUALIFIED.value, Source.SHORT_FORM.value
_SURNAME, _FIRST_WORD = Source.SURNAME.value, Source.FIRST_WORD.value
_ACRONYM, _SPELLING = Source.ACRONYM.value, Source.SPELLING.value


def key_hash(key: str) -> int:
    return xxh3_64_intdigest(key.encode(errors="replace"))


def id_key(id_or_title: str) -> str:
    return f"#{id_or_title}"


def unqualified(title: str) -> str:
    """A title without its qualifier: "Mercury (planet)" gives "Mercury"."""
    return _QUALIFIER.sub("", title) or title


def spelling_key(key: str) -> str:
    """One key for near spellings: the pinyin of Chinese, else the consonant sounds."""
    return f"={latin(key)}" if has_han(key) else f"~{skeleton(key)}"


def short_keys(name_tokens: list[str]) -> Iterator[str]:
    """Keys of a name less what writers leave out: legal forms, middle names, generic endings."""
    short = core(name_tokens)
    key = "".join(short)
    if len(short) < len(name_tokens):
        yield key
    if has_han(key) and (stem := short_form(key)) != key:
        yield stem
    if len(short) > 2:
        yield short[0] + short[-1]
        yield short[0] + short[1]


def index_keys(name: str, source: int) -> Iterator[tuple[str, int]]:
    """Every key that leads to an entry with this name, and why. Plain ints, for speed."""
    name_tokens = tokens(name)
    if not name_tokens:
        return
    yield "".join(name_tokens), source
    if not source & (_TITLE | _ALIAS):
        return
    if (plain := unqualified(name)) != name and (plain_tokens := tokens(plain)):
        name_tokens = plain_tokens
        yield "".join(name_tokens), _UNQUALIFIED
    for key in short_keys(name_tokens):
        yield key, _SHORT_FORM
    yield spelling_key("".join(name_tokens)), _SPELLING
    short = core(name_tokens)
    if source & _TITLE and 1 < len(short) < 8:
        yield short[0], _FIRST_WORD
        if len(short) < 5:
            yield short[-1], _SURNAME
        for start in range(1, min(3, len(short) - 1)):  # "Security Council" of its full name
            yield "".join(short[start:]), _SURNAME
        if len(initials := acronym(name_tokens)) > 1 and initials.isascii():
            yield initials, _ACRONYM
