"""Why a short form went where it did: the facts that its ranker weighs, in plain words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import pyarrow as pa

from namesakes._util.printable import counted
from namesakes.cluster import Settings, resolve
from namesakes.cluster.resolve.short_chains import is_short
from namesakes.cluster.resolve.titles import is_contradictory, standing_of
from namesakes.entities.names import one_line
from namesakes.names.matcher import compatible
from namesakes.names.parse import parse_name
from namesakes.project.results import Results, Row
from namesakes.project.store_queries import packed_chains
from namesakes.records import StoredEntity
from namesakes.text.normalize import name_key

_MOST_MENTIONS = 20_000  # of an entity, that are counted
_MOST_DOCUMENTS = 40  # of an entity, whose other names are read
_LISTED = 3  # names in a sentence


@dataclass(frozen=True)
class ShortForm:
    """A mention whose document gives no full name for it."""

    mention: Row
    name: str
    title: str | None  # folded

    @classmethod
    def of(cls, results: Results, mention: Row) -> Self | None:
        wanted = pa.table({column: [mention[column]] for column in ("pack", "chain")})
        chain = next(packed_chains(results.store, wanted)).slice(0, 1)
        short = resolve.cut(chain, Settings.of(results.options))[1].to_pylist()
        return (
            cls(mention, short[0]["name"], next(iter(short[0]["titles"]), None)) if short else None
        )

    def __str__(self) -> str:
        return "“" + " ".join(filter(None, [self.title and self.title.title(), self.name])) + "”"

    def fits(self, entity: StoredEntity) -> bool:
        lang = self.mention["lang"]
        own, names = parse_name(self.name, lang), (entity.name, *entity.aliases)
        return any(compatible(own, parse_name(name, lang), entity.kind) for name in names)


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _with_size(entity: StoredEntity) -> str:
    return f"{entity.name} ({counted(entity.document_count, 'document')})"


def _chains(results: Results, entity: StoredEntity) -> list[list[Row]]:
    """The entity's mentions, by chain."""
    columns = ["chain", "doc", "entity", "lang", "text", "title"]
    rows = results.store.table("mentions", {"entity": entity.id}, columns, limit=_MOST_MENTIONS)
    chains = defaultdict(list)
    for row in rows.to_pylist():
        chains[row["chain"]].append(row)
    return list(chains.values())


def _usage(short: ShortForm, entity: StoredEntity, chains: list[list[Row]]) -> Iterator[str]:
    in_full, called = Counter[bool](), Counter[bool]()
    for chain in chains:
        texts = {one_line(row["text"]) for row in chain}
        full = not all(is_short(text, chain[0]["lang"], entity.kind) for text in texts)
        in_full[full] += 1
        called[full] += name_key(short.name) in map(name_key, texts)
    if in_full[True]:
        yield (
            f"{entity.name} is named in full in {counted(in_full[True], 'document')}, "
            f"and also called {short.name} in {called[True] or 'none'} of them."
        )
    else:
        yield f"No document gives a full name for {entity.name}."
    if called[False]:
        yield f"It is known only as {short.name} in {counted(called[False], 'other document')}."


def shared_names(results: Results, *sides: list[Row]) -> list[str]:
    """Other entities that the documents of two sets of mentions name, the most often first."""

    def named_in(mentions: list[Row]) -> Counter[str]:
        where = {"doc": sorted({row["doc"] for row in mentions})[:_MOST_DOCUMENTS]}
        return Counter(id for _, id in {*results.store.find("mentions", ["doc", "entity"], where)})

    here, there = map(named_in, sides)
    shared = (here.keys() & there.keys()) - {side[0]["entity"] for side in sides}
    most = sorted(shared, key=lambda id: (-here[id] - there[id], id))[:_LISTED]
    return [it.name for it in results.summaries(most).values() if it.status != "ignored"]


def _company(results: Results, short: ShortForm, chains: list[list[Row]]) -> str:
    names = shared_names(results, [short.mention], [chain[0] for chain in chains])
    if not names:
        return "Its documents and this one share no other name."
    return f"Its documents and this one also name {listed(names)}."


def _facts(results: Results, short: ShortForm, entity: StoredEntity) -> Iterator[str]:
    chains = [it for it in _chains(results, entity) if it[0]["chain"] != short.mention["chain"]]
    if chains:
        yield from _usage(short, entity, chains)
        titles = Counter(row["title"] for chain in chains for row in chain if row["title"])
        for usual, _ in titles.most_common(bool(short.title)):
            rules_out = is_contradictory(standing_of(short.title or "") | standing_of(usual))
            yield f"Its usual title is “{usual}”" + (", which rules it out." if rules_out else ".")
        yield _company(results, short, chains)
    found = results.search(short.name, limit=4 * _LISTED)
    others = [it for it in found if it.id not in (entity.id, short.mention["entity"])]
    rivals = [_with_size(it) for it in others if short.fits(it)]
    if rivals:
        yield f"The name also fits {listed(rivals[:_LISTED])}."


def short_form_reasons(results: Results, first: Row, second: Row) -> list[str]:
    """Why one of two mentions is in the other's entity, or is not. Empty if neither is short."""
    shorts = [(ShortForm.of(results, a), b) for a, b in ((first, second), (second, first))]
    short, other = next((pair for pair in shorts if pair[0]), shorts[0])
    if not short:
        return []
    own, entity = (results.entity(row["entity"]) for row in (short.mention, other))
    if own.id == entity.id:
        verdict = f"It went to {entity.name}."
    elif not short.fits(entity):
        return ["Their names cannot be forms of one name."]
    elif own.document_count > 1:
        verdict = f"It went to {_with_size(own)}, and not to {entity.name}."
    else:
        verdict = f"There is too little evidence that it names {entity.name}, so it stands alone."
    opening = f"{short} is a short form, for which its document gives no full name."
    sentences = [f"{opening} {verdict}", *_facts(results, short, entity)]
    return [re.sub(r"\.\.$", ".", sentence) for sentence in sentences]  # after "Jr."
