"""Invented people and bodies: their names, their relatives, and what documents call them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from math import exp
from random import Random
from typing import NamedTuple

from namesakes.cluster.resolve.features import fame
from namesakes.names.parse import full_names, nicknames, parse_name
from namesakes.names.romanize import personal_names, surname_and_given
from namesakes.resources.countries import territories
from namesakes.resources.lexicon import is_given_name
from namesakes.resources.personal_names import formal_names
from namesakes.resources.rarity import rarity
from namesakes.resources.wordlists import table, words
from namesakes.text.normalize import is_acronym
from namesakes.training.chance import chance, seeded

_TITLES = {
    "male": {"mr": 76, "dr": 8, "captain": 5, "sir": 4, "lord": 3, "colonel": 2, "professor": 2},
    "female": {"mrs": 46, "miss": 42, "lady": 7, "aunt": 3, "madame": 2},
}
_OFFICES = ("president", "prime minister", "senator", "secretary", "governor", "judge", "general")
_BEFORE_GIVEN = {"sir": 1.0, "aunt": 0.7, "lady": 0.4, "miss": 0.15}  # else before the surname
_COMMONEST = 5  # surnames
_AKIN = 0.12
_NATIONAL = 0.5  # the share of bodies that are named after a country
_LOOK_ALIKES = 0.1  # the share of people whose surname is nearly another's
_ODDLY_SPELLED = 0.12  # the share of words whose Chinese form is that of a word much like them
_NAMESAKES = 0.1  # the share of people who have the surname of a stranger in the pile


class Style(NamedTuple):
    """How one kind of pile names people."""

    ways: tuple[float, float, float]  # how many go mainly by given name, by title and by surname
    in_full: float  # the usual chance that a document gives the full name
    nameless: float  # the share of people whose full name none gives
    relatives: float  # the share who have the surname of someone whom they appear with
    confusable: float  # the chance that an author lets two people be called alike
    famous: float
    offices: float  # the share who have an office for their title
    common_names: float  # from 0 to 1: how far the commonest given names prevail
    common_surnames: float = 0.0  # the share who have one of the few commonest
    known_after: int = 25  # documents on someone, at which half as many give the full name
    apart: float = 1.0  # scales the chance that a short form misses its full name in a document


STYLES = {
    "story": Style((0.42, 0.46, 0.12), 0.15, 0.45, 0.42, 0.1, 0.02, 0.0, 0.6),
    "letters": Style((0.2, 0.55, 0.25), 0.4, 0.25, 0.25, 0.7, 0.1, 0.0, 0.9),
    "edition": Style((0.3, 0.2, 0.5), 0.5, 0.1, 0.4, 1.0, 0.1, 0.0, 1.2, known_after=3000),
    "office": Style((0.86, 0.08, 0.06), 0.75, 0.12, 0.04, 1.0, 0.03, 0.1, 0.9),
    "news": Style((0.03, 0.42, 0.55), 0.75, 0.12, 0.06, 1.0, 0.35, 0.7, 0.7, apart=0.4),
    "cables": Style((0.02, 0.7, 0.28), 0.45, 0.4, 0.3, 1.0, 0.1, 0.75, 0.7, apart=0.25),
    "clippings": Style((0.05, 0.2, 0.75), 0.4, 0.6, 0.0, 1.0, 0.1, 0.5, 0.9, 0.45, apart=0.4),
}


class Call(NamedTuple):
    """One way to name someone. Calls with one `word` make one chain in a document."""

    name: str
    chinese: str
    title: str = ""
    word: str = "surname"


@dataclass
class Member:
    kind: str
    full: Call
    calls: dict[Call, float]  # the short forms, with their weights
    in_full: float
    gender: str | None = None
    surname: Call | None = None
    kb: str | None = None
    kinship: str | None = None  # as which the texts may describe a person: "niece"
    country: str | None = None  # that a body is named after


def _rarity(call: Call) -> float:
    return rarity(call.name.lower())


def _respelled(name: str, random: Random) -> str:
    """With a letter doubled or lost, or with another ending."""
    at = random.randrange(1, max(len(name), 2))
    slips = name[: at + 1] + name[at:], name[:at] + name[at + 1 :]
    return random.choice([*slips, name.rstrip("aeiy") + random.choice(["e", "y", "ie"])])


class Urn:
    """Words that are drawn by their frequency in names, raised to a power."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = sorted(words)
        self._weights: dict[float, list[float]] = {}

    def draw(self, random: Random, power: float) -> str:
        if power not in self._weights:
            self._weights[power] = [*accumulate(exp(-power * rarity(x)) for x in self._words)]
        return random.choices(self._words, cum_weights=self._weights[power])[0]

    def beside(self, word: str, random: Random) -> str:
        """One of its neighbours in alphabetical order."""
        at = bisect_left(self._words, word) + random.choice([-2, -1, 1, 2])
        return self._words[at % len(self._words)]


