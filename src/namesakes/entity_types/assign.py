"""The types of NIL entities, which the shipped model chooses from their sentences and clues."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, chain, islice
from typing import NamedTuple

from namesakes._util.batches import batches
from namesakes._util.ragged import Floats
from namesakes.entity_types.clues import Clues, Subject, clues_of, told_mentions
from namesakes.entity_types.inventory import fits, is_listed, kind_of, lineage, with_broader
from namesakes.entity_types.typer import TypedMention, Typer
from namesakes.entity_types.typer.model import Types, pooled
from namesakes.records import KINDS, Kind

STATED, NAMED = 1.0, 0.9  # the scores of a stated role, and of other words taken from the text
LEAST_CHANCE = 0.4
HIGH_CHANCE = 0.8  # asked of a type beside a role, and where there is no clue at all
LEAST_EVIDENCE = 1.0  # how far a type must score above what a blank name in no context gets
NEVER_GUESSED = frozenset({"criminal", "spy"})  # only a document may accuse somebody
MOST_MENTIONS = 3
_AT_ONCE = 1024  # entities


class _Sample(NamedTuple):
    """What the model reads of an entity."""

    clues: Clues
    mentions: tuple[TypedMention, ...]


def type_entities(subjects: Sequence[Subject]) -> list[Types]:
    """Each entity's fine types with their scores, the best first."""
    typed: list[Types] = []
    for samples in batches(map(_sample, subjects), _AT_ONCE):
        distinct = list(dict.fromkeys(samples))
        chosen = dict(zip(distinct, _chosen(distinct), strict=True))
        typed += [_shown(sample.clues, chosen[sample]) for sample in samples]
    return typed


def _sample(subject: Subject) -> _Sample:
    clues = clues_of(subject)
    most = 1 if clues.roles or clues.head else MOST_MENTIONS  # beside those, more add little
    return _Sample(clues, tuple(islice(told_mentions(subject, clues), most)) or (clues.alone(),))


@cache
def _typer() -> Typer:
    return Typer.load()


@cache
def _prior_scores(kind: Kind | None) -> Floats:
    return _typer().scores(_typer().featurizer([Clues(kind).alone()])).ravel()


def _chosen(samples: Sequence[_Sample]) -> Iterator[Types]:
    """The fine types in each entity's predicted set, less those that it has no evidence for."""
    typer = _typer()
    numbers = {type: number for number, type in enumerate(typer.types)}
    features = typer.featurizer([mention for sample in samples for mention in sample.mentions])
    scores = pooled(typer.scores(features), [len(sample.mentions) for sample in samples])
    for sample, row, types in zip(samples, scores, typer.named(scores), strict=True):
        evidence = row - _prior_scores(sample.clues.kind)
        yield {
            type: chance
            for type, chance in types.items()
            if type not in KINDS and evidence[numbers[type]] >= LEAST_EVIDENCE
        }


def _shown(clues: Clues, chosen: Types) -> Types:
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
