"""The stages, in order. Each step maps a function over shards, and names the tables that it gives.

per shard of documents   mentions -> chains -> links -> group
per name group           split -> profiles
per blocking key         candidate_pairs -> score_pairs
per block of profiles    merge -> vote
per short name           resolve_chains -> score_leftovers -> join
once                     ids
per entity               describe
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from namesakes import cluster, entities
from namesakes._util.arrow import Lookup, among, matching, with_columns, without
from namesakes.analysis import Analyser, as_evidence, with_languages
from namesakes.cluster import Settings, claims, incremental, resolve
from namesakes.cluster.blocking import BLOCK_INDEX
from namesakes.cluster.blocks import blocks, within_blocks
from namesakes.cluster.pile import Pile
from namesakes.cluster.stage3_synonymy import MERGES, both_sides
from namesakes.entities import ids
from namesakes.kb.base import KnowledgeBase
from namesakes.records import ASSIGNMENTS
from namesakes.work import Shards, Sorted, WorkFiles, batched, read_shard, read_shards

# The rows that one task takes.
ROWS = {
    "chains": 8_000,
    "index": 250_000,
    "pairs": 60_000,
    "edges": 10_000,
    "claims": 4_000,
    "leftovers": 2_000,
    "mentions": 15_000,
}
LARGEST_GROUP = 20_000  # chains; a commoner name is dealt into pieces, which stage 3 rejoins


@dataclass(frozen=True)
class Profiled:
    profiles: Shards
    block_index: Shards

    def __add__(self, other: "Profiled") -> "Profiled":
        return Profiled(self.profiles + other.profiles, self.block_index + other.block_index)


def find_languages(work: WorkFiles, documents: Shards) -> Shards:
    return work.map(with_languages, documents, into=["documents"])[0]


def analyse(work: WorkFiles, documents: Shards, analyser: Analyser) -> list[Shards]:
    """The documents' mentions and chains."""
    languages = {lang for path in documents for lang in read_shard(path)["lang"].unique().tolist()}
    analyser.prepare(languages)
    label = "Finding and linking names"
    return work.map(analyser, documents, into=["mentions", "chains"], label=label)


def split(
    work: WorkFiles, chains: Shards, pinned: pa.Array, settings: Settings, pile: Pile
) -> tuple[Shards, Profiled, Shards]:
    """Stage 2 over the chains that are not pinned: its members, its profiles, the short chains."""
    groups = work.sort(chains, "group").bounded_parts(ROWS["chains"], LARGEST_GROUP, "chain")
    members, *profiled, short = work.map(
        partial(_split, pinned=pinned, settings=settings, pile=pile),
        groups,
        into=["members", "profiles", "index", "short"],
        label="Telling namesakes apart",
    )
    return members, Profiled(*profiled), short


def _split(
    chains: pa.Table, pinned: pa.Array, settings: Settings, pile: Pile
) -> tuple[pa.Table, ...]:
    full, short = resolve.cut(as_evidence(without(chains, "chain", pinned)), settings)
    return *cluster.split(full, settings, pile=pile), among(chains, "chain", short["chain"])


def index_short(work: WorkFiles, short: Shards, settings: Settings) -> Shards:
    """A block index that leads to the stored entities which short chains may name."""
    stage = partial(resolve.names_index, settings=settings)
    return work.map(stage, short, into=["short-names"])[0]


def existing_profiles(
    work: WorkFiles, samples: Shards, existing: Sorted, settings: Settings, pile: Pile
) -> tuple[Profiled, Profiled]:
    """The profiles of entities that exist already: those with a full name, and the leftovers."""
    if not samples:
        return Profiled([], []), Profiled([], [])
    parts = work.sort(samples, "profile").parts(ROWS["chains"])
    stage = partial(_existing_profiles, settings=settings, pile=pile)
    tables = ["existing-profiles", "existing-index", "existing-leftovers", "leftovers-index"]
    found = work.map(stage, parts, existing, into=tables)
    return Profiled(*found[:2]), Profiled(*found[2:])


def _existing_profiles(
    chains: pa.Table, existing: Lookup, settings: Settings, pile: Pile
) -> list[pa.Table]:
    named = resolve.cut(chains, settings)[0]["profile"]
    chains = as_evidence(chains, "profile")
    tables = incremental.existing_profiles(chains, existing(chains), settings, pile)
    return [part(table, "profile", named) for part in (among, without) for table in tables]


