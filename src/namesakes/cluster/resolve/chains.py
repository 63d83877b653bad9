"""The first round: each short chain on its own, against the entities that it may name.

A chain that fits none may join its peers, the other chains with its name, title and country.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from namesakes._util.arrow import distinct, places, sorted_by, with_columns
from namesakes._util.ragged import Floats, Ints, offsets_of, ranks, runs, spread
from namesakes.cluster.blocking import BLOCK_INDEX, block_index
from namesakes.cluster.evidence import countries_of, own_forms, profiles_of, usual_titles
from namesakes.cluster.pile import Pile
from namesakes.cluster.profiles import PROFILES, Profiles, read_bags
from namesakes.cluster.quoted import with_copies, without_copies
from namesakes.cluster.resolve.candidates import CANDIDATES, find_candidates
from namesakes.cluster.resolve.catalogue import LISTING, Catalogue, Entities, listed, of_leftovers
from namesakes.cluster.resolve.features import Comparisons, stacked
from namesakes.cluster.resolve.model import Ranker, rankers_for
from namesakes.cluster.resolve.titles import is_contradictory, standings
from namesakes.cluster.stage3_synonymy import components
from namesakes.options import Settings
from namesakes.records import MEMBERS

_PEERS, _ALONE = -1, -2  # in place of a chain's entity
_PEERS_SHARE = ("group", "title", "country")


class Queries(NamedTuple):
    """Short chains as profiles, with peers side by side, and their comparisons if they have any."""

    chains: Profiles
    groups: Ints
    peers: Ints  # numbers each chain's set of them
    pairs: Comparisons | None  # whose profiles start with the chains and end with the entities
    entities: Entities | None


def _circles(chains: pa.Table) -> Ints:
    """For chains in order of _PEERS_SHARE and id: the first row of each one's circle.

    A circle's chains are connected by the other names in their documents, as a match report's
    Johnson and a budget debate's are not. A chain on its own counts with the largest circle.
    """
    count, names = len(chains), read_bags(chains, "hashed_neighbours")
    sets = np.cumsum(places(chains, *_PEERS_SHARE)[0] == 0) - 1
    keys, nodes = np.unique(sets[names.owners] << 32 | names.items, return_inverse=True)
    labels = components(count + len(keys), names.owners, count + nodes)[:count]
    _, firsts, rows, sizes = np.unique(labels, True, True, True)
    circles, sizes = firsts[rows], sizes[rows]
    largest = circles[np.lexsort([circles, -sizes, sets])[runs(sets)[:-1]]]
    return np.where(sizes > 1, circles, largest[sets])


def _by_peers(chains: pa.Table) -> tuple[pa.Table, Ints]:
    """The chains with peers side by side, and the offsets of their sets."""
    offsets, titles = usual_titles(chains)
    first = titles.take(pa.array(offsets[:-1], mask=np.diff(offsets) == 0)).fill_null("")
    chains = with_columns(chains, title=first, country=countries_of(chains).first[0])
    chains = sorted_by(chains, *_PEERS_SHARE, "chain")
    chains = sorted_by(with_columns(chains, circle=_circles(chains)), "circle", "chain")
    return chains.combine_chunks(), runs(chains["circle"].to_numpy())


def queries_of(chains: pa.Table, catalogue: Catalogue, settings: Settings, pile: Pile) -> Queries:
    """A chain's peers are dealt into halves, so that it is compared with one that lacks it."""
    chains, offsets = _by_peers(chains)
    each, sizes = profiles_of(chains, offsets, settings, pile.familiarity(chains)), np.diff(offsets)
    groups = chains["group"].to_numpy()
    peers = np.repeat(np.arange(len(sizes)), sizes)
    pooled, count = each.pooled(peers), len(each)
    found = find_candidates(pooled, catalogue.index, settings)
    starts = offsets_of(np.bincount(found["query"].to_numpy(), minlength=len(sizes)))
    query, at = spread(starts[peers], np.diff(starts)[peers])
    sides, tables, others = [each, pooled], [found.take(at)], [np.zeros(0, np.int64)]

    accompanied = np.flatnonzero(sizes[peers] > 1)
    if len(accompanied):
        halves = np.full(count, -1)
        codes = (2 * peers + ranks(offsets) % 2)[accompanied]
        halves[accompanied] = np.unique(codes, return_inverse=True)[1]
        others.append(sum(map(len, sides)) + (halves[accompanied] ^ 1))
        sides.append(each.pooled(halves))
        forms, same = own_forms(chains).take(accompanied), np.ones(len(accompanied), np.float32)
        bearers = np.zeros(len(sizes), np.int64)
        bearers[found["query"].to_numpy()] = found["bearers"].to_numpy()
        nobody = pa.nulls(len(accompanied), pa.int64())
        columns = peers[accompanied], nobody, forms, forms, same, bearers[peers[accompanied]]
        tables.append(pa.table(list(columns), schema=CANDIDATES))

    entities = catalogue.entities(found["entity"]) if len(found) else None
    if entities:
        others[0] = sum(map(len, sides)) + entities.rows(tables[0]["entity"])
        sides.append(entities.profiles)
    query, other = np.concatenate([query, accompanied]), np.concatenate(others)
    if not len(query):
        return Queries(each, groups, peers, None, None)
    order = np.argsort(query, kind="stable")
    query, candidates = query[order], pa.concat_tables(tables).take(order)
    are_peers = np.asarray(candidates["entity"].is_null())
    rows = query, count + peers[query], other[order]
    return Queries(
        each, groups, peers, Comparisons(stacked(sides), *rows, are_peers, candidates), entities
    )


