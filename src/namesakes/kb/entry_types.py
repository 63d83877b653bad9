"""What kind of thing an entry is, where its source does not say."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import cast

from namesakes.kb.entry import Entry
from namesakes.names.parse import expanded
from namesakes.records import Kind
from namesakes.resources.wordlists import table, words
from namesakes.resources.wordnet import (
    common_uses,
    is_common_noun,
    is_common_word,
    noun_kind,
    sense_kind,
    singular,
    wordnet,
)
from namesakes.text.normalize import has_han, simplified, tokens
from namesakes.text.noun_phrases import Class, described, type_kind, without_asides

_UNKNOWN = Class(None, [])
_LEAD_LENGTH = 400
_COPULA = re.compile(r" (?:is|was|are|were) (?=an? |the |one of )")
_CHINESE_COPULA = re.compile(r"[是为]([^，。；,]+)")
_BIRTH = re.compile(r"[(;,] ?(?:born|b\.) [^()]*\d{4}|\d{1,2},? \d{4} ?[–—-] ?\w+ \w+,? \d{4}\)")
_TITLE = re.compile(r"(.*?)(?:, ([^()]+?))?(?: ?[(（]([^()（）]+)[)）])?", re.DOTALL)
_LIVES = re.compile(r"(?:\d.* (?:births|deaths)|Living people)$")
_DATED = re.compile(r"(?:19|20)\d\d(?:–\d+)? \w+ \w")  # "1998 Nordic Games"
_OF_SOMEBODY = re.compile(r"\b(?:[Hh]e|[Ss]he|[Hh]is|[Hh]er|who|born)\b")
_OF_A_FIRM = re.compile(
    r"\b(?:headquarter|subsidiary|defunct|Its? |[Tt]he (?:company|firm|studio)\b"
    r"|(?:founded|established|formed|owned) (?:in|by)\b)"
)
_SEATED = re.compile(r"\b(?:based|located) (?:in|out of)\b")
_MOST_CATEGORIES = 8
_MOST_TYPES = 4


def classify(entry: Entry) -> tuple[Kind | None, list[str]]:
    """An entry's coarse type (None if unknown, "other" for a common concept) and its fine types."""
    if entry.kind:
        types = [name for name in entry.types if name not in table("kind_names")]
        inferred = (said.types for said in _evidence(entry) if said.kind == entry.kind)
        return entry.kind, types or next(filter(None, inferred), [])[:_MOST_TYPES]
    if not entry.types and is_concept(entry):
        return "other", []
    fallback = _UNKNOWN
    for kind, types in _evidence(entry):
        if kind and kind != "other":
            return kind, entry.types or types[:_MOST_TYPES]
        if kind and not fallback.kind:
            fallback = Class(kind, types)
    if not any(name.split()[-1] in table("noun_kinds") for name in fallback.types):
        # A head such as "extension" or "part" says little, unless the title is no proper name.
        named, parts = _by_name(entry), _parts(entry.name)[0].split()
        if named.kind or (len(parts) > 1 and parts[-1].istitle()):
            fallback = named
    return fallback.kind, entry.types or fallback.types[:_MOST_TYPES]


def _evidence(entry: Entry) -> Iterator[Class]:
    """The class that each part of an entry gives, the most reliable first."""
    for name in entry.types:  # a secretary of state is no state
        yield Class(type_kind(name.lower().partition(" of ")[0]), [])
    lead = (entry.text or "")[:_LEAD_LENGTH]
    lived = any(map(_LIVES.match, entry.categories)) or _BIRTH.search(lead, 0, 120)
    stated = False
    for found in map(_description, definitions(entry)):
        if not lived and _is_firms_trade(found) and _is_firm(entry, lead):
            found = Class("organization", found.types)
        if not lived or found.kind == "person":
            stated = stated or found.kind is not None
            yield found
    if lived:
        yield Class("person", [])
    if not stated:
        yield _by_categories(entry.categories[:_MOST_CATEGORIES])


def _is_firms_trade(said: Class) -> bool:
    """Whether a person's description fits a firm as well: "steel producer", but not "poet"."""
    heads = {type.rpartition(" ")[2] for type in said.types}
    return said.kind == "person" and heads <= words("people_or_firms")


def _is_firm(entry: Entry, lead: str) -> bool:
    """Whether its title, or the way that it is spoken of, shows a firm and no person."""
    name, _, qualifier = _parts(entry.name)
    parts, said = name.split(), f"{entry.description or ''} {lead}"
    titled = by_head(parts) if len(parts) > 1 else _UNKNOWN
    if "organization" in (titled.kind, _description(qualifier).kind):
        return True
    subject = tokens(_COPULA.split(without_asides(lead), maxsplit=1)[0])[1:8]
    if any(len(word) > 2 and word in words("legal_forms") for word in subject):
        return True
    spoken_of = _OF_A_FIRM.search(said) or (_SEATED.search(said) and not _is_personal(parts))
    return bool(spoken_of) and not _OF_SOMEBODY.search(said)


def definitions(entry: Entry) -> Iterator[str]:
    """The phrases that say what it is: its description, its lead's predicate, its qualifier."""
    lead = (entry.text or "")[:_LEAD_LENGTH]
    if entry.description:
        yield entry.description
    if copula := _COPULA.search(plain := without_asides(lead)):
        yield plain[copula.end() :]
    elif has_han(lead[:4]) and (copula := _CHINESE_COPULA.search(simplified(lead))):
        yield copula[1]
    if qualifier := _parts(entry.name)[2]:
        yield qualifier