class Vocabulary:
    """What names are made of. `chinese` spells Latin words, and `natives` are Chinese people."""

    def __init__(
        self, chinese: Mapping[str, str], natives: Iterable[str], bodies: Sequence[str]
    ) -> None:
        self.chinese, genders = chinese, table("given_names")
        self.given = {
            gender: Urn(x for x in genders if genders[x] == gender and x in chinese)
            for gender in _TITLES
        }
        plain = (x for x in chinese if x.isascii() and x.isalpha() and len(x) > 2)
        self.surnames = Urn(x for x in plain if not is_given_name(x))
        self.household = {
            kind: sorted(x for x in names if fame(parse_name(x, "en")) > 1) or ["ABC"]
            for kind, names in (("person", chinese), ("organization", filter(is_acronym, bodies)))
        }
        parts = map(surname_and_given, sorted(set(natives)))
        self.natives = [found for found in parts if found and found[1]] or [("李", "明")]
        self.kinships = {
            gender: sorted(x for x in words("relatives") if table("genders").get(x) == gender)
            for gender in _TITLES
        }
        self.countries = defaultdict(list)
        for name in filter(str.isalpha, (it.written for it in territories("en").values())):
            self.countries[name[0]].append(name)
        self.body_words = defaultdict(list)
        for word in sorted({word for name in bodies for word in name.split()}):
            if word.istitle() and word.isascii() and word.isalpha() and len(word) > 3:
                self.body_words[word[0]].append(word)


