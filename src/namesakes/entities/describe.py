"""Sums up each entity from its mentions, a sample of its chains and its knowledge-base entry."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, cast

import pyarrow as pa

from namesakes._util.arrow import Lookup
from namesakes.entities.ids import is_nil
from namesakes.entities.names import (
    entry_name,
    linked_names,
    one_line,
    recased,
    renamed,
    with_title,
    written_names,
)
from namesakes.entities.quotation import best_quotation
from namesakes.entities.tallies import Tally, tallies
from namesakes.entity_types import Subject, type_entities, type_entry
from namesakes.entity_types.inventory import kind_of
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Entry
from namesakes.kb.stack import entries_of, listed_ids
from namesakes.records import ENTITIES, Kind
from namesakes.text.normalize import has_han

_TYPED_MENTIONS = 16

Row = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Edit:
    """What corrections say of an entity."""

    name: str | None = None
    kind: Kind | None = None
    pin: int | None = None
    ignored: bool = False


_UNEDITED = Edit()


def describe_entities(
    mentions: pa.Table, chains: Lookup, kbs: Sequence[KnowledgeBase], edits: Mapping[str, Edit]
) -> pa.Table:
    """A row for each entity of some ASSIGNMENTS, which hold all of its mentions."""
    found = tallies(mentions, chains, corrected=edits)
    entries = entries_of([tally.id for tally in found if not is_nil(tally.id)], kbs)
    listed = listed_ids([*entries], kbs)
    rows, subjects = [], {}
    for at, tally in enumerate(found):
        edit = edits.get(tally.id, _UNEDITED)
        row, subject = _describe(tally, entries.get(tally.id), edit.kind)
        rows.append(_edited(row | {"listed": int(tally.id in listed)}, edit, tally))
        if subject:
            subjects[at] = subject
    for at, scores in zip(subjects, type_entities(list(subjects.values())), strict=True):
        rows[at]["types"] = scores
        if scores and not subjects[at].kind:
            rows[at]["kind"] = kind_of(next(iter(scores))) or "other"
    for row in rows:
        fine = {type: score for type, score in row["types"].items() if type != row["kind"]}
        row.update(types=[*fine, row["kind"]], scores=[round(s, 3) for s in fine.values()])
    return pa.Table.from_pylist(rows, ENTITIES)


def _commonest(values: Iterable[str]) -> list[str]:
    listed = list(map(one_line, values))
    if len(listed) < 2:
        return listed
    counts = Counter(listed)
    return sorted(counts, key=lambda value: (-counts[value], value))


def _describe(tally: Tally, entry: Entry | None, chosen: Kind | None) -> tuple[Row, Subject | None]:
    """An entity's row, and the typer's input if its entry gives no fine types."""
    chains, forms = tally.chains, [form for form, _ in tally.counts["alias_counts"]]
    kinds = _commonest(chain["kind"] for chain in chains if chain["kind"])
    stated_kind = chosen or cast("Kind | None", next(iter(kinds), None))
    used = ((name, chain["lang"]) for chain in chains for name in chain["names"])
    names = written_names(used, stated_kind == "person")
    name = written = names.get("en") or next(iter(names.values()))
    all_roles = _commonest(role for chain in chains for role in chain["roles"])
    roles = _in_script_of(name, all_roles)
    quotation = best_quotation([quote for c in chains for quote in c["quotes"]], name, roles)
    description = entry and entry.description
    if not (description or (entry and entry.wikipedia)):
        description = _stated_description(chains, name, next(iter(roles), None), stated_kind)
    kind, types = type_entry(entry) if entry else (None, [])
    if chosen and chosen != kind:
        kind, types = chosen, []
    if entry:
        entry = recased(entry, written)
        name, names = entry_name(entry) or name, linked_names(entry, names, forms)
    elif stated_kind == "person" and tally.titles:
        counts = dict(tally.counts["alias_counts"])
        names = {lang: with_title(x, counts.get(x, 0), tally.titles) for lang, x in names.items()}
        name = names.get("en") or next(iter(names.values()))
    coarse = kind or stated_kind
    row = {
        "id": tally.id,
        "name": name,
        "names": sorted(names.items()),
        "aliases": [form for form in forms if form != name],
        "kind": coarse or "other",
        "types": dict.fromkeys(types, 1.0),
        "status": "new" if is_nil(tally.id) else "linked",
        "kb": None if is_nil(tally.id) else tally.id,
        "wikipedia": entry and entry.wikipedia,
        "description": description,
        "languages": sorted({chain["lang"] for chain in chains}),
        **tally.counts,
        "quotation": quotation,
        "doubt": tally.doubt,
    }
    return row, None if types else Subject(coarse, all_roles, _typed_mentions(chains, written))


def _edited(row: Row, edit: Edit, tally: Tally) -> Row:
    if edit.name:
        others = dict.fromkeys([row["name"], *row["aliases"]])
        names = sorted(renamed(dict(row["names"]), row["name"], edit.name).items())
        row.update(name=edit.name, names=names, aliases=[n for n in others if n != edit.name])
    if edit.pin is not None:
        row.update(pin=edit.pin, doubt=tally.open_doubt)
    if edit.ignored:
        row.update(status="ignored", doubt=0.0)
    return row


def _typed_mentions(chains: list[Row], name: str) -> list[tuple[str, str, str]]:
    """The mentions to type, taken from the chains in turn, those with the full name first."""
    each = [[(q["text"], q["quotation"], c["lang"]) for q in c["quotes"]] for c in chains]
    mentions = [mention for turn in zip_longest(*each) for mention in turn if mention]
    return sorted(mentions[:_TYPED_MENTIONS], key=lambda mention: mention[0] != name)


def _stated_description(
    chains: list[Row], name: str, role: str | None, kind: str | None
) -> str | None:
    """Its role, and a name attached to it in over a third of its documents: "pilot (Lisbon)"."""
    what = role or (kind if kind in ("organization", "location") else None)
    counts = Counter(other for chain in chains for other in chain["qualifiers"][:1])
    usual = [other for other in counts.elements() if 3 * counts[other] > len(chains)]
    return f"{what} ({_in_script_of(name, _commonest(usual))[0]})" if what and usual else role


def _in_script_of(name: str, values: list[str]) -> list[str]:
    """The values in the name's script, or all if there are none."""
    return [value for value in values if has_han(value) == has_han(name)] or values
