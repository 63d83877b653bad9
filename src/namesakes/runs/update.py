"""Clusters a run's chains: afresh with all that the project holds, or against its entities."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from namesakes import pipeline
from namesakes._util.arrow import Lookup, among, matching
from namesakes.cluster import Settings
from namesakes.entities import CHAIN_COLUMNS
from namesakes.entities.ids import OVERLAPS, PINNED_WEIGHT
from namesakes.kb.base import KnowledgeBase
from namesakes.runs.previous_run import PreviousRun
from namesakes.work import Crashed, Shards, Sorted, WorkFiles, read_shards


@dataclass(frozen=True)
class Outcome:
    assignments: Shards  # of the mentions that were clustered
    placements: Sorted  # by profile
    ids: Sorted  # each cluster's entity and pin
    successions: Sorted  # what became of earlier ids
    filings: Shards  # of the new profiles
    suggestions: Shards
    chains: Sorted  # what describing needs of those that were clustered, and of the seeds' samples


@dataclass(frozen=True)
class Update:
    work: WorkFiles
    past: PreviousRun
    settings: Settings
    kbs: Sequence[KnowledgeBase]

    def afresh(self, mentions: Shards, chains: Shards, earlier: Shards) -> Outcome:
        """Cluster all mentions. An entity inherits the id that most of its mentions had earlier."""
        seeds = self.past.pinned_seeds(mentions, chains)
        pinned = read_shards(seeds.members)["chain"].combine_chunks()
        members, new = pipeline.split(self.work, chains, pinned, self.settings)
        existing = pipeline.existing_profiles(self.work, seeds.samples, seeds.table, self.settings)
        placements, placed, suggestions = self._place(
            mentions, members + seeds.members, new + existing
        )
        overlap = self._overlap(placed, earlier)
        return self._name(
            placements, placed, overlap, (new + existing).block_index, suggestions, [chains]
        )

    def extend(self, mentions: Shards, chains: Shards) -> Outcome:
        """Cluster new mentions among themselves, and with the entities that they may be."""
        members, new = pipeline.split(self.work, chains, pa.array([], pa.int64()), self.settings)
        seeds = self.past.held_seeds(new.block_index)
        existing = pipeline.existing_profiles(self.work, seeds.samples, seeds.table, self.settings)
        placements, placed, suggestions = self._place(mentions, members, new + existing)
        last = self.past.last_mentions()
        emptied = self.work.sort(last, "entity")
        (overlap,) = self.work.map(_overlap_of_seeds, placements.shards, emptied, into=["overlaps"])
        overlap += self._overlap(placed, last)
        return self._name(
            placements, placed, overlap, new.block_index, suggestions, [chains, seeds.samples]
        )

    def _overlap(self, placed: Shards, earlier: Shards) -> Shards:
        had = self.work.sort(earlier, "mention", ["mention", "entity"])
        return self.work.map(_overlap_of_mentions, placed, had, into=["overlaps"])[0]

    def _place(
        self, mentions: Shards, members: Shards, profiled: pipeline.Profiled
    ) -> tuple[Sorted, Shards, Shards]:
        try:
            voted, suggestions = pipeline.merge_and_vote(self.work, profiled, self.settings)
        except Crashed as crashed:
            raise _behind_pairs(crashed, members, mentions) from crashed
        placements, pins = self.work.sort(voted, "profile"), self.past.pins_by_mention()
        placed = pipeline.place_mentions(self.work, mentions, members, placements, pins)
        return placements, placed, suggestions

    def _name(
        self,
        placements: Sorted,
        placed: Shards,
        overlap: Shards,
        filings: Shards,
        suggestions: Shards,
        chains: Sequence[Shards],
    ) -> Outcome:
        fixed, taken = self.past.fixed_links(self.kbs), self.past.taken_ids()
        ids, successions = pipeline.name_entities(
            self.work, placements.shards, overlap, fixed, taken
        )
        assignments = pipeline.assign(self.work, placed, ids)
        runs = [p for some in chains for p in self.work.sort(some, "chain", CHAIN_COLUMNS).shards]
        at_hand = Sorted(runs, "chain")
        return Outcome(assignments, placements, ids, successions, filings, suggestions, at_hand)


def _behind_pairs(crashed: Crashed, members: Shards, mentions: Shards) -> Exception:
    """Of two profiles that cannot be compared, blame the one that fails more, or the smaller."""
    pairs = {tuple(map(int, pair.split())): error for pair, error in crashed.errors.items()}
    failures = Counter(profile for pair in pairs for profile in pair)
    chains = among(read_shards(members), "profile", pa.array(failures, pa.int64()))
    found = among(read_shards(mentions), "chain", chains["chain"])
    docs = defaultdict(set)
    profiles = matching(found, chains, "chain")["profile"]
    for profile, doc in zip(profiles.to_pylist(), found["doc"].to_pylist(), strict=True):
        docs[profile].add(doc)
    errors: dict[str, str] = {}
    for pair, error in pairs.items():
        guilt = {end: (failures[end], -len(docs[end])) for end in pair if end in docs}
        for end in (end for end in guilt if guilt[end] == max(guilt.values())):
            errors |= dict.fromkeys(docs[end], error)
    return Crashed(errors) if errors else RuntimeError(f"Stage 3 failed: {crashed}")


def _overlap_of_mentions(placed: pa.Table, earlier: Lookup) -> pa.Table:
    was = matching(placed, earlier(placed), "mention")["entity"]
    weights = pc.if_else(placed["pin"].is_valid(), PINNED_WEIGHT, 1)
    return pa.table([placed["cluster"], was, weights], schema=OVERLAPS).filter(was.is_valid())


def _overlap_of_seeds(placements: pa.Table, emptied: Lookup) -> pa.Table:
    """The id of an entity that only changed documents named goes with its mentions, if any stay."""
    seeds = placements.filter(placements["held"].is_valid())
    held = pa.table({"entity": seeds["held"]})
    stays = matching(held, emptied(held), "entity")["entity"].is_null().cast(pa.int64())
    weights = pc.multiply(seeds["size"], pc.if_else(seeds["pin"].is_valid(), PINNED_WEIGHT, stays))
    return pa.table([seeds["cluster"], seeds["held"], weights], schema=OVERLAPS)
