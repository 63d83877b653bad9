"""Cannot-link constraints on whole clusters, so that A like B like C does not join A to C."""

from collections import defaultdict
from collections.abc import Collection, Container
from dataclasses import dataclass
from functools import reduce
from itertools import compress, product, starmap
from operator import itemgetter, or_
from typing import NamedTuple, Self
from zlib import crc32

from namesakes.cluster.features import MU
from namesakes.cluster.profiles import Profiles
from namesakes.link.linker import THRESHOLD
from namesakes.names.align import match
from namesakes.names.chinese import shortenings
from namesakes.names.chinese_endings import short_form
from namesakes.names.matches import Variation
from namesakes.names.parse import ParsedName, parse_name
from namesakes.names.romanize import is_native
from namesakes.names.transliterate import looks_foreign
from namesakes.options import Settings
from namesakes.resources.countries import nationality, territory
from namesakes.resources.lexicon import name_prior
from namesakes.resources.wordlists import table, words
from namesakes.resources.wordnet import is_common_word

_TERRITORY = "territory"
# What each conflict is called, and the share of both clusters that must bear it out.
_TRAITS = {
    "links": ("another confident link", MU),
    "genders": ("another gender", 0.4),
    "countries": ("another country", 0.3),
    "regions": ("another region", 0.3),
    _TERRITORY: ("the name of another country", 0.1),
}
_LEAST_SUPPORT = 0.03  # of the smaller cluster
_ESTABLISHED = 3  # chains, from which on a cluster's type and spelling are no slip
_SLIGHT = 0.21  # the share of letters by which two established spellings of a word may differ
_SURE = 0.85  # the probability of a merge that outweighs a doubtful type
_PREFERRED, _CONSIDERED = 0.5, 0.05  # the linker's probabilities of its choice and of a rival
_MOST_NAMES = 12
_PLACE, _BODY = crc32(b"location"), crc32(b"organization")  # in the bag of kinds

# For each language, the weightiest acronym and name of each fullness. However common a short name
# is, it so cannot join two longer ones that differ.
_Names = dict[tuple[str, bool, int], tuple[float, ParsedName]]
_SHORTEST_ACRONYM = 3  # letters; fewer fit too many names, unless a document spells them out
_ENDS = Variation.NO_FIRST | Variation.NO_LAST


def _is_full(name: ParsedName) -> bool:
    if len(name.words) + len(name.numbers) > 1:
        return True
    if not name.han:
        return False
    text, native = name.text, is_native(name.text)
    # A transliteration with no dot is mostly a bare surname.
    return (native or len(text) > 2) and not looks_foreign(text, strictly=native)


def _fullness(name: ParsedName) -> int:
    """How complete a name is: 0 for one word, 1 for more, and more for a longer Chinese one."""
    if not name.han or len(name.words) > 1:
        return int(_is_full(name))
    lacks = reduce(or_, shortenings(name.text).values(), 0)
    return (_is_full(name) or short_form(name.text) != name.text) + lacks.bit_count()


def _bridges(a: ParsedName, b: ParsedName, differing: list[tuple[ParsedName, ParsedName]]) -> bool:
    """Whether a name in each script shows two spellings to be one. Homophones stay apart."""
    found = match(a, b)
    if not found or found.omitted:
        return False
    return not (found.variations & Variation.ROMANISED and any(x.han for x, _ in differing))


def _is_head(word: str) -> bool:
    return word in table("title_heads", "en") or word in table("heads", "en")


def _is_branch(name: ParsedName, whole: ParsedName) -> bool:
    """Whether a name adds words and a head to another: Harbour Council (Audit Office)."""
    ours, theirs = ([word.text for word in each.words] for each in (name, whole))
    extends = len(ours) > len(theirs) + 1 and ours[: len(theirs)] == theirs
    return extends and ours[-1] != theirs[-1] and _is_head(ours[-1]) and _is_head(theirs[-1])


def _says_more(name: ParsedName, other: ParsedName) -> bool:
    found = match(name, other)
    return bool(found and found.omitted and found.variations & Variation.NO_LAST)


def _strength(claim: tuple[float, ParsedName]) -> tuple[float, str]:
    return claim[0], claim[1].written


class Thing(NamedTuple):
    """A cluster that is no person."""

    names: Collection[ParsedName]  # in English: its main name, its acronym or both
    size: int  # in chains
    is_place: bool
    entry: int | None  # its link
    candidates: Container[int | None]


