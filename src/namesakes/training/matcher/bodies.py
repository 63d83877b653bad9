"""Pairs of the names of bodies, places and other things."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from namesakes.names.parse import parse_name
from namesakes.resources.countries import territory
from namesakes.resources.rarity import rarity
from namesakes.resources.wordlists import choices, words
from namesakes.resources.wordnet import is_common_word
from namesakes.text.normalize import acronym, core, has_han, latin, tokens
from namesakes.training.chance import seeded
from namesakes.training.matcher.respelling import abbreviated, another, respelled
from namesakes.training.matcher.sources import Bearer, Pair, some
from namesakes.training.matcher.words import ABROAD, varied
from namesakes.training.matcher.writer import Writer, in_other_languages

_REAL, _INVENTED, _CONTAINED = 10_000, 6000, 9000
_OWNERS = ("US", "U.S.", "UK", "British", "Kenyan", "French", "Chinese", "Canada's", "Indian")
_COUNTRIES = ("Kenya", "France", "China", "Canada", "India", "Peru", "Russia", "Iran")
_REGIONS, _FORMS = ("Europe", "Asia", "Africa"), ("Ltd", "LLC", "GmbH", "SA", "Inc")
_BRANCHES = ["Audit Committee", "Legal Department", "Foundation", "Pension Fund", "Youth League"]
_BRANCHES += ["North America", "Board of Trustees", "Press", "Hospital", "Staff Association"]
_NAMED_AFTER = ("University", "Airport", "Hotel", "Club", "Station", "Road", "Museum", "Council")
_DISTINCTIVE = 9.5  # the least rarity of a word that can name a firm alone


def _words(name: str) -> list[str]:
    return [latin(word) for word in core(tokens(name) or [name])]


def _spare_words(kind: str) -> frozenset[str]:
    """The words that may end the name of such a thing, or be left out."""
    if kind == "location":
        return words("place_words") - {"airport", "river"}
    return words("trade_words") if kind == "organization" else frozenset()


def _with_word_changed(parts: list[str], random: Random) -> str:
    at = random.randrange(len(parts))
    word = parts[at].lower()
    if word.isalpha() and not parts[at].isupper():
        cut = abbreviated(word, random) if rarity(word) < 8 and parts[1:] else word
        word = random.choice([varied(word, random)] * 3 + [cut])
    return " ".join([*parts[:at], word.title(), *parts[at + 1 :]])


def _own_forms(name: str, kind: str, random: Random) -> Iterator[str]:
    parts, folded = name.split(), _words(name)
    yield _with_word_changed(parts, random)
    yield random.choice([name, name.upper(), f"The {name}", name.replace(" ", "", 1)])
    if len(parts) == 3 and parts[1] == "of" and kind in ("organization", "location"):
        yield f"{parts[2]} {parts[0]}"
    spare = sorted(_spare_words(kind) - {"and", "university", "college"})
    if spare and len(parts) < 3 and folded[-1] not in spare and not is_common_word(folded[-1]):
        yield f"{name} {random.choice(spare).title()}"
    if kind == "location" and len(parts) < 3:
        yield f"{name}, {random.choice(sorted(choices('expansions', 'en')))}"
    if kind == "organization":
        if 1 < len(initials := acronym(folded).upper()) < 7:
            yield initials
        if len(folded) > 3:
            yield " ".join([acronym(folded[:-1]).upper(), parts[-1]])
        if len(folded) == 2 and rarity(folded[0]) > _DISTINCTIVE and not is_common_word(folded[0]):
            yield parts[0]
        if len(folded) == 1 and rarity(folded[0]) > _DISTINCTIVE and random.random() < 0.5:
            yield f"{parts[0]} {random.choice([*_COUNTRIES, *_REGIONS])} {random.choice(_FORMS)}"
        if len(folded) > 1 and all(map(is_common_word, folded)) and rarity(folded[0]) > 6:
            yield f"{random.choice(_OWNERS)} {name}"


def _other_names(name: str, kind: str, other: str, random: Random) -> Iterator[str]:
    """Names of the thing's parts, neighbours and successors, and of strangers."""
    parts, folded = name.split(), _words(name)
    number = random.choice(["2", "II", "III", "IV", "23", "2000"])
    yield random.choice(
        [f"{name} {number}", f"{name} {number}", f"{random.randint(1900, 2030)} {name}"]
    )
    side = random.choice([*sorted(words("compass_words")), "new", "upper", "little"]).title()
    yield random.choice([f"{side} {name}", f"{other.split()[0]} {name}"])
    if kind == "organization":
        yield f"{name}{random.choice([' ', ' ', ', '])}{random.choice(_BRANCHES)}"
    if kind == "location":
        yield f"{name} {random.choice(_NAMED_AFTER)}"
    if len(parts) > 1 and is_common_word(inner := other.split()[-1]):
        yield from [" ".join([*parts[:-1], inner, parts[-1]])] * 2
    if 1 < len(initials := acronym(folded).upper()) < 7:
        if len(initials) > 2:
            yield random.choice([initials[1:], initials[:-1]])
        if random.random() < 0.6 / len(initials) ** 2 or kind != "organization":
            yield initials  # which the short fit by chance
        yield " ".join([*parts[:-1], parts[-1][0]])
    if len(folded) > 1 and is_common_word(folded[-1]):
        yield parts[-1]
    if len(folded) > 2 and len(set(folded)) == len(parts) and "of" not in folded:
        yield " ".join([parts[1], parts[0], *parts[2:]])


