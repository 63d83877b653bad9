"""The type graph of any inventory: WordNet's links between the types' heads, or a file's."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from namesakes.entity_types.gloss import english_noun
from namesakes.errors import NamesakesError
from namesakes.read.encodings import lines_of
from namesakes.resources.wordlists import words
from namesakes.resources.wordnet import noun_kind, sense_kind, singular, wordnet
from namesakes.text.normalize import has_han

Edge = tuple[str, str]
"""A child and its parent."""


@lru_cache(maxsize=1 << 16)
def chief_sense(noun: str) -> int | None:
    """The sense in which a noun most likely describes a named thing: "star" is no sun."""
    graph = wordnet()
    listed = (graph.sense(label) for label in words("type_senses") if label[:-2] == noun)
    senses = [sense for sense in graph.senses(noun) if not graph.is_instance(sense)]
    fitting = (sense for sense in senses if sense_kind(sense) == noun_kind(noun))
    return next(iter([*listed, *fitting, *senses]), None)


def nouns_for(sense: int) -> list[str]:
    """The nouns that stand for a sense: its own name, and those that chiefly mean it."""
    own, *others = (lemma.lower() for lemma in wordnet().lemmas(sense))
    return [own, *(noun for noun in others if chief_sense(noun) == sense)]


def _noun(type: str) -> str:
    """A type as WordNet has it, or else its head: "/person/art_critics" gives art critic."""
    phrase = type.rstrip("/").rpartition("/")[2].replace("_", " ")
    parts = (english_noun(phrase) if has_han(phrase) else phrase).lower().split()
    endings = (" ".join(parts[start:]) for start in range(len(parts)))
    forms = (form for ending in endings for form in (ending, singular(ending)))
    return next((form for form in forms if form in wordnet()), "")


def type_graph(types: Iterable[str]) -> list[Edge]:
    """Each type's edges to the nearest types above it. A type that WordNet lacks has none."""
    nouns = {type: _noun(type) for type in sorted(set(types))}
    named: dict[str, list[str]] = {}
    for type, noun in nouns.items():
        named.setdefault(noun, []).append(type)

    def nearest(sense: int) -> Iterator[str]:
        for above in wordnet().hypernyms(sense):
            found = [type for noun in nouns_for(above) for type in named.get(noun, [])]
            yield from found or nearest(above)

    edges = set()
    for type, noun in nouns.items():
        if type != noun and noun in nouns:  # "rugby coach" is a coach
            edges.add((type, noun))
        elif (sense := chief_sense(noun)) is not None:
            edges |= {(type, parent) for parent in nearest(sense) if nouns[parent] != noun}
    return sorted(edge for edge in edges if edge[::-1] not in edges)


def read_graph(path: Path) -> list[Edge]:
    """The edges of a file whose lines each hold a child, a tab and its parent."""
    edges = []
    for number, line in enumerate(lines_of(path), 1):
        match [field.strip() for field in line.strip().split("\t")]:
            case [child, parent] if child and parent:
                edges.append((child, parent))
            case fields if fields != [""]:
                raise NamesakesError(f"{path}, line {number}: give a type, a tab and its parent")
    return edges


def write_graph(path: Path, edges: Iterable[Edge]) -> None:
    path.write_text("".join(f"{child}\t{parent}\n" for child, parent in edges), "utf-8")