def cannot_link(a: Thing, b: Thing) -> bool:
    """Whether the English names of two places, bodies or products differ: Leeds, East Leeds.

    Unlike people, such things seldom keep their identity under a longer name, and context cannot
    tell them apart. Their spelled-out names decide if both have one, and else any of their names.
    """
    pairs = list(product(a.names, b.names))
    spelled_out = [pair for pair in pairs if not any(name.acronym for name in pair)]
    return bool(pairs) and not any(
        _may_be_one(x, y, a, b) if len(x.words) <= len(y.words) else _may_be_one(y, x, b, a)
        for x, y in spelled_out or pairs
    )


def _is_owner(text: str) -> bool:
    """Whether it is a country, its adjective, a known body or a word for one, such as Senate."""
    if table("title_heads", "en").get(text) == "organization":
        return True
    famous = name_prior(text.replace(" ", ""))
    is_body = famous is not None and famous.whole and famous.kind == "organization"
    return is_body or nationality(parse_name(text.title(), "en")) is not None


def _may_be_one(short: ParsedName, long: ParsedName, thing: Thing, other: Thing) -> bool:
    found = match(short, long)
    if not found:  # a linked cluster holds more names than its main one
        return thing.entry in other.candidates or other.entry in thing.candidates
    if short.ordinals != long.ordinals:
        return False
    if found.variations & Variation.ACRONYM:
        return len(short.letters) >= _SHORTEST_ACRONYM
    if not found.variations & (_ENDS | Variation.NO_MIDDLE):
        return True
    kept = [word.text for word in short.words]
    added = [word.text for word in long.words if word.text not in kept]
    if thing.is_place and found.variations & _ENDS:
        only_initials = not found.omitted  # Washington, D.C.
        return other.is_place and (only_initials or words("place_words").issuperset(added))
    generic = words("trade_words") | words("place_words")
    if not found.variations & Variation.NO_FIRST and generic.issuperset(added):
        return True
    is_known = thing.entry is not None and thing.entry not in other.candidates
    if is_known or not found.variations & _ENDS:
        return False
    is_plain = all(map(is_common_word, kept))
    is_new_head = long.tokens.count("of") > short.tokens.count("of")  # School of Music
    if not (found.variations & Variation.NO_LAST or is_new_head) and _is_owner(" ".join(added)):
        return len(kept) > 1 or not is_plain
    return not is_plain and thing.size <= other.size + 1  # a frequent name is no mere short form


