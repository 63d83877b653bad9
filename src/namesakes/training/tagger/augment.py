"""Varies labelled passages: other names, other casing, the faults of scans, and less context."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from random import Random

from namesakes.resources.lexicon import character_grades
from namesakes.text.normalize import has_han
from namesakes.training.tagger.passages import OTHER, Name, Passage

_NAME_WORD = re.compile(r"\b[A-Z][a-zà-ÿ]{2,}\b")
_LONG_WORD = re.compile(r"(?<![\w'])[a-z]{4,}|^[a-z]")
_MISREAD = {
    **{"e": "c", "c": "e", "h": "b", "b": "h", "n": "u", "u": "n", "i": "l", "l": "I", "s": "f"},
    **{"m": "rn", "o": "a", "a": "s", "t": "l", "r": "i", "d": "il", "w": "v.", "y": "v", " ": ""},
}
_SPECKS = (".", ",", "'", " ", "-", "¬ ", "- ", "^")

Rewrite = Callable[[str], str]


class Augmenter:
    """Takes its other names from the passages that it is given."""

    def __init__(self, passages: Iterable[Passage], random: Random) -> None:
        self._random = random
        found: dict[object, dict[str, None]] = defaultdict(dict)
        for text, names, _ in passages:
            for start, end, label in names:
                form = text[start:end]
                found[_sort(form, label)][form] = None
                if not has_han(form) and form[:1].isupper():
                    found[label][form] = None
                if label == "person" and len(words := _NAME_WORD.findall(form)) > 1:
                    found["given"][words[0]] = found["surname"][words[-1]] = None
                if label == "person" and len(form) == 3 and _is_native(form):
                    found["Chinese name"][form] = None
                    found["Chinese given"].update(dict.fromkeys(form[1:]))
        self._forms = {sort: list(forms) for sort, forms in found.items()}

    def __call__(self, passage: Passage) -> Passage:
        chance = self._random.random
        if chance() < 0.4:
            passage = self._renamed(passage)
        if has_han(passage.text):
            return passage
        if chance() < 0.04:
            passage = _rewritten(passage, str, self._abbreviated)
        if chance() < 0.07:
            passage = self._scanned(passage)
        if chance() < 0.03:
            passage = _rewritten(passage, str, lambda form, _: self._spaced(form))
        if chance() < 0.14:
            recase = self._random.choices([str.lower, str.upper, _headline], [3, 2, 1])[0]
            passage = _rewritten(passage, recase, lambda form, _: recase(form))
        elif chance() < 0.04:
            recase = self._random.choice([str.lower, str.upper])
            passage = _rewritten(passage, str, lambda f, _: recase(f) if chance() < 0.4 else f)
        return passage

    def _renamed(self, passage: Passage) -> Passage:
        """The passage with other names, the same way throughout."""
        new: dict[str, str] = {}

        def word(match: re.Match[str]) -> str:
            alone, last = match[0] == match.string, match.end() == len(match.string)
            is_surname = self._random.random() < 0.5 if alone else last
            other = self._any("surname" if is_surname else "given", match[0])
            return new.setdefault(match[0], self._invented(other, 0.15))

        def rename(form: str, label: str) -> str:
            if label in (OTHER, "title") or len(form) < 2:
                return form
            if label == "person" and not has_han(form):
                return _NAME_WORD.sub(word, form)
            return new.setdefault(form, self._other(form, label))

        return _rewritten(passage, str, rename)

    def _other(self, form: str, label: str) -> str:
        """Mostly a name like this one. In Chinese, sometimes a new one or one in Latin letters."""
        chance = self._random.random
        if has_han(form) and chance() < 0.04:
            return self._any(label, form)
        if label == "person" and _is_native(form) and chance() < 0.6:
            given = (self._any("Chinese given", it) for it in form[1 : self._random.randint(2, 4)])
            return self._any("Chinese name", form)[0] + "".join(given)
        other = self._any(_sort(form, label), form) if chance() < 0.7 else form
        return _NAME_WORD.sub(lambda word: self._invented(word[0], 0.1), other)

    def _any(self, sort: object, default: str) -> str:
        return self._random.choice(self._forms.get(sort, [default]))

    def _invented(self, word: str, share: float) -> str:
        """The word, or sometimes one that no dictionary has."""
        if self._random.random() > share:
            return word
        return self._any("surname", word)[:4] + word[-3:].lower()

    def _abbreviated(self, form: str, label: str) -> str:
        """A person's name, sometimes with the given name cut as letters do: Geo., Robt."""
        given, _, rest = form.partition(" ")
        if label != "person" or not (rest and _NAME_WORD.fullmatch(given) and len(given) > 4):
            return form
        cuts = given, given, f"{given[:2]}.", f"{given[:3]}.", f"{given[:3]}{given[-1]}."
        return f"{self._random.choice(cuts)} {rest}"

    def _spaced(self, form: str) -> str:
        """The name, sometimes with its last word's letters spaced as printers stressed them."""
        first, space, last = form.rpartition(" ")
        spaced = last.isalpha() and len(last) > 3 and self._random.random() < 0.4
        return first + space + " ".join(last) if spaced else form

    def _scanned(self, passage: Passage) -> Passage:
        random = self._random
        rate = random.uniform(0.005, 0.04)

        def misread(letter: str) -> str:
            if random.random() < 0.7:
                return _MISREAD.get(letter, letter)
            return letter + random.choice(_SPECKS)

        def scan(text: str) -> str:
            return "".join(misread(it) if random.random() < rate else it for it in text)

        return _rewritten(passage, scan, lambda form, _: scan(form[:-1]) + form[-1])


def excerpts(passage: Passage, random: Random) -> list[Passage]:
    """The passage in long parts, or sometimes in parts of a sentence or two."""
    longest = 3000 if random.random() < 0.7 else 300
    return passage.parts(longest // 2 if has_han(passage.text) else longest)


def _sort(form: str, label: str) -> tuple[object, ...]:
    """What a name shares with those that can stand in its place."""
    if not has_han(form):
        return label, " " in form, form.isupper(), form.islower()
    return label, min(len(form), 5), "" if label == "person" or len(form) < 4 else form[-1]


def _is_native(form: str) -> bool:
    """Whether it could be a Chinese surname and given name."""
    return len(form) < 4 and has_han(form[0]) and character_grades(form[0])[1] > 2


def _headline(text: str) -> str:
    return _LONG_WORD.sub(lambda word: word[0].title(), text)


def _rewritten(passage: Passage, between: Rewrite, rename: Callable[[str, str], str]) -> Passage:
    """The passage with the text between its names rewritten, and each name by form and label."""
    text, names, done = "", [], 0
    for start, end, label in passage.names:
        text += between(passage.text[done:start])
        form = passage.text[start:end]
        form = form and rename(form, label)
        names.append(Name(len(text), len(text) + len(form), label))
        text, done = text + form, end
    return Passage(text + between(passage.text[done:]), names, passage.complete)
