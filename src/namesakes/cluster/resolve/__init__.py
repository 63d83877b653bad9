"""Short forms, linked to the collection's own entities as names are linked to a knowledge base.

per short name   resolve_chains       each chain: to an entity, to its peers, or left alone
per leftover     score_leftovers      against the entities as they now stand
once             join
per entity       place_short
"""

import pyarrow as pa

from namesakes._util.arrow import among
from namesakes.cluster.pile import Pile
from namesakes.cluster.resolve.catalogue import Catalogue, Listed, of_leftovers, of_placed
from namesakes.cluster.resolve.chains import names_index, resolve_chains
from namesakes.cluster.resolve.leftovers import score_leftovers
from namesakes.cluster.resolve.model import Rankers, rankers_for
from namesakes.cluster.resolve.placing import join, place_short, with_roots
from namesakes.cluster.resolve.short_chains import cut
from namesakes.options import Settings

__all__ = [
    "Catalogue",
    "Listed",
    "cut",
    "join",
    "names_index",
    "of_leftovers",
    "of_placed",
    "place_short",
    "resolve",
    "resolve_chains",
    "score_leftovers",
    "with_roots",
]


def resolve(
    chains: pa.Table, named: Listed, settings: Settings, pile: Pile, rankers: Rankers | None = None
) -> tuple[pa.Table, pa.Table]:
    """All the steps in one process: the short chains' MEMBERS, and their profiles' placements."""
    rankers = rankers or rankers_for(settings)
    members, profiles, index = resolve_chains(
        chains, named.catalogue(), settings, pile, rankers.chains
    )
    grown = named.with_more(profiles, index).catalogue()
    joins, _ = join(score_leftovers(profiles, grown, settings, rankers.leftovers))
    rooted = with_roots(profiles, lambda wanted: among(joins, "entity", wanted["entity"]))
    return members, place_short(rooted)