def _without_contradictions(
    pairs: Comparisons, groups: Ints, chosen: Ints, chances: Floats
) -> Ints:
    """The chosen pairs, less those that would make one entity both Mrs. and Miss Lee.

    Within a group, the title with the most chains to its credit has the first claim.
    """
    standing = standings(pairs.profiles).tolist()
    claims: dict[tuple[int, int], list[int]] = defaultdict(list)
    for at in chosen.tolist():
        claims[pairs.other[at], pairs.peers[at]].append(at)
    kept, claimed = [], dict[tuple[int, int], int]()
    for (entity, peers), its in sorted(claims.items(), key=lambda claim: -chances[claim[1]].sum()):
        place = entity, groups[pairs.query[its[0]]]
        if not is_contradictory(both := claimed.get(place, standing[entity]) | standing[peers]):
            claimed[place] = both
            kept += its
    return np.array(kept, np.int64)


def _answers(queries: Queries, ranker: Ranker, settings: Settings) -> tuple[Ints, Floats]:
    """For each chain a row of the entities, _PEERS or _ALONE; and the probability of that."""
    count, pairs = len(queries.chains), queries.pairs
    answers, confidence = np.full(count, _ALONE), np.ones(count, np.float32)
    if not pairs:
        return answers, confidence
    chances = ranker.rank(pairs, ~pairs.are_peers, settings)
    passed = chances > ranker.threshold
    among_peers = np.flatnonzero(passed & pairs.are_peers)
    answers[pairs.query[among_peers]] = _PEERS
    confidence[pairs.query[among_peers]] = chances[among_peers]
    if queries.entities:
        best = np.lexsort([-chances, pairs.are_peers, pairs.query])[runs(pairs.query)[:-1]]
        best = best[(passed & ~pairs.are_peers)[best]]
        best = _without_contradictions(pairs, queries.groups, best, chances)
        first = len(pairs.profiles) - len(queries.entities.profiles)
        answers[pairs.query[best]] = pairs.other[best] - first
        confidence[pairs.query[best]] = chances[best]
    return answers, confidence


def decide(queries: Queries, ranker: Ranker, settings: Settings) -> tuple[pa.Table, ...]:
    """The MEMBERS, listed profiles and listed block index of the peers that have one answer."""
    answers, confidence = _answers(queries, ranker, settings)
    apart = np.where(answers == _ALONE, np.arange(len(answers)), 0)
    keys = np.stack([queries.peers, answers, apart], axis=1)
    answered, owners = np.unique(keys, axis=0, return_inverse=True)
    pooled, answers = queries.chains.pooled(owners), answered[:, 1]
    confidence[((answers == _PEERS) & (pooled.size == 1))[owners]] = 1
    # A document tells a short form from an entity only if it gives that entity's full name.
    documents = pooled.bags["documents"]
    documents.weights[(answers >= 0)[documents.owners]] = 0
    members = pa.table([queries.chains.profile, pooled.profile[owners], confidence], schema=MEMBERS)

    listings = of_leftovers(pa.table({"profile": pooled.profile}))
    if queries.entities:
        found = queries.entities.listings.take(pa.array(answers, mask=answers < 0))
        columns = {name: pc.coalesce(found[name], listings[name]) for name in LISTING.names}
        listings = with_columns(listings, **columns)
    index = block_index(pooled, settings)
    return members, listed(pooled.to_table(), listings), listed(index, listings)


def resolve_chains(
    chains: pa.Table,
    catalogue: Catalogue,
    settings: Settings,
    pile: Pile,
    ranker: Ranker | None = None,
) -> tuple[pa.Table, ...]:
    """What `decide` gives for the short chains of some whole groups."""
    if not len(chains):
        nothing = (of_leftovers(schema.empty_table()) for schema in (PROFILES, BLOCK_INDEX))
        return MEMBERS.empty_table(), *nothing
    chains, copies = without_copies(chains)
    queries = queries_of(chains, catalogue, settings, pile)
    members, *found = decide(queries, ranker or rankers_for(settings).chains, settings)
    return with_copies(members, copies), *found


def names_index(chains: pa.Table, settings: Settings) -> pa.Table:
    """The BLOCK_INDEX of short chains that are not resolved yet, to find stored entities by."""
    if not len(chains):
        return BLOCK_INDEX.empty_table()
    office = pc.binary_join(chains["roles"], " ").fill_null("")
    keys = {"entry": chains["kb"].fill_null(""), "country": countries_of(chains).first[0]}
    chains = distinct(with_columns(chains, **keys, office=office), "name", "lang", *keys, "office")
    return block_index(profiles_of(chains, np.arange(len(chains) + 1), settings), settings)
