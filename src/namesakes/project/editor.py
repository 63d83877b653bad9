"""Changes to a store that keep its tables and totals in step. Use it while the store is writing."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial
from secrets import token_hex

import pyarrow as pa
import pyarrow.compute as pc

from namesakes._util.arrow import Lookup, with_columns, without
from namesakes._util.batches import batches
from namesakes.entities import CHAIN_COLUMNS, Edit, describe_entities
from namesakes.kb.base import KnowledgeBase
from namesakes.project.store_queries import by_size, current_ids, existing, packed_chains
from namesakes.store import Store
from namesakes.store.search import TOTALLED, searchable, totals
from namesakes.store.tables import PART, TABLES, as_packs, unpack
from namesakes.work.crashes import blaming_documents

_COMPUTED = ("mentions", "entities", "terms", "suggestions", "filings")
_MOST_TYPES = 2000  # whose totals are kept


class Editor:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._totals: Counter[str] = Counter(store.head.get("totals"))
        self._languages: Counter[str] = Counter(store.head.get("languages"))
        store.head["generation"] = token_hex(8)

    def finish(self) -> None:
        counts = dict((+self._totals).most_common())
        for rare in [facet for facet in counts if facet.startswith("type:")][_MOST_TYPES:]:
            del counts[rare]
        self._store.head["totals"] = counts
        self._store.head["languages"] = dict((+self._languages).most_common())

    def add_documents(self, holdings: pa.Table) -> None:
        self._languages.update(holdings["lang"].to_pylist())
        rows = with_columns(holdings, part=pa.repeat(pa.scalar(0, pa.int32()), len(holdings)))
        long = pc.greater(pc.utf8_length(rows["text"]), PART)
        self._store.insert("documents", rows.filter(pc.invert(long)))
        parts = [
            ({"doc": row["doc"], "part": start // PART} if start else row)
            | {"text": row["text"][start : start + PART]}
            for row in rows.filter(long).to_pylist()
            for start in range(0, len(row["text"]), PART)
        ]
        self._store.insert("documents", pa.Table.from_pylist(parts, rows.schema))

    def set_sources(self, sources: Mapping[str, str | None]) -> None:
        for docs in batches(sources, 1000):
            where = {"doc": docs, "part": 0}
            rows = self._store.table("documents", where)
            moved = pa.array([sources[doc] for doc in rows["doc"].to_pylist()], pa.string())
            self._store.delete("documents", where)
            self._store.insert("documents", with_columns(rows, source=moved))

    def remove_documents(self, docs: Collection[str]) -> set[str]:
        """With their mentions and chains. Returns the entities that lost mentions."""
        where = {"doc": list(docs)}
        held = self._store.find("documents", ["lang"], where | {"part": 0})
        self._languages.subtract(lang for (lang,) in held)
        mentions = self._store.table("mentions", where, ["entity", "pack"])
        for packs in batches(mentions["pack"].unique().to_pylist(), 100):
            self._filter_packs("chains", packs, "doc", pa.array(docs, pa.string()))
        self._store.delete("documents", where)
        self._store.delete("mentions", where)
        return set(mentions["entity"].unique().to_pylist())

    def forget_names(self, entities: Collection[str]) -> None:
        """Remove the filings of those entities that no longer exist, under any id they had."""
        if gone := set(entities) - existing(self._store, entities):
            retired = (id for (id,) in self._store.find("redirects", ["old"]))
            gone |= {id for id, now in current_ids(self._store, retired).items() if now in gone}
            for (id,) in list(self._store.find("filings", ["pack"])):
                self._filter_packs("filings", [id], "entity", pa.array(gone, pa.string()))

    def clear_computed(self) -> None:
        self._totals.clear()
        for table in _COMPUTED:
            self._store.clear(table)

    def add_entities(self, entities: pa.Table, terms: pa.Table) -> None:
        self._totals.update(totals(entities))
        self._store.insert("entities", entities)
        self._store.insert("terms", terms)

    def replace_mentions(self, entities: Iterable[str], mentions: pa.Table) -> None:
        self._store.delete("mentions", {"entity": list(entities)})
        self._store.insert("mentions", mentions)

    def reuse(self, ids: Iterable[str]) -> None:
        """Retired ids get other mentions. The ids that led through them now lead past them."""
        if past := self._store.mapping("redirects", "old", "new", {"old": list(ids)}):
            through = self._store.find("redirects", ["old", "new"], {"new": list(past)})
            ends = current_ids(self._store, past)
            leads = {old: ends[new] for old, new in through if old not in past}
            self.redirect(leads, [*leads, *past])

    def redirect(self, heirs: Mapping[str, str], in_use: Iterable[str] = ()) -> None:
        """Retire some ids. Those in use, which include the heirs, lose any redirect they had."""
        self._store.delete("redirects", {"old": list(in_use)})
        columns = [list(heirs), list(heirs.values())]
        self._store.insert("redirects", pa.table(columns, schema=TABLES["redirects"].schema))

    def describe_again(
        self,
        ids: Iterable[str],
        kbs: Sequence[KnowledgeBase],
        edits: Mapping[str, Edit],
        at_hand: Lookup | None = None,
    ) -> None:
        """From the mentions that they have now. One with none ceases to exist.

        Chains `at_hand` need not be unpacked.
        """
        for some in by_size(self._store, ids):
            old = self._store.table("entities", {"id": some}, [*TOTALLED, "rank"])
            self._totals.subtract(totals(old))
            self._store.delete("entities", {"id": some})
            self._store.delete("terms", {"rank": sorted(old["rank"].to_pylist())})
            columns = "entity", "doc", "start", "text", "lang", "chain", "pack", "confidence"
            if len(mentions := self._store.table("mentions", {"entity": some}, columns)):
                chains = partial(_sampled_chains, self._store, at_hand)
                describe = partial(describe_entities, chains=chains, kbs=kbs, edits=edits)
                self.add_entities(*searchable(blaming_documents(describe, mentions)))

    def _filter_packs(self, table: str, ids: list[int], column: str, gone: pa.Array) -> None:
        changed = {}
        for id, data in self._store.find(table, ["pack", "data"], {"pack": ids}):
            rows = unpack(data)
            if len(kept := without(rows, column, gone)) < len(rows):
                changed[id] = kept
        self._store.delete(table, {"pack": list(changed)})
        self._store.insert(table, as_packs(table, (p for p in changed.items() if len(p[1]))))


def _sampled_chains(store: Store, at_hand: Lookup | None, sample: pa.Table) -> pa.Table:
    found = [at_hand(sample)] if at_hand else []
    missing = without(sample, "chain", found[0]["chain"]) if found else sample
    found += packed_chains(store, missing, CHAIN_COLUMNS)
    return pa.concat_tables(table.select(CHAIN_COLUMNS) for table in found)
