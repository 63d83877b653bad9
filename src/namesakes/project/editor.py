"""Changes to a store that keep its tables and totals in step. Use it while the store is writing."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from functools import partial
from secrets import token_hex
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from namesakes._util.arrow import Lookup, distinct, with_columns, without
from namesakes._util.batches import batches
from namesakes.entities import CHAIN_COLUMNS, Edit, describe_entities
from namesakes.entities.counts import COUNTED_FROM
from namesakes.kb.base import KnowledgeBase
from namesakes.project import text_index
from namesakes.project.store_queries import (
    by_size,
    current_ids,
    erased,
    existing,
    heirs_of,
    packed_chains,
)
from namesakes.store import Store
from namesakes.store.search import TOTALLED, searchable, totals
from namesakes.store.tables import PART, TABLES, as_packs, unpack
from namesakes.work.crashes import blaming_documents

_COMPUTED = ("mentions", "entities", "terms", "suggestions", "filings")
_MOST_TYPES = 2000  # whose totals are kept


class Traces(NamedTuple):
    """What removed mentions leave behind."""

    entities: set[str]  # that lost them
    names: set[str]  # of their chains


def timestamp() -> str:
    """The present time, in ISO 8601."""
    return datetime.now(UTC).isoformat(timespec="seconds")


class Editor:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._totals: Counter[str] = Counter(store.head.get("totals"))
        self._languages: Counter[str] = Counter(store.head.get("languages"))
        self._added = Counter({n: a["documents"] for n, a in self._additions().items()})
        self._first_added: dict[str, int | None] = {}  # the run that added each removed document
        store.head["generation"] = token_hex(8)

    def finish(self) -> None:
        counts = dict((+self._totals).most_common())
        for rare in [facet for facet in counts if facet.startswith("type:")][_MOST_TYPES:]:
            del counts[rare]
        self._store.head["totals"] = counts
        self._store.head["languages"] = dict((+self._languages).most_common())
        new, known = {"time": timestamp()}, self._additions()
        self._store.head["additions"] = {
            run: known.get(run, new) | {"documents": count} for run, count in (+self._added).items()
        }

    def add_documents(self, holdings: pa.Table) -> None:
        """Store documents. One that replaces another counts in the addition of the old one."""
        self._languages.update(holdings["lang"].to_pylist())
        this_run = self._store.head.get("runs", 0) + 1
        runs = [self._first_added.get(doc, this_run) for doc in holdings["doc"].to_pylist()]
        self._added.update(str(run) for run in runs if run)
        first_part = pa.repeat(pa.scalar(0, pa.int32()), len(holdings))
        rows = with_columns(holdings, part=first_part, addition=pa.array(runs, pa.int64()))
        long = pc.greater(pc.utf8_length(rows["text"]), PART)
        self._store.insert("documents", rows.filter(pc.invert(long)))
        parts = [
            ({"doc": row["doc"], "part": start // PART} if start else row)
            | {"text": row["text"][start : start + PART]}
            for row in rows.filter(long).to_pylist()
            for start in range(0, len(row["text"]), PART)
        ]
        self._store.insert("documents", pa.Table.from_pylist(parts, rows.schema))
        columns = (holdings[name].to_pylist() for name in ("doc", "text", "date"))
        text_index.index(self._store, zip(*columns, strict=True))

    def set_sources(self, sources: Mapping[str, str | None]) -> None:
        for docs in batches(sources, 1000):
            where = {"doc": docs, "part": 0}
            rows = self._store.table("documents", where)
            moved = pa.array([sources[doc] for doc in rows["doc"].to_pylist()], pa.string())
            self._store.delete("documents", where)
            self._store.insert("documents", with_columns(rows, source=moved))

    def remove_documents(self, docs: Collection[str]) -> Traces:
        """With their mentions and chains."""
        where = {"doc": list(docs)}
        for doc, lang, run in self._store.find(
            "documents", ["doc", "lang", "addition"], where | {"part": 0}
        ):
            self._languages[lang] -= 1
            self._added[str(run)] -= 1
            self._first_added[doc] = run
        traces = self.remove_mentions(docs)
        self._store.delete("documents", where)
        text_index.unindex(self._store, docs)
        return traces

    def remove_mentions(self, docs: Collection[str]) -> Traces:
        """Those of some documents, with their chains."""
        where, gone = {"doc": list(docs)}, pa.array(docs, pa.string())
        mentions = self._store.table("mentions", where, ["entity", "pack"])
        packs = {pack for (pack,) in self._store.find("outdated", ["pack"], where)}
        traces = Traces(set(mentions["entity"].unique().to_pylist()), set())
        for some in batches(packs.union(mentions["pack"].unique().to_pylist()), 100):
            for chains in self._drop_packed("chains", some, lambda t: pc.is_in(t["doc"], gone)):
                traces.names.update(pc.list_flatten(chains["names"]).unique().to_pylist())
        self._store.delete("mentions", where)
        self._store.delete("outdated", where)
        return traces

    def outdate(self, mentions: pa.Table) -> None:
        """Mark the documents of these mentions to be read again, as their chains are outdated."""
        self._store.insert("outdated", distinct(mentions.select(["doc", "pack"]), "doc", "pack"))

    def forget(self, traces: Traces) -> None:
        """Drop the names and ids that no entity has any longer. Call it after `describe_again`."""
        self._forget_ended(traces.entities)
        if traces.names:
            outdated = partial(self._outdated_rows, names=pa.array(traces.names, pa.string()))
            for (id,) in list(self._store.find("filings", ["pack"])):
                self._drop_packed("filings", [id], outdated)

    def forget_ids(self) -> None:
        """Drop the retired ids that lead to no entity. One may spell a name."""
        ended = self._forget_ended(id for (id,) in self._store.find("redirects", ["old"]))
        self._store.delete("redirects", {"old": ended})
        ended = self._forget_ended(id for (id,) in self._store.find("verdicts", ["entity"]))
        self._store.delete("verdicts", {"entity": ended})

    def erase_ids(self, ids: Collection[str]) -> None:
        """Keep only hashes of some retired ids, which still lead to their heirs."""
        heirs, where = current_ids(self._store, ids), {"entity": list(ids)}
        judged = self._store.table("verdicts", where)
        self._store.delete("verdicts", where)
        entities = pa.array([heirs[id] for id in judged["entity"].to_pylist()], pa.string())
        self._store.insert("verdicts", with_columns(judged, entity=entities))
        self.reuse(ids)
        self.redirect({erased(id): heir for id, heir in heirs.items() if heir != id})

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
        """Put retired ids back in use. The redirects that led through them now skip them."""
        if past := heirs_of(self._store, ids):
            through = self._store.find("redirects", ["old", "new"], {"new": list(past)})
            ends = current_ids(self._store, past)
            leads = {old: ends[new] for old, new in through if old not in past}
            self.redirect(leads, [*leads, *past])

    def redirect(self, heirs: Mapping[str, str], in_use: Iterable[str] = ()) -> None:
        """Retire some ids. Those in use, which include the heirs, lose any redirect they had."""
        self._store.delete("redirects", {"old": [x for id in in_use for x in (id, erased(id))]})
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
            columns = *COUNTED_FROM, "start", "lang", "chain", "pack", "title"
            if len(mentions := self._store.table("mentions", {"entity": some}, columns)):
                chains = partial(_sampled_chains, self._store, at_hand)
                describe = partial(describe_entities, chains=chains, kbs=kbs, edits=edits)
                self.add_entities(*searchable(blaming_documents(describe, mentions)))

    def _forget_ended(self, ids: Iterable[str]) -> list[str]:
        """Those of the ids that lead to no entity. Their suggestions are dropped."""
        leads = current_ids(self._store, ids)
        alive = existing(self._store, leads.values())
        ended = [id for id in leads if leads[id] not in alive]
        for side in ("entity", "other"):
            self._store.delete("suggestions", {side: ended})
        return ended

    def _additions(self) -> dict[str, dict[str, Any]]:
        return dict(self._store.head.get("additions", {}))

    def _outdated_rows(self, block_index: pa.Table, names: pa.Array) -> pa.Array:
        """For each row, whether it has one of these names and its entity no longer does."""
        written = pc.list_element(pc.split_pattern(block_index["form"], " ", max_splits=1), 1)
        suspects = np.flatnonzero(pc.is_in(written, names))
        ids = block_index["entity"].take(suspects).to_pylist()
        current, columns = current_ids(self._store, ids), ["id", "name", "aliases"]
        found = self._store.find("entities", columns, {"id": list(current.values())})
        known = {(id, form) for id, name, aliases in found for form in (name, *aliases)}
        pairs = zip(ids, written.take(suspects).to_pylist(), strict=True)
        outdated = np.zeros(len(block_index), bool)
        outdated[suspects] = [(current[id], name) not in known for id, name in pairs]
        return pa.array(outdated)

    def _drop_packed(
        self, table: str, ids: list[int], test: Callable[[pa.Table], pa.Array]
    ) -> list[pa.Table]:
        """Take the rows that pass a test out of some packs, and return them."""
        kept, dropped = {}, []
        for id, data in self._store.find(table, ["pack", "data"], {"pack": ids}):
            rows = unpack(data)
            if pc.any(going := test(rows)).as_py():
                kept[id] = rows.filter(pc.invert(going))
                dropped.append(rows.filter(going))
        self._store.delete(table, {"pack": list(kept)})
        self._store.insert(table, as_packs(table, (p for p in kept.items() if len(p[1]))))
        return dropped


def _sampled_chains(store: Store, at_hand: Lookup | None, sample: pa.Table) -> pa.Table:
    found = [at_hand(sample)] if at_hand else []
    missing = without(sample, "chain", found[0]["chain"]) if found else sample
    found += packed_chains(store, missing, CHAIN_COLUMNS)
    return pa.concat_tables(table.select(CHAIN_COLUMNS) for table in found)
