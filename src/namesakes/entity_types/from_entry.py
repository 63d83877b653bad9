"""The types of a linked entity, from what the knowledge base says of it."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from namesakes.entity_types.corpus.type_system import head_phrase, is_maintenance, names_class
from namesakes.entity_types.from_name import name_type
from namesakes.entity_types.gloss import english_noun
from namesakes.entity_types.inventory import (
    is_listed,
    kind_of,
    lineage,
    read_type,
    suited,
    with_broader,
)
from namesakes.kb.entry import Entry
from namesakes.kb.entry_types import classify, definitions, is_concept
from namesakes.kb.keys import unqualified
from namesakes.records import Kind
from namesakes.resources.wordlists import table, words
from namesakes.text.normalize import has_han
from namesakes.text.noun_phrases import conjuncts, without_asides


def type_entry(entry: Entry) -> tuple[Kind | None, list[str]]:
    """An entry's coarse type, and its fine types: what defines it first, the broader ones last."""
    kind, said = classify(entry)
    if entry.types and not entry.wikipedia:  # a user's own words stay as they are
        written = {type.lower() for type in said}
        read = with_broader(_fitting([type for name in said for type in _read(name)], kind))
        return kind, [*said, *(type for type in read if type.lower() not in written)]
    if kind == "other" and not entry.types and is_concept(entry):
        return kind, []
    if types := _described(entry, kind):
        return kind or kind_of(types[0]), with_broader(types)
    known = None if kind == "other" else kind
    if named := name_type(unqualified(entry.name), known):
        return known or kind_of(named), with_broader([named])
    return kind, [type for type in said if known and type not in words("empty_types")]


def plain_types(entry: Entry) -> list[str]:
    """An article's types in the product's inventory, with the coarse one."""
    if not (entry.text or entry.description or entry.categories):
        return []
    kind, types = type_entry(entry)
    known = [type for type in types if is_listed(type)]
    root = known and (kind or kind_of(known[0]))
    return [*known, root] if root and root != "other" else known


def _described(entry: Entry, kind: Kind | None) -> list[str]:
    """The inventory's types in its definitions, and then in its categories."""
    defined = [type for phrase in (*definitions(entry), *entry.types) for type in _read(phrase)]
    filed = Counter(filter(None, map(_category_type, entry.categories)))
    kind = kind or next(map(kind_of, [*defined, *filed]), None)
    types = _fitting(defined, kind)
    # A person is many things at once. A country is filed under "Islands", and is still none.
    branches = {lineage(type)[-2] for type in types if kind != "person"}
    listed = _fitting([type for type, _ in filed.most_common()], kind)
    types += [type for type in listed if not branches or lineage(type)[-2] in branches]
    held, rivals = with_broader(types), table("type_rivals")
    kept = (type for type in types if rivals.get(type) not in held)
    return sorted(kept, key=words("type_weak_roles").__contains__)


def _fitting(types: list[str], kind: Kind | None) -> list[str]:
    return list(filter(None, (suited(type, kind) for type in types)))


@lru_cache(maxsize=1 << 16)
def _read(definition: str) -> tuple[str, ...]:
    """The types in a noun phrase: "American singer-songwriter and actor" has three."""
    phrase = english_noun(definition) if has_han(definition[-1:]) else without_asides(definition)
    return tuple(type for part in conjuncts(phrase) for type in _part_types(part))


def _part_types(part: list[str]) -> Iterator[str]:
    if part[-1].lower().endswith("-general"):  # a secretary-general is no general
        part = [*part[:-1], *part[-1].split("-")]
    if type := read_type(part):
        yield type
    elif "-" in part[-1] and part[-1].islower():
        halves = [read_type([half]) for half in part[-1].split("-") if half]
        yield from filter(None, halves if halves[-1] else ())


@lru_cache(maxsize=1 << 16)
def _category_type(category: str) -> str | None:
    is_class = not is_maintenance(category) and names_class(category)
    return read_type(head_phrase(category)) if is_class else None
