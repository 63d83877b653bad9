"""Pairs of names of which one or both are in Chinese characters."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from rapidfuzz.distance import OSA

from namesakes.names.chinese import shortenings
from namesakes.names.chinese_endings import ending_kind, short_form
from namesakes.names.parse import parse_name, sound
from namesakes.names.romanize import is_native, personal_names
from namesakes.names.sinoxenic import match_sinoxenic
from namesakes.names.transliterate import latin_forms, looks_foreign, transliteration_odds
from namesakes.resources.countries import territory
from namesakes.resources.wordlists import words
from namesakes.text.normalize import has_han, latin, simplified, tokens
from namesakes.training.chance import seeded
from namesakes.training.matcher.sources import Bearer, Pair, some
from namesakes.training.personal_names import folded_words

_FOREIGNERS, _NATIVES, _THINGS = 1800, 3000, 4000
_USUAL = 60  # given names, against which each native name is tried
_NEAR = 0.2  # the share of sounds in which two words may differ, and have one transliteration
_LANGS = ("zh", "zh")  # a name in letters is read as English


class _Strangers:
    """Finds the entries whose names have a word, or one that starts or ends as it does."""

    def __init__(self, bearers: Sequence[Bearer], random: Random) -> None:
        self._random = random
        self._by_key: dict[str, list[Bearer]] = defaultdict(list)
        for bearer in bearers:
            parts = folded_words(bearer.name)
            self._by_key[f"{parts[0]} " if parts else ""].append(bearer)
            for word in parts[-1:] if bearer.kind == "person" else parts[:3]:
                for key in (word, f"{word[:3]}-", f"-{word[-4:]}"):
                    self._by_key[key].append(bearer)

        given = Counter({key: len(them) for key, them in self._by_key.items() if key[-1:] == " "})
        self.usual_given_names = [key.strip() for key, _ in given.most_common(_USUAL)]

    def bearing(self, word: str) -> list[Bearer]:
        return self._random.choices(found) if (found := self._by_key.get(word)) else []

    def called(self, given: str) -> list[Bearer]:
        return self.bearing(f"{given} ")

    def near(self, word: str) -> list[Bearer]:
        return self.bearing(f"{word[:3]}-") + self.bearing(f"-{word[-4:]}")


def _differ(a: str, b: str) -> bool:
    return OSA.normalized_distance(sound(a), sound(b)) > _NEAR


def _foreigner(person: Bearer, strangers: _Strangers) -> Iterator[tuple[str, str, bool]]:
    """A transliterated name and its surname, against the original and against look-alikes."""
    chinese, english = str(person.chinese), person.name
    (*given, surname), (*ours, last) = tokens(chinese), english.split()
    yield chinese, english, True
    yield from ((surname, english, True), (surname, last, True), (chinese, last, True))
    yield from ((surname, chinese, True), (given[0], chinese, True), (given[0], english, True))
    yield f"{given[0]}·{surname}", "·".join([*given, surname]), True
    yield f"{given[0]}·{surname}", f"{ours[0][0]}. {last}", True
    yield from ((chinese, name, True) for name in person.others if has_han(name))
    ruler = f"{given[0]}六世"
    yield from ((ruler, f"{ours[0]} VI", True), (ruler, ours[0], True), (ruler, english, False))
    yield from ((ruler, chinese, False), (ruler, given[0], True))
    own = folded_words(english)
    for other in strangers.near(own[-1]) + strangers.bearing(own[-1]):
        theirs, (*first, family) = folded_words(other.name), other.name.split()
        if _differ(own[-1], theirs[-1]):
            yield from ((surname, family, False), (surname, other.name, False))
            yield chinese, f"{ours[0]} {family}", False
            if other.chinese and (spelled := tokens(other.chinese)[-1]) != surname:
                yield from ((surname, spelled, False), (chinese, f"{given[0]}·{spelled}", False))
        if theirs[0][0] != own[0][0]:
            yield chinese, f"{first[0]} {last}", False
            yield chinese, f"{first[0]} {ours[0]} {last}", False
            if other.chinese and "·" in other.chinese:
                yield chinese, f"{tokens(other.chinese)[0]}·{chinese}", False
        if _differ(own[-1], theirs[-1]):
            yield chinese, f"{english} {family}", False


def _native(
    person: Bearer, strangers: _Strangers, random: Random
) -> Iterator[tuple[str, str, bool]]:
    """A native name, against its romanisations and against foreigners who sound like it."""
    chinese = simplified(str(person.chinese))
    spelled = personal_names(chinese)
    yield from ((chinese, name, True) for name in [person.name, *random.choices(spelled)])
    titled = chinese[0] + random.choice(sorted(words("surname_titles", "zh")))
    short = random.choice([titled, chinese[0], f"老{chinese[0]}", chinese[1:], chinese])
    yield short, random.choice([chinese, spelled[0]]), True
    yield chinese, random.choice(spelled[0].split()), True
    yield chinese[0], random.choice(spelled), True
    own = folded_words(person.name)
    if own[0] not in folded_words(" ".join(spelled)) and own[-1] not in folded_words(spelled[0]):
        return  # a foreigner's Chinese name, or a pen name
    for given in strangers.usual_given_names:
        if transliteration_odds(chinese, given) > 1:
            for _ in range(4):
                yield from ((chinese, other.name, False) for other in strangers.called(given))
    brief = chinese[0] + chinese[-1]  # as names of two characters are few in Wikipedia
    for guess, _ in latin_forms(brief)[:5] if looks_foreign(brief) else ():
        for _ in range(4 * (guess != latin(brief))):
            yield from ((brief, other.name, False) for other in strangers.bearing(guess))
    for guess, _ in latin_forms(chinese)[:5] + latin_forms(chinese[1:])[:4]:
        for other in strangers.bearing(guess) + strangers.called(guess) + strangers.near(guess)[:1]:
            if not set(folded_words(other.name)).intersection(own):
                yield chinese, random.choice([other.name, other.name, guess.title()]), guess in own
                if other.chinese and "·" in other.chinese:
                    yield chinese, random.choice([other.chinese, tokens(other.chinese)[-1]]), False


def _japanese_or_vietnamese(
    person: Bearer, strangers: _Strangers
) -> Iterator[tuple[str, str, bool]]:
    """A name whose characters have another reading, against namesakes and look-alikes."""
    chinese, own = simplified(str(person.chinese)), folded_words(person.name)
    yield from ((chinese, name, True) for name in (person.name, own[-1].title()))
    yield chinese[:2], person.name, True
    for other in strangers.bearing(own[-1]) + strangers.near(own[-1]):
        if (given := folded_words(other.name)[0]) not in own:
            yield from ((chinese, it, False) for it in (other.name, f"{given} {own[-1]}".title()))


def _is_sinoxenic(person: Bearer) -> bool:
    chinese, english = parse_name(str(person.chinese), "zh"), parse_name(person.name, "en")
    return match_sinoxenic(chinese, english) is not None


def _thing(
    thing: Bearer, strangers: _Strangers, by_chinese: dict[str, Bearer], shared: Counter[str]
) -> Iterator[tuple[str, str, bool]]:
    """`shared` counts the bodies that each short form could stand for."""
    chinese, own = simplified(str(thing.chinese)), folded_words(thing.name)
    yield from ((chinese, name, True) for name in [thing.name, *thing.others[:4]])
    yield short_form(chinese), chinese, True
    if thing.kind == "organization" and len(chinese) < 5 and not ending_kind(chinese):
        trades = sorted(words("trade_words", "zh"))
        yield chinese, f"{chinese}{trades[len(thing.name) % len(trades)]}公司", True
    if territory(parse_name(chinese, "zh")):
        for body in (chinese + ending for ending in ("队", "政府", "军", "公司")):
            yield from [(body, chinese, False), (body, thing.name, False)] * 3
    for short in shortenings(chinese):
        other = by_chinese.get(short)
        if other is None and thing.kind == "organization":
            yield short, chinese, shared[short] == 1
        elif other and not set(own) <= {*folded_words(other.name), *words("trade_words")}:
            yield from ((short, chinese, False), (short, thing.name, False))
            yield chinese, other.name, False
    for word in own[:2]:
        for other in strangers.near(word) + strangers.bearing(word):
            theirs = folded_words(other.name)
            telling = (
                set(own).symmetric_difference(theirs) - words("place_words") - words("trade_words")
            )
            if telling and _differ("".join(own), "".join(theirs)):
                yield chinese, other.name, False
                if other.chinese:
                    yield chinese, other.chinese, False


def chinese_pairs(people: Sequence[Bearer], things: Sequence[Bearer]) -> Iterator[Pair]:
    random = seeded("chinese")

    labelled, strangers = [x for x in people if x.chinese], _Strangers(people, random)
    dotted = [x for x in labelled if "·" in str(x.chinese) and len(tokens(str(x.chinese))) > 1]
    natives = [x for x in labelled if is_native(simplified(str(x.chinese)))]
    found = [
        each
        for person in some(dotted, _FOREIGNERS, random)
        for each in _foreigner(person, strangers)
    ]
    found += [
        each
        for person in some(natives, _NATIVES, random)
        for each in _native(person, strangers, random)
    ]
    for person in filter(_is_sinoxenic, labelled):
        found += _japanese_or_vietnamese(person, strangers)
    yield from (Pair(*each, "person", _LANGS) for each in found)
    labelled = [thing for thing in things if thing.chinese]
    by_chinese = {short_form(simplified(str(thing.chinese))): thing for thing in labelled}
    bodies, strangers = (
        [x for x in labelled if x.kind == "organization"],
        _Strangers(things, random),
    )
    shared = Counter(short for x in bodies for short in shortenings(simplified(str(x.chinese))))
    for thing in some(labelled, _THINGS // 2, random) + some(bodies, _THINGS // 2, random):
        yield from (
            Pair(*each, thing.kind, _LANGS) for each in _thing(thing, strangers, by_chinese, shared)
        )
