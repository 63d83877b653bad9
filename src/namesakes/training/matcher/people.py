"""Pairs of people's names: the forms of one name, and those of relatives and look-alikes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from namesakes.names.name_features import second_surname
from namesakes.names.parse import leading_surnames, nicknames, parse_word
from namesakes.names.parts import is_patronymic
from namesakes.names.romanize import SYSTEMS, is_native, is_pinyin, spellings
from namesakes.resources.personal_names import word_use
from namesakes.resources.wordlists import choices, words
from namesakes.text.normalize import has_han, latin, simplified
from namesakes.training.chance import seeded
from namesakes.training.matcher.respelling import another
from namesakes.training.matcher.sources import Bearer, Pair, some
from namesakes.training.matcher.words import ABROAD, SYLLABIC, romanised, varied
from namesakes.training.matcher.writer import Name, Writer, in_other_languages
from namesakes.training.personal_names import folded_words

_REAL, _INVENTED, _NATIVE = 6000, 9000, 1500  # people
_DOUBLE = 0.24  # the least `second_surname` of a name that has two


def _name_of(person: Bearer) -> Name | None:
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
    if second and not second_surname(full) >= _DOUBLE:
        return None
    return Name(full[:start], [" ".join(full[start : len(full) - len(second)]), *second])


def _own_forms(name: Name, writer: Writer) -> Iterator[tuple[str, str]]:
    random, (first, *middle), surname = writer.random, name.given, name.surnames[0]
    plain = " ".join([*name.given, *name.surnames]).title()
    yield writer.full(name), writer.full(name)
    short, full = writer.short(name), random.choice([plain, writer.full(name)])
    if ("." not in full[:2] and "," not in full) or surname.title() in short:
        yield short, full
    if middle and is_patronymic(parse_word(middle[0])):
        yield f"{first} {middle[0]}".title(), plain
        yield f"{surname} {first} {middle[0]}".title(), writer.full(name)
    if middle and word_use(surname).givenness < 0 and writer.sometimes(0.2):  # as lists have it
        yield " ".join([surname, *name.given]).title(), f"{first} {surname}".title()
    if name.surnames[1:]:
        for short in (surname, f"{first} {surname}"):
            yield short.title(), random.choice([plain, " ".join([first, *name.surnames]).title()])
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
        ruler = f"{first.title()} {random.choice(['II', 'V', 'VIII'])}"
        yield ruler, first.title()
        yield ruler, f"{ruler} {random.choice(['of', 'bin', 'ibn', 'von'])} {surname.title()}"
    if middle and len(middle[0]) > 1 and writer.sometimes(0.1):  # F. Scott Fitzgerald
        yield f"{first[0]}. {middle[0]} {surname}".title(), f"{middle[0]} {surname}".title()


def _relatives(name: Name, other: Name, writer: Writer) -> Iterator[tuple[str, str]]:
    """The name beside those that share its words, or have words like them."""
    random, (first, *middle), (surname, *second) = writer.random, name.given, name.surnames
    plain, theirs = Name([first], [surname]), other.surnames[0].split()[-1]
    if first[0] == other.given[0][0] or theirs[0] in (first[0], surname[0]):
        return
    if not word_use(first).givenness < 0 and writer.sometimes(0.35):
        elder = Name([other.given[0], first], [surname])
        yield writer.full(plain), writer.full(elder, whole=True)
        brief = f"{first[0]}. {surname}".title()
        yield brief, f"{other.given[0][0].upper()}. {brief}"
        yield writer.full(Name(elder.given[::-1], [surname]), True), writer.full(elder, True)
        yield first.title(), f"{other.given[0]} {first} {surname}".title()
    may_be_double = second_surname([first, surname, theirs]) >= _DOUBLE
    if not (second or may_be_double) and writer.sometimes(0.5):
        longer = Name([first, surname.split()[-1]], [theirs])
        yield writer.full(plain), writer.full(longer, whole=True)
        yield surname.title(), writer.full(longer, whole=True)
    if len(middle) == 1 and middle[0][0] != other.given[0][0] and writer.sometimes(0.3):
        longer = replace(name, given=[first, other.given[0], *middle])
        yield writer.full(name, True), writer.full(longer, True)
    if second:
        yield writer.full(name, True), writer.full(Name(name.given, [*second, surname]), True)
    if word_use(surname).givenness > 1:
        yield f"{first} {surname}".title(), writer.full(Name([surname, *middle], [first]), True)
        yield f"{first} bin {surname}".title(), f"{surname} bin {first}".title()
    for _ in range(2):
        if alike := writer.look_alike(first):
            yield f"{first} {surname}".title(), " ".join([alike, *middle, surname]).title()
            if writer.sometimes(0.3):
                yield alike.title(), random.choice([first, f"{first} {surname}"]).title()
        if writer.sometimes(0.1) and (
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


def _titled(name: Name, writer: Writer) -> Iterator[Pair]:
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
    if is_pinyin("".join(ours)) and is_pinyin("".join(theirs)):
        theirs = ours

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
    pinyin = latin(characters[1:])
    for dialect in SYSTEMS:  # another system's spelling, which is the pinyin of another name
        another_way = "".join(romanised(characters[1:], dialect, random))
        if another_way != pinyin and is_pinyin(another_way):
            yield from [Pair(written([pinyin]), written([another_way]), False, "person")] * 3
    if len(set(ours)) > 1:
        same.append("-".join(ours).capitalize())
        other += [written(ours[:1]), written(ours[1:]), written(ours[::-1])]
    for forms, label in ((same, True), (other, False)):
        yield from (Pair(written(ours), form, label, "person") for form in forms)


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
        yield from (writer.around(given, "", 0.85) for _ in range(3))
        lone = writer.around("", "", 0.4)
        yield lone._replace(b=random.choice([lone.b, f"{given} {lone.b}"]))
    natives = [
        x for x in (simplified(person.chinese or "") for person in people) if x and is_native(x)
    ]
    for characters in random.choices(natives, k=_NATIVE) if natives else ():
        yield from _native(characters, writer)