@dataclass(slots=True)
class Summary:
    """A growing cluster. Counts are in chains."""

    size: int
    people: float
    kind: int  # this and the next are those of its leading profile
    candidates: dict[int, float]  # the linker's probabilities
    names: _Names
    traits: dict[str, tuple[int, float]]  # the commonest value of each, and its lead over others

    @classmethod
    def of(cls, profiles: Profiles, row: int, settings: Settings) -> Self:
        size, personal = int(profiles.size[row]), profiles.personal[row] >= 0.5
        names: _Names = {}
        territories: dict[int, float] = defaultdict(float)
        for form, share in profiles.bags["forms"].bag(row).items():
            name = profiles.names[form]
            parts = len(name.words) + len(name.numbers)
            slot = name.lang, name.acronym, _fullness(name)
            claim = share * size * (8.0**parts if personal else 3.0 ** (parts > 1)), name
            names[slot] = max(claim, names.get(slot, claim), key=_strength)
            if code := territory(name):
                territories[crc32(code.encode())] += share * size
        traits = {}
        for trait in ("genders", "countries", "regions", "links")[: 3 + settings.link_features]:
            values, shares = profiles.bags[trait].first
            traits[trait] = int(values[row]), float(shares[row]) * size
        traits[_TERRITORY] = max(territories.items(), key=itemgetter(1, 0), default=(-1, 0))
        kind = int(profiles.bags["kinds"].first[0][row])
        candidates = profiles.bags["links"].bag(row) if settings.link_features else {}
        return cls(size, float(profiles.personal[row]) * size, kind, candidates, names, traits)

    @property
    def territory(self) -> int | None:
        """The country whose name a good part of the cluster bears."""
        value, lead = self.traits[_TERRITORY]
        return value if lead > _TRAITS[_TERRITORY][1] * self.size else None

    def _entry(self, least: float) -> int | None:
        """The entry that it links to with more than this mean probability."""
        entry, lead = self.traits.get("links", (0, 0))
        return entry if lead > least * self.size else None

    def _as_thing(self) -> Thing:
        ranked = (name for _, name in sorted(self.names.values(), key=_strength))
        main = {name.acronym: name for name in ranked if name.lang == "en" and not name.han}
        entry = self._entry(THRESHOLD)
        return Thing(main.values(), self.size, self.kind == _PLACE, entry, self.candidates)

    def absorb(self, other: Self) -> None:
        self.size += other.size
        self.people += other.people
        for slot, claim in other.names.items():
            if slot in self.names or len(self.names) < _MOST_NAMES:
                self.names[slot] = max(claim, self.names.get(slot, claim), key=_strength)
        for trait, (value, lead) in self.traits.items():  # a running majority vote
            theirs, their_lead = other.traits[trait]
            if value == theirs:
                self.traits[trait] = value, lead + their_lead
            else:
                self.traits[trait] = value if lead >= their_lead else theirs, abs(lead - their_lead)

    def _names_differ(self, other: Self, personal: bool, established: bool) -> bool:
        """Whether their fullest comparable names fail to match. People compare across languages."""
        pairs = [(a, b) for _, a in self.names.values() for _, b in other.names.values()]
        comparable = [
            (a, b)
            for a, b in pairs
            if (a.han == b.han if personal else a.lang == b.lang) and not (a.acronym or b.acronym)
        ]
        across = [(a, b) for a, b in pairs if a.han != b.han and _is_full(a) and _is_full(b)]
        levels = [min(map(_fullness, pair)) for pair in comparable]
        if fullest := max(levels, default=0):
            full = list(compress(comparable, map(fullest.__eq__, levels)))
            return not any(starmap(match, full)) and not any(_bridges(*x, full) for x in across)
        if across and personal:
            return not any(starmap(match, across))
        if not established:
            return False
        if comparable and not personal:
            return not any(m and m.distance <= _SLIGHT for m in starmap(match, comparable))
        return not any(starmap(match, pairs))

    def _may_be_mistyped(self, other: Self) -> bool:
        """Whether a coarse type rests only on one unlinked mention of a short Chinese name."""
        thing = min(self, other, key=lambda side: side.people / side.size)
        if thing.territory or thing._entry(MU) is not None:
            return False
        lone = (name for side in (self, other) if side.size == 1 for _, name in side.names.values())
        return any(name.han and not _is_full(name) for name in lone)

    def _prefers_another_entry(self, other: Self) -> bool:
        """Whether the linker weighed the other's entry for this one, and chose against it."""
        ours, theirs = self._entry(_PREFERRED), other._entry(_PREFERRED)
        if ours is None or theirs is None or ours == theirs:
            return False
        return self.candidates.get(theirs, 0) > _CONSIDERED

    def _is_named_after(self, other: Self) -> bool:
        """Whether it is a body that bears the name of a larger one, or of a linked place."""
        entry = other._entry(MU)
        if entry in self.candidates:
            return False
        in_place = entry is not None and (self.kind, other.kind) == (_BODY, _PLACE)
        pairs = [(a, b) for _, a in self.names.values() for _, b in other.names.values()]
        return all(starmap(_says_more, pairs)) if in_place else any(starmap(_is_branch, pairs))

    def conflict(self, other: Self, support: float, chance: float = 0.0) -> str | None:
        """Why the two cannot be one, if they cannot. `support` counts chains whose names match."""
        if support < _LEAST_SUPPORT * min(self.size, other.size):
            return "only a few stray mentions bridge them"
        shares = self.people / self.size, other.people / other.size
        established = min(self.size, other.size) >= _ESTABLISHED
        countries = [side.territory for side in (self, other)]
        unlike = abs(shares[0] - shares[1]) > (0.6 if any(countries) and established else 0.9)
        if unlike and not (chance > _SURE and self._may_be_mistyped(other)):
            return "a person and something else"
        for trait, (value, lead) in self.traits.items():
            theirs, their_lead = other.traits[trait]
            reason, least = _TRAITS[trait]
            if value != theirs and min(lead / self.size, their_lead / other.size) > least:
                return reason
        if self._prefers_another_entry(other) and other._prefers_another_entry(self):
            return "the linker told them apart"
        personal = sum(shares) >= 1
        if not personal and (self._is_named_after(other) or other._is_named_after(self)):
            return "one is only named after the other"
        if countries[0] and countries[0] == countries[1]:
            return None
        if not personal and cannot_link(self._as_thing(), other._as_thing()):
            return "the name of another thing"
        return "another name" if self._names_differ(other, personal, established) else None
