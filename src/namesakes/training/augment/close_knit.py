"""Wikipedia's chains as one family's letters or one firm's mail would have them.

There every document names the same few people and uses the same words, a person turns up under any
topic, an equal name is nearly always one person, and relatives have names that are nearly equal.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from random import Random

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

CLOSENESS = (0.15, 0.3, 0.6, 1.0)  # of each collection
_CAST, _HOUSE_TERMS = 60, 400  # that a collection's documents draw on
_NAMESAKES = 0.03  # their number, beside that in the world at large
_RELATIVES = 0.3  # the share of people who take another's surname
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
        if random.random() < 0.3 + 0.4 * closeness:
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


def _forms(first: str, middle: str, last: str) -> list[str]:
    if not middle:
        return [f"{first} {last}", f"{first[0]}. {last}"]
    givens = f"{first} {middle}", f"{first} {middle[0]}.", f"{first[0]}. {middle[0]}."
    return [*(f"{given} {last}" for given in givens), *_forms(first, "", last)]


def _in_families(chains: list[Chain], random: Random) -> Iterator[Chain]:
    """People get middle names and their own habits of initials, and some a relative's name."""
    people: list[tuple[str, str]] = []
    for entity in by_entity(chains):
        first, *others = entity[0]["name"].split()
        if entity[0]["kind"] != "person" or not (others and first.isascii()):
            yield from (varied(chain, random) for chain in entity)
            continue
        last, luck = others[-1], random.random() / _RELATIVES
        middle = random.choice(people)[0] if people and random.random() < 0.6 else ""
        if people and luck < 1:
            theirs, last = random.choice(people[-50:])
            alike = [given for given, _ in people if given[0] == theirs[0] and given != theirs]
            if luck < 0.1 and middle:  # named after that relative
                first = theirs
            elif luck < 0.2:  # a stranger, whose name is merely alike
                first, last = theirs, misspelled(last, random)
            elif luck < 0.5 and alike:
                first = random.choice(alike)
        people.append((first, last))
        forms = _forms(first, middle, last)
        habits = [random.random() ** 2 * (0.3 if form[1] == "." else 1) for form in forms]
        for chain in entity:
            chain = named(chain, *random.choices(forms, habits))
            yield varied(chain, random) if random.random() < 0.3 else chain


def close_knit_views(chains: list[Chain], chinese: Mapping[str, str]) -> Iterator[list[Chain]]:
    """A collection for each closeness, and the same with half of its documents in Chinese."""
    random = seeded("close-knit")
    project = Bilingual(chinese, random)

    def linked(view: list[Chain]) -> list[Chain]:
        """Most people in such a collection are in no knowledge base."""
        return [less_sure(c, False, random) if c["entity"] % 5 == 0 else c | NO_LINK for c in view]

    def renamed(view: list[Chain]) -> list[Chain]:
        return [chain for entity in with_namesakes(view, random, _NAMESAKES) for chain in entity]

    for number, closeness in enumerate(CLOSENESS):
        own = [chain for chain in chains if (chain["entity"] // 5 + number) % len(CLOSENESS) < 2]
        if circle := list(_in_one_circle(own, closeness, random) if own else ()):
            yield linked(list(_in_families(renamed(circle), random)))
        if chinese and (half := [chain for chain in circle if chain["entity"] // 5 % 2]):
            yield linked(list(map(project, renamed(list(map(project.with_native_name, half))))))
