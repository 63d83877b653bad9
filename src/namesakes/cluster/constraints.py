"""Cannot-link constraints on whole clusters, so that A like B like C does not join A to C."""

from dataclasses import dataclass
from itertools import combinations, product
from typing import Self

from namesakes.cluster.features import MU
from namesakes.cluster.full_names import Names, incompatible, united
from namesakes.cluster.profiles import UNLIKE, Profiles, shared_kind
from namesakes.link.linker import THRESHOLD
from namesakes.names.chinese import dictionary_names
from namesakes.names.matcher import compatible, match_probability
from namesakes.names.parse import ParsedName, parse_name
from namesakes.options import Settings
from namesakes.records import Kind
from namesakes.resources.wordlists import table

GENDER = "another gender"
# What each conflict is called, and the share of both clusters that must bear it out.
_TRAITS = {
    "links": ("another confident link", MU),
    "genders": (GENDER, 0.4),
    "countries": ("another country", 0.3),
    "regions": ("another region", 0.3),
}
_ATTESTED = 2  # chains that settle a gender, however many others are silent on it
_LEAST_SUPPORT = 0.03  # of the smaller cluster
_PLAINLY = 0.95  # the matcher's probability for a longer name that adds only generic words
_PREFERRED, _CONSIDERED = 0.5, 0.05  # the linker's probabilities of its choice and of a rival


def _marital_titles(profiles: Profiles, row: int) -> frozenset[str]:
    titles, marital = profiles.bags["titles"], table("marital_titles")
    written = ((titles.labels or [])[key] for key in titles.row(row))
    return frozenset(marital[title] for title in written if title in marital)


def _is_ambiguous_in_english(name: ParsedName) -> bool:
    """Whether the dictionary gives a Chinese name to two bodies, such as two countries' organs."""
    meanings = [parse_name(it, "en") for it in dictionary_names(name.text)] if name.han else []
    spelled_out = [meaning for meaning in meanings if len(meaning.words) > 1]
    return not all(compatible(a, b, "organization") for a, b in combinations(spelled_out, 2))


@dataclass(slots=True)
class Summary:
    """A growing cluster. Counts are in chains."""

    size: int
    people: float
    kind: Kind | None  # this and the next are those of its leading profile
    candidates: dict[int, float]  # the linker's probabilities
    names: Names  # all its full names
    marital: frozenset[str]  # what its titles say
    traits: dict[str, tuple[int, float]]  # the commonest value of each, and its lead over others

    @classmethod
    def of(cls, profiles: Profiles, row: int, settings: Settings) -> Self:
        size, traits = int(profiles.size[row]), {}
        for trait in ("genders", "countries", "regions", "links")[: 3 + settings.link_features]:
            values, shares = profiles.bags[trait].first
            traits[trait] = int(values[row]), float(shares[row]) * size
        gender, count = traits["genders"]
        traits["genders"] = gender, 2 * count - float(profiles.bags["genders"].totals[row]) * size
        candidates = profiles.bags["links"].bag(row) if settings.link_features else {}
        people = float(profiles.personal[row]) * size
        called = profiles.full_names(row), _marital_titles(profiles, row)
        return cls(size, people, profiles.kinds[row], candidates, *called, traits)

    def absorb(self, other: Self) -> None:
        self.size += other.size
        self.people += other.people
        self.names = united(self.names, other.names)
        self.marital |= other.marital
        for trait, (value, lead) in self.traits.items():  # a running majority vote
            theirs, their_lead = other.traits[trait]
            if value == theirs:
                self.traits[trait] = value, lead + their_lead
            else:
                self.traits[trait] = value if lead >= their_lead else theirs, abs(lead - their_lead)

    def _value(self, trait: str, least: float) -> int | None:
        """The value of a trait that leads by more than this share of the chains."""
        value, lead = self.traits.get(trait, (0, 0))
        is_settled = lead > least * self.size or (trait == "genders" and lead > _ATTESTED - 0.5)
        return value if is_settled else None

    def _prefers_another_entry(self, other: Self) -> bool:
        """Whether the linker weighed the other's entry for this one, and chose against it."""
        ours, theirs = (side._value("links", _PREFERRED) for side in (self, other))
        if ours is None or theirs is None or ours == theirs:
            return False
        return self.candidates.get(theirs, 0) > _CONSIDERED

    def _is_named_after(self, other: Self) -> bool:
        """Whether it adds words to the name of a place, or to a frequent or linked name.

        Documents on a thing and on what is named after it look alike, so context cannot tell.
        """
        pairs = [(a, b) for a, b in product(self.names, other.names) if not (a.han or b.han)]
        if not pairs or any(len(a.words) <= len(b.words) for a, b in pairs):
            return False
        if other.kind == "location" and self.kind not in (None, "location"):
            return True
        chance = max(match_probability(a, b, other.kind) for a, b in pairs)
        entry = other._value("links", THRESHOLD)
        is_known = other.size > self.size + 1 or not (entry is None or entry in self.candidates)
        return is_known and chance < _PLAINLY

    def _has_no_one_translation(self, other: Self) -> bool:
        """Whether only ambiguous Chinese names tie it to a body that is named in letters."""
        in_letters = bool(other.names) and not any(name.han for name in other.names)
        return in_letters and bool(self.names) and all(map(_is_ambiguous_in_english, self.names))

    def _are_mrs_and_miss(self, other: Self) -> bool:
        """Under one name, that is: a woman who marries takes another."""
        if not (self.marital and other.marital and self.marital.isdisjoint(other.marital)):
            return False
        return all(compatible(a, b, "person") for a, b in product(self.names, other.names))

    def differs_in(self, trait: str, other: Self) -> bool:
        ours, theirs = (side._value(trait, _TRAITS[trait][1]) for side in (self, other))
        return ours is not None and theirs is not None and ours != theirs

    def conflict(self, other: Self, support: float) -> str | None:
        """Why the two cannot be one, if they cannot. `support` counts chains whose names match."""
        if support < _LEAST_SUPPORT * min(self.size, other.size):
            return "only a few stray mentions bridge them"
        if abs(self.people / self.size - other.people / other.size) > UNLIKE:
            return "a person and something else"
        for trait in self.traits:
            if self.differs_in(trait, other):
                return _TRAITS[trait][0]
        if self._prefers_another_entry(other) and other._prefers_another_entry(self):
            return "the linker told them apart"
        if self._are_mrs_and_miss(other):
            return "a married woman's title and an unmarried one's"
        kind = shared_kind(self.kind, other.kind)
        if kind != "person" and (self._is_named_after(other) or other._is_named_after(self)):
            return "one is only named after the other"
        if kind == "organization" and (
            self._has_no_one_translation(other) or other._has_no_one_translation(self)
        ):
            return "the Chinese name has several meanings"
        if names := incompatible(self.names, other.names, kind):
            return "the names {} and {}".format(*sorted(name.written for name in names))
        return None
