"""Pairs of people's names: the forms of one name, and those of relatives and look-alikes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from namesakes.names.parse import leading_surnames, nicknames, parse_word
from namesakes.names.parts import is_patronymic
from namesakes.names.romanize import SYSTEMS, is_native, spellings
from namesakes.resources.personal_names import formal_names, word_use
from namesakes.resources.wordlists import choices, words
from namesakes.text.normalize import has_han, simplified
from namesakes.training.chance import seeded
from namesakes.training.matcher.respelling import INFLECTING, another, inflected
from namesakes.training.matcher.sources import Bearer, Pair, some
from namesakes.training.matcher.words import ABROAD, SYLLABIC, romanised, varied
from namesakes.training.personal_names import folded_words

_REAL, _INVENTED, _NATIVE = 6000, 9000, 1500  # people


@dataclass(frozen=True)
class _Name:
    given: list[str]
    surnames: list[str]  # each with its particles


def _name_of(person: Bearer) -> _Name | None:
    """The surnames start with the last word of the title, or with its particle."""
    own = folded_words(person.name)
    full = folded_words(person.full_name or person.name)
    start = full.index(own[-1], 1) if own[-1] in full[1:] else 0
    if not start or len(full) > 6 or len(full) - start > 2 or len(full[0]) < 2:
        return None
    if own[0] in leading_surnames():
        return None
    second = full[start + 1 :]
    while start > 1 and full[start - 1] in words("personal_particles"):
        start -= 1
    if second and not word_use(second[0]).second_surname >= 0.3:
        return None
    return _Name(full[:start], [" ".join(full[start : len(full) - len(second)]), *second])


class Writer:
    """Writes names in the forms that documents give them."""

    def __init__(self, word_pairs: Sequence[Pair], kinds: tuple[str, ...], random: Random) -> None:
        self.random = random
        self._near: dict[tuple[bool, str], list[str]] = defaultdict(list)
        self._pairs: dict[bool, list[Pair]] = {True: [], False: []}
        for pair in word_pairs:
            a, b, same, kind, langs = pair
            is_nickname = a in formal_names() or b in formal_names()
            if kind not in kinds or (same and (is_nickname or kind == SYLLABIC)):
                continue
            if kind != SYLLABIC:
                self._pairs[same].append(pair)
            if langs == ("en", "en"):
                self._near[same, a].append(b)
                self._near[same, b].append(a)

    def sometimes(self, share: float) -> bool:
        return self.random.random() < share

    def look_alike(self, word: str) -> str | None:
        return self.random.choice(self._near.get((False, word)) or [None])

    def around(self, before: str, after: str, share: float) -> Pair:
        """Two names that differ in any pair of words, of which this share are forms of one."""
        pair = self.random.choice(self._pairs[self.sometimes(share)])
        a, b = (f"{before} {word.title()} {after}".strip() for word in pair[:2])
        return pair._replace(a=a, b=b)

    def word(self, word: str, given: bool) -> str:
        familiar = sorted(x for x in nicknames(word) if formal_names()[x][word] > 0.08)
        if given and familiar and self.sometimes(0.2):
            return self.random.choice(familiar)
        if " " in word:
            return self.random.choice([word, word, word.replace(" ", ""), word.split()[-1]])
        if len(word) < 3 or not self.sometimes(0.16):
            return word
        return self.random.choice(
            [varied(word, self.random), *self._near.get((True, word), [])[:1]]
        )

    def full(self, name: _Name, whole: bool = False) -> str:
        """A form with a given name or its initial, and a surname; if `whole`, with every word."""
        first, *middle = name.given
        brief = self.sometimes(0.18)
        given = [f"{first[0]}." if brief else self.word(first, True)]
        style = self.random.choice(["whole", "initial"] + ["none"] * 2 * (not whole))
        for word in middle if style != "none" else ():
            given.append(f"{word[0]}." if brief or style == "initial" else self.word(word, False))
        kept = name.surnames if whole or self.sometimes(0.6) else name.surnames[:1]
        surnames = [self.word(word, False) for word in kept]
        ours, family = " ".join(given).title(), " ".join(surnames).title()
        if self.sometimes(0.12):
            return f"{family}, {ours}"
        is_clear = not word_use(surnames[0]).givenness > 0
        if not whole and is_clear and self.sometimes(0.15):
            return f"{family} {ours}"
        return f"{ours} {family}"

    def short(self, name: _Name) -> str:
        given, surnames = name.given, name.surnames
        forms = [self.word(given[0], True), self.word(surnames[0], False)] * 2
        forms += [" ".join(surnames), f"{given[0]} {surnames[0].split()[-1][0]}."]
        if len(given) > 1 and len(given[-1]) > 1:
            givenness = word_use(given[-1]).givenness
            if givenness > 3:
                forms += [" ".join(given)] * 2
            elif givenness < -1:  # Conan Doyle
                forms += [f"{given[-1]} {surnames[0]}"] * 2
        return self.random.choice(forms).title()


def _own_forms(name: _Name, writer: Writer) -> Iterator[tuple[str, str]]:
    random, (first, *middle), surname = writer.random, name.given, name.surnames[0]
    plain = " ".join([*name.given, *name.surnames]).title()
    yield writer.full(name), writer.full(name)
    short, full = writer.short(name), random.choice([plain, writer.full(name)])
    if ("." not in full[:2] and "," not in full) or surname.title() in short:
        yield short, full
    if middle and is_patronymic(parse_word(middle[0])):
        yield f"{first} {middle[0]}".title(), plain
        yield f"{surname} {first} {middle[0]}".title(), writer.full(name)
    if name.surnames[1:]:
        yield surname.title(), plain
    if writer.sometimes(0.15):
        for word, given in ((first, True), (surname, False)):
            yield writer.word(word, given).title(), writer.word(word, given).title()
    if writer.sometimes(0.03):
        yield first.title(), f"{first[0]}. {surname}".title()
    if writer.sometimes(0.06):
        kept = random.choice([name.given, [first]])
        yield " ".join([f"{word[0].upper()}." for word in [*kept, surname.split()[-1]]]), plain
        yield f"{writer.full(name)} {random.choice(['Jr.', 'Sr.', 'III'])}", writer.full(name)
        yield f"{surname.title()} Jr.", f"{plain}{random.choice(['', ' Jr.'])}"
        yield f"{first.title()} {random.choice(['II', 'V', 'VIII'])}", first.title()
    if middle and len(middle[0]) > 1 and writer.sometimes(0.1):  # F. Scott Fitzgerald
        yield f"{first[0]}. {middle[0]} {surname}".title(), f"{middle[0]} {surname}".title()


def _relatives(name: _Name, other: _Name, writer: Writer) -> Iterator[tuple[str, str]]:
    """The name beside those that share its words, or have words like them."""
    random, (first, *middle), (surname, *second) = writer.random, name.given, name.surnames
    plain, theirs = _Name([first], [surname]), other.surnames[0].split()[-1]
    if first[0] == other.given[0][0] or theirs[0] in (first[0], surname[0]):
        return
    if not word_use(first).givenness < 0 and writer.sometimes(0.35):
        elder = _Name([other.given[0], first], [surname])
        yield writer.full(plain), writer.full(elder, whole=True)
        yield writer.full(_Name(elder.given[::-1], [surname]), True), writer.full(elder, True)
        yield first.title(), f"{other.given[0]} {first} {surname}".title()
    may_be_double = any(word_use(word).second_surname >= 0.3 for word in (surname, theirs))
    if not (second or may_be_double) and writer.sometimes(0.5):
        longer = _Name([first, surname.split()[-1]], [theirs])
        yield writer.full(plain), writer.full(longer, whole=True)
        yield surname.title(), writer.full(longer, whole=True)
    if second:
        yield writer.full(name, True), writer.full(_Name(name.given, [*second, surname]), True)
    if word_use(surname).givenness > 1:
        yield f"{first} {surname}".title(), writer.full(_Name([surname, *middle], [first]), True)
        yield f"{first} bin {surname}".title(), f"{surname} bin {first}".title()
    for _ in range(2):
        if alike := writer.look_alike(first):
            yield f"{first} {surname}".title(), " ".join([alike, *middle, surname]).title()
            if writer.sometimes(0.3):
                yield alike.title(), random.choice([first, f"{first} {surname}"]).title()
        if writer.sometimes(0.2) and (
            alike := writer.look_alike(surname) or another(surname, random)
        ):
            yield writer.full(name), writer.full(replace(name, surnames=[alike, *second]))
            if writer.sometimes(0.4):
                yield alike.title(), random.choice([surname, f"{first} {surname}"]).title()
    if middle and (alike := writer.look_alike(middle[0])):
        yield f"{first} {middle[0]} {surname}".title(), f"{first} {alike} {surname}".title()
    if writer.sometimes(0.15):
        full = f"{first} {surname}".title()
        yield full, f"{surname[0]}. {first}".title()
        yield (
            first.title(),
            random.choice([f"{first[0]}. {theirs}", f"{theirs} {first[0]}."]).title(),
        )
        yield f"{first[0]}. {surname}".title(), f"{other.given[0]} {first[0]}. {surname}".title()
        yield random.choice([first, surname])[0].title() + ".", full
        yield f"{first[0]}. {surname[0]}.".title(), f"{first} {surname} {theirs}".title()
        yield f"{first[0]}. {surname[0]}.".title(), f"{other.given[0]} {first} {surname}".title()
        yield f"{first.title()} {random.choice(['II', 'V', 'VIII'])}", full
    if (familiar := sorted(nicknames(other.given[0]))) and writer.sometimes(0.2):
        short = random.choice(familiar)
        yield (
            random.choice([short, f"{first} {short}"]).title(),
            f"{first} {other.given[0]}".title(),
        )


def _titled(name: _Name, writer: Writer) -> Iterator[Pair]:
    """A title of the bearer's gender, and one of the other."""
    female = word_use(name.given[0]).female
    if female in (0, 1) and writer.sometimes(0.1):
        titles = writer.random.choice([("Mr.", "Mrs."), ("Sir", "Miss"), ("Mr", "Ms")])
        own, surname = titles[int(female)], name.surnames[0].title()
        full = f"{name.given[0].title()} {surname}"
        for title in titles:
            for other in (full, f"{own} {surname}"):
                yield Pair(f"{title} {surname}", other, title == own, "person")
            yield Pair(f"{title} {full}", f"{own} {full}", title == own, "person")


