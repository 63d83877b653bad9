"""What a collection and a list show of themselves, without labels: the priors of a match."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import exp
from typing import Self

from namesakes.lists.evidence import Subject
from namesakes.lists.name_match import NameMatch, Variation, surname_of
from namesakes.names.matcher import COMPATIBLE
from namesakes.names.parse import parse_word

INDEPENDENCE = 0.8  # the share of the words' rarities that counts, as names go together
FEWEST_STRANGERS = 200.0  # people with any name, however short the list
_TELLING = 18.0  # the rarity of a name that hardly matches by chance
_IMAGINED = 5  # matches of each variation, so that a few real ones change little


@dataclass(frozen=True)
class Priors:
    strangers: float  # the unlisted bearers of names who stand against the rows
    variations: Counter[Variation] = field(default_factory=Counter)  # among rare names' matches
    relatives: Mapping[str, float] = field(default_factory=dict)  # of a bearer of each surname

    @classmethod
    def unseen(cls, rows: int) -> Self:
        """For one document at a time: half of its people are taken to be listed."""
        return cls(max(rows, FEWEST_STRANGERS))

    @classmethod
    def of(
        cls, rows: int, subjects: Sequence[Subject], matches: Iterable[Iterable[NameMatch]]
    ) -> Self:
        """`matches` has those of each subject. The rare names among them are nearly all right.

        So they show what share of the people the list has, and how the two sides' names differ.
        """
        people = [it.forms for it in subjects if it.kind == "person" and it.forms]
        telling = sum(any(name.rarity >= _TELLING for name in forms) for forms in people)
        sure = ([*filter(_is_telling, own)] for own in matches)
        variations = Counter(max(own, key=_closeness).variation for own in sure if own)
        listed = variations.total()
        strangers = rows * (max(telling - listed, 0) + 1) / (listed + 1)
        surnames = (surname_of(max(forms, key=lambda it: len(it.words))) for forms in people)
        return cls(
            max(strangers, FEWEST_STRANGERS), variations, _relatives([*filter(None, surnames)])
        )

    def usualness(self, name: NameMatch) -> float:
        """How often a listed name varies in this way, for each time that it is written the same."""
        own, same = self.variations[name.variation], self.variations["same"]
        return min((own + _IMAGINED) / (same + _IMAGINED), 1) if name.personal else 1


def _relatives(surnames: Sequence[str]) -> dict[str, float]:
    """The other bearers of each, discounted by how many chance would give: few Smiths are kin."""
    return {
        it: (count - 1) / (1 + len(surnames) * exp(-INDEPENDENCE * parse_word(it).rarity))
        for it, count in Counter(surnames).items()
        if count > 1
    }


def _is_telling(name: NameMatch) -> bool:
    return (
        name.personal and name.full and name.shared >= _TELLING and name.probability >= COMPATIBLE
    )


def _closeness(name: NameMatch) -> tuple[bool, float]:
    return name.same, name.probability
