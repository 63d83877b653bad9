"""Makes Wikipedia's prose more like news, letters and mail, and its names less famous."""

import re
from collections.abc import Callable, Iterator, Sequence
from random import Random

from namesakes.mentions.span import LabelledSpan
from namesakes.mentions.words import is_ordinary, is_role_word
from namesakes.resources.wordlists import words
from namesakes.text.normalize import has_han
from namesakes.training.chance import seeded
from namesakes.training.tagger import Passage

_NAME_WORD = re.compile(r"\b[A-Z][a-z]{3,}\b")
_WORD = re.compile(r"(?<!')\b[a-z]+")
_NOUN = re.compile(r"\b(?:the|an?) ([a-z]{4,}[^\Ws])\b")
_PHRASE = re.compile(r"(?<= )[a-z]{3,}(?: [a-z]+){0,2} [a-z]{3,}(?=[,.])")
_CLAUSE = re.compile(r"(?:^|(?<=[a-z]\. ))[A-Z][^.,;\n()]{25,90}(?=[.,;])", re.MULTILINE)
_HONORIFICS = ("Mr ", "Mr. ", "Ms ", "Ms. ", "Mrs ", "Mrs. ", "Dr ", "Dr. ")


def augmented(passages: Sequence[Passage]) -> Iterator[Passage]:
    """English passages, some with invented names, and with a clause of each in another case."""
    random = seeded("text")
    pool = [
        word
        for text, names, _ in passages
        for start, end, label in names
        if label == "person"
        for word in _NAME_WORD.findall(text, start, end)
    ]
    written = {word for passage in passages for word in _NOUN.findall(passage.text)}
    roles = sorted(filter(is_role_word, written))
    for passage in passages:
        if pool and random.random() < 0.35:
            passage = _renamed(passage, pool, random)
        if pool and random.random() < 0.25:
            passage = _branded(passage, pool, random)
        if random.random() < 0.3:
            passage = _titled(passage, roles, random)
        yield passage
        yield from _scraps(passage, random)
        clauses = list(_CLAUSE.finditer(passage.text))
        for clause in random.sample(clauses, min(2, len(clauses))):
            recase = random.choices([_headline, str.upper, str.lower, str], [5, 3, 2, 2])[0]
            yield from _recased(passage, *clause.span(), recase)


def _rewritten(
    passage: Passage, rewrite: Callable[[LabelledSpan, str], tuple[str, str]]
) -> Passage:
    """`rewrite` gives what to put before a name, and its new form."""
    text, names, done = "", [], 0
    for name in passage.names:
        lead, form = rewrite(name, passage.text[name.start : name.end])
        text += passage.text[done : name.start] + lead + form
        names.append(LabelledSpan(len(text) - len(form), len(text), name.label))
        done = name.end
    return Passage(text + passage.text[done:], names, [])


def _renamed(passage: Passage, pool: Sequence[str], random: Random) -> Passage:
    """Give names the ends of other names' words, the same way throughout."""
    invented: dict[str, str] = {}

    def invent(word: re.Match[str]) -> str:
        if word[0] not in invented:
            kept = is_ordinary(word[0]) or random.random() < 0.4
            invented[word[0]] = word[0] if kept else random.choice(pool)[:3] + word[0][2:]
        return invented[word[0]]

    return _rewritten(passage, lambda _, form: ("", _NAME_WORD.sub(invent, form)))


def _branded(passage: Passage, pool: Sequence[str], random: Random) -> Passage:
    """Give organisations invented names of one word, which only the words around them betray."""
    brands: dict[str, str] = {}

    def brand(name: LabelledSpan, form: str) -> tuple[str, str]:
        if name.label != "organization" or passage.text.endswith("he ", 0, name.start):
            return "", form
        return "", brands.setdefault(form, random.choice(pool)[:4] + random.choice(pool)[-3:])

    return _rewritten(passage, brand)


def _titled(passage: Passage, roles: Sequence[str], random: Random) -> Passage:
    """Put "Mr" before some surnames, and a title before some full names."""

    def title(name: LabelledSpan, form: str) -> tuple[str, str]:
        before = passage.text[max(0, name.start - 12) : name.start].split()[-1:]
        bare = not before or before[0] in words("stop_words") or before[0].endswith(",")
        if name.label != "person" or not bare or random.random() < 0.5:
            return "", form
        return random.choice(roles).title() + " " if " " in form else random.choice(
            _HONORIFICS
        ), form

    return _rewritten(passage, title)


def _scraps(passage: Passage, random: Random) -> Iterator[Passage]:
    """The short lines of mail and notes: a subject, a shout, a greeting, a signature."""
    if phrases := _PHRASE.findall(passage.text):
        phrase = random.choice(phrases)
        if all(map(is_ordinary, phrase.split())):
            recase = random.choice([_headline, _headline, str.upper, str.capitalize])
            yield Passage(recase(phrase) + random.choice(["", "", "!", ":", "."]), [], [])
    people = [passage.text[a:b] for a, b, label in passage.names if label == "person"]
    if people and random.random() < 0.5:
        name = random.choice(people)
        name = name if random.random() < 0.4 else name.split()[0]
        before, _, after = random.choice(sorted(words("letter_lines"))).partition("_")
        guess = LabelledSpan(len(before), len(before + name), "person")
        yield Passage(before + name + after, [guess], [])


def _headline(text: str) -> str:
    return _WORD.sub(
        lambda word: word[0] if word[0] in words("particles") | {"a"} else word[0].title(), text
    )


def _recased(
    passage: Passage, start: int, end: int, recase: Callable[[str], str]
) -> Iterator[Passage]:
    text = recase(passage.text[start:end])
    names = [
        LabelledSpan(a - start, b - start, label)
        for a, b, label in passage.names
        if a < end and start < b
    ]
    whole = all(name.start >= 0 and name.end <= len(text) for name in names)
    if whole and len(text) == end - start and not has_han(text):
        yield Passage(text, names, [])