def _native(characters: str, writer: Writer) -> Iterator[Pair]:
    """A Chinese or Korean name in two spellings, orders and spacings; and without a syllable."""
    random = writer.random
    system = random.choices(SYSTEMS, (4, 1, 1, 3))[0]
    surnames = [x for x in spellings(characters[0], system) if x in leading_surnames()]
    ours, theirs = (romanised(characters[1:], system, random) for _ in range(2))
    if not (surnames and ours):
        return

    def written(given: list[str], surname: str = surnames[0]) -> str:
        parts = [surname.title(), random.choice(["", "-", " "]).join(given).capitalize()]
        return " ".join(parts[:: random.choice([1, 1, -1])])

    same = [written(ours), written(theirs, random.choice(surnames)), surnames[0].title()]
    same += [written([varied("".join(ours), random)]), f"{ours[0][0]}. {surnames[0]}".title()]
    other = [written([alike, *ours[1:]]) for alike in [writer.look_alike(ours[0])] if alike]
    other += [written(ours, alike) for alike in [writer.look_alike(surnames[0])] if alike]
    other += [written([alike]) for alike in [writer.look_alike("".join(ours))] if alike]
    if len(ours) == 1:  # the Li of Wang Li is no surname, and so is not Yi or Lee
        for spelled in choices("surname_spellings", "zh").values():
            if ours[0].title() in spelled:
                other += [
                    written([x])
                    for x in spelled
                    if x.lower() not in spellings(characters[1], system)
                ]
    if len(set(ours)) > 1:
        same.append("-".join(ours).capitalize())
        other += [written(ours[:1]), written(ours[1:]), written(ours[::-1])]
    for forms, label in ((same, True), (other, False)):
        yield from (Pair(written(ours), form, label, "person") for form in forms)


