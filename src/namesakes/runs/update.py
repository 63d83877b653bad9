"""Clusters a run's chains: afresh with all that the project holds, or against its entities."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from namesakes import pipeline
from namesakes._util.arrow import Lookup, among, matching
from namesakes.cluster import Settings
from namesakes.cluster.pile import Pile
from namesakes.entities import CHAIN_COLUMNS
from namesakes.entities.ids import OVERLAPS, PINNED_WEIGHT
from namesakes.kb.base import KnowledgeBase
from namesakes.runs.later_mentions import lessons, reconsidered
from namesakes.runs.previous_run import ExistingProfiles, PreviousRun
from namesakes.work import Crashed, Shards, Sorted, WorkFiles, read_shard, read_shards


@dataclass(frozen=True)
class Outcome:
    assignments: Shards  # of the mentions that were clustered
    placements: Sorted  # by profile
    ids: Sorted  # each cluster's entity and pin
    successions: Sorted  # what became of earlier ids
    block_index: Shards  # of the new profiles
    suggestions: Shards
    chains: Sorted  # the new ones and the existing profiles' samples, with CHAIN_COLUMNS
    pinned: dict[int, str]  # each pin's entity


class _Placed(NamedTuple):
    placements: Sorted  # by profile
    mentions: Shards  # each in its cluster
    suggestions: Shards
    pins: Sorted  # by mention
    new_index: Shards  # the block index of the new profiles
    existing_index: Shards


@dataclass(frozen=True)
class Update:
    work: WorkFiles
    past: PreviousRun
    settings: Settings
    kbs: Sequence[KnowledgeBase]
    taught: tuple[str, ...]  # names that the user told apart

    def afresh(self, mentions: Shards, chains: Shards, earlier: Shards) -> Outcome:
        """Cluster all mentions. An entity inherits the id that most of its mentions had earlier."""
        pinned = self.past.pinned(mentions)
        known, pins = self.past.pinned_profiles(pinned, chains), self.past.by_mention(pinned)
        taken_out = read_shards(known.members)["chain"].combine_chunks()
        pile = self._pile(chains)
        members, new, short = pipeline.split(self.work, chains, taken_out, self.settings, pile)
        placed = self._place(mentions, members + known.members, new, short, known, pins, pile)
        of_pins = partial(_overlap_of_pins, holders=self.past.holders)
        (overlap,) = self.work.map(of_pins, placed.placements.shards, into=["pin-overlaps"])
        overlap += self._overlap(placed.mentions, earlier)
        return self._name(placed, overlap, placed.new_index + placed.existing_index, [chains])

    def extend(self, mentions: Shards, chains: Shards) -> Outcome:
        """Cluster new mentions among themselves, and with the entities that they may be."""
        nothing = pa.array([], pa.int64())
        pile = self._pile(chains, *self.past.some_chains())
        members, new, short = pipeline.split(self.work, chains, nothing, self.settings, pile)
        short_index = pipeline.index_short(self.work, short, self.settings)
        known = self.past.stored_profiles(new.block_index + short_index)
        pins = self.past.by_mention(self.past.pinned([]))  # no new mention is corrected
        placed = self._place(mentions, members, new, short, known, pins, pile)
        last = self.past.last_mentions()
        inputs = placed.placements.shards, self.work.sort(last, "entity")
        (overlap,) = self.work.map(_overlap_of_existing, *inputs, into=["overlaps"])
        overlap += self._overlap(placed.mentions, last)
        return self._name(placed, overlap, placed.new_index, [chains, known.samples])

    def _pile(self, chains: Shards, *stored: pa.Table) -> Pile:
        (pile,) = self.work.executor.map(partial(_pile_of, stored), [chains])
        return replace(pile, shared=self.taught)

    def _overlap(self, placed: Shards, earlier: Shards) -> Shards:
        had = self.work.sort(earlier, "mention", ["mention", "entity"])
        return self.work.map(_overlap_of_mentions, placed, had, into=["overlaps"])[0]

    def _place(
        self,
        mentions: Shards,
        members: Shards,
        new: pipeline.Profiled,
        short: Shards,
        known: ExistingProfiles,
        pins: Sorted,
        pile: Pile,
    ) -> _Placed:
        work, how = self.work, (self.settings, pile)
        existing, leftovers = pipeline.existing_profiles(work, known.samples, known.table, *how)
        try:
            voted, suggestions = pipeline.merge_and_vote(
                work, new + existing, how[0], self.kbs, self.past.fixed_links(self.kbs)
            )
        except Crashed as crashed:
            raise _behind_pairs(crashed, members, mentions) from crashed
        found = pipeline.resolve_short_forms(work, short, new + existing, voted, leftovers, *how)
        placements = work.sort(voted + found.placements, "profile")
        placed = pipeline.place_mentions(work, mentions, members + found.members, placements, pins)
        indexes = new.block_index + found.block_index, (existing + leftovers).block_index
        return _Placed(placements, placed, suggestions + found.suggestions, pins, *indexes)

    def _name(
        self, placed: _Placed, overlap: Shards, block_index: Shards, chains: Sequence[Shards]
    ) -> Outcome:
        fixed, taken = self.past.fixed_links(self.kbs), self.past.taken_ids()
        ids, successions = pipeline.name_entities(
            self.work, placed.placements.shards, overlap, fixed, taken
        )
        assignments = pipeline.assign(self.work, placed.mentions, ids)
        runs = [p for some in chains for p in self.work.sort(some, "chain", CHAIN_COLUMNS).shards]
        at_hand, corrections = Sorted(runs, "chain"), self.past.corrections
        pinned = {}
        if corrections.log:
            known = _pinned_rows(placed.placements)
            entities = matching(known, _pinned_rows(ids), "pin")["entity"]
            pinned = dict(zip(known["pin"].to_pylist(), entities.to_pylist(), strict=True))
            stage = partial(
                reconsidered,
                lessons=lessons(corrections.log, corrections.spans, pinned),
                profiles=pa.table({"entity": entities, "confidence": known["confidence"]}),
            )
            (assignments,) = self.work.map(stage, assignments, placed.pins, at_hand, into=["later"])
        return Outcome(
            *(assignments, placed.placements, ids, successions, block_index, placed.suggestions),
            chains=at_hand,
            pinned=pinned,
        )


def _pile_of(stored: Sequence[pa.Table], chains: Shards) -> Pile:
    return Pile.of([*map(read_shard, chains), *stored])


def _pinned_rows(table: Sorted) -> pa.Table:
    return pa.concat_tables(t.filter(t["pin"].is_valid()) for t in map(read_shard, table.shards))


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
    """Each cluster's mentions by their earlier entity. Pinned ones are counted by their pin."""
    free = placed.filter(placed["pin"].is_null())
    was = matching(free, earlier(free), "mention")["entity"]
    ones = pa.repeat(1, len(free))
    return pa.table([free["cluster"], was, ones], schema=OVERLAPS).filter(was.is_valid())


def _overlap_of_pins(placements: pa.Table, holders: Mapping[int, str]) -> pa.Table:
    """The OVERLAPS by which each corrected entity keeps its id."""
    known = among(placements, "pin", pa.array(holders.keys(), pa.int64()))
    was = pa.array(map(holders.get, known["pin"].to_pylist()), pa.string())
    weights = pc.multiply(known["size"], PINNED_WEIGHT)
    return pa.table([known["cluster"], was, weights], schema=OVERLAPS)


def _overlap_of_existing(placements: pa.Table, emptied: Lookup) -> pa.Table:
    """The OVERLAPS of existing profiles. One whose mentions were all replaced weighs nothing."""
    known = placements.filter(placements["held"].is_valid())
    held = pa.table({"entity": known["held"]})
    stays = matching(held, emptied(held), "entity")["entity"].is_null().cast(pa.int64())
    weights = pc.multiply(known["size"], pc.if_else(known["pin"].is_valid(), PINNED_WEIGHT, stays))
    return pa.table([known["cluster"], known["held"], weights], schema=OVERLAPS)