def _look_alike(name: str, writer: Writer) -> str:
    """The name with one word changed for another entry's, or with one letter of a short word."""
    parts, random = name.split(), writer.random
    at = random.randrange(len(parts))
    word = parts[at].lower()
    if parts[at].isupper():
        parts[at] = parts[at][: random.choice([-1, None])] + random.choice("CKSW")
    elif len(parts) == 1 and 3 < len(word) < 8:
        inner = random.randrange(1, len(word) - 1)
        letter = random.choice("aeiou" if word[inner] in "aeiou" else "bdglmnrst")
        parts[at] = f"{word[:inner]}{letter}{word[inner + 1 :]}".title()
    elif len(word) > 3 and word.isalpha():
        parts[at] = (writer.look_alike(word) or another(word, random)).title()
    return " ".join(parts)


def _with_legal_forms(pair: Pair, random: Random) -> Iterator[Pair]:
    """A firm's names with one legal form in two spellings, and with two forms."""
    classes = list(choices("legal_form_classes", "mul").values())
    known = words("legal_forms") | words("legal_phrases")
    ours, theirs = ([x for x in forms if x in known] for forms in random.sample(classes, 2))
    if ours and theirs and not words("legal_forms").intersection(tokens(f"{pair.a} {pair.b}")):
        a = f"{pair.a} {random.choice(ours).title()}"
        b = f"{pair.b} {random.choice([*ours, 'co', 'corp', '', '', '']).title()}".strip()
        yield pair._replace(a=a, b=b)
        yield pair._replace(a=pair.a, b=f"{pair.b} {random.choice(ours).title()}")
        if pair.same and set(ours).isdisjoint(theirs):
            yield pair._replace(a=a, b=f"{pair.b} {random.choice(theirs).title()}", same=False)


def _contained(things: Sequence[Bearer]) -> Iterator[Pair]:
    """Entries whose name is another's with a word or two more, unless those are spare."""
    by_words = {tuple(_words(thing.name)): thing for thing in things}
    for parts, thing in by_words.items():
        shorter = [parts[:at] + parts[at + n :] for n in (1, 2) for at in range(len(parts) - n + 1)]
        for kept in dict.fromkeys(shorter):
            if (other := by_words.get(kept)) is None:
                continue
            is_spare = parts[: len(kept)] == kept and _spare_words(thing.kind) >= set(
                parts[len(kept) :]
            )
            is_country = territory(parse_name(other.name, "en"))
            if is_country or not is_spare:
                yield Pair(other.name, thing.name, False, thing.kind)


def _invented(name: str, other: str, kind: str, writer: Writer) -> Iterator[Pair]:
    random = writer.random
    yield from (Pair(name, form, True, kind) for form in _own_forms(name, kind, random))
    unlike = [form for form in _other_names(name, kind, other, random) if writer.sometimes(0.4)]
    unlike.append(_look_alike(name, writer))
    yield from (Pair(name, form, False, kind) for form in unlike if form != name)
    if (
        kind == "organization"
        and len(parts := _words(name)) > 2
        and all(map(is_common_word, parts))
    ):
        country = random.choice(_COUNTRIES)  # a body that every country may have
        for form in (f"{name} of {country}", f"{acronym(parts).upper()} {country}"):
            yield Pair(name, form, True, kind)
        yield Pair(name, f"{random.choice(_OWNERS)} {name}", True, kind)
    if writer.sometimes(0.1):
        side = random.choice(["North", "South"])
        beside = random.choice([f"{side}east", f"{side}west", "North", "South"])
        yield Pair(f"{side} {name}", f"{beside} {name}", side == beside, kind)
    if 2 < len(letters := acronym(_words(name))) < 6 and writer.sometimes(0.3):
        end = random.choice(["", f" {name.split()[-1]}", " Company"])
        for near in (respelled(letters, random), letters[1:], f"{letters[:-1]}x"):
            yield Pair(letters.upper() + end, near.upper() + end, near == letters, kind)


def _plain_names(things: Sequence[Bearer]) -> dict[str, list[str]]:
    """By kind, the short names without numbers. The well known come several times."""
    found: dict[str, list[str]] = defaultdict(list)
    for thing in things:
        if 0 < len(parts := tokens(thing.name)) < 6 and all(map(str.isalpha, parts)):
            found[thing.kind] += [thing.name] * (1 + 5 * bool(thing.others))
    return found


def body_pairs(things: Sequence[Bearer], word_pairs: Sequence[Pair]) -> Iterator[Pair]:
    random = seeded("bodies")
    writer, names = Writer(word_pairs, ("other",), random), _plain_names(things)
    real = [Pair(x.name, name, True, x.kind) for x in things for name in x.others]
    abroad = [Pair(x.name, name, True, x.kind, ABROAD) for x in things for _, name in x.abroad]
    yield from some([pair for pair in real if not has_han(pair.b)], _REAL, random)
    yield from some(abroad, _REAL, random)
    pairs, kinds = some(list(_contained(things)), _CONTAINED, random), sorted(names)
    weights = [{"organization": 12, "location": 5}.get(kind, 1) for kind in kinds]
    for kind in random.choices(kinds, weights, k=_INVENTED):
        name, other = random.choices(names[kind], k=2)
        pairs += _invented(name, other, kind, writer)
        parts = name.split()
        for at in random.choices(range(len(parts)), k=2):
            before, after = " ".join(parts[:at]), " ".join(parts[at + 1 :])
            yield writer.around(before, after, 0.8 if parts[1:] else 0.3)._replace(kind=kind)
        if kind == "organization" and writer.sometimes(0.4):
            yield writer.around("", random.choice(_FORMS), 0.7)._replace(kind=kind)
    for pair in pairs:
        yield in_other_languages(pair, random)
        if pair.kind == "organization" and writer.sometimes(0.1):
            yield from _with_legal_forms(pair, random)
