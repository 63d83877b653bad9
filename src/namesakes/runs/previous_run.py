"""What earlier runs and corrections left in the store, as inputs of the stages."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from namesakes._util.arrow import among, distinct, hashes, matching, places, with_columns, without
from namesakes._util.batches import batches
from namesakes.cluster.incremental import EXISTING, addressees, candidate_entities
from namesakes.cluster.pile import PILE_COLUMNS
from namesakes.entities.ids import FIXED_LINKS, is_nil
from namesakes.entities.tallies import sample_of_all_names
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.stack import fingerprint
from namesakes.project.corrected_spans import REMOVED, UNSEEN, at_places
from namesakes.project.correction_log import pins_in_force
from namesakes.project.store_queries import by_size, current_ids, packed_chains, some_chains
from namesakes.records import MEMBERS, OCCURRENCES, is_listed
from namesakes.runs.carrying import Carried
from namesakes.store import Store
from namesakes.store.tables import unpack, unpack_chains
from namesakes.work import Shards, Sorted, WorkFiles, batched, read_shard, read_shards

_SHARD_ROWS = 50_000
_PINNED = pa.schema([*OCCURRENCES, ("pin", pa.int64()), ("confidence", pa.float32())])


@dataclass(frozen=True)
class ExistingProfiles:
    """What `pipeline.existing_profiles` makes them from."""

    table: Sorted  # EXISTING
    samples: Shards  # their chains, each with its `profile`
    members: Shards  # the chains that pins take out of stage 2


class PreviousRun:
    """`work` must name its files by the store's generation."""

    def __init__(
        self, store: Store, work: WorkFiles, gone: Iterable[str], corrections: Carried
    ) -> None:
        self._store, self._work = store, work
        self._gone = pa.array(sorted(gone), pa.string())
        self.corrections, self._pins = corrections, pins_in_force(corrections.log)
        self.holders: dict[int, str] = store.mapping(
            "entities", "pin", "id", {"pin": [*self._pins]}
        )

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
        sizes = self._store.find("entities", ["id", "mentions", "repeats"], {"id": list(lost)})
        emptied = pa.array([id for id, *size in sizes if sum(size) == lost[id]], pa.string())
        return self._shards("last-mentions", [among(going, "entity", emptied)])

    def kept_mentions(self, stored: Shards) -> Shards:
        tables = (without(read_shard(path), "doc", self._gone) for path in stored)
        return self._shards("kept-mentions", (t.select(OCCURRENCES.names) for t in tables))

    def kept_chains(self) -> Shards:
        stored = self._store.find("chains", ["data"], order=["pack"])
        packs = (unpack_chains(data) for (data,) in stored)
        tables = map(pa.concat_tables, batches(packs, _SHARD_ROWS, len))
        return self._shards("kept-chains", (without(t, "doc", self._gone) for t in tables))

    def some_chains(self) -> list[pa.Table]:
        """Enough of the stored ones to tell what sort of collection this is."""
        return [without(t, "doc", self._gone) for t in some_chains(self._store, PILE_COLUMNS)]

    def taken_ids(self) -> Shards:
        """Those of entities, and those that redirect."""
        columns = [("entities", "id"), ("redirects", "old")]
        tables = (
            t for name, id in columns for t in self._store.tables(name, None, [id], order=[id])
        )
        return self._shards("taken-ids", (table.rename_columns(["id"]) for table in tables))

    def fixed_links(self, kbs: Sequence[KnowledgeBase]) -> Shards:
        """The FIXED_LINKS of the pins, which no vote may change.

        A lapsed link to a list row is fixed as NIL, and any other lapsed link is open. A link that
        the user did not choose is fixed until the knowledge bases change.
        """
        stack = fingerprint(kbs)
        rows: list[dict[str, object]] = []
        for pin in self._pins.values():
            if pin.ignored or (pin.lapsed and is_listed(pin.kb)):
                rows.append({"pin": pin.label, "kb": None})
            elif not pin.lapsed and (pin.fixed or pin.stack == stack):
                rows.append({"pin": pin.label, "kb": pin.kb})
        return self._shards("fixed-links", [pa.Table.from_pylist(rows, FIXED_LINKS)])

    def pinned(self, mentions: Shards) -> pa.Table:
        """Those of these mentions that corrections hold, each with its `pin` and `confidence`."""
        spans = self.corrections.spans
        spans = spans.filter(pc.not_equal(spans["pin"], REMOVED))
        found = [_PINNED.empty_table()]
        for path in mentions if len(spans) else ():
            rows = among(read_shard(path), "doc", spans["doc"])
            held = at_places(rows, among(spans, "doc", rows["doc"]))
            sure = pc.if_else(pc.equal(held["checked"], 1), 1, held["confidence"])
            rows = with_columns(rows, pin=held["pin"], confidence=sure).cast(_PINNED)
            found.append(rows.filter(rows["pin"].is_valid()))
        return pa.concat_tables(found)

    def by_mention(self, pinned: pa.Table) -> Sorted:
        return self._work.sort(self._shards("pins", [pinned]), "mention")

    def pinned_profiles(self, pinned: pa.Table, chains: Shards) -> ExistingProfiles:
        """A profile for each pin. Other mentions in a pinned chain follow it, with some doubt."""
        pinned = with_columns(pinned, profile=pinned["pin"])
        sample = sample_of_all_names(pinned, "profile")
        profiles = distinct(sample, "profile")
        nothing = pa.nulls(len(profiles), pa.string())
        profiles = with_columns(profiles, held=nothing, kb=nothing, pin=profiles["profile"])
        sampled = (_sampled(read_shards(some), sample) for some in batched(chains) if len(sample))
        samples = self._shards("samples", sampled)
        members = distinct(pinned, "chain", "profile")
        place, rivals = places(members, "chain")
        members = with_columns(members, confidence=(UNSEEN / rivals).astype(np.float32))
        members = members.filter(place == 0).select(MEMBERS.names)
        return ExistingProfiles(
            self._by_profile(profiles), samples, self._shards("pinned-chains", [members])
        )

    def stored_profiles(self, block_index: Shards) -> ExistingProfiles:
        """A profile for each entity that is pinned, or that this block index may lead to."""
        new = read_shards(block_index)
        packs = (unpack(data) for (data,) in self._store.find("filings", ["data"]))
        stored = [among(table, "key", new["key"]) for table in packs]
        reached = candidate_entities(new, pa.concat_tables(stored)).to_pylist() if stored else []
        addressed = addressees(pa.concat_tables(stored))["profile"].to_pylist() if stored else []
        pins = {id: label for label, id in self.holders.items()}
        ids = {*current_ids(self._store, reached).values(), *pins}
        sample = pa.concat_tables(
            self._sample(some, addressed) for some in by_size(self._store, ids)
        )
        profile = (hashes(sample["entity"]) >> np.uint64(1)).astype(np.int64)
        sample = with_columns(sample, profile=profile)
        profiles = distinct(sample, "profile")
        held = profiles["entity"].to_pylist()
        profiles = with_columns(
            profiles,
            held=profiles["entity"],
            kb=pa.array([None if is_nil(id) else id for id in held], pa.string()),
            pin=pa.array(map(pins.get, held), pa.int64()),
        )
        found = map(pa.concat_tables, batches(packed_chains(self._store, sample), _SHARD_ROWS, len))
        tables = (_sampled(table, sample) for table in found)
        return ExistingProfiles(self._by_profile(profiles), self._shards("samples", tables), [])

    def _sample(self, ids: list[str], profiles: list[int]) -> pa.Table:
        columns = ["entity", "lang", "chain", "pack", "text", "profile"]
        mentions = self._store.table("mentions", {"entity": ids}, columns)
        return sample_of_all_names(mentions, "entity", profiles)

    def _by_profile(self, profiles: pa.Table) -> Sorted:
        return self._work.sort(
            self._shards("existing", [profiles.select(EXISTING.names)]), "profile"
        )

    def _shards(self, name: str, tables: Iterable[pa.Table]) -> Shards:
        return [self._work.put(name, number, table) for number, table in enumerate(tables)]


def _sampled(chains: pa.Table, sample: pa.Table) -> pa.Table:
    """The chains of a sample, each with the `profile` that it stands for."""
    wanted = among(sample, "chain", chains["chain"])
    return with_columns(matching(wanted, chains, "chain"), profile=wanted["profile"])
