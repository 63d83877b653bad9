"""FollowTheMoney entities as the rows of a list, as OpenSanctions and Aleph publish them."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from namesakes.kb.list_entry import Cells

# The schemata that name somebody or something, with their types. The others are records and ties.
_TYPES = {
    "Person": ["person"],
    "Organization": ["organization"],
    "Company": ["organization", "company"],
    "PublicBody": ["organization"],
    "LegalEntity": [],
    "Vessel": ["product", "ship"],
    "Airplane": ["product", "aircraft"],
    "Vehicle": ["product"],
    "Event": ["event"],
    "Asset": [],
}
# The properties behind each column. A `weakAlias` is by definition too vague to match on.
_PROPERTIES = {
    "aliases": ("name", "alias", "previousName", "abbreviation"),
    "description": ("position", "description", "summary", "notes"),
    "born": ("birthDate",),
    "countries": ("nationality", "citizenship", "country", "jurisdiction", "mainCountry", "flag"),
    "addresses": ("address", "email"),
}
_LONGEST_DESCRIPTION = 1000  # characters

Record = dict[str, Any]

log = logging.getLogger(__name__)


def is_entity(record: Record) -> bool:
    return isinstance(record.get("schema"), str) and isinstance(record.get("properties"), dict)


def _values(record: Record, *properties: str) -> list[Any]:
    given = filter(None, map(record["properties"].get, properties))
    return [value for each in given for value in (each if isinstance(each, list) else [each])]


def _texts(record: Record, *properties: str) -> list[str]:
    return [value for value in _values(record, *properties) if isinstance(value, str)]


def _address(record: Record) -> list[str]:
    return _texts(record, "full")[:1] or [", ".join(_texts(record, "street", "city"))]


class Entities:
    """Collects a file's entities, since an address, or more of an entity, may come on any line."""

    def __init__(self) -> None:
        self._places: dict[str, str] = {}
        self._fields: defaultdict[str, defaultdict[str, list[str]]]
        self._fields = defaultdict(lambda: defaultdict(list))
        self._addresses: dict[str, list[str]] = {}
        self._others = Counter[str]()

    def add(self, place: str, record: Record) -> None:
        id, schema = str(record.get("id") or place), record["schema"]
        if schema == "Address":
            self._addresses[id] = _address(record)
        if schema not in _TYPES:
            self._others[schema] += 1
            return
        self._places.setdefault(id, place)
        fields = self._fields[id]
        fields["id"] = [id] * bool(record.get("id"))
        fields["types"] += _TYPES[schema]
        if (caption := record.get("caption")) in _texts(record, "name"):
            fields["aliases"].append(caption)
        for field, properties in _PROPERTIES.items():
            fields[field] += _texts(record, *properties)
        if surnames := _texts(record, "lastName"):
            fields["parts"] = [*_texts(record, "firstName")[:1], surnames[0]]
        for address in _values(record, "addressEntity"):
            if isinstance(address, str):
                fields["references"].append(address)
            elif isinstance(address, dict) and is_entity(address):
                fields["addresses"] += _address(address)

    def rows(self, path: Path) -> Iterator[tuple[str, Cells]]:
        for id, place in self._places.items():
            fields = self._fields.pop(id)
            names = fields["aliases"] or [" ".join(fields["parts"])]
            if not any(map(str.isalnum, names[0])):
                self._others["with no name"] += 1
                continue
            referred = (self._addresses.get(other, []) for other in fields["references"])
            cells = {
                "id": "".join(fields["id"]).replace("NIL", "ftm:NIL", id.startswith("NIL")),
                "name": names[0],
                "aliases": names[1:],
                "description": "; ".join(fields["description"])[:_LONGEST_DESCRIPTION],
                "addresses": sum(referred, fields["addresses"]),
            }
            lists = (field for field in ("types", "born", "countries") if fields[field])
            yield place, [*cells.items(), *((it, [*dict.fromkeys(fields[it])]) for it in lists)]
        if self._others:
            counts = ", ".join(f"{count:,} {name}" for name, count in self._others.most_common())
            log.info("Left out what names no person, body or asset in %s: %s", path, counts)