def merge_and_vote(
    work: WorkFiles,
    found: Profiled,
    settings: Settings,
    kbs: Sequence[KnowledgeBase],
    fixed: Shards,
) -> tuple[Shards, Shards]:
    """Stages 3 and 4: every profile's placement, and the near misses."""
    profiles = work.sort(found.profiles, "profile")
    (pairs,) = work.map(
        cluster.candidate_pairs,
        work.sort(found.block_index, "key").parts(ROWS["index"]),
        into=["pairs"],
    )
    (edges,) = work.map(
        partial(_score_pairs, settings=settings),
        work.sort(pairs, "profile").parts(ROWS["pairs"]),
        profiles,
        into=["edges"],
        label="Comparing the forms of each name",
    )
    block_of = work.sort(work.map(blocks, [edges], into=["blocks"])[0], "profile")
    (edges,) = work.map(within_blocks, batched(edges), block_of, into=["uncut-edges"])
    merged, suggestions = work.map(
        partial(_merge, settings=settings),
        work.sort(edges, "block").parts(ROWS["edges"]),
        profiles,
        into=["merged", "suggestions"],
        label="Joining them",
    )
    voted, claimed = work.map(
        partial(_place_all, fixed=read_shards(fixed), settings=settings),
        batched(found.profiles),
        work.sort(merged, "profile"),
        into=["voted", "claims"],
    )
    (refused,) = work.map(
        partial(claims.refused_clusters, settings=settings, kbs=kbs),
        work.sort(claimed, "kb").parts(ROWS["claims"]),
        into=["refused"],
    )
    (placements,) = work.map(
        _without_refused, voted, work.sort(refused, "cluster"), into=["placements"]
    )
    return placements, suggestions


def _score_pairs(pairs: pa.Table, profiles: Lookup, settings: Settings) -> pa.Table:
    return cluster.score_pairs(pairs, both_sides(pairs, profiles), settings)


def _merge(edges: pa.Table, profiles: Lookup, settings: Settings) -> tuple[pa.Table, pa.Table]:
    block = both_sides(edges, profiles)
    merges, suggestions = cluster.merge(edges, block, settings)
    return cluster.vote(block, merges, settings), suggestions


def _place_all(
    profiles: pa.Table, merged: Lookup, fixed: pa.Table, settings: Settings
) -> tuple[pa.Table, pa.Table]:
    """Each profile's placement, and its claim on an entry. One that was in no block votes alone."""
    placed = merged(profiles)
    alone = without(profiles.select(cluster.VOTING_COLUMNS), "profile", placed["profile"])
    placed = pa.concat_tables([placed, cluster.vote(alone, MERGES.empty_table(), settings)])
    placed = matching(profiles, placed, "profile")
    placed = with_columns(placed, **{name: profiles[name] for name in ("size", "held", "pin")})
    return placed, claims.claims_of(claims.as_corrected(placed, fixed), profiles)


def _without_refused(placements: pa.Table, refused: Lookup) -> pa.Table:
    return claims.without_refused(placements, refused(placements))


class Resolved(NamedTuple):
    members: Shards
    placements: Shards  # of the short chains' profiles, and of the existing leftovers
    block_index: Shards  # of the former
    suggestions: Shards


def _listed(work: WorkFiles, stage: Callable[..., pa.Table], it: Profiled, *by: Sorted) -> Profiled:
    tables = batched(it.profiles), batched(it.block_index)
    return Profiled(*(work.map(stage, shards, *by, into=["listed"])[0] for shards in tables))


def _catalogue(work: WorkFiles, *listed: Profiled) -> tuple[Sorted, Sorted]:
    """Each part is sorted on its own, and so only once."""
    profiles = [path for it in listed for path in work.sort(it.profiles, "entity").shards]
    index = [path for it in listed for path in work.sort(it.block_index, "key").shards]
    return Sorted(profiles, "entity"), Sorted(index, "key")


