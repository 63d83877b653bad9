"""The shipped model's types for entities, each from a sample of its mentions."""

from collections.abc import Iterator, Sequence
from functools import cache

from namesakes._util.ragged import Floats
from namesakes.entity_types.inventory import kind_clue, suited
from namesakes.entity_types.typer import TypedMention, Typer
from namesakes.entity_types.typer.model import Types, pooled
from namesakes.language.translation import english_text
from namesakes.records import Kind
from namesakes.text.normalize import has_han

LEAST_CHANCE, LEAST_CHANCE_WITHOUT_KIND = 0.6, 0.9
LEAST_CHANCE_OF_COMPANY = 0.7  # the model's first guess for a public body, too
LEAST_EVIDENCE = 1.0  # how far a type must score above what a blank name in no context gets
_BLANK = "Qxzq"  # a name that says nothing
_AT_ONCE = 1024  # entities

Sample = tuple[Kind | None, Sequence[tuple[str, str, str]]]
"""An entity's coarse type, and the text, sentence and language of at least one mention."""


@cache
def _typer() -> Typer:
    return Typer.load()


def _in_english(kind: Kind | None, name: str, sentence: str, lang: str) -> TypedMention:
    """A mention as the model reads it. Chinese is glossed word by word."""
    before, after = sentence.split(name, 1) if name and name in sentence else ("", "")
    if lang == "zh":
        before, after = f"{english_text(before)} ", f" {english_text(after)}"
    if kind == "person":  # a guess from somebody's name would be a prejudice
        name = f"{_BLANK} {_BLANK}"
    elif has_han(name):
        name = english_text(name).title() or _BLANK
    clues = (kind_clue(kind),) if kind else ()
    return TypedMention(before + name + after, len(before), len(before + name), clues=clues)


@cache
def _prior_scores(kind: Kind | None) -> Floats:
    """The scores of a blank name in no context: the model's prior for a coarse type."""
    return _typer().scores(_typer().featurizer([_in_english(kind, _BLANK, "", "en")]))


def guess_types(samples: Sequence[Sample]) -> Iterator[Types]:
    """Each entity's likely types, if they suit its coarse type and score above their prior."""
    typer = _typer()
    numbers = {type: number for number, type in enumerate(typer.types)}
    for start in range(0, len(samples), _AT_ONCE):
        kinds, sampled = zip(*samples[start : start + _AT_ONCE], strict=True)
        read = [[_in_english(k, *it) for it in own] for k, own in zip(kinds, sampled, strict=True)]
        features = typer.featurizer([mention for own in read for mention in own])
        scores = pooled(typer.scores(features), list(map(len, read)))
        for kind, own, row, types in zip(kinds, read, scores, typer.named(scores), strict=True):
            blank = _prior_scores(kind)
            yield {
                type: chance
                for type, chance in types.items()
                if chance >= _least_chance(type, kind)
                and suited(type, kind) == type
                and row[numbers[type]] - blank[0, numbers[type]] >= LEAST_EVIDENCE
                and not (kind == "person" and _is_anothers(type, own))
            }


def _least_chance(type: str, kind: Kind | None) -> float:
    if not kind:
        return LEAST_CHANCE_WITHOUT_KIND
    return LEAST_CHANCE_OF_COMPANY if type == "company" else LEAST_CHANCE


def _is_anothers(type: str, mentions: Sequence[TypedMention]) -> bool:
    """Whether a sentence holds the type as a word, which must then be another person's role."""
    return any(type in mention.sentence.lower() for mention in mentions)
