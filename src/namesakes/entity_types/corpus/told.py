"""The clues of a Wikipedia mention, like those that a run gives the shipped model.

Its article's types stand in for the roles that documents state. Wikipedia has few spokesmen, so
some mentions also get a role at random, and its type with it.
"""

from dataclasses import replace
from functools import cache
from random import Random

from namesakes.entity_types.clues import Clues
from namesakes.entity_types.from_name import name_type
from namesakes.entity_types.inventory import fits, inventory_graph, lineage, with_broader
from namesakes.entity_types.typer.examples import TypedMention
from namesakes.records import KINDS, Kind

# Shares of the mentions.
BARE, WITHOUT_KIND = 0.3, 0.1
OWN_ROLE, ANY_ROLE = 0.15, 0.08  # each is drawn twice


@cache
def _types_of(kind: Kind | None) -> list[str]:
    return [type for type, _ in inventory_graph() if fits(type, kind)]


def told(mention: TypedMention, random: Random) -> TypedMention:
    """A mention in the product's inventory, perhaps with its coarse type, roles and name's head."""
    if (luck := random.random()) < BARE:
        return mention
    kind = next((kind for kind in KINDS if kind in mention.types), None)
    own = [type for type in mention.types if type != kind]
    roles = [
        random.choice(types)
        for share, types in ((OWN_ROLE, own), (ANY_ROLE, _types_of(kind))) * 2
        if types and random.random() < share
    ]
    shown = None if luck < BARE + WITHOUT_KIND else kind
    head = name_type(mention.text, shown)
    narrower = [head] if head and not {*own}.isdisjoint(lineage(head)) else []  # lists have gaps
    types = dict.fromkeys([*with_broader(roles + narrower), *mention.types])
    clues = Clues(shown, tuple((role,) for role in roles), head, in_wikipedia=True)
    return clues.told(replace(mention, types=tuple(types)))