def resolve_short_forms(
    work: WorkFiles,
    short: Shards,
    named: Profiled,
    placements: Shards,
    leftovers: Profiled,
    settings: Settings,
    pile: Pile,
) -> Resolved:
    """Link short chains to the entities that stage 4 placed, to leftovers, and to each other."""
    clusters = (it["cluster"].filter(it["pin"].is_valid()) for it in map(read_shard, placements))
    of_placed = partial(resolve.of_placed, pinned=[id for it in clusters for id in it.to_pylist()])
    named = _listed(work, of_placed, named, work.sort(placements, "profile"))
    leftovers = _listed(work, resolve.of_leftovers, leftovers)
    members, profiles, listed_index, index = work.map(
        partial(_resolve_chains, settings=settings, pile=pile),
        *(short, *_catalogue(work, named, leftovers)),
        into=["short-members", "short-profiles", "short-listed-index", "short-index"],
        label="Resolving short forms",
    )
    unplaced = profiles + leftovers.profiles
    (edges,) = work.map(
        partial(_score_leftovers, settings=settings),
        work.sort(unplaced, "entity").parts(ROWS["leftovers"]),
        *_catalogue(work, named, leftovers, Profiled(profiles, listed_index)),
        into=["leftover-edges"],
    )
    joins, suggestions = work.map(resolve.join, [edges], into=["joins", "short-suggestions"])
    inputs = batched(unplaced), work.sort(joins, "entity")
    rooted = work.sort(work.map(resolve.with_roots, *inputs, into=["rooted"])[0], "root")
    (placed,) = work.map(resolve.place_short, rooted.parts(ROWS["edges"]), into=["short-placed"])
    return Resolved(members, placed, index, suggestions)


def _resolve_chains(
    chains: pa.Table, profiles: Lookup, index: Lookup, settings: Settings, pile: Pile
) -> tuple[pa.Table, ...]:
    catalogue = resolve.Catalogue(profiles, index)
    found = resolve.resolve_chains(as_evidence(chains), catalogue, settings, pile)
    return *found, found[-1].select(BLOCK_INDEX.names)


def _score_leftovers(
    rows: pa.Table, profiles: Lookup, index: Lookup, settings: Settings
) -> pa.Table:
    return resolve.score_leftovers(rows, resolve.Catalogue(profiles, index), settings)


def place_mentions(
    work: WorkFiles, mentions: Shards, members: Shards, placements: Sorted, pins: Sorted
) -> Shards:
    """Each mention in its chain's cluster, or in that of its pin."""
    members_by_chain = work.sort(members, "chain")
    inputs = batched(mentions), members_by_chain, placements, pins
    return work.map(_place_mentions, *inputs, into=["placed-mentions"])[0]


def _place_mentions(
    mentions: pa.Table, members: Lookup, placements: Lookup, pins: Lookup
) -> pa.Table:
    member = matching(mentions, members(mentions), "chain")
    pinned = matching(mentions, pins(mentions), "mention")
    member = with_columns(member, profile=pinned["pin"].fill_null(member["profile"]))
    placed = cluster.place(member, placements(member))
    columns = {name: placed[name] for name in ("profile", "cluster")}
    confidence = pinned["confidence"].fill_null(placed["confidence"])
    return with_columns(mentions, **columns, confidence=confidence, pin=pinned["pin"])


def name_entities(
    work: WorkFiles, placements: Sequence[Path], overlap: Shards, fixed: Shards, taken: Shards
) -> tuple[Sorted, Sorted]:
    """Each cluster's entity, and what became of the earlier ids."""
    owners = work.query("owners", ids.OWNERS, "cluster", placements=placements, fixed=fixed).shards
    heirs = work.query("heirs", ids.HEIRS, "was", overlap=overlap, owners=owners).shards
    named = work.query("ids", ids.IDS, "cluster", heirs=heirs, owners=owners, taken=taken)
    return named, work.query("successions", ids.SUCCESSIONS, "old", heirs=heirs, ids=named.shards)


def assign(work: WorkFiles, placed: Shards, named: Sorted) -> Shards:
    return work.map(_assign, placed, named, into=["assignments"])[0]


def _assign(placed: pa.Table, named: Lookup) -> pa.Table:
    entity = matching(placed, named(placed), "cluster")["entity"]
    return with_columns(placed, entity=entity).select(ASSIGNMENTS.names).cast(ASSIGNMENTS)


def describe(
    work: WorkFiles,
    assignments: Sorted,
    chains: Sorted,
    kbs: Sequence[KnowledgeBase],
    edits: Mapping[str, entities.Edit],
    searchable: Callable[[pa.Table], tuple[pa.Table, pa.Table]],
) -> Iterator[Shards]:
    """The rows and the search terms of some entities at a time."""
    return work.stream(
        lambda mentions, found: searchable(entities.describe_entities(mentions, found, kbs, edits)),
        assignments.parts(ROWS["mentions"]),
        chains,
        into=["entities", "terms"],
        label="Describing and typing entities",
    )
