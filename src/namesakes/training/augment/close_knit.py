"""Wikipedia's chains as one family's letters or one firm's mail would have them.

There every document names the same few people and uses the same words, a person turns up under any
topic, an equal name is nearly always one person, and relatives have names that are nearly equal.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from random import Random
from typing import NamedTuple, Self

from namesakes.cluster.full_names import given_gender
from namesakes.names.parse import parse_name
from namesakes.training.augment.chains import Chain, named
from namesakes.training.augment.collections import (
    NO_LINK,
    Bilingual,
    by_entity,
    less_sure,
    misspelled,
    varied,
    with_namesakes,
)
from namesakes.training.chance import chance, seeded

# How close-knit each collection is, and its number of namesakes beside that in the world at large.
_CIRCLES = ((0.15, 0.3), (0.35, 0.08), (0.7, 0.02))
_CAST, _HOUSE_TERMS = 60, 400  # that a collection's documents draw on
_RELATIVES = 0.3  # the share of people who take another's surname
_STRAYS = 0.1  # the share who now and then gain a middle name, or lose it
_TWICE = 0.25  # the share of documents that name someone in full a second time
_NUMBERS = ("Jr.", "Sr.", "II", "III")
_CONTEXT = ("doc", "neighbours", "near_terms", "doc_terms")


def _drawn(ranked: list[object], count: int, random: Random) -> list[object]:
    """Some of a list, by Zipf's law."""
    weights = [1 / rank for rank in range(2, len(ranked) + 2)]
    return random.choices(ranked, weights, k=count) if ranked else []


def _mixed(own: list[object], shared: list[object]) -> list[object]:
    together = (item for pair in zip_longest(own, shared) for item in pair if item is not None)
    return list(dict.fromkeys(together))


def _in_one_circle(chains: list[Chain], closeness: float, random: Random) -> Iterator[Chain]:
    """The chains, many of them in another's document, and all among the same names and words."""
    names = Counter(name for c in chains for name in c["neighbours"] if " " in name)
    cast: list[object] = [name for name, _ in names.most_common(_CAST)]
    terms = [term for c in random.choices(chains, k=12) for term in c["doc_terms"]][:_HOUSE_TERMS]
    for chain in chains:
        if random.random() < closeness:
            other = random.choice(chains)
            chain = chain | {column: other[column] for column in _CONTEXT}
        own = seeded("circle", chain["doc"])
        share = closeness * own.uniform(0, 2)
        shared = {
            column: _mixed(
                chain[column], _drawn(ranked, int(share * (3 + len(chain[column]) / 2)), own)
            )
            for column, ranked in (
                ("neighbours", cast),
                ("near_terms", terms),
                ("doc_terms", terms),
            )
        }
        shared["neighbours"] = [name for name in shared["neighbours"] if name != chain["name"]]
        yield chain | shared | {"doc": f"{chance(chain['doc']):.9f}"}


class _Person(NamedTuple):
    first: str
    middle: str
    last: str
    in_full: bool  # whether writers usually spell out the middle name, or add the number
    number: str = ""

    def habits(self, random: Random) -> dict[str, float]:
        """The forms of the name, with their weights. Few go both with a middle name and without."""
        first, middle, last, in_full, number = self
        stray = 0.15 * (random.random() < _STRAYS)
        plain = stray if in_full and middle else 1
        forms = {f"{first} {last}": plain, f"{first[0]}. {last}": 0.3 * plain}
        if middle:
            initial = random.random() < 0.5
            forms[f"{first} {middle[0]}. {last}"] = 0.7 * initial
            forms[f"{first[0]}. {middle[0]}. {last}"] = 0.7 * (in_full or initial)
            forms[f"{first} {middle} {last}"] = 1 if in_full else stray
        if number and in_full:
            forms = {f"{form} {number}": weight for form, weight in forms.items()}
        elif number:
            forms[f"{first} {last} {number}"] = random.random()
        return {form: weight * random.uniform(0.2, 1) for form, weight in forms.items()}

    def related_to(self, kin: Self, people: Sequence[Self], random: Random) -> Self:
        """This person with the other's surname, and often with more of that name."""
        luck = random.random()
        is_son = given_gender(parse_name(kin.first, "en")) != "female"
        if luck < (0.4 if is_son else 0.08) and self.middle:
            return kin._replace(middle=self.middle, in_full=True, number="")
        if luck < 0.15 and is_son:
            return kin._replace(in_full=True, number=random.choice(_NUMBERS))
        luck = random.random()
        if luck < 0.1:
            return self._replace(middle=kin.first, last=kin.last)
        if luck < 0.15:
            return self._replace(first=kin.first, middle=kin.last)
        if luck < 0.28:  # a stranger, whose name is merely alike
            return kin._replace(last=misspelled(kin.last, random))
        alike = [it.first for it in people if it.first[0] == kin.first[0] and it.first != kin.first]
        first = random.choice(alike) if alike and luck < 0.6 else self.first
        return self._replace(first=first, last=kin.last)


def _in_families(chains: list[Chain], random: Random) -> Iterator[Chain]:
    """People get middle names and their own habits of initials, and some become relatives."""
    people: list[_Person] = []
    for entity in by_entity(chains):
        first, *others = entity[0]["name"].split()
        if entity[0]["kind"] != "person" or not (others and first.isascii()):
            yield from (varied(chain, random) for chain in entity)
            continue
        middle = random.choice(people).first if people and random.random() < 0.6 else ""
        number = "Jr." * (random.random() < 0.05)
        in_full = bool(middle) and random.random() < 0.5
        person = beside = _Person(first, middle, others[-1], in_full, number)
        if people and random.random() < _RELATIVES:
            beside = random.choice(people)
            person = person.related_to(beside, people, random)
        people.append(person)
        habits, theirs = person.habits(random), beside.habits(random)
        together = 0.05 if beside is person else 0.4  # a document may fail to chain two forms
        for chain in entity:
            forms = random.choices([*habits], [*habits.values()], k=1 + (random.random() < _TWICE))
            chain = named(chain, *sorted({*forms}, key=lambda form: (-len(form), form)))
            if random.random() < together:
                other = random.choices([*theirs], [*theirs.values()])
                chain |= {"neighbours": other + chain["neighbours"]}
            if chain["name"][1] == "." and random.random() < 0.8:
                chain |= NO_LINK
            yield varied(chain, random) if random.random() < 0.3 else chain


def close_knit_views(chains: list[Chain], chinese: Mapping[str, str]) -> Iterator[list[Chain]]:
    """A collection for each closeness, and the same with half of its documents in Chinese."""
    random = seeded("close-knit")
    project = Bilingual(chinese, random)

    def linked(view: list[Chain]) -> list[Chain]:
        """Most people in such a collection are in no knowledge base."""
        return [less_sure(c, False, random) if c["entity"] % 5 == 0 else c | NO_LINK for c in view]

    def renamed(view: list[Chain], rate: float) -> list[Chain]:
        return [chain for entity in with_namesakes(view, random, rate) for chain in entity]

    for number, (closeness, rate) in enumerate(_CIRCLES):
        own = [chain for chain in chains if chain["entity"] // 5 % len(_CIRCLES) != number]
        own = [chain for chain in own if chain["kind"] == "person" or chain["entity"] % 2]
        if not own:
            continue
        circle = list(_in_one_circle(own, closeness, random))
        yield linked(list(_in_families(renamed(circle, rate), random)))
        if chinese and (half := [chain for chain in circle if chain["entity"] // 15 % 2]):
            natives = list(map(project.with_native_name, half))
            yield linked(list(map(project, renamed(natives, rate))))