def in_other_languages(pair: Pair, random: Random) -> Pair:
    """Now and then, the pair in other languages, with their endings."""
    luck, langs = random.random(), (random.choice(INFLECTING), random.choice(INFLECTING))
    if luck > 0.2:
        return pair._replace(langs=ABROAD) if luck < 0.25 else pair
    langs = random.choice([langs, (langs[0], langs[0])])
    a, b = (
        " ".join(
            [
                inflected(x, lang, random) if x[1:].islower() and x.isalpha() else x
                for x in name.split()
            ]
        )
        for name, lang in zip(pair[:2], langs, strict=True)
    )
    is_clear = pair.same or len(pair.a.split()) != len(pair.b.split()) or luck < 0.1
    return Pair(a, b, pair.same, pair.kind, langs) if is_clear else pair


def _real_forms(person: Bearer) -> Iterator[Pair]:
    """An entry's names. Some go by a middle name, which cannot be told from a relative's."""
    first = folded_words(person.name)[0]
    for name in filter(None, [person.full_name, *person.others]):
        other = folded_words(name)
        if not has_han(name) and other and first not in other[1:] and first != other[-1]:
            yield Pair(person.name, name, True, "person")
    for _, title in person.abroad[:2]:
        yield Pair(person.name, title, True, "person", ABROAD)


def personal_pairs(people: Sequence[Bearer], word_pairs: Sequence[Pair]) -> Iterator[Pair]:
    random = seeded("people")
    writer = Writer(word_pairs, ("person", SYLLABIC), random)
    varied_people = [x for x in people if x.others or x.abroad or x.full_name not in (None, x.name)]
    for person in some(varied_people, _REAL, random):
        yield from _real_forms(person)
    drawn = random.choices(people, k=_INVENTED // 2) + random.choices(
        varied_people, k=_INVENTED // 2
    )
    names = list(filter(None, map(_name_of, drawn)))
    for name in names:
        pairs = [Pair(a, b, True, "person") for a, b in _own_forms(name, writer)]
        pairs += [
            Pair(a, b, False, "person") for a, b in _relatives(name, random.choice(names), writer)
        ]
        yield from (in_other_languages(pair, random) for pair in pairs)
        yield from _titled(name, writer)
        given = " ".join(name.given[: random.choice([1, 1, 2])]).title()
        yield from (writer.around(given, "", 0.65) for _ in range(2))
        lone = writer.around("", "", 0.4)
        yield lone._replace(b=random.choice([lone.b, f"{given} {lone.b}"]))
    natives = [
        x for x in (simplified(person.chinese or "") for person in people) if x and is_native(x)
    ]
    for characters in random.choices(natives, k=_NATIVE) if natives else ():
        yield from _native(characters, writer)
