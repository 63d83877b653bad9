"""The types that the shipped model chooses for entities, from their clues and sentences."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from namesakes._util.batches import batches
from namesakes._util.ragged import Floats
from namesakes.entity_types.clues import Clues, clues_of, told_mentions
from namesakes.entity_types.subject import Subject
from namesakes.entity_types.typer import TypedMention, Typer
from namesakes.entity_types.typer.model import Types, pooled
from namesakes.records import KINDS, Kind

LEAST_EVIDENCE = 1.0  # how far a type must score above what a blank name in no context gets
MOST_MENTIONS = 3
_AT_ONCE = 1024  # entities


class _Sample(NamedTuple):
    """What the model reads of an entity."""

    clues: Clues
    mentions: tuple[TypedMention, ...]


def choose_types(subjects: Sequence[Subject]) -> Iterator[tuple[Clues, Types]]:
    """Each entity's clues, and the fine types that the model chooses."""
    for samples in batches(map(_sample, subjects), _AT_ONCE):
        distinct = list(dict.fromkeys(samples))
        chosen = dict(zip(distinct, _chosen(distinct), strict=True))
        yield from ((sample.clues, chosen[sample]) for sample in samples)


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
