"""What earlier runs and corrections left in the store, as inputs of the stages."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from namesakes._util.arrow import among, distinct, hashes, matching, with_columns, without
from namesakes._util.batches import batches
from namesakes.cluster.incremental import EXISTING, candidate_entities
from namesakes.entities import sample_chains
from namesakes.entities.ids import FIXED_LINKS, is_nil
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.stack import entries_of, fingerprint
from namesakes.project.correction_log import pinned_mentions, pins_of, read_log
from namesakes.project.store_queries import by_size, current_ids, packed_chains
from namesakes.records import MEMBERS, OCCURRENCES
from namesakes.store import Store
from namesakes.store.tables import unpack
from namesakes.work import Shards, Sorted, WorkFiles, batched, read_shard, read_shards

_SHARD_ROWS = 50_000


@dataclass(frozen=True)
class Seeds:
    table: Sorted  # EXISTING
    samples: Shards  # their chains, each with its `profile`
    members: Shards  # the chains that pins take out of stage 2


class PreviousRun:
    """`work` must name its files by the store's generation."""

    def __init__(self, store: Store, work: WorkFiles, gone: Iterable[str]) -> None:
        self._store, self._work = store, work
        self._gone = pa.array(sorted(gone), pa.string())
        self.log = read_log(store)
        self.pins = pinned_mentions(store, self.log)

    def mentions(self) -> Shards:
        """All, with their entities."""
        columns = [*OCCURRENCES.names, "entity"]
        tables = self._store.tables("mentions", columns=columns, order=["doc", "start", "end"])
        return self._shards("past-mentions", tables)

    def last_mentions(self) -> Shards:
        """Those of the entities that only the documents that go mention."""
        going = self._store.table(
            "mentions", {"doc": self._gone.to_pylist()}, ["mention", "entity"]
        )
        lost = Counter(going["entity"].to_pylist())
        sizes = self._store.find("entities", ["id", "mentions"], {"id": list(lost)})
        emptied = pa.array([id for id, size in sizes if size == lost[id]], pa.string())
        return self._shards("last-mentions", [among(going, "entity", emptied)])

    def kept_mentions(self, stored: Shards) -> Shards:
        tables = (without(read_shard(path), "doc", self._gone) for path in stored)
        return self._shards("kept-mentions", (t.select(OCCURRENCES.names) for t in tables))

    def kept_chains(self) -> Shards:
        packs = (unpack(data) for (data,) in self._store.find("chains", ["data"], order=["pack"]))
        tables = map(pa.concat_tables, batches(packs, _SHARD_ROWS, len))
        return self._shards("kept-chains", (without(t, "doc", self._gone) for t in tables))

    def taken_ids(self) -> Shards:
        """Those of entities, and those that redirect."""
        columns = [("entities", "id"), ("redirects", "old")]
        tables = (
            t for name, id in columns for t in self._store.tables(name, None, [id], order=[id])
        )
        return self._shards("taken-ids", (table.rename_columns(["id"]) for table in tables))

    def fixed_links(self, kbs: Sequence[KnowledgeBase]) -> Shards:
        """A link lapses while the knowledge bases lack its entry.

        An entity that was merely left unlinked stays so until there are other entries to vote for.
        """
        stack = fingerprint(kbs)
        pins = [pin for c in self.log for pin in c.pins if pin.fixed or c.stack == stack]
        known = entries_of([pin.kb for pin in pins if pin.kb], kbs)
        rows = [{"pin": pin.label, "kb": pin.kb} for pin in pins if not pin.kb or pin.kb in known]
        return self._shards("fixed-links", [pa.Table.from_pylist(rows, FIXED_LINKS)])

    def pins_by_mention(self) -> Sorted:
        return self._work.sort(self._shards("pins", [self.pins]), "mention")

    def pinned_seeds(self, mentions: Shards, chains: Shards) -> Seeds:
        """A seed for each pin, from these mentions and chains."""
        pinned = pa.concat_tables(
            among(read_shard(p), "mention", self.pins["mention"]) for p in mentions
        )
        pinned = with_columns(pinned, profile=matching(pinned, self.pins, "mention")["pin"])
        sample = sample_chains(pinned, "profile")
        seeds = distinct(sample, "profile")
        nothing = pa.nulls(len(seeds), pa.string())
        seeds = with_columns(seeds, held=nothing, kb=nothing, pin=seeds["profile"])
        sampled = (_sampled(read_shards(some), sample) for some in batched(chains) if len(sample))
        samples = self._shards("samples", sampled)
        members = distinct(pinned.sort_by("profile"), "chain")
        members = with_columns(members, confidence=np.ones(len(members), np.float32))
        members = members.select(MEMBERS.names)
        return Seeds(self._seeds(seeds), samples, self._shards("pinned-chains", [members]))

    def held_seeds(self, filings: Shards) -> Seeds:
        """A seed for each entity that is pinned, or that profiles with these filings may join."""
        new = read_shards(filings)
        packs = (unpack(data) for (data,) in self._store.find("filings", ["data"]))
        stored = [among(table, "key", new["key"]) for table in packs]
        reached = candidate_entities(new, pa.concat_tables(stored)).to_pylist() if stored else []
        labels = list(pins_of(self.log))
        pins = self._store.mapping("entities", "id", "pin", {"pin": labels})
        ids = {*current_ids(self._store, reached).values(), *pins}
        sample = pa.concat_tables(map(self._sample, by_size(self._store, ids)))
        profile = (hashes(sample["entity"]) >> np.uint64(1)).astype(np.int64)
        sample = with_columns(sample, profile=profile)
        seeds = distinct(sample, "profile")
        held = seeds["entity"].to_pylist()
        seeds = with_columns(
            seeds,
            held=seeds["entity"],
            kb=pa.array([None if is_nil(id) else id for id in held], pa.string()),
            pin=pa.array(map(pins.get, held), pa.int64()),
        )
        found = map(pa.concat_tables, batches(packed_chains(self._store, sample), _SHARD_ROWS, len))
        tables = (_sampled(table, sample) for table in found)
        return Seeds(self._seeds(seeds), self._shards("samples", tables), [])

    def _sample(self, ids: list[str]) -> pa.Table:
        columns = ["entity", "lang", "chain", "pack"]
        return sample_chains(self._store.table("mentions", {"entity": ids}, columns))

    def _seeds(self, seeds: pa.Table) -> Sorted:
        return self._work.sort(self._shards("seeds", [seeds.select(EXISTING.names)]), "profile")

    def _shards(self, name: str, tables: Iterable[pa.Table]) -> Shards:
        return [self._work.put(name, number, table) for number, table in enumerate(tables)]


def _sampled(chains: pa.Table, sample: pa.Table) -> pa.Table:
    """The chains of a sample, each with the `profile` that it stands for."""
    wanted = among(sample, "chain", chains["chain"])
    return with_columns(matching(wanted, chains, "chain"), profile=wanted["profile"])
