"""The names that the matcher learns from, and the pairs that it learns on."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import NamedTuple, TypeVar

import pyarrow.compute as pc

from namesakes.errors import NamesakesError
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry_types import classify
from namesakes.kb.keys import unqualified
from namesakes.kb.wikipedia.files import pieces, recognise
from namesakes.kb.wikipedia.tables import definition, sql_table
from namesakes.read.encodings import Text
from namesakes.read.json_lines import json_objects
from namesakes.read.streams import reading
from namesakes.text.normalize import has_han
from namesakes.training.chance import chance
from namesakes.training.personal_names import person_of

# Wikipedias that spell foreign names much as English does, and those that respell them by sound.
COPYING = ("af", "br", "bs", "cy", "et", "hr", "oc", "sw")
RESPELLING = ("lt", "lv", "mn", "sq")
WITHOUT_VOWELS = ("hi", "ps", "yi")
_UNLINKED_SHARE = 0.15  # of the entries that have no other name, which only serve as look-alikes


Item = TypeVar("Item")


class Pair(NamedTuple):
    """Two names or words, whether one entity can bear both, and their languages."""

    a: str
    b: str
    same: bool
    kind: str
    langs: tuple[str, str] = ("en", "en")


@dataclass(slots=True)
class Bearer:
    """An entry's names."""

    name: str
    kind: str
    chinese: str | None
    others: list[str]  # aliases and anchors
    full_name: str | None = None  # a person's, from the lead
    abroad: list[tuple[str, str]] = field(default_factory=list)  # a language and its title


def some(items: list[Item], most: int, random: Random) -> list[Item]:
    return random.sample(items, min(most, len(items)))


def _anchors(corpus: Path) -> dict[str, Counter[str]]:
    """The texts of the links to each title."""
    found: dict[str, Counter[str]] = defaultdict(Counter)
    with reading(corpus) as stream:
        for number, page in json_objects(Text(stream, str(corpus))):
            if isinstance(page, str):
                raise NamesakesError(f"{corpus}, line {number}: {page}")
            for link in page.get("mentions", ()):
                text = page["text"][link["start"] : link["end"]]
                if link.get("kb") not in (None, text) and text[:1].isupper():
                    found[link["kb"]][text] += 1
    return found


def _language_links(path: Path) -> Iterable[list[tuple[str, str]]]:
    """Each page's titles in other languages."""
    dump = recognise(path)
    if dump is None or definition(dump)[0] != "langlinks":
        raise NamesakesError(f"{path} is not a dump of language links")
    pages = defaultdict(list)
    for piece in pieces(dump):
        table = sql_table(piece)[0].filter(
            pc.field("ll_lang").isin(["zh", *COPYING, *RESPELLING, *WITHOUT_VOWELS])
        )
        columns = (table[name].to_pylist() for name in ("ll_from", "ll_lang", "ll_title"))
        for page, lang, title in zip(*columns, strict=True):
            pages[page].append((lang, title))
    return pages.values()


def read_bearers(kb: KnowledgeBase, anchors: Path, language_links: Path) -> list[Bearer]:
    """Named entries. An anchor that is another entry's title is no name of this one."""
    linked, by_title, titles, found = _anchors(anchors), dict[str, Bearer](), set(), []
    for entry in kb:
        titles.add(entry.name)
        others = [*entry.aliases[:8], *linked.get(entry.name, ())]
        chinese = entry.labels.get("zh")
        if person := person_of(entry):
            bearer = Bearer(person.name, "person", chinese, others, person.full_name)
        elif others or chance("unlinked", entry.name) < _UNLINKED_SHARE * (4 if chinese else 1):
            if (kind := classify(entry)[0]) in (None, "other", "person"):
                continue
            bearer = Bearer(unqualified(entry.name), str(kind), chinese, others)
        else:
            continue
        found.append(bearer)
        by_title |= dict.fromkeys(filter(None, [entry.name, chinese]), bearer)
    for bearer in found:
        kept = (unqualified(name) for name in bearer.others if name not in titles)
        bearer.others = [name for name in dict.fromkeys(kept) if name != bearer.name]
        chinese = bearer.chinese or ""
        bearer.chinese = unqualified(chinese) if has_han(chinese) else None
    for links in _language_links(language_links):
        if owner := next((by_title[title] for _, title in links if title in by_title), None):
            abroad = ((lang, unqualified(title)) for lang, title in links if lang != "zh")
            owner.abroad = [link for link in abroad if link[1] != owner.name]
    return found
