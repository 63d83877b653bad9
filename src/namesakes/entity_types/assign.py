"""The types of NIL entities: the shipped model's choice, worded and ordered for a reader."""

from collections.abc import Sequence
from itertools import accumulate, chain, starmap
from typing import TYPE_CHECKING

from namesakes.entity_types.inventory import fits, is_listed, kind_of, lineage, with_broader
from namesakes.entity_types.subject import Subject

if TYPE_CHECKING:
    from namesakes.entity_types.clues import Clues

STATED, NAMED = 1.0, 0.9  # the scores of a stated role, and of other words taken from the text
LEAST_CHANCE = 0.4
HIGH_CHANCE = 0.8  # asked of a type beside a role, and where there is no clue at all
NEVER_GUESSED = frozenset({"criminal", "spy"})  # only a document may accuse somebody

Scores = dict[str, float]


def type_entities(subjects: Sequence[Subject]) -> list[Scores]:
    """Each entity's fine types with their scores, the best first."""
    from namesakes.entity_types.from_model import choose_types

    return list(starmap(_shown, choose_types(subjects)))


def _shown(clues: "Clues", chosen: Scores) -> Scores:
    """The chosen roles in the documents' words, then the name's types, then the likeliest others.

    The model has no say on a word that the inventory lacks.
    """
    roles = [role for role in clues.roles if role[-1] in chosen or not is_listed(role[-1])]
    said = with_broader(chain.from_iterable(roles))
    scores = dict.fromkeys(said, STATED if clues.stated else NAMED)
    named = lineage(clues.head) if clues.head else ()
    least = LEAST_CHANCE if (clues.kind or named) and not said else HIGH_CHANCE
    for type in dict.fromkeys([*named, *chosen]):
        if chosen.get(type, 0) >= least and NEVER_GUESSED.isdisjoint(lineage(type)):
            for found in with_broader([type]):
                scores.setdefault(found, chosen[type])
    if not scores and clues.head and not is_listed(clues.head):
        return {clues.head: NAMED}
    kind = clues.kind or next(filter(None, map(kind_of, scores)), None)
    kept = [type for type in scores if fits(type, kind) or not is_listed(type)]
    return dict(zip(kept, accumulate((scores[type] for type in kept), min), strict=True))
