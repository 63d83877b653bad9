"""What to call an entity."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile

from namesakes.kb.entry import Entry
from namesakes.names.matcher import is_full
from namesakes.names.parse import parse_name
from namesakes.resources.wordlists import table
from namesakes.text.normalize import HAN, has_han, is_acronym, name_key, simplified, tokens

_PUBLIC_ID = re.compile(r"Q\d+$|(\w*wiki|cedict|wordnet):")
_CHINESE_WRAP = re.compile(rf"(?<=[{HAN}·])\r?\n(?=[{HAN}·])")
_QUOTING = re.compile(r"(?<=\n)[ \t]*+>[ \t>]*+")  # the margin of a quoted e-mail
_ENCODED_BREAK = re.compile(r"=\r?\n|=20(\r?\n)")  # of quoted-printable
_BRACKETS = re.compile(r"\s*[(（][^()（）]*[)）]$")
_USUAL = 1 / 4  # of the count of the commonest name
_TITLED = 1 / 3  # the share of a name's mentions, from which on their title is shown


def one_line(text: str) -> str:
    if "\n" in text:
        text = _CHINESE_WRAP.sub("", _QUOTING.sub("", _ENCODED_BREAK.sub(r"\1", text)))
    return " ".join(text.split())


def written_names(forms: Iterable[tuple[str, str]], personal: bool = True) -> dict[str, str]:
    """The best of (name, language of its document) pairs in each language, the most used first.

    A person's full name is best however rare. A body's rare long name is likelier a branch's.
    """
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name, lang in forms:
        counts[_language(name, lang)][one_line(name)] += 1
    languages = sorted(counts, key=lambda lang: (-counts[lang].total(), lang))
    return {lang: max(_eligible(counts[lang], personal), key=_merit)[0] for lang in languages}


def _eligible(counts: Counter[str], personal: bool) -> list[tuple[str, int]]:
    most = max((count for name, count in counts.items() if not is_acronym(name)), default=0)
    return [it for it in counts.items() if personal or it[1] >= _USUAL * most]


def _language(name: str, document_language: str) -> str:
    """A name's language: its document's, unless its script shows that it is quoted."""
    if has_han(name):
        return "ja" if document_language == "ja" else "zh"
    return "en" if document_language == "zh" else document_language


def _is_cased(name: str) -> bool:
    return has_han(name) or not (name.isupper() or name.islower())


def _merit(counted: tuple[str, int]) -> tuple[object, ...]:
    """A name's sort key: fullness, case, then count, since the longest is often a faulty span."""
    name, count = counted
    words = [word for word in tokens(name) if len(word) > 1]
    full = "@" not in name, not is_acronym(name), min(len(words), 2), " " in name, min(len(name), 3)
    return *full, _is_cased(name), count, len(name), simplified(name) == name, name


def with_title(name: str, mentions: int, titles: Iterable[tuple[str, str, int]]) -> str:
    """A person's name, with its usual title if it needs one: Mrs. Lee, Mrs. John Lee, 魏总.

    `mentions` counts the name's. Of `titles`, each has a name, its title, and how often.
    """
    counts = Counter[str]()
    for text, title, count in sorted(titles):
        if one_line(text) == name and (shown := _shown_title(title)):
            counts[shown] += count
    if not counts:
        return name
    spellings = Counter[str]()
    for title, count in counts.items():
        spellings[name_key(title)] += count
    title = max(counts, key=lambda title: (spellings[name_key(title)], counts[title]))
    if spellings[name_key(title)] < _TITLED * mentions or has_han(title) != has_han(name):
        return name
    if has_han(name):
        return name + title if len(name) == 1 else name
    is_wife = table("marital_titles").get(name_key(title)) == "married"
    is_wife &= table("given_names").get(tokens(name)[0]) != "female"
    return f"{title} {name}" if is_wife or not is_full(parse_name(name, "en"), "person") else name


def _shown_title(title: str) -> str:
    """The capitalised end of a title: "Vice President" of "former Vice President"."""
    if has_han(title):
        return title
    kept = list(takewhile(lambda word: word[0].isupper(), title.split()[:-3:-1]))
    return " ".join(word.title() if word.isupper() and word[2:] else word for word in kept[::-1])


def recased(entry: Entry, written: str) -> Entry:
    """The entry, with a list's "jo benk" or "Jo BENK" replaced by the documents' "Jo Benk"."""
    shouted = any(len(word) > 2 and word.isupper() for word in entry.name.split())
    careless = entry.name.islower() or (shouted and not is_acronym(entry.name))
    same = entry.name.casefold() == written.casefold() and not _PUBLIC_ID.match(entry.id)
    return replace(entry, name=written) if careless and same and _is_cased(written) else entry


def renamed(names: dict[str, str], old: str, new: str) -> dict[str, str]:
    """The names by language after a rename. A name in another script leaves the old one be."""
    if has_han(old) != has_han(new):
        return names | {"zh" if has_han(new) else "en": new}
    return {lang: new if name == old else name for lang, name in names.items()}


def linked_names(entry: Entry, written: dict[str, str], forms: Iterable[str]) -> dict[str, str]:
    """The entry's names, but in other languages than its own, those that the documents use."""
    used = set(map(simplified, forms))
    names = dict(written)
    for lang in (*written, "en", "zh"):
        label = entry_name(entry, lang)
        if label and (lang not in written or simplified(label) in used):
            names[lang] = label
    if name := entry_name(entry):
        names["zh" if has_han(name) else "en"] = name
    return names


def entry_name(entry: Entry, lang: str | None = None) -> str | None:
    """An entry's name, or its label in a language, less the brackets that a public source adds."""
    name = entry.labels.get(lang) if lang else entry.name
    if name and _PUBLIC_ID.match(entry.id):
        name = _BRACKETS.sub("", name) or name
    return name and one_line(name)