@lru_cache(maxsize=1 << 16)
def _description(phrase: str) -> Class:
    return by_ending(simplified(phrase)) if has_han(phrase[-1:]) else described(phrase)


def _parts(title: str) -> tuple[str, str, str]:
    """A title's name, what follows its comma, and what stands in its brackets."""
    if "," not in title and not title.endswith((")", "）")):
        return title, "", ""
    name, region, qualifier = cast(re.Match[str], _TITLE.fullmatch(title)).groups("")
    return name, region, qualifier


def is_concept(entry: Entry) -> bool:
    """Whether the title is a common noun, which its own lead writes in lower case."""
    name, region, qualifier = _parts(entry.name)
    first, _, rest = name.partition(" ")
    if first in ("List", "Lists") or name.isdigit() or qualifier == "disambiguation":
        return True
    if region or not first[:1].isupper() or name[1:] != name[1:].lower():
        return False
    lead = (entry.text or "")[:_LEAD_LENGTH]
    if f" {name.lower()} " in lead[:60] or lead.startswith((f"A {name} ", f"An {name} ")):
        return True
    if qualifier or not entry.wikipedia or _instance(first) is not None:
        return False
    if not is_common_noun(name):
        return bool(rest) and not (lead or entry.description) and is_common_word(first)
    if entry.description:
        return entry.description[1:].islower() and not entry.description[0].isdigit()
    return not lead or f" {name.lower()}" in lead


def _by_categories(categories: list[str]) -> Class:
    found = [said for category in categories if (said := _category(category)).kind]
    if not found:
        return _UNKNOWN
    [(kind, _)] = Counter(said.kind for said in found).most_common(1)
    types = Counter(name for said in found if said.kind == kind for name in said.types)
    return Class(kind, [name for name, _ in types.most_common(2)])


@lru_cache(maxsize=1 << 16)
def _category(name: str) -> Class:
    """A category's class, if its head is plural: "Rivers of Peru", not "Tourism in Peru"."""
    kind, types = described(name)
    plurals = {singular(word) for word in name.lower().split() if singular(word) != word}
    return Class(kind, types) if types and types[-1].split()[-1] in plurals else _UNKNOWN


def _by_name(entry: Entry) -> Class:
    """The class that the form of an entry's title shows, in English or in Chinese."""
    name, region, qualifier = _parts(entry.name)
    chinese = simplified(_parts(entry.labels.get("zh", name))[0])
    if region:
        return _by_region(region, titled=bool(entry.wikipedia))
    if not qualifier and (sense := _instance(name)) is not None:
        return Class(sense_kind(sense), [])
    if _DATED.match(name):
        return Class("event", [])
    parts = name.split()
    if len(parts) > 1 and parts[0] not in ("The", "A") and (found := by_head(parts)).kind:
        return found
    if "·" in chinese or _is_personal(parts):
        return Class("person", [])
    return by_ending(chinese) if len(chinese) > 3 else _UNKNOWN


def _by_region(region: str, titled: bool) -> Class:
    """The class that the words after a title's comma show: a legal form, a rank or a place."""
    if "".join(tokens(region)) in words("legal_forms"):
        return Class("organization", [])
    if region in ("Jr.", "Sr.") or any(noun_kind(word) == "person" for word in region.split()[:2]):
        return Class("person", []) if _instance(region) is None else Class("location", [])
    return Class("location", []) if region.istitle() and (titled or is_place(region)) else _UNKNOWN


def by_head(parts: list[str]) -> Class:
    """A name's class by its head ("Battle of Hastings") or its first word ("Lake Geneva")."""
    last = "".join(tokens(parts[-1]))
    if last in words("legal_forms") and (parts[-1].isupper() or len(last) > 2):
        return Class("organization", ["company"])
    heads = table("title_heads")
    end = next((at for at, word in enumerate(parts) if at and word in words("particles")), None)
    head = parts[:end][-1].lower()
    if head in heads and not (len(parts) == 2 and _is_personal(parts)):
        return Class(cast(Kind, heads[head]), [head] if is_common_noun(head) else [])
    if parts[0].lower() in (openers := table("title_openers")):
        return Class(cast(Kind, openers[parts[0].lower()]), [])
    return _UNKNOWN


def by_ending(text: str) -> Class:
    """The class that the last characters of a simplified Chinese name or description show."""
    endings = table("name_endings")
    kind = next((endings[text[-size:]] for size in (4, 3, 2, 1) if text[-size:] in endings), None)
    return Class(cast(Kind | None, kind), [])


def _is_personal(parts: list[str]) -> bool:
    return 2 <= len(parts) <= 4 and parts[0] in _given_names() and parts[-1][0].isupper()


def is_place(name: str) -> bool:
    """Whether WordNet knows a place of this name, or of the name that it abbreviates."""
    senses = filter(wordnet().is_instance, wordnet().senses(expanded(name).lower()))
    return "location" in map(sense_kind, senses)


def _instance(name: str) -> int | None:
    """The named thing that WordNet takes a name for first, if any."""
    senses = wordnet().senses(name.lower())
    return senses[0] if senses and wordnet().is_instance(senses[0]) else None


def names_of_people() -> Iterator[str]:
    """The names of the people in WordNet."""
    people = (sense for sense in wordnet().instances() if sense_kind(sense) == "person")
    return (name for sense in people for name in wordnet().lemmas(sense))


@cache
def _given_names() -> frozenset[str]:
    names = map(str.split, names_of_people())
    firsts = {name[0] for name in names if len(name) > 1 and name[0].istitle()}
    others = words("particles") | table("title_openers").keys()
    return frozenset(
        name for name in firsts if common_uses(name) < 3 and name.lower() not in others
    )
