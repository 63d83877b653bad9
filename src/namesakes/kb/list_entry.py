"""One row of a user's list as an entry, whatever its columns are called."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any, cast

from namesakes.kb.entry import Entry
from namesakes.kb.entry_types import classify, is_place
from namesakes.kb.list_facts import FACTS, as_text
from namesakes.read.name_columns import joined_name
from namesakes.read.tables import heading_field
from namesakes.records import Kind
from namesakes.resources.wordlists import table, words
from namesakes.resources.wordnet import is_role
from namesakes.text.normalize import fold, has_han, is_acronym, tokens

NAMING = frozenset({"name", "surname", "translation", "subject", "firm"})  # a list needs one

_SEPARATOR = re.compile(r"[|;；、\r\n]| / ")
_COMMA = re.compile(r"[,，]")
_BRACKETED = re.compile(r"(.+?) ?[(（]([^()（）]+)[)）]")
_SEVERAL = frozenset({"aliases", "types", "job"})  # fields whose cells hold several items
_OWN_NAMES = NAMING - {"subject", "firm"}
_PLAIN_TYPES = frozenset({str, int})
_PARTED = re.compile(r"[|;；、\r\n/,，[]")  # may be in a cell of several items
_LIKE_NIL = re.compile(r"NIL(\b|\d)")
_PEOPLE = 0.25  # if this share of a list's "Benk, Jo" names are known to be people's, all are

Cells = Iterable[tuple[str, Any]]  # values with their headings
Fields = dict[str, list[str]]  # a field that the row has a column for is present, even if empty


@lru_cache(maxsize=1 << 10)
def field_of(heading: str) -> str | None:
    return heading_field(heading, "list_columns")


def row_entry(cells: Cells) -> Entry:
    """Its id is empty unless the row gives one. A bad row is a ValueError."""
    fields, to_split = _fields(cells)
    names = _names(fields)
    if not names or not tokens(names[0]):
        raise ValueError("the name is missing")
    name, *aliases = names
    for field, cell in to_split:
        fields[field] += _cleaned(_split(cell, name) if _PARTED.search(cell) else [cell])
    id = next(iter(fields.get("id", [])), "")
    if _LIKE_NIL.match(id):
        raise ValueError(f"the id {id!r} would pass for an entity that no knowledge base has")
    jobs = fields.get("job", [])
    if jobs and fields.keys() & NAMING == {"firm"}:  # then they are its contact's
        jobs = []
    types = [*fields.get("types", []), *jobs, *["person"] * bool(jobs)]
    kinds = {named: _kind_named(named) for named in types if not named.isdigit()}
    entry = Entry(
        id=id,
        name=name,
        aliases=aliases + fields.get("aliases", []),
        description="; ".join(fields.get("description", [])) or None,
        text=as_text(fields),
        kind=cast("Kind | None", next(filter(None, kinds.values()), None)),
        types=[named for named, kind in kinds.items() if not kind],
    )
    _open_brackets(entry)
    if entry.aliases:
        entry.aliases = [alias for alias in dict.fromkeys(entry.aliases) if alias != entry.name]
    if chinese := next(filter(has_han, [entry.name, *entry.aliases]), None):
        entry.labels = {"zh": chinese}
    return entry


@lru_cache(maxsize=1 << 10)
def _kind_named(type: str) -> str | None:
    return table("kind_names").get(fold(type))


def _fields(cells: Cells) -> tuple[Fields, list[tuple[str, str]]]:
    """The values by field, and the cells that may hold several."""
    fields: Fields = {}
    to_split = []
    for heading, value in cells:
        if (field := field_of(heading)) is None:
            continue
        values = fields.setdefault(field, [])
        if value is None or value == "":
            continue
        if field in FACTS:  # only evidence, so no shape of it stops a run
            values += _cleaned(value if isinstance(value, list) else [value])
        elif (many := field in _SEVERAL) and isinstance(value, str):
            to_split.append((field, value))
        else:
            items = value if many and isinstance(value, list) else [value]
            if not _PLAIN_TYPES.issuperset(map(type, items)):
                raise ValueError(f"{heading!r} must be text{' or a list of texts' * many}")
            leads = values and heading.strip().lower() == field  # "id" before "ref"
            fields[field] = _cleaned(items) + values if leads else values + _cleaned(items)
    return fields, to_split


def _cleaned(items: Iterable[object]) -> list[str]:
    blanks = words("list_blanks")
    return [text for item in items if (text := " ".join(str(item).split())) and text not in blanks]


def _names(fields: Fields) -> list[str]:
    """The main name first. A column such as "Label" names the row only if no other does."""
    if _OWN_NAMES.isdisjoint(fields):
        return fields.get("subject", []) + fields.get("firm", [])
    names = fields.get("name", [])
    if surname := " ".join(fields.get("surname", [])):
        given = fields.get("given", [])
        if len(names) == 1 and not _holds(names[0], surname):  # "Name" beside "Surname"
            given, names = names + given, []
        names = names or [joined_name(" ".join(given), surname)]
    return names + fields.get("translation", [])


def _holds(name: str, surname: str) -> bool:
    return name.startswith(surname) if has_han(surname) else {*tokens(surname)} <= {*tokens(name)}


def _split(cell: str, name: str) -> list[str]:
    """The items of a cell. Commas part them only if nothing else does."""
    if re.fullmatch(r"\[.*\]", cell.strip()):  # a list as a program prints it
        quoted = [item[1:-1] for item in re.findall(r"\".*?\"|'.*?'", cell)]
        return quoted or _split(cell.strip()[1:-1], name)
    if _SEPARATOR.search(cell):
        return _SEPARATOR.split(cell)
    parts = _COMMA.split(cell)
    inverted = len(parts) == 2 and tokens(parts[0]) == tokens(name)[-1:]  # "Doe, J."
    inverted = inverted and fold(parts[1])[:1] == fold(name)[:1]
    if inverted or fold(parts[0]) == fold(name):  # "Springfield, Oregon"
        return [cell]
    items = parts[:1]
    for part in parts[1:]:
        if _is_suffix(part):
            items[-1] += f",{part}"
        else:
            items.append(part)
    return items


def _open_brackets(entry: Entry) -> None:
    """An acronym, or a name in the other script, in brackets after the name is an alias."""
    if found := entry.name.endswith((")", "）")) and _BRACKETED.fullmatch(entry.name):
        name, other = found.groups()
        initials = is_acronym(other) and fold(other)[:1] == fold(name)[:1]
        if initials or has_han(name) != has_han(other):
            entry.name, entry.aliases = name, [other, *entry.aliases]


def put_surnames_last(entries: Iterable[Entry]) -> None:
    """Documents say "Jo Benk" for "Benk, Jo". In a list with few people, that is only an alias."""
    turned = [(entry, name) for entry in entries if ", " in entry.name and (name := _turned(entry))]
    people = [classify(replace(entry, name=name))[0] == "person" for entry, name in turned]
    of_people = sum(people) >= _PEOPLE * len(people)
    for (entry, name), is_person in zip(turned, people, strict=True):
        if is_person or of_people:
            entry.name, name = name, entry.name
        entry.aliases = [other for other in entry.aliases if other not in (name, entry.name)]
        entry.aliases.append(name)


def _turned(entry: Entry) -> str | None:
    """The name with what follows its comma first, if that may be a person's given names."""
    surname, _, given = entry.name.partition(", ")
    parts = given.split()
    if not parts or "," in given or _is_suffix(given) or is_role(parts[0]):
        return None
    if not all(part.istitle() or part.isupper() for part in parts):
        return None
    stated = classify(replace(entry, name=""))[0]
    return f"{given} {surname}" if stated == "person" or not (stated or is_place(given)) else None


def _is_suffix(text: str) -> bool:
    word = "".join(tokens(text))
    return word in words("legal_forms") or word in table("generations")