@dataclass
class Casting:
    """Invents one pile's members, the most prominent first."""

    vocabulary: Vocabulary
    style: Style
    random: Random
    natives: float = 0.0  # the share of people with a Chinese name
    taken: set[tuple[str, str]] = field(default_factory=set)  # short forms, with their titles
    acronyms: list[str] = field(default_factory=list)
    given_names: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    surnames: list[Call] = field(default_factory=list)

    @cached_property
    def commonest(self) -> list[str]:
        return [self.vocabulary.surnames.draw(self.random, 2.5) for _ in range(_COMMONEST)]

    def _in_full(self, documents: int) -> float:
        """The more often someone is named, the less often in full."""
        random, style = self.random, self.style
        if random.random() < style.nameless:
            return 0.0
        usual = (
            style.in_full / (1 + documents / style.known_after)
            + 0.4 * (1 - style.in_full) / documents
        )
        return random.betavariate(1.6 * usual, 1.6 * (1 - usual))

    def _call(self, word: str, what: str) -> Call:
        spellings, is_odd = self.vocabulary.chinese, chance("odd", word) < _ODDLY_SPELLED
        spelled = self.vocabulary.surnames.beside(word, seeded(word)) if is_odd else word
        return Call(word.title(), spellings.get(spelled, word.title()), word=what)

    def _surname(self) -> Call:
        if self.random.random() < self.style.common_surnames:
            return self._call(self.random.choice(self.commonest), "surname")
        if self.random.random() < 0.06:  # Miss James
            return self._call(self.vocabulary.given["male"].draw(self.random, 1.0), "surname")
        power = self.random.choice([0.0, 0.7, 1.2])
        return self._call(self.vocabulary.surnames.draw(self.random, power), "surname")

    def _alike(self, surname: str) -> str:
        """A slip away from it, or a real one that opens as it does, also in Chinese."""
        real = self.vocabulary.surnames.beside(surname.lower(), self.random)
        return self.random.choice([real, real, _respelled(surname, self.random)])

    def _given(self, gender: str) -> Call:
        """Now and then one that could be another member's nickname, or formal name."""
        random, earlier = self.random, self.given_names[gender]
        word = self.vocabulary.given[gender].draw(random, self.style.common_names)
        if earlier and random.random() < _AKIN:
            other = random.choice(earlier)
            akin = sorted(nicknames(other) | full_names(other))
            word = random.choices([*akin, word], [*(exp(-rarity(x)) for x in akin), exp(-9)])[0]
        earlier.append(word)
        return self._call(word, "given")

    def _title(self, gender: str, related: bool = False) -> str:
        """Few relatives of those in office have one too."""
        if self.random.random() < self.style.offices * (0.2 if related else 1):
            return self.random.choice(_OFFICES)
        if self.style.offices:
            return "dr" if self.random.random() < 0.15 else "mr" if gender == "male" else "ms"
        return self.random.choices(list(_TITLES[gender]), list(_TITLES[gender].values()))[0]

    def _calls(self, given: Call, surname: Call, gender: str, related: bool) -> dict[Call, float]:
        """One main way, and perhaps others. Few women go by a bare surname outside news."""
        random, title = self.random, self._title(gender, related)
        titled = given if random.random() < _BEFORE_GIVEN.get(title, 0.01) else surname
        ways = [given, titled._replace(title=title), surname]
        fits = [1, 1, 0.06 if gender == "female" and not self.style.offices else 1]
        shares = [share * fit for share, fit in zip(self.style.ways, fits, strict=True)]
        calls = {
            way: random.random() ** 2
            for way, share in zip(ways, shares, strict=True)
            if random.random() < 1.8 * share**0.7 / 2
        }
        calls[random.choices(ways, shares)[0]] = 1.0
        if given in calls:
            formal = given.name.lower()
            familiar = sorted(nicknames(formal))
            shares = [formal_names()[name][formal] for name in familiar]
            is_formal = title in ("sir", "lady") and calls.get(ways[1], 0) > calls[given]
            count = random.choice([0, 0, 1, 1, 2]) * (not is_formal)
            for name in random.choices(familiar, shares, k=count) if familiar else ():
                calls[self._call(name, name)] = 1.5 * random.random() ** 2
            if title in ("miss", "mr") and random.random() < (0.5 if title == "miss" else 0.12):
                calls[
                    random.choice([x for x in calls if x.word != "surname"])._replace(title=title)
                ] = 0.1
        has_rank = ways[1] in calls and title not in ("mr", "ms", "mrs", "miss")
        if has_rank and random.random() < 0.12 + 0.4 * self.style.offices:
            plain = "mr" if gender == "male" else "mrs"
            other = self._title(gender) if self.style.offices else plain
            calls[surname._replace(title=other)] = random.random()
        if random.random() < 0.15:
            usual = max(calls, key=calls.__getitem__)
            name = _respelled(usual.name, random)
            calls[usual._replace(name=name, word=name)] = 0.3 * random.random()
        if random.random() < 0.03:
            initials = given.name[0] + surname.name[0]
            calls[Call(initials, initials, word=initials)] = random.random()
        return calls

    def _native(self) -> tuple[Call, Call, dict[Call, float]]:
        """A Chinese person's full name, surname and short forms."""
        family, given = (self.random.choice(self.vocabulary.natives)[at] for at in (0, 1))
        spelled = (personal_names(family + given) or [family + given])[0]
        surname = Call(spelled.split()[0], family)
        titled = surname._replace(title=self.random.choice(["president", "mr", "总", "主任"]))
        return Call(spelled, family + given), surname, {titled: 1.0, surname: 0.3}

    def person(self, documents: int, company: Sequence[Member]) -> Member:
        """Someone who is named in so many documents, beside these others."""
        random, style = self.random, self.style
        gender = "female" if random.random() < (0.25 if style.offices else 0.45) else "male"
        if random.random() < self.natives:
            full, surname, calls = self._native()
            return Member("person", full, calls, random.uniform(0.7, 1), gender, surname)
        kin = [it.surname for it in company if it.surname and len(it.surname.chinese) > 1]
        if kin and documents < 5 and random.random() < 0.2 * style.relatives:  # the Lees
            family = self._call(f"{random.choice(kin).name}s", "surname")
            return Member(
                random.choice(["person", "person", "organization"]), family, {family: 1.0}, 0.0
            )
        for _ in range(8):
            related = bool(kin) and random.random() < style.relatives
            surname = random.choice(kin) if related else self._surname()
            if self.surnames and random.random() < _NAMESAKES * style.confusable:
                surname = min(random.choices(self.surnames, k=3), key=_rarity)
            if self.surnames and random.random() < _LOOK_ALIKES:
                surname = self._call(self._alike(random.choice(self.surnames).name), "surname")
            given = self._given(gender)
            calls = self._calls(given, surname, gender, related)
            usual = {(call.name, call.title) for call in calls if calls[call] > 0.15}
            if self.taken.isdisjoint(usual) or random.random() < style.confusable:
                break
        self.taken |= usual
        self.surnames.append(surname)
        middle = f" {random.choice('ABCDEFGHJLMRSTW')}." * (random.random() < 0.12)
        name = f"{given.name}{middle} {surname.name}"
        full = Call(name, f"{given.chinese}·{surname.chinese}")
        famous = random.random() < style.famous * (1 + (documents > 5))
        in_full = self._in_full(documents)
        kb, kinships = name if famous else None, self.vocabulary.kinships[gender]
        kinship = random.choice(kinships) if random.random() < (0.7 if related else 0.05) else None
        return Member("person", full, calls, in_full, gender, surname, kb, kinship)

    def household_name(self, kind: str) -> Member:
        """A person or body that any document may name in passing, by a short form alone."""
        random = self.random
        word = random.choice(self.vocabulary.household[kind])
        if kind == "person":
            surname, given = self._call(word, "surname"), self._given("male")
            full = Call(f"{given.name} {surname.name}", f"{given.chinese}·{surname.chinese}")
            calls = {surname: 1.0, surname._replace(title=self._title("male")): random.random()}
        else:
            full, calls = Call(*[self._spelled_out(word)] * 2), {Call(word, word): 1.0}
        kb = full.name if random.random() < 0.7 else None
        return Member(kind, full, calls, random.uniform(0, 0.6), kb=kb)

    def _spelled_out(self, letters: str) -> str:
        known = self.vocabulary.body_words
        return " ".join(self.random.choice(known.get(letter, [letter])) for letter in letters)

    def body(self, documents: int) -> Member:
        """One with an acronym, which may be another's too."""
        random, known = self.random, self.vocabulary.body_words
        if self.acronyms and random.random() < 0.3 * self.style.confusable:
            letters = random.choice(self.acronyms)
        else:
            letters = "".join(random.choices(list(known), list(map(len, known.values())), k=4))
            letters = letters[: random.choice([2, 3, 3, 3, 4, 4])]
        self.acronyms.append(letters)
        name, country = self._spelled_out(letters), None
        countries = self.vocabulary.countries[letters[-1]]
        if countries and chance(letters) < _NATIONAL:  # as are all with these letters
            country = random.choice(countries)
            name = f"{self._spelled_out(letters[:-1])} of {country}"
        in_full = random.choice([0, random.random(), random.random()])
        kb = name if random.random() < self.style.famous * (1 + (documents > 5)) else None
        full, calls = Call(name, name), {Call(letters, letters): 1.0}
        return Member("organization", full, calls, in_full, kb=kb, country=country)

    def thing(self, kind: str) -> Member:
        """A place or firm with a name of one word, which may be a person's too."""
        shared = self.surnames and self.random.random() < 0.12
        call = self.random.choice(self.surnames) if shared else self._surname()
        kb = f"{call.name} ({kind})" if self.random.random() < 0.5 else None
        return Member(kind, call, {call: 1}, 1, kb=kb)
