"""Each set's two halves: one whose errors may be read, and one that is only scored.

The rule looks at the texts and their labels alone. Changing it shows errors of the unread half.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import accumulate, pairwise

from scipy.cluster.hierarchy import DisjointSet

from namesakes.evaluate import GoldDocument
from namesakes.evaluate.scoring import Pair

Gold = Sequence[GoldDocument]
IsRead = Callable[[Pair], bool]

OPENING = 40  # characters; documents that open alike are copies or versions of one text
RARE = 3  # documents; those that share a name as rare as this tell one story


def read_groups(sizes: Counter) -> set[Hashable]:
    """The groups of the read half. Largest first, they are dealt unread, read, read, unread."""
    ranked = sorted(sizes, key=lambda group: (-sizes[group], str(group)))
    return {group for rank, group in enumerate(ranked) if rank % 4 in (1, 2)}


def by_opening(gold: Gold) -> list[Hashable]:
    return [labelled.document.text[:OPENING] for labelled in gold]


def by_collection(gold: Gold) -> list[Hashable]:
    return [labelled.case for labelled in gold]


def by_searched_name(gold: Gold) -> list[Hashable]:
    """A web page's id is the name that was searched for, and its rank: Jane_Hunter-21."""
    return [labelled.document.id.rpartition("-")[0] for labelled in gold]


def by_labelled_name(gold: Gold) -> list[Hashable]:
    """Each passage has one mention, and namesakes have a passage each."""
    return [g.document.text[g.mentions[0].start : g.mentions[0].end].casefold() for g in gold]


def by_date(gold: Gold) -> list[Hashable]:
    """The day and year on the second line, which translations share: March 01, 2008; 01-Mar-08."""
    numbers = (re.findall(r"\d+", g.document.text.splitlines()[1]) for g in gold)
    return [tuple(sorted({int(number) % 100 for number in line})) for line in numbers]


def by_career(gold: Gold) -> list[Hashable]:
    """A résumé's sentences are consecutive, and its first opens with the person's name."""
    opens = (any(m.start == 0 and m.kind == "PER" for m in g.mentions) for g in gold)
    return list(accumulate(map(int, opens)))


def by_rare_names(gold: Gold) -> list[Hashable]:
    """The stories of a set whose ids do not tell them: documents joined by their rare names.

    Each also joins the most similar one in another language, which is the rest of its article.
    """
    names = [{m.entity or g.document.text[m.start : m.end] for m in g.mentions} for g in gold]
    naming = defaultdict(list)
    for number, its_names in enumerate(names):
        for name in its_names:
            naming[name].append(number)

    def weight(some: set[str]) -> float:
        return math.fsum(1 / len(naming[name]) for name in some)

    stories = DisjointSet(range(len(gold)))
    for numbers in naming.values():
        if len(numbers) <= RARE:
            for one, other in pairwise(numbers):
                stories.merge(one, other)
    for one, its_names in enumerate(names):
        similarities = {
            other: weight(its_names & names[other]) / math.sqrt(weight(names[other]))
            for other in sorted({number for name in its_names for number in naming[name]})
            if gold[other].document.lang != gold[one].document.lang
        }
        stories.merge(one, max(similarities, key=similarities.get, default=one))
    return [min(stories.subset(number)) for number in range(len(gold))]


BY_ENTITY = {"letters", "mail", "diary", "state-news", "slavic.dev", "slavic.train"}
STORIES = {  # any other set is split `by_opening`
    "novels": by_collection,
    "weps.dev": by_searched_name,
    "weps.train": by_searched_name,
    "shadowlink": by_labelled_name,
    "meantime": by_date,
    "zh-careers": by_career,
    **dict.fromkeys(
        ["bilingual-news.dev", "reuters-128", "kore50", "zh-news", "posts"], by_rare_names
    ),
}


def split(name: str, gold: Gold) -> IsRead:
    """The test of whether a span is in the read half of a whole set."""
    if name in BY_ENTITY:
        entities = read_groups(Counter(m.entity for labelled in gold for m in labelled.mentions))
        return lambda pair: pair.gold.entity in entities
    story_of, sizes = {}, Counter()
    for labelled, story in zip(gold, STORIES.get(name, by_opening)(gold), strict=True):
        story_of[labelled.document.id] = story
        sizes[story] += len(labelled.mentions)
    stories = read_groups(sizes)
    return lambda pair: story_of[pair.source.document.id] in stories
